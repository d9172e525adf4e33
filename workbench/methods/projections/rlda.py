"""Regularised LDA, after Friedman, "Regularized discriminant analysis", 1989."""

from dataclasses import dataclass

from workbench.methods.algebra.fisher import ridge_axes
from workbench.methods.algebra.subspace import Subspace
from workbench.methods.algebra.training import Training
from workbench.methods.projections.base import SubspaceMethod, ridge_option


@dataclass(kw_only=True, eq=False, repr=False)
class RegularizedLDA(SubspaceMethod):
    """LDA with a ridge added to S_w, which is then never singular.

    A small ridge approaches the null space and a large one the range of S_b. It is defined in
    every regime, so it is the safe linear choice. Each axis has unit length.
    """

    id = "rlda"
    title = "Regularised LDA"
    cites = ("friedman1989regularized",)
    gain_from_pca = 0.05
    needs_pairs = False

    ridge: float = ridge_option(0.1)

    def solve(self, training: Training) -> Subspace:
        return ridge_axes(training, self.ridge)
