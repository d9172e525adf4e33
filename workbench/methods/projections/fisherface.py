"""Belhumeur, Hespanha and Kriegman, "Eigenfaces vs. Fisherfaces", 1997."""

from dataclasses import dataclass

from workbench.methods.algebra.fisher import fisher_axes, fisher_axes_from_null_space
from workbench.methods.algebra.nullspace import within_rank
from workbench.methods.algebra.pca import total_spectrum
from workbench.methods.algebra.subspace import Projection, Spectrum, Subspace
from workbench.methods.algebra.training import Training
from workbench.methods.candidates import pca_sizes
from workbench.methods.projections.base import SubspaceMethod
from workbench.support.errors import UndefinedError
from workbench.support.options import option


@dataclass(kw_only=True, eq=False, repr=False)
class Fisherface(SubspaceMethod):
    """PCA until S_w can be inverted, then LDA. Part of the null space of S_w is lost.

    Each axis has unit length. Scaling to W'S_wW = I instead would magnify the axes whose
    within-class scatter is small by chance, and halves the rate on ORL.
    """

    id = "fisherface"
    title = "Fisherface"
    cites = ("belhumeur1997eigenfaces",)
    gain_from_pca = 0.7

    pca: int | None = option(
        int,
        None,
        "size of the PCA stage",
        label="PCA components",
        minimum=1,
        usual="rank of S_w",
        candidates=pca_sizes,
    )

    def _components(self, training: Training) -> int:
        rank = within_rank(training)
        if rank == 0:
            raise UndefinedError(
                "S_w is zero: each subject's training images are equal, so Fisher's ratio has no "
                "denominator. Try nlda."
            )
        if self.pca is not None and self.pca > rank:
            raise UndefinedError(
                f"S_w has rank {rank}, so it is singular after a PCA stage of {self.pca}. "
                f"Use pca={rank} or less, or more training images."
            )
        return self.pca or rank

    def solve(self, training: Training) -> Subspace:
        found = fisher_axes_from_null_space(
            training, self.pca or len(training) - training.class_count
        ) or fisher_axes(training, self._components(training))
        # One axis of infinite ratio is still unique. Among two, any mix is as good.
        if found.dimensions > 1 and training.within(found.features[:, 1:2]) <= found.space.cutoff:
            raise UndefinedError("S_w is still singular after the PCA stage. Try nlda or rlda.")
        return found

    def spectra(self, training: Training, projection: Projection) -> list[Spectrum]:
        first = total_spectrum(training.space, self._components(training), "S_t (PCA stage)")
        return [first, *super().spectra(training, projection)]
