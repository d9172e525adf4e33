"""Cuts the faces out of a database's photos, each from the photo at its full size."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from workbench.data.database import Finding, Report
from workbench.data.naming import some
from workbench.data.read.source_images import Cut, Photo, SourceImages
from workbench.data.recipe import Recipe
from workbench.images.faces import FACE_SHAPE, Face, main_face
from workbench.images.faces.cascades import opencv
from workbench.images.geometry import UnusableImage, size_text
from workbench.images.steps.find_faces import FindFaces
from workbench.support.arrays import Array, Mask
from workbench.support.cache import Owner
from workbench.support.errors import InputError
from workbench.support.options import mention
from workbench.support.progress import Progress
from workbench.support.threads import photo_workers, spread

_FINDING = "Finding the faces"


def finder_of(recipe: Recipe) -> FindFaces | None:
    return next((step for step in recipe.steps if isinstance(step, FindFaces)), None)


def found_in(recipe: Recipe) -> Mapping[str, str]:
    """The boxes that were found when the recipe was last loaded."""
    return finder.found if (finder := finder_of(recipe)) else {}


def with_found(recipe: Recipe, found: Mapping[str, str]) -> Recipe:
    """The recipe, with these boxes in place of a new search of their photos."""
    steps = (replace(s, found=found) if isinstance(s, FindFaces) else s for s in recipe.steps)
    return replace(recipe, steps=tuple(steps))


def cropped(
    sources: Sequence[SourceImages], wanted: Mask, recipe: Recipe, progress: Progress
) -> tuple[list[SourceImages], Mask, Recipe]:
    """The sources with faces in place of the `wanted` photos, which images are still usable, and
    the recipe with the boxes that were found."""
    finder = finder_of(recipe)
    assert finder is not None
    shares = np.split(wanted, np.cumsum([len(source.names) for source in sources])[:-1])
    cuts = [
        _cuts(source, np.flatnonzero(share).tolist(), finder, recipe.cache_owner, progress)
        for source, share in zip(sources, shares, strict=True)
    ]
    faces = list(map(partial(_with_faces, finder), sources, cuts, strict=True))
    usable = [
        not (row in cut and isinstance(cut[row].crop, str))
        for source, cut in zip(sources, cuts, strict=True)
        for row in range(len(source.names))
    ]
    names = {name for source in sources for name in source.names}
    if idle := sorted(finder.corrections.keys() - names):
        note = f"{mention('face_box')} names no image of the database: {some(idle)}."
        faces[0] = replace(faces[0], report=faces[0].report + Report(understood=(note,)))
    found = {c.digest: c.found for each in cuts for c in each.values() if c.found is not None}
    return faces, np.array(usable), with_found(recipe, {**finder.found, **found})


def faces_of(sources: Sequence[SourceImages], kept: Sequence[list[int]]) -> dict[str, Face]:
    """The box of each kept image, by its name."""
    pairs = ((source, row) for source, rows in zip(sources, kept, strict=True) for row in rows)
    return {source.names[row]: face for source, row in pairs if (face := source.cuts[row].face)}


def _cuts(
    source: SourceImages, rows: list[int], finder: FindFaces, owner: Owner, progress: Progress
) -> dict[int, Cut]:
    """A cut for each of these rows. One that the source has already is made only if it changed."""
    if source.images[0].ndim != 2:
        raise InputError(
            f"{source.name} holds features, not photos. Do without {mention('find_faces')}."
        )
    cuts, own = source.cuts, {row: finder.corrections.get(source.names[row]) for row in rows}
    made = {row: (cut.own, cut.margin) for row, cut in cuts.items()}
    todo, done = [row for row in rows if made.get(row) != (own[row], finder.face_margin)], []

    def cut(row: int, photo: Photo) -> None:
        cuts[row] = _cut(photo, own[row], finder, cuts.get(row))
        done.append(row)

    def report(*_: object) -> None:
        progress(_FINDING, len(done), len(todo))

    shapes = source.full_shapes
    reduced = {row for row in todo if shapes and source.images[row].shape != shapes[row]}
    whole = [row for row in todo if row not in reduced]
    spread(
        lambda row: cut(row, Photo(lambda: source.images[row], owner)),
        whole,
        _FINDING,
        report,
        photo_workers(),
    )
    if reduced and source.at_full_size:
        source.at_full_size(reduced, cut, report)
    return {row: cuts[row] for row in rows}


def _digest(photo: Array) -> str:
    step = max(photo.shape) // 256 + 1
    content = repr(photo.shape).encode() + photo[::step, ::step].tobytes()
    return hashlib.sha256(content).hexdigest()[:16]


def _cut(photo: Photo, own: Face | None, finder: FindFaces, before: Cut | None) -> Cut:
    digest = photo.made("digest", _digest)
    found = before.found if before else finder.found.get(digest)
    if found is None and own is None:
        search = ("face", opencv().__version__)
        found = photo.made(search, lambda pixels: str(main_face(pixels) or ""), slow=True)
    cut = Cut(digest, found, own, finder.face_margin, "")

    def crop(pixels: Array) -> Array | str:
        try:
            return finder.crop(pixels, cut.face)
        except UnusableImage as error:
            return str(error)

    return replace(cut, crop=photo.made(("crop", cut.face, cut.margin), crop))


def _with_faces(finder: FindFaces, source: SourceImages, cuts: dict[int, Cut]) -> SourceImages:
    crops = {row: cut.crop for row, cut in cuts.items() if not isinstance(cut.crop, str)}
    if cuts and not crops:
        raise InputError(
            f"No face was found in {source.name}. If its photos lie on their side, use "
            f"{mention('orientation')}. If they are small or cropped already, do without "
            f"{mention('find_faces')}."
        )
    lost = [Finding(source.names[row], str(cuts[row].crop)) for row in cuts if row not in crops]
    own = sum(cuts[row].own is not None for row in crops)
    note = f"Faces were cut from {len(crops):,} of the {len(cuts):,} photos in {source.name}."
    done = (
        f"levelled and cropped to {size_text(FACE_SHAPE)} at the face that OpenCV's cascades found"
    )
    blank = np.zeros(FACE_SHAPE, source.images[0].dtype)
    images = [crops.get(row, blank) for row in range(len(source.names))]
    return replace(
        source,
        images=images,
        report=source.report + Report(skipped=tuple(lost), understood=(note,)),
        done=(
            *source.done,
            done + f" ({own:,} corrected by hand)" * bool(own),
            *finder.sentences(),
        ),
        full_shapes=source.full_shapes and [FACE_SHAPE] * len(images),
    )
