"""How long work reports on itself, and how it is stopped."""

import math
import time
from collections.abc import Callable
from contextvars import ContextVar

from workbench.support.errors import Cancelled

Progress = Callable[[str, int, int], None]
"""Called with what is running, the steps done and the steps in all; raises Cancelled to stop."""


def silent(activity: str, done: int, total: int) -> None:
    """The progress callback of work that nobody watches."""


class Stop:
    """A flag that the `checkpoint` calls inside watched work obey."""

    def __init__(self, elsewhere: Callable[[], bool] = bool) -> None:
        """`elsewhere` tells whether another process has asked for the stop."""
        self._set, self._elsewhere = False, elsewhere

    @property
    def requested(self) -> bool:
        return self._set or self._elsewhere()

    def set(self) -> None:
        self._set = True

    def watch[Item, Outcome](self, work: Callable[[Item], Outcome], item: Item) -> Outcome:
        token = _current.set(self)
        try:
            return work(item)
        finally:
            _current.reset(token)


_current: ContextVar[Stop | None] = ContextVar("stop", default=None)
_given_way = ContextVar("seconds given way", default=0.0)


class Pulse:
    """Beaten by the window's thread. While a beat is late that thread is busy, and work waits.

    The window needs the GIL anew for each of its many calls to Qt, so it would wait far longer.
    """

    SECONDS = 0.005
    _LATE, _GIVEN_UP = 2 * SECONDS, 0.1

    def __init__(self) -> None:
        self._last = -math.inf

    def beat(self) -> None:
        self._last = time.monotonic()

    def give_way(self) -> None:
        while self._LATE < time.monotonic() - self._last < self._GIVEN_UP:
            start = time.perf_counter()
            time.sleep(self.SECONDS)
            _given_way.set(_given_way.get() + time.perf_counter() - start)


pulse = Pulse()


def work_clock() -> float:
    """Seconds, for timing this thread's work. It stands still while that waits for the window."""
    return time.perf_counter() - _given_way.get()


def checkpoint() -> None:
    """Raise Cancelled if the work that this thread is doing is no longer wanted."""
    if (stop := _current.get()) is not None:
        pulse.give_way()
        if stop.requested:
            raise Cancelled
