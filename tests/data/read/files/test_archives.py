"""Names in archives and on disk, and archives that are whole but not read."""

import gzip
import json
import os
import sys

import pytest

from tests.data.fixtures import SIX, assert_holds, noise, opened, packed, write_files, write_images
from workbench.support.errors import InputError
from workbench.support.export_record import RECORD

IMAGES = dict(zip(SIX, noise(6), strict=True))


@pytest.mark.parametrize(
    ("encoding", "people"),
    [("utf-8", "José Zoë 张伟"), ("cp932", "佐藤 十河 能登"), ("cp850", "Jürgen Müller Renée")],
)
def test_names_in_a_zip_without_the_unicode_flag(tmp_path, encoding, people):
    raw = [person.encode(encoding) for person in people.split()]
    stand_ins = [letter * len(name) for letter, name in zip("XYZ", raw, strict=True)]
    names = [f"db/{stand_in}/{number}.png" for stand_in in stand_ins for number in (1, 2)]
    content = packed(dict(zip(names, noise(6), strict=True)), ".zip")
    for stand_in, name in zip(stand_ins, raw, strict=True):
        content = content.replace(f"db/{stand_in}".encode(), b"db/" + name)
    database = opened(write_files(tmp_path, {"a.zip": content}) / "a.zip")
    assert set(database.subjects) == set(people.split())


@pytest.mark.skipif(sys.platform != "linux", reason="other systems keep names as Unicode")
def test_folders_in_latin_1_get_proper_names_and_are_found_by_a_list(tmp_path):
    names = [f"{person}/{number}.png" for person in ("José", "Müller") for number in (1, 2)]
    write_images(tmp_path, [os.fsdecode(name.encode("latin-1")) for name in names])
    assert opened(tmp_path).subjects == ("José", "Müller")
    (tmp_path / "list.txt").write_text("".join(f"{name};{name[0]}\n" for name in names), "utf-8")
    assert opened(tmp_path / "list.txt").names == tuple(names)


def test_an_export_inside_a_zip_is_not_read(tmp_path):
    export = {"out/a.png": noise(9)[8], "out/b.png": noise(9)[7]}
    record = {f"out/{RECORD}": json.dumps({"a.png": [], "b.png": []}).encode()}
    write_files(tmp_path, {"a.zip": packed(IMAGES | export | record, ".zip")})
    assert_holds(opened(tmp_path / "a.zip"), IMAGES)


def with_deflate64():
    content = bytearray(packed(IMAGES, ".zip"))
    content[content.index(b"PK\x01\x02") + 10] = 9
    return bytes(content)


@pytest.mark.parametrize(
    ("name", "content", "advice"),
    [
        ("a.zip", with_deflate64(), "Unpack it"),
        ("a.7z", b"7z\xbc\xaf\x27\x1c" + bytes(40), "Unpack it"),
        ("a.mat.gz", gzip.compress(b"MATLAB" * 200), "unpack it"),
        ("a.xlsx", packed({"xl/workbook.xml": b"<x/>"}, ".zip"), "cannot be read as a table"),
        ("a.mat", b"# Created by Octave\n" * 20, "cannot be read as a .mat file"),
        ("a.npy", b"<html>Not found</html>", "cannot be read as a .npy file"),
    ],
    ids=range(6),
)
def test_a_whole_file_is_not_called_damaged(tmp_path, name, content, advice):
    with pytest.raises(InputError, match=advice) as caught:
        opened(write_files(tmp_path, {name: content}) / name)
    assert "damaged" not in str(caught.value).replace(str(tmp_path), "")
