"""The processes in which plug-ins run, called hosts.

There a plug-in cannot touch the data that other methods see, cannot take the window down with
it, and can be stopped when it hangs.
"""

import atexit
import os
import subprocess
from functools import cache
from pathlib import Path
from typing import Any
from weakref import WeakSet

from workbench.methods.plugins.host import PLUGIN_FILE_VARIABLE
from workbench.methods.plugins.inputs import are_unchanged
from workbench.support import process_guard
from workbench.support.child_process import ChildProcess, start
from workbench.support.errors import UndefinedError
from workbench.support.file_digest import Inputs
from workbench.support.progress import work_clock


class PluginError(UndefinedError):
    """A plug-in raised, crashed or returned something of no use."""

    def __init__(self, message: str, traceback: str = "") -> None:
        super().__init__(message)
        self.traceback = traceback or message


_hosts: WeakSet[Host] = WeakSet()
_guards: dict[str, subprocess.Popen[bytes]] = {}


@cache
def _guarded_mark() -> str:
    """The start of every host's mark. A guard ends all that bears it if this process is killed."""
    mark = os.urandom(8).hex()
    _guards[mark] = start(
        process_guard.__name__,
        {process_guard.GUARDED: mark},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    return mark


class Host(ChildProcess):
    module = f"{__package__}.host"

    def __init__(self, owner: str) -> None:
        """`owner` is the plug-in's file, or empty for the estimators of the calling program."""
        self.overhead = 0.0
        """The seconds that requests have taken outside the plug-in's own code."""
        self.inputs: Inputs = ()
        """The files that the process has read so far."""
        self.is_retired = False
        self._working_directory = Path.cwd()
        _hosts.add(self)
        self._mark = f"{_guarded_mark()}-{os.urandom(4).hex()}"
        super().__init__(owner, **{process_guard.MARK: self._mark, PLUGIN_FILE_VARIABLE: owner})

    def is_reusable(self) -> bool:
        """A process may hold any file that it has read in memory, so an edit retires it."""
        is_current = Path.cwd() == self._working_directory and are_unchanged(
            self.inputs, self.owner
        )
        return is_current and not self.is_retired and super().is_reusable()

    def release(self) -> None:
        self.overhead = 0.0
        super().release()

    def ask(self, *request: Any) -> Any:
        """Call a function of `host`."""
        began = work_clock()
        try:
            status, answer, seconds, self.inputs = super().ask(*request)
        except ChildProcessError as error:
            raise PluginError(str(error)) from None
        self.overhead += work_clock() - began - seconds
        if status == "failed":
            raise PluginError(*answer)
        return answer

    def end(self) -> None:
        """End the process, and every process that it has started."""
        process_guard.end_marked(self._mark)
        super().end()


def retire_hosts() -> None:
    """Make later fits use new processes, which hold nothing that a plug-in has read before."""
    for host in list(_hosts):
        host.is_retired = True


@atexit.register
def _end_all() -> None:
    """A guard ends its hosts, and then itself, when its pipe closes."""
    while _guards:
        _guards.popitem()[1].communicate()


def _forget() -> None:
    """A forked copy of this process must not keep its guard waiting."""
    for guard in _guards.values():
        assert guard.stdin is not None
        guard.stdin.close()
    _guards.clear()
    _guarded_mark.cache_clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_forget)
