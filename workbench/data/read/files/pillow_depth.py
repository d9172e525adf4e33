"""The values of an image that Pillow would truncate, wrap or leave inverted."""

import re
import sys
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageOps
from PIL.TiffImagePlugin import BITSPERSAMPLE, PHOTOMETRIC_INTERPRETATION, SAMPLEFORMAT

from workbench.support.arrays import Array

_DEEP_COLOUR = re.compile(r"(RGB[AX]?|[RGBA]);16([BLN])")
_WHITE_IS_ZERO, _UNSIGNED = 0, 1


def _get_tag(image: Image.Image, tag: int) -> int | None:
    value = getattr(image, "tag_v2", {}).get(tag)
    return value[0] if isinstance(value, tuple) else value


def is_inverted(image: Image.Image) -> bool:
    """Return whether `image` is a WhiteIsZero TIFF. Pillow inverts only up to 8 bits."""
    return _get_tag(image, PHOTOMETRIC_INTERPRETATION) == _WHITE_IS_ZERO


def read_deep_grey(image: Image.Image) -> tuple[Array, int]:
    """Return the values of an `image` of integers over 8 bits, and the value of white."""
    values, white = np.asarray(image), 2**16 - 1
    bit_count = _get_tag(image, BITSPERSAMPLE)
    if bit_count in (12, 32) and _get_tag(image, SAMPLEFORMAT) in (None, _UNSIGNED):
        values, white = values.astype(np.uint32), 2**bit_count - 1
    return white - values if is_inverted(image) else values, white


def get_raw_mode(image: Image.Image) -> str:
    """Return how the pixels of an `image` that is not loaded yet are stored, such as `RGB;16B`."""
    arguments = getattr(image, "tile", None) and image.tile[0].args  # type: ignore[attr-defined]
    return str(arguments[0] if isinstance(arguments, tuple) and arguments else arguments)


def is_deep_colour(image: Image.Image) -> bool:
    return bool(_DEEP_COLOUR.fullmatch(get_raw_mode(image)))


def read_deep_colour(open_image: Callable[[], Image.Image]) -> Array:
    """Return (height, width, channels) 16-bit values, upright.

    Pillow keeps only the high byte of each. Told the other byte order, it gives the low one.
    """

    def swap_order(found: re.Match[str]) -> str:
        is_big_endian = found[2] == "B" or (found[2] == "N" and sys.byteorder == "big")
        return f"{found[1]};16{'L' if is_big_endian else 'B'}"

    def swap_arguments(arguments: str | tuple[str, ...]) -> object:
        if isinstance(arguments, str):
            return _DEEP_COLOUR.sub(swap_order, arguments)
        return (swap_arguments(arguments[0]), *arguments[1:])

    high = np.asarray(ImageOps.exif_transpose(open_image()), np.uint16)
    low = open_image()
    tiles = low.tile  # type: ignore[attr-defined]
    tiles[:] = [tile._replace(args=swap_arguments(tile.args)) for tile in tiles]
    return high << 8 | np.asarray(ImageOps.exif_transpose(low))
