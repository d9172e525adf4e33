"""Whether a database looks like whole photos, on which every method does badly."""

import numpy as np

from workbench.data.database import Database
from workbench.images.faces import main_face
from workbench.support.errors import MissingExtraError

_FROM_CAMERAS = ("jpg", "jpeg", "heic", "heif", "png", "webp", "avif")
_LEAST_SIDE = 100
_TRIED = 7
_MOST_SHARE = 0.2
"""The found box's share of the image. It is 0.1 to 0.15 in press photos, and 0.3 in ORL."""


def looks_uncropped(database: Database) -> bool:
    """Whether the finder sees a small face in nearly every photo, so that its use would help."""
    stored, recipe = database.thumbnails, database.recipe
    if stored is None or recipe is None or any(source.eyes for source in recipe.sources):
        return False
    if any(p.finder or any(step.frames_face for step in p.steps) for p in database.pipelines):
        return False
    photos = np.isin(stored["format"], _FROM_CAMERAS) & (stored["shape"].min(axis=1) >= _LEAST_SIDE)
    if not len(rows := np.flatnonzero(photos)):
        return False
    try:
        tried = [main_face(database.images[row]) for row in rows[:: len(rows) // _TRIED + 1]]
    except MissingExtraError:
        return False
    max_area = _MOST_SHARE * database.images[0].size
    small_count = sum(face.box[2] * face.box[3] < max_area for face in tried if face)
    return small_count > 0.7 * len(tried)
