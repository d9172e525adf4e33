"""Builds the database that a recipe describes: reads its sources, selects, and runs the steps."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from math import prod

import numpy as np

from workbench.data.common_size import Sizing, sizing
from workbench.data.cropping import cropped, faces_of, finder_of
from workbench.data.database import Database, Report
from workbench.data.mixture import kept_apart, to_one_form
from workbench.data.problems import check_size
from workbench.data.read.sample import read_sample
from workbench.data.read.source_images import Photo, SourceImages
from workbench.data.recipe import SAMPLE, Recipe, Source
from workbench.data.selection import select, split_of
from workbench.support.arrays import Array
from workbench.support.cache import remove_orphaned_entries
from workbench.support.errors import UsageError
from workbench.support.progress import Progress, silent
from workbench.support.threads import spread

_VALUES_PER_TASK = 1 << 20


def load(recipe: Recipe, progress: Progress = silent) -> Database:
    """The database that the recipe describes."""
    if not recipe.sources or not all(source.path.strip() for source in recipe.sources):
        raise UsageError(f"Name a database: a folder, a file or '{SAMPLE}'.")
    remove_orphaned_entries()
    return build([read_source(source, progress) for source in recipe.sources], recipe, progress)


def read_source(source: Source, progress: Progress = silent) -> SourceImages:
    """One source's images, decoded, labelled, upright and aligned."""
    if source == Source(SAMPLE):
        return read_sample()
    from workbench.data.read.dispatch import read  # slower to import than the sample is to load

    return read(source.absolute(), progress)


def build(sources: Sequence[SourceImages], recipe: Recipe, progress: Progress = silent) -> Database:
    """The database that the recipe makes of its sources, as `read_source` gave them."""
    if mixed := len(sources) > 1:
        sources = kept_apart(sources)
    name = " + ".join(source.name for source in sources)
    names = [image for source in sources for image in source.names]
    labels = [label for source in sources for label in source.labels]
    keep, notes = select(name, names, labels, recipe.selection, np.ones(len(names), bool))
    if finder_of(recipe):
        sources, usable, recipe = cropped(sources, keep, recipe, progress)
        keep, notes = select(name, names, labels, recipe.selection, usable)
    training, split_notes = split_of([source.parts for source in sources], labels, keep)
    source_ids = np.repeat(np.arange(len(sources)), [len(source.names) for source in sources])
    kept = [np.flatnonzero(keep[source_ids == number]).tolist() for number in range(len(sources))]
    sizings = []
    for source, options, rows in zip(sources, recipe.sources or [Source(name)], kept, strict=True):
        if source.check_kept:
            source.check_kept(set(rows))
        sizings.append(sizing(source, options, recipe.steps, rows))
    sizings = to_one_form(name, sizings) if mixed else sizings
    done = {
        source.name: [*source.done, *each.done, *each.pipeline.sentences()]
        for source, each in zip(sources, sizings, strict=True)
    }
    notes += [f"{n}: Each was {words}." for n in done for words in done[n] if mixed]
    reports = [each.report for pair in zip(sources, sizings, strict=True) for each in pair]
    whole_paths = tuple(source.absolute() for source in recipe.sources)
    return Database(
        name,
        _rows(list(zip(sources, sizings, kept, strict=True)), progress),
        np.array(labels)[keep],
        tuple(compress(names, keep)),
        training,
        source_ids[keep] if mixed else None,
        sum([*reports, Report(understood=(*split_notes, *notes))], Report()),
        replace(recipe, sources=whole_paths) if whole_paths else None,
        tuple(each.pipeline for each in sizings),
        _done_to_all(done),
        np.concatenate([source.thumbnails for source in sources])[keep],
        faces_of(sources, kept) if finder_of(recipe) else {},
    )


def _rows(parts: list[tuple[SourceImages, Sizing, list[int]]], progress: Progress) -> Array:
    """The kept images, each after its source's pipeline, written straight into one array."""
    (first, way, kept), *others = parts
    if isinstance(first.images, np.ndarray) and not (others or way.pipeline.steps or way.done):
        return first.images if len(kept) == len(first.images) else first.images[kept]
    trials = [way.pipeline(source.images[0], source.names[0]) for source, way, _ in parts]
    dtype, counts = np.result_type(*trials), [len(kept) for _, _, kept in parts]
    check_size("The database", sum(counts), sum(counts) * trials[0].size * dtype.itemsize)
    rows = np.empty((sum(counts), *trials[0].shape), dtype)
    for share, part in zip(np.split(rows, np.cumsum(counts)[:-1]), parts, strict=True):
        _fill(share, *part, progress)
    return rows


def _fill(
    rows: Array, source: SourceImages, way: Sizing, kept: list[int], progress: Progress
) -> None:
    place = {row: place for place, row in enumerate(kept)}
    at_hand = [row for row in kept if row not in way.too_small]
    count = max(1, min(256, _VALUES_PER_TASK // max(source.images[0].size, prod(rows.shape[1:]))))

    def write(row: int, photo: Photo) -> None:
        rows[place[row]] = photo.made(way.pipeline, partial(way.pipeline, name=source.names[row]))

    def task(start: int) -> None:
        for row in at_hand[start : start + count]:
            rows[place[row]] = way.pipeline(source.images[row], source.names[row])

    spread(task, range(0, len(at_hand), count), "Preparing the images", progress)
    if way.too_small and source.at_full_size:
        source.at_full_size(way.too_small, write, progress)


def _done_to_all(done: dict[str, list[str]]) -> tuple[str, ...]:
    """What was done to each source's images as one list, which names any that it is limited to."""
    last_places = dict.fromkeys(words for each in reversed(done.values()) for words in each[::-1])
    where = {
        words: [name for name in done if words in done[name]] for words in reversed(last_places)
    }
    return tuple(
        words if len(names) == len(done) else f"{words} (only in {', '.join(names)})"
        for words, names in where.items()
    )
