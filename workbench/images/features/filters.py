"""Linear filters along one axis, as matrices.

A separable filter of a stack of small images is two matrix products, which BLAS does faster than
a convolution routine and without the GIL. Filtering, sampling and borders all fold into them.
The matrices are cached and shared between threads, so they are read-only.
"""

from functools import lru_cache

import numpy as np

from workbench.support.arrays import Array, Floats

_REACH = 5  # standard deviations; a fifth derivative of a Gaussian has faded only by then
_cached = lru_cache(maxsize=128)


def separable(images: Array, down: Array, across: Array) -> Array:
    """Filter the last two axes: `down` acts on each column and `across` on each row.

    Each image has products of its own, so its place in the stack cannot change its rounding.
    """
    return down @ images @ across.T


def resize(images: Floats, side: int) -> Floats:
    """Squares of `side` pixels by linear interpolation, widened against aliasing to shrink."""
    height, width = images.shape[-2:]
    return separable(images, _triangle(height, side), _triangle(width, side))


def blur(images: Floats, sigma: float, count: int | None = None) -> Floats:
    """Gaussian means around every pixel, or around the middles of `count` x `count` cells."""
    down, across = (gaussian(size, count or size, sigma) for size in images.shape[-2:])
    return separable(images, down, across)


@_cached
def gaussian(size: int, count: int, sigma: float) -> Floats:
    """(count, size) Gaussian means around the middles of `count` equal cells."""
    _, window = _window(size, count, sigma)
    return _reflected(window, size)


@_cached
def wave(size: int, count: int, sigma: float, frequency: float) -> Array:
    """Gaussian windows that carry a complex wave of `frequency` radians a pixel."""
    offsets, window = _window(size, count, sigma)
    return _reflected(window * np.exp(1j * frequency * offsets), size)


@_cached
def derivative(size: int, count: int, sigma: float, order: int) -> Floats:
    """Derivatives of a Gaussian, at unit length so that all orders respond alike to noise."""
    from numpy.polynomial.hermite_e import hermeval  # a plain run does without

    offsets, window = _window(size, count, sigma)
    kernels = hermeval(offsets / sigma, [0] * order + [1]) * window
    if order:
        kernels -= window * kernels.sum(axis=1, keepdims=True)  # cut tails would leak brightness
    return _reflected(kernels / np.linalg.norm(kernels, axis=1, keepdims=True), size)


def _middles(size: int, count: int) -> Floats:
    """A column of the middles of equal cells: symmetric, so that filters commute with mirrors."""
    return (np.arange(count)[:, None] + 0.5) * size / count - 0.5


@_cached
def _triangle(size: int, count: int) -> Floats:
    offsets = np.arange(size) - _middles(size, count)
    weights = np.maximum(1 - np.abs(offsets) / max(size / count, 1), 0)
    return _frozen(weights / weights.sum(axis=1, keepdims=True))


def _window(size: int, count: int, sigma: float) -> tuple[Floats, Floats]:
    """Offsets from each cell's middle along a padded axis, and Gaussian weights that sum to 1."""
    margin = int(np.ceil(_REACH * sigma))
    offsets = np.arange(-margin, size + margin) - _middles(size, count)
    window = np.exp(-0.5 * (offsets / sigma) ** 2)
    window[np.abs(offsets) > margin] = 0  # tails in float32 would be denormal, which is slow
    return offsets, window / window.sum(axis=1, keepdims=True)


def _reflected(kernels: Array, size: int) -> Array:
    """Kernels on a padded axis, with the padding read from the image reflected at its borders."""
    sources = np.pad(np.arange(size), (kernels.shape[1] - size) // 2, mode="symmetric")
    matrix = np.zeros((size, len(kernels)), kernels.dtype)
    np.add.at(matrix, sources, kernels.T)
    return _frozen(matrix.T)


def _frozen(matrix: Array) -> Array:
    single = np.asfortranarray(matrix, np.complex64 if np.iscomplexobj(matrix) else np.float32)
    single.flags.writeable = False
    return single
