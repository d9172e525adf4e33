"""MATLAB's cell arrays and arrays of structs: a cell per image, per subject, or per view."""

from itertools import permutations

import numpy as np

from workbench.data.database import Finding
from workbench.data.read.arrays.axes import Samples, is_colour, is_plausible, ways_to_take
from workbench.data.recipe import Source
from workbench.images.geometry import common_shape, resize, size_text
from workbench.images.grey import compact, luminance
from workbench.support.arrays import Array
from workbench.support.errors import InputError


def cells_of(items: list[Array]) -> Array:
    cells = np.empty(len(items), object)
    for place, item in enumerate(items):
        cells[place] = item
    return cells


def split_off_names(cells: Array) -> tuple[Array, Array] | None:
    """Return the cells of images and their names, if `cells` has a name beside each subject."""
    for pairs in (cells, cells.T) if cells.ndim == 2 else ():
        for names, images in permutations(pairs.T, 2) if pairs.shape[1] == 2 else ():
            if all(np.size(name) == 1 and np.asarray(name).dtype.kind == "U" for name in names):
                return images, np.array([np.asarray(name).item() for name in names])
    return None


def views_in(cells: Array, label_counts: set[int]) -> list[Array]:
    """The cells, if each describes all the samples in its own way."""
    views = list(cells.ravel(order="F"))
    if cells.size in label_counts or cells.size > 12 or any(np.ndim(view) != 2 for view in views):
        return []
    shared = set.intersection(*(set(view.shape) for view in views))
    # Without labels: subjects' matrices share their long side, and views' their short one.
    short = len({view.shape for view in views}) > 1 and shared != {max(views[0].shape)}
    lopsided = not any(is_plausible(view.shape) for view in views)
    return views if shared & label_counts or (shared and short and lopsided) else []


def samples_in(cells: Array, source: Source, name: str) -> tuple[Samples, list[Finding]]:
    """The cells' images in MATLAB's order and at one size, and those that were resized."""
    is_grid = cells.ndim == 2 and min(cells.shape) > 1
    content = [
        _images_in(cell, source, f"{name}, cell {n},")
        for n, cell in enumerate(cells.ravel(order="F"), 1)
    ]
    counts = np.array([len(images) for images in content])
    if 0 in np.trim_zeros(counts, "b") and (source.per_subject or not is_grid):
        raise InputError(f"{name} has no image in cell {counts.argmin() + 1}. Mend or remove it.")
    images = [image for each in content for image in each]
    cell = np.repeat(np.arange(len(content)), counts)
    grid: dict[int, Array] = {2: cell // len(cells), 1: cell % len(cells)} if is_grid else {}
    if not is_grid and counts.max() > 1:
        grid = {1: cell, 2: np.concatenate([np.arange(count) for count in counts])}
    shape = common_shape(image.shape for image in images)
    odd = {row: image.shape for row, image in enumerate(images, 1) if image.shape != shape}
    if 1 in shape and odd:
        raise InputError(f"{name} has cells of different lengths. Save features of one length.")
    values = np.array([resize(image, shape) for image in images])
    resized = [Finding(f"row {n}", f"from {size_text(odd[n])} to {size_text(shape)}") for n in odd]
    return Samples(values.reshape(len(values), -1) if 1 in shape else values, grid=grid), resized


def _images_in(cell: Array, source: Source, name: str) -> list[Array]:
    """A cell holds an image, more cells, a stack of images, or a matrix of flattened ones."""
    cell = np.asarray(cell)
    if cell.dtype == object or cell.size == 0:
        return [image for each in cell.ravel(order="F") for image in _images_in(each, source, name)]
    if cell.ndim not in (2, 3, 4):
        raise InputError(f"{name} holds no image. Mend or remove that cell.")
    cell = compact(cell, name)
    if cell.ndim == 2:
        flattened = max(cell.shape) > 8 * min(cell.shape) and not source.read_as
        return [row[None] for row in min(cell, cell.T, key=len)] if flattened else [cell]
    if cell.shape[2:] == (3,) and (source.read_as or is_colour(cell)):
        return [luminance(cell)]
    pixels_first = is_plausible(cell.shape[:2]) and cell.shape[2] <= min(cell.shape[:2])
    if cell.ndim == 3 and (pixels_first or source.read_as):
        return list(np.moveaxis(cell, 2, 0))
    return list(ways_to_take(cell, None, name, as_before=False)[0].all())
