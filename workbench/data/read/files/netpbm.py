"""Reads PGM and PPM files, and repairs those that a line-end conversion has shifted."""

import re
from collections.abc import Callable

import numpy as np

from workbench.images.geometry import MAX_IMAGE_PIXELS, UnusableImage
from workbench.support.arrays import Array

MAGIC = re.compile(rb"P[2356][\s#]")
RAW_GREYS = b"P5"
"""How a file starts whose bytes are its pixels."""
_FIELD = rb"(?:\s|#[^\r\n]*[\r\n])++([0-9]{1,9})"
_HEADER = re.compile(rb"P([2356])" + _FIELD * 3 + rb"\s")


def read(data: bytes, by_pillow: Callable[[bytes], Array]) -> tuple[Array, bool, int, str | None]:
    """The rows of values, whether those are RGB triples, their maximum, and what was repaired.

    Pillow gets text and faulty files, as a PGM of a full 8 or 16 bits so that it rounds nothing.
    """
    header = _HEADER.match(data)
    if not header or not 0 < int(header[4]) < 65536:
        raise UnusableImage("cut off or damaged: the header is incomplete")
    kind, width, height, white = map(int, header.groups())
    is_colour, depth = kind in (3, 6), 1 if white < 256 else 2
    kind, width = (kind - 1, 3 * width) if is_colour else (kind, width)
    body, repair, size = data[header.end() :], None, height * width * depth
    has_crlf = kind == 5 and header[0].endswith(b"\r") and body.startswith(b"\n")
    if has_crlf and (len(body) > size or b"\r\n" in header[0]):
        body, repair = _undo_crlf(body[1:], size, width * depth)
    if kind == 5 and 0 < size <= min(len(body), MAX_IMAGE_PIXELS):
        values = np.frombuffer(body, f">u{depth}", height * width).reshape(height, width)
    else:
        values = by_pillow(b"P%d %d %d %d\n%b" % (kind, width, height, 256**depth - 1, body))
    return values, is_colour, white, repair


def _undo_crlf(body: bytes, size: int, row_size: int) -> tuple[bytes, str]:
    """The pixels of a file whose header ends in CRLF."""
    undone = body.replace(b"\r\n", b"\n")
    if len(body) - len(undone) < body.count(b"\n"):
        if len(body) > size + 2:
            raise UnusableImage("damaged by a line-end conversion that cannot be undone")
        return body, "its header had Windows line ends"
    repair = "a line-end conversion had shifted its pixels, and was undone"
    if len(undone) == size - 1:
        return _restore_cr(undone, row_size), f"{repair}; one lost pixel was put where it fits best"
    return undone, repair


def _restore_cr(body: bytes, row_size: int) -> bytes:
    """Undoing also takes the CR of a pixel pair 13, 10. Put it where it leaves the rows smoothest.

    A file that is smoothest with the byte at its end was cut off instead, and stays short.
    """
    values = np.frombuffer(body, np.uint8).astype(np.int16)
    places = [*np.flatnonzero(values == ord("\n"))[:500].tolist(), len(values)]

    def roughness(place: int) -> int:
        rows = np.insert(values, place, values[min(place, len(values) - 1)]).reshape(-1, row_size)
        return int(np.abs(np.diff(rows, axis=0)).sum())

    best = min(reversed(places), key=roughness) if body else 0
    return body if best == len(body) else body[:best] + b"\r" + body[best:]
