"""Which files an export has, and where they go."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from workbench.charts.catalogue import CHARTS
from workbench.charts.focus import Focus
from workbench.charts.measure_tables import MEASURES
from workbench.data import SAMPLE
from workbench.experiment.results import Results
from workbench.experiment.study.study import Study, distinct_names
from workbench.experiment.study.style import FORMATS, FigureStyle
from workbench.support.errors import UsageError

EXPERIMENT, REPORT, STUDY_FILE = "experiment.wbx", "report.html", "reproduce.toml"
SPLITS = "splits"
RANKS = "ranks"
"""The one chart that is of a whole study, and of no single database."""
ALL_CHARTS = (*CHARTS, RANKS)
FACE_CHARTS = tuple(name for name, kind in CHARTS.items() if kind.pictures)
CHARTS_WITHOUT_FACES = tuple(name for name in ALL_CHARTS if name not in FACE_CHARTS)
MAIN_CHARTS = (*(name for name, kind in CHARTS.items() if kind.main), RANKS)
TABLE_FORMATS = (".csv", ".md", ".tex")
_IN_EVERY_FOLDER = ("summary.csv", "protocol.txt", "command.txt", "reproduce.py", "captions.txt")
_OF_A_DATABASE = ("trials.csv", "comparisons.csv", "hardest.csv", "mistakes.csv")


def has_only_sample(study: Study) -> bool:
    """Return whether all its faces are the bundled ones, which are public."""
    return all(
        part.recipe and all(source.path == SAMPLE for source in part.recipe.sources)
        for part in study.parts
    )


def get_default_charts(study: Study) -> Sequence[str]:
    """Return the charts of a full export. Those that show people's faces must be asked for."""
    return ALL_CHARTS if has_only_sample(study) else CHARTS_WITHOUT_FACES


def folders(study: Study) -> dict[str, str]:
    """For each database, what goes before the names of its files. A study of one needs nothing."""
    if study.is_single:
        return {study.parts[0].name: ""}
    wanted = (re.sub(r"[^\w+]+", "-", part.name).strip("-")[:60] for part in study.parts)
    distinct = distinct_names((name or "database" for name in wanted), "{}-{}")
    return {part.name: f"{name}/" for part, name in zip(study.parts, distinct, strict=True)}


@dataclass(frozen=True)
class Layout:
    """Which charts an export draws, how they look, and what they show."""

    charts: Sequence[str] = CHARTS_WITHOUT_FACES
    style: FigureStyle = field(default_factory=FigureStyle)
    focus: Focus = field(default_factory=Focus)

    def __post_init__(self) -> None:
        self.style.validate_size()
        if unknown := set(self.charts) - set(ALL_CHARTS):
            known = ", ".join(ALL_CHARTS)
            raise UsageError(f"There is no chart {min(unknown)!r}. There are: {known}.")

    @property
    def named(self) -> Sequence[str]:
        """The charts that the user asked for by name."""
        defaults = map(set, (ALL_CHARTS, CHARTS_WITHOUT_FACES, MAIN_CHARTS))
        return () if set(self.charts) in defaults else self.charts

    @property
    def asked(self) -> Sequence[str]:
        """What `--chart` would say."""
        if set(self.charts) == set(MAIN_CHARTS):
            return ()
        return ["all"] if set(self.charts) == set(ALL_CHARTS) else self.charts

    def described(self, results: Results) -> list[str]:
        """The charts whose numbers are written: all but the pictures that are not drawn."""
        wanted = (name for name, kind in CHARTS.items() if name in self.charts or not kind.pictures)
        return [name for name in wanted if CHARTS[name].suits(results)]

    def _in_folder(self, charts: Sequence[str], damaged: bool) -> list[str]:
        topics = (*MEASURES, *["damage"] * damaged, *["strangers"] * ("strangers" in charts))
        tables = ("table", *(f"table-{name}" for name in topics))
        figures = (f"{n}.{kind}" for n in charts for kind in ("csv", *FORMATS * (n in self.charts)))
        return [*_IN_EVERY_FOLDER, *(t + end for t in tables for end in TABLE_FORMATS), *figures]

    def file_names(self, study: Study) -> list[str]:
        """All that an export may write, apart from the splits."""
        names, places = [EXPERIMENT, REPORT, STUDY_FILE, "references.bib"], folders(study)
        for results in study:
            own = self._in_folder(self.described(results), bool(results.plan.conditions))
            names += (places[results.catalogue.name] + name for name in (*own, *_OF_A_DATABASE))
        if not study.is_single:
            across = [n for r in study for n in self.described(r) if CHARTS[n].across]
            names += self._in_folder([*across, RANKS], any(r.plan.conditions for r in study))
        return names
