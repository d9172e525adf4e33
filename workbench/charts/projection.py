"""The projected features of one split, method by method."""

from dataclasses import dataclass

import numpy as np

from workbench.analysis.layouts import collapsing, plottable, training_spreads
from workbench.analysis.mistakes import wrong_matches
from workbench.analysis.one_split import study_split
from workbench.charts import palette
from workbench.charts.focus import Focus
from workbench.charts.marks import Chart, Key, Links, Panel, Series
from workbench.charts.portraits import Portraits, Thumbnails
from workbench.charts.scatter_layouts import LAYOUTS, Placed
from workbench.experiment.protocols import Split
from workbench.experiment.results import Results
from workbench.support.arrays import Indices
from workbench.support.progress import Progress
from workbench.support.shuffling import places
from workbench.support.undefined import PerMethod
from workbench.support.wording import listed

_MANY_POINTS = 2000
_MOST_MARKED = 40  # mistakes in a panel; more would hide the points


@dataclass(frozen=True)
class _Scene:
    """What all the panels share. A row is an enrolled image, or after those a test image."""

    results: Results
    split: Split
    styles: dict[int, int]
    """Of the coloured subjects."""
    of_everyone: bool

    @property
    def coloured(self) -> list[int]:
        return sorted(self.styles)

    @property
    def images(self) -> Indices:
        return np.r_[self.split.train, self.split.test]

    @property
    def subject_ids(self) -> Indices:
        return self.results.catalogue.subject_ids[self.images]

    @property
    def filled(self) -> str:
        """What the filled points are."""
        return "Enrolled" if self.results.generic else "Training"

    def rows(self, images: Indices) -> Indices:
        rows = np.empty(len(self.results.catalogue.names), int)
        rows[self.images] = np.arange(len(self.images))
        return rows[images]

    def series(self, placed: Placed) -> tuple[Series, ...]:
        catalogue, images, ids = self.results.catalogue, self.images, self.subject_ids
        tested, shown = np.isin(images, self.split.test), np.isfinite(placed.at[:, 0])
        small = 0.6 if self.of_everyone and shown.sum() <= _MANY_POINTS else 0.4
        groups = [("Other subjects", None, ~np.isin(ids, self.coloured), small)] + [
            (catalogue.subjects[s], self.styles[s], ids == s, 1.1) for s in self.coloured
        ]
        found = (
            Series(
                f"{name}, {'test' if hollow else self.filled.lower()}",
                placed.at[some, 0],
                placed.at[some, 1],
                style,
                line=False,
                hollow=hollow,
                size=size,
                ids=images[some],
                point_names=tuple(catalogue.names[image] for image in images[some]),
            )
            for hollow in (True, False)
            for name, style, own, size in groups
            if (some := own & shown & (tested == hollow)).any()
        )
        return tuple(sorted(found, key=lambda series: series.style is not None))

    def links(self, placed: Placed, pairs: Indices, all_matter: bool) -> tuple[Links, ...]:
        """The coloured subjects' mistakes come first. Those among the grey ones are faint."""
        pairs = pairs[np.isfinite(placed.at[self.rows(pairs[:, 0]), 0])]
        ids = self.results.catalogue.subject_ids[pairs]
        own, given = np.isin(ids, self.coloured).T
        marked = np.lexsort((places(ids[:, 0]), ~given, ~own))[:_MOST_MARKED]
        ends, strong = placed.at[self.rows(pairs[marked])], (own | given | all_matter)[marked]
        return Links(ends[~strong], faint=True), Links(ends[strong])

    def portraits(self, placed: Placed, missed: Indices, thumbnails: Thumbnails) -> Portraits:
        """Where faces compete for room, those of the coloured subjects and the missed ones win."""
        images, ids = self.images, self.subject_ids
        coloured, wrong = np.isin(ids, self.coloured), np.isin(images, missed)
        first = np.isin(np.arange(len(ids)), np.unique(ids, return_index=True)[1])
        order = np.lexsort((~wrong, ~first, ~coloured))
        wanted = np.isfinite(placed.at[:, 0]) & (coloured | self.of_everyone)
        order = order[wanted[order]][: Portraits.MOST]
        return Portraits(
            placed.at[order],
            images[order],
            tuple(thumbnails(image) for image in images[order].tolist()),
            tuple(map(self.styles.get, ids[order].tolist())),
            np.isin(images[order], self.split.test),
            wrong[order],
        )


def _collapse_notes(wholly: list[str], nearly: list[str]) -> list[str]:
    kinds = (("on", wholly), ("nearly on", nearly))
    said = [f"{how} one point in {listed(labels)}" for how, labels in kinds if labels]
    return [f"All of a subject's training images fall {', and '.join(said)}."] * bool(said)


def projection_chart(results: Results, focus: Focus, progress: Progress) -> Chart:
    study = study_split(results, *focus.split_in(results), progress)
    fits, split, catalogue = study.fits, study.split, results.catalogue
    missed = fits.map(plottable).map(wrong_matches, "Finding mistakes", progress, study.workers)
    layout = LAYOUTS[focus.layout](results, focus, study, missed.some(), progress)
    scene = _Scene(results, split, palette.of_subjects(layout.coloured), layout.of_everyone)
    thumbnails = Thumbnails(results, split) if focus.faces and Thumbnails.exist(results) else None
    spreads = training_spreads(results, study)

    def panel(label: str) -> Panel:
        pairs = missed.require(label)
        placed, remark = layout.place(label), f"{len(pairs):,} missed"
        if label in spreads:
            remark += f", training spread {spreads[label]:.1%}"
        return Panel(
            label,
            x=placed.axes[0],
            y=placed.axes[1],
            series=scene.series(placed),
            remark=remark,
            links=scene.links(placed, pairs, focus.layout == "map" and not focus.subjects),
            portraits=scene.portraits(placed, pairs[:, 0], thumbnails) if thumbnails else None,
        )

    labels = PerMethod[str]({label: missed.reasons.get(label, label) for label in fits})
    drawn = labels.map(panel, "Placing the images", progress)
    legend = [Key(catalogue.subjects[s], scene.styles[s], line=False) for s in scene.coloured]
    legend += [Key(scene.filled, None, line=False), Key("Test", None, line=False, hollow=True)]
    legend += [Key("Missed, to its wrong match", palette.MISSED, hollow=True)]
    notes = (
        *_collapse_notes(*collapsing(results, study)),
        *drawn.notes,
        *(f"{label}: {f.fit.model.note}" for label, f in fits.defined.items() if f.fit.model.note),
    )
    caption = f"{focus.where(results, one_split=True)}. {layout.meaning}"
    caption += " Only the enrolled subjects are shown." * bool(results.strangers or results.generic)
    if max(map(len, missed.defined.values())) > _MOST_MARKED:
        caption += f" A panel marks at most {_MOST_MARKED} mistakes, the coloured subjects' first."
    caption += " Test faces have a dashed frame." * bool(thumbnails)
    caption += " Training spread is the share of the scatter within subjects." * bool(spreads)
    panels = tuple(drawn.some().values())
    return Chart(panels, tuple(legend), caption, notes, aspect=0.9, points_are="image")
