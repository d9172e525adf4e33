"""Runs a study, one database after another. One that fails does not stop the rest."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from workbench.data import Database
from workbench.experiment.plan import Plan
from workbench.experiment.results import Results
from workbench.experiment.runner import Run, Where, begin
from workbench.experiment.study.study import Part, Study
from workbench.support.errors import ClusterError, WorkbenchError
from workbench.support.progress import Progress, silent

Opened = Callable[[str, Database], object]
"""Told of each database, with its name, once it is open."""


def _attempt(study: Study, work: Callable[[], object]) -> str:
    """Why the work failed, if it did. In a study of one, that is simply an error."""
    try:
        work()
    except (WorkbenchError, MemoryError) as error:
        if study.is_single or isinstance(error, ClusterError):  # that would fail the rest too
            raise
        return str(error) if isinstance(error, WorkbenchError) else "It ran out of memory."
    return ""


class StudyRun:
    """Whatever ends it, `study` has the trials that are finished."""

    def __init__(self, study: Study) -> None:
        self._study = study
        self._running: tuple[Part, Run] | None = None
        self._failed: set[str] = set()

    @property
    def study(self) -> Study:
        if self._running is not None:
            self._keep(self._running[0].with_results(self._running[1].results))
        return self._study

    def take_trials_of(self, earlier: Study) -> None:
        self._study = self._study.with_trials_of(earlier)

    def change_plans(self, change: Callable[[Plan], Plan]) -> None:
        self._study = self._study.with_plans(change)

    def _keep(self, part: Part) -> None:
        self._study = self._study.with_part(
            part if self._study.is_single else part.without_images()
        )

    def begin(
        self,
        earlier: Iterable[Results] | None = None,
        progress: Progress = silent,
        opened: Opened = lambda *_: None,
    ) -> Study:
        """Open and split every database, so that all faults show before any fit.

        The trials of `earlier` that still hold are kept, even where a database no longer opens.
        """
        study, before = self._study, list(earlier or ())
        for part in study.parts:
            if problem := _attempt(study, partial(self._split, part, before, progress, opened)):
                self._failed.add(part.name)
                same = (part.recipe and part.recipe.absolute(), part.plan.protocol)
                kept = (r for r in before[::-1] if (r.catalogue.recipe, r.plan.protocol) == same)
                results = next((r.with_plan(part.plan) for r in kept), None)
                self._keep(
                    replace(part.with_results(results) if results else part, problem=problem)
                )
        return self._study

    def _split(
        self, part: Part, earlier: Iterable[Results], progress: Progress, opened: Opened
    ) -> Part:
        workspace = self._study.databases.open(part.recipe, self._about(part, progress))
        opened(part.name, workspace.database)
        self._keep(part := part.with_results(begin(workspace, part.plan, *earlier)))
        return part

    def finish(self, progress: Progress = silent, executor: Where = None) -> Study:
        """Run what is missing. `progress` is called often, and may read `study`."""
        for part in self._study.parts:
            if part.name not in self._failed and (part.results is None or part.results.missing):
                problem = _attempt(self._study, partial(self._run, part, progress, executor))
                ended, self._running = self.study.part(part.name), None
                self._keep(replace(ended, problem=problem))
        return self._study

    def _run(self, part: Part, progress: Progress, executor: Where) -> None:
        part = part if part.results else self._split(part, (), progress, lambda *_: None)
        report = self._about(part, progress, counts_trials=True)
        self._running = (part, Run(self._study.opened(part, report)))
        try:
            self._running[1].finish(report, executor)
        except ClusterError as error:
            error.results = self.study
            raise

    def _about(self, part: Part, progress: Progress, counts_trials: bool = False) -> Progress:
        """Progress that names the database, and counts the trials of the whole study."""
        study, own = self._study, part.results
        if study.is_single:
            return progress
        elsewhere = study.trials_done - (len(own.trials) if own else 0)

        def report(activity: str, done: int, total: int) -> None:
            if counts_trials and own:
                done = elsewhere + (done if total == own.trial_count else len(own.trials))
                total = study.trial_count
            progress(f"{part.name}: {activity}", done, total)

        return report
