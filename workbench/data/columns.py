"""The columns of a table, each with the role that it was given."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum

from workbench.data.naming import some


class Role(StrEnum):
    FEATURE = "feature"
    LABEL = "label"
    PATH = "path"
    SPLIT = "split"
    IGNORED = "ignored"


@dataclass(frozen=True)
class Column:
    number: int
    """Its position in the table, from 1."""
    name: str
    """Its heading, or else `column 3`."""
    role: Role
    first_cells: tuple[str, ...] = ()


def describe_roles(columns: Iterable[Column]) -> str:
    """Return a sentence that states the role of each of `columns`."""
    names: dict[Role, list[str]] = {role: [] for role in Role}
    for column in columns:
        names[column.role].append(column.name)
    clauses = []
    if features := names.pop(Role.FEATURE):
        span = f"{features[0]} to {features[-1]}" if len(features) > 4 else some(features)
        clauses.append(f"features: {len(features):,} ({span})")
    clauses += [f"{role}: {some(found, 12)}" for role, found in names.items() if found]
    return f"The columns' roles are {'; '.join(clauses)}."
