"""A Dask cluster as the workers.

Each parcel is the outcome of a task of its own. So the scheduler can make it again after any
worker's death, workers copy it from each other, and all of it goes when the client does.
"""

import logging
import math
import socket
import sys
import threading
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from contextlib import contextmanager, suppress
from functools import partial
from itertools import cycle
from typing import Any

from workbench.experiment.trials import Trial
from workbench.experiment.workers.base import Elsewhere, Outcomes, Waiting, Workers
from workbench.experiment.workers.on_worker import courier
from workbench.experiment.workers.parcels import Parcel
from workbench.support.errors import ClusterError, MissingExtraError
from workbench.support.extras import extra
from workbench.support.progress import Progress
from workbench.support.threads import POLL_SECONDS, outcomes_of

CONNECT_SECONDS = 10.0
FIRST_WORKER_SECONDS = 5.0
NEXT_WORKER_SECONDS = 30.0
"""How long a run that has lost all its workers waits for one. Dask restarts them in less."""
MANAGED_WORKER_SECONDS = 3600.0
"""In place of both timeouts for a managed cluster, whose workers may wait in a batch queue."""
_SILENT_SECONDS = 120.0
_ROLL_CALL_SECONDS = 1.0
_QUEUED_FROM = 2
"""Dask deals tasks out evenly if there are more than this for each thread."""
_SAME_SOFTWARE = "Install the same on every machine, and start the cluster again."


@contextmanager
def connected(address: str, place: tuple[str, int], progress: Progress) -> Iterator[Workers]:
    def connect() -> Any:
        socket.create_connection(place, CONNECT_SECONDS).close()  # Dask would try again and again
        return _dask().Client(address, set_as_default=False)

    waiting = partial(progress, "Waiting for the cluster", 0, 0)
    _wait(importing := _aside(_dask), waiting)
    importing.result()
    client = _aside(connect)
    try:
        # Another kind of server may answer anything, or keep Dask waiting for good.
        _wait(client, waiting, CONNECT_SECONDS)
        if error := client.exception() if client.done() else TimeoutError("timed out"):
            cause = getattr(error, "strerror", None) or str(error) or type(error).__name__
            raise ClusterError(
                f"No Dask scheduler answers at {address} ({cause}). Use the address that "
                "`dask scheduler` prints after “Scheduler at”."
            ) from error
        yield _Connection(address, client.result(), waiting)
    finally:
        client.add_done_callback(_close)


def _dask() -> Any:
    try:
        return extra("distributed", "A cluster")
    except MissingExtraError as error:
        raise ClusterError(str(error)) from error


def _close(client: Future[Any]) -> None:
    """With its scheduler gone, Dask would log a long traceback above the message that says so."""
    if not client.exception():
        (log := logging.getLogger("distributed.client")).addFilter(mute := lambda _: False)
        with suppress(OSError):
            client.result().close(timeout=CONNECT_SECONDS)
        log.removeFilter(mute)


def _aside[Answer](call: Callable[[], Answer]) -> Future[Answer]:
    """Dask's calls cannot be cancelled, so each gets a thread that nobody needs to wait for."""
    answer: Future[Answer] = Future()

    def ask() -> None:
        try:
            answer.set_result(call())
        except BaseException as error:
            answer.set_exception(error)

    threading.Thread(target=ask, daemon=True).start()
    return answer


def _wait(answer: Future[Any], waiting: Waiting, seconds: float = math.inf) -> None:
    deadline = time.monotonic() + seconds
    while not wait([answer], POLL_SECONDS).done and time.monotonic() < deadline:
        waiting()


def _refuse_other_pythons(versions: dict[str, Any]) -> None:
    """Tasks are compiled code and NumPy's arrays, and the scheduler reads them too."""
    members = {f"The worker at {place}": has for place, has in versions["workers"].items()}
    own = "{}.{}".format(*sys.version_info)
    for who, has in (members | {"The scheduler": versions["scheduler"]}).items():
        if (python := ".".join(has["packages"]["python"].split(".")[:2])) != own:
            raise ClusterError(f"{who} has Python {python}, and this is {own}. {_SAME_SOFTWARE}")
        if not has["packages"].get("numpy"):
            raise ClusterError(f"{who} has no workbench. {_SAME_SOFTWARE}")


class _Connection(Elsewhere[Any]):
    def __init__(self, address: str, client: Any, waiting: Waiting) -> None:
        self._name, self._client = f"The cluster at {address}", client
        get_manager = partial(client.get_metadata, ["cluster-manager-info"], None)
        self._is_managed = bool(self._ask(get_manager, waiting))
        """Whether a manager such as SLURMCluster runs it, which may start workers on demand."""
        # An adaptive cluster has workers only while it has a task or a result to hold.
        self._demand = client.submit(int, pure=False) if self._is_managed else None
        self._threads = self._roll_call(waiting, FIRST_WORKER_SECONDS)
        self.count = _QUEUED_FROM * sum(self._threads.values())
        _refuse_other_pythons(self._ask(client.get_versions, waiting))
        checks = self._ask(partial(client.run, courier(), on_error="return"), waiting)
        if refusals := [each for each in checks.values() if isinstance(each, ImportError)]:
            raise ClusterError(f"{refusals[0]} {_SAME_SOFTWARE}")

    def _lost(self) -> ClusterError:
        return ClusterError(f"{self._name} no longer answers. Is its scheduler running?")

    def _ask[Answer](self, call: Callable[[], Answer], waiting: Waiting) -> Answer:
        def watch() -> None:
            waiting()
            if self._client.status != "running":
                raise self._lost()

        watch()
        _wait(answer := _aside(call), watch, _SILENT_SECONDS)
        try:
            return answer.result(timeout=0)
        except OSError as error:  # a timeout is one too
            raise self._lost() from error

    def _roll_call(self, waiting: Waiting, patience: float) -> dict[str, int]:
        """Each worker's number of threads, as soon as there is a worker."""
        deadline = time.monotonic() + (MANAGED_WORKER_SECONDS if self._is_managed else patience)
        while not (threads := self._ask(self._client.nthreads, waiting)):
            if time.monotonic() > deadline:
                raise ClusterError(f"{self._name} has no workers. Start some with `dask worker`.")
            time.sleep(POLL_SECONDS)
        return threads

    def send(self, parcel: Parcel) -> Any:
        import dask

        with dask.config.set({"distributed.admin.large-graph-warning-threshold": sys.maxsize}):
            return self._client.submit(tuple, list(parcel), key=(f"parcel-{uuid.uuid4().hex}", 0))

    def _submit(self, errands: list[bytes], parcels: list[Any]) -> list[Any]:
        name, work, threads = f"trials-{uuid.uuid4().hex}", courier(), self._threads
        keys = [(name, position) for position in range(len(errands))]
        if len(errands) > _QUEUED_FROM * sum(threads.values()):
            return self._client.map(work, errands, key=keys, parcels=parcels)
        # So few would all go to the one worker that has the parcels.
        turns = range(max(threads.values()))
        workers = cycle(worker for turn in turns for worker in threads if turn < threads[worker])
        submit = partial(self._client.submit, work, parcels=parcels, allow_other_workers=True)
        return [
            submit(errand, key=key, workers=next(workers))
            for errand, key in zip(errands, keys, strict=True)
        ]

    def attempt(self, errands: list[bytes], parcels: list[Any], waiting: Waiting) -> Outcomes:
        due = time.monotonic() + _ROLL_CALL_SECONDS

        def watch() -> None:
            nonlocal due
            waiting()
            if time.monotonic() > due:
                self._threads = self._roll_call(waiting, NEXT_WORKER_SECONDS)
                due = time.monotonic() + _ROLL_CALL_SECONDS

        self._threads = self._roll_call(waiting, NEXT_WORKER_SECONDS)
        tasks = self._submit(errands, parcels)
        try:
            yield from outcomes_of(map(_fetched, tasks), watch)
        except ImportError as error:
            raise ClusterError(f"{error} {_SAME_SOFTWARE}") from error
        except (_dask().KilledWorker, MemoryError) as error:
            raise ClusterError(
                f"{self._name} has a task that no worker could finish, most likely for lack of "
                "memory. Give each worker more, or use a smaller k."
            ) from error
        except (CancelledError, OSError) as error:
            self._roll_call(waiting, NEXT_WORKER_SECONDS)  # it knows the likeliest causes
            raise ClusterError(f"{self._name} gave up a task: {error!r}") from error
        finally:
            for task in tasks:
                task.release()


def _fetched(task: Any) -> Future[list[Trial]]:
    """It cannot be cancelled, which would leave Dask with errors to log. Release the task."""
    trials: Future[list[Trial]] = Future()
    trials.set_running_or_notify_cancel()

    async def fetch() -> None:
        try:
            trials.set_result(await task)
        except Exception as error:
            trials.set_exception(error)
        task.release()  # or it would be computed again if its worker died

    task.client.loop.add_callback(fetch)
    return trials
