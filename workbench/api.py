"""The workbench from Python. Keywords are the command line's options, with underscores."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from workbench import data
from workbench.analysis.identify import Watchlist
from workbench.analysis.threshold import Caution
from workbench.analysis.verdict import Ranking
from workbench.data import Database, Recipe, Source
from workbench.experiment.method_list import adapt_default_plan, entries_for, plugins_in
from workbench.experiment.plan import Plan
from workbench.experiment.protocols import format_k
from workbench.experiment.results import Catalogue, Results
from workbench.experiment.runner import Run, Where, begin
from workbench.experiment.storage import relink, wbx
from workbench.experiment.study.databases import attached
from workbench.experiment.study.document import plan_from
from workbench.experiment.study.running import StudyRun
from workbench.experiment.study.study import Study
from workbench.experiment.study.study_file import read_study
from workbench.experiment.workers.cluster import Cluster
from workbench.experiment.workspace import Workspace
from workbench.support.errors import UsageError
from workbench.support.options import options_of, refuse_unknown, several, take
from workbench.support.progress import Progress, silent
from workbench.support.undefined import PerMethod

Place = str | Path


def load(path: Place | Source, *more: Place | Source, **options: Any) -> Database:
    """Open a database, or a mixture of several.

    Args:
        path: A folder or a file, or `"sample"` for the bundled faces. Give a `Source` instead for
            import options that apply to it alone.
        more: Further databases to mix in.
        options: The import, selection and preprocessing options of `workbench info --help`.
    """
    reading = take(options_of(Source), options)
    sources = (s if isinstance(s, Source) else Source(str(s), **reading) for s in (path, *more))
    return data.load(Recipe.of(sources, options))


def _database(database: Database | Place) -> Database:
    return database if isinstance(database, Database) else load(database)


def _where(executor: Executor | None, cluster: str | None) -> Where:
    if executor is not None and cluster is not None:
        raise UsageError("Give either executor or cluster.")
    return executor if cluster is None else Cluster(cluster)


def compare(
    database: Database | Place,
    methods: Any = None,
    k: int | str | Iterable[int] | None = None,
    *,
    plugins: Place | Sequence[Place] = (),
    sweep: str | Sequence[str] | None = None,
    reuse: Results | None = None,
    executor: Executor | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
    **options: Any,
) -> Results:
    """Run methods on the same splits of a database.

    Args:
        database: From `load` or `from_arrays`, or a path to load.
        methods: Texts such as `"fisherface:pca=40"`, or objects with `fit`, and `transform` or
            `predict`. By default the paper's four, and the classes that `plugins` define.
            On few features, which have no null space, `rlda` and `kfda` stand in.
        k: The training images per subject: a number, several, or text such as `"2-9"`.
        plugins: Python files whose classes can be named in `methods`.
        sweep: A setting and values to try as well, such as `"pca=20,40,80"`. Two make a grid.
        reuse: Earlier results. Their trials that still hold are not computed again.
        executor: Runs the trials, in place of one thread per core.
        cluster: The address of a Dask scheduler that you trust, whose workers run the trials.
        progress: Called with an activity, the steps done and the steps in all.
        options: Those of the protocol, such as `split`, `repeats` and `seed`; `corrupt`,
            `occluder` and `corrupt_all`; and `test_kind`, `ours` and `baseline`.
    """
    sizes = k if k is None or isinstance(k, str) else format_k(several(k))
    options |= {"k": sizes, "sweep": sweep}
    plan = plan_from(entries_for(methods, plugins), options)
    refuse_unknown(options)
    where, database = _where(executor, cluster), _database(database)
    if methods is None:
        plan = adapt_default_plan(plan, [Catalogue.of(database)])
    workspace = reuse.workspace if reuse is not None else None
    if workspace is None or workspace.database is not database:
        workspace = Workspace(database)
    return Run(begin(workspace, plan, *filter(None, [reuse]))).finish(progress, where)


def run_study(
    file: Place,
    *,
    reuse: Study | Results | None = None,
    executor: Executor | None = None,
    cluster: str | None = None,
    progress: Progress = silent,
) -> Study:
    """Run a study file, and the plug-ins that it names.

    Args:
        file: The .toml file.
        reuse: An earlier study or run. Its trials that still hold are not computed again.
        executor: Runs the trials, in place of one thread per core.
        cluster: The address of a Dask scheduler that you trust, whose workers run the trials.
        progress: Called with an activity, the steps done and the steps in all.
    """
    where, run = _where(executor, cluster), StudyRun(read_study(file))
    run.begin(Study.of(reuse) if reuse else None, progress)
    return run.finish(progress, where)


def enrol(
    database: Database | Place,
    methods: Any = None,
    *,
    false_alarms: float = Caution.false_alarms,
    plugins: Place | Sequence[Place] = (),
) -> Watchlist:
    """A watchlist of a database's subjects, whose `identify` gives each face in a photo a verdict.

    Args:
        database: From `load` or `from_arrays`, or a path to load. All of it is trained on.
        methods: As for `compare`.
        false_alarms: The share of strangers' faces that may be given a name.
        plugins: Python files whose classes can be named in `methods`.
    """
    plan, caution = Plan(entries_for(methods, plugins)), Caution(false_alarms=false_alarms)
    return Watchlist(Workspace(_database(database)), plan, caution)


def identify(
    database: Database | Place,
    photo: Place,
    methods: Any = None,
    *,
    box: tuple[int, int, int, int] | None = None,
    false_alarms: float = Caution.false_alarms,
    plugins: Place | Sequence[Place] = (),
) -> PerMethod[Ranking]:
    """Each method's five nearest subjects to a photo's main face, as a list with a `verdict`.

    Args:
        database: From `load` or `from_arrays`, or a path to load. All of it is trained on.
        photo: An image file.
        methods: As for `compare`.
        box: The face's left, top, width and height in the photo.
        false_alarms: The share of strangers' faces that may be given a name.
        plugins: Python files whose classes can be named in `methods`.
    """
    watchlist = enrol(database, methods, false_alarms=false_alarms, plugins=plugins)
    return watchlist.identify(photo, box)[0].rankings


def reopen(
    path: Place,
    database: Database | Place | Sequence[Place] | None = None,
    plugins: Place | Sequence[Place] = (),
) -> Results | Study:
    """A saved experiment: the results on its database, or a study if it has several.

    Args:
        path: Its .wbx file.
        database: The database, or where it is now. Rates and tests need none.
        plugins: The plug-ins that may run. One that the file names runs only if it is given here.
    """
    study = relink.with_plugins(wbx.read(path), plugins_in(plugins))
    if isinstance(database, Database):
        if not study.is_single:
            raise UsageError("This study has several databases. Give the paths of any that moved.")
        return attached(next(iter(study)), Workspace(database))
    study = relink.relinked(study, several(database or ()))
    if not study.is_single:
        return study
    return study.opened(study.parts[0]) if database else next(iter(study))


def resume(
    results: Results | Study,
    progress: Progress = silent,
    *,
    executor: Executor | None = None,
    cluster: str | None = None,
) -> Results | Study:
    """Run the trials that a stopped experiment lacks, and those in which a plug-in failed.

    Args:
        results: From `reopen`. A database that is not at hand is loaded from where it was.
        progress: Called with an activity, the steps done and the steps in all.
        executor: Runs the trials, in place of one thread per core.
        cluster: The address of a Dask scheduler that you trust, whose workers run the trials.
    """
    current = Study.of(results).without_outdated_trials()
    study = StudyRun(current).finish(progress, _where(executor, cluster))
    return study if isinstance(results, Study) else next(iter(study))
