"""A table's first rows, with a selector for its role above each column."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QTableWidget, QTableWidgetItem

from workbench.data import Source
from workbench.data.columns import Column, Role
from workbench.data.read.tables.roles import find_columns
from workbench.gui.widgets import combo_box, having

_EDGE_COLUMN_COUNT = 15
"""Of a wide table, so many columns at each end are shown, and every other that is no feature."""
_MAX_SHOWN_COLUMNS = 100
_SHOWN_ROWS = 5
_COLUMN_WIDTH, _MAX_COLUMN_WIDTH = 92, 220


class ColumnRoles(QTableWidget):
    role_chosen = Signal(object, object)
    """A `Column`, and the `Role` that the user gave it."""

    def __init__(self) -> None:
        super().__init__()
        having(self, accessibleName="Columns and their roles", visible=False)
        having(self, editTriggers=self.EditTrigger.NoEditTriggers, tabKeyNavigation=False)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.verticalHeader().hide()
        self.columns: tuple[Column, ...] = ()
        self.selectors: dict[str, QComboBox] = {}

    def show_columns(self, columns: Sequence[Column]) -> None:
        """Show `columns`, or hide this widget if there are none."""
        was_empty, self.columns, self.selectors = not self.columns, tuple(columns), {}
        self.setVisible(bool(columns))
        shown = _select_shown_columns(columns)
        is_list = any(column.role is Role.PATH for column in columns)
        row_count = min(max((len(column.first_cells) for column in shown), default=0), _SHOWN_ROWS)
        self.setRowCount(1 + row_count)
        self.setColumnCount(len(shown))
        self.setHorizontalHeaderLabels([column.name for column in shown])
        for index, column in enumerate(shown):
            self.setCellWidget(0, index, self._make_selector(column, is_list))
            for row, cell in enumerate(column.first_cells[:row_count], 1):
                self.setItem(row, index, QTableWidgetItem(cell))
            self.resizeColumnToContents(index)
            self.setColumnWidth(
                index, min(max(self.columnWidth(index), _COLUMN_WIDTH), _MAX_COLUMN_WIDTH)
            )
        self.resizeRowsToContents()
        bars = self.horizontalHeader(), self.horizontalScrollBar()
        self.setFixedHeight(
            self.verticalHeader().length() + sum(b.sizeHint().height() for b in bars) + 4
        )
        labels = [index for index, column in enumerate(shown) if column.role is Role.LABEL]
        if was_empty and labels:
            self.scrollTo(self.model().index(0, labels[0]))

    def _make_selector(self, column: Column, is_list: bool) -> QComboBox:
        roles = [Role.LABEL, Role.IGNORED] if is_list else [Role.FEATURE, Role.LABEL, Role.IGNORED]
        roles = list(dict.fromkeys([*roles, column.role]))
        selector = combo_box(f"Role of {column.name}", map(str, roles), letters=6)
        selector.setCurrentText(column.role)
        selector.currentTextChanged.connect(partial(self._announce, column))
        self.selectors[column.name] = selector
        return selector

    def _announce(self, column: Column, role: str) -> None:
        self.role_chosen.emit(column, Role(role))

    def get_options(self, source: Source, column: Column, role: Role) -> dict[str, Any]:
        """Return the options that give `column` of `source` this `role`."""
        names = [f"column {number}" for number in range(1, self.columns[-1].number + 1)]
        for each in self.columns:
            names[each.number - 1] = each.name
        index = column.number - 1
        ignored, kept = (
            set(find_columns(names, getattr(source, option), option, source.name))
            for option in ("ignore_columns", "keep_columns")
        )
        if role is Role.FEATURE and index not in ignored and column.role is not Role.LABEL:
            kept.add(index)
        elif role is not Role.FEATURE:
            kept.discard(index)
        ignored = ignored | {index} if role is Role.IGNORED else ignored - {index}
        options: dict[str, Any] = {
            "ignore_columns": _format_numbers(ignored),
            "keep_columns": _format_numbers(kept),
        }
        if role is Role.LABEL:
            return options | {"labels_variable": str(column.number), "per_subject": None}
        if column.role is Role.LABEL:
            if role is Role.FEATURE and not source.labels_variable:
                options["keep_columns"] = _format_numbers(kept | {index})
            options["labels_variable"] = None
        return options


def _format_numbers(indices: set[int]) -> str | None:
    return ",".join(str(index + 1) for index in sorted(indices)) or None


def _select_shown_columns(columns: Sequence[Column]) -> list[Column]:
    edges = {*columns[:_EDGE_COLUMN_COUNT], *columns[-_EDGE_COLUMN_COUNT:]}
    others = [column for column in columns if column.role is not Role.FEATURE]
    others.sort(key=lambda column: column.role is Role.IGNORED)
    return sorted(edges.union(others[:_MAX_SHOWN_COLUMNS]), key=lambda column: column.number)
