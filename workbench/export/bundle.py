"""Everything for the paper in one folder: what may be written there, and what must be kept."""

import hashlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from workbench.charts.focus import Focus
from workbench.data import SAMPLE
from workbench.experiment.results import Results
from workbench.experiment.storage import wbx
from workbench.experiment.study.study import Part, Study
from workbench.experiment.study.style import FigureStyle
from workbench.export.contents import contents
from workbench.export.folder import ExportFolder
from workbench.export.layout import EXPERIMENT, SPLITS, Layout, folders, get_default_charts
from workbench.support.errors import InputError
from workbench.support.file_digest import FileSignature, get_signature
from workbench.support.options import several
from workbench.support.progress import Progress, silent
from workbench.support.writing import refuse_existing

_UNFINISHED_PATTERN = f"unfinished-*{wbx.SUFFIX}"
_READ_IN_FOLDERS = (".png", ".csv", ".txt")


@dataclass(frozen=True)
class Exported:
    files: list[Path]
    notices: list[str]


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:12]


def _version(study: Study) -> str | None:
    return next((r.versions for r in study if r.versions), wbx.versions()).get("workbench")


def _identity(study: Study) -> str:
    """Equal for studies that have the same trials once they are finished."""
    planned = (
        (r.catalogue.fingerprint, r.splits, list(r.plan.tests_of), r.plan.conditions) for r in study
    )
    return _digest(*planned, _version(study))


def _at_hand(part: Part) -> bool:
    """Whether its images can be had, without which an export has fewer files."""
    if part.results and part.results.workspace:
        return True
    sources = part.recipe.sources if part.recipe else ()
    return bool(sources) and all(s.path == SAMPLE or Path(s.path).exists() for s in sources)


def _inputs(study: Study) -> set[Path]:
    paths = [*study.plan.plugin_files, *([str(study.file)] if study.file else [])]
    paths += (str(file.path) for e in study.plan.everything if (file := e.method.feature_file))
    for part in study.parts:
        sources = part.recipe.sources if part.recipe else ()
        paths += (source.path for source in sources if source.path != SAMPLE)
        for each in (part.plan.protocol, part.plan.corruption, *sources):
            changed = each.changed()
            paths += (
                changed[o.name] for o in each.options() if o.kind is Path and o.name in changed
            )
    return {Path(path).resolve() for path in paths}


def refuse_inputs(files: Iterable[Path], study: Study) -> None:
    """Refuse any file that the study was read from, itself or through a folder or a list."""
    places = _inputs(study)
    for file in (file for file in files if file.exists()):
        in_folder = file.suffix in _READ_IN_FOLDERS and places & set(file.resolve().parents)
        names = (name for results in study for name in results.catalogue.names)
        if (
            file.resolve() in places
            or in_folder
            or any(n.rpartition("/")[2] == file.name for n in names)
        ):
            raise InputError(
                f"{file} is an input, so it is never written over. Choose another place."
            )


class Export:
    """One export of a study, which need not be finished yet. Its folder must be locked."""

    def __init__(self, study: Study, folder: ExportFolder, layout: Layout, overwrite: bool) -> None:
        self._planned, self._folder, self._layout = study, folder, layout
        self._overwrite, self._identity = overwrite, _identity(study)
        self._unfinished = folder.path / f"unfinished-{self._identity}{wbx.SUFFIX}"
        self._read_files: dict[tuple[Path, FileSignature | None], Study | None] = {}
        own = ((folder.path / name).resolve() for name in folders(study).values() if name)
        if taken := _inputs(study).intersection(own):
            raise InputError(
                f"{min(taken)} is a database, and its results would be written into it. Choose "
                "another place."
            )

    def _job(self, study: Study, trials: int) -> str:
        """Equal for exports that write the same files."""
        described = (
            (p.name, p.recipe, p.problem, p.plan.protocol, p.plan.preset, p.plan.sweeps)
            for p in study.parts
        )
        names = ((r.catalogue.names, r.catalogue.subjects) for r in study)
        shown = ([(e.text, e.label) for e in study.plan.entries], study.plan.testing, self._layout)
        return _digest(
            self._identity, trials, shown, *described, *names, *map(_at_hand, study.parts)
        )

    def _read(self, file: Path) -> Study | None:
        """Return the saved experiment in `file`, if there is one."""
        key = (file, get_signature(file))
        if key not in self._read_files:
            self._read_files[key] = None
            with suppress(InputError):
                self._read_files[key] = wbx.read(file)
        return self._read_files[key]

    def _is_superseded(self, file: Path, study: Study) -> bool:
        """Return whether `file` holds this very experiment, with no rate that `study` lacks."""
        saved = self._read(file)
        return bool(
            saved and _identity(saved) == self._identity and study.contains_trials_of(saved)
        )

    def _is_repeat(self, study: Study, trials: int) -> bool:
        """Return whether the last export here was this one, and its trials still hold."""
        file = self._folder.path / EXPERIMENT
        has_other_trials = file.exists() and not self._is_superseded(file, study)
        return self._folder.holds(self._job(study, trials)) and not has_other_trials

    def _expendable(self, study: Study, trials: int) -> set[str]:
        """The files that can go without loss. Raises if others are in the way and may not be."""
        folder, path = self._folder, self._folder.path
        own = folder.own_files()
        for imported in filter(None, (p.plan.protocol.values().get("splits") for p in study.parts)):
            own = {
                n for n in own if not (path / n).resolve().is_relative_to(Path(imported).resolve())
            }
        superseded = {EXPERIMENT} if self._is_superseded(path / EXPERIMENT, study) else set()
        foreign = [path / n for n in self._layout.file_names(study) if n not in own | superseded]
        refuse_inputs(foreign, study)
        if not self._overwrite:
            earlier = () if self._is_repeat(study, trials) else sorted(own, key=len)
            refuse_existing([*foreign, *(path / name for name in earlier)])
        return own | superseded

    def find_earlier_attempts(self) -> list[Study]:
        """Return the saved experiments here whose trials may be reused, the newest last."""
        files = [*self._folder.path.glob(EXPERIMENT), *self._folder.path.glob(_UNFINISHED_PATTERN)]
        attempts = map(self._read, sorted(files, key=lambda file: file.lstat().st_mtime_ns))
        return [saved for saved in attempts if saved and _version(saved) == _version(self._planned)]

    def choose_autosave_file(self, study: Study) -> Path:
        """Return where a run saves. `study` has the trials that it reuses.

        A finished export stays whole until the new one takes its place.
        """
        folder, file = self._folder, self._folder.path / EXPERIMENT
        self._expendable(study, study.trial_count)
        is_repeat = self._is_repeat(study, study.trial_count)
        is_free = not folder.own_files() or (
            is_repeat and not (self._overwrite and folder.is_whole())
        )
        is_taken = file.exists() and not self._is_superseded(file, study)
        return self._unfinished if self._unfinished.exists() or is_taken or not is_free else file

    def _validate_failed_databases(self, study: Study) -> None:
        """Refuse to replace the finished trials of a database that has failed this time."""
        saved = self._read(self._folder.path / EXPERIMENT)
        for part in (part for part in study.parts if part.problem):
            recipe = part.recipe and part.recipe.absolute()
            earlier = [
                results
                for results in saved or ()
                if results.catalogue.name == part.name or results.catalogue.recipe == recipe
            ]
            if not study.contains_trials_of(earlier):
                raise InputError(
                    f"{part.name} failed, and the export in {self._folder.path} has finished "
                    f"trials on it, so that export is not replaced. Repeat this when {part.name} "
                    f"opens again, or leave it out. {part.problem}"
                )

    def write(self, study: Study, progress: Progress) -> Exported:
        folder, path, job = self._folder, self._folder.path, self._job(study, study.trials_done)
        self._expendable(study, study.trials_done)
        self._validate_failed_databases(study)
        if not self._overwrite and self._is_repeat(study, study.trials_done) and folder.is_whole():
            files = sorted(path / name for name in folder.own_files())
            return Exported(files, [f"{path} already holds this export, so nothing was changed."])
        made, notices = contents(study, self._layout, path, progress)
        expendable = self._expendable(study, study.trials_done)
        for results in study:
            place = f"{folders(study)[results.catalogue.name]}{SPLITS}"
            present = (path / place, *(path / place).rglob("*"))
            held = (
                f.relative_to(path).as_posix() for f in present if f.is_file() or f.is_symlink()
            )
            if not expendable.issuperset(held):
                made = {n: file for n, file in made.items() if not n.startswith(f"{place}/")}
                where = f"this run's splits are only in {EXPERIMENT}"
                notices.append(f"{path / place} has your own files, so {where}.")
        if kept := folder.publish(job, made, expendable):
            notices.append(f"Files of yours were in the way, and are now in {kept}.")
        for file in path.glob(_UNFINISHED_PATTERN):
            if (saved := self._read(file)) and study.contains_trials_of(saved):
                file.unlink()
        return Exported(
            [path / name for name in made], [*notices, f"Wrote {len(made):,} files to {path}."]
        )


def export_all(
    results: Results | Study,
    folder: str | Path,
    *,
    charts: str | Sequence[str] | None = None,
    style: FigureStyle | None = None,
    focus: Focus | None = None,
    overwrite: bool = False,
    progress: Progress = silent,
) -> Exported:
    """Write the tables, the report, the splits, the experiment and every chart's numbers.

    Args:
        results: Of a run or a study. Without a database, only what the trials give is written.
        folder: Where to write. It is made if need be.
        charts: The names of the charts to draw; by default all but those that show faces,
            which are included only for the sample.
        style: The size, font and names in the figures.
        focus: The k, split and axes that the charts show.
        overwrite: Whether to replace an earlier export, and to set other files in the way aside.
        progress: Called with an activity, the steps done and the steps in all.
    """
    study = Study.of(results)
    names = get_default_charts(study) if charts is None else several(charts)
    layout = Layout(names, style or study.style, focus or Focus())
    with (place := ExportFolder(Path(folder))).locked():
        return Export(study, place, layout, overwrite).write(study, progress)
