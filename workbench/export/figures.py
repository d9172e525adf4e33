"""Chart descriptions as PDF, SVG and PNG: on white, at an exact size, with real text."""

import io
import math
import threading
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.transforms import Affine2D, Bbox

from workbench.charts.marks import Chart, Key
from workbench.charts.renaming import renamed
from workbench.experiment.study.style import MOST_PIXELS, FigureStyle
from workbench.export.fonts import font_families, for_pdf
from workbench.export.frames import PAD, Frame, arrange
from workbench.export.lettering import MUTED, Label, Lettering, typeset
from workbench.export.panels import draw_panel, draw_scale, line_style

_POINTS_PER_MM = 72 / 25.4
_NARROWEST_PANEL = 13  # in font sizes
_SAMPLE, _SAMPLE_GAP, _COLUMN_GAP, _ROW_GAP = 2.4, 0.5, 1.1, 0.35  # of a legend, in font sizes
_PAGE_MM = 220
_LEGEND_SHARE = 0.3  # of the figure's height, at most
_SAVING: dict[str, dict[str, Any]] = {
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
    "png": {"pil_kwargs": {"compress_level": 2}},
}
_lock = threading.Lock()


@contextmanager
def _paper_settings() -> Iterator[None]:
    """matplotlib's settings are global, and the user's own must not reach these figures."""
    settings: dict[Any, Any] = {
        "font.family": font_families(),
        "text.hinting": "no_hinting",  # so that text is as wide in a PNG as it was measured
        "pdf.fonttype": 42,
        "svg.fonttype": "none",
        "svg.hashsalt": "workbench",
        "axes.titley": 1.0,  # spares the search for a place for matplotlib's own titles
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.edgecolor": MUTED,
        "axes.linewidth": 0.6,
    }
    with _lock, matplotlib.rc_context(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # see `fonts.undrawable`
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(settings)
        yield


def _columns(chart: Chart, width: float, font: float) -> int:
    groups = len(chart.panels) // chart.stack
    narrowest = (
        _NARROWEST_PANEL * font * (3 if chart.aspect < 0.28 else 2 if chart.aspect < 0.45 else 1)
    )
    if chart.stack == 1 and width > 2.6 * narrowest:
        narrowest *= 1.3  # with room to spare, fewer and larger panels read better
    most = max(1, min(groups, int(width // narrowest)))
    return math.ceil(groups / math.ceil(groups / most))


def _legend(keys: Sequence[Key], width: float, font: float) -> tuple[list[Artist], float]:
    """At the foot of the figure, in as many columns as fit; and its height."""
    size = font * (0.85 if len(keys) > 4 and width < 35 * font else 1)
    beside = (_SAMPLE + _SAMPLE_GAP + _COLUMN_GAP) * size
    names = [
        typeset(key.name, size, width / (1 + (len(keys) > 4)) - beside - 2 * PAD) for key in keys
    ]
    widest = max(name.width for name in names) + beside
    rows = math.ceil(len(keys) / max(1, int((width - 2 * PAD) // widest)))
    columns = np.array_split(np.arange(len(keys)), math.ceil(len(keys) / rows))
    widths = [max(names[key].width for key in column) + beside for column in columns]
    steps = np.array([max(name.height, size) + _ROW_GAP * size for name in names])
    height = max(steps[column].sum() for column in columns) + 0.5 * size
    x, labels, samples = (width - sum(widths) + _COLUMN_GAP * size) / 2, [], list[Artist]()
    for column, column_width in zip(columns, widths, strict=True):
        for key, end in zip(column.tolist(), steps[column].cumsum(), strict=True):
            y, look = height - end + steps[key] / 2, line_style(keys[key], font)
            along = x + _SAMPLE * size * np.array([0, 0.5, 1])
            samples.append(Line2D(along, [y] * 3, markevery=[1], **look))
            labels.append(Label(names[key], along[-1] + _SAMPLE_GAP * size, y - 0.1 * size, 0))
        x += column_width
    return [*samples, Lettering("legend", labels)], height + 0.5 * font


def _within(label: Label, right: float, top: float) -> Label:
    """A centred label, moved as far as it sticks out of its column or of the figure."""
    half = label.words.width / 2 + PAD
    if label.turned:
        return label._replace(y=max(min(label.y, top - half), half))
    return label._replace(x=max(min(label.x, right - half), half))


def _figure(chart: Chart, style: FigureStyle) -> Figure:
    chart, font, width = renamed(chart, style.names), style.font_size, style.width * _POINTS_PER_MM
    columns = _columns(chart, width, font)
    share = width / columns
    frames = {
        chart.cell(number, columns): Frame(panel, share, font)
        for number, panel in enumerate(chart.panels)
        if not panel.blank
    }
    plot, rows = chart.aspect * (min(share, 38 * font) - 4 * font) + 3 * font, dict[int, float]()
    for (row, _), frame in frames.items():
        rows[row] = max(rows.get(row, 0), frame.wanted_height(plot))
    wanted = sum(rows.values())
    plots = min(wanted, max(_PAGE_MM * _POINTS_PER_MM, 0.72 * wanted))  # squeezed to fit a page
    legend, foot = _legend(chart.legend, width, font) if chart.legend else ([], 0)
    title = typeset(style.title, 1.15 * font, width - 2 * font, bold=True)
    head = (title.height + 2 * PAD) * bool(title.lines)
    height = max(plots + foot, foot / _LEGEND_SHARE) + head
    height = style.height * _POINTS_PER_MM if style.height else height
    arrange(frames, columns, Bbox.from_extents(0, foot, width, height - head))
    figure = Figure((width / 72, height / 72), style.dpi, facecolor="white")
    for (_, column), frame in frames.items():
        titles = [*frame.headings(), frame.x.title(frame.box), frame.y.title(frame.box)]
        titles += [frame.scale.title(frame.bar)] if frame.scale else []
        right = min(max((column + 1) * share, frame.box.x1 + PAD), width)
        draw_panel(figure, frame, [_within(label, right, height) for label in titles])
    for frame in frames.values():
        if frame.scale:
            draw_scale(figure, frame, frame.scale)
    for artist in (*legend, Lettering("title", [Label(title, width / 2, height - PAD, down=0)])):
        artist.set_transform(Affine2D().scale(1 / 72) + figure.dpi_scale_trans)
        figure.add_artist(artist)
    return figure


def render(chart: Chart, style: FigureStyle, formats: Iterable[str]) -> dict[str, bytes]:
    """The content of a file for each format."""
    style.validate_size()
    contents = {}
    with _paper_settings():
        figure = _figure(chart, style)
        # An automatic height is known only now, too late to refuse the whole export.
        dpi = min(style.dpi, int(math.sqrt(MOST_PIXELS / math.prod(figure.get_size_inches()))))
        artists = [*figure.artists, *(artist for axes in figure.axes for artist in axes.artists)]
        texts = [text for each in artists if isinstance(each, Lettering) for text in each.texts]
        for kind in formats:
            file = io.BytesIO()
            with matplotlib.rc_context(for_pdf(texts) if kind == "pdf" else {}):
                figure.savefig(file, format=kind, dpi=dpi, **_SAVING[kind])
            contents[kind] = file.getvalue()
    return contents
