"""One panel of a chart in pyqtgraph: its axes, and what the mouse does there."""

import math
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QCursor, QMouseEvent, QPainter, QWheelEvent
from PySide6.QtWidgets import QGraphicsView, QToolTip

from workbench.charts.marks import Panel
from workbench.gui.drawing.items import Items
from workbench.gui.drawing.keyed_view import KeyedView
from workbench.gui.drawing.portrait_item import PortraitItem
from workbench.gui.theme import Colours
from workbench.gui.widgets import having, markup

_REACH = 12  # pixels from a point within which the mouse is on it
_MOST_ZOOM = 200
_MARGINS = (0, 6, 10, 5)


class _LeftAxis(pg.AxisItem):
    def boundingRect(self) -> QRectF:
        """pyqtgraph drops a label that reaches beyond this, such as that of 100% at the top."""
        return QRectF(super().boundingRect()).adjusted(0, -_MARGINS[1], 0, 0)


class Plot(KeyedView):
    """Ctrl and the wheel zoom, dragging pans, and a double click shows everything again."""

    def __init__(self) -> None:
        super().__init__()
        having(self, antialiasing=True)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.panel, self._zoom = Panel(), 1.0
        self._points = np.empty((0, 3))
        """The x, y and id of each point that can be picked."""
        self._axis_look: object = None
        # A PlotItem would also build its menus, at several times the cost of all this.
        self._frame = frame = pg.GraphicsLayout()
        frame.setSpacing(0)
        self.box = frame.addViewBox(0, 1, enableMenu=False)
        self.box.disableAutoRange()
        self.box.setMinimumSize(1, 1)
        self._items = Items(self.box)
        self.faces = PortraitItem()
        self.faces.setZValue(50)
        self.box.addItem(self.faces, ignoreBounds=True)
        self._rings = pg.ScatterPlotItem(size=18, brush=None)
        self._rings.setZValue(100)
        self.box.addItem(self._rings, ignoreBounds=True)
        self.axes = {"x": pg.AxisItem("bottom"), "y": _LeftAxis("left")}
        frame.addItem(self.axes["x"], row=1, col=1)
        frame.addItem(self.axes["y"], row=0, col=0)
        for axis in self.axes.values():
            axis.linkToView(self.box)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=0, tickLength=0, tickTextOffset=5)
            axis.setStyle(hideOverlappingLabels=False)
            axis.setTickDensity(1.3)
            axis.setZValue(-1000)
        self.setCentralItem(frame)
        self.sigDeviceRangeChanged.connect(self._fit)
        self.scene().sigMouseClicked.connect(self._clicked)

    def sizeHint(self) -> QSize:
        return QSize(100, 80)

    def draw(self, panel: Panel, colours: Colours) -> None:
        self.panel, self._zoom = panel, colours.zoom
        self._items.draw(panel, colours, self.devicePixelRatio() * colours.zoom)
        self.faces.show_faces(panel.portraits, colours)
        points = (np.c_[*s.places(panel), s.ids] for s in panel.series if s.ids is not None)
        self._points = np.vstack([np.empty((0, 3)), *(p[np.isfinite(p[:, 1])] for p in points)])
        rows = np.arange(self._rows)
        self.set_stops(np.vstack([self._points, np.c_[rows, rows, rows]]))  # on the diagonal
        self._style_axes(colours)
        self.reset_view()
        self._fit()

    def ring(self, wanted: int | None) -> None:
        """Circle the points that have this id."""
        self._rings.setData(pos=self._points[self._points[:, 2] == wanted, :2])

    def reset_view(self) -> None:
        x, y = self.panel.extent("x"), self.panel.extent("y")
        self.box.setLimits(minXRange=np.ptp(x) / _MOST_ZOOM, minYRange=np.ptp(y) / _MOST_ZOOM)
        self.box.invertX(x[0] > x[1])
        self.box.invertY(y[0] > y[1])
        self.box.setRange(
            xRange=sorted(x), yRange=sorted(y), padding=0.001
        )  # keeps ticks at the ends

    def _style_axes(self, colours: Colours) -> None:
        panel, grid = self.panel, self.panel.grid
        picture = grid is not None and grid.picture
        look = (panel.x.label, panel.y.label, colours, grid is None, picture)
        if look == self._axis_look:
            return
        self._axis_look = look
        self.setBackground(colours.surface)
        self.box.setAspectLocked(picture)
        self._rings.setSize(18 * colours.zoom)
        self._rings.setPen(colours.text, width=1.5 * self.devicePixelRatio())
        for along, axis in self.axes.items():
            axis.setPen(pg.mkPen(None if picture else colours.line))
            axis.setTickPen(colours.line)
            axis.setTextPen(colours.muted)
            axis.setGrid(False if grid else 120)
            axis.setLabel(markup(getattr(panel, along).label) or None, color=colours.muted)

    def _ticks(self, along: str) -> list[tuple[float, str]] | None:
        width, height = (round(side / self._zoom) for side in (self.width(), self.height()))
        room = (width - 40) // 40 if along == "x" else (height - 45) // 28
        ticks = getattr(self.panel, along).ticks(*self.panel.extent(along), max(room, 3))
        if ticks is None:
            return None
        metrics, middle = self.fontMetrics(), Qt.TextElideMode.ElideMiddle
        widest = self.width() // 3 if along == "y" else max(self.width() // (len(ticks) + 1), 40)
        ticks = [(at, metrics.elidedText(text, middle, widest)) for at, text in ticks]
        if along == "x" and self.panel.x.names and not self.panel.grid:
            needed = len(ticks) * (max(metrics.horizontalAdvance(text) for _, text in ticks) + 2)
            return ticks[:: math.ceil(needed / max(self.width() - 70, 1))]
        return ticks

    def _fit(self) -> None:
        """Set all that depends on the plot's size."""
        panel, metrics = self.panel, self.fontMetrics()
        ticks = {along: self._ticks(along) for along in self.axes}
        for along, axis in self.axes.items():
            axis.setTicks(None if ticks[along] is None else [ticks[along]])
        ends = [f"{end:#.2g}" if abs(end) < 10 else f"{end:.0f}" for end in panel.extent("y")]
        texts = ends if ticks["y"] is None else [text for _, text in ticks["y"]]
        width = max(map(metrics.horizontalAdvance, texts), default=0)
        self.axes["y"].setWidth(width + 14 + (metrics.height() + 4) * bool(panel.y.label))
        # Left to itself, the axis would find its height by being painted several times.
        lines = (
            1 if ticks["x"] is None else max((t.count("\n") + 1 for _, t in ticks["x"]), default=0)
        )
        self.axes["x"].setHeight(
            5 + lines * metrics.height() + (metrics.height() + 4) * bool(panel.x.label)
        )
        self._frame.setContentsMargins(*self._margins())
        self._frame.setGeometry(self.range)  # the margins before may have kept it from shrinking
        if (grid := panel.grid) is not None:
            self.reset_view()
            smooth = grid.picture or len(grid.values) > self.box.height()
            self.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, smooth)
        self._frame.layout.activate()
        self.box.prepareForPaint()

    def _margins(self) -> tuple[float, ...]:
        """A picture's spare room goes outside its axes, so that its labels stay beside it."""
        left, top, right, bottom = _MARGINS
        if (grid := self.panel.grid) is None or not grid.picture:
            return _MARGINS
        width = self.width() - left - right - self.axes["y"].maximumWidth()
        height = self.height() - top - bottom - self.axes["x"].maximumHeight()
        rows, columns = grid.values.shape
        zoom = max(min(width / columns, height / rows), 0)
        beside = max(width - zoom * columns, 0) / 2
        return left + beside, top, right + beside, bottom + max(height - zoom * rows, 0)

    @property
    def _rows(self) -> int:
        """How many rows of a matrix can be picked."""
        grid = self.panel.grid
        return 0 if grid is None or grid.picture or grid.texts is not None else grid.shape[0]

    def _id_at(self, position: QPointF) -> int | None:
        if (face := self.faces.id_at(position)) is not None:
            return face
        at = self.box.mapSceneToView(position)
        if self.panel.grid is not None:
            return row if 0 <= (row := round(at.y())) < self._rows else None
        gaps = np.hypot(*((self._points[:, :2] - (at.x(), at.y())) / self.box.viewPixelSize()).T)
        return int(self._points[gaps.argmin(), 2]) if (gaps <= _REACH).any() else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        found = self._id_at(self.mapToScene(event.position().toPoint()))
        self.viewport().setCursor(QCursor() if found is None else Qt.CursorShape.PointingHandCursor)
        if found is None:
            QToolTip.hideText()
        else:
            self.hovered.emit(found)

    def viewportEvent(self, event: QEvent) -> bool:
        """When the mouse rests, Qt would replace the tooltip of its point by the scene's: none."""
        return event.type() == QEvent.Type.ToolTip or bool(super().viewportEvent(event))

    def _clicked(self, click: Any) -> None:
        if click.double():
            self.reset_view()
        elif (found := self._id_at(click.scenePos())) is not None:
            self.picked.emit(found, bool(click.modifiers() & Qt.KeyboardModifier.ControlModifier))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            super().wheelEvent(event)
        else:
            event.ignore()
