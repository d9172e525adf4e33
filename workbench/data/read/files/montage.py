"""One picture that holds all the faces, in rows and columns."""

import numpy as np

from workbench.data.read.arrays.cells import cells_of
from workbench.images.geometry import parse_shape, size_text
from workbench.support.arrays import Array
from workbench.support.errors import InputError
from workbench.support.options import mention


def tiles_of(picture: Array, tiles: str, name: str) -> Array:
    """The faces as a cell array whose own order runs along the picture's rows."""
    rows, columns = parse_shape(tiles, "tiles")
    down, across = _spans(picture, rows), _spans(picture.T, columns)
    uneven = picture.shape[0] % rows or picture.shape[1] % columns
    swapped_fits = not (picture.shape[0] % columns or picture.shape[1] % rows)
    if (uneven and swapped_fits) or min(down[0].stop, across[0].stop) < 4:
        raise InputError(
            f"{name} is {size_text(picture.shape)}, which does not divide into {columns} columns "
            f"and {rows} rows of faces. Give {mention('tiles')} as COLUMNSxROWS."
        )
    faces = [picture[row, column] for row in down for column in across]
    used = max((place + 1 for place, face in enumerate(faces) if np.ptp(face)), default=len(faces))
    return cells_of(faces[:used] + [np.empty(0)] * (len(faces) - used)).reshape(rows, columns).T


def _spans(picture: Array, count: int) -> list[slice]:
    """The rows of pixels of each row of tiles: between lines of one grey, or else evenly spaced."""
    filled = np.ptp(picture, axis=1) > 0
    starts, ends = np.flatnonzero(np.diff(filled, prepend=False, append=False)).reshape(-1, 2).T
    if len(starts) != count or len(set(ends - starts)) > 1:
        starts = np.arange(count) * len(picture) // count
        ends = starts + len(picture) // count
    return list(map(slice, starts, ends, strict=True))
