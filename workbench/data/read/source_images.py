"""What every reader returns."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from workbench.data.copies import thumbnails_of
from workbench.data.database import Report
from workbench.images.faces import Face
from workbench.support.arrays import Array
from workbench.support.cache import Owner, remembered
from workbench.support.lazy import lazy
from workbench.support.progress import Progress
from workbench.support.threads import one_blas_thread

FOR_ALL = ("orientation", "eyes", "working_size")
"""The options that apply to every kind of source."""


class Photo:
    """An image at its full size, which is decoded only if the cache lacks what is made of it."""

    def __init__(
        self, read: Callable[[], Array], owner: Owner, key: tuple[object, ...] | None = None
    ) -> None:
        """`key` is all that the pixels depend on. Without one, they are at hand."""
        self._read, self._owner, self._key = read, owner, key

    @lazy
    def _pixels(self) -> Array:
        return self._read()

    def made[Made](self, what: object, make: Callable[[Array], Made], slow: bool = False) -> Made:
        """What a function makes of the pixels. `what` says all else that it depends on.

        Of pixels that are at hand, only `slow` work goes through the cache.
        """
        if self._key is None and not slow:
            return make(self._pixels)
        key = (what, *(self._key or [self._pixels]))
        return remembered(key, lambda: make(self._pixels), self._owner)


@dataclass(frozen=True)
class Cut:
    """What became of one photo in which a face was looked for."""

    digest: str
    """Of the photo."""
    found: str | None
    """The box that was found: empty if there is no face, and None if none was looked for."""
    own: Face | None
    """The user's box."""
    margin: float
    crop: Array | str
    """The face, or why there is none."""

    @property
    def face(self) -> Face | None:
        return self.own or (Face.parse(self.found) if self.found else None)


@dataclass(frozen=True)
class SourceImages:
    """One source's labelled images, not yet selected, brought to one size or put through steps."""

    name: str
    images: Array | list[Array]
    """One array, or the images of files, which may differ in size and type."""
    labels: list[str]
    names: list[str]
    thumbnails: Array
    report: Report
    parts: list[str | None] | None = None
    """Each image's part of the source's own split."""
    done: tuple[str, ...] = ()
    """What reading did to the images, in words that follow "Each was"."""
    alternatives: dict[str, list[str]] = field(default_factory=dict)
    """By option, the values that the source offers for it, such as its variables' names."""
    applicable: tuple[str, ...] = FOR_ALL
    """The options that apply to this kind of source."""
    answers: dict[str, Any] = field(default_factory=dict)
    """By option, how it was read, whether that was found or given."""
    full_shapes: list[tuple[int, ...]] | None = None
    """For files: each image's shape before it was reduced to save memory."""
    at_full_size: (
        Callable[[Collection[int], Callable[[int, Photo], None], Progress], None] | None
    ) = None
    """For files: reads these rows again, and calls the function with each row and its photo."""
    check_kept: Callable[[Collection[int]], None] | None = None
    """For files: asks if the rows that a selection keeps hold two versions of one photo."""
    cuts: dict[int, Cut] = field(default_factory=dict)
    """The faces cut out of its photos so far, by row, so that a second build is quick."""

    @classmethod
    def of(cls, name: str, images: Array, labels: list[str], names: list[str]) -> SourceImages:
        """The images of one array, as they were stored."""
        with one_blas_thread():
            return cls(name, images, labels, names, thumbnails_of(images), Report())
