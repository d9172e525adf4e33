"""How alike two faces are, patch by patch, where each patch may slide to its best place."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod

import numpy as np

from workbench.images.features.patches import CELL_LENGTH
from workbench.methods.algebra.byte_products import multiply_packed, pack_rows
from workbench.methods.algebra.samples import Rows
from workbench.support.arrays import Array, Indices
from workbench.support.cache import MAY_CACHE, digest_of, remembered
from workbench.support.progress import checkpoint

SAME = 100
"""A patch's likeness to itself. Likenesses are whole per cents, so that each takes one byte."""
BATCH = 512
"""So many faces are compared with so many others at a time."""
_MOST_KEPT = 2**30  # bytes in a table, or twice as many if it saves sliding
_FEW_TRIES = 2**24  # pairs times shifts
_CACHED_PAIRS, _CACHED_SHARE = 2**12, 1 / 32  # of new pairs in a block, for it to be worth its room
_SOUGHT_AT_ONCE, _TRIED_AT_ONCE = 96, 700  # patches, so that they stay in the processor's cache
_CELLS = 3  # along the side of a patch
_STIFFNESS = 0.05  # about the share of its likeness that a patch loses by sliding all the way
_WHOLE = 2048  # what a product is worth without sliding; four such still add up within 32 bits


@dataclass(frozen=True)
class Comparison:
    """One way to cut faces into a square of patches, and to match them."""

    cells: Callable[[Array], Array]
    """From rows to (N, views, down, across, channels). View 0 is the face itself."""
    side: int
    """How many patches there are each way."""
    stride: int = 1
    """From one cell of a patch to the next."""
    reach: tuple[int, int] = (0, 0)
    """By how many cells a patch may slide up or down, and sideways."""
    views: int = 1
    """With 2 a patch is also sought in the mirror image, and the two likenesses are averaged."""

    def kept_bytes(self, pairs: int) -> int:
        """The size of the table for so many pairs of images, or 0 if it is too large to keep."""
        size = pairs * self.side**2
        return size if size <= _MOST_KEPT * (2 if any(self.reach) else 1) else 0

    def between(self, gallery: Rows, probes: Rows) -> Array:
        """(gallery, probes, patches) mean cosines of the patches' cells, row by row, in per cent.

        They depend on the two images alone, so each pair is compared once for all splits.
        Sliding takes most of the time, so in a large database its results go through the cache.
        """
        enrolled, tested = gallery.samples, probes.samples
        shape = len(enrolled.matrix), len(tested.matrix)
        if not self.kept_bytes(prod(shape)):
            return np.concatenate([self._compare(some, probes) for some in gallery.batches(BATCH)])
        key = self if enrolled is tested else (self, enrolled)
        table, known = tested.derived.get(key) or tested.derived.setdefault(
            key, (np.zeros((prod(shape), self.side**2), np.int8), np.zeros(prod(shape), bool))
        )
        wanted = _pairs(gallery, probes)
        if (held := known[wanted]).all():
            return table.take(wanted, axis=0)

        def compare() -> Array:
            left, right = gallery, probes
            if held.any() and prod(shape) * prod(2 * most + 1 for most in self.reach) <= _FEW_TRIES:
                # A second split, so more will follow. One block is faster than many thin ones.
                left, right = enrolled.all(), tested.all()
            for some in right.batches(BATCH):
                self._fill(table, known, left, some)
            return table.take(wanted, axis=0)

        many = np.count_nonzero(~held) >= max(_CACHED_PAIRS, _CACHED_SHARE * held.size)
        if not (many and any(self.reach) and MAY_CACHE in enrolled.derived):
            return compare()
        cut = self.cells.__name__, self.side, self.stride, self.reach, self.views
        cache_key = ("likeness", cut, *_known_by(gallery), *_known_by(probes))
        found = remembered(cache_key, compare, enrolled.derived.get(MAY_CACHE, ()))
        if not known[wanted].all():
            _enter(table, known, gallery, probes, found)
        return found

    def _fill(self, table: Array, known: Array, left: Rows, right: Rows) -> None:
        """Rows that lack equally many pairs mostly lack the same ones, and so make a full block.

        Another thread may fill some meanwhile. If both do, their numbers are the same.
        """
        lacking = np.count_nonzero(~known[_pairs(left, right)], axis=1)
        for number in np.unique(lacking[lacking > 0])[::-1]:
            for some in Rows(left.samples, left.index[lacking == number]).batches(BATCH):
                missing = ~known[_pairs(some, right)]
                if missing.any():
                    down = Rows(some.samples, some.index[missing.any(axis=1)])
                    across = Rows(right.samples, right.index[missing.any(axis=0)])
                    _enter(table, known, down, across, self._compare(down, across).copy())

    def _compare(self, left: Rows, right: Rows) -> Array:
        """The mean of seeking the left faces' patches in the right faces, and the other way."""
        ours, theirs = (
            np.ascontiguousarray(self.cells(each.samples.matrix)[each.index, : self.views])
            for each in (left, right)
        )
        same = left.samples is right.samples and np.array_equal(left.index, right.index)
        unit = np.float32(SAME / (_WHOLE * self.views * (_CELLS * CELL_LENGTH) ** 2))
        found = np.empty((self.side**2, len(right), len(left)), np.int8)
        for patch in range(len(found)):
            checkpoint()
            sums = self._sought(patch, ours, theirs)
            if self.views > 1 or any(self.reach):
                sums = (sums + (sums if same else self._sought(patch, theirs, ours)).T) // 2
            found[patch] = np.rint(np.multiply(sums, unit, dtype=np.float32))
        return found.T

    def _sought(self, patch: int, left: Array, right: Array) -> Array:
        """(right, left) the left patch's best product in each view of the right face, added up."""
        places, worth = _tries(self, left.shape[2])
        own = _gathered(left, places[patch, 0, len(worth) // 2])
        bands = [
            slice(start, start + _SOUGHT_AT_ONCE) for start in range(0, len(own), _SOUGHT_AT_ONCE)
        ]
        packs = [pack_rows(own[band]) for band in bands]
        sums = np.empty((len(right), len(left)), np.int32)
        step = max(1, _TRIED_AT_ONCE // (self.views * len(worth)))
        for start in range(0, len(right), step):
            tried = _gathered(right[start : start + step], places[patch])
            for band, pack in zip(bands, packs, strict=True):
                products = multiply_packed(tried, pack)
                products = products.reshape(-1, self.views, len(worth), products.shape[1])
                products *= worth[:, None]
                products.max(axis=2).sum(axis=1, out=sums[start : start + step, band])
        return sums


def _pairs(left: Rows, right: Rows) -> Indices:
    """(left, right) their rows in a table."""
    return left.index[:, None] * len(right.samples.matrix) + right.index


def _enter(table: Array, known: Array, left: Rows, right: Rows, found: Array) -> None:
    places = [_pairs(left, right), _pairs(right, left).T]
    for place in places[: 1 + (left.samples is right.samples)]:
        table[place], known[place] = found, True


def _known_by(rows: Rows) -> tuple[str, Indices]:
    """What stands for these rows in a key of the cache."""
    if digest_of not in (derived := rows.samples.derived):
        derived[digest_of] = digest_of([rows.samples.matrix])
    return derived[digest_of], rows.index


@cache
def _tries(comparison: Comparison, size: int) -> tuple[Indices, Array]:
    """Where a patch is sought among `size` x `size` cells, of which the border's repeat.

    Gives (patches, views, shifts, cells) numbers of cells, and what each shift's product is worth.
    The middle shift is none.
    """
    side, reach, views = comparison.side, comparison.reach, comparison.views
    shifts = np.array(list(product(*(range(-most, most + 1) for most in reach))))
    patches, cells = (np.array(list(np.ndindex(count, count))) for count in (side, _CELLS))
    unmoved = comparison.stride * (_CELLS * patches[:, None] + cells)
    places = (unmoved[:, None] + shifts[:, None]).clip(0, size - 1) @ (size, 1)
    strain = np.square(shifts / np.add(reach, 0.5)).sum(axis=1)
    worth = np.rint(_WHOLE * (1 - _STIFFNESS * strain))
    return places[:, None] + size**2 * np.arange(views)[:, None, None], worth.astype(np.int32)


def _gathered(faces: Array, places: Indices) -> Array:
    """A row for each face and each patch whose cells `places` lists along its last axis."""
    cells = faces.reshape(len(faces), -1, faces.shape[-1]).take(places, axis=1)
    return cells.reshape(-1, _CELLS**2 * faces.shape[-1])
