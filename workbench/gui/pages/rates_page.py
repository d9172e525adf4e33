"""Charts with a table of their numbers below: the rates, damage, strangers and a paired test."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QResizeEvent

from workbench.charts.focus import Focus
from workbench.charts.result_tables import damage_table, difference_table, rate_table
from workbench.charts.strangers import strangers_table
from workbench.charts.table import Field, Table
from workbench.experiment.results import Results
from workbench.gui.dialogs.messages import show_details
from workbench.gui.pages.chart_page import ChartPage
from workbench.gui.pages.page import Request
from workbench.gui.pages.table_view import TableView
from workbench.gui.session import Session
from workbench.gui.theme import Theme
from workbench.gui.widgets import GAP, STRETCH, Text, boxed, button, column, row

_NOTES_SHOWN = 3
_SPACING = 4


class TablePage(ChartPage):
    def __init__(
        self,
        session: Session,
        theme: Theme,
        name: str,
        tabulate: Callable[[Results, Focus], Table] = lambda results, focus: rate_table(results),
    ) -> None:
        super().__init__(session, theme, name)
        self._tabulate = tabulate
        self._shown = Table(())
        self.table = TableView(self.kind.title, theme, self._room_for_table)
        self.conclusion = Text(role="heading")
        self.conclusion.setContentsMargins(0, GAP, 0, 0)
        self.legend = Text(role="muted")
        self.notes = Text()
        self.details = button("All notes and tracebacks…", self._show_details, "link")
        parts = (self.conclusion, self.table, self.legend, self.notes, row(self.details, STRETCH))
        self._below = boxed(column(*parts, spacing=_SPACING))
        self.body.addWidget(self._below)
        self.body.setSpacing(_SPACING)
        self.view.shares_view = True
        self.view.enlarged_changed.connect(self._make_room)
        self.table.selectionModel().currentChanged.connect(self._went_to)

    def request(self) -> Request:
        (key, describe), tabulate = super().request(), self._tabulate
        results, focus = self.results, self.session.focus
        return key, lambda job: (describe(job), tabulate(focus.condition_in(results), focus))

    def present(self, content: Any) -> None:
        chart, self._shown = content
        super().present(chart)
        self._make_room()
        self.conclusion.say(self._shown.conclusion)
        self.table.show_table(self._shown)
        self.legend.say(self._shown.legend)
        self.notes.say("\n".join(self._shown.notes[:_NOTES_SHOWN]))
        self.details.setVisible(len(self._shown.notes) > _NOTES_SHOWN or bool(self._tracebacks()))

    def _make_room(self) -> None:
        """The table gives way to an enlarged panel, which then needs its own caption."""
        self._below.setVisible(self.view.enlarged is None)
        if self.view.enlarged is None:
            self.view.caption.hide()
            self.view.notes.hide()

    def _room_for_table(self) -> int:
        texts = (text for text in (self.conclusion, self.legend, self.notes) if text.text())
        words = sum(text.heightForWidth(self.width()) + _SPACING for text in texts)
        link = self.details.sizeHint().height() * self.details.isVisibleTo(self)
        return self.height() - self.view.good_height - words - link

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.table.updateGeometry()  # how many rows it asks for depends on this height

    def _tracebacks(self) -> list[str]:
        cells = (field.cell for row in self._shown.rows for field in row if field.cell)
        found = {
            c.entry.label: c.failure.traceback for c in cells if c.failure and c.failure.traceback
        }
        return [f"{label}\n{details}" for label, details in found.items()]

    def _show_details(self) -> None:
        show_details(self, "Notes", "", "\n\n".join([*self._tracebacks(), *self._shown.notes]))

    def _went_to(self, index: QModelIndex) -> None:
        field = self.table.table.field(index) if index.isValid() else Field("")
        if field.cell is not None and index.row() + index.column() + self.table.underMouse() > 0:
            self.session.set_focus(k=field.cell.k, method=field.cell.entry.label)


def rates_page(session: Session, theme: Theme) -> TablePage:
    page = TablePage(session, theme, "rates")
    page.follows += " versus"
    return page


def damage_page(session: Session, theme: Theme) -> TablePage:
    return TablePage(session, theme, "damage", lambda each, focus: damage_table([each], focus))


def strangers_page(session: Session, theme: Theme) -> TablePage:
    def tabulate(results: Results, focus: Focus) -> Table:
        return strangers_table(results, only_k=focus.k_in(results))

    return TablePage(session, theme, "strangers", tabulate)


def difference_page(session: Session, theme: Theme) -> TablePage:
    return TablePage(session, theme, "difference", difference_table)
