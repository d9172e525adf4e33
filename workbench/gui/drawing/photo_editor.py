"""A photo with a box on it that the mouse drags. The kind of box is up to a subclass."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QImage,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QResizeEvent,
)
from PySide6.QtWidgets import QSizePolicy, QWidget

from workbench.gui.theme import Theme
from workbench.gui.widgets import having

REACH = 8
"""How near to a handle the pointer must be, on the screen."""
_HANDLE, _MARGIN, _LEAST_HEIGHT = 4, 6, 110

type Grip[Kind] = tuple[Qt.CursorShape, Callable[[complex], Kind]]


class PhotoEditor[Kind](QWidget):
    """A point is the complex number x + iy, in the pixels of the photo at its full size."""

    edited = Signal(object)

    def __init__(self, theme: Theme, name: str) -> None:
        super().__init__()
        having(self, accessibleName=name, focusPolicy=Qt.FocusPolicy.StrongFocus)
        having(self, mouseTracking=True, minimumHeight=_LEAST_HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.box: Kind | None = None
        self._theme, self._image, self._size = theme, QImage(), 1 + 1j
        self._drag: Callable[[complex], Kind] | None = None
        self._pressed_at, self._moved = QPointF(), False

    def handles(self, box: Kind) -> list[complex]:
        """The four corners, clockwise from the top left, and then any knob above the box."""
        raise NotImplementedError

    def _grip(self, at: complex) -> Grip[Kind]:
        """The cursor at a point, and the box that a drag from there gives."""
        raise NotImplementedError

    def show_photo(self, image: QImage, full_shape: tuple[int, ...], box: Kind | None) -> None:
        self._image, self._size = image, complex(*full_shape[::-1])
        if self._drag is None:
            self.box = box
        self._hug()
        self.update()

    def _hug(self) -> None:
        """Take no more height than the photo needs, so that what is below stays near it."""
        needed = (self.width() - 2 * _MARGIN) * self._size.imag / self._size.real + 2 * _MARGIN
        self.setMaximumHeight(max(round(needed), _LEAST_HEIGHT))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._hug()

    def edit(self, box: Kind | None) -> None:
        self.box = box
        self.update()
        self.edited.emit(box)

    @property
    def _scale(self) -> float:
        room = self.width() - 2 * _MARGIN, self.height() - 2 * _MARGIN
        return min(room[0] / self._size.real, room[1] / self._size.imag)

    def on_screen(self, point: complex) -> QPointF:
        offset = (point - self._size.real / 2) * self._scale
        return QPointF(self.width() / 2 + offset.real, _MARGIN + offset.imag)

    def _in_photo(self, event: QMouseEvent) -> complex:
        offset = event.position() - self.on_screen(0)
        return complex(offset.x(), offset.y()) / self._scale

    def _inside(self, point: complex) -> complex:
        """The nearest point of the photo."""
        size = self._size
        return complex(min(max(point.real, 0), size.real), min(max(point.imag, 0), size.imag))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._drag = self._grip(self._in_photo(event))[1]
        self._pressed_at, self._moved = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            self.setCursor(self._grip(self._in_photo(event))[0])
        elif self._moved or (event.position() - self._pressed_at).manhattanLength() > 3:
            self.box, self._moved = self._drag(self._in_photo(event)), True
            self.update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self.mouseMoveEvent(event)
        dragged, self._drag = self._drag and self._moved, None
        if dragged:
            self.edit(self.box)

    def paintEvent(self, event: QPaintEvent) -> None:
        photo = QRectF(self.on_screen(0), self.on_screen(self._size))
        accent = QColor(self._theme.colours.accent)
        with QPainter(self) as painter:
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            painter.drawImage(photo, self._image)
            if self.hasFocus():
                painter.setPen(QPen(accent, 2))
                painter.drawRoundedRect(photo.adjusted(-3, -3, 3, 3), 3, 3)
            if self.box is None:
                return
            points = list(map(self.on_screen, self.handles(self.box)))
            box, whole = QPainterPath(), QPainterPath()
            box.addPolygon([*points[:4], points[0]])
            whole.addRect(photo)
            painter.fillPath(whole - box, QColor(0, 0, 0, 110))
            painter.setPen(QPen(QColor("white"), 1.5))
            painter.drawPath(box)
            for knob in points[4:]:
                painter.drawLine((points[0] + points[1]) / 2, knob)
            painter.setBrush(accent)
            for point in points:
                painter.drawEllipse(point, _HANDLE, _HANDLE)
