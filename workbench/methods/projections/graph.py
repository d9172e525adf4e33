"""What Laplacianfaces, NPE and MFA share: a PCA stage, then a ratio of two scatters on a graph."""

from dataclasses import dataclass
from typing import ClassVar

from workbench.methods.algebra.graphs import least_ratios
from workbench.methods.algebra.nullspace import within_rank
from workbench.methods.algebra.pca import (
    MOST_VARIANCE,
    holding_most_variance,
    principal_axes,
    total_spectrum,
)
from workbench.methods.algebra.subspace import Projection, Spectrum, Subspace, subspace
from workbench.methods.algebra.training import Training
from workbench.methods.candidates import Among, pca_sizes
from workbench.methods.projections.base import SubspaceMethod
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError
from workbench.support.options import option


def nothing_linked() -> UndefinedError:
    return UndefinedError(
        "No two different training images are linked. Use a larger k, or set neighbours."
    )


@dataclass(kw_only=True, eq=False, repr=False)
class GraphMethod(SubspaceMethod):
    ratio_name: ClassVar[str]
    gain_from_pca = 1.0
    needs_pairs = False
    uses_all_products = True

    pca: int | None = option(
        int,
        None,
        "size of the PCA stage",
        label="PCA components",
        minimum=1,
        usual=f"{MOST_VARIANCE}, at most the rank of S_w",
        candidates=pca_sizes,
    )

    @property
    def links_subjects(self) -> bool:
        """Whether links stay within a subject. They then span no more than S_w does."""
        return True

    def scatters(self, training: Training, scores: Floats) -> tuple[Floats, Floats]:
        """The scatter to make small, and the one to measure it by, from (N, pca) scores."""
        raise NotImplementedError

    def _components(self, training: Training) -> int:
        space = training.space
        if self.pca is not None:
            return self.pca
        enough = holding_most_variance(space)
        return max(min(enough, within_rank(training)), 1) if self.links_subjects else enough

    def solve(self, training: Training) -> Subspace:
        stage = principal_axes(training.space, self._components(training))
        ratios, coordinates = least_ratios(*self.scatters(training, stage.features))
        axes, features = stage.axes @ coordinates, stage.features @ coordinates
        return subspace(training.space, axes, features, self.ratio_name, ratios)

    def spectra(self, training: Training, projection: Projection) -> list[Spectrum]:
        first = total_spectrum(training.space, self._components(training), "S_t (PCA stage)")
        return [first, *super().spectra(training, projection)]


@dataclass(kw_only=True, eq=False, repr=False)
class NeighbourMethod(GraphMethod):
    """Links the images of each subject, unless `neighbours` asks for the unsupervised graph."""

    neighbours: int | None = option(
        int,
        None,
        "link each image to this many nearest ones",
        label="Neighbours",
        minimum=1,
        usual="link the same subject",
        candidates=Among((2, 3, 5, 8, 12)),
    )

    @property
    def links_subjects(self) -> bool:
        return self.neighbours is None
