"""Small pieces of linear algebra, and the one rule that decides what counts as zero."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.support.arrays import Floats

RANK_TOLERANCE = 1e-14
"""Scatter along a direction is zero when it is at most this share of the total scatter."""

_MERGING_PAYS_FROM = 300
_PROBES = 3
_PROBE_MARGIN = 100.0


def squared_lengths(columns: Floats) -> Floats:
    return np.einsum("ij,ij->j", columns, columns)


def times(matrix: Floats, weights: Floats) -> Floats:
    """`matrix @ weights`, sooner where neighbouring rows of weights are equal, as in a class."""
    if weights.shape[1] >= _MERGING_PAYS_FROM and (weights[1:, 0] == weights[:-1, 0]).any():
        starts = np.flatnonzero(np.r_[True, (weights[1:] != weights[:-1]).any(axis=1)])
        if len(starts) < 0.7 * len(weights):
            return np.add.reduceat(matrix, starts, axis=1) @ weights[starts]
    return matrix @ weights


@lru_cache(maxsize=64)
def irregular(rows: int, columns: int) -> Floats:
    """Fixed numbers in -1..1 with no pattern that data could share. Not to be written to."""
    return np.sin(np.arange(1.0, rows * columns + 1) ** 2).reshape(rows, columns)


def solve_if_regular(
    solve: Callable[[Floats, Floats], Floats], matrix: Floats, targets: Floats, cutoff: float
) -> Floats | None:
    """Solve a square system, or return None if a singular value may lie near `cutoff`.

    A few arbitrary right-hand sides are solved as well. Their solutions are about as long as one
    over the smallest singular value, so they reveal a singular matrix at almost no cost.
    """
    try:
        solution = solve(matrix, np.hstack([targets, irregular(len(matrix), _PROBES)]))
    except np.linalg.LinAlgError:
        return None
    if not np.abs(solution[:, -_PROBES:]).max() * np.sqrt(len(matrix)) * cutoff * _PROBE_MARGIN < 1:
        return None
    return solution[:, :-_PROBES]


class Lengths(NamedTuple):
    """What distances need of some vectors, besides their inner products about an origin o."""

    squares: Floats
    """Of each x, the squared length of x - o."""
    along: Floats
    """Of each x, the inner product of x - o with o."""
    origin: float
    """The squared length of o."""

    @classmethod
    def of(cls, rows: Floats) -> Lengths:
        """Of plain rows, whose origin is zero."""
        return cls(squared_lengths(rows.T), np.zeros(len(rows)), 0.0)

    @property
    def about_zero(self) -> Floats:
        """The squared length of each x. What is left of a zero vector after rounding is zero."""
        squares = self.squares + 2 * self.along + self.origin
        return np.where(squares > RANK_TOLERANCE * self.origin, squares, 0.0)


def cosine_distances(products: Floats, left: Lengths, right: Lengths) -> Floats:
    """One less the cosine of the angle at zero, from inner products about an origin.

    Every term is of the size of the vectors' differences, so an offset that they share costs no
    precision. A zero vector is at distance 1 from everything.
    """

    def terms(lengths: Lengths) -> tuple[Floats, Floats, Floats]:
        length = np.sqrt(lengths.about_zero)
        both = np.maximum(length + np.sqrt(lengths.origin), np.finfo(float).tiny)
        excess = (lengths.squares + 2 * lengths.along) / both  # of its length over the origin's
        return length, excess, (lengths.squares - excess**2) / 2

    (down, down_excess, down_rest), (across, across_excess, across_rest) = terms(left), terms(right)
    distances = np.array([down_excess, down_rest, np.ones(len(down))]).T @ np.array(
        [across_excess, np.ones(len(across)), across_rest]
    )
    distances -= products
    distances *= 1 / down[:, None]
    distances *= 1 / np.where(across > 0, across, 1)
    distances[:, across == 0] = 1
    return np.abs(distances, out=distances)


def squared_distances(products: Floats, row_norms: Floats, column_norms: Floats) -> Floats:
    """Squared Euclidean distances from inner products and squared lengths."""
    distances = products * -2.0
    distances += row_norms[:, None]
    distances += column_norms
    return np.maximum(distances, 0, out=distances)


def distances_between(
    left: Floats, left_norms: Floats, right: Floats, right_norms: Floats
) -> Floats:
    """The same from short vectors, where one product is quicker than several passes over it."""
    down, across = np.ones((len(left), left.shape[1] + 2)), np.ones((len(right), left.shape[1] + 2))
    down[:, :-2], down[:, -2] = -2 * left, left_norms
    across[:, :-2], across[:, -1] = right, right_norms
    distances = down @ across.T
    return np.abs(distances, out=distances)
