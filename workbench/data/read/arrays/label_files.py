"""Labels that were saved in a file of their own, beside the images."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import PurePath

import numpy as np

from workbench.data.naming import words
from workbench.data.read.arrays.formats import ARRAY_SUFFIXES, read_variables
from workbench.data.read.files.containers import StoredFile
from workbench.data.read.subjects.labels import label_vector
from workbench.data.read.tables.formats import get_table_suffix, read_rows
from workbench.data.read.tables.table import NUMBER, parse_number
from workbench.data.read.vocabulary import label_rank
from workbench.data.recipe import Source
from workbench.support.arrays import Array
from workbench.support.errors import InputError

_IMAGE_WORDS = {"x", "images", "imgs", "faces", "data", "fea", "features", "embeddings", "pixels"}
_IMAGE_WORDS |= {"reps", "feats", "samples", "vectors"}


def label_files(data: StoredFile, among: Iterable[StoredFile], source: Source) -> list[StoredFile]:
    """Its files of labels: the user's, or `faces_target` for `faces`, or `y` for `X`."""
    if source.labels_file:
        if (file := StoredFile.on_disk(source.labels_file)).problem:
            raise InputError(f"There is no file {source.labels_file}.")
        return [replace(file, name=PurePath(file.name).name)]

    def count_words(file: StoredFile) -> Counter[str]:
        said = words(PurePath(file.name.removesuffix(".gz")).stem)
        return Counter(word for word in said if word not in _IMAGE_WORDS)

    def is_named_as_labels(file: StoredFile) -> bool:
        own, theirs = count_words(data), count_words(file)
        return own < theirs and all(label_rank(word) > 0 for word in theirs - own)

    return [
        file
        for file in among
        if (file.suffix in ARRAY_SUFFIXES or get_table_suffix(file.name))
        and is_named_as_labels(file)
    ]


def with_labels(
    found: dict[str, Array], files: list[StoredFile], source: Source
) -> dict[str, Array]:
    """A file's variables, with those of its label files if it has no labels itself."""
    images = max(found.values(), key=np.size, default=np.empty(0))
    counts = {*images.shape, images.size} - {1}
    own = {n for n, v in found.items() if v is not images and v.size in counts & set(v.shape)}
    if source.labels_file:
        found = {name: values for name, values in found.items() if name not in own}
    elif own or source.per_subject:
        return found
    return found | read_label_files(files, counts)


def read_label_files(files: Sequence[StoredFile], counts: set[int]) -> dict[str, Array]:
    """Return the vectors in `files` by name. `counts` are the numbers of samples to expect."""
    arrays = [file for file in files if file.suffix in ARRAY_SUFFIXES]
    vectors = {}
    for file in arrays or files:
        stem = PurePath(file.name).stem
        if file.suffix not in ARRAY_SUFFIXES:
            vectors[stem] = _read_label_table(file, counts)
            continue
        for name, values in read_variables(file).items():
            if label_vector(values) is not None:
                vectors[name if name == stem else f"{stem}.{name}"] = values
    return vectors


def _read_label_table(file: StoredFile, counts: set[int]) -> Array:
    """Return the one column of `file` whose values repeat. Others number or name the rows."""
    rows = [cells for _, cells in read_rows(file)]
    if len(rows) == 1:
        rows = [[cell] for cell in rows[0]]
    if len(rows) not in counts and len(rows) - 1 in counts:
        rows = rows[1:]  # A header.
    columns = list(zip_longest(*rows, fillvalue=""))
    repeating = [cells for cells in columns if 1 < len(set(cells)) < len(cells)] or columns[-1:]
    # Names with spaces, and a number beside each name, give columns that belong together.
    labels = [" ".join(filter(None, cells)) for cells in zip(*repeating, strict=True)]
    if all(len(set(cells)) < len(set(labels)) for cells in repeating) and any(
        all(map(NUMBER.fullmatch, cells)) for cells in repeating
    ):
        raise InputError(f"{file.name} has several columns that could be the labels. Keep one.")
    if all(map(NUMBER.fullmatch, labels)):
        return np.array(list(map(parse_number, labels)))
    return np.array(labels)
