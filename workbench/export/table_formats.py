"""Tables as text of every kind. In each, users' text stays text."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from workbench.charts.table import Field, Row, Table
from workbench.experiment.study.style import FigureStyle
from workbench.export.latex import latex
from workbench.support.wording import one_line

_FORMULA_STARTS = ("=", "+", "-", "@")


def _inert(value: object) -> object:
    """An apostrophe makes a spreadsheet take as text what it would otherwise run."""
    if isinstance(value, str) and value.lstrip().startswith(_FORMULA_STARTS):
        return "'" + value
    return value


def delimited(rows: Iterable[Sequence[object]], delimiter: str = ",") -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerows([_inert(value) for value in row] for row in rows)
    return text.getvalue()


def csv_bytes(rows: Iterable[Sequence[object]]) -> bytes:
    """Excel reads UTF-8 only after a byte-order mark, which plain ASCII does without."""
    text = delimited(rows)
    return text.encode("ascii" if text.isascii() else "utf-8-sig", "backslashreplace")


def spreadsheet_rows(table: Table) -> list[list[object]]:
    """The table with numbers as numbers: a column of means, then one of deviations, for each k."""

    def spread_out(field: Field) -> list[object]:
        if field.cell is not None:
            return [field.text if field.cell.mean is None else field.cell.mean, field.cell.sd]
        if field.values:
            return list(field.values)
        # A spreadsheet would read 1/7/0 as a date.
        return [field.text.replace("/", " | ") if field.mark == "record" else field.text]

    side, *columns = table.columns
    sheet: list[Sequence[object]] = [["Method", *(field.text for field in side[1:])]]
    for top, *fields in columns:
        parts = list(zip_longest(*map(spread_out, fields)))
        second = " sd" if fields[0].cell else " features"
        ends = (" mean" * bool(fields[0].cell), second)
        sheet += [[top.in_full + end, *part] for end, part in zip(ends, parts, strict=False)]
    return [list(row) for row in zip(*sheet, strict=True)]


def _plain(field: Field) -> str:
    return one_line(field.text) + (field.sign + "*" * (field.mark == "best") or " ")


def _plain_block(table: Table) -> str:
    rows = [[one_line(row[0].in_full), *map(_plain, row[1:])] for row in table.rows]
    widths, start, above = [max(map(len, column)) for column in zip(*rows, strict=True)], 0, []
    for name, span in table.groups:
        start, title = start + span, one_line(name)
        room = sum(widths[start - span : start]) + 2 * (span - 1)
        widths[start - 1] += max(len(title) - room, 0)
        above.append(
            f" {title} ".center(room, "-") if 0 < len(title) < room - 3 else title.center(room)
        )
    lines = (
        "  ".join(
            [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:], strict=True)]
        ).rstrip()
        for row in rows
    )
    return "\n".join([*["  ".join(above).rstrip()] * bool(above), *lines])


def plain_text(table: Table, room: int = 100) -> str:
    """In blocks of at most `room` characters across, if it is wider."""

    def width(column: Row) -> int:
        return max(len(_plain(field)) for field in column) + 2

    best = " * Best." * any(field.mark == "best" for row in table.rows for field in row)
    remarks = "\n".join(map(one_line, (table.legend + best, *table.notes)))
    parts = (one_line(table.conclusion), *map(_plain_block, table.blocks(width, room)), remarks)
    return "\n\n".join(filter(None, parts)) + "\n"


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|$&#~!])", r"\\\1", one_line(text))


def markdown(table: Table) -> str:
    def show(field: Field) -> str:
        text = _markdown_text(field.in_full)
        return (f"**{text}**" if field.mark == "best" else text) + field.sign

    heading, *body = (" | ".join(map(show, row)) for row in table.rows)
    rule = " | ".join([":--", *["--:"] * (len(table.rows[0]) - 1)])
    lines = [f"| {line} |" for line in (heading, rule, *body)]
    remarks = (f"\n{_markdown_text(note)}" for note in (table.legend, *table.notes))
    above = [_markdown_text(table.conclusion), ""] * bool(table.conclusion)
    return "\n".join([*above, *lines, *remarks]) + "\n"


def table_file(table: Table, suffix: str, style: FigureStyle, label: str) -> bytes:
    """The content of a .csv, .md or .tex file. `label` is what LaTeX refers to it by."""
    if suffix == ".csv":
        return csv_bytes(spreadsheet_rows(table))
    table = table.turned(style.transpose)
    text = latex(table, label, style.latex_names) if suffix == ".tex" else markdown(table)
    return text.encode(errors="backslashreplace")
