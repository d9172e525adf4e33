"""The contract of a fitted method: probes in, one score per subject out."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

import numpy as np

from workbench.methods.algebra.samples import Rows
from workbench.methods.algebra.subspace import Projection
from workbench.methods.algebra.training import Gallery
from workbench.support.arrays import Floats, Indices
from workbench.support.file_digest import Inputs


class Model(ABC):
    """Rates, tuning, ranks, verification, mistakes and Identify need only `scores`."""

    projection: Projection | None = None
    """The axes, if the method has any. Scatter plots, spectra and basis faces show them."""
    matches_images = False
    """Whether a subject's score is the distance to one of its images."""
    has_scores = True
    """False for a user's classifier that only predicts. Its `scores` raises UndefinedError."""
    score_name = "distance"
    scores_from_zero = False
    """Whether a perfect match scores 0 and any other more, so that scores can be divided."""
    objective: Floats | None = None
    """What an iterative fit had reached after each of its steps."""

    def __init__(self, gallery: Gallery) -> None:
        self.gallery = gallery
        self._features: dict[Rows, Floats] = {}

    @abstractmethod
    def scores(self, probes: Rows) -> Floats:
        """(probes, c) a score for each of `gallery.subject_ids`. The least wins."""

    def predict(self, probes: Rows) -> Indices:
        """The subject that each probe is given."""
        return self.gallery.subject_ids[self.scores(probes).argmin(axis=1)]

    def image_scores(self, probes: Rows) -> Floats:
        """(probes, N) a score for each row of the gallery: here, that of its subject."""
        return self.scores(probes)[:, self.gallery.classes]

    def leads(self, probes: Rows) -> Floats:
        """How far each probe's best subject is ahead of the second. A stranger's lead is small.

        Unlike the best score itself, it changes little when more subjects are enrolled.
        """
        best, second = np.partition(self.scores(probes), 1)[:, :2].T
        unit = np.maximum(second, np.finfo(float).tiny) if self.scores_from_zero else 1.0
        return (second - best) / unit

    def features(self, probes: Rows) -> Floats:
        """(probes, d) their projection, which is computed only once."""
        assert self.projection is not None
        if (features := self._features.get(probes)) is None:
            features = self._features[probes] = self.projection.project(probes)
        return features

    def in_turn(self, batches: list[Rows]) -> Iterator[Rows]:
        """The batches, for one pass. The features of each are let go when the next is asked for."""
        for batch in batches:
            yield batch
            self._features.pop(batch, None)

    @property
    def note(self) -> str:
        """What a reader of its rate should know."""
        return self.projection.note if self.projection else ""

    @property
    def overhead(self) -> float:
        """The seconds so far that were not the method's own work, and are no part of its cost."""
        return self.projection.overhead if self.projection else 0.0

    @property
    def inputs(self) -> Inputs:
        """The files that the user's code has read so far."""
        return self.projection.inputs if self.projection else ()


class Scorer(Model):
    """A classifier whose scores take long, so that those of each batch are kept."""

    score_name = "score"

    def __init__(self, gallery: Gallery) -> None:
        super().__init__(gallery)
        self._scores: dict[Rows, Floats] = {}

    @abstractmethod
    def compute_scores(self, probes: Rows) -> Floats:
        """As `scores`, but nothing is kept."""

    def scores(self, probes: Rows) -> Floats:
        if probes not in self._scores:
            self._scores[probes] = self.compute_scores(probes)
        return self._scores[probes]
