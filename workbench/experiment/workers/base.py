"""What the runner asks of its workers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import ExitStack, closing
from functools import partial

from workbench.experiment.trials import run_trials
from workbench.experiment.workers import forks
from workbench.experiment.workers.parcels import Parcel, pack
from workbench.experiment.workers.tasks import Outcomes, Task, Waiting
from workbench.experiment.workspace import Workspace
from workbench.support.threads import as_finished, one_blas_thread


class Workers(ABC):
    count: int | None = None
    """How many tasks it takes to keep them busy, if they are not this process's own threads."""

    @abstractmethod
    def run(
        self, workspace: Workspace, tasks: Sequence[Task], waiting: Waiting, threads: int
    ) -> Outcomes:
        """`threads` is how many fits this machine has room for."""


class Threads(Workers):
    """This process's own. With no executor, copies of the process go first where they suit."""

    def __init__(self, executor: Executor | None) -> None:
        self._executor = executor
        self.count = size_of(executor)

    def run(
        self, workspace: Workspace, tasks: Sequence[Task], waiting: Waiting, threads: int
    ) -> Outcomes:
        undone, work = dict(enumerate(tasks)), partial(run_trials, workspace)
        with ExitStack() as cleanup:
            cleanup.callback(workspace.forget_wholes)
            if self._executor is None and forks.suit(tasks, threads):
                cleanup.enter_context(one_blas_thread())
                outcomes = forks.run(workspace, tasks, waiting, threads)
                for position, trials in cleanup.enter_context(closing(outcomes)):
                    del undone[position]
                    yield position, trials
            positions = list(undone)
            outcomes = as_finished(work, list(undone.values()), waiting, threads, self._executor)
            for place, trials in cleanup.enter_context(closing(outcomes)):
                yield positions[place], trials


def size_of(executor: Executor | None) -> int | None:
    """Executors have no public word for it, but Python's own and their like agree on this one."""
    return getattr(executor, "_max_workers", None)


class Elsewhere[Sent](Workers):
    """Workers in other processes. They get parcels once, and then small tasks."""

    @abstractmethod
    def send(self, parcel: Parcel) -> Sent:
        """Put a parcel where the workers can get it."""

    @abstractmethod
    def attempt(self, errands: list[bytes], parcels: list[Sent], waiting: Waiting) -> Outcomes:
        """Have `work_on` called for each. Those that it leaves undone are attempted again."""

    def run(
        self, workspace: Workspace, tasks: Sequence[Task], waiting: Waiting, threads: int
    ) -> Outcomes:
        products, rows, errands = pack(workspace, tasks)
        undone, parcels = dict(enumerate(errands)), [self.send(products)]
        while positions := list(undone):
            with closing(self.attempt(list(undone.values()), parcels, waiting)) as outcomes:
                for place, trials in outcomes:
                    if not trials:
                        parcels = [parcels[0], self.send(rows)]
                        break
                    del undone[positions[place]]
                    yield positions[place], trials
