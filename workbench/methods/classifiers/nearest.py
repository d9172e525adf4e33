"""The nearest image or class mean, by Euclidean or cosine distance. Every projection ends in it."""

from dataclasses import dataclass
from typing import Any

from workbench.methods.algebra.subspace import Projection
from workbench.methods.algebra.training import Gallery, Training
from workbench.methods.classifiers.matches import FeatureMatch, ImageMatch
from workbench.methods.method import Method
from workbench.methods.model import Model
from workbench.support.options import option


def distance_option(default: str) -> Any:
    return option(
        str, default, "how features are compared", label="Distance", choices=("euclidean", "cosine")
    )


@dataclass(kw_only=True, eq=False, repr=False)
class Matching(Method):
    """A method that gives a probe the subject of its nearest match."""

    classifier: str = option(
        str,
        "nearest",
        "match the nearest training image, or the nearest class mean",
        label="Match with",
        choices=("nearest", "centroid"),
    )
    distance: str = distance_option("euclidean")

    @property
    def classifies(self) -> bool:
        return False

    def learn(self, training: Training) -> Projection | None:
        """The space to match in; None for the images as they are."""
        return None

    def train(self, training: Training, gallery: Gallery) -> Model:
        return self.match(self.learn(training), training, gallery)

    def match(self, projection: Projection | None, training: Training, gallery: Gallery) -> Model:
        """Enrol the gallery in a projection that was learnt from `training`."""
        of_means, cosine = self.classifier == "centroid", self.distance == "cosine"
        if projection is None:
            return ImageMatch(gallery, of_means, cosine)
        if gallery is training:
            features, of_means = projection.features, of_means or projection.collapsed
        else:
            features = projection.project(gallery.rows)
        return self._matcher(gallery, projection, features, of_means, cosine)

    @property
    def _matcher(self) -> type[FeatureMatch]:
        return FeatureMatch


@dataclass(kw_only=True, eq=False, repr=False)
class Pixels(Matching):
    """Compares the images as they are, with no projection.

    A subspace method earns its keep by what it gains over this.
    """

    id = "pixels"
    title = "Pixels"
    cites = ("cover1967nearest",)
    uses_all_products = True
