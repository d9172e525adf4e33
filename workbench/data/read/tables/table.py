"""A table as people type it and programs save it: its header, its rows, and any other lines."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import batched, chain, islice

import numpy as np

from workbench.data.database import Finding
from workbench.data.naming import has_image_suffix
from workbench.data.read.files.containers import StoredFile
from workbench.data.read.tables.formats import NumberedRow, read_rows
from workbench.data.read.vocabulary import label_rank
from workbench.support.arrays import Array, Floats
from workbench.support.errors import InputError
from workbench.support.progress import checkpoint

NUMBER = re.compile(r"[-+−]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][-+]?[0-9]+)?")
_TEXT = np.dtypes.StringDType()
_PROBE_ROWS = 200
_PROBE_COLUMNS = 200
_END_COLUMNS = 10
"""A column of files is sought among so many at each end."""
_MIN_PACKED_VALUES = 16


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    headings: list[str]
    """Empty text for a column that has none."""
    cells: Array
    """(rows, columns) text, without surrounding spaces."""
    line_numbers: list[int]
    skipped: list[Finding]
    """The lines that are neither the header nor rows."""

    @cached_property
    def column_names(self) -> list[str]:
        counts = Counter(self.headings)
        return [
            heading if heading and counts[heading] == 1 else f"column {number}"
            for number, heading in enumerate(self.headings, 1)
        ]

    @cached_property
    def numbers(self) -> Floats:
        """(rows, columns) the cells as numbers, with NaN for those that are none."""
        numbers = np.empty(self.cells.shape[::-1])
        for index, cells in enumerate(self.cells.T):
            checkpoint()
            try:
                numbers[index] = cells.astype(float)
            except ValueError:
                numbers[index] = [parse_number(cell) for cell in cells.tolist()]
        numbers[np.isinf(numbers)] = np.nan
        return numbers.T

    @cached_property
    def is_numeric(self) -> list[bool]:
        """For each column, whether most cells that are not empty are numbers."""
        number_counts = np.isfinite(self.numbers).sum(axis=0)
        return (number_counts > (self.cells != "").sum(axis=0) / 2).tolist()

    def get_cells(self, column: int) -> list[str]:
        return self.cells[:, column].tolist()

    def locate_row(self, row: int) -> str:
        return _locate_line(self.name, self.line_numbers[row])

    def find_file_column(self, is_file: Callable[[str], bool], min_share: float = 0) -> int | None:
        """Return the column that names the most files, if over `min_share` of its cells do."""
        rows = self.cells[:_PROBE_ROWS].tolist()
        votes = _count_files(rows, is_file).most_common(1)
        return next((column for column, count in votes if count > min_share * len(rows)), None)


def _locate_line(file_name: str, line_number: int) -> str:
    return f"{file_name}, line {line_number}"


def parse_number(cell: str) -> float:
    """Return the value of `cell`, which may have a decimal comma, or else NaN."""
    return float(cell.replace(",", ".").replace("−", "-")) if NUMBER.fullmatch(cell) else np.nan


def as_path(cell: str) -> str:
    """Return a path as typed on any system, with forward slashes."""
    return cell.replace("\\", "/").removeprefix("./")


def read_table(file: StoredFile, is_file: Callable[[str], bool] = has_image_suffix) -> Table:
    """Read `file`. The rows start at the first with the numbers or files that most rows have."""
    rows = read_rows(file)
    top = list(islice(rows, _PROBE_ROWS))
    if not top:
        raise InputError(f"{file.name} is empty. Download or copy it again.")
    start = 1 if top[0][0] == 0 else _find_first_row([cells for _, cells in top], is_file)
    if start == len(top):
        raise InputError(f"{file.name} has a header and no rows.")
    width = Counter(len(cells) for _, cells in top[start:]).most_common(1)[0][0]
    header = _find_header(top[:start], top[start][1])
    skipped = [
        Finding(_locate_line(file.name, row[0]), "a title or a note above the table")
        for row in top[:start]
        if row is not header
    ]
    headings = _align_headings(header[1] if header else [], top[start][1])
    width = max(width, len(headings))
    blocks, line_numbers = [], []
    for batch in batched(chain(top[start:], rows), _PROBE_ROWS, strict=False):
        checkpoint()
        kept = []
        for number, cells in batch:
            location = _locate_line(file.name, number)
            if header and cells == header[1]:
                skipped.append(Finding(location, "the header again"))
                continue
            if any(cells[width:]) and not cells[0].startswith("#"):
                raise InputError(
                    f"{location}: it has {len(cells):,} cells, and most rows have {width:,}. "
                    "Correct or remove the line. A cell that holds the separator needs double "
                    "quotes."
                )
            kept.append(cells[:width] + [""] * (width - len(cells)))
            line_numbers.append(number)
        blocks.append(np.array(kept, _TEXT).reshape(-1, width))
    headings += [""] * (width - len(headings))
    headings, body = _unpack_columns(headings, np.concatenate(blocks))
    return Table(file.name, headings, body, line_numbers, skipped)


def _count_files(rows: list[list[str]], is_file: Callable[[str], bool]) -> Counter[int]:
    return Counter(
        column
        for cells in rows
        for column in {*range(len(cells))[:_END_COLUMNS], *range(len(cells))[-_END_COLUMNS:]}
        if cells[column] and is_file(as_path(cells[column]))
    )


def _find_first_row(rows: list[list[str]], is_file: Callable[[str], bool]) -> int:
    counts = [sum(map(bool, map(NUMBER.fullmatch, row[:_PROBE_COLUMNS]))) for row in rows]
    usual_count = sorted(counts)[len(counts) // 2]
    for column, count in _count_files(rows, is_file).most_common(1):
        if count > len(rows) / 4 and usual_count < 4:  # A class such as `shirt/top` is no file.
            cells = (as_path(row[column]) if column < len(row) else "" for row in rows)
            return next(index for index, cell in enumerate(cells) if cell and is_file(cell))
    start = next((index for index, count in enumerate(counts) if count > usual_count / 2), 0)
    return start + (start + 1 < len(rows) and _is_numeric_header(rows[start], rows[start + 1 :]))


def _is_numeric_header(cells: list[str], rows_below: list[list[str]]) -> bool:
    """Return whether `cells` number the columns, as pandas does, or have a label's heading."""
    numbers = [cell for cell in cells if NUMBER.fullmatch(cell)]
    has_fractions_below = any(parse_number(cell) % 1 > 0 for cell in rows_below[0])
    if len(numbers) > (1 if has_fractions_below else 7) and numbers[0] in ("0", "1"):
        first = int(numbers[0])
        if numbers == [str(number) for number in range(first, first + len(numbers))]:
            return True
    return any(
        cell.isalpha()
        and len(cell) > 1
        and label_rank(cell) > 0
        and all(row[column : column + 1] != [cell] for row in rows_below)
        for column, cell in enumerate(cells)
    )


def _count_cells(cells: list[str]) -> int:
    """Count `cells` without the empty ones at the end."""
    return max((index + 1 for index, cell in enumerate(cells) if cell), default=0)


def _find_header(rows_above: list[NumberedRow], first_row: list[str]) -> NumberedRow | None:
    """Return the row with the most different cells, among those that are as wide as the table."""
    width = _count_cells(first_row)
    fitting = [
        row
        for row in rows_above
        if _count_cells(row[1]) >= width - 1 and sum(map(bool, row[1])) >= min(width, 2)
    ]
    # A title that spaces split into words may be wider than the table. A header seldom is.
    exact = [row for row in fitting if _count_cells(row[1]) <= width + (row[1][0] == "#")]
    fitting = exact or [row for row in fitting if len(row[1]) <= len(first_row)]
    return max(reversed(fitting), key=lambda row: len(set(row[1]) - {""}), default=None)


def _align_headings(header: list[str], first_row: list[str]) -> list[str]:
    headings = header[: _count_cells(header)]
    if headings and headings[0].startswith("#"):  # As `numpy.savetxt` writes it.
        is_own_cell = headings[0] == "#" and len(headings) > _count_cells(first_row)
        headings = headings[1:] if is_own_cell else [headings[0].lstrip("# "), *headings[1:]]
    if headings and len(header) == _count_cells(first_row) - 1:
        headings = ["", *headings]  # R and CelebA give the column of row names no heading.
    return headings


def _unpack_columns(headings: list[str], cells: Array) -> tuple[list[str], Array]:
    """Turn a column whose cells each hold a whole image or vector into one column per value."""

    def split_values(cell: str) -> list[str]:
        return cell.strip("[]").replace(",", " ").split()

    for column, cell in enumerate(cells[0, :_END_COLUMNS].tolist()):
        values = split_values(cell)
        if len(values) >= _MIN_PACKED_VALUES and all(map(NUMBER.fullmatch, values)):
            unpacked = np.full((len(cells), len(values)), "", _TEXT)
            for row, packed in enumerate(cells[:, column].tolist()):
                with suppress(ValueError):  # A row of another length stays empty, and is reported.
                    unpacked[row] = np.reshape(split_values(packed), len(values))
            names = [f"{headings[column] or 'value'}_{n}" for n in range(1, len(values) + 1)]
            headings = [*headings[:column], *names, *headings[column + 1 :]]
            return headings, np.hstack([cells[:, :column], unpacked, cells[:, column + 1 :]])
    return headings, cells
