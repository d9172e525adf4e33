"""Layouts of machine-learning tools, and files that are no database."""

import gzip
import json
import pickle
import struct

import numpy as np
import pytest
from PIL import Image

import workbench as wb
from tests.data.fixtures import GRID, encoded, opened, packed, question, reasons, write_files
from workbench.data import AmbiguousError
from workbench.support.errors import InputError

FACES = GRID[:8, :6]
NAMES = ["Ada", "Ben", "Cy", "Di", "Eve", "Fay", "Gus", "Hal"]
SAMPLES = [(who, n, "train" if n < 4 else "test") for who in range(8) for n in range(6)]


def assert_is_labelled(database, test_count=None):
    expected = {FACES[who, n].tobytes(): NAMES[who] for who, n, _ in SAMPLES}
    assert [expected[image.tobytes()] for image in database.images] == database.labels.tolist()
    assert len(database) == 48
    if test_count:
        assert (~database.given_training).sum() == test_count


@pytest.mark.parametrize("name", ["_classes.csv", "metadata.csv", "metadata.jsonl"])
def test_a_list_in_each_part_gives_the_labels_and_the_split(tmp_path, name):
    headers = {
        "_classes.csv": f"filename, {', '.join(NAMES)}\n",
        "metadata.csv": "file_name,label\n",
    }
    lists = {part: headers.get(name, "") for part in ("train", "test")}
    for who, n, part in SAMPLES:
        file = f"cam{n % 2}_{8 * (n % 4) + who}.png"  # The same names occur in both parts.
        write_files(tmp_path, {f"{part}/{file}": FACES[who, n]})
        lists[part] += {
            "_classes.csv": f"{file}, {', '.join(str(int(who == each)) for each in range(8))}\n",
            "metadata.csv": f"{file},{NAMES[who]}\n",
            "metadata.jsonl": json.dumps({"file_name": file, "label": NAMES[who]}) + "\n",
        }[name]
    write_files(tmp_path, {f"{part}/{name}": text.encode() for part, text in lists.items()})
    assert_is_labelled(opened(tmp_path), test_count=16)


def test_a_list_outranks_file_names_that_look_like_subjects(tmp_path):
    files = {f"subject{who // 2}_{who}{n}.png": (who, n) for who, n, _ in SAMPLES}
    write_files(tmp_path, {name: FACES[place] for name, place in files.items()})
    (tmp_path / "a.csv").write_text(
        "".join(f"{name},{NAMES[who]}\n" for name, (who, _) in files.items())
    )
    assert_is_labelled(opened(tmp_path))


@pytest.mark.parametrize(
    "pattern",
    [
        "{name}/{group}/{name}_{group}_{n}.png",
        "{name}/{group}/{n}.png",
        "{group}_{name}_{n}.png",
        "{group}_{name}_shot{n}_x.png",
    ],
)
def test_a_group_is_never_taken_for_the_person_in_silence(tmp_path, pattern):
    for who, n, _ in SAMPLES:
        group = ("north", "south", "east")[who % 3]
        write_files(tmp_path, {pattern.format(name=NAMES[who], group=group, n=n): FACES[who, n]})
    try:
        assert len(opened(tmp_path).subjects) == 8 and "/" not in pattern
    except AmbiguousError as error:
        readings = [opened(tmp_path, **rival.answer) for rival in error.rivals]
        assert {len(reading.subjects) for reading in readings} >= {3, 8}


@pytest.mark.parametrize("directory", ["train_augmented", "train-aug", "augmented"])
def test_augmented_images_are_never_test_images(tmp_path, directory):
    for who, n, part in SAMPLES:
        extra = directory if part == "train" else "test_augmented"
        write_files(tmp_path, {f"{part}/{NAMES[who]}/{n}.png": FACES[who, n]})
        write_files(tmp_path, {f"{extra}/{NAMES[who]}/{n}_moved.png": np.roll(FACES[who, n], 5, 1)})
    database = opened(tmp_path)
    assert_is_labelled(database, test_count=16)
    assert len(database.report.skipped) == 48
    assert np.bincount(opened(tmp_path, augmented="train").given_training).tolist() == [16, 64]


def test_mnists_four_files(tmp_path):
    def encode_idx(array):
        header = struct.pack(f">4B{array.ndim}I", 0, 0, 8, array.ndim, *array.shape)
        return gzip.compress(header + array.astype("u1").tobytes())

    parts = {
        "train": FACES[:, :4].transpose(0, 1, 3, 2),
        "t10k": FACES[:, 4:].transpose(0, 1, 3, 2),
    }
    for prefix, grid in parts.items():
        labels = np.repeat(np.arange(8), grid.shape[1])
        (tmp_path / f"{prefix}-images-idx3-ubyte.gz").write_bytes(encode_idx(np.concatenate(grid)))
        (tmp_path / f"{prefix}-labels-idx1-ubyte.gz").write_bytes(encode_idx(labels))
    database = opened(tmp_path)
    np.testing.assert_array_equal(
        database.images[~database.given_training], np.concatenate(parts["t10k"])
    )
    assert database.counts.tolist() == [6] * 8
    assert opened(tmp_path / "t10k-images-idx3-ubyte.gz").counts.tolist() == [2] * 8


YOLO = {f"images/a{who}_{n}.png": FACES[who, n] for who, n, _ in SAMPLES}
YOLO |= {f"labels/a{who}_{n}.txt": b"0 0.5 0.5 0.25 0.3\n" for who, n, _ in SAMPLES}


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({"data_batch_1": pickle.dumps({}, 2)}, "data_batch_1", "is a pickle.*np.savez"),
        ({"data.pkl": pickle.dumps({})}, "", "is a pickle"),
        (YOLO, "", "YOLO labels"),
        (YOLO, "labels/a1_1.txt", "YOLO labels"),
        ({"pairs.txt": b"10\t300\n" + b"Ada_Byron\t1\t4\n" * 9}, "pairs.txt", "LFW's pairs"),
    ],
)
def test_what_is_no_database_is_named(tmp_path, files, path, message):
    with pytest.raises(InputError, match=message):
        opened(write_files(tmp_path, files) / path)


def test_the_files_that_macos_adds_are_one_finding(tmp_path):
    files = {f"{NAMES[who]}/{n}.png": encoded(FACES[who, n]) for who, n, _ in SAMPLES}
    files |= {f"__MACOSX/{name.replace('/', '/._')}": b"\0\5" for name in files} | {
        ".DS_Store": b"\0"
    }
    database = opened(write_files(tmp_path, {"a.zip": packed(files, ".zip")}) / "a.zip")
    assert reasons(database.report.skipped) == {
        ".DS_Store and 48 more": "hidden files that macOS adds"
    }


def test_unflagged_names_in_a_zip_keep_their_letters(tmp_path):
    names = ["Łukasz", "Michał", "Żaneta"]
    placeholders = ["A" * 6, "B" * 6, "C" * 6]
    content = packed(
        {f"{placeholders[who]}/{n}.png": FACES[who, n] for who, n, _ in SAMPLES[:18]}, ".zip"
    )
    for placeholder, name in zip(placeholders, names, strict=True):
        content = content.replace(f"{placeholder}/".encode(), f"{name}/".encode("cp852"))
    assert set(opened(write_files(tmp_path, {"a.zip": content}) / "a.zip").subjects) == set(names)


@pytest.mark.parametrize("box", [(50, 50, 100, 115), (55, 60, 95, 105), (45, 45, 105, 115)])
def test_tight_crops_are_not_called_uncropped(real_data, tmp_path, box):
    for number, file in enumerate(sorted((real_data / "photos").glob("*/*.jpg"))[:120:2]):
        with Image.open(file) as photo:
            write_files(
                tmp_path, {f"s{number // 10}/{number}.png": photo.crop(box).resize((160, 160))}
            )
    assert not wb.load(tmp_path).looks_uncropped


EXPECTED_FEATURES = {
    **dict.fromkeys(["id-column.csv", "unnamed-index.csv", "integer-class.csv"], 20),
    **dict.fromkeys(["class-named-average.csv", "grouped-headings.csv", "features-and-labels"], 40),
    **{f"features.{end}": 40 for end in ("csv", "csv.gz", "arff", "libsvm", "xlsx", "parquet")},
    "integer-first-feature.csv": 21,
    "narrow-name-last.data": 4,
    "narrow-number-first.data": 13,
}


@pytest.mark.parametrize("name", EXPECTED_FEATURES)
def test_the_shared_tables(real_data, name):
    database = opened(real_data / "layouts" / name)
    assert (database.images.shape[1], database.counts.tolist()) == (
        EXPECTED_FEATURES[name],
        [6] * 8,
    )


@pytest.mark.parametrize("name", ["label-last-no-header.csv", "label-column.mat"])
def test_the_shared_tables_that_need_a_column_number(real_data, name):
    path = real_data / "layouts" / name
    assert "--labels-variable" in str(question(path))
    database = opened(path, labels_variable="21")
    assert (database.images.shape[1], database.counts.tolist()) == (20, [6] * 8)


@pytest.mark.parametrize(
    "name",
    [
        *("one-hot-list", "metadata-csv", "metadata-jsonl", "augmented"),
        *("null-names/list.csv", "idx", "names-and-columns.mat", "transparent"),
    ],
)
def test_the_shared_layouts(real_data, name):
    database = opened(real_data / "layouts" / name)
    assert (database.shape, database.counts.tolist()) == ((56, 46), [6] * 8)
    if name.startswith(("one", "meta", "aug")):
        assert (~database.given_training).sum() == 16
    if name == "transparent":
        assert (np.ptp(database.images, axis=0) == 0).sum() >= 46
