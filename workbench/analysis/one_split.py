"""Every method fitted again on the one split on display, with its features and spectra."""

from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from workbench.analysis.verification import verify_refit
from workbench.experiment.budget import prepare_splits
from workbench.experiment.protocols import Split
from workbench.experiment.results import Results
from workbench.experiment.trials import SplitFit, SplitWork
from workbench.methods import METHODS, Method, Model, Projection, Rows, Spectrum, Subspace, fit
from workbench.support.arrays import Floats, Indices
from workbench.support.errors import UndefinedError
from workbench.support.lazy import lazy
from workbench.support.progress import Progress, checkpoint, silent
from workbench.support.undefined import PerMethod

_STAND_IN_AXES = 10


@dataclass(frozen=True, slots=True)
class Mistake:
    """Positions in the database. If `to_means`, a subject's first image stands for all of them.

    The distances are a classifier's own scores, and None if it gives none.
    """

    image: int
    wrong: int
    wrong_distance: float | None
    right: int
    right_distance: float | None
    to_means: bool
    score_name: str


@dataclass(frozen=True, eq=False)
class Plotted(SplitFit):
    """A fit with features to plot: its own or, for plain pixels, the first principal components.

    The test images' features would be most of its memory, so only a plug-in's are kept.
    """

    subject_ids: Indices
    """Of every image in the database."""

    def _in_turn(self) -> Iterable[Rows]:
        return self.batches if self.fit.method.revision else self.fit.model.in_turn(self.batches)

    @lazy
    def predicted(self) -> Indices:
        return np.concatenate([self.fit.model.predict(batch) for batch in self._in_turn()])

    @lazy
    def mistakes(self) -> list[Mistake]:
        model, ids, found = self.fit.model, self.subject_ids, []
        enrolled, to_means = model.gallery.rows.images, not model.matches_images
        owners = ids[enrolled]

        def nearest(scores: Floats | None, subject: int) -> tuple[int, float | None]:
            own = np.flatnonzero(owners == subject)
            if scores is None:
                return int(enrolled[own[0]]), None
            row = own[scores[own].argmin()]
            return int(enrolled[row]), float(scores[row])

        for batch in self._in_turn():
            checkpoint()
            table = model.image_scores(batch) if model.has_scores else [None] * len(batch)
            answers = zip(batch.images.tolist(), model.predict(batch), table, strict=True)
            for image, given, scores in answers:
                if given != ids[image]:
                    matches = (*nearest(scores, given), *nearest(scores, ids[image]))
                    found.append(Mistake(image, *matches, to_means, model.score_name))
        return found

    @property
    def stands_in(self) -> bool:
        """Raises UndefinedError for a classifier, which has nothing of the kind."""
        if self.fit.method.classifies:
            raise UndefinedError("Is a classifier, so it has no axes.")
        return self.fit.model.projection is None

    @lazy
    def _projecting(self) -> Model:
        stand_in = METHODS["eigenface"]().with_values(dimensions=_STAND_IN_AXES)
        return (fit(stand_in, self.fit.training) if self.stands_in else self.fit).model

    @property
    def projection(self) -> Projection:
        assert self._projecting.projection is not None
        return self._projecting.projection

    @property
    def train_features(self) -> Floats:
        """Of the training images, in database order and without their mirror images."""
        return _originals(self.projection.features, self.fit.training.rows).copy()

    @lazy
    def gallery_features(self) -> Floats:
        """Of the enrolled images, which are the training images unless those are generic."""
        gallery, found = self.fit.model.gallery, self.projection
        features = found.features if gallery is self.fit.training else found.project(gallery.rows)
        return _originals(features, gallery.rows)

    @property
    def test_features(self) -> Floats:
        return np.vstack([self._projecting.features(batch) for batch in self.batches])

    def along(self, directions: Floats) -> Floats:
        """The enrolled and then the test images, along (d, m) directions among the features."""
        if isinstance(found := self.projection, Subspace):
            tested = [*map(replace(found, axes=found.axes @ directions).project, self.batches)]
        else:
            tested = [self.test_features @ directions]
        return np.vstack([self.gallery_features @ directions, *tested])

    def features_of(self, rows: Indices) -> Floats:
        """All the features of some of the rows of `along`, which are given in rising order."""
        count = len(self.gallery_features)
        enrolled, tested = rows[rows < count], rows[rows >= count] - count
        if isinstance(self.projection, Subspace) and len(tested):
            index = np.concatenate([batch.index for batch in self.batches])[tested]
            features = self.projection.project(Rows(self.batches[0].samples, index))
        else:
            features = self.test_features[tested]
        return np.vstack([self.gallery_features[enrolled], features])

    @lazy
    def spectra(self) -> list[Spectrum]:
        if self.stands_in:
            values = self.fit.training.space.principal.values
            return [Spectrum.first("S_t, all of it kept", values, len(values))]
        return self.fit.method.spectra(self.fit.training, self.projection)


def _originals(features: Floats, rows: Rows) -> Floats:
    """Without the mirror images. Where there are none it is a view, so it is made read-only."""
    _, firsts = np.unique(rows.images, return_index=True)
    originals = features[:] if len(firsts) == len(rows) else features[firsts]
    originals.flags.writeable = False
    return originals


@dataclass(frozen=True)
class OneSplit:
    split: Split
    fits: PerMethod[Plotted]
    workers: int
    """How many of the fits can be worked on at once."""


def last_view[Value](results: Results, key: Hashable, compute: Callable[[], Value]) -> Value:
    """The views that need much memory beside a split's fits take turns: only the last is kept."""
    return results.require_workspace().memo("view", key, compute, bulky=True)


def shared_work(results: Results, split: Split) -> SplitWork:
    """So that the views of one split take the eigen-analysis of its images only once."""
    workspace = results.require_workspace()
    begin = partial(SplitWork, workspace, split, results.condition)
    return workspace.memo("work", (split, results.signature), begin, bulky=True)


def study_split(
    results: Results, k: int | None = None, repeat: int = 0, progress: Progress = silent
) -> OneSplit:
    """The fits behind one split's trials.

    Args:
        results: Of a run, with their database at hand.
        k: The training size; by default the middle one.
        repeat: Which split of that k, from 0.
        progress: Called with an activity, the steps done and the steps in all.
    """
    workspace, plan, split = results.require_workspace(), results.plan, results.split(k, repeat)

    def fit_one(work: SplitWork, method: Method) -> Plotted:
        fitted, ids = work.fit(method), workspace.database.subject_ids
        plotted = Plotted(fitted.fit, fitted.batches, fitted.strangers, ids)
        if method.revision:  # ask a plug-in now: Cancel may later end its process
            _ = plotted.predicted, fitted.fit.model.projection and plotted.gallery_features
            with suppress(UndefinedError):
                _ = [plotted.fit.model.scores(batch) for batch in plotted.batches]
        if not method.slow_to_test:  # Most views of one split need no predictions of such a method.
            verify_refit(results, work, method, plotted)
        return plotted

    def compute() -> OneSplit:
        workers = prepare_splits(workspace, plan.entries, [split], [results.condition], progress)
        work = shared_work(results, split)
        plan.methods.map(work.parts)  # before the threads start, so that they share one of each
        fits = plan.methods.map(partial(fit_one, work), "Fitting this split", progress, workers)
        return OneSplit(split, fits, workers)

    return workspace.memo("split", (split, results.signature), compute, bulky=True)
