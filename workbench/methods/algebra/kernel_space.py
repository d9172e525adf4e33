"""The space of the kernel samples of eq. 28, in which NKFDA works."""

from functools import partial

import numpy as np

from workbench.methods.algebra.linalg import RANK_TOLERANCE, solve_if_regular
from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.spaces import Describe, Principal, VectorSpace
from workbench.support.arrays import Floats
from workbench.support.lazy import lazy

_WORST_CONDITION = 1e8


def _without_last(kernel: Describe, rows: Rows) -> Floats:
    return kernel(rows)[:, :-1]


class KernelSampleSpace(VectorSpace):
    """Each image as its kernel values with all training images but the last.

    The scatter of these samples squares the kernel matrix, and with it the condition number.
    So it is never formed, and the rank rule applies to the singular values instead.
    """

    def __init__(self, training: Rows, kernel: Describe) -> None:
        super().__init__(training, partial(_without_last, kernel))
        # The kernel matrix's size is its trace, but the Cosine kernel's diagonal is left at 0.
        trace, least = (
            np.trace(self.centred) + self.mean.sum(),
            (self.centred.min(axis=0) + self.mean).min(),
        )
        self._size = float(max(trace, -len(training) * least))

    @property
    def cutoff(self) -> float:
        return (RANK_TOLERANCE * self._size) ** 2

    @lazy
    def _svd(self) -> tuple[Floats, Floats, Floats]:
        left, singular, right = np.linalg.svd(self.centred, full_matrices=False)
        rank = int((singular**2 > self.cutoff).sum())
        return left[:, :rank], singular[:rank], right[:rank].T

    def _decompose(self) -> Principal:
        return Principal(self._svd[1] ** 2, self._svd[2])

    def correlate(self, targets: Floats) -> Floats:
        return self._svd[0].T @ targets

    def interpolate(self, targets: Floats) -> Floats | None:
        constant = np.full((len(targets), 1), np.sqrt(self.total) / len(targets))
        axes = solve_if_regular(
            np.linalg.solve, np.hstack([self.centred, constant]), targets, np.sqrt(self.cutoff)
        )
        return None if axes is None else axes[:-1]

    def orthogonalise(self, axes: Floats, features: Floats) -> tuple[Floats, Floats]:
        rotation, squares = super().orthogonalise(axes, features)
        if squares[0] * _WORST_CONDITION > squares[-1]:
            return rotation, squares
        _, singular, right = np.linalg.svd(axes, full_matrices=False)
        return right[::-1].T, singular[::-1] ** 2
