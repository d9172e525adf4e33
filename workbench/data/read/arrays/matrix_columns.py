"""The options that name columns, for a matrix with one sample per row."""

from dataclasses import replace

import numpy as np

from workbench.data.columns import Column, Role
from workbench.data.read.arrays.roles import Roles
from workbench.data.read.tables.roles import PREVIEW_ROWS, find_column, find_columns
from workbench.data.recipe import Source
from workbench.support.arrays import Array
from workbench.support.errors import UsageError


def split_off_columns(
    variables: dict[str, Array], source: Source, label: str
) -> tuple[dict[str, Array], Source, tuple[Column, ...]]:
    """Take the label column and the ignored columns out of the matrix among `variables`.

    Returns the new variables, the source that names them, and the matrix's columns. All are as
    they were, with no columns, if `source` names none.
    """
    given = source.labels_variable or ""
    names_column = given not in variables and given.removeprefix("column ").isdecimal()
    if not (names_column or source.ignore_columns):
        return variables, source, ()
    block, *other_blocks = Roles(variables, source, label).blocks()
    matrix = variables.get(block.images)
    if other_blocks or matrix is None or matrix.ndim != 2:
        raise UsageError(f"Columns can be named only in one matrix, and {label} is not one.")
    names = [f"column {number}" for number in range(1, matrix.shape[1] + 1)]
    ignored = find_columns(names, source.ignore_columns, "ignore_columns", label)
    roles, variables = dict.fromkeys(ignored, Role.IGNORED), dict(variables)
    if names_column:
        index = find_column(names, given, "labels_variable", label)
        roles[index], variables[names[index]] = Role.LABEL, matrix[:, index]
        source = replace(source, labels_variable=names[index])
    variables[block.images] = np.delete(matrix, list(roles), axis=1)
    columns = tuple(
        Column(
            index + 1,
            names[index],
            roles.get(index, Role.FEATURE),
            tuple(map("{:g}".format, cells)),
        )
        for index, cells in enumerate(matrix[:PREVIEW_ROWS].T.tolist())
    )
    return variables, source, columns
