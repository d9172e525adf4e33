"""Results go to standard output; progress and notices to standard error."""

import json
import os
import shutil
import sys
import time
from typing import Any, TextIO

from workbench.support.errors import InputError

_REDRAW_SECONDS = 0.1


def say(text: str) -> bool:
    """Print a result, and return whether it had a reader. What cannot be encoded is escaped."""
    if sys.stdout is None:  # it was closed before the start
        return False
    encoding = sys.stdout.encoding or "utf-8"
    try:
        print(text.encode(encoding, "backslashreplace").decode(encoding), flush=True)
    except OSError as error:
        _silence(sys.stdout)
        if not isinstance(error, BrokenPipeError):  # that is a reader, such as head, with enough
            raise InputError(f"Cannot write to standard output: {error.strerror}.") from error
        return False
    return True


def _silence(stream: TextIO) -> None:
    """Or Python would try the unwritten text again as it exits, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def say_json(document: Any) -> bool:
    return say(json.dumps(document, indent=1))


def notice(text: str) -> None:
    progress.clear()
    _aside(text + "\n")


def _aside(text: str) -> None:
    """No work is given up because standard error is closed or full."""
    try:
        if sys.stderr is not None:
            print(text, end="", file=sys.stderr, flush=True)
    except OSError:
        _silence(sys.stderr)


class ProgressLine:
    """One line that is rewritten in place, on a terminal only."""

    def __init__(self) -> None:
        self._drawn_at = 0.0
        self._width = 0

    def __call__(self, activity: str, done: int, total: int) -> None:
        if (
            time.monotonic() - self._drawn_at > _REDRAW_SECONDS
            and sys.stderr
            and sys.stderr.isatty()
        ):
            line = f"{done / total:4.0%} {activity}" if total else activity
            line = line[: shutil.get_terminal_size().columns - 1]
            _aside("\r" + line.ljust(self._width))
            self._drawn_at, self._width = time.monotonic(), len(line)

    def clear(self) -> None:
        if self._width:
            _aside("\r" + " " * self._width + "\r")
            self._width = 0


progress = ProgressLine()
