"""One way to give images their subjects, and the ways that need no file names."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np

from workbench.data.columns import Column
from workbench.data.naming import folded, grouping, some
from workbench.data.read.vocabulary import label_rank
from workbench.support.arrays import Array
from workbench.support.errors import InputError


class Trust(IntEnum):
    """How far the names alone speak for a labelling."""

    NONE = 0
    """They speak against it, as `male` and `Monday` do. It is never taken without asking."""
    WEAK = 1
    """It is taken only if the faces clearly bear it out."""
    FIRM = 2
    """It is taken unless the faces speak against it."""
    STATED = 3
    """The user gave it, or a name such as `s1` or `subject` says so."""


@dataclass(frozen=True)
class Labelling:
    subjects: dict[str, str]
    """By image. One that is missing has no subject, and is skipped."""
    how: str
    """A sentence for the report."""
    answer: dict[str, Any]
    """The options that choose this labelling."""
    trust: Trust = Trust.STATED
    parts: dict[str, str] | None = None
    """By image, its part of the database's own split."""
    columns: tuple[Column, ...] = ()
    """Those of the list that it comes from."""

    def with_words(self, sentence: str) -> Labelling:
        return replace(self, how=f"{self.how} {sentence}")


def in_runs(names: Sequence[str], size: int) -> Labelling:
    """Subjects s1, s2, ... for runs of images."""
    subjects = {name: f"s{place // size + 1}" for place, name in enumerate(names)}
    return Labelling(subjects, f"Subjects are runs of {size} images.", {"per_subject": size})


def one_spelling(labelling: Labelling) -> Labelling | None:
    """With `s1`, `S1` and `s01` as one subject, in its usual spelling. None if none differ."""
    first: dict[str, str] = {}
    spelt = {}
    for subject, _ in Counter(labelling.subjects.values()).most_common():
        plain = folded(subject).replace("_", " ").rstrip(".")
        spelt[subject] = first.setdefault(re.sub(r"(?<![0-9])0+(?=[0-9])", "", plain), subject)
    if not (pairs := [f"{other} is {usual}" for other, usual in spelt.items() if other != usual]):
        return None
    subjects = {name: spelt[subject] for name, subject in labelling.subjects.items()}
    joined = replace(labelling, subjects=subjects, answer={"spellings": "join"}, trust=Trust.FIRM)
    return joined.with_words(f"Spellings are joined: {some(pairs, 3)}.")


def ranked(candidates: Mapping[str, Sequence[object]]) -> dict[str, Trust]:
    """The arrays or columns that may hold the subjects, by name, with the likeliest first."""
    groupings = {name: grouping(values) for name, values in candidates.items()}
    names = [name for name, ids in groupings.items() if 0 < max(ids, default=0) < len(ids) - 1]
    names = sorted(names or candidates, key=label_rank, reverse=True)
    best = label_rank(names[0])
    likely = [name for name in names if label_rank(name) == best]
    if best < 0 or any(groupings[name] != groupings[names[0]] for name in likely):
        return dict.fromkeys(names, Trust.NONE)
    others = {name: Trust.WEAK if label_rank(name) >= 0 else Trust.NONE for name in names[1:]}
    return {names[0]: Trust.STATED if best else Trust.FIRM} | others


def as_text(values: Array, name: str) -> list[str]:
    """A vector of labels as text, with 3.0 as `3`."""
    labels = []
    for row, value in enumerate(values.tolist(), 1):
        if isinstance(value, bytes):
            value = value.decode(errors="backslashreplace")
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        if value is None or isinstance(value, float) or not str(value).strip():
            raise InputError(
                f"{name} has '{value}' as the label of row {row}. "
                "Give every image a name or a whole number."
            )
        labels.append(str(value).strip())
    return labels


def _is_one_hot(values: Array) -> bool:
    """Whether every row marks one column with 1, and the others with 0 or -1."""
    if values.ndim != 2 or min(values.shape) < 2 or values.dtype.kind not in "buif":
        return False
    return all(
        np.isin(rows, (-1, 0, 1)).all() and ((rows == 1).sum(axis=1) == 1).all()
        for rows in (values[:1], values)
    )


def label_vector(values: Array) -> Array | None:
    """Labels from a row, a column or a one-hot matrix; None for any other array."""
    if values.size == max(values.shape, default=0):
        return values.ravel()
    for matrix in (values, values.T):
        if _is_one_hot(matrix):
            return matrix.argmax(axis=1) + 1
    return None
