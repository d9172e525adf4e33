"""A new photo, brought into the form of a database's rows so that it can be identified."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np

from workbench.data.database import Database
from workbench.data.problems import reading
from workbench.data.read.files.decoding import decode
from workbench.images.faces import Face, find_faces, main_face
from workbench.images.geometry import Box, UnusableImage, crop, resize, turn
from workbench.images.grey import EIGHT_BIT, GreyRange, compact, grey_range, standardised
from workbench.images.pipeline import Pipeline
from workbench.support.arrays import Array, Floats
from workbench.support.errors import InputError, MissingExtraError

_MEASURED = 12
"""Of a database's images, so many show how it frames a face."""


def read_photo(path: str | PathLike[str]) -> Array:
    """An image file as upright greys on the scale 0..255, decoded as a database's files are."""
    try:
        with reading(str(path), "image"), Path(path).expanduser().open("rb") as file:
            return decode(file, str(path)).greys()
    except UnusableImage as error:
        raise InputError(f"{path} cannot be used: {error}. Try a PNG or JPEG file.") from error


def fit_photo(photo: Array, database: Database, box: Box | None = None) -> Array:
    """The photo as one more row of the database.

    A `box` (left, top, width, height) frames the face as the database does, so the database's crop
    is not applied again. A photo of a source's size gets that source's crop. Any other is taken
    whole or as framed already, whichever looks more like the database's faces.

    If the database's faces were found, so is the photo's main one, or the one within the `box`.
    """
    photo, greys = _checked(photo, database)
    if finds_faces(database):
        return _found_and_fitted(photo, greys, database, box)
    photo = crop(photo, box) if box else photo
    fitting = _fitting(photo, database)
    ways = [True] if box else [False] if fitting else [False, True]
    rows = [(fitting or database.pipelines)[0].on_photo(photo, greys, framed) for framed in ways]
    return rows[_likeness(rows, database).argmax()].astype(database.images.dtype)


def faces_in(
    photo: Array, database: Database, box: Box | None = None
) -> tuple[Array, Sequence[Box | None]]:
    """A row for each face of a photo, the main one first, and where each is.

    A database whose own faces were not found takes the photo whole, as `fit_photo` does, unless
    faces can be found in it that look more like the database's.
    """
    if finds_faces(database) and not box and (found := find_faces(_checked(photo, database)[0])):
        return fit_faces(photo, found, database), [face.box for face in found]
    whole = fit_photo(photo, database, box)[None]
    if not (box or _fitting(photo, database)):
        with suppress(MissingExtraError):
            if found := find_faces(photo):
                rows = fit_faces(photo, found, database)
                if _likeness(rows, database).max() > _likeness(whole, database)[0]:
                    return rows, [face.box for face in found]
    return whole, [box]


def _fitting(photo: Array, database: Database) -> list[Pipeline]:
    """Those of the sources whose images have the photo's size."""
    return [p for p in database.pipelines if turn(photo, p.orientation).shape == p.shape]


def _likeness(rows: Array | list[Array], database: Database) -> Floats:
    """Each row's best correlation with some of the database's images."""
    faces = standardised(database.images[:: len(database) // 200 + 1])
    return (standardised(rows) @ faces.T).max(axis=1)


def finds_faces(database: Database) -> bool:
    """Whether the database was opened with `--find-faces`."""
    return any(pipeline.finder for pipeline in database.pipelines)


def fit_faces(photo: Array, faces: Sequence[Face], database: Database) -> Array:
    """A row of the database for each face that `images.faces.find_faces` found in a photo.

    If the database's own faces were not found so, these are framed as its images frame theirs.
    """
    photo, greys = _checked(photo, database)
    pipeline = replace(database.pipelines[0], orientation=None, finder=None, pads=False)
    if finder := database.pipelines[0].finder:
        rows = [pipeline.on_photo(finder.crop(photo, face), greys) for face in faces]
    else:
        frames = map(_framing_of(database), faces)
        shape = database.images.shape[1:]
        rows = [pipeline.on_photo(frame.crop(photo, shape), greys, True) for frame in frames]
    return np.array(rows, database.images.dtype).reshape(-1, *database.images.shape[1:])


def _checked(photo: Array, database: Database) -> tuple[Array, GreyRange]:
    if database.shape is None:
        raise InputError(f"{database.name} holds features. To identify a photo, open images.")
    if photo.ndim != 2 or photo.size == 0:
        raise InputError(f"A photo is a 2-D array of greys, but this has the shape {photo.shape}.")
    photo = compact(photo, "The photo")
    return photo, (0.0, 1.0) if grey_range(photo) == (0, 1) else EIGHT_BIT


def _found_and_fitted(photo: Array, greys: GreyRange, database: Database, box: Box | None) -> Array:
    if box:
        left, top, width, height = box
        crop(photo, box)  # refuses a box off the photo
        inside = (
            face
            for face in find_faces(photo)
            if 0 <= face.centre.real - left <= width and 0 <= face.centre.imag - top <= height
        )
        return fit_faces(photo, [next(inside, Face(box))], database)[0]
    try:
        return database.pipelines[0].on_photo(photo, greys).astype(database.images.dtype)
    except UnusableImage as error:
        raise InputError(f"The photo cannot be used: {error}. Give the face's box.") from error


def _framing_of(database: Database) -> Callable[[Face], Face]:
    """From a found face to the box about it that matches the database's images."""
    height, width = database.images.shape[1:]
    some = database.images[:: len(database) // _MEASURED + 1]
    own = [main_face(resize(image, (round(128 * height / width), 128))) for image in some]
    # The image's width, and its middle as seen from the face, both in widths of the face.
    middle = complex(64, 64 * height / width)
    measured = [np.divide((128, middle - face.centre), face.box[2]) for face in own if face]
    seen = np.array(measured or [np.array([1, 0])])
    wider, offset = (np.median(seen.real, axis=0) + 1j * np.median(seen.imag, axis=0)).tolist()

    def frame(face: Face) -> Face:
        centre = face.centre + face.turn * offset * face.box[2]
        return Face.around(centre, wider.real * face.box[2], face.tilt, (height, width))

    return frame
