"""Which variables of an array file are images, which are labels, and which belong together."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from math import prod

import numpy as np

from workbench.data.naming import natural_key, some
from workbench.data.problems import AmbiguousError
from workbench.data.read.arrays.axes import is_plausible
from workbench.data.read.arrays.cells import cells_of, split_off_names, views_in
from workbench.data.read.arrays.formats import UNREADABLE
from workbench.data.read.subjects.labels import Trust, label_vector, ranked
from workbench.data.read.vocabulary import (
    TEST,
    TRAINING,
    VALIDATION,
    label_rank,
    part_in,
    words_in_common,
)
from workbench.data.recipe import Source
from workbench.support.arrays import Array
from workbench.support.errors import InputError
from workbench.support.options import worded

_MANY = 5
"""So many arrays of images, with no labels, are one per subject."""


@dataclass(frozen=True)
class Block:
    """One variable of images, by name, and its part of the file's own split."""

    images: str
    part: str | None = None


class Roles:
    """The variables of one file, sorted into images and vectors."""

    def __init__(self, found: Mapping[str, Array], source: Source, label: str) -> None:
        self.label, self._source = label, source
        self.images: dict[str, Array] = {}
        self.vectors: dict[str, Array] = {}
        self._unreadable = [name for name, values in found.items() if values is UNREADABLE]
        for name, values in found.items():
            values = _plain_cells(values)
            if values.size == 0:
                continue
            if values.dtype == object and isinstance(values.flat[0], np.ndarray):
                self.images[name] = values
            elif (vector := label_vector(values)) is not None:
                self.vectors[name] = vector
            elif values.ndim >= 2 and values.dtype.kind in "buifc":
                self.images[name] = values
        if not self.images and {TRAINING, TEST} <= {part_in(name) for name in found}:
            raise splits_not_faces(label)
        if not self.images:
            self.refuse_unreadable()
            raise InputError(
                f"{label} has no array of images (it holds {some(list(found)) or 'nothing'}). "
                "Open the file with the images."
            )
        self._parts = {name: part_in(name) for name in found}
        if not source.read_as:
            self._regroup()

    def _regroup(self) -> None:
        """Tell apart the views in a cell, the parts of a positional file, and subjects' arrays."""
        counts = set(map(len, self.vectors.values()))
        for name, cells in list(self.images.items()):
            if cells.dtype == object and (named := split_off_names(cells)):
                self.images[name], self.vectors[f"names in {name}"] = named
            elif cells.dtype == object and (views := views_in(cells, counts)):
                self.images.pop(name)
                self.images |= {f"{name}{{{n}}}": view for n, view in enumerate(views, 1)}
        images, vectors = (sorted(each, key=natural_key) for each in (self.images, self.vectors))
        lengths = [len(self.images[name]) for name in images]
        positional = all(re.fullmatch("arr_[0-9]+", name) for name in images + vectors)
        alike = len({self.images[name].shape[1:] for name in images}) == 1
        if positional and alike and lengths == [len(self.vectors[name]) for name in vectors]:
            parts = {2: (TRAINING, TEST), 3: (TRAINING, VALIDATION, TEST)}.get(len(images), ())
            for names in (images, vectors):
                self._parts.update(zip(names, parts, strict=False))
        elif len(images) >= _MANY and not vectors and not self._source.images_variable:
            # An array of one image is named by its group, as `ada.3` is; a stack by its own name.
            single = all(v.ndim == 2 and is_plausible(v.shape) for v in self.images.values())
            owners = [name.rpartition(".")[0] for name in images] if single else images
            self.vectors |= {"the arrays' names": np.array(owners)} if all(owners) else {}
            self.images = {"every array": cells_of([self.images[name] for name in images])}

    def blocks(self) -> list[Block]:
        """The one block of images, or the blocks of a split with training first."""
        if self._source.images_variable:
            name = self._named(self._source.images_variable, self.images, "images_variable")
            return [Block(name, self._parts.get(name))]
        by_part = {
            part: self._main(names)
            for part in (TRAINING, VALIDATION, TEST)
            if (names := [name for name in self.images if self._parts.get(name) == part])
        }
        whole = [values.size for name, values in self.images.items() if not self._parts.get(name)]
        is_split = TRAINING in by_part and len(by_part) > 1
        if is_split and max(whole, default=0) < self.images[by_part[TRAINING]].size:
            return [Block(name, part) for part, name in by_part.items()]
        name = self._main(list(self.images))
        return [Block(name, self._parts.get(name))]

    def labels_for(self, block: Block, counts: set[int]) -> dict[str, Trust]:
        """The vectors of one of these lengths that may label a block, likeliest first."""
        names = [n for n, v in self.vectors.items() if len(v) > 1 and not _is_flag(n, v)]
        names = [name for name in names if self._parts.get(name) == block.part] or names
        if wanted := self._source.labels_variable:
            part = self._parts.get(self._named(wanted, self.vectors, "labels_variable"))
            names = [max(names, key=lambda n: words_in_common(n, wanted))] if part else [wanted]
        fitting = {n: self.vectors[n].tolist() for n in names if len(self.vectors[n]) in counts}
        if self._source.per_subject or not fitting:
            return {}
        return dict.fromkeys(fitting, Trust.STATED) if wanted else ranked(fitting)

    def label_count(self, block: Block) -> int | None:
        """The number of images, where a vector of labels or of counts fits the block's axes."""
        shape = self.images[block.images].shape
        counts = {shape[0], shape[-1]}
        counts |= {prod(shape[:2]), prod(shape[-2:])} if len(shape) > 2 else set()
        lengths = [len(self.vectors[name]) for name in self.labels_for(block, counts)]
        totals = [v.sum() for v in self.vectors.values() if len(v) > 1 and v.dtype.kind in "uif"]
        totals = [] if self._source.read_as or len(shape) > 2 else totals
        return next((int(count) for count in lengths + totals if count in counts), None)

    def training_flags(self, count: int) -> Array | None:
        """The split that a vector such as `isTest` marks."""
        for name, vector in self.vectors.items():
            if len(vector) == count and _is_flag(name, vector):
                return (vector == 1) == (part_in(name) == TRAINING)
        return None

    def refuse_unreadable(self) -> None:
        """What is missing may be in a variable that only MATLAB can read."""
        if self._unreadable:
            name = max(self._unreadable, key=label_rank)
            raise InputError(
                f"{self.label}: '{name}' is a string, a table or another MATLAB object, which only "
                f"MATLAB can read. Save text with cellstr({name}), and numbers as a plain array."
            )

    def _named(self, name: str, among: Mapping[str, Array], option: str) -> str:
        if name not in among:
            if name in self._unreadable:
                self.refuse_unreadable()
            kind = option.removesuffix("_variable")
            cause = f"{self.label} has no variable of {kind} called '{name}'. Name one"
            raise AmbiguousError(cause, option, among)
        return name

    def _main(self, names: list[str]) -> str:
        """Small arrays beside a large one are landmarks, sizes or a mean face, but not views."""
        sizes = {name: _values_in(self.images[name]) for name in names}
        large = [n for n in names if sizes[n] * 10 > max(sizes.values())]
        large = [n for n in names if n.endswith("}")] if large[0].endswith("}") else large
        best = max(large, key=lambda name: self.images[name].ndim)
        values = self.images[best].ravel()
        if all(name == best or _same(self.images[name].ravel(), values) for name in large):
            return best
        cause = f"{self.label} has several arrays that could be the images. Name one"
        raise AmbiguousError(cause, "images_variable", large)


def _plain_cells(values: Array) -> Array:
    """Cells of single numbers or words as a vector. A lone or repeated cell as its content."""
    if values.dtype != object or not values.size:
        return values
    if all(np.size(cell) == 1 for cell in values.flat):
        return np.array([np.asarray(cell).item() for cell in values.ravel(order="F")])
    first = np.asarray(values.flat[0])
    repeated = first.size in first.shape and all(_same(np.asarray(c), first) for c in values.flat)
    return first if values.size == 1 or repeated else values


def splits_not_faces(label: str) -> InputError:
    where = worded("with --splits", "under Protocol")
    return InputError(
        f"{label} holds the indices of train/test splits, not faces. Open the database that they "
        f"index, and give their folder {where}."
    )


def _is_flag(name: str, vector: Array) -> bool:
    marks = part_in(name) and label_rank(name) <= 0 and vector.dtype.kind in "buif"
    return bool(marks and np.isin(vector, (0, 1)).all())


def _values_in(values: Array) -> int:
    return sum(map(np.size, values.flat)) if values.dtype == object else values.size


def _same(first: Array, second: Array) -> bool:
    return object not in (first.dtype, second.dtype) and np.array_equal(first, second)
