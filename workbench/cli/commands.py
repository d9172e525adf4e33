"""What each command does. What only one of them needs is imported there, so `run` starts soon."""

from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import replace

from workbench import data
from workbench.analysis.threshold import Caution
from workbench.cli.arguments import build_parser, recipe_of, sources_of, study_values, values_of
from workbench.cli.console import notice, progress, say, say_json
from workbench.cli.printing import print_study
from workbench.cli.running import (
    finish,
    has_missing_trials,
    refuse_failures,
    run_study,
    save_or_recover,
    write_out,
)
from workbench.cli.signals import interrupt_on_termination
from workbench.data import Source
from workbench.experiment.method_list import entries_for, plugins_in
from workbench.experiment.plan import Plan
from workbench.experiment.presets import PRESETS, SOURCE_NAMES
from workbench.experiment.storage import wbx
from workbench.experiment.storage.autosave import Autosave
from workbench.experiment.storage.wbx import is_saved_experiment
from workbench.experiment.study.document import restyled, study_from
from workbench.experiment.study.running import StudyRun
from workbench.experiment.study.study import Study
from workbench.experiment.study.study_file import existing, is_study_file, read_study, with_paths
from workbench.experiment.testing import Testing
from workbench.experiment.workers.cluster import Cluster
from workbench.experiment.workspace import Workspace
from workbench.images.geometry import parse_box
from workbench.support import cache
from workbench.support.errors import InputError, UsageError
from workbench.support.options import options_of


def _window(given: Namespace) -> int:
    from workbench.gui.start import start

    if given.command is None:
        return start()
    return start(recipe_of(given), given.plugins)


def _info(given: Namespace) -> None:
    from workbench.cli import describe

    database = data.load(recipe_of(given), progress)
    progress.clear()
    if given.json:
        say_json(describe.database_document(database))
    else:
        say(describe.database_text(database))


def _study(given: Namespace) -> Study:
    paths, values = given.database, study_values(given)
    if any(map(is_saved_experiment, paths)):
        raise UsageError(
            "That is a saved experiment: use `workbench resume` or `workbench export`."
        )
    if given.others and (len(paths) > 1 or is_study_file(paths[0])):
        raise UsageError("--with mixes into one database. In a study file, use the key `with`.")
    if any(map(is_study_file, paths)):
        if len(paths) > 1:
            raise UsageError("Run one study file at a time, and list all the databases in it.")
        return read_study(paths[0], values | {name: value for _, name, value in given.reading})
    listed = (sources_of(given, path) for path in paths)
    document = values | {"database": [first | {"with": others} for first, *others in listed]}
    return study_from(with_paths(document, existing) if len(paths) > 1 else document)


def _run(given: Namespace) -> None:
    study = _study(given)
    run_study(study, given, has_default_methods=given.methods is None and study.file is None)


def _reproduce(given: Namespace) -> None:
    copies = {name: Source(path) for name in SOURCE_NAMES if (path := getattr(given, name))}
    if "feret" in copies:
        copies["feret"] = replace(copies["feret"], eyes=given.eyes)
    run_study(PRESETS[given.experiment].build(copies, study_values(given)), given)


def _identify(given: Namespace) -> None:
    from workbench.analysis.identify import Watchlist
    from workbench.cli import describe
    from workbench.data.photos import read_photo

    plan = Plan(entries_for(given.methods, given.plugins))
    photo, box = read_photo(given.photo), parse_box(given.box) if given.box else None
    caution = Caution(**values_of(options_of(Caution), given))
    database = data.load(recipe_of(given), progress)
    found = Watchlist(Workspace(database), plan, caution).identify(photo, box, progress)
    progress.clear()
    if given.json:
        say_json(describe.sightings_document(database, plan.entries, found))
    else:
        say(describe.sightings_text(database, found))


def _reopen(given: Namespace) -> tuple[Study, Study]:
    """Return the study as it was saved, and with the plug-ins that may run."""
    from workbench.experiment.storage import relink

    as_saved = relink.relinked(wbx.read(given.file), given.database)
    study = relink.with_plugins(as_saved, plugins_in(given.plugins))
    if edited := relink.edited_notice(as_saved, study):
        notice(edited)
    for file in relink.unloaded_plugins(study):
        notice(f"The plug-in {file} is not run unless you give it with --plugin.")
    return as_saved, study


def _resume(given: Namespace) -> None:
    as_saved, study = _reopen(given)
    run = StudyRun(study.without_trials() if given.recompute else study.without_outdated_trials())
    if not run.study.contains_trials_of(as_saved):
        notice(f"The trials that are computed again stay in {wbx.back_up(given.file)}.")
    saved_file = given.file
    if has_missing_trials(run.study):
        autosave = Autosave(run, given.file, private=False)
        finish(run, autosave, given.cluster)
        saved_file = save_or_recover(run, autosave)
    print_study(run.study, given.json)
    if saved_file != given.file:
        raise InputError(f"{given.file} could not be updated.")
    notice("`workbench export` writes its tables and charts.")
    refuse_failures(run.study)


def _export(given: Namespace) -> None:
    _, study = _reopen(given)
    values = study_values(given)
    if given.database and study.is_single:  # a wrong path is an error, not a smaller export
        study.opened(study.parts[0], progress)
    testing = values_of(options_of(Testing), given)
    before = Testing() if testing.keys() & {"ours", "baseline"} else study.plan.testing
    study = study.with_plans(lambda plan: replace(plan, testing=before.with_values(**testing)))
    style = restyled(study.style, study.plan, values)
    write_out(StudyRun(replace(study, style=style)), given, run_first=False)


def _methods(given: Namespace) -> None:
    from workbench.cli import describe

    say(describe.methods_text())


def _cache(given: Namespace) -> None:
    if given.clear:
        say(cache.clear_cache())
    else:
        cache.remove_orphaned_entries()
        say(cache.describe_cache())


_COMMANDS: dict[str, Callable[[Namespace], None]] = {
    "info": _info,
    "run": _run,
    "reproduce": _reproduce,
    "identify": _identify,
    "resume": _resume,
    "export": _export,
    "methods": _methods,
    "cache": _cache,
}


def dispatch(arguments: Sequence[str]) -> int:
    given = build_parser().parse_args(arguments)
    if given.command not in _COMMANDS:
        return _window(given)
    if (address := getattr(given, "cluster", None)) is not None:
        given.cluster = Cluster(address)
    try:
        with interrupt_on_termination():
            _COMMANDS[given.command](given)
    finally:
        progress.clear()
    return 0
