"""The workbench's own method: one fixed recipe, with nothing pretrained."""

from dataclasses import dataclass

from workbench.methods.algebra.fisher import ridge_axes
from workbench.methods.algebra.subspace import Subspace, subspace
from workbench.methods.algebra.symmetric import eigen
from workbench.methods.algebra.training import Training
from workbench.methods.classifiers.nearest import distance_option
from workbench.methods.feature_options import features_option
from workbench.methods.projections.base import SubspaceMethod, ridge_option


@dataclass(kw_only=True, eq=False, repr=False)
class TextureLDA(SubspaceMethod):
    """A softened null space of texture features.

    Choose it for the lowest error. The features give up the exact place and lighting of an edge,
    and the ridge keeps the null-space solve from fitting what is left of them. They are the
    same for a face and its mirror image, so `mirror` would only double the work.
    """

    id = "texture-lda"
    title = "Texture LDA"
    cites = ("workbench",)
    gain_from_pca = 0.05
    needs_pairs = False

    distance: str = distance_option("cosine")
    features: str = features_option("texture")
    ridge: float = ridge_option(0.005)

    def solve(self, training: Training) -> Subspace:
        found = ridge_axes(training, self.ridge, unit=False)
        space, axes, features = found.space, found.axes, found.features
        rotation, squares = space.orthogonalise(axes, features)
        # Halfway between orthonormal axes and the plain regression outputs, which beats both.
        softened = rotation / squares**0.25
        factor = training.contrasts.T @ features @ softened
        between, rotation = eigen(factor.T @ factor)
        ordered = softened @ rotation
        name = "Between-class scatter of each axis"
        return subspace(space, axes @ ordered, features @ ordered, name, between)
