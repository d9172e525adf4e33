"""Li, Jiang and Zhang, "Efficient and robust feature extraction by maximum margin criterion"."""

from dataclasses import dataclass

import numpy as np

from workbench.methods.algebra.subspace import Subspace, subspace
from workbench.methods.algebra.symmetric import eigen
from workbench.methods.algebra.training import Training
from workbench.methods.candidates import Among
from workbench.methods.projections.base import SubspaceMethod
from workbench.support.errors import UndefinedError
from workbench.support.options import option


@dataclass(kw_only=True, eq=False, repr=False)
class MMC(SubspaceMethod):
    """Maximum margin criterion: the orthonormal axes on which S_b most exceeds S_w.

    Nothing is inverted, so a singular S_w does no harm. Only axes with a positive margin count.
    A large weight approaches NLDA.
    """

    id = "mmc"
    title = "MMC"
    cites = ("li2006efficient",)
    gain_from_pca = 1.0
    needs_pairs = False

    weight: float = option(
        float,
        1.0,
        "what S_w is multiplied by in S_b − S_w",
        label="Within-class weight",
        minimum=0,
        maximum=1e6,
        candidates=Among((0.1, 1.0, 10.0, 100.0, 1e3)),
    )

    def solve(self, training: Training) -> Subspace:
        space, principal = training.space, training.space.principal
        factor = training.correlations * np.sqrt(principal.values)[:, None]
        # On the principal axes S_t is diagonal, and S_w is S_t − S_b.
        margin = (1 + self.weight) * (factor @ factor.T) - self.weight * np.diag(principal.values)
        margins, coordinates = eigen(margin)
        kept = margins > (1 + self.weight) * space.cutoff
        if not kept.any():
            raise UndefinedError("S_b exceeds S_w along no axis. Use a smaller weight.")
        axes = principal.axes @ coordinates[:, kept]
        return subspace(space, axes, space.centred @ axes, "Margins, S_b − S_w", margins[kept])
