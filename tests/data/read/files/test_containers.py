"""Folders and archives: order, the report, wrappers, limits and Cancel."""

import json
import subprocess
import sys
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.data.fixtures import (
    SIX,
    assert_holds,
    encoded,
    noise,
    opened,
    packed,
    reasons,
    write_files,
    write_images,
)
from workbench.data import Source, problems
from workbench.data.build import read_source
from workbench.data.read.files import archives
from workbench.support.errors import Cancelled, InputError
from workbench.support.export_record import RECORD

IMAGES = dict(zip(SIX, noise(6), strict=True))


@given(st.permutations(SIX), st.sampled_from([".zip", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz"]))
def test_archives_in_any_order_come_out_in_natural_order(tmp_path_factory, order, suffix):
    path = tmp_path_factory.getbasetemp() / f"faces{suffix}"
    path.write_bytes(packed({f"./{name}": IMAGES[name] for name in order}, suffix))
    database = opened(path)
    assert (database.name, database.names) == ("faces", tuple(SIX))
    assert_holds(database, IMAGES)


def test_the_report_names_every_file_that_was_not_read_as_it_stood(tmp_path):
    extra = {
        "README": b"faces",
        "s1/._2.png": b"\0\5\26\7",
        "s1/3.png.bad": noise(1)[0],
        "s1/s1_Ambient.pgm": noise(1)[0],
        "s1/4.png": encoded(noise(1)[0])[:-40],
        "s2/big.png": np.full((24, 20), 7, np.uint8),
        "s2/crlf.pgm": b"P5\r\n10 12\r\n255\r\n" + bytes([7] * 120),
    }
    database = opened(write_files(tmp_path, IMAGES | extra))
    skipped = reasons(database.report.skipped)
    assert sorted(skipped) == sorted(list(extra)[:5])
    assert "cut off" in skipped["s1/4.png"]
    assert "20x24" in reasons(database.report.resized)["s2/big.png"]
    assert list(reasons(database.report.repaired)) == ["s2/crlf.pgm"]
    assert (database.blank, database.duplicates) == ((4, 5), ((4, 5),))


def test_eight_and_sixteen_bit_files_share_one_scale(tmp_path):
    deep = np.full((12, 10), 1000, np.uint16)
    database = opened(write_files(tmp_path, IMAGES | {"s1/3.png": deep}))
    assert_holds(database, IMAGES | {"s1/3.png": np.float32(1000 / 257)})


def test_a_folder_or_an_archive_may_wrap_the_database(tmp_path):
    arrays = BytesIO()
    np.savez(arrays, X=noise(6), y=[1, 1, 2, 2, 3, 3])
    inner = {"README.txt": b"hello", "faces.tgz": packed(IMAGES, ".tar.gz")}
    write_files(tmp_path, {"a/outer.zip": packed(inner, ".zip"), "b/faces.npz": arrays.getvalue()})
    write_files(tmp_path, {"c.zip": packed({"x/faces.npz": arrays.getvalue()}, ".zip")})
    write_files(tmp_path, {f"faces/{name}": image for name, image in IMAGES.items()})
    write_files(tmp_path, {"d/at.txt": "\n".join(f"../faces/{n};{n[:3]}" for n in SIX).encode()})
    for name in ("a", "b", "c.zip", "d"):
        np.testing.assert_array_equal(opened(tmp_path / name).images, noise(6))


def test_a_link_back_to_a_folder_above_is_not_followed(tmp_path):
    write_files(tmp_path, IMAGES)
    (tmp_path / "s1/loop").symlink_to(tmp_path)
    assert_holds(opened(tmp_path), IMAGES)


@pytest.mark.parametrize(
    ("files", "path", "message"),
    [
        ({}, "", "is empty"),
        ({}, "nothing", "nothing cannot be opened"),
        ({"a/1.png": b"text"}, "", r"no usable images: a/1\.png"),
        ({"1.png": noise(1)[0]}, "1.png", "one image"),
        ({"a.mat": b"1", "b.mat": b"2"}, "", r"several databases: a\.mat, b\.mat"),
        ({"a.pkl": b"\x80\x04\x95"}, "a.pkl", "is a pickle"),
        ({"a.zip": b"<html>Not found</html>"}, "a.zip", "no zip or tar archive"),
        ({"a.tar": packed(IMAGES, ".tar")[:4096]}, "a.tar", "cut off"),
    ],
    ids=range(8),
)
def test_unusable_input_is_named_with_its_cause(tmp_path, files, path, message):
    with pytest.raises(InputError, match=message):
        opened(write_files(tmp_path, files) / path)


@pytest.mark.parametrize(
    ("module", "limit"),
    [(problems, "MAX_IMAGES"), (archives, "MAX_UNPACKED_BYTES"), (problems, "MAX_BYTES")],
)
def test_limits_are_enforced(tmp_path, monkeypatch, module, limit):
    monkeypatch.setattr(module, limit, 5)
    with pytest.raises(InputError, match=r"too large.*limit is 5"):
        opened(write_files(tmp_path, {"faces.zip": packed(IMAGES, ".zip")}) / "faces.zip")


@pytest.mark.parametrize("name", ["folder", "faces.zip", "faces.tar"])
def test_cancel_passes_through(tmp_path, name):
    write_images(tmp_path / "folder", SIX)
    write_files(tmp_path, {f"faces{kind}": packed(IMAGES, kind) for kind in (".zip", ".tar")})

    def cancel(activity, done, total):
        if total:
            raise Cancelled

    with pytest.raises(Cancelled):
        read_source(Source(str(tmp_path / name)), cancel)


def test_the_sample_loads_without_the_heavy_libraries():
    code = (
        "import sys; from workbench.data import *; faces = load(Recipe((Source(SAMPLE),)));"
        "print(faces.images.shape, faces.names[9], {'PIL', 'scipy', 'h5py'} & set(sys.modules))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert printed.strip() == "(400, 112, 92) s1/10.pgm set()"


def test_a_zip_whose_list_hides_files_is_an_error(tmp_path):
    content = bytearray(packed(IMAGES, ".zip"))
    first_comment_length = content.index(b"PK\x01\x02") + 32
    content[first_comment_length + 1] = 1
    with pytest.raises(InputError, match="damaged"):
        opened(write_files(tmp_path, {"faces.zip": bytes(content)}) / "faces.zip")


@pytest.mark.parametrize("out", ["", "out/", "s1/runs/first/"])
def test_an_export_inside_the_database_is_not_read(tmp_path, out):
    rival = "file,subject\n" + "".join(f"{name},{name[-5]}\n" for name in SIX)
    export = {"rates.png": noise(9)[7], "faces/basis.png": noise(9)[8], "splits/2Train/1.mat": b"1"}
    export |= {"subjects.csv": rival.encode(), "experiment.wbx": packed(IMAGES, ".zip")}
    record = {RECORD: json.dumps({name: [] for name in export}).encode()}
    write_files(tmp_path / out, export | record | {"unfinished-1.wbx": packed(IMAGES, ".zip")})
    database = opened(write_files(tmp_path, IMAGES))
    assert_holds(database, IMAGES)
    assert database.subjects == ("s1", "s2", "s10")
    assert list(reasons(database.report.skipped)) == [out or ".", f"{out}unfinished-1.wbx"]
