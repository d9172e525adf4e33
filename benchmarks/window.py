"""The real window: how soon it is up, how long each action takes, and the longest stall."""

import gc
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QDialog

from workbench.experiment.entries import parse_entry
from workbench.experiment.protocols import Protocol
from workbench.gui.display import open_display
from workbench.gui.draft import Choice
from workbench.gui.pages.views import VIEWS
from workbench.gui.teaching.lesson import steps
from workbench.gui.theme import MODES
from workbench.gui.window import Window

_QUIT_ONCE_UP = (
    "import os; from PySide6.QtCore import QTimer; from PySide6.QtWidgets import QApplication as A;"
    "run = A.exec; A.exec = lambda *_: (QTimer.singleShot(0, lambda: os._exit(0)), run());"
)
_BARE = "import pyqtgraph as pg; app = pg.mkQApp(); w = pg.PlotWidget(); w.show(); app.exec()"
_OURS = "from workbench.cli import main; main([])"
_STUDY = """
methods = ["eigenface", "fisherface", "dlda", "nlda", "nkfda", "crc", "lrc"]
k = "2-6"

[[database]]
path = "sample"
resize = "46x56"
corrupt = ["block=0.1,0.3,0.5", "noise=0.1,0.2"]

[[database]]
path = "sample"
name = "Small"
resize = "23x28"
strangers = 5
"""

Steps = Iterator[tuple[str, Callable[[], object]]]
"""What a user does in turn, by name. Each step has ended before the next is asked for."""


class Measured(NamedTuple):
    seconds: float
    """Until the window is idle again."""
    stall: float
    """The longest gap between the ticks of a 1 ms timer."""
    own_stall: float
    """The most processor time that the window's own thread took in a gap."""


def start_times() -> tuple[float, float]:
    """Ours and a bare pyqtgraph window's, from the process's start to its event loop."""
    open_display()

    def once(program: str) -> float:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", _QUIT_ONCE_UP + program], check=True)
        return time.perf_counter() - start

    ours, bare = zip(*((once(_OURS), once(_BARE)) for _ in range(7)), strict=True)
    return median(ours), median(bare)


def measure(window: Window, action: Callable[[], object]) -> Measured:
    loop, timer = QEventLoop(), QTimer(interval=1, timerType=Qt.TimerType.PreciseTimer)
    ticks = [(time.perf_counter(), time.thread_time())]
    idle_ticks = 0

    def tick() -> None:
        nonlocal idle_ticks
        ticks.append((time.perf_counter(), time.thread_time()))
        idle_ticks = 0 if window.busy else idle_ticks + 1
        if idle_ticks > 2:  # the last of them comes after the last repaint
            loop.quit()

    timer.timeout.connect(tick)
    action()
    timer.start()
    loop.exec()
    timer.stop()
    return Measured(ticks[-1][0] - ticks[0][0], *np.diff(ticks, axis=0).max(axis=0).tolist())


def settle(window: Window, action: Callable[[], object]) -> tuple[float, float]:
    """The time until the window is idle again, and the longest stall."""
    return measure(window, action)[:2]


def _views(window: Window) -> Steps:
    for view in VIEWS:
        yield f"View: {view}", partial(window.views.show_view, view)


def _themes(window: Window) -> Steps:
    for mode in MODES[::-1]:
        yield "Another theme", partial(window.theme.choose, mode)


def _export(window: Window) -> Steps:
    with tempfile.TemporaryDirectory() as folder:
        export = window.commands.saver.export_all
        yield "Export everything", partial(export, window.session.study, Path(folder))


def one_database(window: Window, path: str | Path, protocol: Protocol, *methods: str) -> Steps:
    session, commands = window.session, window.commands
    yield "Load", partial(commands.open_path, Path(path))
    choices = tuple(Choice(parse_entry(name)) for name in methods) or session.draft.choices
    session.set_draft(replace(session.draft, protocol=protocol, choices=choices))
    yield "Run", commands.run
    assert session.results is not None, session.load_error or session.run_error
    yield from _views(window)
    for view in ("spectrum", "projection"):
        for k in session.results.ks:
            yield f"Step k: {view}", partial(window.views.show_view, view)
            yield f"Step k: {view}", partial(session.set_focus, k=k)
    yield from _themes(window)
    yield "Faces in place of dots", partial(session.set_focus, faces=True)
    yield "t-SNE", partial(session.set_focus, layout="map", faces=False)
    session.set_focus(layout="plane")
    yield from _export(window)


def study(window: Window) -> Steps:
    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "study.toml")).write_text(_STUDY)
        yield "Open the study", partial(window.commands.open_path, file)
    yield "Run", window.commands.run
    assert window.session.study is not None, window.session.load_error or window.session.run_error
    yield from _views(window)
    yield from _export(window)


def teaching(window: Window) -> Steps:
    yield "Help", window.teaching.explain_view
    for page in ("cards.md", "methods.md", "results.md"):
        yield "A page of the manual", partial(window.teaching.manual.go_to, page)
    window.teaching.manual.close()
    yield "Begin the lesson", window.teaching.begin_lesson
    for _ in steps():
        yield "A step of the lesson", partial(window.teaching.turn, 1)
    yield "End the lesson", window.teaching.end_lesson
    yield "Load", window.commands.open_sample
    yield "Run", window.commands.run
    yield from _themes(window)
    for what, action in (
        ("Import dialog", window.commands.edit_database),
        ("Export dialog", window.commands.export_chart),
    ):
        yield what, action
        for dialog in window.findChildren(QDialog):
            dialog.reject()


def timed_steps(script: Callable[[Window], Steps]) -> dict[str, Measured]:
    """In a new window. Of steps with one name, the worst figures count."""
    open_display()
    window = Window()
    window.show()
    gc.freeze()
    settle(window, lambda: None)
    found: dict[str, Measured] = {}
    for what, action in script(window):
        measured = measure(window, action)
        found[what] = Measured(*map(max, measured, found.get(what, measured), strict=True))
    window.close()
    return found
