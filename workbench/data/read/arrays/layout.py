"""The size and the turn that make upright faces of an array's samples.

Each way to take the array gives a guess and its transpose. The most symmetric one wins, and where
a rival is about as symmetric, the user is asked.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from math import prod

import numpy as np

from workbench.data.copies import thumbnails_of
from workbench.data.problems import AmbiguousError, Rival
from workbench.data.read.arrays.axes import (
    NOISE,
    Samples,
    at_lag,
    find_stride,
    is_plausible,
    roughness,
    unlike,
)
from workbench.data.read.evidence import symmetry
from workbench.data.recipe import Source
from workbench.images.geometry import parse_shape, size_text, swaps_axes, turn, turned_shape
from workbench.support.arrays import Array
from workbench.support.errors import InputError
from workbench.support.options import mention

_FACES = 0.12
"""Below this symmetry, the images are no frontal faces and tell nothing."""
_KEEPS, _OVERTURNS = 0.03, 0.07
"""The lead in symmetry by which a guess stands, and by which a rival replaces it."""
_STORED = 0.1
"""The head start of images whose height and width the array itself gives."""


@dataclass(frozen=True, eq=False)
class Layout:
    samples: Samples
    stored_shape: tuple[int, ...]
    """Of one image before the turn; one number for features."""
    orientation: str | None = None

    def images(self, samples: Array) -> Array:
        return turn(samples.reshape(-1, *self.stored_shape), self.orientation)

    @property
    def size(self) -> str:
        return size_text(turned_shape(self.stored_shape, self.orientation))

    @property
    def answer(self) -> dict[str, str]:
        """The options that choose this layout."""
        if not self.orientation:
            return {"shape": "none"}
        return {"shape": self.size, "orientation": self.orientation}

    @property
    def words(self) -> str:
        if not self.orientation:
            length, shape = self.stored_shape[0], mention("shape")
            return f"Rows are {length:,} features, with no image shape. For pixels, use {shape}."
        return f"{len(self.samples):,} images of {self.size}. Orientation: {self.orientation}."

    @cached_property
    def symmetry(self) -> float:
        return symmetry(thumbnails_of(self.images(self.samples.probe()[:200])))

    @cached_property
    def roughness(self) -> float:
        return roughness(self.images(self.samples.probe()))

    def transposed(self) -> Layout:
        was_turned = self.orientation == "transpose"
        return replace(self, orientation="as-stored" if was_turned else "transpose")

    def shown(self) -> Rival:
        faces = self.images(self.samples.probe())
        return Rival(self.answer, self.words, {"": Rival.few(faces)})


def upright(ways: list[Samples], source: Source, name: str, by_column: bool) -> Layout:
    """The layout of upright faces, or of features.

    `by_column` tells the habit of the program that saved them, for when the pixels do not decide.
    """
    shape = parse_shape(source.shape, "shape") if source.shape not in (None, "none") else None
    ways = [way for way in ways if shape and prod(way.shape) == prod(shape)] or ways
    if shape and prod(shape) != prod(ways[0].shape):
        raise InputError(
            f"{name} has {prod(ways[0].shape):,} values per image, but {source.shape} is "
            f"{prod(shape):,}. Correct {mention('shape')}, or leave it out."
        )
    guess, *others = (_guess(way, source, shape, by_column) for way in ways)
    if source.read_as or not guess.orientation:
        return guess
    others = [each for each in others if each.orientation and is_plausible(each.stored_shape)]
    if others:  # Where the wrong axes are taken for pixels, the images are far rougher.
        smoothest = min(each.roughness for each in (guess, *others))
        guess, *others = (each for each in (guess, *others) if each.roughness <= 3 * smoothest)
    if not source.orientation and not (shape and shape[0] != shape[1]):
        others += [each.transposed() for each in (guess, *others)]
    if not others:
        return guess
    best, second, *_ = ranking = sorted([guess, *others], key=lambda each: -each.symmetry)
    as_stored = guess.stored_shape == guess.samples.shape and guess.orientation == "as-stored"
    standing = guess.symmetry + _STORED * as_stored
    no_faces = best.symmetry < _FACES or best.roughness > NOISE
    if no_faces or all(standing > each.symmetry + _KEEPS for each in others):
        return guess
    no_option_left = shape and source.orientation
    if best.symmetry > max(second.symmetry, standing) + _OVERTURNS or no_option_left:
        return best
    close = [
        each for each in ranking if each is guess or each.symmetry > best.symmetry - _OVERTURNS
    ]
    cause = f"{name} does not make plain how its images lie"
    raise AmbiguousError.between(cause, [each.shown() for each in close])


def _guess(way: Samples, source: Source, shape: tuple[int, int] | None, by_column: bool) -> Layout:
    length, probe = prod(way.shape), way.probe()
    stored = len(way.shape) == 2 and (shape is None or sorted(shape) == sorted(way.shape))
    if source.shape == "none":
        stride = 0
    elif stored:
        stride = way.shape[1]
    elif shape:
        stride = _stride_for(probe.reshape(-1, length), shape, source.orientation, by_column)
    else:
        stride = find_stride(probe)[1]
    if not stride:
        return Layout(way, (length,))
    lying = (length // stride, stride)
    if shape and shape[0] != shape[1]:
        sideways = lying != shape
    else:
        sideways = _lies_sideways(probe.mean(axis=0).reshape(lying), by_column, stored)
    return Layout(way, lying, source.orientation or ("transpose" if sideways else "as-stored"))


def _stride_for(probe: Array, shape: tuple[int, int], turned: str | None, by_column: bool) -> int:
    """The length of the stored runs of pixels: the upright image's width, or its height."""
    height, width = shape
    if turned:
        return height if swaps_axes(turned) else width
    habit, other = (height, width) if by_column else (width, height)
    return other if at_lag(probe, other) < 0.8 * at_lag(probe, habit) else habit


def _lies_sideways(mean: Array, by_column: bool, stored: bool) -> bool:
    """A first guess from the mean face, whose edges are symmetric from left to right."""
    height, width = mean.shape
    if stored and height > width:
        return False
    across, down = (unlike(e, e[:, ::-1]) for e in (np.diff(mean, axis=0), np.diff(mean.T, axis=0)))
    if min(across, down) < 0.5 and max(across, down) > (3 if stored else 1.5) * min(across, down):
        return down < across
    return not stored and (by_column if height == width else width > height)
