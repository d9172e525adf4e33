"""Has the figures drawn in other processes, called painters.

matplotlib is pure Python at heart. In a thread it would use one core, and would stall the window.
"""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from typing import Any

from workbench.charts.marks import Chart
from workbench.charts.renaming import renamed
from workbench.experiment.study.style import FORMATS, FigureStyle
from workbench.export.numbers import chart_rows
from workbench.export.table_formats import csv_bytes
from workbench.support.child_process import ChildProcess
from workbench.support.errors import InputError
from workbench.support.progress import Progress, Stop
from workbench.support.threads import POLL_SECONDS, core_count
from workbench.support.writing import refuse_existing, write_file

Files = dict[str, bytes]
_MOST_PAINTERS = 4  # each takes some 150 MB


class _Painter(ChildProcess):
    module = f"{__package__}.painter"


def _ask(*request: object) -> Any:
    painter = _Painter.take()
    try:
        answer = painter.ask(*request)
    except ChildProcessError as error:
        raise InputError(f"A figure could not be drawn. {error}") from None
    painter.release()
    if isinstance(answer, Exception):
        raise answer
    return answer


def paint(chart: Chart, style: FigureStyle, formats: Sequence[str]) -> Files:
    """The content of a file for each format."""
    return dict(_ask("render", chart, style, formats))


def without_a_font(texts: Sequence[str]) -> str:
    """The characters that the figures cannot show."""
    return str(_ask("undrawable", texts))


def plotted_numbers(chart: Chart, style: FigureStyle) -> bytes:
    return csv_bytes(chart_rows(renamed(chart, style.names)))


def write_figure(
    chart: Chart, style: FigureStyle, stem: Path, formats: Sequence[str], overwrite: bool = False
) -> list[Path]:
    """Write a file per format, and the plotted numbers as CSV. `stem` is their path less suffix."""
    paths = {kind: stem.with_name(f"{stem.name}.{kind}") for kind in (*formats, "csv")}
    if not overwrite:
        refuse_existing(paths.values())
    contents = paint(chart, style, formats) | {"csv": plotted_numbers(chart, style)}
    for kind, path in paths.items():
        write_file(path, contents[kind])
    return list(paths.values())


class Orders:
    """Figures that are drawn while the caller goes on with other work. Use it with `with`."""

    def __init__(self) -> None:
        self._threads, self._stop = ThreadPoolExecutor(min(core_count(), _MOST_PAINTERS)), Stop()
        self._open: list[tuple[Files, str, Future[Files]]] = []

    def __enter__(self) -> Orders:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        self._threads.shutdown(cancel_futures=True)

    def add(self, files: Files, name: str, chart: Chart, style: FigureStyle) -> None:
        """The figure's files are in `files` after the next `finish`."""
        drawing = self._threads.submit(self._stop.watch, partial(paint, chart, style), FORMATS)
        self._open.append((files, name, drawing))

    def finish(self, progress: Progress) -> None:
        for done, (files, name, drawing) in enumerate(self._open):
            while not wait([drawing], POLL_SECONDS).done:
                progress("Drawing the figures", done, len(self._open))
            files |= {f"{name}.{kind}": file for kind, file in drawing.result().items()}
        self._open.clear()
