"""Turk and Pentland, "Eigenfaces for recognition", 1991."""

from dataclasses import dataclass

from workbench.methods.algebra.pca import MOST_VARIANCE, principal_axes
from workbench.methods.algebra.subspace import Subspace
from workbench.methods.algebra.training import Training
from workbench.methods.projections.base import SubspaceMethod, dimensions_option


@dataclass(kw_only=True, eq=False, repr=False)
class Eigenface(SubspaceMethod):
    """Keeps the directions of most variance, and never looks at the subjects.

    It works with one training image per subject, and keeps lighting along with identity.
    """

    id = "eigenface"
    title = "Eigenface"
    cites = ("turk1991eigenfaces",)
    gain_from_pca = 1.0
    supervised = False
    needs_pairs = False

    dimensions: int | str | None = dimensions_option(MOST_VARIANCE)

    def solve(self, training: Training) -> Subspace:
        return principal_axes(training.space, self.wanted(training))
