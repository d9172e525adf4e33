"""The rows of a database and their inner products, which are all that the methods need."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations_with_replacement, pairwise, product
from typing import Any

import numpy as np

from workbench.methods.algebra.byte_products import compute_byte_gram, multiply_packed, pack_rows
from workbench.methods.algebra.linalg import Lengths, squared_lengths
from workbench.support.arrays import Array, Floats, Indices
from workbench.support.cache import Owner, remembered
from workbench.support.lazy import lazy
from workbench.support.progress import Progress, silent
from workbench.support.threads import spread

_COLUMNS_AT_ONCE = 1024
_BYTES_AT_ONCE = 4096
_INT32_HOLDS = 2**17
"""Bytes less 128 multiply to at most 2**14, so fewer such products than this fit in 32 bits."""
_BYTE_ORIGIN = 128
_TILE_ROWS = 1024
BATCH_ROWS = 1024
_SMALL_BLOCK, _IN_CACHE = 2**21, 2**16
_ORIGIN_ROWS = 15
_CACHED_FROM = 8000
"""Rows and columns of bytes, or as many fewer as floats are wider. Below that, taking the products
is hardly slower than reading them from the cache."""


def product_type(exact: bool, columns: int) -> np.dtype[Any]:
    """The smallest type that holds the inner products of such rows without loss."""
    return np.dtype(np.int32 if exact and columns < _INT32_HOLDS else float)


class Samples:
    """The rows that describe some images.

    Inner products are taken about `origin`, a point among the rows, which keeps their precision.
    The origin cancels from every fitted quantity, so it carries nothing from test to training.
    """

    def __init__(
        self,
        matrix: Array,
        shape: tuple[int, int] | None = None,
        names: Sequence[str] = (),
        origin: Floats | None = None,
        images: Indices | None = None,
    ) -> None:
        """`images` says which image each row describes, where that is not its own number."""
        self.images = np.arange(len(matrix)) if images is None else images
        self.matrix = matrix
        self.shape = shape
        self.names = names
        if origin is None and matrix.dtype == np.uint8:
            origin = np.full(matrix.shape[1], float(_BYTE_ORIGIN))
        elif origin is None:  # a median, so that no wild value gets into it
            some = np.sort(matrix[:: math.ceil(len(matrix) / _ORIGIN_ROWS)], axis=0)
            origin = some[len(some) // 2].astype(float)
        self.origin: Floats = origin
        self.exact = matrix.dtype == np.uint8 and bool((self.origin == _BYTE_ORIGIN).all())
        self.gram: Array | None = None
        self.partner: Samples | None = None
        """What `gram` holds the products with, if not these rows: for damaged probes, the clean."""
        self.derived: dict[object, Any] = {}
        """What methods have worked out from the rows, and keep for other splits."""

    def all(self) -> Rows:
        return Rows(self, np.arange(len(self.matrix)))

    def shifted(self, rows: Indices | slice, columns: slice, dtype: type = float) -> Floats:
        block = self.matrix[rows, columns]
        if self.exact:
            return (block ^ _BYTE_ORIGIN).view(np.int8).astype(dtype, order="C", copy=False)
        block = block.astype(dtype, copy=isinstance(rows, slice))
        block -= self.origin[columns]
        return block

    def compute_gram(self, progress: Progress = silent, cache_owner: Owner = ()) -> None:
        """Take all inner products now, so that each split only looks its own up."""
        other, compute = self.partner or self, partial(self._all_products, progress)
        if (
            cache_owner
            and min(*self.matrix.shape, len(other.matrix)) * self.matrix.itemsize >= _CACHED_FROM
        ):
            rows = [self.matrix, other is not self and other.matrix, self.origin, other.origin]
            self.gram = remembered(("products", *rows), compute, cache_owner)
        else:
            self.gram = compute()

    def _all_products(self, progress: Progress) -> Array:
        other = self.partner or self
        down, across = _bands(len(self.matrix)), _bands(len(other.matrix))
        if len(down) == len(across) == 1:  # one tile, so the cores share its columns
            whole = slice(None)
            parts = spread(partial(_multiply, self, whole, other, whole), _quarters(self))
            return np.sum(parts, axis=0)
        dtype = product_type(self.exact and other.exact, self.matrix.shape[1])
        gram = np.empty((len(self.matrix), len(other.matrix)), dtype)

        def fill(tile: tuple[slice, slice]) -> None:
            gram[tile] = block = _multiply(self, tile[0], other, tile[1])
            if other is self:
                gram[tile[::-1]] = block.T

        tiles = product(down, across) if self.partner else combinations_with_replacement(down, 2)
        spread(fill, sorted(tiles, key=lambda t: t[0] is t[1]), "Comparing the images", progress)
        return gram

    @lazy
    def lengths(self) -> Lengths:
        squares, along = np.empty((2, len(self.matrix)))
        step = max(1, 2**18 // self.matrix.shape[1])
        for start in range(0, len(self.matrix), step):
            band = slice(start, start + step)
            block = self.shifted(band, slice(None))
            squares[band], along[band] = squared_lengths(block.T), block @ self.origin
        return Lengths(squares, along, float(self.origin @ self.origin))


def _bands(size: int) -> list[slice]:
    edges = np.linspace(0, size, math.ceil(size / _TILE_ROWS) + 1).astype(int)
    return [slice(start, stop) for start, stop in pairwise(edges)]


def _quarters(samples: Samples) -> list[range]:
    """The columns in parts that do not depend on the number of cores, so nor does rounding."""
    columns = range(samples.matrix.shape[1])
    step = max(math.ceil(len(columns) / 4), _COLUMNS_AT_ONCE)
    return [columns[start : start + step] for start in columns[::step]]


def _chunks(part: range, step: int = _COLUMNS_AT_ONCE) -> list[slice]:
    return [slice(start, min(start + step, part.stop)) for start in part[::step]]


def _products(left: Array, right: Array) -> Array:
    """Of rows with rows. Processors multiply bytes faster than floats, but NumPy does not."""
    if left.dtype != np.int8:
        return left @ right.T
    if left is not right:
        return multiply_packed(left, pack_rows(right))
    return compute_byte_gram(left)


def _multiply(
    left: Samples,
    down: Indices | slice,
    right: Samples,
    across: Indices | slice,
    part: range | None = None,
) -> Floats:
    exact = left.exact and right.exact
    dtype, step = (np.int8, _BYTES_AT_ONCE) if exact else (np.float64, _COLUMNS_AT_ONCE)
    total: Floats | None = None
    for columns in _chunks(part or range(left.matrix.shape[1]), step):
        block = left.shifted(down, columns, dtype)
        same = left is right and down is across
        term = _products(block, block if same else right.shifted(across, columns, dtype))
        total = term.astype(float, copy=False) if total is None else np.add(total, term, total)
    assert total is not None
    return total


def _block(matrix: Array, down: Indices, across: Indices) -> Floats:
    """`matrix[np.ix_(down, across)]` at a third of the cost, through rows that stay in cache."""
    block = np.empty((len(down), len(across)))
    step = max(1, 2**17 // matrix.shape[1])
    for start in range(0, len(down), step):
        band = slice(start, start + step)
        block[band] = matrix[down[band]].take(across, axis=1, mode="clip")
    return block


class Rows:
    """Some of the samples: a split's training images, or a batch of probes."""

    def __init__(self, samples: Samples, index: Indices) -> None:
        self.samples = samples
        self.index = index
        self._products: tuple[Indices, Floats] | None = None

    def __len__(self) -> int:
        return len(self.index)

    @property
    def images(self) -> Indices:
        """The image that each row describes. A mirror image counts as its original."""
        return self.samples.images[self.index]

    def name(self, position: int) -> str:
        image, names = int(self.images[position]), self.samples.names
        return names[image] if names else f"row {image}"

    def batches(self, size: int = BATCH_ROWS) -> list[Rows]:
        """Pieces small enough that their products with a training set stay modest."""
        starts = range(0, len(self), size)
        return [Rows(self.samples, self.index[start : start + size]) for start in starts]

    def vectors(self) -> Floats:
        """The rows less the origin, as a new array."""
        return self.samples.shifted(self.index, slice(None))

    def combine(self, weights: Floats) -> Floats:
        """(n, d) weighted sums of the rows less the origin, for (rows, d) weights."""
        sums = np.empty((weights.shape[1], self.samples.matrix.shape[1]))

        def fill(part: range) -> None:
            for columns in _chunks(part):
                sums[:, columns] = weights.T @ self.samples.shifted(self.index, columns)

        spread(fill, _quarters(self.samples))
        return sums.T

    def lengths(self) -> Lengths:
        squares, along, origin = self.samples.lengths
        return Lengths(squares[self.index], along[self.index], origin)

    def multiply(self, other: Rows) -> Floats:
        """Take the inner products with `other` from the rows themselves, and keep them."""
        products = _multiply(self.samples, self.index, other.samples, other.index)
        self._products = (other.index, products)
        return products

    def _looked_up(self, other: Rows) -> bool:
        own = self.samples
        return (own.partner or own) is other.samples and own.gram is not None

    def slices_for(self, other: Rows) -> Iterator[Rows]:
        """Pieces whose products with `other` stay in cache, where pieces cost nothing extra."""
        if not self._looked_up(other) or len(self) * len(other) <= _SMALL_BLOCK:
            yield self
            return
        step = max(1, _IN_CACHE // len(other))
        for start in range(0, len(self), step):
            yield Rows(self.samples, self.index[start : start + step])

    def products(self, other: Rows) -> Floats:
        """Inner products about the origin, one row for each of these. Not to be written to."""
        if (kept := self._products) is not None and kept[0] is other.index:
            return kept[1]
        if self.samples.gram is None or not self._looked_up(other):
            return self.multiply(other)
        products = _block(self.samples.gram, self.index, other.index)
        if products.size <= _SMALL_BLOCK:
            self._products = (other.index, products)
        return products
