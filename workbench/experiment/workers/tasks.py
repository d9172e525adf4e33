"""Cuts the missing trials into tasks: as large as keeps every worker busy.

The trials of one task share work. Methods on a split share its eigen-analysis, the variants of a
method share more, and one fit serves all the damage to test images.
"""

import math
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from itertools import pairwise

from workbench.experiment.conditions import Condition
from workbench.experiment.entries import Entry
from workbench.experiment.protocols import Split
from workbench.experiment.trials import Trial, Wanted

Task = tuple[Split, Wanted]
Outcomes = Generator[tuple[int, list[Trial]]]
"""Each task's position and trials, as they come in. Closing it stops the work."""
Waiting = Callable[[], None]
"""Called at short intervals, and may raise."""
_Tests = Sequence[tuple[Entry, Condition | None]]
_PLENTY = 4
"""With so many splits for each worker, none waits long for the last."""


def cut(missing: Mapping[Split, Wanted], workers: int) -> list[Task]:
    """Every k gets its first split before any gets its second, so the whole curve grows at once."""
    splits = sorted(missing, key=lambda split: (split.repeat, -split.k))
    if len(splits) >= _PLENTY * workers:
        return [(split, missing[split]) for split in splits]
    groups = [(s, tests) for s in splits for tests in _groups(missing[s], len(splits) < workers)]
    pieces = workers // len(groups) or 1
    return [(split, _wanted(some)) for split, tests in groups for some in _divided(tests, pieces)]


def _groups(wanted: Wanted, by_method: bool) -> Iterable[_Tests]:
    """A test that takes far longer than its fit always stands alone."""
    groups: dict[object, list[tuple[Entry, Condition | None]]] = {}
    for entry, conditions in wanted.items():
        alone = entry.method.slow_to_test and not entry.method.automatic
        for test in ((entry, condition) for condition in conditions):
            groups.setdefault(test if alone else entry.name * by_method, []).append(test)
    return groups.values()


def _divided(tests: _Tests, pieces: int) -> list[_Tests]:
    edges = {math.ceil(len(tests) * piece / pieces) for piece in range(pieces + 1)}
    return [tests[start:stop] for start, stop in pairwise(sorted(edges))]


def _wanted(tests: _Tests) -> Wanted:
    wanted: dict[Entry, list[Condition | None]] = {}
    for entry, condition in tests:
        wanted.setdefault(entry, []).append(condition)
    return wanted
