"""The layouts of the scatter plots: where the points go, whom to colour, and what that means."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from workbench.analysis.layouts import separating_plane, tsne_maps
from workbench.analysis.one_split import OneSplit
from workbench.charts import palette
from workbench.charts.focus import Focus
from workbench.charts.marks import Axis
from workbench.experiment.results import Results
from workbench.support.arrays import Floats, Indices
from workbench.support.progress import Progress
from workbench.support.wording import listed

Missed = Mapping[str, Indices]
"""For each method, rows of a missed image and its wrong match."""
_PLANE_SUBJECTS = 3


@dataclass(frozen=True)
class Placed:
    at: Floats
    """(n, 2) for the enrolled images and then the test images; NaN for those left out."""
    axes: tuple[Axis, Axis]


@dataclass(frozen=True)
class ScatterLayout:
    place: Callable[[str], Placed]
    """Given a method's label."""
    coloured: tuple[int, ...]
    """In the order in which they get their colours."""
    meaning: str
    of_everyone: bool = True
    """False if the grey subjects are only a background."""


def _bare(word: str) -> tuple[Axis, Axis]:
    """Axes without ticks, where the numbers would say nothing."""
    return Axis(f"{word} 1", names=()), Axis(f"{word} 2", names=())


def _on_axes(
    results: Results, study: OneSplit, label: str, axes: tuple[int, int], coloured: tuple[int, ...]
) -> Placed:
    """A method with a single axis gets a row for each subject."""
    fitted, split, names = study.fits.require(label), study.split, results.catalogue.subjects
    count, word = (
        fitted.projection.dimensions,
        "Principal component" if fitted.stands_in else "Axis",
    )
    across, up = (min(axis, count - 1) for axis in axes)
    places = fitted.along(1.0 * (np.arange(count)[:, None] == (across, up)))
    if count > 1:
        return Placed(places, (Axis(f"{word} {across + 1}"), Axis(f"{word} {up + 1}")))
    ids = results.catalogue.subject_ids
    named = tuple((subject, names[subject]) for subject in coloured)
    rows = Axis("Subject", names=named, limits=(len(names) - 0.4, -0.6))
    heights = np.r_[ids[split.train] - 0.12, ids[split.test] + 0.12]
    return Placed(np.c_[places[:, 0], heights], (Axis(f"{word} 1"), rows))


def two_axes(
    results: Results, focus: Focus, study: OneSplit, missed: Missed, progress: Progress
) -> ScatterLayout:
    coloured = focus.coloured(results)
    return ScatterLayout(
        lambda label: _on_axes(results, study, label, focus.axes, coloured),
        coloured,
        "Two of each method's axes. Points that overlap here may be far apart on its others.",
    )


def with_rivals(picked: list[int], enrolled: Indices, confused: Indices) -> list[int]:
    """The picked subjects, filled up to three by those that are most confused with them.

    `confused` has a row for each mistake: its true and its given subject.
    """
    chosen, candidates = list(picked), np.unique(enrolled).tolist()
    count = candidates[-1] + 1
    overall = np.bincount(confused.ravel(), minlength=count)
    while len(chosen) < min(_PLANE_SUBJECTS, len(candidates)):
        shared = np.bincount(confused[np.isin(confused, chosen).any(axis=1)].ravel(), None, count)
        ranked = ((-shared[s], -overall[s], s) for s in candidates if s not in chosen)
        chosen.append(min(ranked)[-1])
    return chosen


def best_plane(
    results: Results, focus: Focus, study: OneSplit, missed: Missed, progress: Progress
) -> ScatterLayout:
    ids, names = results.catalogue.subject_ids, results.catalogue.subjects
    enrolled = ids[study.split.train]
    picked = [s for s in focus.subjects[-palette.COLOURED_SUBJECTS :] if s in enrolled]
    confused = ids[np.vstack(list(missed.values()))]
    coloured = tuple(with_rivals(picked, enrolled, confused))
    subjects = tuple(sorted(coloured))

    def place(label: str) -> Placed:
        fitted = study.fits.require(label)
        if fitted.projection.dimensions == 1:
            return _on_axes(results, study, label, (0, 0), subjects)
        plane = separating_plane(fitted.gallery_features, enrolled, subjects)
        return Placed(fitted.along(plane), _bare("Direction"))

    meaning = "The plane of each method's space that best separates the means of "
    meaning += listed(names[subject] for subject in subjects)
    if not picked and np.isin(confused, subjects).all(axis=1).any():
        meaning += ", chosen for the methods' mistakes among them"
    return ScatterLayout(place, coloured, meaning + ".", of_everyone=False)


def tsne_map(
    results: Results, focus: Focus, study: OneSplit, missed: Missed, progress: Progress
) -> ScatterLayout:
    maps = tsne_maps(results, *focus.split_in(results), progress)
    meaning = "A t-SNE map of all features: neighbours stay neighbours, but gaps mean little."
    shown = np.isfinite(next(iter(maps.some().values()))[:, 0])
    if not shown.all():
        ids = results.catalogue.subject_ids[np.r_[study.split.train, study.split.test]]
        meaning += (
            f" It shows a part: {shown.sum():,} of the {len(shown):,} images, from "
            f"{len(np.unique(ids[shown])):,} of the {len(np.unique(ids)):,} subjects."
        )
    return ScatterLayout(
        lambda label: Placed(maps.require(label), _bare("t-SNE")),
        focus.coloured(results),
        meaning,
    )


LAYOUTS = {"plane": best_plane, "map": tsne_map, "axes": two_axes}
LAYOUT_TITLES = {"plane": "Best plane", "map": "t-SNE map", "axes": "Two axes"}
