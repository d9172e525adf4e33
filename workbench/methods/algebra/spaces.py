"""A training set as a vector space, held on whichever side is smaller.

With N images of n pixels, `ProductSpace` works on N x N inner products and `VectorSpace` on
n x n scatter. In both, `centred @ axes` projects the training images, so a method is written
once, and never asks what an axis is made of.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from workbench.methods.algebra.linalg import (
    RANK_TOLERANCE,
    solve_if_regular,
    squared_lengths,
    times,
)
from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.symmetric import eigen, least_eigen, solve_positive
from workbench.support.arrays import Floats
from workbench.support.lazy import lazy

Describe = Callable[[Rows], Floats]


@dataclass(frozen=True)
class Principal:
    """The range of S_t: its non-zero eigenvalues, largest first, and unit-length axes."""

    values: Floats
    axes: Floats


class Space(ABC):
    centred: Floats
    total: float
    """The trace of S_t."""

    def __init__(self, training: Rows, describe: Describe) -> None:
        self.training = training
        self.describe = describe
        self.centred = describe(training)
        self.mean = self.centred.mean(axis=0)

    @property
    def cutoff(self) -> float:
        """Scatter up to this, along a unit-length axis, is zero."""
        return RANK_TOLERANCE * self.total

    def ridge(self, share: float) -> float:
        """That share of the mean scatter of a training image."""
        return share * self.total / len(self.training)

    def project(self, rows: Rows, axes: Floats) -> Floats:
        return times(self.describe(rows), axes) - self.mean @ axes

    @lazy
    def principal(self) -> Principal:
        return self._decompose()

    def principal_scores(self) -> Floats:
        """(N, rank) the training images on the principal axes."""
        return self.centred @ self.principal.axes

    def interpolate(self, targets: Floats) -> Floats | None:
        """Axes on which the training images take exactly `targets`, if that is one safe solve.

        Here and in `regress`, the targets are constant within each class and have mean zero.
        """
        return None

    @abstractmethod
    def _decompose(self) -> Principal: ...

    @abstractmethod
    def combine(self, weights: Floats) -> Floats:
        """Axes that are weighted sums of the training images. Each column sums to zero."""

    @abstractmethod
    def correlate(self, targets: Floats) -> Floats:
        """The products of `targets` with the principal components, each of unit length."""

    @abstractmethod
    def dual(self, axes: Floats, features: Floats) -> Floats:
        """The matrix D for which `axes.T @ D` holds the axes' inner products."""

    @abstractmethod
    def regress(self, targets: Floats, share: float) -> tuple[Floats, Floats]:
        """The axes (S_t + ridge I)^-1 X' targets, and the training images' features on them."""

    @abstractmethod
    def scatter_values(self, residuals: Callable[[Floats], Floats]) -> Floats:
        """Eigenvalues, largest first, of the scatter of what `residuals` leaves of the images."""

    @abstractmethod
    def in_pixels(self, axes: Floats) -> Floats:
        """(n, d) the axes as images. Has a meaning only where no kernel came first."""

    def lengths(self, axes: Floats, features: Floats) -> Floats:
        return np.sqrt(np.einsum("ij,ij->j", axes, self.dual(axes, features)))

    def orthogonalise(self, axes: Floats, features: Floats) -> tuple[Floats, Floats]:
        """A rotation that makes the axes orthogonal, shortest first, and their squared lengths."""
        squares, rotation = np.linalg.eigh(times(axes.T, self.dual(axes, features)))
        return rotation, squares


class ProductSpace(Space):
    """An axis is a column of weights on the training images."""

    def __init__(self, training: Rows, describe: Describe) -> None:
        super().__init__(training, describe)
        self.centred = self.centred - self.mean
        self.centred -= (self.mean - self.mean.mean())[:, None]
        self.total = max(float(np.trace(self.centred)), 0.0)

    def _decompose(self) -> Principal:
        values, vectors = least_eigen(self.centred, len(self.centred))
        rank = min(int((values > self.cutoff).sum()), len(values) - 1)
        values, vectors = values[: -rank - 1 : -1], vectors[:, : -rank - 1 : -1]
        axes = vectors - vectors.mean(axis=0)  # `project` relies on weights that sum to zero
        axes *= values**-0.5
        return Principal(values, axes)

    def principal_scores(self) -> Floats:
        return self.principal.axes * self.principal.values

    def interpolate(self, targets: Floats) -> Floats | None:
        # Centring has made the matrix singular. Adding a constant mends that, and no more.
        regular = self.centred + self.total / len(targets) ** 2
        axes = solve_if_regular(solve_positive, regular, targets, self.cutoff)
        return None if axes is None else axes - axes.mean(axis=0)

    def combine(self, weights: Floats) -> Floats:
        return weights

    def correlate(self, targets: Floats) -> Floats:
        return times(self.principal.axes.T, targets) * np.sqrt(self.principal.values)[:, None]

    def dual(self, axes: Floats, features: Floats) -> Floats:
        return features

    def regress(self, targets: Floats, share: float) -> tuple[Floats, Floats]:
        axes, ridge = self._solve(targets, share), self.ridge(share)
        # The system itself gives the features, unless the ridge is so large that they cancel.
        return axes, targets - ridge * axes if ridge < self.total else self.centred @ axes

    def _solve(self, targets: Floats, share: float) -> Floats:
        axes = solve_positive(self.centred, targets, self.ridge(share))
        return axes - axes.mean(axis=0)

    def scatter_values(self, residuals: Callable[[Floats], Floats]) -> Floats:
        return np.linalg.eigvalsh(residuals(residuals(self.centred).T))[::-1]

    def in_pixels(self, axes: Floats) -> Floats:
        return self.training.combine(axes)


class VectorSpace(Space):
    """An axis is a column of weights on the pixels."""

    def __init__(self, training: Rows, describe: Describe) -> None:
        super().__init__(training, describe)
        self.centred -= self.mean
        self.total = float(squared_lengths(self.centred).sum())

    @lazy
    def _scatter(self) -> Floats:
        return self.centred.T @ self.centred

    def _decompose(self) -> Principal:
        values, vectors = eigen(self._scatter)
        rank = int((values > self.cutoff).sum())
        return Principal(values[:rank], vectors[:, :rank])

    def combine(self, weights: Floats) -> Floats:
        return self.centred.T @ weights

    def correlate(self, targets: Floats) -> Floats:
        values, axes = self.principal.values, self.principal.axes
        return axes.T @ self.combine(targets) / np.sqrt(values)[:, None]

    def dual(self, axes: Floats, features: Floats) -> Floats:
        return axes

    def regress(self, targets: Floats, share: float) -> tuple[Floats, Floats]:
        axes = solve_positive(self._scatter, self.combine(targets), self.ridge(share))
        return axes, self.centred @ axes

    def scatter_values(self, residuals: Callable[[Floats], Floats]) -> Floats:
        return np.linalg.svd(residuals(self.centred), compute_uv=False) ** 2

    def in_pixels(self, axes: Floats) -> Floats:
        return axes


class PrincipalSpace(VectorSpace):
    """An axis is a column of weights on the first principal components of another space.

    Images are scored on those once, however many fits then project them.
    """

    def __init__(self, space: Space) -> None:
        self._space, self.training, self.total = space, space.training, space.total
        self.describe = cache(partial(space.project, axes=space.principal.axes))
        self.centred = space.principal_scores()

    def project(self, rows: Rows, axes: Floats) -> Floats:
        return self.describe(rows)[:, : len(axes)] @ axes

    def in_pixels(self, axes: Floats) -> Floats:
        return self._space.in_pixels(self._space.principal.axes[:, : len(axes)] @ axes)
