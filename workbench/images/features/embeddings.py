"""Features that were computed elsewhere, as an .npz file, matched to a database's images."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache
from pathlib import PurePosixPath
from typing import NamedTuple

import numpy as np

from workbench.images.features.files import FeatureFile
from workbench.support.arrays import Array
from workbench.support.errors import InputError, UndefinedError

_HOW = "Save it as np.savez(file, embeddings=rows, names=image_names), with no Python objects."
_ROWS = ("embeddings", "features")
_NAMES = ("names", "paths", "files", "filenames")
_LABELS = ("labels", "label", "subjects", "y", "gnd", "targets", "target")


class Embeddings(NamedTuple):
    rows: Array
    names: list[str] | None
    labels: list[str] | None
    """Each row's subject, as text."""


def embeddings(file: FeatureFile) -> Embeddings:
    """The file's rows, and the image and the subject of each if it gives them."""
    file.unchanged()
    return _read(file)


@lru_cache(maxsize=2)
def _read(file: FeatureFile) -> Embeddings:
    try:
        with file.path.open("rb") as content, np.load(content, allow_pickle=False) as stored:
            arrays = dict(stored)
    except Exception as error:  # zip and NumPy each have their own ways to say "damaged"
        raise InputError(f"{file.path.name} cannot be read ({error}). {_HOW}") from error
    numbers = {name: each for name, each in arrays.items() if each.dtype.kind in "biuf"}
    tables = [name for name in _ROWS if name in numbers]
    tables = tables or [name for name, each in numbers.items() if each.ndim > 1]
    if len(tables) != 1 or (rows := numbers[tables[0]]).ndim < 2 or not rows.size:
        held = ", ".join(f"{name} {each.shape}" for name, each in list(arrays.items())[:5])
        raise InputError(f"{file.path.name} holds {held}, and not one table of embeddings. {_HOW}")
    rows = rows.reshape(len(rows), -1).astype(np.result_type(rows, np.float32))
    if not (finite := np.isfinite(rows).all(axis=1)).all():
        raise InputError(f"{file.path.name} has NaN or infinity in row {finite.argmin() + 1}.")
    texts = {
        name: [n.decode(errors="replace") if isinstance(n, bytes) else n for n in each.flat]
        for name, each in arrays.items()
        if each.dtype.kind in "SU"
    }
    named = [texts[name] for name in _NAMES if name in texts]
    named += [each for each in texts.values() if len(set(each)) == len(each) == len(rows)]
    if named and len(named[0]) != len(rows):
        raise InputError(f"{file.path.name} has {len(rows):,} rows, but {len(named[0]):,} names.")
    label_keys = [key for key in arrays if key.lower() in _LABELS and arrays[key].size == len(rows)]
    labels = None
    if label_keys:
        labels = [str(label).removesuffix(".0") for label in arrays[label_keys[0]].astype(str).flat]
    return Embeddings(rows, named[0] if named else None, labels)


def _is_same_partition(first: Sequence[str], second: Sequence[str]) -> bool:
    pairs = set(zip(first, second, strict=True))
    return len(pairs) == len(set(first)) == len(set(second))


def _validate_order(file: FeatureFile, names: Sequence[str], labels: Sequence[str]) -> None:
    """Raise UndefinedError unless the unnamed rows of `file` are known to be in this order."""
    stored_labels = embeddings(file).labels
    if stored_labels is None:
        if all(name == f"row {number}" for number, name in enumerate(names, 1)):
            return  # The database is an array, whose rows have only one order.
        problem = "has neither names nor labels, so the order of its rows cannot be checked"
    elif stored_labels == list(labels):
        return
    elif set(stored_labels) == set(labels) or not _is_same_partition(stored_labels, labels):
        problem = "has labels in another order than the database's images"
    else:
        # Numbers that stand for the subjects may fit the order of sorted(glob(...)) as well.
        sorted_labels = [label for _, label in sorted(zip(names, labels, strict=True))]
        is_array = names[0].startswith("row ")
        if is_array or sorted_labels == list(labels):
            return
        if not _is_same_partition(stored_labels, sorted_labels):
            return
        problem = "has labels that fit both the database's order and the alphabetical one"
    raise UndefinedError(f"{file.path.name} {problem}. {_HOW}")


def matched(file: FeatureFile, names: Sequence[str], labels: Sequence[str]) -> Array:
    """Return a row for each image: by `names`, or else by an order that `labels` confirm."""
    rows, own, _ = embeddings(file)
    if own is None:
        if len(rows) != len(names):
            raise InputError(
                f"{file.path.name} has {len(rows):,} rows, and the database {len(names):,} images. "
                f"With no names, rows are matched by order. {_HOW}"
            )
        _validate_order(file, names, labels)
        return rows.copy()
    whole: dict[str, list[int]] = defaultdict(list)
    ending: dict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(own):
        whole[_tails(name)[0]].append(row)
        for tail in _tails(name):
            ending[tail].append(row)

    def candidates(name: str) -> list[int]:
        """Either name may have more folders in front, and the file's may lack the suffix."""
        tails, bare = _tails(name), _tails(name.removesuffix(PurePosixPath(name).suffix))
        tries = [whole.get(tails[0]), ending.get(tails[0]), whole.get(bare[0]), ending.get(bare[0])]
        return next(filter(None, [*tries, *map(whole.get, tails[1:] + bare[1:])]), [])

    found = {name: candidates(name) for name in names}
    if missing := [name for name in names if not found[name]]:
        raise InputError(
            f"{file.path.name} has no row for {len(missing):,} of the {len(names):,} images, such "
            f"as {missing[0]}. Its own names are like {own[0]}."
        )
    taken: dict[int, str] = {}
    for name, (row, *more) in found.items():
        if more:
            raise InputError(f"{file.path.name} has {own[row]} and {own[more[0]]} for {name}.")
        if taken.setdefault(row, name) != name:
            raise InputError(f"{own[row]} in {file.path.name} fits both {taken[row]} and {name}.")
    return rows[list(taken)]


def _tails(name: str) -> list[str]:
    """a/b/c as a/b/c, b/c and c."""
    parts = PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/")).parts or ("",)
    return ["/".join(parts[start:]) for start in range(len(parts))]
