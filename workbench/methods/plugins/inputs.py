"""The files that a plug-in reads while it runs. Its trials hold only while those are unchanged.

An audit hook in the plug-in's process sees every file that Python opens, which includes imported
modules. It does not see what compiled libraries or child processes open.
"""

import os
import sys
import sysconfig
import threading
from collections.abc import Collection
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from workbench.support.file_digest import Inputs, compute_digest
from workbench.support.portable_paths import to_absolute_path, to_relative_path

PLUGIN_PREFIX = "<plugin>/"
"""Marks a name that is relative to the plug-in's directory. A file that was opened relative to the
working directory is named that way, since another run may start elsewhere."""
MISSING = "missing"
"""The digest of a file that cannot be read. A plug-in may behave differently once it can."""

_LIBRARY_DIRECTORIES = (
    *(sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")),
    *(entry for entry in sys.path if entry.endswith(("-packages", ".zip"))),
    getattr(sys, "_MEIPASS", "/proc"),  # The libraries of the standalone application.
    Path(__file__).parents[2],
    "/proc",
    "/sys",
)


def _get_digest(path: Path) -> str:
    try:
        return compute_digest(path)
    except OSError:
        return MISSING


def _get_directory(plugin_file: str | None) -> Path:
    return Path(plugin_file).parent if plugin_file else Path()


def are_unchanged(inputs: Inputs, plugin_file: str | None) -> bool:
    """Return whether each of `inputs` has its digest now, for the plug-in at `plugin_file`."""
    for name, digest in inputs:
        path = name
        if name.startswith(PLUGIN_PREFIX):
            path = to_absolute_path(name.removeprefix(PLUGIN_PREFIX), _get_directory(plugin_file))
        if _get_digest(Path(path)) != digest:
            return False
    return True


class InputRecorder:
    """Records all that this process reads from now on, since any of it may be kept in memory."""

    def __init__(self, plugin_file: str | None) -> None:
        self._plugin_directory = _get_directory(plugin_file).absolute()
        self._working_directory = Path.cwd()
        self._reads: dict[Path, tuple[str, str]] = {}
        self._written: set[Path] = set()
        self._thread_state = threading.local()
        sys.addaudithook(self._audit)

    def _audit(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event not in ("open", "os.listdir", "os.scandir", "sqlite3.connect"):
            return
        if not isinstance(arguments[0], str | bytes | os.PathLike):  # A file descriptor.
            return
        if getattr(self._thread_state, "is_recording", False):  # Computing a digest opens the file.
            return
        self._thread_state.is_recording = True
        try:
            path = Path(os.fsdecode(arguments[0]))
            if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
                self._written.add(path.absolute())
            elif event in ("open", "sqlite3.connect"):
                self.record_file(path)
            elif str(path.absolute()) not in sys.path and not (path / "__init__.py").exists():
                self._record(path)  # The import system lists the other directories.
        except OSError, ValueError:
            pass  # An invalid path. The plug-in gets the error from its own call.
        finally:
            self._thread_state.is_recording = False

    def record_file(self, path: Path) -> None:
        """Record `path` as read, unless it is a directory, a pipe or a device."""
        if path.parent.name == "__pycache__" and path.suffix == ".pyc":
            path = Path(source_from_cache(path))
        if path.is_file() or not path.exists():
            self._record(path)

    def _record(self, path: Path) -> None:
        absolute = path.absolute()
        if any(map(absolute.is_relative_to, _LIBRARY_DIRECTORIES)):
            return
        if not path.is_absolute() and Path.cwd() == self._working_directory:
            name = path.as_posix()
        else:
            relative = to_relative_path(str(absolute), self._plugin_directory)
            name = PLUGIN_PREFIX + relative.removeprefix("./")
        self._reads[absolute] = (name, _get_digest(absolute))

    def get_inputs(self, excluded_files: Collection[str]) -> Inputs:
        """Return the files read, less `excluded_files` and the plug-in's own scratch files."""
        inputs = {}
        for path, (name, digest) in self._reads.copy().items():
            was_deleted = digest != MISSING and not path.exists()
            if not (was_deleted or path in self._written or str(path) in excluded_files):
                inputs[name] = digest
        return tuple(sorted(inputs.items()))
