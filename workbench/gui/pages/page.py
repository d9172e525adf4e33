"""What all views share: they compute in their own worker, and only while they can be seen."""

from collections.abc import Callable, Hashable
from contextlib import suppress
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QAbstractScrollArea, QWidget

from workbench.charts.focus import Focus
from workbench.charts.headlines import WITH_HEADLINES, headline
from workbench.charts.marks import Chart
from workbench.experiment.results import Results
from workbench.gui.session import Session
from workbench.gui.theme import Theme
from workbench.gui.widgets import Deck, Text, boxed, column
from workbench.gui.worker import Job, Worker
from workbench.support.errors import UndefinedError, WorkbenchError

Request = tuple[Hashable, Callable[[Job], Any]]
"""A key that changes when the content does, and the job that computes it."""

_PATIENCE_MS = 400


def results_key(results: Results, focus: Focus, follows: str, refits: bool) -> Hashable:
    """The key of a `Request`. With `refits`, it stays the same while further trials arrive."""
    basis: Hashable = results
    if refits:
        basis = (results.workspace, results.plan.signature, results.inputs, results.splits)
    return basis, *(getattr(focus, name) for name in follows.split())


class Page(QWidget):
    view_name = ""
    follows = ""
    """The fields of the focus whose controls go above this view."""
    live = False
    """Whether it updates during a run: a computation then finishes before the next starts."""

    settled = Signal()

    def __init__(self, session: Session, theme: Theme) -> None:
        super().__init__()
        self.session = session
        self.theme = theme
        self.worker = Worker(session)
        self.message = Text(role="muted", centred=True)
        self.content = QWidget()
        self.point = ""
        """The headline of what is on show."""
        self._key: Hashable = None
        self._empty = boxed(column(self.message, margin=48))
        self._deck = Deck(self._empty, self.content)
        self.frame = column(self._deck)
        self.setLayout(self.frame)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._refresh)
        self._slow = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._slow.timeout.connect(self._show_progress)
        self.worker.changed.connect(self._progressed)
        signals = (session.database_changed, session.results_changed, session.focus_changed)
        for signal in (*signals, theme.changed):
            signal.connect(self.refresh)

    @property
    def results(self) -> Results:
        if self.session.results is None:
            problem = self.session.part and self.session.part.problem
            raise UndefinedError(problem or "Choose methods on the left and press Run (Ctrl+R).")
        return self.session.results

    def request(self) -> Request:
        """Raises a WorkbenchError that says why, where there is nothing to show."""
        raise NotImplementedError

    def sum_up(self) -> Callable[[Job], str]:
        """The job that words the headline of what `request` has just asked for."""
        if self.view_name not in WITH_HEADLINES:
            return lambda job: ""
        results, focus = self.results, self.session.focus.within(self.results)
        results = focus.condition_in(results) if "condition" in self.follows else results
        return partial(headline, self.view_name, results, focus)

    def present(self, content: Any) -> None:
        raise NotImplementedError

    def follow(self) -> None:
        """Show the parts of the focus that need no computing."""

    @property
    def chart(self) -> Chart | None:
        """What Export takes from this view."""
        return None

    @property
    def filled(self) -> bool:
        return self._deck.top is self.content

    @property
    def busy(self) -> bool:
        return self.worker.busy or self._soon.isActive()

    def take_focus(self) -> None:
        """Give the keyboard to the first plot, table or grid of faces."""
        for part in self.content.findChildren(QAbstractScrollArea):
            if part.isVisible() and part.focusPolicy() != Qt.FocusPolicy.NoFocus:
                part.setFocus(Qt.FocusReason.ShortcutFocusReason)
                return

    def refresh(self) -> None:
        self._soon.start()

    def say(self, message: object) -> None:
        self._slow.stop()
        self.point = ""
        self.message.say(str(message))
        self._deck.turn_to(self._empty)
        self.settled.emit()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        try:
            request = self.request()
        except WorkbenchError as error:
            self._key = None
            self.worker.abandon()
            self.say(error)
            return
        if (key := (request[0], self.theme.colours)) != self._key:
            if self.live and self.worker.busy:
                return
            self._key = key
            self._slow.start()
            work, sum_up = request[1], self.sum_up()
            self.worker.start(lambda job: (work(job), sum_up(job)), self._done, self._failed)
        elif self.filled:
            self.follow()

    def _done(self, outcome: tuple[Any, str]) -> None:
        content, self.point = outcome
        self._slow.stop()
        self._deck.turn_to(self.content)
        self.present(content)
        self.follow()
        self.settled.emit()
        self.refresh()

    def _failed(self, error: WorkbenchError) -> None:
        self.say(error)
        self.refresh()

    def _show_progress(self) -> None:
        """Replace content that is out of date by the progress of the job that computes the new."""
        if self.worker.busy and not (self.live and self.filled):
            activity, done, total = self.worker.status
            self.say(f"{activity}… {done} of {total}" if total else f"{activity}…")

    def _progressed(self) -> None:
        if not self.filled:
            self._show_progress()

    def stop(self) -> None:
        """Give up a long computation until the view is shown again."""
        if self.worker.busy:
            self._key = None
            self.worker.abandon()
            self.say("Stopped. Come back to this view to compute it.")

    def showEvent(self, event: QShowEvent) -> None:
        with suppress(WorkbenchError):
            if (self.request()[0], self.theme.colours) != self._key:
                self._key = None
                self.say("")
        self.refresh()

    def hideEvent(self, event: QHideEvent) -> None:
        self.stop()
