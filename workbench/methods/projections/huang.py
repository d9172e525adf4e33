"""Huang, Liu, Lu and Ma, "Solving the small sample size problem of LDA", 2002."""

from dataclasses import dataclass, replace

import numpy as np

from workbench.methods.algebra.nullspace import no_null_space
from workbench.methods.algebra.scatter import null_spectra
from workbench.methods.algebra.subspace import Projection, Spectrum, Subspace, subspace
from workbench.methods.algebra.symmetric import eigen
from workbench.methods.algebra.training import Training
from workbench.methods.projections.base import SubspaceMethod
from workbench.methods.projections.nlda import ADVICE


@dataclass(kw_only=True, eq=False, repr=False)
class Huang(SubspaceMethod):
    """Three eigen-analyses: the range of S_t, the null space of S_w, the range of S_b.

    By the paper's lemma the last step removes nothing, so this is NLDA's subspace at a higher
    cost. It is computed as published, to show both.
    """

    id = "huang"
    title = "Huang"
    cites = ("huang2002solving",)
    gain_from_pca = 1.0

    def solve(self, training: Training) -> Subspace:
        space = training.space
        scores = space.principal_scores()
        residuals = training.residuals(scores)
        within, directions = np.linalg.eigh(residuals.T @ residuals)
        null = directions[:, within <= space.cutoff]
        if null.shape[1] == 0:
            raise no_null_space(space, "S", ADVICE)
        factor = training.contrasts.T @ scores @ null
        between, rotation = eigen(factor.T @ factor)
        kept = between > space.cutoff
        coordinates = null @ rotation[:, kept]
        axes, features = space.principal.axes @ coordinates, scores @ coordinates
        found = subspace(space, axes, features, "S_b in null space", between[kept])
        return replace(found, collapsed=True)

    def spectra(self, training: Training, projection: Projection) -> list[Spectrum]:
        return null_spectra(training, projection, "S_w")
