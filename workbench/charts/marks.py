"""The vocabulary of a chart, which the window and the exporter both draw."""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace

import numpy as np

from workbench.charts.portraits import Portraits
from workbench.support.arrays import Array, Floats, Indices

_SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
SUBSCRIPTED = re.compile(r"\b([SKD])_([twb])\b")


class Math(str):
    """The workbench's own words, in which S_w is typeset. All other text is shown as it is."""


@dataclass(frozen=True)
class Axis:
    label: str = ""
    log: bool = False
    whole: bool = False
    """Whether ticks are whole numbers."""
    limits: tuple[float, float] | None = None
    names: tuple[tuple[float, str], ...] | None = None
    """Ticks with their texts, in place of automatic ones."""

    def place(self, values: Array | float) -> Floats:
        """Where values lie along the axis: on a log axis, their logarithms."""
        return np.asarray(np.log10(values) if self.log else values, float)

    def ticks(self, low: float, high: float, most: int) -> list[tuple[float, str]] | None:
        """About `most` ticks, each a place and a text; None leaves them to the renderer."""
        low, high = sorted((low, high))
        if self.names is not None:
            return [(float(self.place(value)), name) for value, name in self.names]
        if not (self.log or self.whole):
            return None
        first, last = math.ceil(low), math.floor(high)
        if self.log and 3 * (high - low) < most:
            values = (f * 10.0**power for power in range(first - 1, last + 1) for f in (1, 2, 5))
            near = [(math.log10(value), f"{value:g}") for value in values if 0.009 < value < 1e4]
            if len(fine := [tick for tick in near if low <= tick[0] <= high]) > last - first + 1:
                return fine
        steps = (factor * 10**power for power in range(12) for factor in (1, 2, 5))
        choices = [range(-(-first // step) * step, last + 1, step) for step in steps]
        readable = [each for each in choices if len(each) > 1] or choices[:1]
        places = next((each for each in readable if len(each) <= most), readable[-1])
        return [(place, power_of_ten(place) if self.log else str(place)) for place in places]


def power_of_ten(exponent: int) -> str:
    if -2 <= exponent <= 2:
        return f"{10.0**exponent:g}"
    return "10" + str(exponent).translate(_SUPERSCRIPTS)


@dataclass(frozen=True, eq=False)
class Series:
    """Points, a line through them, or both. `style` is a slot of the palette; None is grey."""

    name: str
    x: Array
    y: Array
    style: int | None
    _: KW_ONLY
    line: bool = True
    markers: bool = True
    hollow: bool = False
    size: float = 1.0
    """The markers' size, as a multiple of the usual size."""
    weight: float = 1.0
    """The same for the width of the line."""
    shape: str = ""
    """A marker of the palette, in place of the style's own."""
    x_error: Floats | None = None
    y_error: Floats | None = None
    nudge: float = 0.0
    """Added to x when drawing, to keep neighbours' error bars apart."""
    ids: Indices | None = None
    """What each point stands for; see `Chart.points_are`."""
    point_names: tuple[str, ...] = ()
    filled: bool = False
    """Whether the area under the points is shaded."""
    zero_at: float | None = None
    """Where on a log axis a y of zero is drawn."""

    def places(self, panel: Panel) -> tuple[Floats, Floats]:
        y = self.y if self.zero_at is None else np.where(self.y > 0, self.y, self.zero_at)
        return panel.x.place(self.x) + self.nudge, panel.y.place(y)


@dataclass(frozen=True)
class Band:
    """A shaded range of one axis; a dashed rule if it has no width."""

    axis: str
    low: float
    high: float
    label: str = ""
    line: int = 0
    """How many lines from the top an upright band's label stands, to clear another's."""

    def places(self, panel: Panel) -> Floats:
        return getattr(panel, self.axis).place(np.array([self.low, self.high]))


@dataclass(frozen=True, eq=False)
class Links:
    """Mistakes: a ring around each missed point, and a line from there to its wrong match."""

    ends: Floats
    """(mistakes, 2 ends, x and y). An end that is not on show is NaN."""
    faint: bool = False

    @property
    def rings(self) -> Floats:
        return self.ends[np.isfinite(self.ends[:, 0, 0]), 0]

    @property
    def lines(self) -> Floats:
        return self.ends[np.isfinite(self.ends).all(axis=(1, 2))]


@dataclass(frozen=True, eq=False)
class Grid:
    """Values 0..1 in cells centred on whole numbers: a matrix in one hue, or a picture in grey."""

    values: Floats
    picture: bool = False
    numbers: Mapping[tuple[int, int], float] = field(default_factory=dict)
    """What the cells that are not empty stand for, by row and column."""
    names: tuple[tuple[str, ...], tuple[str, ...]] = ((), ())
    """Of a matrix's rows and of its columns."""
    span: int = 1
    """Each of the values covers so many rows, and as many columns."""
    texts: Array | None = None
    """What to write in each cell."""
    scale: Axis | None = None
    """What the shades from 0 to 1 mean, where a colour scale is to be drawn."""
    levels: Array = field(init=False)
    """The values as bytes, with 255 for NaN. Made here, so as not to stall the window."""

    def __post_init__(self) -> None:
        levels = np.nan_to_num(self.values * 254, nan=255).astype(np.uint8, order="C")
        object.__setattr__(self, "levels", levels)

    @property
    def shape(self) -> tuple[int, ...]:
        """In rows and columns."""
        return self.values.shape if self.picture else tuple(map(len, self.names))

    def written(self) -> Iterator[tuple[int, int, str, bool]]:
        """Each text with its column and its row, and whether its cell is a strong shade."""
        for (row, column), text in np.ndenumerate([] if self.texts is None else self.texts):
            if text:
                yield column, row, str(text), bool(self.values[row, column] > 0.67)


@dataclass(frozen=True, eq=False)
class Panel:
    title: str = ""
    subtitle: str = ""
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    series: tuple[Series, ...] = ()
    bands: tuple[Band, ...] = ()
    grid: Grid | None = None
    blank: bool = False
    """Whether it only fills a place in the grid of panels."""
    height: float = 1.0
    """As a share of the usual height."""
    _: KW_ONLY
    rate: float | None = None
    """Of the method that the title names."""
    remark: str = ""
    """Stands where a subtitle would, but is no part of the panel's name in a CSV file."""
    links: tuple[Links, ...] = ()
    portraits: Portraits | None = None
    larger: Panel | None = None
    """What to show when it is enlarged, if there is then room for more."""

    @property
    def heading(self) -> str:
        return self.title if self.rate is None else f"{self.title}: {self.rate:.1f}%"

    @property
    def subheading(self) -> str:
        return self.subtitle or self.remark

    def extent(self, along: str) -> tuple[float, float]:
        """The range of places to show on the x or the y axis."""
        axis: Axis = getattr(self, along)
        if axis.limits is not None:
            return float(axis.place(axis.limits[0])), float(axis.place(axis.limits[1]))
        if self.grid is not None:
            rows, columns = self.grid.shape
            return (-0.5, columns - 0.5) if along == "x" else (rows - 0.5, -0.5)
        ends = [band.places(self) for band in self.bands if band.axis == along]
        for series in self.series:
            places, error = series.places(self)[along == "y"], getattr(series, f"{along}_error")
            ends += [places] if error is None else [places - error, places + error]
        finite = np.concatenate([np.empty(0), *ends])
        finite = finite[np.isfinite(finite)]
        low, high = (float(finite.min()), float(finite.max())) if len(finite) else (0.0, 1.0)
        margin = (0.08 if self.portraits else 0.06) * (high - low) or max(abs(high) * 0.05, 0.5)
        return low - margin, high + margin


@dataclass(frozen=True)
class Key:
    """One item of a legend."""

    name: str
    style: int | None
    _: KW_ONLY
    line: bool = True
    markers: bool = True
    hollow: bool = False
    weight: float = 1.0
    shape: str = ""


@dataclass(frozen=True, eq=False)
class Chart:
    panels: tuple[Panel, ...]
    legend: tuple[Key, ...] = ()
    caption: str = ""
    notes: tuple[str, ...] = ()
    """Further sentences, which may hold users' text."""
    _: KW_ONLY
    stack: int = 1
    """How many successive panels belong together, one above the other."""
    aspect: float = 0.72
    """The height that suits a panel, divided by its width."""
    points_are: str = ""
    """'k', 'image' or 'subject': what a click on a point picks."""

    def cell(self, number: int, columns: int) -> tuple[int, int]:
        """The row and the column of a panel, in a grid with this many columns."""
        group, level = divmod(number, self.stack)
        return group // columns * self.stack + level, group % columns

    def only(self, number: int) -> Chart:
        """One panel by itself, under the title of its stack."""
        panel, head = self.panels[number], self.panels[number - number % self.stack]
        alone = replace(panel.larger or panel, title=head.title, rate=head.rate, height=1.0)
        aspect = max(self.aspect, 0.6) if panel.larger else self.aspect
        return replace(self, panels=(alone,), stack=1, aspect=aspect)


def keys_of(series: tuple[Series, ...]) -> tuple[Key, ...]:
    return tuple(
        Key(s.name, s.style, line=s.line, markers=s.markers, hollow=s.hollow, weight=s.weight)
        for s in series
    )
