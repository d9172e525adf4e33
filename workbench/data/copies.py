"""Finds the images that are one photo: equal, saved again with loss, rescaled or mirrored.

Each image gets a thumbnail of 24x24 with mean 0 and variance 1. Two are compared by the distance
between their thumbnails, halved again and scaled to unit length. The closest distinct photos of
ORL, Yale and Yale B are 0.027 apart. A JPEG of quality 75 lies within 0.01 of its source, and a
rescaled copy within about 1 / (its shorter side in pixels).
"""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from workbench.images.features.filters import resize
from workbench.support.arrays import Array, Indices
from workbench.support.threads import one_blas_thread

THUMBNAIL = np.dtype([("greys", "f2", (24, 24)), ("shape", "i4", 2), ("format", "U4")])
_SAME_FORM, _OTHER_FORM, _BLUR = 0.015, 0.02, 1.2
"""The distance allowed between files of one size and format, and otherwise: the second number,
or the third divided by the shortest side, whichever is more."""
_LEAST_SIDE = 16
"""Smaller images are copies only if they are equal."""
_BLOCK = 128


def thumbnails_of(images: Array, file_format: str = "") -> Array:
    """One `THUMBNAIL` per image. It is blank for features."""
    thumbnails = np.zeros(len(images), THUMBNAIL)
    if images.ndim != 3:
        return thumbnails
    thumbnails["shape"], thumbnails["format"] = images.shape[1:], file_format
    step = max(1, 400_000 // images[0].size)
    for start in range(0, len(images), step):
        block = images[start : start + step]
        if block.dtype != np.uint8:  # Neither a wild value nor an offset may hide the picture.
            few = block[:, :: block.shape[1] // 16 or 1, :: block.shape[2] // 16 or 1]
            low, high = np.quantile(few, (0.02, 0.98), axis=(1, 2), keepdims=True)
            block = ((block - low) / np.where(high > low, high - low, np.inf)).clip(-1, 2)
        small = resize(block.astype(np.float32), 24)
        small -= small.mean(axis=(1, 2), keepdims=True)
        spread = np.sqrt(np.square(small).mean(axis=(1, 2), keepdims=True))
        thumbnails["greys"][start : start + step] = small * (spread > 1e-3) / (spread + 1e-9)
    return thumbnails


def find_copies(digests: Sequence[bytes], thumbnails: Array) -> tuple[tuple[int, ...], ...]:
    """The groups of copies, as positions. Images with equal `digests` are always one group."""
    first: dict[bytes, int] = {}
    equal_to = [first.setdefault(digest, place) for place, digest in enumerate(digests)]
    with one_blas_thread():
        original = _originals(thumbnails, np.array(list(first.values())))
    groups = defaultdict(list)
    for place, equal in enumerate(equal_to):
        groups[original[equal]].append(place)
    return tuple(tuple(group) for group in groups.values() if len(group) > 1)


def _originals(thumbnails: Array, places: Indices) -> Indices:
    """For each image, the one that it copies, or itself. Only those at `places` are compared.

    A copy is nobody's original, so a chain of near matches does not join distant photos.
    """
    original, gap = np.arange(len(thumbnails)), np.full(len(thumbnails), np.inf)
    corners = (thumbnails["greys"][places, y::2, x::2] for y in (0, 1) for x in (0, 1))
    points = sum(corners, np.zeros((12, 12), np.float32)).reshape(len(places), -1)
    lengths = np.linalg.norm(points, axis=1)
    judged = (lengths > 0) & (thumbnails["shape"][places].min(axis=1) >= _LEAST_SIDE)
    places, points = places[judged], points[judged] / lengths[judged, None]
    if len(places) < 2:
        return original
    # Sorted along a direction in which they spread, near points are near in the order too. The
    # direction is symmetric, so that holds for mirror images as well.
    mirrored = points.reshape(-1, 12, 12)[:, :, ::-1].reshape(points.shape)
    symmetric = (points + mirrored)[:: len(points) // 500 + 1]
    centred = symmetric - symmetric.mean(axis=0)
    direction = centred.T @ (centred @ (centred.T @ centred[:, 0]))
    along = points @ direction / (np.linalg.norm(direction) or 1)
    order = np.argsort(along, kind="stable")
    places, points, mirrored, along = places[order], points[order], mirrored[order], along[order]
    reach = max(_OTHER_FORM, _BLUR / thumbnails["shape"][places].min())
    for start in range(0, len(places), _BLOCK):
        block = slice(start, start + _BLOCK)
        end = np.searchsorted(along, along[block][-1] + reach, "right")
        near = points[block] @ points[start:end].T > 1 - reach**2 / 2
        near |= mirrored[block] @ points[start:end].T > 1 - reach**2 / 2
        for row in start + np.flatnonzero(np.count_nonzero(near, axis=1) > 1):
            if original[places[row]] != places[row]:
                continue
            later = row + 1 + np.flatnonzero(near[row - start, row - start + 1 :])
            others, thumbnail = places[later], thumbnails[places[row]]
            greys = thumbnail["greys"]
            for point, view in ((points[row], greys), (mirrored[row], greys[:, ::-1])):
                distances = np.linalg.norm(points[later] - point, axis=1)
                fit = _are_copies(thumbnail, view, thumbnails[others], distances)
                fit &= distances < gap[others]
                original[others[fit]], gap[others[fit]] = places[row], distances[fit]
    return original


def _are_copies(one: Array, greys: Array, others: Array, distances: Array) -> Array:
    """Compare the thumbnails `others` with `greys`: those of `one`, or their mirror image."""
    same_form = (others["shape"] == one["shape"]).all(axis=1) & (others["format"] == one["format"])
    side = np.minimum(others["shape"], one["shape"]).min(axis=1)
    allowed = np.where(same_form, _SAME_FORM, np.maximum(_OTHER_FORM, _BLUR / side))
    # Loss is spread all over a copy, but two small faces in one scene differ at one spot.
    largest = np.abs(others["greys"] - greys).max(axis=(1, 2))
    return (distances < allowed) & (largest < np.where(same_form, 4, 12) * allowed)
