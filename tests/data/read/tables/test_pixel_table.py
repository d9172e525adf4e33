"""A table with a row of pixels per image."""

import numpy as np
import pytest

from tests.data.fixtures import GRID, PEOPLE, assert_subjects, opened, question
from workbench.support.errors import InputError

FACES = GRID[:6, :4, ::2, ::2]
ROWS = FACES.reshape(24, -1)
NUMBERED = ",".join(f"p{n}" for n in range(644))


def write(path, line, top="", rows=ROWS, between=",", encoding="utf-8"):
    lines = (
        line.format(n=n, s=n // 4 + 1, name=PEOPLE[n // 4], pixels=between.join(map(str, row)))
        for n, row in enumerate(rows)
    )
    (path / "faces.csv").write_text(top + "\n".join(lines), encoding)
    return path / "faces.csv"


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("{pixels},{s}", {}),
        ("{s},{pixels},", {}),
        ("{name} {pixels}", {"between": " "}),
        ("{pixels}\t{name}", {"between": "\t", "encoding": "utf-16"}),
        ("{s},{pixels}", {"top": f"Our faces\n\nlabel,{NUMBERED}\n"}),
        ("{n},{pixels},{s}", {"top": "," + ",".join(map(str, range(645))) + "\n"}),
        ("{s},{pixels},Training", {"top": "person,pixels,usage\n", "between": " "}),
    ],
)
def test_pixel_tables_as_programs_write_them(tmp_path, line, options):
    assert_subjects(opened(write(tmp_path, line, **options)), FACES)


def test_headings_that_were_sorted_as_text_give_the_order(tmp_path):
    order = sorted(range(644), key=str)
    top = "who," + ",".join(f"p{n}" for n in order) + "\n"
    assert_subjects(opened(write(tmp_path, "{name},{pixels}", top, ROWS[:, order])), FACES)


def test_decimal_commas_and_a_total(tmp_path):
    rows = [[str(value).replace(".", ",") for value in row] for row in ROWS / 256]
    path = write(tmp_path, "{name};{pixels}", rows=rows, between=";")
    path.write_text(path.read_text() + "\nTotal" + ";9" * 644)
    assert_subjects(opened(path), FACES / 256)


def test_without_labels_the_order_is_asked_for(tmp_path):
    path = write(tmp_path, "{pixels}")
    assert question(path).option == "per_subject"
    assert_subjects(opened(path, per_subject=4), FACES)


def test_features_keep_every_column_but_the_label(tmp_path):
    features = np.random.default_rng(0).normal(size=(24, 128))
    database = opened(write(tmp_path, "{pixels},{s}", rows=features))
    np.testing.assert_array_equal(database.images, features)
    assert database.subjects == tuple("123456")


@pytest.mark.parametrize(
    ("cell", "message"), [("12 cm", "'12 cm' in 'column 9' is no number"), ("1,2", "646 cells")]
)
def test_a_bad_row_is_named(tmp_path, cell, message):
    rows = ROWS.astype(object)
    rows[6, 8] = cell
    with pytest.raises(InputError, match=f"line 7: .*{message}"):
        opened(write(tmp_path, "{pixels},{s}", rows=rows))
