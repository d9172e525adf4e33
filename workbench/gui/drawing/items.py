"""A panel's marks as pyqtgraph's items. Making an item is slow, so each draw reuses the last's."""

from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import pyqtgraph as pg

from workbench.charts import palette
from workbench.charts.marks import Band, Grid, Links, Panel, Series
from workbench.gui.drawing.pictures import colour_of, fixed_pen, marker_look, translucent
from workbench.gui.theme import Colours
from workbench.gui.widgets import markup

_SMALL_SERIES = 50


class _Dots(pg.ScatterPlotItem):
    """Points that all look alike. pyqtgraph would look up the picture of each in turn."""

    def updateSpots(self, dataSet: object = None) -> None:
        super().updateSpots(self.data[:1])
        self.data["sourceRect"] = self.data["sourceRect"][:1]


_LAYERS = {  # from the back to the front
    "grid": partial(pg.ImageItem, axisOrder="row-major"),
    "x band": partial(pg.LinearRegionItem, orientation="vertical", movable=False),
    "y band": partial(pg.LinearRegionItem, orientation="horizontal", movable=False),
    "label": pg.TextItem,
    "bars": pg.ErrorBarItem,
    "area": partial(pg.PlotCurveItem, antialias=True, fillLevel=0, fillOutline=True),
    "line": partial(pg.PlotCurveItem, antialias=True, connect="finite"),
    "faint rings": pg.ScatterPlotItem,
    "dots": _Dots,
    "markers": pg.ScatterPlotItem,
    "links": partial(pg.PlotCurveItem, antialias=True, connect="pairs"),
    "rings": pg.ScatterPlotItem,
}


class Items:
    def __init__(self, box: pg.ViewBox) -> None:
        self._box = box
        self._made: dict[str, list[Any]] = {layer: [] for layer in _LAYERS}
        self._used: Counter[str] = Counter()

    def draw(self, panel: Panel, colours: Colours, ratio: float) -> None:
        """`ratio` is the screen's dots per pixel, which pyqtgraph leaves out of line widths."""
        self._used.clear()
        if panel.grid is not None:
            self._grid(panel.grid, colours)
        for band in panel.bands:
            self._band(panel, band, colours, ratio)
        for series in panel.series:
            self._series(panel, series, colours, ratio)
        self._markers(panel, colours, ratio)
        for links in panel.links:
            self._links(links, colours, ratio)
        for layer, items in self._made.items():
            for number, item in enumerate(items):
                item.setVisible(number < self._used[layer])

    def _next(self, layer: str) -> Any:
        """An item of this layer that this draw has not used yet."""
        items = self._made[layer]
        if self._used[layer] == len(items):
            items.append(_LAYERS[layer]())
            items[-1].setZValue(list(_LAYERS).index(layer))
            self._box.addItem(items[-1], ignoreBounds=True)
        self._used[layer] += 1
        return items[self._used[layer] - 1]

    def _grid(self, grid: Grid, colours: Colours) -> None:
        ends = ("#000000", "#FFFFFF") if grid.picture else (colours.surface, colours.accent)
        shades = pg.ColorMap(None, ends).getLookupTable(nPts=255, alpha=True)
        image = self._next("grid")
        image.setImage(grid.levels, levels=None, autoLevels=False)
        image.setLookupTable(np.pad(shades, ((0, 1), (0, 0))))  # gaps are transparent
        image.setPos(-0.5, -0.5)
        image.setScale(grid.span)
        for column, row, text, strong in grid.written():
            colour, label = colours.surface if strong else colours.text, self._next("label")
            label.setHtml(f'<center style="color:{colour}">{markup(text)}</center>')
            label.setAnchor((0.5, 0.5))
            label.setPos(column, row)

    def _band(self, panel: Panel, band: Band, colours: Colours, ratio: float) -> None:
        low, high = band.places(panel)
        region = self._next(f"{band.axis} band")
        region.setRegion((low, high))
        region.setBrush(translucent(colours.faint if band.label else colours.accent, 50))
        rule, other_edge = region.lines
        rule.setPen(fixed_pen(colours.muted, ratio, dashes=(5, 2)) if low == high else None)
        other_edge.setPen(None)
        if band.label:
            label, upright = self._next("label"), band.axis == "x"
            label.setHtml(f'<small style="color:{colours.muted}">{markup(band.label)}</small>')
            label.setAnchor((1, -0.7 * band.line) if upright else (0, int(low == high)))
            corner = (high, panel.extent("y")[1]) if upright else (panel.extent("x")[0], high)
            label.setPos(*corner)

    def _series(self, panel: Panel, series: Series, colours: Colours, ratio: float) -> None:
        x, y = series.places(panel)
        known, colour = np.isfinite(x + y), colour_of(series.style, colours)
        if series.x_error is not None or series.y_error is not None:
            errors = (series.x_error, series.y_error)
            width, height = (None if error is None else 2 * error[known] for error in errors)
            pen = fixed_pen(translucent(colour, 150), 1.3 * ratio)
            self._next("bars").setData(x=x[known], y=y[known], width=width, height=height, pen=pen)
        if series.filled:
            pen = fixed_pen(colour, 1.5 * ratio)
            self._next("area").setData(x, y, pen=pen, brush=translucent(colour, 80))
        if series.line:
            pen = fixed_pen(
                colour, 2 * series.weight * ratio, palette.dash(series.style, series.weight)
            )
            self._next("line").setData(x, y, pen=pen)

    def _links(self, links: Links, colours: Colours, ratio: float) -> None:
        colour = translucent(palette.colour(palette.MISSED), 90 if links.faint else 255)
        pen = fixed_pen(colour, (1 if links.faint else 1.4) * ratio)
        self._next("links").setData(*links.lines.reshape(-1, 2).T, pen=pen)
        rings = self._next("faint rings" if links.faint else "rings")
        size = (9 if links.faint else 16) * colours.zoom
        rings.setData(pos=links.rings, size=size, pen=pen, brush=None)

    def _markers(self, panel: Panel, colours: Colours, ratio: float) -> None:
        """Each item takes time to paint, and so does each point with a look of its own.

        So a large series gets an item to itself, and the small ones share one.
        """
        shared: list[dict[str, Any]] = []
        for series in (series for series in panel.series if series.markers):
            places = np.column_stack(series.places(panel))
            places = places[np.isfinite(places).all(axis=1)]
            look = marker_look(
                series.style, colours, series.size, ratio, hollow=series.hollow, shape=series.shape
            )
            if len(places) > _SMALL_SERIES:
                self._next("dots").setData(pos=places, **look)
            else:
                shared += [look | {"pos": place} for place in places.tolist()]
        if shared:
            self._next("markers").setData(
                **{name: [spot[name] for spot in shared] for name in shared[0]}
            )
