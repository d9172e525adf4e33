"""What lists and tables of features share: columns that the user names, the split, and labels."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from workbench.data.columns import Column, Role
from workbench.data.problems import AmbiguousError
from workbench.data.read.tables.table import NUMBER, Table, parse_number
from workbench.data.read.vocabulary import TEST, TRAINING, part_in, part_named
from workbench.data.recipe import Source
from workbench.support.errors import InputError

PREVIEW_ROWS = 8
_NO_VALUE = re.compile(r"|\?|-+|\.|#?n/a|#[A-Z/0]+[!?]|<na>", re.I)
_NO_NUMBER = re.compile(r"na|nan|null|none|[-+]?inf(inity)?", re.I)


def is_missing_number(cell: str) -> bool:
    return bool(_NO_VALUE.fullmatch(cell) or _NO_NUMBER.fullmatch(cell))


def parse_labels(cells: Sequence[str], source: Source) -> list[str]:
    """Return `cells` as labels, with empty text for a missing one.

    Null, None, NA and Nan are names, unless all the other labels are numbers.
    """
    distinct = set(cells)
    names = {cell for cell in distinct if not is_missing_number(cell)}
    has_only_numbers = bool(names) and all(map(NUMBER.fullmatch, names))
    if not (source.read_as or has_only_numbers):
        names = {cell for cell in distinct if not _NO_VALUE.fullmatch(cell)}
    labels = {cell: _normalize_label(cell) if cell in names else "" for cell in distinct}
    return [labels[cell] for cell in cells]


def _normalize_label(cell: str) -> str:
    if re.fullmatch(r"[-+]?[0-9]+[.,][0-9]+([eE][-+]?[0-9]+)?", cell):  # 3.0 and 3.00e+00 are 3.
        value = parse_number(cell)
        return str(int(value)) if value.is_integer() else cell
    return unicodedata.normalize("NFC", " ".join(cell.split()))


def find_column(names: Sequence[str], given: str, option: str, file_name: str) -> int:
    """Return the index among the column `names` of `given`: a name in any case, or a number."""
    if (number := given.removeprefix("column ")).isdecimal() and 1 <= int(number) <= len(names):
        return int(number) - 1  # Before the names, since headings such as 0, 1, 2 count from 0.
    for matches in ([n == given for n in names], [n.casefold() == given.casefold() for n in names]):
        if any(matches):
            return matches.index(True)
    cause = f"{file_name} has {len(names):,} columns, and none is '{given}'. Name one"
    raise AmbiguousError(cause, option, dict.fromkeys([*names[:3], *names[-3:]]))


def find_columns(names: Sequence[str], given: str | None, option: str, file_name: str) -> list[int]:
    """Return the indices of the columns that `given` lists by name, number or range."""
    indices: list[int] = []
    items = [given] if given in names else [item.strip() for item in (given or "").split(",")]
    for item in filter(None, items):
        ends = item.split("-") if re.fullmatch("[0-9]+-[0-9]+", item) else [item, item]
        first, last = (find_column(names, end, option, file_name) for end in ends)
        indices += range(first, last + 1)
    return indices


def get_stated_roles(table: Table, source: Source) -> dict[int, Role]:
    """Return the roles that the options of `source` give, and that of a column with the split."""
    roles: dict[int, Role] = {}
    for option, role in (("keep_columns", Role.FEATURE), ("ignore_columns", Role.IGNORED)):
        indices = find_columns(table.column_names, getattr(source, option), option, table.name)
        roles |= dict.fromkeys(indices, role)
    if given := source.labels_variable:
        roles[find_column(table.column_names, given, "labels_variable", table.name)] = Role.LABEL
    for column, heading in enumerate(table.headings):
        may_be_split = not table.is_numeric[column] or part_in(heading)
        if column not in roles and may_be_split and _to_parts(table, column):
            return roles | {column: Role.SPLIT}
    return roles


def _to_parts(table: Table, column: int) -> list[str | None] | None:
    """Read a column of `train` and `test`, or of flags under a heading such as `is_test`."""
    cells = table.get_cells(column)
    meanings = [{cell: part_named(cell) for cell in set(cells)}]
    if part := part_in(table.headings[column]):
        yes, no = (TRAINING, TEST) if part == TRAINING else (TEST, TRAINING)
        flags = {"1": yes, "true": yes, "yes": yes, "0": no, "false": no, "no": no}
        meanings.append({cell: flags.get(cell.lower()) for cell in set(cells)})
    for meaning in meanings:
        parts = [meaning[cell] for cell in cells]
        if parts.count(None) < len(parts) / 2 and {TRAINING, TEST} & set(parts):
            return parts
    return None


def read_parts(table: Table, roles: Mapping[int, Role]) -> list[str | None] | None:
    """Return each row's part of the table's own split, or None if no column has that role."""
    column = next((column for column, role in roles.items() if role is Role.SPLIT), None)
    if column is None or not (parts := _to_parts(table, column)):
        return None
    for row, (cell, part) in enumerate(zip(table.get_cells(column), parts, strict=True)):
        if cell and not part:
            raise InputError(f"{table.locate_row(row)}: '{cell}' should be train or test.")
    return parts


def list_columns(table: Table, roles: Mapping[int, Role], default: Role) -> tuple[Column, ...]:
    """Return each column that is not empty, with its role in `roles` or else the `default` one."""
    first_cells = table.cells[:PREVIEW_ROWS].T.tolist()
    is_filled = (table.cells != "").any(axis=0)
    return tuple(
        Column(index + 1, name, roles.get(index, default), tuple(first_cells[index]))
        for index, name in enumerate(table.column_names)
        if is_filled[index] or table.headings[index]
    )
