"""A face database in memory, frozen, with the report of how it was read."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import add

import numpy as np

from workbench.data.columns import Column
from workbench.data.copies import find_copies, thumbnails_of
from workbench.data.recipe import Recipe
from workbench.images.faces import Face
from workbench.images.pipeline import Pipeline
from workbench.support.arrays import Array, Indices, Mask

_MIN_IDENTIFYING_PIXELS = 256
"""With fewer, different photos can become equal, so they must have been equal before the steps."""


@dataclass(frozen=True)
class Finding:
    """One file that was not read as it stood, and why."""

    file: str
    reason: str


@dataclass(frozen=True)
class Report:
    """What was skipped or changed on the way in."""

    skipped: tuple[Finding, ...] = ()
    repaired: tuple[Finding, ...] = ()
    resized: tuple[Finding, ...] = ()
    understood: tuple[str, ...] = ()
    """Sentences on how the input was read: where the subjects came from, the image shape."""
    columns: tuple[Column, ...] = ()
    """Those of the table that the features or the labels came from."""

    def __add__(self, other: Report) -> Report:
        return Report(*map(add, vars(self).values(), vars(other).values(), strict=True))

    def under(self, name: str) -> Report:
        """This report, for the source that a mixture calls `name`."""
        skipped, repaired, resized = (
            tuple(Finding(f"{name}/{finding.file}", finding.reason) for finding in findings)
            for findings in (self.skipped, self.repaired, self.resized)
        )
        understood = tuple(f"{name}: {sentence}" for sentence in self.understood)
        columns = tuple(replace(column, name=f"{name}/{column.name}") for column in self.columns)
        return Report(skipped, repaired, resized, understood, columns)


@dataclass(frozen=True, eq=False)
class Database:
    """Faces and their subjects, in a fixed order. The arrays are read-only."""

    name: str
    images: Array
    """(N, height, width) grey values, or (N, n) for features with no image shape."""
    labels: Array
    """(N,) each image's subject, as text."""
    names: tuple[str, ...]
    """Each image's path within the database, or its row in an array."""
    given_training: Mask | None = None
    """(N,) true for training images, where the database comes with its own split."""
    source_ids: Indices | None = None
    """(N,) which of the recipe's sources each image came from, in a mixture."""
    report: Report = field(default_factory=Report)
    recipe: Recipe | None = None
    """How to load this database again; None for one made from arrays in memory."""
    pipelines: tuple[Pipeline, ...] = ()
    """For each source, how its images became rows, so that a new photo can be treated alike."""
    done_to_images: tuple[str, ...] = ()
    """All that was done to the images, in words that follow "Each was"."""
    thumbnails: Array | None = None
    """(N,) each image as it was stored, by which copies are found whatever the steps did."""
    faces: Mapping[str, Face] = field(default_factory=dict)
    """Where each image's face is in its photo, by name, if the faces were found."""
    colours: Array | None = None
    """(N, height, width, 3) for one made from colour arrays. Files are read again for theirs."""

    def __post_init__(self) -> None:
        for array in (self.images, self.labels, self.given_training, self.source_ids):
            if array is not None:
                array.flags.writeable = False

    def __len__(self) -> int:
        return len(self.images)

    @property
    def shape(self) -> tuple[int, int] | None:
        """Height and width, or None where there are no pictures."""
        return (self.images.shape[1], self.images.shape[2]) if self.images.ndim == 3 else None

    @property
    def matrix(self) -> Array:
        """(N, n) one row per image."""
        return self.images.reshape(len(self), -1)

    @cached_property
    def subjects(self) -> tuple[str, ...]:
        """The subjects' names, in order of first appearance."""
        return tuple(dict.fromkeys(self.labels.tolist()))

    @cached_property
    def subject_ids(self) -> Indices:
        """(N,) each image's position in `subjects`."""
        position = {subject: index for index, subject in enumerate(self.subjects)}
        return np.array([position[label] for label in self.labels.tolist()])

    @cached_property
    def counts(self) -> Indices:
        """The number of images of each subject."""
        return np.bincount(self.subject_ids)

    @cached_property
    def _digests(self) -> list[bytes]:
        return [hashlib.sha256(np.ascontiguousarray(row).data).digest() for row in self.matrix]

    @cached_property
    def duplicates(self) -> tuple[tuple[int, ...], ...]:
        """Groups of equal, re-saved, rescaled or mirrored images, as positions in the database."""
        digests = self._digests
        if self.matrix.shape[1] < _MIN_IDENTIFYING_PIXELS:
            digests = list(map(add, digests, self._stored_digests, strict=True))
        return find_copies(digests, self._stored_thumbnails)

    @cached_property
    def _stored_thumbnails(self) -> Array:
        return thumbnails_of(self.images) if self.thumbnails is None else self.thumbnails

    @cached_property
    def _stored_digests(self) -> list[bytes]:
        """A digest of each image as it was before the steps; of each row, for features."""
        return [
            hashlib.sha256(greys.tobytes()).digest() if greys.any() else digest
            for greys, digest in zip(self._stored_thumbnails["greys"], self._digests, strict=True)
        ]

    @cached_property
    def subject_digests(self) -> tuple[str, ...]:
        """The least digest among each subject's images, by which copies of a database are known."""
        least: dict[int, bytes] = {}
        for subject, digest in zip(self.subject_ids.tolist(), self._stored_digests, strict=True):
            least[subject] = min(digest, least.get(subject, digest))
        return tuple(digest[:8].hex() for digest in least.values())

    @cached_property
    def extremes(self) -> tuple[float, float]:
        """The least and the greatest value."""
        return float(self.images.min()), float(self.images.max())

    @cached_property
    def blank(self) -> tuple[int, ...]:
        """Positions of the images that have one grey value all over."""
        if self.shape is None:
            return ()
        return tuple(np.flatnonzero(self.matrix.min(axis=1) == self.matrix.max(axis=1)).tolist())

    @cached_property
    def looks_uncropped(self) -> bool:
        """Whether its images seem to be whole photos, which need `find_faces`."""
        from workbench.data.uncropped import looks_uncropped

        return looks_uncropped(self)

    @cached_property
    def fingerprint(self) -> str:
        """Changes when a pixel, the image shape, the order or the subjects do; not with paths."""
        grouping = self.subject_ids.astype("<i8").tobytes()
        content = hashlib.sha256(b"".join(self._digests) + grouping).hexdigest()
        return with_shape(content, self.images.shape[1:])


def with_shape(content: str, shape: tuple[int, ...]) -> str:
    """The fingerprint of a database, from the digest of its content and the shape of an image."""
    return hashlib.sha256((content + repr(shape)).encode()).hexdigest()
