"""Lists of paths and labels: which column says what, and where the files are."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from workbench.data.columns import Role
from workbench.data.database import Finding
from workbench.data.naming import has_image_suffix, some
from workbench.data.read.files.containers import StoredFile
from workbench.data.read.subjects.labels import Labelling, Trust, ranked
from workbench.data.read.tables.formats import get_table_suffix
from workbench.data.read.tables.listed_files import Disk, find_base
from workbench.data.read.tables.name_index import NameIndex
from workbench.data.read.tables.roles import (
    get_stated_roles,
    list_columns,
    parse_labels,
    read_parts,
)
from workbench.data.read.tables.table import NUMBER, Table, as_path, read_table
from workbench.data.read.vocabulary import names_no_people, part_in, part_named
from workbench.data.recipe import Source
from workbench.support.errors import InputError

_MAX_LIST_BYTES = 50 * 10**6
"""A larger table among the images is not searched for their names."""


def names_file(cell: str, directory: Path) -> bool:
    """Return whether `cell` is a path. A date such as 1/2/2020 and `n/a` are none."""
    if has_image_suffix(cell):
        return True
    if "/" in cell:
        return len(cell) > 4 and not all(map(NUMBER.fullmatch, cell.split(" ")[0].split("/")))
    return os.path.isfile(directory / cell)  # noqa: PTH113


def read_list(
    table: Table, path_column: int, source: Source
) -> tuple[dict[str, str], list[Labelling], list[Finding]]:
    """Return each listed image's path by its name, a labelling per column, and unused lines."""
    path, disk = Path(source.path), Disk(bool(source.read_as))
    cells = list(map(as_path, table.get_cells(path_column)))
    probed = [cell for cell in cells if names_file(cell, path.parent)]
    base, dropped = find_base(path, probed, source, disk)
    names = ["/".join(cell.split("/")[dropped:]) or cell for cell in cells]
    files = {name: disk.path(base, name) for name in names if name}
    skipped, seen = list(table.skipped), set()
    for row, name in enumerate(names):
        if name in seen or not name:
            reason = f"{name} is listed above" if name else "it names no file"
            skipped.append(Finding(table.locate_row(row), reason))
        seen.add(name)
    if source.subject_rule or source.per_subject:
        return files, [], skipped
    return files, _find_labellings(table, path_column, names, source), skipped


def label_by_lists(
    names: list[str], files: Sequence[StoredFile], source: Source
) -> list[Labelling]:
    """Return the labellings of the one list among the images, or of one list for each part."""
    index = NameIndex(names)
    found: dict[str, list[Labelling]] = {}
    for file in files:
        is_table = get_table_suffix(file.name) and file.size <= _MAX_LIST_BYTES
        if is_table and (labellings := _read_inner_list(file, names, index, source)):
            found[file.name] = labellings
    found = {name: each for name, each in found.items() if each[0].trust} or found
    labelled = [name for labellings in found.values() for name in labellings[0].subjects]
    if len(set(labelled)) < len(names) / 2:
        return []
    if len(found) == 1:
        return found.popitem()[1]
    parts = {name: _get_part(name) for name in found}
    if len(set(labelled)) < len(labelled) and not all(parts.values()):
        raise InputError(f"{source.path} has several lists: {some(list(found))}. Open one of them.")
    return [
        _merge(same_rank, list(parts.values())) for same_rank in zip(*found.values(), strict=False)
    ]


def _get_part(list_name: str) -> str | None:
    """Return the part of a split that a list's own name, or else its directory, stands for."""
    *directories, name = list_name.split("/")
    return part_in(name) or next(filter(None, map(part_named, reversed(directories))), None)


def _merge(labellings: Sequence[Labelling], list_parts: Sequence[str | None]) -> Labelling:
    subjects: dict[str, str] = {}
    parts: dict[str, str] = {}
    for labelling, part in zip(labellings, list_parts, strict=True):
        subjects |= labelling.subjects
        parts |= dict.fromkeys(labelling.subjects, part) if part else labelling.parts or {}
    first, how = labellings[0], " ".join(labelling.how for labelling in labellings)
    return Labelling(subjects, how, first.answer, first.trust, parts, first.columns)


def _read_inner_list(
    file: StoredFile, names: list[str], index: NameIndex, source: Source
) -> list[Labelling]:
    """Return the labellings of `file`, or none if it is no list of the images called `names`."""
    directory = file.name.rpartition("/")[0]

    def find_image(cell: str) -> str:
        row = index.find(f"{directory}/{cell}") if directory else None
        row = index.find(cell) if row is None else row
        return "" if row is None else names[row]

    if source.read_as and not _is_utf8(file):
        return []
    try:
        table = read_table(file, lambda cell: bool(find_image(cell)))
    except InputError:
        if "label" in file.name.lower() or "metadata" in file.name.lower():
            raise
        return []
    path_column = table.find_file_column(
        lambda cell: has_image_suffix(cell) and bool(find_image(cell))
    )
    if path_column is None:
        path_column = table.find_file_column(lambda cell: bool(find_image(cell)))
    if path_column is None:
        return []
    listed = [find_image(as_path(cell)) for cell in table.get_cells(path_column)]
    return _find_labellings(table, path_column, listed, source)


def _is_utf8(file: StoredFile) -> bool:
    """Version 0.1 passed over any other list."""
    with file.open() as content:
        return "\ufffd" not in content.read().decode(errors="replace")


def _find_labellings(
    table: Table, path_column: int, names: list[str], source: Source
) -> list[Labelling]:
    """Return a labelling for each column that may hold the subjects, the likeliest first."""
    roles = get_stated_roles(table, source) | {path_column: Role.PATH}
    parts = None
    if row_parts := read_parts(table, roles):
        parts = {name: part for name, part in zip(names, row_parts, strict=True) if part}
    is_listed = np.array(list(map(bool, names)))
    is_filled = (table.cells[is_listed] != "").any(axis=0)
    free = [column for column in np.flatnonzero(is_filled).tolist() if column not in roles]

    def make_labelling(labels: list[str], columns: list[int], trust: Trust) -> Labelling:
        subjects = {
            name: label for name, label in zip(names, labels, strict=True) if name and label
        }
        name = table.column_names[columns[0]]
        how, answer = f"Subjects from '{name}' in {table.name}.", {"labels_variable": name}
        if len(columns) > 1:
            how, answer = f"Subjects from the column that is 1 in {table.name}.", {}
        listed = list_columns(table, roles | dict.fromkeys(columns, Role.LABEL), Role.IGNORED)
        return Labelling(subjects, how, answer, trust, parts, listed)

    trusts = {column: Trust.STATED for column, role in roles.items() if role is Role.LABEL}
    if not trusts and (labels := _read_one_hot(table, free)):
        return [make_labelling(labels, free, Trust.STATED)]
    if not trusts and free:
        cells = {
            table.column_names[column]: table.cells[is_listed, column].tolist() for column in free
        }
        trusts = {table.column_names.index(name): trust for name, trust in ranked(cells).items()}
    labellings: list[Labelling] = []
    for column, trust in trusts.items():
        labels = parse_labels(table.get_cells(column), source)
        if not labellings:
            _validate_one_label_per_file(table, names, labels)
        labellings.append(make_labelling(labels, [column], trust))
        if trust is Trust.STATED:
            break
    return labellings


def _read_one_hot(table: Table, columns: list[int]) -> list[str]:
    """Return the heading of each row's one column that is 1, if nearly every row has just one."""
    flags, headings = table.numbers[:, columns], [table.headings[column] for column in columns]
    if len(columns) < 2 or not all(headings) or names_no_people(headings):
        return []
    is_marked_once = (flags == 1).sum(axis=1) == 1
    if not np.isin(np.nan_to_num(flags), (0, 1)).all() or is_marked_once.mean() < 0.9:
        return []
    marked = (flags == 1).argmax(axis=1).tolist()
    return [
        headings[index] if once else "" for index, once in zip(marked, is_marked_once, strict=True)
    ]


def _validate_one_label_per_file(table: Table, names: list[str], labels: list[str]) -> None:
    first_labels: dict[str, str] = {}
    for row, (name, label) in enumerate(zip(names, labels, strict=True)):
        if name and label and first_labels.setdefault(name, label) != label:
            raise InputError(
                f"{table.locate_row(row)}: {name} is {label} here and {first_labels[name]} above. "
                "Remove one of the lines."
            )
