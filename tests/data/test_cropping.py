"""--find-faces on a database: what is cut, listed, corrected, saved and offered."""

import json
import shutil
import sys

import numpy as np
import pytest
from PIL import Image

import workbench as wb
from tests.faces import call, write_folder
from tests.scenes import scene, write_class
from workbench.data import load
from workbench.data.photos import fit_photo, read_photo
from workbench.images.faces import Face
from workbench.support.errors import InputError, UsageError


@pytest.fixture(scope="module")
def folder(tmp_path_factory, sample):
    return write_class(tmp_path_factory.mktemp("class"), sample.images)


@pytest.fixture(scope="module")
def found(folder):
    return wb.load(folder, find_faces=True)


@pytest.fixture
def no_opencv(monkeypatch):
    monkeypatch.setitem(sys.modules, "cv2", None)


def test_a_photo_with_no_face_is_listed_and_left_out(found):
    assert found.images.shape == (6, 112, 92) and "bob/wall.png" not in found.names
    assert [(f.file, f.reason) for f in found.report.skipped] == [
        ("bob/wall.png", "no face was found in it")
    ]
    for name, face in found.faces.items():
        assert abs(face.centre - (90 + 95j if "1" in name else 140 + 95j)) < 12


def test_the_fewest_images_are_counted_after_the_search(folder):
    assert wb.load(folder, find_faces=True, exclude="bob/2.png", min_images=2).subjects == (
        "ann",
        "cy",
    )


def test_a_new_photo_gets_the_same_crop(folder):
    steps = {"face_margin": 0.2, "resize": "30x40", "equalize": True, "include": "1.png"}
    database = wb.load(folder, find_faces=True, **steps)
    photo = read_photo(folder / "bob/1.png")
    np.testing.assert_array_equal(fit_photo(photo, database), database.images[1])
    np.testing.assert_array_equal(fit_photo(photo, database, (0, 0, 200, 170)), database.images[1])
    with pytest.raises(InputError, match="no face was found"):
        fit_photo(scene(), database)


def test_corrections_win_and_rescue_a_photo_even_in_a_mixture(folder, no_opencv):
    names = "ann/1.png", "bob/wall.png", "s1/1.pgm"
    boxes = [f"{folder.name}/{name}=92x112+20+30" for name in names[:2]]
    boxes += ["ORL/s1/1.pgm=46x56+23+28", "nobody.png=9x9+1+1"]
    kept = [box.partition("=")[0] for box in boxes[:3]]
    options = {"find_faces": True, "face_box": boxes, "include": kept}
    mixed = wb.load(folder, "sample", **options)
    for row in range(2):
        photo = read_photo(folder / names[row])
        np.testing.assert_array_equal(mixed.images[row], photo[30:142, 20:112])
    assert "names no image of the database: nobody.png" in " ".join(mixed.report.understood)
    widened = wb.load(folder, "sample", face_margin=0.5, **options)
    np.testing.assert_array_equal(widened.images[2], wb.load("sample").images[0])


def test_a_large_photo_is_cut_at_its_full_size(tmp_path, sample):
    photos = [scene((sample.images[n], 900 + 500j, 2, 0), size=(1400, 1000)) for n in (0, 40)]
    database = wb.load(write_folder(tmp_path, photos, "ab"), find_faces=True)
    for photo, row, face in zip(photos, database.images, database.faces.values(), strict=True):
        assert abs(face.centre - (900 + 510j)) < 40
        np.testing.assert_array_equal(row, face.crop(photo))


def test_a_replaced_photo_is_searched_again(found, folder, tmp_path, sample):
    shutil.copytree(folder, tmp_path / "copy")
    Image.fromarray(scene((sample.images[0], 180 + 70j, 0.8, 0))).save(tmp_path / "copy/ann/1.png")
    recipe = found.recipe
    again = load(type(recipe)((wb.Source(str(tmp_path / "copy")),), steps=recipe.steps))
    assert abs(again.faces["ann/1.png"].centre - (180 + 75j)) < 12


def test_a_saved_study_reopens_to_the_same_crops_without_opencv(folder, tmp_path, monkeypatch):
    database = wb.load(folder, find_faces=True, face_box="cy/2.png=50x61+100+60@-9")
    wb.save(wb.compare(database, "pixels", k=1, repeats=2), tmp_path / "study.wbx")
    monkeypatch.setitem(sys.modules, "cv2", None)
    again = load(wb.reopen(tmp_path / "study.wbx").catalogue.recipe)
    np.testing.assert_array_equal(again.images, database.images)
    assert again.faces["cy/2.png"] == Face((100, 60, 50, 61), -9)


def test_without_opencv_the_error_says_how_to_get_it(folder, no_opencv, capsys):
    status, _, err = call(capsys, "info", folder, "--find-faces")
    assert status == 1 and "pip install opencv-contrib-python-headless" in err


def test_what_cannot_be_searched_is_refused(tmp_path):
    with pytest.raises(InputError, match="No face was found"):
        wb.load(write_folder(tmp_path, [scene(), scene()], "ab"), find_faces=True)
    with pytest.raises(UsageError, match="--face-box needs --find-faces"):
        wb.load("sample", face_box="s1/1.pgm=9x9+1+1")


def test_whole_photos_are_told_from_cropped_faces(folder, found, sample, tmp_path, capsys):
    assert "--find-faces" in call(capsys, "info", folder)[1]
    assert "--find-faces" in call(capsys, "run", folder, "-m", "pixels", "-k", "1")[2]
    assert json.loads(call(capsys, "info", folder, "--json")[1])["looks_uncropped"]
    large = [np.kron(face, np.ones((2, 2), np.uint8)) for face in sample.images[:30:5]]
    cropped = wb.load(write_folder(tmp_path, large, sample.labels[:30:5]))
    assert not (cropped.looks_uncropped or found.looks_uncropped or sample.looks_uncropped)


def test_real_photos_are_recognised_once_their_faces_are_found(real_data):
    """These people took no part in shaping the box."""
    some = {"subjects": ["p01", "p03", "p05", "p07", "p09", "p11"], "include": "[1-8].jpg"}
    whole = wb.load(real_data / "photos", **some)
    faces = wb.load(real_data / "photos", find_faces=True, **some)
    before, after = (
        wb.compare(each, "texture-lda", k=5).rows[0]["mean"] for each in (whole, faces)
    )
    assert whole.looks_uncropped and len(faces) == len(whole) == 48
    assert after > max(85, before + 15)
