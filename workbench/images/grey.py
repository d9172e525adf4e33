"""Grey values: their type, their range, and how colour becomes grey.

Images are uint8 wherever that loses nothing, because experiments are exact and fastest on that.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

import numpy as np

from workbench.support.arrays import Array
from workbench.support.errors import InputError

GreyRange = tuple[float, float]
EIGHT_BIT: GreyRange = (0.0, 255.0)
CHANNEL: ContextVar[int | None] = ContextVar("channel", default=None)
_USUAL_RANGES = ((0.0, 1.0), EIGHT_BIT, (-1.0, 1.0), (0.0, 1023.0), (0.0, 4095.0), (0.0, 65535.0))


def compact(values: Array, name: str) -> Array:
    """Finite numbers as a contiguous uint8 array if they are whole and fit, or else as floats."""
    if values.dtype.kind not in "buif":
        raise InputError(f"{name} holds {values.dtype.name} values. Images need real numbers.")
    fits = values.dtype == np.uint8
    if not fits:
        inner = tuple(range(1, values.ndim))
        low, high = values.min(axis=inner), values.max(axis=inner)
        if not (finite := np.isfinite(low) & np.isfinite(high)).all():
            row = finite.argmin() + 1
            raise InputError(f"{name} has NaN or infinity in row {row}. Mend or remove it.")
        in_range = low.min() >= 0 and high.max() <= 255
        fits = bool(in_range and (values == values.astype(np.uint8)).all())
    floats = np.float32 if np.can_cast(values.dtype, np.float32) else np.float64
    return np.ascontiguousarray(values, np.uint8 if fits else floats)


def grey_range(images: Array) -> GreyRange:
    """The values of black and white: the narrowest usual range that holds all the values."""
    if images.dtype == np.uint8:
        return EIGHT_BIT
    low, high = float(images.min()), float(images.max())
    for black, white in _USUAL_RANGES:
        slack = (white - black) / 1000 if white == 1 else 1
        if black - slack / 1000 <= low and high <= white + slack:
            return black, white
    return low, max(high, low + 1)


def rescale(image: Array, source: GreyRange, target: GreyRange) -> Array:
    """The same greys in another range."""
    if source == target:
        return image
    gain = (target[1] - target[0]) / (source[1] - source[0])
    return (image.astype(np.float64) - source[0]) * gain + target[0]


def standardised(images: Array | list[Array]) -> Array:
    """Images as rows of mean 0 and length 1, so that the product of two is their correlation."""
    rows = np.array(images, np.float64).reshape(len(images), -1)
    rows -= rows.mean(axis=1, keepdims=True)
    rows /= np.maximum(np.sqrt(np.vecdot(rows, rows)), 1e-300)[:, None]
    return rows


@contextmanager
def only_channel(channel: int) -> Iterator[None]:
    """Meanwhile, colour becomes grey by keeping red (0), green (1) or blue (2) alone."""
    token = CHANNEL.set(channel)
    try:
        yield
    finally:
        CHANNEL.reset(token)


def luminance(colour: Array) -> Array:
    """(..., 3 or 4) RGB to grey by ITU-R 601, rounded as Pillow does. Alpha is ignored."""
    if (channel := CHANNEL.get()) is not None:
        return colour[..., channel]
    whole = colour.dtype == np.uint8
    red, green, blue = np.moveaxis(colour[..., :3], -1, 0).astype("u4" if whole else "f8")
    weighted = 19595 * red + 38470 * green + 7471 * blue
    return ((weighted + 32768) >> 16).astype(np.uint8) if whole else weighted / 65536
