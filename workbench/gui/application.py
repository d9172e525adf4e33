"""The one QApplication, set up for a program whose work runs in threads."""

import gc
import sys

from PySide6.QtCore import QTimer
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from workbench.support.memory import use_one_heap
from workbench.support.resources import asset

NAME = "Nullspace Workbench"
_LOTS_BETWEEN_FULL = 500


def _collect_garbage() -> None:
    """Python's own collection could run in a worker thread, and would destroy widgets there.

    New objects are looked at once, in small lots. Looking at all of them is slow, and so is rare.
    """
    young, _, lots = gc.get_count()
    if young > gc.get_threshold()[0]:
        gc.collect(2 if lots > _LOTS_BETWEEN_FULL else 1)


def application() -> QApplication:
    use_one_heap()
    app = QApplication.instance() or QApplication(sys.argv[:1])
    assert isinstance(app, QApplication)
    if app.applicationName() != NAME:
        gc.disable()
        timer = QTimer(app, interval=100)
        timer.timeout.connect(_collect_garbage)
        timer.start()
        # Each Qt call gives up the GIL; this is how long a busy worker may then keep it.
        sys.setswitchinterval(0.0002)
        app.setApplicationName(NAME)
        app.setDesktopFileName("nullspace-workbench")
        app.setWindowIcon(QIcon(str(asset("icon.svg"))))
        app.setStyle("Fusion")
    return app
