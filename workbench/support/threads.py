"""Spreads work over the cores, with one thread per core.

BLAS, the library behind NumPy's matrix products, would start threads of its own. Small matrices
gain nothing from those, and its rounding depends on how many there are. So it is held to one, which
is faster and gives the same numbers on any machine.
"""

import os
import threading
from collections import Counter
from collections.abc import Callable, Generator, Hashable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from queue import Empty, SimpleQueue

from threadpoolctl import LibController, OpenBLASController, ThreadpoolController

from workbench.support.lazy import lazy
from workbench.support.progress import Progress, Stop, silent

POLL_SECONDS = 0.03


def core_count() -> int:
    """The cores that this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def photo_workers() -> int:
    """The threads that may work on whole photos at once, each of which may need 200 MB."""
    return min(core_count(), 4)


def _set_threads(library: LibController, count: int) -> None:
    """threadpoolctl obeys only the thread that last set OpenBLAS, unless it is told to forget."""
    if library.num_threads != count:
        OpenBLASController.clear_controlling_thread(force=True)
        library.set_num_threads(count)
        OpenBLASController.clear_controlling_thread()


class _BlasLimit:
    """Jobs that overlap share the limit, and the last one out gives back the caller's setting."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holders: Counter[Hashable] = Counter()
        self._before: dict[Hashable, int] = {}
        if hasattr(os, "register_at_fork"):  # a thread that holds the lock does not live on there
            os.register_at_fork(after_in_child=lambda: setattr(self, "_lock", threading.Lock()))

    @lazy
    def libraries(self) -> list[LibController]:
        return ThreadpoolController().select(user_api="blas").lib_controllers

    def look_again(self) -> None:
        """For when another library has been loaded."""
        vars(self).pop("libraries", None)

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            settings = {self._setting(library): library for library in self.libraries}
            for setting in settings.keys() - self._before.keys():
                self._before[setting] = settings[setting].num_threads
                _set_threads(settings[setting], 1)
            self._holders.update(settings.keys())
        try:
            yield
        finally:
            with self._lock:
                self._holders -= Counter(settings.keys())
                for setting in settings.keys() - self._holders.keys():
                    _set_threads(settings[setting], self._before.pop(setting))

    @staticmethod
    def _setting(library: LibController) -> Hashable:
        """MKL and builds on OpenMP have a setting for each thread; others, one for the process."""
        layer = getattr(library, "threading_layer", "")
        return library, (
            library.internal_api == "mkl" or layer == "openmp"
        ) and threading.get_ident()


one_blas_thread = _BlasLimit()


def watched[Item, Outcome](stop: Stop, work: Callable[[Item], Outcome], item: Item) -> Outcome:
    """One task, in whichever thread or process it lands."""
    with one_blas_thread():
        return stop.watch(work, item)


def as_finished[Item, Outcome](
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    waiting: Callable[[], None],
    workers: int | None = None,
    executor: Executor | None = None,
) -> Generator[tuple[int, Outcome]]:
    """Each item's position and outcome, as it comes in.

    `waiting` is called at short intervals and may raise. Then, or when the generator is closed,
    queued items are dropped and running ones stop at their next `checkpoint`.
    """
    stop = Stop()
    with one_blas_thread(), ExitStack() as cleanup:
        if executor is None:
            executor = cleanup.enter_context(ThreadPoolExecutor(workers or core_count()))
        cleanup.callback(stop.set)
        yield from outcomes_of((executor.submit(watched, stop, work, i) for i in items), waiting)


def outcomes_of[Outcome](
    futures: Iterable[Future[Outcome]], waiting: Callable[[], None]
) -> Generator[tuple[int, Outcome]]:
    """As `as_finished`, for work that somebody else runs. Whatever is left is cancelled."""
    finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
    positions: dict[Future[Outcome], int] = {}
    try:
        for position, future in enumerate(futures):
            positions[future] = position
            future.add_done_callback(finished.put)
        while positions:
            waiting()
            try:
                future = finished.get(timeout=POLL_SECONDS)
            except Empty:
                continue
            yield positions.pop(future), future.result()
    finally:
        for future in positions:
            future.cancel()


def spread[Item, Outcome](
    work: Callable[[Item], Outcome],
    items: Sequence[Item],
    activity: str = "",
    progress: Progress = silent,
    workers: int | None = None,
) -> list[Outcome]:
    """`work` on every item, in threads, with the outcomes in order."""
    outcomes: dict[int, Outcome] = {}

    def report() -> None:
        progress(activity, len(outcomes), len(items))

    for position, outcome in as_finished(work, items, report, workers):
        outcomes[position] = outcome
    report()
    return [outcomes[position] for position in range(len(items))]
