"""Beyond the first match: ranks, and verification by a threshold on the score.

A model gives each probe a score for each subject, such as its distance to the nearest image. It is
genuine for the probe's own subject. The impostors are the strangers, if the protocol has any.
Otherwise they are enrolled subjects who claim to be another, and those are easier to reject for a
method that has learnt from them. Scores are pooled over the splits of one k.
"""

import math
from dataclasses import dataclass

import numpy as np

from workbench.analysis.refit import over_splits
from workbench.experiment.results import Results
from workbench.experiment.trials import SplitFit, SplitWork
from workbench.support.arrays import Floats, Indices
from workbench.support.lazy import lazy
from workbench.support.progress import Progress, silent
from workbench.support.undefined import PerMethod

MOST_IMPOSTORS = 2_000_000


@dataclass(frozen=True, eq=False)
class Scores:
    cmc: Floats
    """The share of test images, in per cent, whose subject is among the best 1, 2, ..."""
    genuine: Floats
    impostor: Floats
    """Both sorted. Past `MOST_IMPOSTORS`, an evenly spaced sample."""
    name: str = "distance"
    """What the scores are."""

    @lazy
    def roc(self) -> tuple[Floats, Floats]:
        """The false and the true accept rate, 0..1, at both ends of every step of the curve."""
        thresholds = np.unique(self.genuine)

        def accepted(scores: Floats) -> Floats:
            below, up_to = (np.searchsorted(scores, thresholds, side) for side in ("left", "right"))
            return np.r_[0, np.column_stack([below, up_to]).ravel() / len(scores), 1]

        return accepted(self.impostor), accepted(self.genuine)

    @property
    def equal_error_rate(self) -> float:
        """In per cent: where as many impostors pass as genuine images fail."""
        false_accepts, true_accepts = self.roc
        return 100 * float(np.interp(0, false_accepts + true_accepts - 1, false_accepts))


def get_impostor_kind(results: Results) -> str:
    """Return who the impostors of `scores` are, for headings and captions."""
    return "strangers" if results.strangers else "enrolled impostors"


def _ranked(distances: Floats, own: Indices, stride: int) -> tuple[Indices, Floats, Floats]:
    """Each row's rank and score in its `own` column, and a sample of the other columns' scores.

    Of equal scores, the first is ahead.
    """
    probes, subjects = distances.shape
    genuine = distances[np.arange(probes), own]
    rows, columns = np.divmod(np.flatnonzero(distances == genuine[:, None]), subjects)
    ranks = (distances < genuine[:, None]).sum(axis=1, dtype=np.int32)
    ranks = ranks + np.bincount(rows[columns < own[rows]], minlength=probes)
    rows, columns = np.divmod(np.arange(0, probes * (subjects - 1), stride), subjects - 1)
    return ranks, genuine, distances[rows, columns + (columns >= own[rows])]


def scores(
    results: Results, k: int | None = None, progress: Progress = silent
) -> PerMethod[Scores]:
    """Each method's ranks, ROC and equal error rate.

    Args:
        results: Of a run, with their database at hand.
        k: The training size; by default the middle one.
        progress: Called with an activity, the steps done and the steps in all.
    """
    ids, subjects = results.catalogue.subject_ids, len(results.catalogue.subjects)
    splits = results.splits_at(k)
    impostor_images = (split.strangers if results.strangers else split.test for split in splits)
    stride = math.ceil(sum(map(len, impostor_images)) * subjects / MOST_IMPOSTORS)
    enrolled_count = subjects - results.strangers - results.generic
    claims_per_image = enrolled_count if results.strangers else enrolled_count - 1
    while math.gcd(stride, claims_per_image) > 1:  # or the sample would skip the same subjects
        stride += 1

    def measure(work: SplitWork, fitted: SplitFit) -> tuple[Indices, Floats, Floats, str]:
        model, parts = fitted.fit.model, []
        enrolled, columns = model.gallery.subject_ids, np.zeros(subjects, int)
        columns[enrolled] = np.arange(len(enrolled))
        for batch in model.in_turn(fitted.batches):
            parts.append(_ranked(model.scores(batch), columns[ids[batch.images]], stride))
        ranks, genuine, impostor = map(np.concatenate, zip(*parts, strict=True))
        if fitted.strangers:
            batches = model.in_turn(fitted.strangers)
            impostor = np.concatenate([model.scores(batch).flat[::stride] for batch in batches])
        return ranks, genuine, impostor, model.score_name

    def pool(parts: list[tuple[Indices, Floats, Floats, str]]) -> Scores:
        ranks, genuine, impostor, names = zip(*parts, strict=True)
        shares = [np.bincount(each, minlength=subjects).cumsum() / len(each) for each in ranks]
        own, others = (np.sort(np.concatenate(each)) for each in (genuine, impostor))
        return Scores(100 * np.mean(shares, axis=0), own, others, names[0])

    return over_splits(results, k, measure, pool, "Scoring every subject", progress)
