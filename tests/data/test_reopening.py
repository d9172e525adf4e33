"""With the cache, a database opens as it does without, and its slow work is not done again."""

import os
import shutil

import numpy as np
import pytest
from PIL import Image

import workbench as wb
from tests.faces import call, write_folder
from tests.networks import write_network
from tests.scenes import write_class
from workbench.data import cropping
from workbench.data.colours import in_colour
from workbench.data.read.files import decoded_files, remembering
from workbench.experiment.entries import parse_entry
from workbench.experiment.workspace import Workspace
from workbench.methods import representation
from workbench.methods.algebra import likeness, samples


@pytest.fixture
def work(cache_on, monkeypatch):
    """Makes every database large, and lists the slow work that is done."""
    done = []

    def watch(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *a: done.append((name, a)) or real(*a))

    watch(decoded_files, "decode"), watch(cropping, "main_face")
    watch(representation, "represent"), watch(samples, "_multiply")
    monkeypatch.setattr(decoded_files, "MANY_IMAGES", 1)
    monkeypatch.setattr(representation, "MANY_IMAGES", 1)
    monkeypatch.setattr(samples, "_CACHED_FROM", 1)
    return done


@pytest.fixture
def reopen(work, monkeypatch):
    """Opens a database without the cache, then twice with it. `work` lists the last time's."""

    def all_of(database):
        arrays = (database.images, database.thumbnails["greys"], database.thumbnails["shape"])
        told = database.names, database.subjects, database.report, database.faces
        return *((a.dtype, a.shape, a.tobytes()) for a in arrays), *told

    def check(*paths, **options):
        with monkeypatch.context() as patch:
            patch.setenv("WORKBENCH_CACHE_GB", "0")
            truth = all_of(wb.load(*paths, **options))
        for _ in range(2):
            work.clear()
            database = wb.load(*paths, **options)
            assert all_of(database) == truth
        return database

    return check


@pytest.fixture
def folder(tmp_path, sample):
    for row in range(30):
        (tmp_path / f"faces/s{row // 10}").mkdir(parents=True, exist_ok=True)
        colours = np.dstack([sample.images[row], sample.images[row] // 2, sample.images[row + 1]])
        Image.fromarray(colours).save(tmp_path / f"faces/s{row // 10}/{row}.bmp")
    return tmp_path / "faces"


def overwrite(path, content):
    """With the same size and time."""
    before = path.stat()
    assert len(content) == before.st_size
    path.write_bytes(content)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_only_files_that_gave_no_image_are_decoded_again(reopen, work, folder, sample):
    (folder / "s0/cut.png").write_bytes(b"\x89PNG")
    (folder / "notes.txt").write_text("no image")
    Image.fromarray(sample.images[40] / np.float32(255)).save(folder / "s1/floats.tif")
    Image.fromarray(sample.images[41].astype("u2") * 200).save(folder / "s1/deep.png")
    first, second = map(Image.fromarray, sample.images[42:44])
    first.save(folder / "s2/film.gif", save_all=True, append_images=[second])
    for path in (folder, shutil.make_archive(folder.parent / "packed", "zip", folder)):
        assert len(reopen(path).report.repaired) == 1
        assert sorted(given[1] for _, given in work) == ["notes.txt", "s0/cut.png", "s1/floats.tif"]


def test_binary_pgm_files_pass_the_cache_by_and_text_ones_do_not(reopen, work, folder, sample):
    Image.fromarray(sample.images[40]).save(folder / "s1/binary.pgm")
    (folder / "s1/text.pgm").write_text(f"P2 92 112 255 {' '.join(map(str, sample.matrix[41]))} ")
    assert len(reopen(folder)) == 32
    assert [given[1] for _, given in work] == ["s1/binary.pgm"]


def test_changed_and_renamed_files_are_read_as_they_are_now(reopen, folder):
    before = reopen(folder)
    overwrite(folder / "s0/0.bmp", (folder / "s0/5.bmp").read_bytes())
    np.testing.assert_array_equal(reopen(folder).images[0], before.images[5])
    (folder / "s0/1.bmp").rename(folder / "s2/1.bmp")
    assert reopen(folder).counts.tolist() == [9, 10, 11]


def test_one_more_file_leaves_most_others_in_the_cache(work, tmp_path, sample):
    folder = write_folder(tmp_path / "faces", sample.images[:, ::8, ::8], sample.labels)
    wb.load(folder), work.clear()
    shutil.copy(folder / "s20/190.png", folder / "s20/new.png")
    assert len(wb.load(folder)) == 401 and 0 < len(work) < 200


def test_other_options_are_not_given_the_first_ones_images(reopen, folder, tmp_path, monkeypatch):
    greys, eyes = reopen(folder), tmp_path / "eyes.csv"
    reopen(folder, orientation="rotate-left")
    for x in (25, 28):
        eyes.write_text("".join(f"{name},{x},50,65,50\n" for name in greys.names[1:]))
        assert len(reopen(folder, eyes=eyes)) == 29
    colours = in_colour(greys)
    np.testing.assert_array_equal(colours[..., 1], colours[..., 0] // 2)


def test_other_decoders_decode_again(work, folder, monkeypatch):
    monkeypatch.setattr(remembering, "_versions", remembering._versions.__wrapped__)
    wb.load(folder)
    for name, value in (
        ("pillow_heif.__version__", "0"),
        ("PIL.features.version", str),
        ("PIL.ImageFile.LOAD_TRUNCATED_IMAGES", True),
    ):
        monkeypatch.setattr(name, value), work.clear()
        assert len(wb.load(folder)) == len(work)


def test_reduced_photos_are_not_decoded_for_their_crops(reopen, work, folder, monkeypatch):
    monkeypatch.setattr(decoded_files, "_FULL_SIZE_BYTES", 0)
    monkeypatch.setattr("workbench.data.read.files.decoding.WORKING_SIDE", 40)
    for options in (
        {"crop": "50x60+9+9"},
        {"crop": "50x60+9+8"},
        {"orientation": "rotate-left"},
        {},
    ):
        reopen(folder, **options)
        assert not work
    overwrite(folder / "s0/0.bmp", (folder / "s0/5.bmp").read_bytes())
    assert reopen(folder).duplicates == ((0, 5),)


@pytest.mark.parametrize("reduced", [False, True])
def test_faces_are_found_once(reopen, work, tmp_path, sample, monkeypatch, reduced):
    if reduced:
        monkeypatch.setattr(decoded_files, "_FULL_SIZE_BYTES", 0)
        monkeypatch.setattr("workbench.data.read.files.decoding.WORKING_SIDE", 40)
    folder = write_class(tmp_path / "class", sample.images)
    options = {"find_faces": True, "include": ["ann/1.png", "bob/1.png", "bob/wall.png"]}
    for more in ({}, {"face_margin": 0.2}, {"face_box": "ann/1.png=60x73+50+50"}):
        database = reopen(folder, **options, **more)
        assert not work and len(database) == 2
    monkeypatch.setattr("cv2.__version__", "0")
    wb.load(folder, **options)
    assert [name for name, _ in work].count("main_face") == 3


def load_as_file(directory, images, labels):
    np.savez(directory / "faces.npz", images=images, labels=labels)
    return wb.load(directory / "faces.npz")


def test_features_and_products_are_computed_once(work, small, tmp_path, monkeypatch):
    def answers(database):
        methods = ["nlda", "nlda:features=lbp", "nlda:features=lbp,mirror=true"]
        results = wb.compare(database, methods, k=2, repeats=2, corrupt=["block=0.3,0.6"])
        return {place: trial.predicted.tolist() for place, trial in results.trials.items()}

    images = small.images[:40].copy()
    images[1:] = images[:0:-1]  # The first is the same.
    for each in (small.images[:40], images):
        database = load_as_file(tmp_path, each, small.labels[:40])
        with monkeypatch.context() as patch:
            patch.setenv("WORKBENCH_CACHE_GB", "0")
            truth = answers(database)
        assert answers(database) == truth
        work.clear()
        assert answers(database) == truth
        assert {name for name, _ in work} == {"represent"}
        assert {len(given[0]) for _, given in work if given[1] == "lbp"} == {1}


def test_patches_slide_once_but_again_when_a_fit_is_timed(work, small, tmp_path, monkeypatch):
    def run(images, seed=0):
        slid.clear()
        database = load_as_file(tmp_path, images, small.labels[::5])
        methods, protocol = ["robust-lda", "robust-lda:flip=false"], {"k": 1, "repeats": 1}
        results = wb.compare(
            database, methods, seed=seed, strangers=1, corrupt="block=0.3", **protocol
        )
        scores = {place: trial.best_scores.tolist() for place, trial in results.trials.items()}
        assert all(scores.values())
        return results, scores

    def compare(self, *rows):
        slid.append(any(self.reach))
        return real(self, *rows)

    slid, real = [], likeness.Comparison._compare
    monkeypatch.setattr(likeness.Comparison, "_compare", compare)
    monkeypatch.setattr(likeness, "_CACHED_PAIRS", 1)
    for given in ((small.images[::5], 0), (small.images[::5], 1), (small.images[1::5], 1)):
        with monkeypatch.context() as patch:
            patch.setenv("WORKBENCH_CACHE_GB", "0")
            _, truth = run(*given)
        assert run(*given)[1] == truth
        results, again = run(*given)
        assert again == truth and not any(slid)
    wb.costs(results)
    assert any(slid)


@pytest.mark.parametrize("file", ["net.onnx", "weights.bin"])
def test_a_replaced_network_is_run_again(work, small, tmp_path, file):
    def features():
        wanted = parse_entry(f"pixels:features={tmp_path / 'net.onnx'}").method.representation
        return Workspace(small).samples(wanted).matrix, wanted.samples(small.images).matrix

    apart = {"save_as_external_data": file != "net.onnx", "location": "weights.bin"}
    (tmp_path / "other").mkdir()
    write_network(tmp_path / "net.onnx", **apart)
    write_network(tmp_path / "other/net.onnx", seed=99, **apart)
    first, _ = features()
    overwrite(tmp_path / file, (tmp_path / "other" / file).read_bytes())
    second, truth = features()
    assert np.array_equal(second, truth) and not np.array_equal(second, first)


def test_a_small_database_leaves_nothing_on_the_disk(cache_on, folder):
    wb.compare(wb.load(folder), ["nlda", "nlda:features=lbp"], k=2, repeats=2)
    wb.compare(wb.load("sample"), "nlda:lighting=tan-triggs", k=2, repeats=1)
    assert not cache_on.exists()


@pytest.mark.parametrize("keeps_directory", [False, True])
def test_a_deleted_databases_entries_go_and_the_others_stay(
    work, cache_on, folder, keeps_directory
):
    other = shutil.copytree(folder, folder.with_name("other"))
    wb.compare(wb.load(other), "nlda:features=lbp", k=2, repeats=1)
    expected = set(cache_on.iterdir())
    wb.compare(wb.load(folder), "nlda:features=lbp", k=2, repeats=1)
    (cache_on / f"{'0' * 64}.wbcache").write_text("an entry with no recorded database")
    assert len(set(cache_on.iterdir())) > 2 * len(expected)
    shutil.rmtree(folder)
    if keeps_directory:
        folder.mkdir()
    wb.load("sample")
    assert set(cache_on.iterdir()) == expected


def test_arrays_in_memory_leave_nothing_on_the_disk(work, cache_on, small):
    wb.compare(wb.from_arrays(small.images, small.labels), "nlda:features=lbp", k=2, repeats=1)
    assert not cache_on.exists()


def test_the_cache_command_lists_and_clears(work, cache_on, folder, capsys):
    wb.load(folder)
    (mine := cache_on / "notes.txt").write_text("not an entry")
    assert f"MB  {folder}" in call(capsys, "cache")[1]
    assert call(capsys, "cache", "--clear")[0] == 0
    assert list(cache_on.iterdir()) == [mine]
