"""OpenCV's cascades, run on any tilted window of a photo at any scale.

A cascade (Viola and Jones, "Rapid object detection using a boosted cascade of simple features",
CVPR 2001) knows upright things of about 20 pixels. A point is the complex number x + iy.
"""

from cmath import rect
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from math import log2, radians
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from workbench.support.arrays import Array
from workbench.support.errors import MissingExtraError
from workbench.support.extras import extra, install_command

_GROWTH = 1.1
_idle: dict[str, list[Any]] = defaultdict(list)


class Square(NamedTuple):
    centre: complex
    side: float
    tilt: float


def opencv() -> Any:
    """The module `cv2`, or an error that says how to get one that has the cascades."""
    cv2 = extra("cv2", "Finding faces")
    if not (hasattr(cv2, "CascadeClassifier") and hasattr(cv2, "data")):
        raise MissingExtraError(
            f"This build of OpenCV {cv2.__version__} cannot find faces. Uninstall it, and then: "
            + install_command("cv2", "--force-reinstall", "--no-deps")
        )
    return cv2


@contextmanager
def _borrowed(name: str) -> Iterator[Any]:
    """A cascade keeps its work in itself, so only one thread at a time may use it."""
    try:
        cascade = _idle[name].pop()
    except IndexError:
        cv2 = opencv()
        # Read here, because OpenCV cannot open a path with accents on Windows.
        text = Path(cv2.data.haarcascades, f"haarcascade_{name}.xml").read_text("utf-8")
        storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
        (cascade := cv2.CascadeClassifier()).read(storage.getFirstTopLevelNode())
    yield cascade
    _idle[name].append(cascade)


class Pyramid:
    """A photo in 8 bits, at sizes that halve."""

    def __init__(self, photo: Array) -> None:
        self._cv2 = cv2 = opencv()
        if photo.dtype != np.uint8:
            photo = cv2.normalize(photo, None, 0, 255, cv2.NORM_MINMAX, cv2.CV_8U)
        self._levels = [np.ascontiguousarray(photo)]
        while min((last := self._levels[-1]).shape) >= 16:
            even = last[: len(last) // 2 * 2, : last.shape[1] // 2 * 2]
            self._levels.append(cv2.resize(even, None, None, 0.5, 0.5, cv2.INTER_AREA))

    def hits(
        self,
        cascade: str,
        centre: complex,
        tilt: float,
        pixel: float,
        window: tuple[int, int],
        sides: tuple[int, int],
        mirrored: bool = False,
    ) -> list[Square]:
        """Every square that a cascade accepts, in the photo's own pixels.

        The `window` (width, height) and the least and most `sides` count in pixels of size `pixel`.
        """
        cv2, level = self._cv2, min(max(0, round(log2(pixel))), len(self._levels) - 1)
        step = rect(pixel, radians(tilt))
        across, down = -step if mirrored else step, 1j * step
        corner = centre - (across * window[0] + down * window[1]) / 2
        columns = np.array([across, down, corner + (across + down) / 2]) / 2**level
        columns[2] -= 0.5 + 0.5j  # OpenCV counts from the pixel's centre.
        view = cv2.warpAffine(
            self._levels[level],
            np.array([columns.real, columns.imag]),
            window,
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        least, most = ((side, side) for side in sides)
        with _borrowed(cascade) as detector:
            boxes = detector.detectMultiScale(view, _GROWTH, 0, minSize=least, maxSize=most)
        return [
            Square(corner + across * (x + side / 2) + down * (y + side / 2), side * pixel, tilt)
            for x, y, side, _ in sorted(np.reshape(boxes, (-1, 4)).tolist())  # Threads shuffle.
        ]
