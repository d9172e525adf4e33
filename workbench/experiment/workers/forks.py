"""Copies of this process as the workers, for a job of many small fits.

Such fits are mostly short calls to NumPy, between which threads would queue for the GIL. A copy
starts at once and has the inner products already, but only a process with one thread can be
copied safely. The command line on Linux is one.
"""

import os
import signal
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from threading import current_thread, main_thread
from typing import TYPE_CHECKING, cast

from workbench.experiment.trials import run_trials
from workbench.experiment.workers.tasks import Outcomes, Task, Waiting
from workbench.experiment.workspace import Workspace
from workbench.support.progress import Stop
from workbench.support.threads import POLL_SECONDS

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

PATIENCE_SECONDS = 0.03
_SMALL_FIT = 1000
_TASKS_EACH = 8
_TICKETS = 256


def _alone() -> bool:
    """Whether this is the only thread. One that has just been joined may take a moment to go."""
    threads, deadline = Path("/proc/self/task"), time.monotonic() + PATIENCE_SECONDS
    no_pool = os.environ.get("OPENBLAS_NUM_THREADS") == "1"
    while no_pool and threads.is_dir() and current_thread() is main_thread():
        if (count := len(list(threads.iterdir()))) == 1 or time.monotonic() > deadline:
            return count == 1
        time.sleep(0.001)
    return False


def suit(tasks: Sequence[Task], copies: int) -> bool:
    """Whether so many copies can do these tasks, and would be quicker than threads."""
    small = all(split.fit_size <= _SMALL_FIT or split.leaves_few_out for split, _ in tasks)
    willing = all(entry.method.forks for _, wanted in tasks for entry in wanted)
    return small and willing and copies > 1 and len(tasks) >= _TASKS_EACH * copies and _alone()


def run(workspace: Workspace, tasks: Sequence[Task], waiting: Waiting, copies: int) -> Outcomes:
    """The tasks of a copy that fails or dies are left undone."""
    from multiprocessing.connection import Pipe, wait

    *tasks, last = tasks
    yield len(tasks), run_trials(workspace, last)  # It leaves the copies what all splits share.

    tickets, entrance = os.pipe()  # Each byte that a copy draws from it stands for some tasks.
    os.write(entrance, bytes(range(_TICKETS)))
    os.close(entrance)
    parent, lines = os.getpid(), []
    with ExitStack() as cleanup:
        cleanup.callback(os.close, tickets)
        # An interrupt would be lost in the middle of a fork. It stays blocked in the children.
        interrupts = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
        heard = signal.pthread_sigmask(signal.SIG_BLOCK, interrupts)
        cleanup.callback(signal.pthread_sigmask, signal.SIG_SETMASK, heard)
        for _ in range(copies):
            line, far_end = Pipe(duplex=False)
            lines.append(cleanup.enter_context(line))
            with far_end, suppress(OSError):  # The system may have no room for one more.
                if copy := os.fork():
                    cleanup.callback(_end, copy)
                    continue
                try:
                    for line in lines:
                        line.close()
                    orphaned = Stop(lambda: os.getppid() != parent)
                    orphaned.watch(partial(_serve, workspace, tasks, tickets), far_end)
                finally:
                    os._exit(0)
        signal.pthread_sigmask(signal.SIG_SETMASK, heard)
        while lines:
            waiting()
            for ready in cast("list[Connection]", wait(lines, POLL_SECONDS)):
                try:
                    outcomes = ready.recv()
                except EOFError, OSError:
                    lines.remove(ready)
                else:
                    yield from outcomes


def _serve(workspace: Workspace, tasks: Sequence[Task], tickets: int, line: Connection) -> None:
    while ticket := os.read(tickets, 1):
        drawn = range(*(len(tasks) * edge // _TICKETS for edge in (ticket[0], ticket[0] + 1)))
        if drawn:
            line.send([(position, run_trials(workspace, tasks[position])) for position in drawn])


def _end(copy: int) -> None:
    with suppress(ProcessLookupError, ChildProcessError):  # Some programs reap all their children.
        os.kill(copy, signal.SIGKILL)
        os.waitpid(copy, 0)
