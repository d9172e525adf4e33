"""Checks a refit against the stored trial, so that a chart never contradicts the table of rates."""

import numpy as np

from workbench.experiment.results import Results
from workbench.experiment.trials import SplitFit, SplitWork
from workbench.methods import Method
from workbench.support.arrays import Indices
from workbench.support.errors import RefitMismatchError
from workbench.support.options import worded

_TIE_TOLERANCE = 1e-5
"""Scores that are closer than this share of a probe's range are ordered by rounding, which
depends on the processor and on the solver."""


def verify_refit(results: Results, work: SplitWork, method: Method, fitted: SplitFit) -> None:
    """Raise RefitMismatchError if `fitted` disagrees with the trial on the split of `work`."""
    trial = results.trials.get((method.key, work.split, work.condition))
    if trial is None or trial.reason:
        return
    mismatch_count = _count_mismatches(fitted, trial.predicted)
    if not mismatch_count:
        return
    truth = results.catalogue.subject_ids[work.split.test]
    refit_rate = 100 * np.mean(fitted.predicted == truth)
    recompute = worded("Add --recompute to `run` or `resume`", "Choose Experiment › Recompute all")
    message = (
        f"{results.plan.entry(method.key).label} no longer gives its stored predictions on "
        f"{results.catalogue.name}, k={work.split.k}, split {work.split.repeat + 1}: "
        f"{mismatch_count:,} of {len(truth):,} differ, and the rate is {refit_rate:.2f}% where "
        f"{trial.rate:.2f}% is stored. {recompute}."
    )
    if method.revision:
        message += " If the method draws random numbers from a generator of its own, seed that."
    raise RefitMismatchError(message)


def _count_mismatches(fitted: SplitFit, stored: Indices) -> int:
    """Count the test images whose prediction differs from `stored` by more than a tie."""
    model = fitted.fit.model
    differs = fitted.predicted != stored
    if not differs.any() or not model.has_scores:
        return int(differs.sum())
    scores = np.vstack([model.scores(batch) for batch in fitted.batches])[differs]
    rows = np.arange(len(scores))
    columns = np.zeros(max(stored.max(), model.gallery.subject_ids.max()) + 1, int)
    columns[model.gallery.subject_ids] = np.arange(scores.shape[1])
    stored_scores = scores[rows, columns[stored[differs]]]
    refit_scores = scores[rows, columns[fitted.predicted[differs]]]
    is_tie = abs(stored_scores - refit_scores) <= _TIE_TOLERANCE * np.ptp(scores, axis=1)
    return int((~is_tie).sum())
