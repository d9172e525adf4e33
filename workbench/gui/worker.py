"""The only place where the window starts threads.

A job is a plain function of a `Job`, and must hold no widget. Whatever it reports is handed over
on the GUI thread, and is dropped there if a later job has replaced it.
"""

import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from workbench.support.errors import Cancelled, InputError, WorkbenchError
from workbench.support.progress import Stop, pulse

_REPORT_SECONDS = 0.05


class Job:
    """A progress callback that can be cancelled, and can publish results so far."""

    def __init__(self, send: Callable[[tuple[Job, str, Any]], None]) -> None:
        self.stop = Stop()
        self._send = send
        self._reported_at = 0.0

    def __call__(self, activity: str, done: int, total: int) -> None:
        pulse.give_way()
        if self.stop.requested:
            raise Cancelled
        if time.monotonic() - self._reported_at > _REPORT_SECONDS:
            self._reported_at = time.monotonic()
            self._send((self, "progress", (activity, done, total)))

    def publish(self, value: Any) -> None:
        self._send((self, "partial", value))

    def run(self, work: Callable[[Job], Any]) -> None:
        try:
            if self.stop.requested:
                raise Cancelled
            self._send((self, "done", self.stop.watch(work, self)))
        except Cancelled:
            self._send((self, "cancelled", None))
        except WorkbenchError as error:
            self._send((self, "failed", error.with_traceback(None)))
        except MemoryError:
            self._send((self, "failed", InputError("Out of memory. Use smaller images or k.")))
        except Exception as error:
            self._send((self, "fault", error))


class Worker(QObject):
    """One thread, which runs jobs in turn."""

    changed = Signal()
    _message = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.status = ("", 0, 0)
        self._thread = ThreadPoolExecutor(1, "window")
        self._jobs: dict[Job, dict[str, Callable[[Any], object] | None]] = {}
        self._closed = False
        self._message.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._pulse = QTimer(self, interval=round(1000 * pulse.SECONDS))
        self._pulse.timeout.connect(self._beat)

    def _beat(self) -> None:
        pulse.beat()
        if not self.busy:
            self._pulse.stop()

    @property
    def busy(self) -> bool:
        return bool(self._jobs)

    @property
    def stopping(self) -> bool:
        return self.busy and all(job.stop.requested for job in self._jobs)

    def start(
        self,
        work: Callable[[Job], Any],
        done: Callable[[Any], object] | None = None,
        failed: Callable[[WorkbenchError], object] | None = None,
        partial: Callable[[Any], object] | None = None,
        *,
        replace: bool = True,
    ) -> None:
        """Run `work`: in place of the earlier jobs if `replace` is true, or else after them."""
        if self._closed:
            return
        if replace:
            self.abandon()
        job = Job(self._message.emit)
        self._jobs[job] = {"done": done, "failed": failed, "partial": partial}
        self.status = ("Working", 0, 0)
        self._pulse.start()
        self._thread.submit(job.run, work)
        self.changed.emit()

    def cancel(self) -> None:
        """Ask the jobs to stop. If one then returns its results so far, they are delivered."""
        for job in self._jobs:
            job.stop.set()
        self.changed.emit()

    def abandon(self) -> None:
        """Ask the jobs to stop, and drop whatever they still report."""
        jobs, self._jobs = self._jobs, {}
        for job in jobs:
            job.stop.set()
        if jobs:
            self.changed.emit()

    def close(self) -> None:
        """Wait for the thread, which Qt must not outlive, and take no more jobs."""
        self._closed, self._jobs = True, {}
        self._thread.shutdown()

    def _deliver(self, message: tuple[Job, str, Any]) -> None:
        job, kind, value = message
        if job not in self._jobs:
            return
        listeners = self._jobs[job] if kind in ("progress", "partial") else self._jobs.pop(job)
        if kind == "progress":
            self.status = value
        elif (listener := listeners.get(kind)) is not None:
            listener(value)
        self.changed.emit()
        if kind == "fault":
            raise value
