"""Lists of paths and labels."""

import numpy as np
import pytest

from tests.data.fixtures import assert_holds, opened, reasons, write_images
from workbench.data import AmbiguousError
from workbench.support.errors import InputError

FILES = [f"my pics/{number}.png" for number in (1, 2, 3, 10)]
PEOPLE = ["Ada", "Ada", "Bob", "Bob"]


def write_list(path, row, top="", files=FILES):
    rows = [
        row.format(file=file, back=file.replace("/", "\\"), who=who, n=n, odd=n % 2, part=part)
        for n, (file, who, part) in enumerate(
            zip(files, PEOPLE, ["train", "test"] * 2, strict=True)
        )
    ]
    path.parent.mkdir(exist_ok=True)
    path.write_text(top + "\n".join(reversed(rows)) + "\n", encoding="utf-8")
    return path


@pytest.mark.parametrize(
    ("top", "row"),
    [
        ("", "{file};{who}"),
        ("\ufeff", "{file},{who}\r"),
        ("", "{who}\t{file}"),
        ("", "{file}   {who}"),
        ("", "{who} {file}"),
        ("", "./{file} | {who}\n"),
        ("", '"{back}", "{who}"'),
        ("Our faces, 2024\n\npath;label\n", "{file};{who};"),
        (",image,gender,subject\n", "{n},{file},{odd},{who}"),
        ("id,file,name\n", "{n},{file},{who}"),
    ],
)
def test_lists_as_people_write_them(tmp_path, top, row):
    images = write_images(tmp_path, FILES)
    database = opened(write_list(tmp_path / "list.csv", row, top))
    assert (database.names, database.labels.tolist()) == (tuple(FILES), PEOPLE)
    assert_holds(database, images)
    assert len(database.report.skipped) == top.startswith("Our faces")


@pytest.mark.parametrize(
    ("top", "row"), [("", "{file},{part},{who}"), ("f,who,isTest\n", "{file},{who},{odd}")]
)
def test_a_column_may_give_the_split(tmp_path, top, row):
    write_images(tmp_path, FILES)
    database = opened(write_list(tmp_path / "list.csv", row, top))
    assert database.given_training.tolist() == [True, False, True, False]


@pytest.mark.parametrize(
    ("where", "prefix"),
    [("lists", ""), ("lists", "/home/ada/db/"), ("", "C:\\db\\"), ("", "{root}/"), ("..", "")],
)
def test_paths_may_start_from_another_folder(tmp_path, where, prefix):
    root = tmp_path / "db"
    images = write_images(root, FILES)
    row = prefix.format(root=root) + "{file};{who}"
    database = opened(write_list(root / where / "list.txt", row))
    np.testing.assert_array_equal(database.images, list(images.values()))


def test_files_found_in_two_folders_are_asked_about(tmp_path):
    for folder in ("raw", "aligned"):
        write_images(tmp_path / folder, FILES)
    path = write_list(tmp_path / "list.txt", "{file};{who}")
    with pytest.raises(AmbiguousError, match="--image-folder") as caught:
        opened(path)
    assert len(opened(path, image_folder=caught.value.choices[0])) == 4


def test_dead_repeated_and_unlabelled_entries_are_reported(tmp_path):
    write_images(tmp_path, [*FILES, "my pics/5.png"])
    top = f"my pics/gone.png;Ada\nmy pics/5.png;\n{FILES[3]};Bob\n"
    database = opened(write_list(tmp_path / "list.txt", "{file};{who}", top))
    assert database.names == tuple(FILES)
    assert reasons(database.report.skipped) == {
        "list.txt, line 4": "my pics/10.png is listed above",
        "my pics/5.png": "no subject is named for it",
        "my pics/gone.png": "there is no such file",
    }


def test_one_file_with_two_labels_is_an_error(tmp_path):
    write_images(tmp_path, FILES)
    with pytest.raises(InputError, match=r"line 5.*Ada here and Bob above"):
        opened(write_list(tmp_path / "list.txt", "{file};{who}", f"{FILES[0]};Bob\n"))


def test_a_misspelt_part_is_an_error(tmp_path):
    write_images(tmp_path, [*FILES, "5.png"])
    with pytest.raises(InputError, match="line 1: 'trian'"):
        opened(write_list(tmp_path / "list.txt", "{file};{who};{part}", "5.png;Ada;trian\n"))


def test_two_unnamed_columns_are_asked_about(tmp_path):
    write_images(tmp_path, FILES)
    path = write_list(tmp_path / "list.txt", "{file} {odd} {who}")
    with pytest.raises(AmbiguousError, match="--labels-variable") as caught:
        opened(path)
    assert caught.value.choices == ("column 2", "column 3")
    assert opened(path, labels_variable="3").labels.tolist() == PEOPLE


def test_a_list_among_unnamed_images_labels_them(tmp_path):
    write_images(tmp_path, FILES)
    write_list(tmp_path / "labels.csv", "{file},{who}", "id,label\n", ["1", "2", "3", "10"])
    assert opened(tmp_path).labels.tolist() == PEOPLE


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
@pytest.mark.parametrize("row", ["{};{}\r\n", "{}\t{}\r\n", "{} {};\n"])
def test_lists_as_excel_saves_them(tmp_path, encoding, row):
    people = ["José", "José", "Müller", "Müller"]
    write_images(tmp_path, FILES)
    (tmp_path / "a.csv").write_bytes(
        "".join(map(row.format, FILES, people, strict=True)).encode(encoding)
    )
    assert opened(tmp_path / "a.csv").labels.tolist() == people


@pytest.mark.parametrize(
    ("labels", "kept"),
    [
        ("Ada Bob Nan Na", 4),
        ("KA KL YM NA", 4),
        ("Null None NA nan", 4),
        ("Ada Bob n/a ?", 2),
        ("1 2 nan #REF!", 2),
    ],
)
def test_a_person_may_be_called_nan(tmp_path, labels, kept):
    write_images(tmp_path, FILES)
    (tmp_path / "a.csv").write_text(
        "".join(map("{},{}\n".format, FILES, labels.split(), strict=True))
    )
    assert opened(tmp_path / "a.csv").subjects == tuple(labels.split()[:kept])


def test_files_are_found_whatever_their_case_or_the_form_of_their_accents(tmp_path):
    images = write_images(tmp_path, [f"Zoe\u0308/{number}.png" for number in range(4)])
    path = write_list(tmp_path / "a.csv", "{file};{who}", files=[f"Zoë/{n}.PNG" for n in range(4)])
    np.testing.assert_array_equal(opened(path).images, list(images.values()))
