"""Re-saved and rescaled photos are copies, and distinct photos never are."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

import workbench as wb
from tests.data.fixtures import encoded, opened, write_files
from workbench.charts.health import report_text
from workbench.data.copies import thumbnails_of

FACES = opened("sample").images[:120:2]
WHO = np.arange(60) // 5
PAIRS = tuple((row, row + 1) for row in range(0, 120, 2))


def scaled(face, factor, how=Image.Resampling.BICUBIC):
    return Image.fromarray(face).resize([round(side * factor) for side in face.shape[::-1]], how)


def with_copies(root, faces, labels, copy, suffix):
    for number, (face, label) in enumerate(zip(faces, labels, strict=True)):
        files = {f"{label}/{number}a.png": face, f"{label}/{number}b{suffix}": copy(face)}
        write_files(root, files)
    return root


@pytest.mark.parametrize(
    ("copy", "suffix"),
    [
        (lambda face: encoded(face, "JPEG", quality=60), ".jpg"),
        (lambda face: encoded(scaled(face, 0.5)), ".png"),
        (lambda face: encoded(scaled(face, 2, Image.Resampling.NEAREST)), ".png"),
        (lambda face: encoded(scaled(face, 0.7), "JPEG", quality=75), ".jpg"),
    ],
    ids=["jpeg", "half", "double", "both"],
)
def test_copies_are_found_whatever_the_steps_do(tmp_path, copy, suffix):
    with_copies(tmp_path, FACES, WHO, copy, suffix)
    for steps in ({}, {"resize": "8x8"}, {"crop": "20x20+5+5", "equalize": True}):
        assert wb.load(tmp_path, **steps).duplicates == PAIRS
    assert "0/0a.png: is the same photo, saved again" in report_text(wb.load(tmp_path))


def test_copies_are_found_in_arrays_and_across_a_mixture(tmp_path):
    saved = [np.asarray(Image.open(BytesIO(encoded(face, "JPEG")))) for face in FACES]
    np.savez(tmp_path / "again.npz", X=np.array(saved) / 255, y=WHO)
    mixture = wb.load("sample", tmp_path / "again.npz", resize="23x28")
    assert mixture.duplicates == tuple((2 * row, 400 + row) for row in range(60))


def test_several_copies_of_one_photo_are_one_group():
    versions = FACES[:, None] + np.random.default_rng(0).normal(size=(60, 4, 112, 92))
    groups = wb.from_arrays(np.concatenate(versions), WHO.repeat(4)).duplicates
    assert groups == tuple(tuple(range(row, row + 4)) for row in range(0, 240, 4))


def test_a_chain_of_near_matches_does_not_join_two_photos():
    blend = np.linspace(FACES[0], FACES[1], 300)
    groups = wb.from_arrays(blend, np.arange(300) // 150).duplicates
    assert groups and max(max(group) - min(group) for group in groups) < 20


@pytest.mark.parametrize("wild", [1e5, -9.99e9, 1e300])
def test_a_wild_pixel_or_an_offset_makes_no_copies(wild):
    faces = FACES + 1e12
    faces[:, 40, 40] += wild
    faces[7] = faces[3] + np.random.default_rng(0).normal(size=faces[3].shape)
    assert wb.from_arrays(faces, WHO).duplicates == ((3, 7),)


def test_small_faces_before_one_background_are_no_copies():
    scenes = np.tile(np.asarray(scaled(FACES[59], 8)), (20, 1, 1))
    scenes[:, 300:412, 300:392] = FACES[:20]
    assert not wb.from_arrays(scenes, WHO[:20]).duplicates


def test_blank_images_are_copies_only_if_equal():
    blanks = np.array([0, 7, 200, 7], np.uint8)[:, None, None] * np.ones((30, 30), np.uint8)
    assert wb.from_arrays(blanks, [1, 1, 2, 2]).duplicates == ((1, 3),)


@pytest.mark.parametrize(("name", "equal_pairs"), [("orl", 0), ("yale", 10), ("yale-b", 0)])
def test_distinct_real_photos_are_no_copies_at_any_size(real_data, name, equal_pairs):
    database = opened(real_data / name)
    for width in (8, 16, 22, 32, 64):
        faces = [scaled(face, width / database.shape[1]) for face in database.images]
        assert len(wb.from_arrays(faces, database.labels).duplicates) == equal_pairs


@pytest.mark.parametrize("name", ["copies-format", "copies-scale"])
def test_the_cases_have_48_groups(real_data, name):
    assert [len(group) for group in opened(real_data / "cases" / name).duplicates] == [2] * 48


def test_yale_with_jpegs_gives_no_free_points(real_data, tmp_path):
    yale = opened(real_data / "yale")
    with_copies(tmp_path, yale.images, yale.labels, lambda face: encoded(face, "JPEG"), ".jpg")
    groups = wb.load(tmp_path).duplicates
    assert sorted(map(len, groups)) == [2] * 146 + [4] * 10


def test_each_file_has_its_own_thumbnail_whatever_its_neighbours(tmp_path):
    kinds = [(".png", 1), (".png", 1), (".bmp", 1), (".bmp", 2), (".png", 2)] * 4
    files = {
        f"s{row // 10}/{row}{suffix}": FACES[row, ::step]
        for row, (suffix, step) in enumerate(kinds)
    }
    database = opened(write_files(tmp_path, files), subject_rule="folder")
    alone = [thumbnails_of(files[name][None], name[-3:]) for name in database.names]
    np.testing.assert_array_equal(database.thumbnails, np.concatenate(alone))


@pytest.mark.parametrize(
    ("copy", "suffix"),
    [(np.fliplr, ".png"), (np.fliplr, ".jpg"), (lambda f: np.fliplr(scaled(f, 2)), ".png")],
)
def test_mirrored_copies_are_copies(tmp_path, copy, suffix):
    for number, (face, label) in enumerate(zip(FACES, WHO, strict=True)):
        write_files(
            tmp_path, {f"{label}/{number}a.png": face, f"{label}/{number}b{suffix}": copy(face)}
        )
    assert opened(tmp_path).duplicates == PAIRS


def test_mirrored_copies_earn_no_points():
    images = np.concatenate([FACES, FACES[:, :, ::-1]])
    results = wb.compare(wb.from_arrays(images, np.tile(WHO, 2)), "nlda", k=5, repeats=3)
    for split in results.splits:
        assert set(split.test % 60).isdisjoint(split.train % 60) and len(split.unscored)


@pytest.mark.parametrize("size", ["1x1", "2x2", "3x3"])
def test_a_tiny_size_makes_no_false_copies_and_hides_no_true_ones(tmp_path, size):
    assert wb.load("sample", resize=size, equalize=True).duplicates == ()
    for number, (face, label) in enumerate(zip(FACES, WHO, strict=True)):
        write_files(tmp_path, {f"{label}/{number}{version}.png": face for version in "ab"})
    assert wb.load(tmp_path, resize=size).duplicates == PAIRS
