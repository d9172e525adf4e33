"""A whole chart on screen: panels in a grid, a legend and a caption."""

import math
from functools import partial

from PySide6.QtCore import QEvent, QTimer, Signal
from PySide6.QtGui import QResizeEvent, QShowEvent
from PySide6.QtWidgets import QGridLayout, QWidget

from workbench.charts.marks import Chart
from workbench.gui.drawing.legend import Legend
from workbench.gui.drawing.panel_view import PanelView
from workbench.gui.drawing.slow_import import plots_are_ready
from workbench.gui.theme import LIGHT, Colours
from workbench.gui.widgets import GAP, Text, boxed, column, having, scrolling, tip

_LEAST_WIDTH, _LEAST_HEIGHT, _LEAST_FLAT_HEIGHT = 170, 190, 126
_LEAST_STRIP_HEIGHT = 100
_MOST_RESERVED = 270  # of the height, against a table below the chart
_NOTES_SHOWN = 3


class ChartView(QWidget):
    """Draws or paints one panel per turn of the event loop, so that no chart stalls the window."""

    hovered = Signal(int)
    picked = Signal(int, bool)
    enlarged_changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.chart = self._whole = Chart(())
        """What is on show: the whole chart, or its enlarged panel."""
        self.enlarged: int | None = None
        self.shares_view = False
        """Whether even a lone panel can be enlarged, because something gives way to it."""
        self.panels: list[PanelView] = []
        self.legend = Legend()
        self.caption = Text(role="muted")
        self.notes = Text(role="muted")
        self._colours = LIGHT
        self._drawn = 0
        self._focused: int | None = None
        self._ringed: int | None = None
        self._arranged: tuple[float, ...] = ()
        self._cells = having(QGridLayout(), spacing=GAP)
        self._cells.setContentsMargins(0, 0, 0, 0)
        self._area = scrolling(boxed(self._cells))
        parts = (self._area, self.legend, self.caption, self.notes)
        self.setLayout(column(*parts, spacing=4, grow=self._area))
        self._timer = QTimer(self, interval=1)  # at 0 it would go ahead of other timers
        self._timer.timeout.connect(self._draw_next)

    @property
    def drawing(self) -> bool:
        return self._timer.isActive()

    def toggle_enlarged(self, number: int) -> None:
        """Show this panel alone, or all of them again. Its button keeps the keyboard's focus."""
        before, self.enlarged = self.enlarged, number if self.enlarged is None else None
        self.show_chart(self._whole, self._colours)
        self._focused = before or 0
        self.enlarged_changed.emit()

    def show_chart(self, chart: Chart, colours: Colours) -> None:
        if [p.title for p in chart.panels] != [p.title for p in self._whole.panels]:
            self.enlarged = None
        self._whole, chart = chart, chart if self.enlarged is None else chart.only(self.enlarged)
        self.legend.show_keys(chart, colours)
        while self.panels and colours.zoom != self._colours.zoom:  # pyqtgraph keeps its first font
            having(self.panels.pop(), visible=False).deleteLater()
            self._arranged = ()
        self.chart, self._colours, self._drawn = chart, colours, 0
        self._paint_in_turn()
        self.caption.say(chart.caption)
        more = len(chart.notes) - _NOTES_SHOWN
        self.notes.say("\n".join(chart.notes[:_NOTES_SHOWN]) + f" (and {more} more)" * (more > 0))
        self.notes.setToolTip(tip("\n".join(chart.notes)) if more > 0 else "")
        for spare in self.panels[len(chart.panels) :]:
            spare.enlarge.clearFocus()  # or the focus would fall to the sidebar
            spare.hide()

    def _paint_in_turn(self) -> None:
        """Or Qt would paint all the plots at once, and again for each change of layout."""
        for view in self.panels:
            view.plot.setUpdatesEnabled(False)
        self._timer.start()

    def ring(self, wanted: int | None) -> None:
        if wanted != self._ringed:
            self._ringed = wanted
            for view in self.panels[: self._drawn]:
                view.plot.ring(wanted)

    def _draw_next(self) -> None:
        if not plots_are_ready():
            return
        if len(self.panels) < len(self.chart.panels):
            self.panels.append(view := PanelView(self._area.widget()))
            view.plot.setUpdatesEnabled(False)
            view.plot.hovered.connect(self.hovered)
            view.plot.picked.connect(self.picked)
            view.enlarge.clicked.connect(partial(self.toggle_enlarged, len(self.panels) - 1))
        elif self._drawn < len(self.chart.panels):
            self._arrange()
            view, panel = self.panels[self._drawn], self.chart.panels[self._drawn]
            several = len(self._whole.panels) > 1 or self.shares_view
            view.offer(several and not panel.blank, self.enlarged is not None)
            view.draw(panel, self._colours)
            view.plot.ring(self._ringed)
            view.show()
            if self._drawn == self._focused:
                self._focused = None
                view.enlarge.setFocus()
            self._drawn += 1
        elif waiting := [v for v in self.panels[: self._drawn] if not v.plot.updatesEnabled()]:
            waiting[0].plot.setUpdatesEnabled(True)
        else:
            self._timer.stop()

    def _columns(self) -> int:
        """The number of columns that gives the largest panels of about the right shape."""
        groups, aspect = len(self.chart.panels) // self.chart.stack, self.chart.aspect
        width, height = self.width(), self._area.height()

        def size(columns: int) -> float:
            rows = math.ceil(groups / columns) * self.chart.stack
            return min(width / columns, (height / rows - 40) / aspect)

        return max(range(1, max(min(groups, width // _LEAST_WIDTH), 1) + 1), key=size)

    def _least(self, height: float) -> int:
        """In pixels, for a panel of this relative height."""
        if self.chart.aspect * height > 0.45:
            return _LEAST_HEIGHT
        return _LEAST_STRIP_HEIGHT if self.chart.aspect < 0.25 or height < 1 else _LEAST_FLAT_HEIGHT

    @property
    def good_height(self) -> int:
        """Enough for the legend and one row of panels, at the present size of type."""
        row = sum(self._least(p.height) + GAP for p in self.chart.panels[: self.chart.stack])
        return round(row * self._colours.zoom) + self.legend.sizeHint().height() + GAP

    def _arrange(self) -> None:
        count, stack, columns = len(self.chart.panels), self.chart.stack, self._columns()
        heights = [panel.height for panel in self.chart.panels]
        if (count, stack, columns, *heights) == self._arranged or count > len(self.panels):
            return
        self._arranged = (count, stack, columns, *heights)
        rows = math.ceil(count / stack / columns) * stack
        for number, view in enumerate(self.panels[:count]):
            view.setMinimumHeight(self._least(heights[number]))
            self._cells.addWidget(view, *self.chart.cell(number, columns))
        least = (view.minimumHeight() + GAP for view in self.panels[:stack])
        self._area.setMinimumHeight(min(sum(least), _MOST_RESERVED))
        for line in range(self._cells.rowCount()):
            self._cells.setRowStretch(line, round(10 * heights[line % stack]) * (line < rows))
        for line in range(self._cells.columnCount()):
            self._cells.setColumnStretch(line, line < columns)

    def showEvent(self, event: QShowEvent) -> None:
        self._paint_in_turn()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.StyleChange and self.isVisible():
            self._paint_in_turn()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.chart.panels:
            self._arrange()
