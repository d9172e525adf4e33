"""Decodes a container's files on all cores, and notes what became of each."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from dataclasses import replace
from functools import partial
from itertools import chain, groupby
from statistics import median
from typing import Any
from zlib import crc32

import numpy as np

from workbench.data.copies import THUMBNAIL, thumbnails_of
from workbench.data.database import Finding
from workbench.data.naming import has_image_suffix, some
from workbench.data.problems import check_size
from workbench.data.read.files.containers import READING, StoredFile
from workbench.data.read.files.decoding import PEAK_OF_ONE, Decoded, NoImage, decode
from workbench.data.read.files.netpbm import RAW_GREYS
from workbench.data.read.files.remembering import decoders, in_memory
from workbench.data.read.framing import Framing
from workbench.data.read.source_images import Photo
from workbench.data.recipe import Source
from workbench.images.geometry import LARGE_PIXELS, UnusableImage, turned_shape
from workbench.support.arrays import Array
from workbench.support.cache import MANY_IMAGES, remembered, size_limit
from workbench.support.errors import InputError
from workbench.support.progress import Progress, checkpoint, silent
from workbench.support.shelf import Shelf
from workbench.support.threads import core_count, photo_workers, spread

Listing = Callable[[Progress], Iterable[StoredFile]]
"""Goes through a container's files, as often as it is called."""

_NO_SAMPLES = (
    (re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX/)"), "a hidden or system file"),
    (re.compile(r"(\.(bad|bak|orig|part|tmp)|~)$", re.I), "its name marks it as bad or left over"),
    (re.compile(r"_Ambient\.\w+$"), "an ambient-light frame, not a sample"),
    (re.compile(r"\.wbx$", re.I), "a saved experiment"),
    (re.compile(r"(^|/)~\$"), "a spreadsheet program's lock file"),
)
_FROM_MACOS = re.compile(r"(^|/)(__MACOSX/|\._|\.DS_Store$)")
_TASK_FILES, _TASK_BYTES = 32, 1 << 20
_STACKED_PIXELS = 100_000
_MANY_BYTES = 30 * 10**6
_FULL_SIZE_BYTES = 300 * 10**6
"""Past so many bytes every photo is reduced, and is decoded again when its pixels are needed."""


class DecodedFiles:
    """The images of one source by name: turned, aligned or reduced, but not labelled or ordered."""

    def __init__(self, listing: Listing, source: Source, progress: Progress) -> None:
        self.images: dict[str, Array] = {}
        self.full_shapes: dict[str, tuple[int, ...]] = {}
        self.thumbnails: dict[str, Array] = {}
        self.skipped: list[Finding] = []
        self.repairs: dict[str, str | None] = {}
        self.lost: list[Finding] = []
        """Images that could not be used. They keep their place where order tells the subject."""
        self.others: list[StoredFile] = []
        """Files that are no images, one of which may be a list or the real database."""
        self._listing, self._source, self._frame = listing, source, Framing(source)
        self._floats: dict[str, Decoded] = {}
        self._size, self._shelf = 0, Shelf()
        files, many = _look_ahead(_samples(listing(progress), self.skipped))
        for sizes in _in_rounds(self._recall if many and size_limit() else self._read_all, files):
            self._size += sum(sizes)
            check_size(source.path, len(self.images), self._size)
        self.others.sort(key=lambda file: file.name)
        peaks = [each.peak or 0 for each in self._floats.values()]
        from_one = bool(peaks) and median(peaks) <= PEAK_OF_ONE
        for name, peak in zip(list(self._floats), peaks, strict=True):
            decoded = self._floats.pop(name)
            greys = decoded.greys(peak <= 1 if source.read_as else from_one)
            self._keep({name: replace(decoded, values=greys)})

    @property
    def _reduce_over(self) -> int | None:
        return None if self._source.eyes else LARGE_PIXELS * (self._size < _FULL_SIZE_BYTES)

    def _read_all(self, files: list[StoredFile]) -> int:
        size = 0
        for form, alike in groupby(self._decoded(files), lambda each: _form(*each)):
            if form:
                size += self._keep(dict(alike))
            else:  # The scale of floats is decided for all of them together.
                self._floats |= (floats := dict(alike))
                size += sum(decoded.values.nbytes for decoded in floats.values())
        return size

    def _recall(self, files: list[StoredFile]) -> int:
        """As `_read_all`, through the cache. It holds only the files that gave an image."""
        key: list[object] = ["decoded", self._reduce_over]
        known, uncached, size = {}, [], 0
        for file, content in map(in_memory, files):
            if content is None or content.startswith(RAW_GREYS):  # quicker to read than to recall
                uncached.append(file)
            else:
                known[file.name] = file
                key += file.name, content, self._frame.key(file.name)

        def read() -> list[list[Any]]:
            nonlocal size
            names = list(known)
            size += self._read_all([known.pop(name) for name in names])
            return [self._record(name) for name in names if name in self.images]

        records = remembered([*key, decoders()], read, self._source.cache_owner) if known else []
        for name, image, shape, thumbnail, repair in records:
            if known.pop(name, None):
                size += self._hold(
                    name, image, tuple(shape), thumbnail.view(THUMBNAIL).copy(), repair
                )
        return size + self._read_all([*uncached, *known.values()])

    def _record(self, name: str) -> list[Any]:
        thumbnail = self.thumbnails[name].view(np.uint8)
        return [name, self.images[name], self.full_shapes[name], thumbnail, self.repairs[name]]

    def _decoded(self, files: list[StoredFile]) -> Iterator[tuple[str, Decoded]]:
        for file in files:
            try:
                with file.open() as content:
                    decoded = decode(content, file.name, self._reduce_over)
            except NoImage as error:
                self.skipped.append(Finding(file.name, str(error)))
                self.others.append(file)
            except OSError as error:
                self.lost.append(Finding(file.name, f"it cannot be opened: {error.strerror}"))
            except UnusableImage as error:
                self.lost.append(Finding(file.name, str(error)))
            else:
                yield file.name, decoded

    def _keep(self, alike: dict[str, Decoded]) -> int:
        """Images of one `_form`, whose thumbnails are made together."""
        greys = np.array([decoded.values for decoded in alike.values()])
        thumbnails, size = thumbnails_of(greys, _format(next(iter(alike)))), 0
        for (name, decoded), thumbnail in zip(alike.items(), thumbnails[:, None], strict=True):
            try:
                image = self._frame(decoded.values, name)
            except UnusableImage as error:
                self.lost.append(Finding(name, str(error)))
                continue
            whole = turned_shape(decoded.full_shape, self._source.orientation)
            shape = image.shape if self._source.eyes else whole
            size += self._hold(name, image, shape, thumbnail, decoded.repair)
        return size

    def _hold(
        self, name: str, image: Array, shape: tuple[int, ...], thumbnail: Array, repair: str | None
    ) -> int:
        self.images[name], self.full_shapes[name] = self._shelf.keep(image), shape
        self.thumbnails[name], self.repairs[name] = thumbnail, repair
        return image.nbytes

    def stacked_thumbnails(self, names: list[str]) -> Array:
        return np.frombuffer(b"".join(self.thumbnails[name].tobytes() for name in names), THUMBNAIL)

    def skip(self, name: str, reason: str) -> None:
        """Leave out an image that was decoded."""
        del self.images[name]
        self.skipped.append(Finding(name, reason))

    def at_full_size(
        self, names: set[str], use: Callable[[str, Photo], None], progress: Progress
    ) -> None:
        """Read these images again, unreduced, and hand each to `use` on some thread."""

        def pixels(file: StoredFile) -> Array:
            with file.open() as content:
                return self._frame(decode(content, file.name).values, file.name)

        def read(files: list[StoredFile]) -> int:
            for file, content in map(in_memory, files):
                checkpoint()
                key = (decoders(), file.name, content, self._frame.key(file.name))
                use(
                    file.name,
                    Photo(
                        partial(pixels, file), self._source.cache_owner, key if content else None
                    ),
                )
                done.append(file.name)
            return len(files)

        def report(*_: object) -> None:
            progress(READING, len(done), len(names))

        done: list[str] = []
        files = (file for file in _samples(self._listing(report), []) if file.name in names)
        if sum(map(sum, _in_rounds(read, files, report, photo_workers()))) != len(names):
            raise InputError(f"{self._source.path} has changed since it was read. Open it again.")


def _format(name: str) -> str:
    return name.rpartition(".")[2].lower()


def _form(name: str, decoded: Decoded) -> object:
    """Equal for small images that can be stacked. It is None for floats of no stated scale."""
    greys = decoded.values
    alone = greys.size > _STACKED_PIXELS and name
    return (greys.shape, greys.dtype, _format(name), alone) if decoded.peak is None else None


def _samples(files: Iterable[StoredFile], skipped: list[Finding]) -> Iterator[StoredFile]:
    """The files that may be samples. The others are noted in `skipped`."""
    seen, from_macos = set(), []
    for file in files:
        if _FROM_MACOS.search(file.name):
            from_macos.append(file.name)
            continue
        reasons = (reason for pattern, reason in _NO_SAMPLES if pattern.search(file.name))
        again = "a second file of this name" if file.name in seen else None
        if reason := file.problem or next(reasons, again):
            skipped.append(Finding(file.name, reason))
        else:
            seen.add(file.name)
            yield file
    if from_macos:
        skipped.append(Finding(some(sorted(from_macos), 1), "hidden files that macOS adds"))


def _look_ahead(files: Iterator[StoredFile]) -> tuple[Iterable[StoredFile], bool]:
    """The same files, and whether they are enough for the cache to pay."""
    first, size = [], 0
    for file in files:
        first.append(file)
        size += file.size * has_image_suffix(file.name)
        if len(first) >= MANY_IMAGES or size >= _MANY_BYTES:
            return chain(first, files), True
    return first, False


def _in_rounds(
    read: Callable[[list[StoredFile]], int],
    files: Iterable[StoredFile],
    waiting: Progress = silent,
    threads: int | None = None,
) -> Iterator[list[int]]:
    """Reads a few tasks per core at a time, so that little is in memory and Cancel answers soon."""

    def run(tasks: list[list[StoredFile]]) -> list[int]:
        # A PGM needs no decoding, so threads would only fight over the interpreter.
        workers = 1 if all(file.suffix == ".pgm" for file in tasks[-1]) else threads
        context = copy_context()  # It says which channel to read.
        return spread(lambda t: context.copy().run(read, t), tasks, "", waiting, workers)

    tasks: list[list[StoredFile]] = [[]]
    for file in files:
        # Names choose where tasks start, so that one more file leaves the others in the cache.
        starts = tasks[-1] and crc32(ascii(file.name).encode()) % _TASK_FILES == 0
        if (
            starts
            or len(tasks[-1]) == 2 * _TASK_FILES
            or sum(f.size for f in tasks[-1]) >= _TASK_BYTES
        ):
            if len(tasks) == 4 * core_count():
                yield run(tasks)
                tasks = []
            tasks.append([])
        tasks[-1].append(file)
    yield run(tasks)
