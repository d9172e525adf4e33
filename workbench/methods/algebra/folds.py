"""Leave-one-out at the price of one fit: the folds share the inverse of the whole's products.

If P inverts a system and a = Pt solves it, then a − P_h (P_hh)⁻¹ a_h solves the system without the
images h. A method only asks its training set `for_ridge`. A `Fold` takes the plain route
wherever the whole is singular or too large.
"""

import threading
from collections.abc import Callable, Hashable
from functools import partial
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from workbench.methods.algebra.linalg import RANK_TOLERANCE
from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.spaces import ProductSpace, Space
from workbench.methods.algebra.symmetric import mirrored, ridge_inverse
from workbench.methods.algebra.training import Gallery, Training, works_on_products
from workbench.support.arrays import Floats, Indices, Mask
from workbench.support.errors import UndefinedError
from workbench.support.lazy import lazy
from workbench.support.memory import available_memory
from workbench.support.threads import spread

_WORST_CONDITION = 0.01 / RANK_TOLERANCE
_BAND = 256
_MOST_SHARED = 16
_MOST_PER_PIXEL = 20  # With more images than this, each fold's n x n system is small.
_SQUARES_OF_ROOM = 8  # what making one more inverse holds at its peak
_MOST_DRIFT = 1 / 200  # the series is then right to eight digits or more


def safe_inverse(products: Floats, ridge: float) -> Floats:
    """As `ridge_inverse`, but only if rounding leaves enough of it to take images out of."""
    inverse = ridge_inverse(products, ridge)
    if not np.trace(inverse) * np.trace(products) < _WORST_CONDITION:
        raise UndefinedError("The inner products are singular.")
    return inverse


class Whole(Training):
    """All the images that the folds are taken from."""

    def __init__(self, training: Training) -> None:
        super().__init__(training.rows, training.subject_ids[training.classes], training.pca_fits)
        self._shared: dict[Hashable, Any] = {}
        self._lock = threading.RLock()

    @lazy
    def space(self) -> Space:
        """Always on the products, since one N x N inverse costs less than N of any other size."""
        self.refuse_wild_values()
        return ProductSpace(self.rows, partial(Rows.products, other=self.rows))

    def shared[Value](self, key: Hashable, compute: Callable[[], Value]) -> Value | None:
        """What the first fold to ask has computed; None if that is undefined, or has no room."""
        with self._lock:
            if key not in self._shared:
                needed = _SQUARES_OF_ROOM * 8 * len(self) ** 2
                fits = len(self._shared) < _MOST_SHARED and needed < available_memory()
                fits &= len(self) < _MOST_PER_PIXEL * self.pixel_count
                try:
                    self._shared[key] = compute() if fits else None
                except UndefinedError:
                    self._shared[key] = None
            return self._shared[key]


class Omission(NamedTuple):
    """Which rows of the whole a fold keeps, and which it leaves out."""

    whole: Whole
    kept: Indices
    left: Indices

    def classes_of(self, fold: Gallery) -> Indices:
        """The whole's number for each of the fold's classes."""
        return self.whole.classes[self.kept[fold.firsts]]

    def applied(self, solutions: Floats, columns: Floats) -> Floats:
        """The fold's solutions, from the whole's and from the inverse's `columns` at `left`.

        They still have the whole's rows, with zeros where an image is left out.
        """
        weights = np.linalg.solve(columns[self.left], solutions[self.left])
        return solutions - np.dot(columns, weights)


class Fold(Training):
    def __init__(self, whole: Whole, kept: Mask) -> None:
        rows = Rows(whole.rows.samples, whole.rows.index[kept])
        super().__init__(rows, whole.subject_ids[whole.classes[kept]], whole.pca_fits)
        self.omission = Omission(whole, np.flatnonzero(kept), np.flatnonzero(~kept))

    def for_ridge(self, share: float) -> Training:
        whole = self.omission.whole
        if share == 0 and not works_on_products(len(whole), self.pixel_count):
            return self
        series = whole.shared(share, partial(_Series.of, whole, share))
        space = _FoldSpace(self.rows, self.omission, series) if series else None
        return self.described_by(space) if space and space.is_precise(share) else self


class _Series(NamedTuple):
    """A ridge is a share of the scatter, so each fold's is a little off the whole's, by some δ.

    Its inverse is then P − δP² + δ²P³, with the last term scaled to be exact where scatter is zero.
    """

    ridge: float
    powers: Floats
    """(terms, N, N)"""
    solutions: Floats
    """(terms, N, c) the powers times the class indicators."""

    @classmethod
    def of(cls, whole: Whole, share: float) -> _Series:
        space, size = whole.space, len(whole)
        ridge = space.ridge(share)
        # The constant mends what centring has made singular, and is then taken out again.
        inverse = safe_inverse(space.centred + space.total / size**2, ridge)
        powers = np.empty((3 if share else 1, size, size))
        np.subtract(inverse, inverse.mean(axis=0), out=powers[0])
        for lower, power in pairwise(powers):
            _multiply(lower, powers[0], power)
        sums = [whole.sums(power).T for power in powers]
        return cls(ridge, powers, np.array(sums))


def _multiply(left: Floats, right: Floats, product: Floats) -> None:
    """Fill in a product that is known to be symmetric, which halves the work."""

    def fill(start: int) -> None:
        stop = start + _BAND
        product[start:stop, :stop] = left[start:stop] @ right[:, :stop]

    spread(fill, range(0, len(product), _BAND)[::-1])
    mirrored(product)


class _FoldSpace(ProductSpace):
    """A fold with one ridge. It holds nothing of size N x N."""

    def __init__(self, rows: Rows, omission: Omission, series: _Series) -> None:
        self._series = series
        self.training, self.describe = rows, partial(Rows.products, other=rows)
        self._omission, space, left = omission, omission.whole.space, omission.left
        pull = space.centred[left].sum(axis=0) + (space.mean[left] - space.mean.mean()).sum()
        self.mean = (space.mean - pull / len(rows))[omission.kept]
        among = space.centred[np.ix_(left, left)]
        self.total = space.total - float(np.trace(among) + among.sum() / len(rows))

    @lazy
    def centred(self) -> Floats:
        return ProductSpace(self.training, self.describe).centred

    def is_precise(self, share: float) -> bool:
        """Not if its ridge is far off the whole's, or the images left out have swamped the rest."""
        near = abs(self.ridge(share) - self._series.ridge) <= _MOST_DRIFT * self._series.ridge
        return near and 2 * self.total > self._omission.whole.space.total

    def interpolate(self, targets: Floats) -> Floats:
        return self._solve(targets, 0.0)

    def _solve(self, targets: Floats, share: float) -> Floats:
        (whole, kept, left), series, ridge = self._omission, self._series, self.ridge(share)
        drift = ridge - series.ridge
        weights = [1, -drift, drift**2 * series.ridge / ridge] if share else [1.0]
        solutions = np.tensordot(weights, series.solutions, 1)
        columns = np.tensordot(weights, series.powers[:, left], 1).T
        one_of_each = np.zeros(whole.class_count, int)
        one_of_each[whole.classes[kept]] = np.arange(len(kept))
        return self._omission.applied(solutions, columns).take(kept, axis=0) @ targets[one_of_each]
