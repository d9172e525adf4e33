"""Arrays to a source's images, from a file or from memory.

Rows that have labels keep their order, because files of splits index them.
"""

from collections.abc import Mapping
from dataclasses import replace
from math import prod

import numpy as np
from numpy.typing import ArrayLike

from workbench.data.build import build
from workbench.data.database import Database, Finding, Report
from workbench.data.problems import check_size
from workbench.data.read.arrays.axes import Samples, in_grey, ways_to_take
from workbench.data.read.arrays.cells import samples_in
from workbench.data.read.arrays.layout import upright
from workbench.data.read.arrays.roles import Block, Roles
from workbench.data.read.arrays.row_subjects import label_rows
from workbench.data.read.source_images import SourceImages
from workbench.data.read.subjects.check import Witness
from workbench.data.read.subjects.labels import as_text, label_vector
from workbench.data.read.vocabulary import TEST, TRAINING
from workbench.data.recipe import Recipe, Source
from workbench.images.geometry import parse_shape
from workbench.images.grey import compact, luminance
from workbench.support.arrays import Array
from workbench.support.errors import InputError
from workbench.support.options import mention
from workbench.support.progress import Progress


def from_arrays(images: ArrayLike, labels: ArrayLike, name: str = "arrays") -> Database:
    """A database from arrays in memory, which are copied.

    Args:
        images: Of shape (N, height, width), (N, height, width, colours) or, for features, (N, n).
        labels: Each image's subject, as a number or a text.
        name: What to call the database.
    """
    try:
        values, vector = np.array(images), label_vector(np.asarray(labels))
    except ValueError as error:
        raise InputError(f"{name}: the images differ in size. Resize them to one.") from error
    colours = None
    if values.ndim == 4 and values.shape[-1] in (1, 3, 4) and values.size:
        values = compact(values, name)
        colours = None if values.shape[-1] == 1 else values[..., :3]
        values = values[..., 0] if colours is None else luminance(colours)
    if values.ndim not in (2, 3) or values.size == 0:
        raise InputError(f"{name} has the shape {values.shape}. Give (N, height, width) or (N, n).")
    if vector is None or len(vector) != len(values):
        raise InputError(
            f"{name} has {len(values):,} images, but labels of shape {np.shape(labels)}. "
            "Give one label per image."
        )
    source = replace(make_unlabelled_rows(name, values), labels=as_text(vector, name))
    return replace(build([source], Recipe(())), colours=colours)


def labelled_arrays(
    variables: Mapping[str, Array], source: Source, label: str, progress: Progress
) -> SourceImages:
    """The images among the variables of a file, which messages call `label`."""
    progress("Finding the image shape", 0, 0)
    roles = Roles(variables, source, label)
    resized: list[Finding] = []
    ways = {block: _ways(roles, block, source, resized) for block in roles.blocks()}
    blocks = {block: each[0] for block, each in ways.items()}
    if len({samples.shape for samples in blocks.values()}) > 1:
        shapes = ", ".join(f"'{b.images}' {roles.images[b.images].shape}" for b in blocks)
        raise InputError(
            f"{label} has images of different sizes: {shapes}. Use {mention('images_variable')}."
        )
    first, *others = blocks
    whole = [Samples(np.concatenate([each.all() for each in blocks.values()]))] if others else None
    layout = upright(whole or ways[first], source, label, by_column=label.lower().endswith(".mat"))
    blocks = blocks if others else {first: layout.samples}
    progress("Finding the subjects", 0, 0)
    rows = make_unlabelled_rows(label, layout.images(layout.samples.all()))
    labelling = label_rows(roles, blocks, Witness(source, rows.names, rows.images, rows.thumbnails))
    parts = [block.part for block, samples in blocks.items() for _ in range(len(samples))]
    if not others and (flags := roles.training_flags(len(parts))) is not None:
        parts = [TRAINING if flag else TEST for flag in flags]
    if list(labelling.subjects) != rows.names:
        place = {name: row for row, name in enumerate(rows.names)}
        order = [place[name] for name in labelling.subjects]
        rows = replace(
            rows, images=np.asarray(rows.images)[order], thumbnails=rows.thumbnails[order]
        )
        parts = [parts[row] for row in order]
    found = f"Images from {' and '.join(repr(block.images) for block in blocks)}."
    report = Report(resized=tuple(resized), understood=(found, labelling.how, layout.words))
    labels = list(labelling.subjects.values())
    offered = {"images_variable": list(roles.images), "labels_variable": list(roles.vectors)}
    answers = {"images_variable": " and ".join(block.images for block in blocks)}
    answers |= labelling.answer | layout.answer
    return replace(
        rows, labels=labels, parts=parts, report=report, alternatives=offered, answers=answers
    )


def make_unlabelled_rows(name: str, images: Array) -> SourceImages:
    check_size(name, len(images), images.nbytes)
    rows = [f"row {row}" for row in range(1, len(images) + 1)]
    return SourceImages.of(name, compact(images, name), [], rows)


def _ways(roles: Roles, block: Block, source: Source, resized: list[Finding]) -> list[Samples]:
    values, name = roles.images[block.images], f"{roles.label}: '{block.images}'"
    if values.dtype.kind == "c":
        raise InputError(f"{name} holds complex numbers. Save real ones.")
    if values.dtype == object:
        samples, findings = samples_in(values, source, name)
        resized += findings
        return [samples]
    ways = ways_to_take(values, roles.label_count(block), name, as_before=bool(source.read_as))
    stated = source.shape and (
        source.shape == "none" or prod(parse_shape(source.shape, "shape")) in values.shape
    )
    if not source.read_as and not stated:
        ways = list(map(in_grey, ways))
    if source.per_subject and not source.read_as and values.ndim == 2:
        return [way for way in ways if len(way) % source.per_subject == 0] or ways
    return ways
