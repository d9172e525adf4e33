"""The one generator through which window, command line and Python run a plan."""

from collections.abc import Generator, Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from workbench.experiment.budget import prepare_splits
from workbench.experiment.plan import Plan
from workbench.experiment.results import Catalogue, Results
from workbench.experiment.trials import Trial
from workbench.experiment.workers.base import Threads, Workers
from workbench.experiment.workers.cluster import Cluster
from workbench.experiment.workers.pool import Pool
from workbench.experiment.workers.tasks import cut
from workbench.experiment.workspace import Workspace
from workbench.support.errors import ClusterError
from workbench.support.progress import Progress, silent

Where = Executor | Cluster | None
"""Where trials run. With None, that is on this machine, one at a time on each core."""


def begin(workspace: Workspace, plan: Plan, *earlier: Results) -> Results:
    """Results with their splits, and with every trial of `earlier` that still holds."""
    catalogue = Catalogue.of(workspace.database)
    saved = (e for e in earlier if e.restored and e.is_of(catalogue))
    restored = next((each.splits for each in saved if each.plan.protocol == plan.protocol), ())
    splits = restored or plan.protocol.make_splits(workspace.database)
    return Results(catalogue, plan, splits, {}, workspace, bool(restored)).with_trials_of(earlier)


@contextmanager
def _employed(executor: Where, progress: Progress) -> Iterator[Workers]:
    if isinstance(executor, Cluster):
        with executor.connected(progress) as workers:
            yield workers
    elif executor is None or isinstance(executor, ThreadPoolExecutor):
        yield Threads(executor)
    else:
        with TemporaryDirectory(prefix="workbench-", ignore_cleanup_errors=True) as folder:
            yield Pool(executor, folder)


def run(
    results: Results, progress: Progress = silent, executor: Where = None
) -> Generator[list[Trial]]:
    """The trials that `results` lacks, task by task."""
    workspace, missing = results.require_workspace(), results.missing
    if not missing:
        return
    plan = results.plan
    workspace.keep_only({entry.method.representation for entry in plan.everything}, plan.conditions)
    entries = {entry.key: entry for wanted in missing.values() for entry in wanted}
    for entry in entries.values():
        entry.method.representation.require_file(
            workspace.database.names, workspace.database.labels
        )
    needed = {each for wanted in missing.values() for listed in wanted.values() for each in listed}
    conditions = [condition for condition in plan.conditions if condition in needed]
    with _employed(executor, progress) as workers:
        threads = prepare_splits(workspace, entries.values(), list(missing), conditions, progress)
        tasks = cut(missing, workers.count or threads)
        total, started = results.trial_count, 0
        done = total - sum(len(listed) for _, wanted in tasks for listed in wanted.values())

        def report() -> None:
            split, wanted = tasks[min(started, len(tasks) - 1)]
            what = next(iter(wanted)).label if len(wanted) == 1 else f"{len(wanted)} methods"
            progress(f"Fitting {what}, k={split.k}, split {split.repeat + 1}", done, total)

        with closing(workers.run(workspace, tasks, report, threads)) as outcomes:
            for _, trials in outcomes:
                done, started = done + len(trials), started + 1
                yield trials


class Run:
    """Collects a run's trials, so that whatever ends it, the finished ones are at hand."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._fresh: list[Trial] = []

    @property
    def results(self) -> Results:
        if self._fresh:
            self._results, self._fresh = self._results.with_trials(self._fresh), []
        return self._results

    def finish(self, progress: Progress = silent, executor: Where = None) -> Results:
        """Run to the end. `progress` is called often, and may read `results`."""
        try:
            with closing(run(self.results, progress, executor)) as batches:
                for trials in batches:
                    self._fresh += trials
        except ClusterError as error:
            error.results = self.results
            raise
        self._results = self.results.with_trials(_fail_superseded(self.results))
        return self._results


def _fail_superseded(results: Results) -> Iterator[Trial]:
    """Yield a failure in place of each trial that read a file which a later trial found changed.

    Otherwise an edit during a run would give the mean of two different methods.
    """
    latest_digests: dict[tuple[str, str], str] = {}
    for trial in reversed(list(results.trials.values())):
        for name, digest in trial.inputs:
            if latest_digests.setdefault((trial.key, name), digest) != digest:
                reason = f"{Path(name).name} changed during the run. Run it again."
                yield Trial(
                    trial.key,
                    trial.split,
                    condition=trial.condition,
                    reason=reason,
                    traceback=reason,
                )
                break
