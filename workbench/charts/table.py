"""The vocabulary of a table, which the window, the terminal and every export show."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from workbench.experiment.cell import Cell
from workbench.experiment.terms import Terms

WORSE, BETTER = "†", "↑"


@dataclass(frozen=True)
class Field:
    text: str
    mark: str = ""
    """'best', 'undefined' or 'record'; 'k' for a heading."""
    explanation: str = ""
    cell: Cell | None = None
    sign: str = ""
    """`WORSE` or `BETTER`, where it differs significantly from what it is tested against."""
    group: str = ""
    """Of a heading: what it has in common with its neighbours, such as their database."""
    method: str = ""
    """Of a heading that names a method: its label."""
    values: tuple[float, ...] = ()
    """The numbers in the text, unrounded, for a spreadsheet."""

    @property
    def in_full(self) -> str:
        return ", ".join(filter(None, (self.group, self.text)))


Row = tuple[Field, ...]


@dataclass(frozen=True)
class Table:
    rows: tuple[Row, ...]
    """The first row and the first column are headings. Methods go down the side."""
    legend: str = ""
    notes: tuple[str, ...] = ()
    conclusion: str = ""

    def adapt(self, terms: Terms, names: Mapping[str, str] = {}) -> Table:
        """Return it with its legend, notes and conclusion in `terms`. `names` stay as they are."""
        legend, conclusion, *notes = (
            terms.adapt(text, names.values())
            for text in (self.legend, self.conclusion, *self.notes)
        )
        return replace(self, legend=legend, notes=tuple(notes), conclusion=conclusion)

    @property
    def columns(self) -> list[Row]:
        return list(zip(*self.rows, strict=True))

    @property
    def groups(self) -> list[tuple[str, int]]:
        """Each heading over several columns, with their number. Empty if there is none."""
        spans = [(name, len(list(run))) for name, run in groupby(f.group for f in self.rows[0])]
        return spans if any(name for name, _ in spans) else []

    def turned(self, really: bool = True) -> Table:
        """With the methods across the top."""
        return replace(self, rows=tuple(self.columns)) if really else self

    def with_columns(self, columns: Sequence[Row]) -> Table:
        return replace(self, rows=tuple(zip(*columns, strict=True)))

    def blocks(self, width: Callable[[Row], float], room: float) -> list[Table]:
        """The table cut into as few pieces as fit the room, each with the first column.

        The pieces are about equally wide, and a group is cut only if it does not fit by itself.
        """
        side, *columns = self.columns
        room -= width(side)
        units: list[list[Row]] = []
        for name, run in groupby(columns, lambda column: column[0].group):
            group = list(run)
            units += [group] if name and sum(map(width, group)) <= room else [[c] for c in group]

        def cut(limit: float) -> list[list[Row]]:
            pieces: list[list[Row]] = [[]]
            for unit in units:
                if pieces[-1] and sum(map(width, pieces[-1] + unit)) > limit:
                    pieces.append([])
                pieces[-1] += unit
            return pieces

        fewest, limits = len(cut(room)), (room * tenths / 10 for tenths in range(5, 11))
        pieces = next(pieces for pieces in map(cut, limits) if len(pieces) == fewest)
        return [self.with_columns([side, *piece]) for piece in pieces]


def method_field(label: str, names: Mapping[str, str]) -> Field:
    return Field(names.get(label, label), method=label)


def merged(notes: Mapping[str, Iterable[str]]) -> tuple[str, ...]:
    """Several databases' notes, each once, and with their names unless it holds for all."""
    where: dict[str, list[str]] = {}
    for name, own in notes.items():
        for note in own:
            where.setdefault(note, []).append(name)
    return tuple(f"{', '.join(at)}: " * (len(at) < len(notes)) + note for note, at in where.items())


def side_by_side(tables: Mapping[str, Table]) -> Table:
    """Tables of the same methods as one, with each one's columns under its name."""
    first = next(iter(tables.values()))
    columns = [
        (replace(top, group=", ".join(filter(None, (name, top.group)))), *fields)
        for name, table in tables.items()
        for top, *fields in table.columns[1:]
    ]
    notes = merged({name: table.notes for name, table in tables.items()})
    return replace(first.with_columns([first.columns[0], *columns]), notes=notes)
