"""How images become the rows that a method sees."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from workbench.images.features import represent, represented_size
from workbench.images.features.embeddings import matched
from workbench.images.features.files import feature_file
from workbench.images.features.network import Feed, network
from workbench.methods.algebra.samples import Rows, Samples
from workbench.support.arrays import Array, Floats
from workbench.support.cache import MANY_IMAGES, MAY_CACHE, Owner, remembered, size_limit
from workbench.support.errors import InputError, UndefinedError
from workbench.support.extras import extra
from workbench.support.progress import Progress, silent


class Representation(NamedTuple):
    features: str = "pixels"
    lighting: str = "none"
    mirror: bool = False
    feed: Feed = Feed()

    @property
    def takes_colour(self) -> bool:
        """Whether its images should be (N, height, width, 3) where the database has colour."""
        file = feature_file(self.features)
        if file is None or not file.is_network or self.feed.colours == "grey":
            return False
        return network(file).channels == 3

    def require_file(self, names: Sequence[str], labels: Array) -> None:
        """Refuse to go on without a file or a runtime, whose lack no trial should be saved with."""
        if file := feature_file(self.features):
            try:
                if file.is_network:
                    network(file)
                else:
                    matched(file, names, labels.tolist())
            except UndefinedError as error:
                raise InputError(str(error)) from error

    def size(self, image_shape: tuple[int, ...]) -> tuple[int, int]:
        """The number of training rows per image, and the length of a row."""
        return represented_size(image_shape, self.features, self.mirror, self.feed)

    def samples(
        self,
        images: Array,
        names: Sequence[str] = (),
        progress: Progress = silent,
        origin: Floats | None = None,
        cache_owner: Owner = (),
    ) -> Samples:
        """One row per image, followed by one per mirror image if those are wanted."""
        views = self._cached_views(images, progress, cache_owner)
        shape = images.shape[1:] if images.ndim == 3 and self.features == "pixels" else None
        owners = np.tile(np.arange(len(images)), len(views))
        samples = Samples(views.reshape(-1, views.shape[-1]), shape, names, origin, owners)
        if cache_owner and len(images) >= MANY_IMAGES and size_limit():
            samples.derived[MAY_CACHE] = cache_owner
        return samples

    def _views(self, images: Array, progress: Progress = silent) -> Array:
        return represent(images, self.features, self.lighting, self.mirror, progress, self.feed)

    def _cached_views(self, images: Array, progress: Progress, owner: Owner) -> Array:
        file, compute = feature_file(self.features), partial(self._views, images, progress)
        slow = file or (len(images) >= MANY_IMAGES and self._replace(mirror=False) != PLAIN)
        if not (slow and owner and size_limit()):
            return compute()
        # One image is described afresh. That shows a processor that rounds differently.
        first = self._views(images[:1])
        runtime = file and extra("onnxruntime", "A network").__version__
        return remembered(("features", self, runtime, first, images), compute, owner)

    def stored(self, names: Sequence[str], labels: Array) -> Samples | None:
        """The rows of a database's own images, if they are embeddings that come from a file."""
        if (file := feature_file(self.features)) is None or file.is_network:
            return None
        if self.mirror or self.lighting != "none":
            raise UndefinedError(f"{file.path.name} holds no images to mirror or to light anew.")
        return Samples(matched(file, names, labels.tolist()), None, names)

    def probes(
        self,
        images: Array,
        trained_on: Samples,
        names: Sequence[str] = (),
        progress: Progress = silent,
        cache_owner: Owner = (),
    ) -> Rows:
        """Images from outside the database, ready for a model that was fitted on its samples."""
        unmirrored = self._replace(mirror=False)
        return unmirrored.samples(images, names, progress, trained_on.origin, cache_owner).all()


PLAIN = Representation()
