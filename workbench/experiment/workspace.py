"""A database with the work that is done once for it: features and inner products."""

import threading
from collections.abc import Callable, Collection, Hashable
from typing import Any

import numpy as np

from workbench.data import Database
from workbench.data.colours import in_colour
from workbench.experiment.conditions import Condition
from workbench.methods import Representation, Rows, Samples, Training
from workbench.methods.algebra.folds import Whole
from workbench.support.arrays import Indices
from workbench.support.cache import Owner
from workbench.support.errors import UndefinedError
from workbench.support.memory import release_freed
from workbench.support.progress import Progress, silent

Held = dict[tuple[Representation, Condition | None], Samples]


class Workspace:
    def __init__(self, database: Database) -> None:
        self.database = database
        self._samples: Held = {}
        self._memos: dict[str, tuple[Hashable, Any, bool]] = {}
        self._lock = threading.RLock()

    def __getstate__(self) -> tuple[Database, Held]:
        return self.database, self._samples

    def __setstate__(self, state: tuple[Database, Held]) -> None:
        Workspace.__init__(self, state[0])
        self._samples = state[1]

    @property
    def _cache_owner(self) -> Owner:
        return self.database.recipe.cache_owner if self.database.recipe else ()

    def held(
        self, wanted: Representation, damage: Condition | None = None, images: Indices | None = None
    ) -> Samples | None:
        """The samples, if they have been made. Damaged ones may lack images that nobody tests."""
        samples = self._samples.get((wanted, damage))
        if samples is None or images is None or samples.partner is None:
            return samples
        return samples if np.isin(images, samples.images, kind="table").all() else None

    def samples(
        self,
        wanted: Representation,
        damage: Condition | None = None,
        images: Indices | None = None,
        progress: Progress = silent,
    ) -> Samples:
        """The rows of all images; but if only test images are damaged, at least of `images`."""
        if (samples := self.held(wanted, damage, images)) is not None:
            return samples
        with self._lock:
            if self.held(wanted, damage, images) is None:
                self._samples[wanted, damage] = self._describe(wanted, damage, images, progress)
            return self._samples[wanted, damage]

    def _describe(
        self,
        wanted: Representation,
        damage: Condition | None,
        images: Indices | None,
        progress: Progress,
    ) -> Samples:
        database, everything = self.database, np.arange(len(self.database))
        pixels = database.images
        if wanted.takes_colour:
            pixels = self.memo("colours", None, lambda: in_colour(database, progress))
        if damage is None:
            stored = wanted.stored(database.names, database.labels)
            return stored or wanted.samples(
                pixels, database.names, progress, cache_owner=self._cache_owner
            )
        progress(f"Damaging the images: {damage.title.lower()}", 0, 0)
        if damage.everywhere:
            damaged = damage.apply(database, everything, pixels)
            return wanted.samples(damaged, database.names, progress, cache_owner=self._cache_owner)
        images, clean = everything if images is None else images, self.samples(wanted)
        if (before := self.held(wanted, damage)) is not None:
            images = np.union1d(images, before.images)
        damaged = damage.apply(database, images, pixels)
        samples = wanted.probes(
            damaged, clean, database.names, progress, cache_owner=self._cache_owner
        ).samples
        samples.images, samples.partner = images, clean
        return samples

    def prepare(
        self,
        wanted: Representation,
        damage: Condition | None,
        images: Indices | None,
        gram: bool,
        progress: Progress,
    ) -> None:
        try:
            samples = self.samples(wanted, damage, images, progress)
        except UndefinedError:
            return  # the trials of the methods that need it will say why
        with self._lock:
            if gram and samples.gram is None:
                samples.compute_gram(progress, cache_owner=self._cache_owner)

    def keep_only(
        self, wanted: Collection[Representation], conditions: Collection[Condition]
    ) -> None:
        """Free the features that no trial of the plan uses."""
        with self._lock:
            self._samples = {
                (features, damage): samples
                for (features, damage), samples in self._samples.items()
                if features in wanted and (damage is None or damage in conditions)
            }

    def forget_wholes(self) -> None:
        """Free the inverses that the folds of a run have shared."""
        for samples in list(self._samples.values()):
            samples.derived.pop(Whole, None)

    def training(
        self,
        wanted: Representation,
        images: Indices,
        damage: Condition | None = None,
        pca_fits: int = 0,
    ) -> Training:
        """The rows that describe these images: their own, and any mirror images'."""
        samples = self.samples(wanted, damage)
        chosen = np.bincount(images, minlength=len(self.database))
        rows = Rows(samples, np.flatnonzero(chosen[samples.images]))
        return Training(rows, self.database.subject_ids[rows.images], pca_fits)

    def probes(
        self, wanted: Representation, images: Indices, damage: Condition | None = None
    ) -> Rows:
        """One row for each of these images."""
        samples = self.samples(wanted, damage, images)
        whole = samples.partner is None
        return Rows(samples, images if whole else np.searchsorted(samples.images, images))

    def memo[Value](
        self, slot: str, key: Hashable, compute: Callable[[], Value], bulky: bool = False
    ) -> Value:
        """The last value of each slot is kept, so that redrawing a view computes nothing.

        A `bulky` one is kept only until `make_room`.
        """
        held = self._memos.get(slot)
        if held is None or held[0] != key:
            held = None  # or the old value would live on beside the new
            self._memos.pop(slot, None)
            release_freed()
            held = self._memos[slot] = (key, compute(), bulky)
            release_freed()
        return held[1]

    def make_room(self) -> None:
        for slot in [slot for slot, held in self._memos.copy().items() if held[2]]:
            self._memos.pop(slot, None)
        release_freed()
