"""The rows of a table as text, whatever its file format. Libraries are imported on first use."""

import csv
import gzip
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice
from pathlib import PurePath
from typing import Any

from workbench.data.naming import has_image_suffix, some
from workbench.data.problems import check_limit, reading
from workbench.data.read.files.containers import StoredFile
from workbench.data.read.text import to_text
from workbench.data.read.vocabulary import part_named
from workbench.support.errors import InputError

type NumberedRow = tuple[int, list[str]]
"""A line's number, from 1, and its cells. A header that the format states has the number 0."""

MAX_TABLE_BYTES = 10**9
MAX_CELLS = 2 * 10**8
SPREADSHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_JSON_SUFFIXES = (".jsonl", ".ndjson")
_TABLE_SUFFIXES = (
    *(".txt", ".csv", ".tsv", ".tab", ".dat", ".data", ".lst", ".list"),
    *(".arff", ".libsvm", ".svm", ".parquet", *_JSON_SUFFIXES, *SPREADSHEET_SUFFIXES),
)
_PROBE_LINES = 200
_LIBSVM_LINE = re.compile(r"\s*[-+.\d]+(\s+\d+:[-+.\deE]+)+\s*(#.*)?")
_ARFF_ATTRIBUTE = re.compile(r"""\s*@attribute\s+(?:'([^']*)'|"([^"]*)"|([^\s{]+))""", re.I)
_SPACED_DECIMAL_COMMA = re.compile(r"(?<!\S)[-+]?[0-9]+,[0-9]+(?!\S)")
_QUOTED = re.compile(r'"[^"]*"')


def get_table_suffix(name: str) -> str:
    """Return the suffix of `name` less any `.gz`, or empty text if it is not that of a table."""
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    return suffix if suffix in _TABLE_SUFFIXES else ""


def read_rows(file: StoredFile) -> Iterator[NumberedRow]:
    """Yield each row of `file` that is not empty, with no spaces around its cells."""
    check_limit(file.name, file.size, MAX_TABLE_BYTES, "bytes for a table")
    cell_count = 0
    with reading(file.name, "table"):
        for number, cells in _parse_rows(file):
            cell_count += len(cells)
            check_limit(file.name, cell_count, MAX_CELLS, "cells or more")
            stripped = list(map(str.strip, cells))
            if any(stripped):
                yield number, stripped


def _parse_rows(file: StoredFile) -> Iterable[NumberedRow]:
    with file.open() as opened:
        content = opened.read()
    if content.startswith(b"\x1f\x8b"):
        content = gzip.open(BytesIO(content)).read(MAX_TABLE_BYTES + 1)  # noqa: SIM115
        check_limit(file.name, len(content), MAX_TABLE_BYTES, "bytes or more when unpacked")
    suffix = get_table_suffix(file.name)
    if suffix == ".parquet":
        return _parse_parquet(content, file.name)
    if suffix in SPREADSHEET_SUFFIXES and not content[:200].isascii():
        return _parse_spreadsheet(content, file.name)
    try:
        text = to_text(content)
    except ValueError:
        raise InputError(
            f"{file.name} is no text. If it is a table, save it as UTF-8 CSV. A database is a "
            "folder, an archive, a table, or a .mat, .npy or .npz file."
        ) from None
    lines = text.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    probe = list(islice(filter(str.strip, lines), _PROBE_LINES))
    if suffix in _JSON_SUFFIXES:
        return _flatten((n, json.loads(line)) for n, line in enumerate(lines, 1) if line.strip())
    if suffix == ".arff":
        return _parse_arff(lines, file.name)
    if sum(bool(_LIBSVM_LINE.fullmatch(line)) for line in probe) > len(probe) / 2:
        return _parse_libsvm(text, file.name)
    return _parse_delimited(lines, _find_delimiter(probe))


def _find_delimiter(lines: list[str]) -> str:
    """Return the first delimiter that most `lines` have. Commas come last: they may be decimal."""
    lines = [_QUOTED.sub("x", line).strip(" \t;|,") for line in lines]
    lines = list(filter(None, lines))
    has_decimal_commas = all(len(_SPACED_DECIMAL_COMMA.findall(line)) > 1 for line in lines[-3:])
    for delimiter in "\t;|" if has_decimal_commas else "\t;|,":
        if sum(delimiter in line for line in lines) > len(lines) / 2:
            return delimiter
    return " "


def _parse_delimited(lines: list[str], delimiter: str) -> Iterator[NumberedRow]:
    csv.field_size_limit(MAX_TABLE_BYTES)  # One cell may hold a whole image.
    if delimiter == " ":
        lines = [" ".join(line.strip(" \t;|,").split()) for line in lines]
    reader = csv.reader((f"{line}\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    number = 0
    for cells in reader:
        spans_lines = reader.line_num > number + 1
        if spans_lines and any(delimiter in cell.partition("\n")[2] for cell in cells):
            raise ValueError(f"a double quote in line {number + 1} is not closed in that line")
        number = reader.line_num
        yield number, _rejoin_path(cells) if delimiter == " " else cells


def _rejoin_path(cells: list[str]) -> list[str]:
    """Rejoin a path that has spaces and no quotes. Its label is after it, or is the first cell."""
    end = next((n + 1 for n, cell in enumerate(cells[:20]) if has_image_suffix(cell)), 0)
    if end < 2:
        return cells
    label_follows = not all(map(part_named, cells[end:]))
    start = 0 if label_follows or re.search(r"[/\\]", cells[0]) else 1
    while start < end - 1 and (cells[start].isdigit() or part_named(cells[start])):
        start += 1
    return [*cells[:start], " ".join(cells[start:end]), *cells[end:]]


def _format_cell(value: object) -> str:
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _flatten(records: Iterable[tuple[int, dict[str, Any]]]) -> Iterator[NumberedRow]:
    """Yield a header and the rows of `records`. A list becomes columns `name_1`, `name_2`, ..."""
    indices: dict[str, int] = {}
    rows = []
    for number, record in records:
        cells = {}
        for key, value in record.items():
            values = {key: value}
            if isinstance(value, list):
                values = {f"{key}_{position}": item for position, item in enumerate(value, 1)}
            for name, item in values.items():
                cells[indices.setdefault(name, len(indices))] = _format_cell(item)
        rows.append((number, [cells.get(index, "") for index in range(len(indices))]))
    yield 0, list(indices)
    yield from rows


def _parse_parquet(content: bytes, name: str) -> Iterator[NumberedRow]:
    from pyarrow.parquet import ParquetFile

    file = ParquetFile(BytesIO(content))
    check_limit(name, file.metadata.num_rows * file.metadata.num_columns, MAX_CELLS, "cells")
    if any(file.schema.column(n).path.endswith(".bytes") for n in range(len(file.schema))):
        raise InputError(f"{name} holds encoded images. Save them in one folder per class.")
    records = (record for batch in file.iter_batches(256) for record in batch.to_pylist())
    return _flatten(enumerate(records, 1))


def _parse_spreadsheet(content: bytes, name: str) -> Iterator[NumberedRow]:
    from python_calamine import CalamineWorkbook

    with CalamineWorkbook.from_filelike(BytesIO(content)) as workbook:
        sheets = [
            workbook.get_sheet_by_name(title, load_merged_cells=False)
            for title in workbook.sheet_names
        ]
    filled = [sheet for sheet in sheets if sheet.height > 1 and sheet.width > 1]
    if len(filled) > 1:
        titles = some([sheet.name for sheet in filled])
        raise InputError(
            f"{name} has several tables: {titles}. Save one sheet in a file of its own."
        )
    for number, row in enumerate((filled or sheets)[0].to_python(skip_empty_area=False), 1):
        yield number, list(map(_format_cell, row))


def _parse_arff(lines: list[str], name: str) -> Iterator[NumberedRow]:
    """Yield the attributes and the data, which is CSV. SciPy's reader refuses text attributes."""
    start = next((n for n, line in enumerate(lines, 1) if line.strip().lower() == "@data"), 0)
    attributes = filter(None, map(_ARFF_ATTRIBUTE.match, lines[:start]))
    body = ["" if line.lstrip().startswith("%") else line for line in lines[start:]]
    if not start or any(line.lstrip().startswith("{") for line in body):
        raise InputError(f"{name} is sparse ARFF, or has no @data line. Save it as dense ARFF.")
    yield 0, ["".join(found.groups("")) for found in attributes]
    quotes = Counter(re.findall("['\"]", "".join(body[:_PROBE_LINES])))
    quote = '"' if quotes['"'] > quotes["'"] else "'"
    reader = csv.reader(body, quotechar=quote, escapechar="\\", skipinitialspace=True)
    for cells in reader:
        yield start + reader.line_num, cells


def _parse_libsvm(text: str, name: str) -> Iterator[NumberedRow]:
    from sklearn.datasets import load_svmlight_file

    features, labels = load_svmlight_file(BytesIO(text.encode()))
    check_limit(name, features.shape[0] * features.shape[1], MAX_CELLS, "cells")
    yield 0, ["label", *(f"feature_{number}" for number in range(1, features.shape[1] + 1))]
    for index, label in enumerate(labels.tolist()):
        values = features[[index]].toarray()[0].tolist()
        yield index + 1, list(map(_format_cell, [label, *values]))
