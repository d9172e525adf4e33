"""The subjects of an array's rows: from labels, from an axis, from counts, or from their order."""

from dataclasses import replace

import numpy as np

from workbench.data.problems import AmbiguousError
from workbench.data.read.arrays.axes import Samples
from workbench.data.read.arrays.roles import Block, Roles
from workbench.data.read.subjects.check import Witness
from workbench.data.read.subjects.labels import Labelling, Trust, as_text
from workbench.data.read.vocabulary import label_rank, words_in_common
from workbench.support.arrays import Array, Indices
from workbench.support.errors import InputError
from workbench.support.options import mention


def label_rows(roles: Roles, blocks: dict[Block, Samples], witness: Witness) -> Labelling:
    """The labelling of all the blocks' rows, in the order that the rows should get."""
    source, names = witness.source, witness.names
    grids = [samples.grid for samples in blocks.values()]
    axes = [axis for axis in grids[0] if all(axis in each for each in grids)]
    grid = {axis: np.concatenate([each[axis] for each in grids]) for axis in axes}
    if source.subject_axis and source.subject_axis not in grid:
        cause = f"{roles.label} has no axis {source.subject_axis} of subjects. Name another"
        raise AmbiguousError(cause, "subject_axis", sorted(grid))
    if source.per_subject:
        return witness.checked(_in_runs(blocks, grid, witness))
    if not source.subject_axis and (labellings := _by_vectors(roles, blocks, witness)):
        stated = labellings[0].trust is Trust.STATED
        return witness.checked(labellings[0], [] if stated else labellings[1:])
    if grid and (source.subject_axis or not source.tiles):
        return _by_axis(roles, grid, witness)
    if counted := _by_counts(roles, witness):
        return witness.checked(counted)
    roles.refuse_unreadable()
    for name, vector in roles.vectors.items():
        repeats = len(set(vector.tolist())) < len(vector)
        if (repeats and label_rank(name) > 0) or name == source.labels_variable:
            raise InputError(
                f"{roles.label}: '{name}' has {len(vector):,} labels for {len(names):,} images. "
                "Save one label per image."
            )
    cause = f"has {len(names):,} images and no labels"
    if witness.images[0].ndim == 1:
        cause = (
            f"has {len(names):,} rows and no labels. If a column has them, give its number with "
            f"{mention('labels_variable')}"
        )
    return witness.runs(names, cause)


def _by_vectors(roles: Roles, blocks: dict[Block, Samples], witness: Witness) -> list[Labelling]:
    """One labelling for each vector of the first block, with its namesakes in the other blocks."""
    first, *others = (roles.labels_for(block, {len(rows)}) for block, rows in blocks.items())
    labellings = []
    for name, trust in first.items() if all(others) else ():
        used = [name, *(max(each, key=lambda n: words_in_common(n, name)) for each in others)]
        labels = [text for n in used for text in as_text(roles.vectors[n], f"{roles.label}: '{n}'")]
        labels = labels if witness.source.read_as else _with_names(roles, labels)
        how = f"Subjects from {' and '.join(map(repr, used))}."
        subjects = dict(zip(witness.names, labels, strict=True))
        labellings.append(Labelling(subjects, how, {"labels_variable": name}, trust))
    return labellings


def _by_counts(roles: Roles, witness: Witness) -> Labelling | None:
    """From a vector that gives each subject's number of images."""
    wanted = witness.source.labels_variable
    for name, counts in roles.vectors.items():
        if len(counts) < 2 or counts.dtype.kind not in "uif" or wanted not in (None, name):
            continue
        if counts.min() > 0 and counts.sum() == len(witness.names) and not (counts % 1).any():
            ids = np.repeat(np.arange(len(counts)), counts.astype(int))
            how = f"Subjects are runs of as many images as '{name}' counts."
            trust = Trust.STATED if wanted else Trust.FIRM
            return Labelling(_named(roles, ids, witness), how, {"labels_variable": name}, trust)
    return None


def _with_names(roles: Roles, labels: list[str]) -> list[str]:
    """Numbers replaced by the names that they index, as in scikit-learn's `target_names`."""
    if not all(map(str.isdecimal, labels)):
        return labels
    numbers = np.array(labels, int)
    for name, names in _name_lists(roles).items():
        start = 0 if numbers.min() == 0 else 1 if numbers.max() == len(names) else None
        fits = len(names) == len(set(labels)) or (label_rank(name) > 0 and len(names) < len(labels))
        if start is not None and fits and numbers.max() - start < len(names):
            return [names[number - start] for number in numbers]
    return labels


def _name_lists(roles: Roles) -> dict[str, list[str]]:
    """The vectors of different texts."""
    texts = {n: v for n, v in roles.vectors.items() if v.dtype.kind in "USO" and label_rank(n) >= 0}
    lists = {name: as_text(v, name) for name, v in texts.items() if all(map(_has_text, v))}
    return {name: each for name, each in lists.items() if len(set(each)) == len(each)}


def _has_text(value: object) -> bool:
    return isinstance(value, str | bytes) and bool(value.strip())


def _named(roles: Roles, ids: Indices, witness: Witness) -> dict[str, str]:
    """Subjects by their numbers from 0, under the names that the file has for them, if any."""
    count = int(ids.max()) + 1
    numbered = [f"s{number + 1}" for number in range(count)]
    names = next((each for each in _name_lists(roles).values() if len(each) == count), numbered)
    return {witness.names[row]: names[ids[row]] for row in np.argsort(ids, kind="stable")}


def _by_axis(roles: Roles, grid: dict[int, Indices], witness: Witness) -> Labelling:
    """Subjects usually outnumber their images, and lie along the outer axis."""
    outer = next(iter(grid))
    counts = {axis: np.bincount(places) for axis, places in grid.items()}
    listed = set(map(len, _name_lists(roles).values()))
    named = [axis for axis in grid if len(counts[axis]) in listed]
    if len(named) != 1:
        named = [outer] if np.ptp(counts[outer]) else []  # Subjects differ in their counts.
    likely = named[0] if named else max(grid, key=lambda axis: len(counts[axis]))
    labellings = {
        axis: Labelling(
            _named(roles, places, witness),
            f"Subjects lie along axis {axis}.",
            {"subject_axis": axis},
            Trust.FIRM if axis in named else Trust.WEAK,
        )
        for axis, places in grid.items()
    }
    if given := witness.source.subject_axis:
        return witness.checked(replace(labellings[given], trust=Trust.STATED))
    return witness.checked(labellings.pop(likely), list(labellings.values()))


def _in_runs(blocks: dict[Block, Samples], grid: dict[int, Array], witness: Witness) -> Labelling:
    """Runs of `per_subject` images. In a grid they may run along either axis."""
    source, names = witness.source, np.array(witness.names)
    if not grid or len(blocks) > 1 or source.read_as:
        starts = np.cumsum([len(rows) for rows in blocks.values()])[:-1]
        runs = [witness.runs(part.tolist()) for part in np.split(names, starts)]
        return replace(runs[0], subjects={n: s for each in runs for n, s in each.subjects.items()})
    axes = [source.subject_axis] if source.subject_axis else list(grid)
    # An axis whose slices have just so many images is the subjects' axis.
    fitting = [axis for axis in axes if (np.bincount(grid[axis]) == source.per_subject).all()]
    axes = fitting if fitting and not source.tiles else axes
    runs = [witness.runs(names[np.argsort(grid[axis], kind="stable")].tolist()) for axis in axes]
    usual, other = (witness.likeness(each) for each in (runs[0], runs[-1]))
    return runs[-1] if other.clear and other.value > 2 * usual.value else runs[0]
