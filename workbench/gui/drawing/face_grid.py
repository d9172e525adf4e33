"""A grid of faces. Only those in sight are looked up, so that a large database scrolls freely."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QColor, QGuiApplication, QPainter, QPen, QPixmap
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from workbench.data import Database
from workbench.gui.drawing.pictures import fitted, grey_image
from workbench.gui.theme import Theme
from workbench.gui.widgets import having, tip
from workbench.support.arrays import Array

Index = QModelIndex | QPersistentModelIndex
_PAD = 3
_MOST_THUMBNAILS = 2000


@dataclass(frozen=True)
class Face:
    image: int | None
    text: str = ""
    pixels: Array | None = None
    """What to show in place of the database's image, such as a damaged copy."""


@dataclass(frozen=True)
class Faces:
    """What a grid shows."""

    database: Database
    rows: Sequence[str]
    columns: Sequence[str]
    at: Callable[[int, int], Face | None]


class _Model(QAbstractTableModel):
    faces: Faces | None = None

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.faces.rows) if self.faces else 0

    def columnCount(self, parent: Index | None = None) -> int:
        return len(self.faces.columns) if self.faces else 0

    def face(self, index: Index) -> Face | None:
        faces = self.faces if index.isValid() else None
        return faces.at(index.row(), index.column()) if faces else None

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.ToolTipRole, Qt.ItemDataRole.AccessibleTextRole):
            return None
        if (face := self.face(index)) is None or self.faces is None:
            return None
        name = "" if face.image is None else self.faces.database.names[face.image]
        text = face.text if name in face.text else f"{name}\n{face.text}".strip()
        return tip(text) if role == Qt.ItemDataRole.ToolTipRole else text

    def headerData(self, section: int, side: Qt.Orientation, role: int = 0) -> Any:
        if self.faces is None or role != Qt.ItemDataRole.DisplayRole:
            return None
        return (self.faces.rows if side == Qt.Orientation.Vertical else self.faces.columns)[section]


def _thumbnail(database: Database, size: QSize, ratio: float, image: int) -> QPixmap:
    return fitted(grey_image(database.images[image]), size.width(), size.height(), ratio)


class _Painter(QStyledItemDelegate):
    def __init__(self, grid: FaceGrid) -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        grid, faces, face = self._grid, self._grid.faces, self._grid.table.face(index)
        if faces is None or face is None:
            return
        colours, cell, text, image = grid.theme.colours, option.rect, face.text, face.image
        selected = grid.multiple and option.state & QStyle.StateFlag.State_Selected
        room = cell.adjusted(_PAD, _PAD, -_PAD, -_PAD)
        if image is not None:
            if selected or faces.database.subject_ids[image] in grid.subjects:
                painter.fillRect(cell, QColor(colours.accent if selected else colours.picked))
            if faces.database.shape is None:
                text = text or faces.database.names[image]
            else:
                painter.drawPixmap(room.topLeft(), grid.picture_of(image, face.pixels))
                if cell.width() > 2.4 * grid.picture.width():
                    room.setLeft(room.left() + grid.picture.width() + 8)
                else:
                    room.setTop(room.top() + grid.picture.height() + 2)
            elided, middle = painter.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
            text = "\n".join(elided(line, middle, room.width()) for line in text.split("\n"))
        painter.setPen(QColor(colours.on_accent if selected else colours.text))
        painter.drawText(room, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextWordWrap, text)
        focused = option.state & QStyle.StateFlag.State_HasFocus
        if focused or (image is not None and image == grid.image):
            painter.setPen(QPen(QColor(colours.accent), 2))
            painter.drawRect(cell.adjusted(1, 1, -1, -1))


class FaceGrid(QTableView):
    picked = Signal(int, bool)
    """The image that the user went to, and whether Ctrl was held."""

    def __init__(
        self, name: str, theme: Theme, *, height: int = 84, lines: int = 0, wide: bool = False
    ) -> None:
        """Pictures are `height` high, with `lines` of text below; or, if `wide`, text beside."""
        super().__init__(showGrid=False)
        having(self, accessibleName=name, tabKeyNavigation=False)
        self.theme = theme
        self.table = _Model(self)
        self.subjects: tuple[int, ...] = ()
        self.image: int | None = None
        self.multiple = False
        self.picture = QSize(height, height)
        self._height, self._lines = height, lines
        self.thumbnail: Callable[[int], QPixmap]
        self.setModel(self.table)
        self.setItemDelegate(_Painter(self))
        self.setVerticalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollMode(self.ScrollMode.ScrollPerPixel)
        self.setCornerButtonEnabled(False)
        across, down = self.horizontalHeader(), self.verticalHeader()
        across.setSectionResizeMode(across.ResizeMode.Stretch if wide else across.ResizeMode.Fixed)
        across.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        down.setSectionResizeMode(down.ResizeMode.Fixed)
        down.setMaximumWidth(170)
        for header in (across, down):
            header.setHighlightSections(False)
            header.setTextElideMode(Qt.TextElideMode.ElideMiddle)

    @property
    def faces(self) -> Faces | None:
        return self.table.faces

    def show_faces(self, faces: Faces | None) -> None:
        self.table.beginResetModel()
        self.table.faces = faces
        self.table.endResetModel()
        if faces is None:
            return
        line = self.fontMetrics().lineSpacing()
        headed = self.horizontalHeader().isVisibleTo(self)
        size = QSize(7 * line, max(self._lines, 3 if headed else 1) * line)
        if (shape := faces.database.shape) is not None:
            most = QSize(self._height * 4 // 3, self._height) * self.theme.colours.zoom
            self.picture = QSize(*shape[::-1]).scaled(most, Qt.AspectRatioMode.KeepAspectRatio)
            draw = partial(_thumbnail, faces.database, self.picture, self.devicePixelRatio())
            self.thumbnail = lru_cache(_MOST_THUMBNAILS)(draw)
            width = max(self.picture.width(), 6 * line if self._lines else 0)
            size = QSize(width, self.picture.height() + self._lines * line)
        self.horizontalHeader().setDefaultSectionSize(size.width() + 2 * _PAD)
        self.verticalHeader().setDefaultSectionSize(size.height() + 2 * _PAD + 2)

    def widen_to_text(self) -> None:
        """Cut no text, in a grid so small that every cell can be measured."""
        rows, metrics = range(self.table.rowCount()), self.fontMetrics()
        self.verticalHeader().setMaximumWidth(self.maximumWidth())
        for column in range(self.table.columnCount()):
            faces = [
                face for row in rows if (face := self.table.face(self.table.index(row, column)))
            ]
            text = max(metrics.size(0, face.text).width() for face in faces)
            picture = self.picture.width() * any(face.image is not None for face in faces)
            self.setColumnWidth(column, picture + max(text, 3 * picture // 2) + 8 * _PAD)

    def picture_of(self, image: int, pixels: Array | None) -> QPixmap:
        if pixels is None:
            return self.thumbnail(image)
        return fitted(grey_image(pixels), *self.picture.toTuple(), self.devicePixelRatio())

    def mark(self, subjects: tuple[int, ...], image: int | None) -> None:
        self.subjects, self.image = subjects, image
        self.viewport().update()

    def reveal(self, row: int) -> None:
        if row != self.currentIndex().row():
            self.scrollTo(self.table.index(row, 0))

    def selected_images(self) -> list[int]:
        cells = (
            self.table.face(self.table.index(row, column))
            for span in self.selectionModel().selection().toList()
            for row in range(span.top(), span.bottom() + 1)
            for column in range(span.left(), span.right() + 1)
        )
        return [face.image for face in cells if face is not None and face.image is not None]

    def selectionChanged(self, selected: Any, deselected: Any) -> None:
        super().selectionChanged(selected, deselected)
        spans = selected.toList()
        face = self.table.face(spans[-1].topLeft()) if spans else None
        if face is not None and face.image is not None:
            adding = QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier
            self.picked.emit(face.image, bool(adding))


def by_subject(database: Database) -> Faces:
    """A row per subject, with its count."""
    order = database.subject_ids.argsort(kind="stable").tolist()
    counts = database.counts.tolist()
    starts = (database.counts.cumsum() - database.counts).tolist()

    def at(row: int, column: int) -> Face | None:
        return Face(order[starts[row] + column]) if column < counts[row] else None

    rows = [f"{name}  ({count})" for name, count in zip(database.subjects, counts, strict=True)]
    return Faces(database, rows, [""] * max(counts), at)
