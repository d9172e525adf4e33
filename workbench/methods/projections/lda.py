"""LDA by simultaneous diagonalisation: eq. 5 of the paper."""

from dataclasses import dataclass

import numpy as np

from workbench.methods.algebra.fisher import fisher_axes
from workbench.methods.algebra.nullspace import within_rank
from workbench.methods.algebra.subspace import Subspace
from workbench.methods.algebra.training import Training
from workbench.methods.projections.base import SubspaceMethod
from workbench.support.errors import UndefinedError


@dataclass(kw_only=True, eq=False, repr=False)
class LDA(SubspaceMethod):
    """Textbook LDA, with W'S_wW = I. It needs more training images than pixels.

    On face images it is nearly always undefined, which is the small sample size problem.
    """

    id = "lda"
    title = "LDA"
    cites = ("fisher1936use",)

    def solve(self, training: Training) -> Subspace:
        pixels = training.pixel_count
        most = len(training) - training.class_count
        if most < pixels or within_rank(training) < pixels:
            raise UndefinedError(
                f"S_w is singular: its rank is below its size, {pixels} (N − c is {most}). "
                "Resize the images smaller, or try fisherface or rlda."
            )
        found = fisher_axes(training, pixels)
        return found.scaled(1 / np.sqrt(training.within(found.features)))
