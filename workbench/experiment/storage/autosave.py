"""Keeps a running experiment on disk, so that a killed run can be resumed."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from workbench.experiment.storage.wbx import SUFFIX, pack
from workbench.experiment.study.running import StudyRun
from workbench.experiment.study.study import Study
from workbench.support.errors import InputError
from workbench.support.writing import make_private_directory, state_folder, write_file

_LEAST_INTERVAL = 1.0
_WORK_PER_SAVE = 30


def recovery_folder() -> Path:
    return state_folder() / "unsaved"


def new_recovery_file(study: Study) -> Path:
    name = re.sub(r"[^\w+-]+", "-", "+".join(part.name for part in study.parts))[:40]
    moment = time.strftime("%Y-%m-%d %H.%M.%S")
    return recovery_folder() / f"{moment} {name} {os.urandom(2).hex()}{SUFFIX}"


class Autosave:
    """Saves now and then, but never for more than a small share of the time."""

    def __init__(self, run: StudyRun, path: Path, private: bool = True) -> None:
        """`private` is false for a file that the user has named, which keeps its permissions."""
        self.path = path
        self._run, self._private = run, private
        self._saved = run.study.trials_done
        self._due = time.monotonic() + _LEAST_INTERVAL

    def save_if_due(self) -> None:
        """Save, unless it is too soon. A failure does not stop the run: the next save retries."""
        start = time.monotonic()
        if start >= self._due and self._run.study.trials_done != self._saved:
            with suppress(InputError):
                self.save()
            spent = time.monotonic() - start
            self._due = start + max(_LEAST_INTERVAL, _WORK_PER_SAVE * spent)

    def save(self) -> None:
        """Save now. Raises InputError."""
        study, directory = self._run.study, self.path.resolve().parent
        if self.path.parent == recovery_folder():
            with suppress(OSError):  # Writing the file reports the cause.
                make_private_directory(directory)
        write_file(self.path, pack(study, directory), durable=True, private=self._private)
        self._saved = study.trials_done
