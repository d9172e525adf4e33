"""One image file to upright greys on the scale 0..255, whatever its depth or colours."""

import bz2
import gzip
from dataclasses import dataclass, replace
from functools import cache, partial
from io import BytesIO
from math import prod
from typing import IO

import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from workbench.data.naming import has_image_suffix
from workbench.data.problems import MAX_MEMBER_BYTES
from workbench.data.read.files import netpbm
from workbench.data.read.files.pillow_depth import (
    is_deep_colour,
    is_inverted,
    read_deep_colour,
    read_deep_grey,
)
from workbench.images.geometry import MAX_IMAGE_PIXELS, WORKING_SIDE, UnusableImage, resize, within
from workbench.images.grey import CHANNEL, compact, grey_range, luminance
from workbench.support.arrays import Array

# Naming the formats keeps Pillow from starting Ghostscript on an EPS file.
_FORMATS = "PPM JPEG PNG GIF BMP TIFF WEBP AVIF HEIF JPEG2000 SUN SGI".split()  # noqa: SIM905
_FORMATS_WITHOUT_SIGNATURE = ("PCX", "TGA")
_TOO_LARGE = f"it has over {MAX_IMAGE_PIXELS:,} pixels, the limit"
PEAK_OF_ONE = 2
"""Floats that were meant to end at 1 often overshoot a little, but not beyond this."""


class NoImage(UnusableImage):
    """A file is something else than an image."""


@dataclass(frozen=True)
class Decoded:
    values: Array
    full_shape: tuple[int, ...]
    """Its shape before it was reduced."""
    repair: str | None = None
    peak: float | None = None
    """The largest value of a file of floats, whose scale is not stated."""

    def greys(self, from_one: bool | None = None) -> Array:
        """The values on the scale 0..255. `from_one` says whether floats run from 0 to about 1."""
        if self.peak is None:
            return self.values
        from_one = self.peak <= PEAK_OF_ONE if from_one is None else from_one
        return compact(self.values * 255 if from_one else self.values, "The image")


def decode(file: IO[bytes], name: str, reduce_over: int | None = None) -> Decoded:
    """The image in a file. The content tells the format, not the name.

    One of more than `reduce_over` pixels is reduced to the working size.
    """
    try:
        head = file.read(3)
        file.seek(0)
        if has_image_suffix(name) and (head == b"BZh" or head.startswith(b"\x1f\x8b")):
            with bz2.open(file) if head == b"BZh" else gzip.open(file) as packed:
                return decode(BytesIO(packed.read(MAX_MEMBER_BYTES)), name, reduce_over)
        decoded = (
            _netpbm(file, name) if netpbm.MAGIC.match(head) else _other(file, name, reduce_over)
        )
    except UnusableImage, MemoryError:
        raise
    except Image.DecompressionBombError, Image.DecompressionBombWarning:
        raise UnusableImage(_TOO_LARGE) from None
    except NotImplementedError as error:
        raise UnusableImage(f"its kind of image is not read: {error}") from error
    except Exception as error:  # Pillow's decoders raise a dozen unrelated types.
        raise UnusableImage(f"cut off or damaged: {error}") from error
    if reduce_over is None or prod(decoded.full_shape) <= reduce_over or decoded.peak is not None:
        return decoded
    return replace(decoded, values=resize(decoded.values, within(decoded.full_shape, WORKING_SIDE)))


@cache
def _formats() -> list[str]:
    from pillow_heif import register_heif_opener  # slow to import, and PGM files do without

    register_heif_opener()
    Image.init()
    return [kind for kind in _FORMATS if kind in Image.OPEN]


def _opened(file: IO[bytes], name: str, formats: list[str] | None = None) -> Image.Image:
    by_name = [kind for kind in _FORMATS_WITHOUT_SIGNATURE if name.upper().endswith(f".{kind}")]
    try:
        image = Image.open(file, formats=formats or _formats() + by_name)
    except UnidentifiedImageError:
        if has_image_suffix(name):
            raise UnusableImage("it is empty, or in a format that is not read") from None
        raise NoImage("not an image") from None
    if image.width * image.height > MAX_IMAGE_PIXELS:
        raise UnusableImage(_TOO_LARGE)
    return image


def _netpbm(file: IO[bytes], name: str) -> Decoded:
    values, is_colour, white, repair = netpbm.read(
        file.read(), lambda content: np.asarray(_opened(BytesIO(content), name, ["PPM"]))
    )
    if white != 255 and values.max() > white:
        raise UnusableImage(f"damaged: it has values above its stated maximum of {white}")
    grey = luminance(values.reshape(len(values), -1, 3)) if is_colour else values
    return Decoded(_from_depth(grey, white), grey.shape, repair)


def _other(file: IO[bytes], name: str, reduce_over: int | None) -> Decoded:
    image, channel = _opened(file, name), CHANNEL.get()
    if image.format == "PNG":
        image.verify()  # Decoding alone ignores the pixels' checksums.
        image = _opened(file, name)
    is_film = getattr(image, "is_animated", False) and image.format not in ("MPO", "HEIF")
    repair = "only its first frame was read" if is_film else None
    short, long = sorted(image.size)
    if reduce_over is not None and short * long > reduce_over:
        width, height = within(image.size, WORKING_SIDE)
        mode = "L" if channel is None else None
        image.draft(mode, (width, height))  # A JPEG then decodes at as little as an eighth.
    if is_deep_colour(image):
        colours = read_deep_colour(partial(_opened, file, name))
        greys = luminance(colours) * (colours[..., 3] > 0 if colours.shape[2] == 4 else 1)
        return Decoded(_from_depth(greys, 65535), greys.shape, repair)
    ImageOps.exif_transpose(image, in_place=True)
    shape = (short, long) if image.width > image.height else (long, short)
    if image.mode.startswith("I"):  # convert("L") would clip these, and floats too.
        return Decoded(_from_depth(*read_deep_grey(image)), shape, repair)
    if image.mode == "F":
        values = np.asarray(image)
        if not np.isfinite(values).all():
            raise UnusableImage("it has NaN or infinite values")
        if is_inverted(image):
            values = grey_range(values)[1] - values
        return Decoded(values, shape, repair, float(values.max()))
    if image.has_transparency_data:  # What nobody can see must not tell the subjects apart.
        image = image.convert("RGBA")
        image.paste(0, mask=image.getchannel("A").point(lambda alpha: 255 * (alpha == 0)))
    if channel is not None:
        image = image.convert("RGB").getchannel(channel)
    return Decoded(np.asarray(image if image.mode == "L" else image.convert("L")), shape, repair)


def _from_depth(values: Array, white: int) -> Array:
    """Values on the scale 0..255, with fractions where they have over 8 bits."""
    if white == 255:
        return values
    scaled = values.astype(np.float64) * 255 / white
    return compact(np.rint(scaled) if white < 255 else scaled.astype(np.float32), "The image")
