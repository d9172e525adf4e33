"""The fitted models of `Matching`: among the images as they are, or among their features."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Self

import numpy as np

from workbench.methods.algebra.linalg import (
    Lengths,
    cosine_distances,
    distances_between,
    squared_distances,
)
from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.search import PAYS_FROM, Search, first_nearest
from workbench.methods.algebra.subspace import Projection
from workbench.methods.algebra.training import Gallery
from workbench.methods.model import Model
from workbench.support.arrays import Floats, Indices
from workbench.support.errors import UndefinedError
from workbench.support.lazy import lazy


class NearestMatch(Model):
    """A subject's score is the distance to its nearest image, or to its mean."""

    scores_from_zero = True

    def __init__(self, gallery: Gallery, of_means: bool, cosine: bool) -> None:
        super().__init__(gallery)
        self.matches_images, self._cosine = not of_means, cosine

    @abstractmethod
    def _compare(self, probes: Rows) -> Floats:
        """Cosine or squared Euclidean distances to the gallery's images or means."""

    def _slices(self, probes: Rows) -> Iterable[Rows]:
        """The pieces in which they are best compared."""
        return [probes]

    def _usable(self, probes: Rows, lengths: Lengths) -> Lengths:
        usable = np.isfinite(lengths.squares)
        if self._cosine:
            usable &= lengths.about_zero > 0
        if not usable.all():
            metric = "cosine" if self._cosine else "Euclidean"
            raise UndefinedError(
                f"{probes.name(int(usable.argmin()))} has no {metric} distance: its features are "
                "all zero or too large. Leave that image out."
            )
        return lengths

    def _nearest(self, probes: Rows) -> Indices:
        return np.concatenate([first_nearest(self._compare(some)) for some in self._slices(probes)])

    def predict(self, probes: Rows) -> Indices:
        """Of images that are equally near but for rounding, the first in the database wins."""
        nearest = self._nearest(probes)
        return self.gallery.subject_ids[
            self.gallery.classes[nearest] if self.matches_images else nearest
        ]

    def image_scores(self, probes: Rows) -> Floats:
        distances = self._compare(probes) if self._cosine else np.sqrt(self._compare(probes))
        return distances if self.matches_images else distances[:, self.gallery.classes]

    def scores(self, probes: Rows) -> Floats:
        found, done = np.empty((len(probes), self.gallery.class_count)), 0
        for some in self._slices(probes):
            distances = self._compare(some)
            found[done : done + len(some)] = (
                self.gallery.least(distances) if self.matches_images else distances
            )
            done += len(some)
        return found if self._cosine else np.sqrt(found, out=found)


class ImageMatch(NearestMatch):
    """It needs only the images' inner products."""

    def __init__(self, gallery: Gallery, of_means: bool, cosine: bool) -> None:
        super().__init__(gallery, of_means, cosine)
        self._lengths = own = gallery.rows.lengths()
        if of_means:
            squares = gallery.means(gallery.means(gallery.rows.products(gallery.rows)).T).diagonal()
            self._lengths = Lengths(squares, gallery.means(own.along[:, None])[:, 0], own.origin)

    def _slices(self, probes: Rows) -> Iterable[Rows]:
        return probes.slices_for(self.gallery.rows) if self.matches_images else [probes]

    def _compare(self, probes: Rows) -> Floats:
        lengths = self._usable(probes, probes.lengths())
        products = probes.products(self.gallery.rows)
        if not self.matches_images:
            products = self.gallery.means(products.T).T
        if self._cosine:
            return cosine_distances(products, lengths, self._lengths)
        return squared_distances(products, lengths.squares, self._lengths.squares)


class FeatureMatch(NearestMatch):
    projection: Projection

    def __init__(
        self,
        gallery: Gallery,
        projection: Projection,
        features: Floats,
        of_means: bool,
        cosine: bool,
    ) -> None:
        """`features` are those of the gallery; the probes' are cut to as many columns."""
        super().__init__(gallery, of_means, cosine)
        self.projection, self._enrolled, self._targets = projection, features, features
        if of_means:
            collapsed = projection.collapsed and features is projection.features
            self._targets = features[gallery.firsts] if collapsed else gallery.means(features)
        self._lengths = Lengths.of(self._targets)

    def on_first_axes(self, count: int) -> Self:
        """The model that keeps only so many axes. It shares the probes' features with this one."""
        columns = count * self._enrolled.shape[1] // self.projection.dimensions
        features, of_means = self._enrolled[:, :columns], not self.matches_images
        fewer = type(self)(self.gallery, self.projection, features, of_means, self._cosine)
        fewer._features = self._features
        return fewer

    def _measure(self, probes: Rows) -> tuple[Floats, Lengths]:
        features = self.features(probes)[:, : self._targets.shape[1]]
        return features, self._usable(probes, Lengths.of(features))

    def _compare(self, probes: Rows) -> Floats:
        features, lengths = self._measure(probes)
        if self._cosine:
            return cosine_distances(features @ self._targets.T, lengths, self._lengths)
        return distances_between(features, lengths.squares, self._targets, self._lengths.squares)

    @lazy
    def _search(self) -> Search | None:
        return None if self._cosine or self._targets.size < PAYS_FROM else Search(self._targets)

    def _nearest(self, probes: Rows) -> Indices:
        if self._search is None:
            return super()._nearest(probes)
        features, lengths = self._measure(probes)
        return self._search.nearest(features, lengths.squares)
