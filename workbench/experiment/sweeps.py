"""Settings tried over lists of values: one makes a curve, and two make a grid."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from workbench.experiment.entries import Entry, setting_called
from workbench.support.errors import UsageError

MOST_SWEEP_VALUES = 200
MOST_GRID_CELLS = 1000

Variants = dict[tuple[str | None, ...], Entry]
"""A method at each combination of values, with None for a setting that it does not have."""


@dataclass(frozen=True)
class Sweep:
    """One setting over a list of values, for every method of the plan that has it."""

    setting: str
    values: tuple[str, ...]

    @classmethod
    def parse(cls, text: str) -> Sweep:
        setting, _, listed = text.partition("=")
        parts = re.split(r"[,;]" if "/" in listed or "\\" in listed else r"[,;\s]", listed)
        values = tuple(
            dict.fromkeys(filter(None, map(str.strip, parts)))
        )  # A path may have spaces.
        if not setting.strip() or not 1 <= len(values) <= MOST_SWEEP_VALUES:
            raise UsageError(
                f"Write a sweep as pca=20,40,80, with 1 to {MOST_SWEEP_VALUES} values."
            )
        return cls(setting.strip(), values)

    def __str__(self) -> str:
        return f"{self.setting}={','.join(self.values)}"


def expand(entries: Sequence[Entry], sweeps: Sequence[Sweep]) -> dict[str, Variants]:
    """The variants of each entry that has a swept setting, by its key."""
    if len(sweeps) > 2 or prod(len(sweep.values) for sweep in sweeps) > MOST_GRID_CELLS:
        raise UsageError(f"A grid has two sweeps, and at most {MOST_GRID_CELLS:,} cells.")
    for sweep in sweeps:
        if not any(setting_called(entry.method, sweep.setting) for entry in entries):
            raise UsageError(f"None of these methods has a setting {sweep.setting!r} to sweep.")
    return {entry.key: found for entry in entries if (found := _variants(entry, sweeps))}


def _variants(entry: Entry, sweeps: Sequence[Sweep]) -> Variants:
    own = [setting_called(entry.method, sweep.setting) for sweep in sweeps]
    if not any(own):
        return {}
    if len(own) == 2 and own[0] == own[1]:
        raise UsageError(f"{sweeps[0].setting} is swept twice. Give its values in one list.")
    values: list[Sequence[str | None]] = [
        sweep.values if has else [None] for sweep, has in zip(sweeps, own, strict=True)
    ]
    return {
        at: entry.with_texts({s.setting: v for s, v in zip(sweeps, at, strict=True) if v})
        for at in product(*values)
    }
