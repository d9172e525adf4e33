"""The faces behind a rate: who is taken for whom, and which images are hard."""

from dataclasses import dataclass

import numpy as np

from workbench.analysis.one_split import Mistake, Plotted, study_split
from workbench.experiment.entries import Entry
from workbench.experiment.results import Results
from workbench.support.arrays import Floats, Indices
from workbench.support.errors import UndefinedError
from workbench.support.progress import Progress, silent
from workbench.support.threads import one_blas_thread
from workbench.support.undefined import PerMethod


def _answers(results: Results, method: Entry | str, k: int | None) -> tuple[Indices, Indices]:
    """The true and the given subject of every test image at one k."""
    cell = results.cell(method, results.middle_k if k is None else k)
    if cell.reason:
        raise UndefinedError(cell.reason)
    tested = np.concatenate([trial.split.test for trial in cell.trials])
    return results.catalogue.subject_ids[tested], np.concatenate([t.predicted for t in cell.trials])


def confusion(results: Results, method: Entry | str, k: int | None = None) -> Indices:
    """(c, c) counts over all splits at one k: true subject down, given subject across.

    Args:
        results: Of a run.
        method: As it was typed, or its label.
        k: The training size; by default the middle one.
    """
    true, given = _answers(results, method, k)
    count = len(results.catalogue.subjects)
    return np.bincount(true * count + given, minlength=count**2).reshape(count, count)


def confused(results: Results, method: Entry | str, k: int) -> tuple[Indices, Indices, Indices]:
    """The row, the column and the count of each cell of `confusion` that is not zero."""
    true, given = _answers(results, method, k)
    count = len(results.catalogue.subjects)
    cells, counts = np.unique(true * count + given, return_counts=True)
    return *np.divmod(cells, count), counts


def subject_rates(results: Results, method: Entry | str, k: int | None = None) -> Floats:
    """Each subject's rate in per cent over all splits at one k; NaN if never tested.

    Args:
        results: Of a run.
        method: As it was typed, or its label.
        k: The training size; by default the middle one.
    """
    true, given = _answers(results, method, k)
    count = len(results.catalogue.subjects)
    tests = np.bincount(true, minlength=count)
    return 100 * np.bincount(true, true == given, count) / np.where(tests, tests, np.nan)


@dataclass(frozen=True)
class HardImage:
    image: int
    misses: int
    tests: int
    taken_for: int
    """The subject that it was most often given."""


def hardest(results: Results, method: Entry | str | None = None) -> list[HardImage]:
    """Images by the share of their tests that failed, over all splits and every k.

    Args:
        results: Of a run.
        method: As it was typed, or its label; by default, all methods together.
    """
    ids, subjects = results.catalogue.subject_ids, len(results.catalogue.subjects)
    methods = results.plan.entries if method is None else (method,)
    cells = (results.cell(each, k) for each in methods for k in results.ks)
    trials = [trial for cell in cells for trial in cell.trials if not trial.reason]
    if not trials:
        return []
    tested = np.concatenate([trial.split.test for trial in trials])
    given = np.concatenate([trial.predicted for trial in trials])
    wrong = ids[tested] != given
    tests, misses = (np.bincount(images, minlength=len(ids)) for images in (tested, tested[wrong]))
    pairs, counts = np.unique(tested[wrong] * subjects + given[wrong], return_counts=True)
    commonest_last = pairs[np.argsort(counts, kind="stable")].tolist()
    taken_for = dict(divmod(pair, subjects) for pair in commonest_last)
    found = [HardImage(i, int(misses[i]), int(tests[i]), other) for i, other in taken_for.items()]
    return sorted(found, key=lambda hard: (-hard.misses / hard.tests, -hard.misses, hard.image))


def mistakes(
    results: Results,
    method: Entry | str,
    k: int | None = None,
    repeat: int = 0,
    but_not: Entry | str | None = None,
    progress: Progress = silent,
) -> list[Mistake]:
    """The test images of one split that a method gets wrong.

    Args:
        results: Of a run, with their database at hand.
        method: As it was typed, or its label.
        k: The training size; by default the middle one.
        repeat: Which split of that k, from 0.
        but_not: Another method. Only the images that it gets right are listed.
        progress: Called with an activity, the steps done and the steps in all.
    """
    label = results.plan.entry(method).label
    rival = None if but_not is None else results.plan.entry(but_not).label
    study = study_split(results, k, repeat, progress)
    own = PerMethod[Plotted]({label: study.fits[label]})
    found = own.map(lambda fitted: fitted.mistakes, "Finding mistakes", progress).require(label)
    if rival is None:
        return list(found)
    test, ids = study.split.test, results.catalogue.subject_ids
    with one_blas_thread():
        rescued = set(test[study.fits.require(rival).predicted == ids[test]].tolist())
    return [mistake for mistake in found if mistake.image in rescued]


def wrong_matches(fitted: Plotted) -> Indices:
    """(mistakes, 2) each image that a method misses, and the enrolled one that it is taken for."""
    return np.array([(each.image, each.wrong) for each in fitted.mistakes], int).reshape(-1, 2)
