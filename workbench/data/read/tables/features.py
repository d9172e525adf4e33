"""A table with a row of features or pixels per sample, as a source's images."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from workbench.data.columns import Role, describe_roles
from workbench.data.database import Finding, Report
from workbench.data.naming import grouping, natural_key, some
from workbench.data.problems import AmbiguousError
from workbench.data.read.arrays.axes import Samples, in_grey
from workbench.data.read.arrays.from_arrays import make_unlabelled_rows
from workbench.data.read.arrays.label_files import read_label_files
from workbench.data.read.arrays.layout import upright
from workbench.data.read.files.containers import StoredFile
from workbench.data.read.source_images import SourceImages
from workbench.data.read.subjects.check import Witness
from workbench.data.read.subjects.labels import Labelling, as_text, label_vector
from workbench.data.read.tables.feature_roles import assign_roles
from workbench.data.read.tables.roles import (
    get_stated_roles,
    is_missing_number,
    list_columns,
    parse_labels,
    read_parts,
)
from workbench.data.read.tables.table import Table
from workbench.data.read.vocabulary import label_rank
from workbench.data.recipe import Source
from workbench.support.arrays import Mask
from workbench.support.errors import InputError
from workbench.support.options import mention
from workbench.support.wording import counted

_SUMMARY = re.compile(r"(grand )?totals?|sum|mean|average|median|std|sd", re.I)
_MAX_SUMMARY_ROWS = 3
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def read_features(table: Table, source: Source, label_files: Sequence[StoredFile]) -> SourceImages:
    """Return the samples of `table`. If it has no labels, those of `label_files` are used."""
    roles = assign_roles(table, source, has_other_labels=bool(label_files or source.per_subject))
    labels, how, answer = _read_labels(table, roles, source, label_files)
    features = [column for column in range(len(table.headings)) if column not in roles]
    features += [column for column, role in roles.items() if role is Role.FEATURE]
    copies = _find_label_copies(table, features, labels) - get_stated_roles(table, source).keys()
    for column in copies:  # Under any other heading, it may be a very good feature.
        if not table.headings[column].strip("0123456789") or label_rank(table.headings[column]) > 0:
            roles[column] = Role.IGNORED
            features.remove(column)
    columns = list_columns(table, roles, Role.FEATURE)
    if not features:
        raise InputError(
            f"{table.name} has no column of numbers to learn from, and names no image files. "
            f"{describe_roles(columns)} Encode categories as numbers."
        )
    left_out = _find_unusable_rows(table, features, labels)
    is_kept = np.array([row not in left_out for row in range(len(table.cells))])
    if not is_kept.any() or (left_out and source.per_subject):
        row, reason = next(iter(left_out.items()))
        raise InputError(
            f"{table.locate_row(row)}: {reason}, so the table cannot be read. Correct it, or leave "
            f"that column out with {mention('ignore_columns')}."
        )
    _validate_numbers(table, features, is_kept)

    ordered = _order_features(table, features)
    samples = Samples(table.numbers[np.ix_(is_kept, ordered)])
    layout = upright([samples if source.shape else in_grey(samples)], source, table.name, False)
    rows = make_unlabelled_rows(table.name, layout.images(layout.samples.all()))
    witness = Witness(source, rows.names, rows.images, rows.thumbnails)
    try:
        if labels:
            subjects = dict(zip(rows.names, compress(labels, is_kept), strict=True))
            labelling = witness.checked(Labelling(subjects, how, answer))
        else:
            cause = (
                f"has {len(rows.names):,} rows and no labels. If a column has them, name it with "
                f"{mention('labels_variable')}"
            )
            labelling = witness.checked(witness.runs(rows.names, cause))
    except AmbiguousError as question:
        question.columns = columns
        raise

    understood = [describe_roles(columns), labelling.how, layout.words]
    is_rising = (np.diff(samples.view, axis=0) > 0).all(axis=0) & (len(samples) > 2)
    doubts = {
        "only rises, like a row number": list(compress(ordered, is_rising)),
        "has one value for each class": [column for column in ordered if column in copies],
    }
    for doubt, doubtful in doubts.items():
        if names := [table.column_names[column] for column in doubtful]:
            advice = f"If it is no feature, leave it out with {mention('ignore_columns')}."
            understood.append(f"Check {some(names)}: it {doubt}. {advice}")
    if left_out:
        understood.append(f"Left out {counted(len(left_out), 'row')}, listed under Skipped.")
    skipped = [Finding(table.locate_row(row), reason) for row, reason in sorted(left_out.items())]
    parts = read_parts(table, roles)
    return replace(
        rows,
        labels=list(labelling.subjects.values()),
        parts=parts and list(compress(parts, is_kept)),
        report=Report((*table.skipped, *skipped), understood=tuple(understood), columns=columns),
        answers=labelling.answer | layout.answer,
    )


def _read_labels(
    table: Table, roles: dict[int, Role], source: Source, label_files: Sequence[StoredFile]
) -> tuple[list[str], str, dict[str, str]]:
    """Return each row's label, a sentence on where they are from, and the option that says so."""
    column = next((column for column, role in roles.items() if role is Role.LABEL), None)
    if source.per_subject:
        if column is not None:
            roles[column] = Role.IGNORED
        return [], "", {}
    if column is not None:
        name, labels = table.column_names[column], parse_labels(table.get_cells(column), source)
        return labels, f"Labels from '{name}'.", {"labels_variable": name}
    if not label_files:
        return [], "", {}
    row_count = len(table.cells)
    for name, values in read_label_files(label_files, {row_count}).items():
        if (vector := label_vector(values)) is not None and len(vector) == row_count:
            return as_text(vector, name), f"Labels from {label_files[0].name}.", {}
    raise InputError(
        f"{label_files[0].name} does not have one label for each of the {row_count:,} rows of "
        f"{table.name}."
    )


def _find_label_copies(table: Table, features: list[int], labels: list[str]) -> set[int]:
    """Return the columns among `features` that only number the classes again."""
    if not labels:
        return set()
    ids = np.array(grouping(labels))
    _, first_rows = np.unique(ids, return_index=True)
    per_class = table.numbers[first_rows]
    is_constant = (table.numbers == per_class[ids]).all(axis=0)
    return {
        column
        for column in features
        if is_constant[column] and len(set(per_class[:, column])) == len(first_rows) < len(ids)
    }


def _find_unusable_rows(table: Table, features: list[int], labels: list[str]) -> dict[int, str]:
    """Return the rows to leave out, each with the reason."""
    reasons = {}
    is_nan = np.isnan(table.numbers)[:, features]
    for row in np.flatnonzero(is_nan.any(axis=1)).tolist():
        for column in compress(features, is_nan[row]):
            if is_missing_number(table.cells[row, column]):
                reasons[row] = f"it has no value for '{table.column_names[column]}'"
                break
    reasons |= {row: "it has no label" for row, label in enumerate(labels) if not label}
    for row in range(len(table.cells))[-_MAX_SUMMARY_ROWS:]:
        for column, cell in enumerate(table.cells[row].tolist()):
            if _SUMMARY.fullmatch(cell) and table.get_cells(column).count(cell) == 1:
                reasons[row] = f"it is a summary row, marked '{cell}'"
    return reasons


def _validate_numbers(table: Table, features: list[int], is_kept: Mask) -> None:
    """Refuse a cell of `features` that is no number, or whose comma may separate thousands."""
    kept_rows = np.flatnonzero(is_kept)

    def refuse(row: int, index: int, problem: str) -> InputError:
        row, column = int(kept_rows[row]), features[index]
        return InputError(
            f"{table.locate_row(row)}: '{table.cells[row, column]}' in "
            f"'{table.column_names[column]}' {problem}. Write plain numbers, such as 1234.5, or "
            f"leave the column out with {mention('ignore_columns')}."
        )

    for row, index in np.argwhere(np.isnan(table.numbers[np.ix_(is_kept, features)]))[:1].tolist():
        raise refuse(row, index, "is no number")
    has_comma = (np.strings.find(table.cells, ",") >= 0)[np.ix_(is_kept, features)]
    if has_comma.any():
        cells = table.cells[np.ix_(is_kept, features)]
        has_points = (np.strings.find(cells, ".") >= 0).any()
        if has_points or all(map(_THOUSANDS.fullmatch, cells[has_comma].tolist())):
            row, index = np.argwhere(has_comma)[0].tolist()
            raise refuse(row, index, "has a comma that may be decimal or may separate thousands")


def _order_features(table: Table, features: list[int]) -> list[int]:
    """Return `features` in the table's order, unless that is p1, p10, p100 of headings as text."""
    headings = [table.headings[column] for column in sorted(features)]
    is_series = len({re.sub("[0-9]+", "#", heading) for heading in headings}) == 1
    if is_series and headings == sorted(headings):
        return sorted(features, key=lambda column: (natural_key(table.headings[column]), column))
    return sorted(features)
