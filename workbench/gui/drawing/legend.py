"""A chart's keys and colour scales, on as many lines as they need."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy

from workbench.charts.marks import Chart
from workbench.gui.drawing.pictures import inline_image, key_picture, scale_picture
from workbench.gui.theme import Colours
from workbench.gui.widgets import having, markup

_LONGEST_KEY = 60
_BETWEEN = "\N{NO-BREAK SPACE}" * 4


class Legend(QLabel):
    """It breaks its own lines, since Qt would part a key's picture from its name."""

    def __init__(self) -> None:
        super().__init__(alignment=Qt.AlignmentFlag.AlignCenter)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._look: object = None
        self._items: list[tuple[str, str, float]] = []
        """The HTML of each, its text, and the width of its picture."""

    def show_keys(self, chart: Chart, colours: Colours) -> None:
        scales = {panel.grid.scale for panel in chart.panels if panel.grid and panel.grid.scale}
        if (look := (chart.legend, scales, colours)) == self._look:
            return
        self._look, self._items = look, []
        for key in chart.legend:
            name, picture = key.name, key_picture(key, colours)
            name = name if len(name) <= _LONGEST_KEY else f"{name[:30]}…{name[-29:]}"
            html = f"{inline_image(picture)}&nbsp;{markup(name)}"
            self._items.append((html, name, picture.deviceIndependentSize().width()))
        for scale in scales:
            picture = scale_picture(scale, colours)
            html = markup(scale.label) + inline_image(picture)
            self._items.append((html, scale.label, picture.deviceIndependentSize().width()))
        self._break_lines()

    def _break_lines(self) -> None:
        text, left = "", 0.0
        for html, name, picture in self._items:
            width = picture + self.fontMetrics().horizontalAdvance(f" {name}{_BETWEEN}")
            if width > left:
                text, left = text + "<br>" * bool(text) + html, self.width() - width
            else:
                text, left = text + _BETWEEN + html, left - width
        having(self, text=f"<qt>{text}</qt>", visible=bool(text))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._items:
            self._break_lines()
