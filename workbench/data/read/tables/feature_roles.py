"""Which column of a table of features has the labels, and which columns are no features."""

import re
from itertools import product

import numpy as np

from workbench.data.columns import Role
from workbench.data.naming import grouping, words
from workbench.data.problems import AmbiguousError
from workbench.data.read.arrays.axes import Samples, find_stride
from workbench.data.read.tables.roles import get_stated_roles, list_columns
from workbench.data.read.tables.table import Table
from workbench.data.read.vocabulary import label_rank
from workbench.data.recipe import Source

_IDENTIFIER = re.compile(
    r"(\w+ )?(id|idx|uid)( no| number)?|(row |sample )?index"
    r"|(sample|row|case|image|record)( code)?( no| number)?"
    r"|(serial|line|obs|observation)( no| number)?"
    r"|key|no|nr|rowid|unnamed \d+|index level \d+|fold"
)
_CLASS = re.compile(r"species|category|categories|diagnosis|outcome|variety|cultivar|digit")
_MIN_COUNTED_ROWS = 8
_MIN_PIXELS = 20


def assign_roles(table: Table, source: Source, has_other_labels: bool) -> dict[int, Role]:
    """Return the role of each column that is not a feature.

    The rules, in order:

    1. The options of `source` hold, and a column of `train` and `test` is the split.
    2. The label is the one column that a heading calls so. Failing that, it is the one column that
       could be: text that repeats or, with no header, whole numbers that repeat at either end.
       Two candidates, or none, make a question, unless `has_other_labels`.
    3. Text, identifiers, row numbers, and other columns of labels are ignored.
    """
    stated = get_stated_roles(table, source)
    free = [column for column in range(len(table.headings)) if column not in stated]
    numeric = [column for column in free if table.is_numeric[column]]
    pixels = _find_pixel_columns(table, numeric)
    counters = [c for c in {*numeric[:2], *numeric[-1:]} - pixels if _is_counter(table, c)]
    identifiers = [c for c in free if _IDENTIFIER.fullmatch(" ".join(words(table.headings[c])))]
    identifiers = [column for column in identifiers if not _has_fractions(table, column)]
    named = [column for column in free if _is_label_heading(table.headings[column])]
    named = [column for column in named if _could_be_label(table, column, min_share=0.2)]
    ignored = {*free} - {*numeric} | {*counters, *identifiers, *named}
    roles = dict.fromkeys(ignored, Role.IGNORED) | stated
    if Role.LABEL in stated.values():
        return roles

    texts = [c for c in free if not table.is_numeric[c] and _could_be_label(table, c)]
    features = [column for column in numeric if column not in ignored]
    ends = [
        c for c in sorted({*features[:1], *features[-1:]} - pixels) if _could_be_label(table, c)
    ]
    candidates = [column for column in named if column not in identifiers]
    is_coordinate = [table.headings[c] for c in candidates] == ["y"] and "x" in table.headings
    if (is_coordinate or not candidates) and not has_other_labels:
        candidates = list(dict.fromkeys(named + texts + ends))
    groupings = {tuple(grouping(table.get_cells(column))) for column in candidates}
    has_header = any(heading and not heading.isdecimal() for heading in table.headings)
    if len(groupings) == 1 and (named or texts or not has_header):
        label = next((column for column in candidates if column in texts), candidates[0])
        return roles | {label: Role.LABEL}
    if has_other_labels or not (candidates or has_header):
        return roles
    names = [table.column_names[column] for column in candidates or (free[:1] + free[-1:])]
    cause = f"{table.name} has no column that is headed as the labels. Name it"
    if len(groupings) > 1:
        cause = f"{table.name} has several columns that could be the labels. Name one"
    question = AmbiguousError(cause, "labels_variable", names)
    question.columns = list_columns(table, roles, Role.FEATURE)
    raise question


def _is_label_heading(heading: str) -> bool:
    """Return whether `heading` names labels. `lab_1` and `target_size` name features."""
    said = [word for word in words(heading) if word not in ("true", "no", "number", "code")]
    is_label_word = [label_rank(word) > 0 or bool(_CLASS.fullmatch(word)) for word in said]
    return bool(said) and all(is_label_word)


def _has_fractions(table: Table, column: int) -> bool:
    return table.is_numeric[column] and bool((np.nan_to_num(table.numbers[:, column]) % 1).any())


def _could_be_label(table: Table, column: int, min_share: float = 0.75) -> bool:
    """Return whether `column` has several whole values, which over `min_share` of rows share."""
    if _has_fractions(table, column):
        return False
    cells = table.get_cells(column)
    counts = np.bincount(grouping(cell for cell in cells if cell))
    return len(counts) > 1 and int(counts[counts > 1].sum()) > min_share * len(cells)


def _is_counter(table: Table, column: int) -> bool:
    """Return whether `column` counts the rows, or is an unheaded one of identifiers."""
    values = table.numbers[:, column]
    values = values[np.isfinite(values)]
    if len(values) < _MIN_COUNTED_ROWS or (values % 1).any():
        return False
    if not table.headings[column] and not any(table.is_numeric[:column]):
        # Under a header it is an index, which repeats where tables were concatenated.
        return len(np.unique(values)) > (0.3 if any(table.headings) else 0.9) * len(values)
    if table.headings[column]:  # Other rising numbers under a heading may be a sorted feature.
        return values[0] in (0, 1) and bool((np.diff(values) == 1).all())
    return bool((np.diff(values) > 0).all())


def _find_pixel_columns(table: Table, numeric: list[int]) -> set[int]:
    """Return the run of `numeric` columns that makes pictures, with at most two left at each end.

    Runs of one length all have a stride, but a label left at an end is unlike its neighbour.
    """
    rows = np.nan_to_num(table.numbers[:: len(table.cells) // 200 + 1, numeric])
    edge_steps = {}
    for before, after in product(range(3), repeat=2) if len(numeric) >= _MIN_PIXELS else ():
        run = rows[:, before : len(numeric) - after]
        if find_stride(Samples(run).probe())[1]:
            edge_steps[before, after] = abs(run[:, [0, -1]] - run[:, [1, -2]]).mean()
    if not edge_steps:
        return set()
    before, after = min(edge_steps, key=lambda ends: edge_steps[ends])
    return set(numeric[before : len(numeric) - after])
