"""Which axes of an array count its samples, and which hold their pixels.

A pixel resembles its neighbours. So the right axes give smooth images, and a flattened image
resembles itself shifted by one row, whose length is called the stride.
"""

from dataclasses import dataclass, field, replace
from math import isqrt, prod

import numpy as np

from workbench.images.grey import luminance
from workbench.support.arrays import Array, Indices
from workbench.support.errors import InputError

_PROBE_VALUES = 400_000
_MAX_ASPECT = 2.5
NOISE = 0.7
"""Images of a greater `roughness` are no pictures."""


@dataclass(frozen=True)
class Samples:
    """One way to take an array as samples, each a row or an image."""

    view: Array
    """The array with the `counting` axes first."""
    counting: int = 1
    grid: dict[int, Indices] = field(default_factory=dict)
    """Where a subject may be an axis: by each such axis, from 1 and outermost first, every
    sample's place along it."""

    @classmethod
    def in_grid(cls, values: Array, outer: int, inner: int) -> Samples:
        view = np.moveaxis(values, (outer, inner), (0, 1))
        places = np.indices(view.shape[:2]).reshape(2, -1)
        return cls(view, 2, {outer + 1: places[0], inner + 1: places[1]})

    def __len__(self) -> int:
        return prod(self.view.shape[: self.counting])

    @property
    def shape(self) -> tuple[int, ...]:
        """Of one sample."""
        return self.view.shape[self.counting :]

    def all(self) -> Array:
        return self.view.reshape(-1, *self.shape)

    def probe(self) -> Array:
        """A few samples, spread evenly, each less its mean and at most of size one."""
        rows = np.arange(
            0, len(self), max(1, len(self) // max(8, _PROBE_VALUES // prod(self.shape)))
        )
        probe = self.view[np.unravel_index(rows, self.view.shape[: self.counting])]
        probe = np.nan_to_num(probe.astype(np.float64), posinf=0, neginf=0)
        probe /= np.abs(probe).max() or 1.0
        return probe - probe.mean(axis=tuple(range(1, probe.ndim)), keepdims=True)


def ways_to_take(values: Array, count: int | None, name: str, as_before: bool) -> list[Samples]:
    """The ways to take an array as samples, likeliest first. `count` is the number of labels.

    `as_before` leaves out the ways that version 0.1 did not know.
    """
    if values.ndim > 3:
        values = _without_channels(values, count, as_before)
    if values.ndim > 4:
        raise InputError(f"{name} has the shape {values.shape}. Save it as (N, height, width).")
    if values.ndim == 4:  # Subjects and their images each have an axis, before or after the pixels.
        grids = [Samples.in_grid(values, 0, 1), Samples.in_grid(values, 3, 2)]
        return [min(grids, key=lambda way: roughness(Samples(way.view[0]).probe()))]
    ways = [Samples(values), Samples(np.moveaxis(values, -1, 0))]
    labelled = [way for way in ways if len(way) == count]
    ways = labelled or ways
    if values.ndim == 2:
        return sorted(ways, key=lambda way: find_stride(way.probe())[0]) if ways[1:] else ways
    first, last = ways[0], ways[-1]
    if is_plausible(first.shape) == is_plausible(last.shape):
        ways = ways[::-1] if roughness(last.probe()) < 0.9 * roughness(first.probe()) else ways
    elif is_plausible(last.shape):
        ways = ways[::-1]
    return ways if as_before else _with_grid(values, ways, count)


def _with_grid(values: Array, ways: list[Samples], count: int | None) -> list[Samples]:
    """A 3-D array with one long axis may hold flattened images by subject and by number."""
    long, middle, _ = sorted(values.shape, reverse=True)
    grid = Samples.in_grid(values, *((2, 1) if values.shape[0] == long else (0, 1)))
    fits_labels = count in (None, len(grid), *grid.view.shape[:2])
    if long <= 2 * middle or values.shape[1] == long or not fits_labels:
        return ways
    pictures = [way for way in ways if is_plausible(way.shape) and count in (None, len(way))]
    if find_stride(grid.probe())[1]:
        return [*pictures, grid]
    smooth = any(roughness(way.probe()) < NOISE for way in pictures)
    return ways if smooth or count in [len(way) for way in ways] else [grid]


def in_grey(rows: Samples) -> Samples:
    """Flattened colour images as flattened grey ones, and any other rows as they are."""
    if len(rows.shape) > 1 or rows.shape[0] % 3 or rows.shape[0] < 300:
        return rows
    probe, counts = rows.probe(), rows.view.shape[:-1]
    if is_colour(probe.reshape(len(probe), 3, -1).transpose(2, 0, 1)):  # plane after plane
        colour = rows.view.reshape(*counts, 3, -1).swapaxes(-1, -2)
    elif at_lag(probe, 3) < 0.8 * at_lag(probe, 1) or (probe[:, ::3] == probe[:, 2::3]).all():
        colour = rows.view.reshape(*counts, -1, 3)
    else:
        return rows
    grey = replace(rows, view=np.stack(list(map(luminance, colour))))
    return grey if find_stride(grey.probe())[1] else rows


def is_colour(channels: Array) -> bool:
    """Whether the planes of (height, width, planes) show one picture, with the same edges."""
    edges = np.nan_to_num(np.diff(channels[..., :2].astype(np.float64), axis=0))
    return unlike(edges[..., 0], edges[..., 1]) < 0.3


def _without_channels(values: Array, count: int | None, as_before: bool) -> Array:
    """Colour comes last in NumPy, second in PyTorch and third in MATLAB."""
    for size in (1, 3, 4):
        for axis in (-1, 1, 2):
            if values.shape[axis] != size or (count == size and values.shape.count(count) == 1):
                continue
            colour = np.moveaxis(values, axis, -1)
            if size == 1:
                return colour[..., 0]
            first = colour[:, :, 0] if axis == 2 else colour[0]
            # Three or four planes may also be as many photos of one subject.
            if as_before or values.ndim > 4 or count in colour.shape[:3:2] or is_colour(first):
                return np.stack(list(map(luminance, colour)))
    return values


def unlike(first: Array, second: Array) -> float:
    """0 for equal values, and about 1 for unrelated ones."""
    spread = float(np.square(first).sum() + np.square(second).sum())
    return float(np.square(first - second).sum()) / spread if spread else 1.0


def roughness(probe: Array) -> float:
    """How unlike their neighbours the pixels of some images are."""
    return max(unlike(probe[:, 1:], probe[:, :-1]), unlike(probe[:, :, 1:], probe[:, :, :-1]))


def at_lag(probe: Array, lag: int) -> float:
    return unlike(probe[:, lag:], probe[:, :-lag])


def is_plausible(shape: tuple[int, ...]) -> bool:
    """Whether a face's image may have this shape."""
    return max(shape) <= _MAX_ASPECT * min(shape)


def find_stride(probe: Array) -> tuple[float, int]:
    """How unlike the rows are to themselves one stride on, and that stride; (1, 0) for none."""
    length = probe.shape[1]
    small = [size for size in range(4, isqrt(length) + 1) if length % size == 0]
    dips = [
        (difference, stride)
        for stride in {*small, *(length // size for size in small)}
        if (difference := at_lag(probe, stride)) < 0.5
        and difference < min(at_lag(probe, stride - 1), at_lag(probe, stride + 1))
    ]
    if not dips or at_lag(probe, 1) > 0.5:
        return 1.0, 0
    difference, stride = min(dips)
    return (difference, stride) if is_plausible((stride, length // stride)) else (1.0, 0)
