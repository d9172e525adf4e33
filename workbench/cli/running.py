"""Running a study from the command line: saving as it goes, printing, and writing `--out`."""

from argparse import Namespace
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.charts.focus import Focus
from workbench.charts.health import advice, summary
from workbench.cli.console import notice, progress
from workbench.cli.printing import print_study
from workbench.data import SAMPLE, Database, Recipe, Source
from workbench.experiment.method_list import adapt_default_plan
from workbench.experiment.storage.autosave import Autosave, new_recovery_file
from workbench.experiment.study.running import StudyRun
from workbench.experiment.study.study import Study
from workbench.experiment.workers.cluster import Cluster
from workbench.support.errors import InputError, UsageError, WorkbenchError
from workbench.support.shell import shell_command
from workbench.support.wording import listed

if TYPE_CHECKING:  # the exporter is slow to import, and a plain run has no use for it
    from workbench.export.layout import Layout


def finish(run: StudyRun, autosave: Autosave, cluster: Cluster | None) -> None:
    """Run what is missing, saving as it goes. Whatever stops it, the finished trials are kept."""

    def report(activity: str, done: int, total: int) -> None:
        progress(activity, done, total)
        autosave.save_if_due()

    try:
        run.finish(report, cluster)
    except KeyboardInterrupt, MemoryError, WorkbenchError:
        study = run.study
        if study.trials_done and (file := save_or_recover(run, autosave)):
            plugins = (word for path in study.plan.plugin_files for word in ("--plugin", path))
            where = ("--cluster", cluster.address) if cluster else ()
            command = shell_command(["workbench", "resume", str(file), *plugins, *where])
            count = f"{study.trials_done:,} of {study.trial_count:,}"
            notice(f"Stopped after {count} trials. To go on: {command}")
        raise


def save_or_recover(run: StudyRun, autosave: Autosave) -> Path | None:
    """Save now, or else among the unsaved results. Return the file, or None if both fail."""
    for attempt in (autosave, Autosave(run, new_recovery_file(run.study))):
        try:
            attempt.save()
        except InputError as error:
            notice(str(error))
        else:
            if attempt is not autosave:
                notice(f"The trials are in {attempt.path} instead.")
            return attempt.path
    return None


def has_missing_trials(study: Study) -> bool:
    return any(part.results is None or part.results.missing for part in study.parts)


def refuse_failures(study: Study) -> None:
    """After all else is done: the exit code says that a database or a method is missing."""
    if problems := study.problems:
        raise InputError(f"{listed(problems)} failed. " + " ".join(problems.values()))
    if labels := study.crashed_methods:
        raise InputError(f"Every trial of {listed(labels)} failed.")


def _finish_and_print(run: StudyRun, given: Namespace) -> None:
    """Without `--out`, the trials stay among the unsaved results until their table is printed."""
    autosave = Autosave(run, new_recovery_file(run.study))
    finish(run, autosave, given.cluster)
    try:
        was_delivered = print_study(run.study, given.json)
    except KeyboardInterrupt, InputError:
        if file := save_or_recover(run, autosave):
            notice(f"To print the results: {shell_command(['workbench', 'resume', str(file)])}")
        raise
    if was_delivered:
        with suppress(OSError):
            autosave.path.unlink()
    elif autosave.path.exists():  # A long run whose reader has gone, as with a dropped connection.
        save_or_recover(run, autosave)


def _announce(name: str, database: Database) -> None:
    report = database.report
    if database.recipe != Recipe((Source(SAMPLE),)):
        notice(f"{name}: {summary(database)}. {' '.join(report.understood)}")
    if hint := advice(database):
        notice(hint)
    changes = {"skipped": report.skipped, "repaired": report.repaired, "resized": report.resized}
    if counts := [f"{len(files):,} {what}" for what, files in changes.items() if files]:
        notice(f"Files in {name}: {', '.join(counts)}. `workbench info` lists them.")


def run_study(study: Study, given: Namespace, has_default_methods: bool = False) -> None:
    if given.chart and not given.out:
        raise UsageError("--chart needs a folder to draw in: add --out DIR.")
    run = StudyRun(study)
    for name, problem in run.begin(None, progress, _announce).problems.items():
        notice(f"{name} is left out. {problem}")
    if not any(run.study):
        refuse_failures(run.study)
    if has_default_methods:
        catalogues = [results.catalogue for results in run.study]
        run.change_plans(partial(adapt_default_plan, catalogues=catalogues))
    if given.out:
        write_out(run, given, run_first=True)
    else:
        _finish_and_print(run, given)
    refuse_failures(run.study)


def write_out(run: StudyRun, given: Namespace, run_first: bool) -> None:
    """Every refusal comes before the work. The table is printed last, as that may fail too."""
    from workbench.export.bundle import Export
    from workbench.export.folder import ExportFolder
    from workbench.export.layout import EXPERIMENT

    layout, folder, finished = _layout(run.study, given, run_first), ExportFolder(given.out), None
    try:
        with folder.locked():
            export = Export(run.study, folder, layout, given.overwrite)
            if run_first:
                for earlier in () if given.recompute else export.find_earlier_attempts():
                    run.take_trials_of(earlier)
                file = export.choose_autosave_file(run.study)
                if done := run.study.trials_done:
                    notice(f"Going on from the {done:,} trials in {given.out}.")
                if has_missing_trials(run.study):
                    autosave = Autosave(run, file, private=file.name != EXPERIMENT)
                    finish(run, autosave, given.cluster)
                    save_or_recover(run, autosave)
                finished = run.study
            for text in export.write(run.study, progress).notices:
                notice(text)
    finally:
        if finished:
            print_study(finished, given.json)


def _picked(study: Study, names: list[str]) -> tuple[int, ...]:
    if names and not study.is_single:
        raise UsageError("--pick names the subjects of one database, and this study has several.")
    subjects = [subject for results in study for subject in results.catalogue.subjects]
    if unknown := [name for name in names if name not in subjects]:
        raise UsageError(
            f"--pick: there is no subject {unknown[0]!r}. The first is {subjects[0]!r}."
        )
    return tuple(map(subjects.index, dict.fromkeys(names)))


def _layout(study: Study, given: Namespace, main_only: bool) -> Layout:
    from workbench.export.layout import ALL_CHARTS, MAIN_CHARTS, Layout, get_default_charts

    # Of several databases, each shows its nearest k and split.
    most = max(
        (len(r.splits_at(given.at_k if study.is_single else None)) for r in study), default=1
    )
    if not 1 <= given.at_split <= most or min(given.axes) < 1:
        raise UsageError(f"--at-split is from 1 to {most}, and --axes count from 1.")
    focus = Focus(given.at_k, given.at_split - 1, (given.axes[0] - 1, given.axes[1] - 1))
    focus = replace(
        focus, layout=given.scatter, faces=given.scatter_faces, subjects=_picked(study, given.pick)
    )
    asked = [name.strip() for each in given.chart or () for name in each.split(",")]
    default_charts = MAIN_CHARTS if main_only else get_default_charts(study)
    layout = Layout(
        tuple(name for name in asked if name != "all") or default_charts, study.style, focus
    )
    return replace(layout, charts=ALL_CHARTS) if "all" in asked else layout
