"""Yu and Yang, "A direct LDA algorithm for high-dimensional data", 2001: eq. 6 of the paper."""

from dataclasses import dataclass

import numpy as np

from workbench.methods.algebra.fisher import same_means
from workbench.methods.algebra.linalg import times
from workbench.methods.algebra.subspace import Projection, Spectrum, Subspace, subspace
from workbench.methods.algebra.symmetric import eigen
from workbench.methods.algebra.training import Training
from workbench.methods.projections.base import SubspaceMethod
from workbench.support.arrays import Floats


@dataclass(kw_only=True, eq=False, repr=False)
class DirectLDA(SubspaceMethod):
    """Keeps the range of S_b, then orders it by rising within-class scatter.

    It needs only eigenproblems of size c. Each axis has unit length: W'S_bW = I as it stands
    loses a few points on ORL, and sphering by D_w loses half the rate at k=2.
    """

    id = "dlda"
    title = "Direct LDA"
    cites = ("yu2001direct",)

    def solve(self, training: Training) -> Subspace:
        space = training.space
        _, axes, features = _whiten_between(training)
        residuals = training.residuals(features)
        within, rotation = np.linalg.eigh(residuals.T @ residuals)
        axes, features = axes @ rotation, features @ rotation
        lengths = space.lengths(axes, features)
        tied = within <= space.cutoff * lengths**2
        if tied.sum() > 1:  # eq. 6 leaves these axes free to turn: take the orthogonal ones
            rotation, _ = space.orthogonalise(axes[:, tied], features[:, tied])
            axes[:, tied], features[:, tied] = (
                axes[:, tied] @ rotation,
                features[:, tied] @ rotation,
            )
            lengths = space.lengths(axes, features)
        within[tied] = 0
        return subspace(space, axes / lengths, features / lengths, "D_w in range of S_b", within)

    def spectra(self, training: Training, projection: Projection) -> list[Spectrum]:
        between = _whiten_between(training)[0]
        first = Spectrum.first("S_b", between, len(between), training.space.cutoff)
        return [first, *super().spectra(training, projection)]


def _whiten_between(training: Training) -> tuple[Floats, Floats, Floats]:
    """The non-zero eigenvalues of S_b; axes on which it is I; and their training features."""
    space = training.space
    axes = space.combine(training.contrasts)
    features = times(space.centred, axes)
    values, vectors = eigen(times(space.dual(axes, features).T, axes))
    rank = int((values > space.cutoff).sum())
    if rank == 0:
        raise same_means()
    whitening = vectors[:, :rank] / values[:rank]
    return values[:rank], axes @ whitening, features @ whitening
