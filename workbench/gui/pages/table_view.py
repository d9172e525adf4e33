"""A table description on screen."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QSize, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QTableView

from workbench.charts.table import BETTER, Field, Table
from workbench.gui.drawing.face_grid import Index
from workbench.gui.theme import Theme
from workbench.gui.widgets import having, tip

_FEWEST_ROWS, _MOST_ROWS = 3, 10
_LONGEST_GROUP = 18
Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    def __init__(self, view: QTableView, theme: Theme) -> None:
        super().__init__(view)
        self.rows: tuple[tuple[Field, ...], ...] = ((Field(""),),)
        self._theme = theme
        self.bold = QFont()

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.rows) - 1

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.rows[0]) - 1

    def field(self, index: Index) -> Field:
        return self.rows[index.row() + 1][index.column() + 1]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        field = self.field(index)
        if role == Role.DisplayRole:
            return field.text.replace(" ± ", "±") + field.sign
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.ToolTipRole:
            return tip(field.explanation)
        if role == Role.FontRole and field.mark == "best":
            return self.bold
        if role == Role.ForegroundRole and field.mark == "undefined":
            return QColor(self._theme.colours.muted)
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = 0) -> Any:
        field = (
            self.rows[section + 1][0]
            if side == Qt.Orientation.Vertical
            else self.rows[0][section + 1]
        )
        if role == Role.ToolTipRole:
            return tip(field.in_full)
        group = (
            field.group
            if len(field.group) <= _LONGEST_GROUP
            else f"{field.group[: _LONGEST_GROUP - 1]}…"
        )
        return f"{group}\n{field.text}".strip() if role == Role.DisplayRole else None


class TableView(QTableView):
    def __init__(self, name: str, theme: Theme, room: Callable[[], int]) -> None:
        """`room` gives the height that it may take. It shows a few rows in any case."""
        super().__init__(showGrid=False, wordWrap=False)
        having(self, accessibleName=name, tabKeyNavigation=False)
        self.table = _Model(self, theme)
        self.setModel(self.table)
        self.setSelectionMode(self.SelectionMode.SingleSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Maximum)
        self._room = room
        self._widths: list[int] = []
        down = self.verticalHeader()
        for header in (self.horizontalHeader(), down):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setHighlightSections(False)
        down.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    def show_table(self, table: Table) -> None:
        def headings(rows: tuple[tuple[Field, ...], ...]) -> object:
            return rows[0], [row[0] for row in rows]

        if headings(table.rows) == headings(self.table.rows):  # keep the user's place
            self.table.rows = table.rows
            self.viewport().update()
        else:
            self.table.beginResetModel()
            self.table.rows = table.rows
            self.table.endResetModel()
        self.table.bold = having(QFont(self.font()), bold=True)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.verticalHeader().setMaximumWidth(self.window().width() // 4)
        self.updateGeometries()
        width = QFontMetrics(self.table.bold).horizontalAdvance
        self._widths = [
            max(
                width(top.group[:_LONGEST_GROUP]) + 8,
                *(width(f.text.replace(" ± ", "±") + BETTER) + 8 for f in (top, *fields)),
            )
            for top, *fields in table.columns[1:]
        ]
        self._share_width()
        self.updateGeometry()

    def _share_width(self) -> None:
        """Each column gets what it needs, and an equal part of the rest."""
        spare = max(self.viewport().width() - sum(self._widths), 0)
        for place, width in enumerate(self._widths):
            self.setColumnWidth(place, width + spare // len(self._widths))

    def _size(self, most_rows: int) -> QSize:
        rows = min(self.table.rowCount(), most_rows) * self.verticalHeader().defaultSectionSize()
        return QSize(100, rows + self.horizontalHeader().sizeHint().height() + 12)

    def sizeHint(self) -> QSize:
        room = (self._room() - self._size(0).height()) // self.verticalHeader().defaultSectionSize()
        return self._size(min(max(room, _FEWEST_ROWS), _MOST_ROWS))

    def minimumSizeHint(self) -> QSize:
        return self._size(_FEWEST_ROWS)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()
