"""What the projections share. A new one implements `solve`."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from workbench.methods.algebra.linalg import irregular
from workbench.methods.algebra.subspace import Projection, Subspace
from workbench.methods.algebra.training import Training
from workbench.methods.candidates import Among, axis_counts
from workbench.methods.classifiers.nearest import Matching
from workbench.methods.with_kernel import WithKernel
from workbench.support.errors import UndefinedError
from workbench.support.options import option

_MORE_THAN_EXIST = 10**9


def dimensions_option(usual: str) -> Any:
    help = "how many axes to keep"
    return option(
        int,
        None,
        help,
        label="Number of axes",
        usual=usual,
        minimum=1,
        choices=("c-1",),
        candidates=axis_counts,
    )


def ridge_option(default: float) -> Any:
    help = "added to the scatter's diagonal, as a share of its trace over N"
    tried = Among((100.0, 10.0, 1.0, 0.1, 0.01, 1e-3, 1e-4, 1e-5))
    return option(
        float, default, help, label="Ridge", minimum=1e-10, maximum=1e10, candidates=tried
    )


@dataclass(kw_only=True, eq=False, repr=False)
class ProjectionMethod(Matching):
    """A method that finds ordered axes."""

    supervised: ClassVar[bool] = True
    needs_pairs: ClassVar[bool] = True
    """Whether it needs a subject with two training images."""

    dimensions: int | str | None = dimensions_option("c − 1")

    def learn(self, training: Training) -> Projection:
        raise NotImplementedError

    def wanted(self, training: Training) -> int | None:
        """How many axes to keep. None leaves it to a method that does not count the subjects."""
        if isinstance(self.dimensions, int | np.integer):
            return self.dimensions
        return max(training.class_count - 1, 1) if self.dimensions or self.supervised else None

    def with_all_axes(self) -> Self:
        return self.with_values(dimensions=_MORE_THAN_EXIST)

    def _refuse_unsuited(self, training: Training) -> None:
        if self.supervised and training.class_count < 2:
            raise UndefinedError("The training images are all of one class. Two are needed.")
        if self.needs_pairs and training.counts.max() < 2:
            raise UndefinedError(
                "One training image per subject gives no within-class scatter to learn from. "
                "Use k of 2 or more, mirror=true, or generic subjects."
            )


def shortfall(found: int, wanted: int) -> str:
    """The note of a fit that has fewer axes than were asked for."""
    return f"Only {found} of {wanted} dimensions exist in this training set." * (found < wanted)


@dataclass(kw_only=True, eq=False, repr=False)
class SubspaceMethod(ProjectionMethod):
    """A projection of whole images as vectors, with one feature per axis."""

    def solve(self, training: Training) -> Subspace:
        """The axes, best first: at least `wanted` of them, where so many exist."""
        raise NotImplementedError

    def learn(self, training: Training) -> Subspace:
        self._refuse_unsuited(training)
        found = self.solve(training)
        wanted = self.wanted(training) or found.dimensions
        # Fixed weights on the subjects decide each sign, so that a plot never flips.
        lean = irregular(training.class_count, 1)[training.classes, 0] @ found.features[:, :wanted]
        return found.scaled(np.where(lean < 0, -1.0, 1.0), shortfall(len(lean), wanted))


@dataclass(kw_only=True, eq=False, repr=False)
class KernelMethod(WithKernel, SubspaceMethod):
    """A projection in a kernel's feature space."""
