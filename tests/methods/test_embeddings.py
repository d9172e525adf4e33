"""features=FILE.npz: rows are matched to images, or the mismatch is named."""

import numpy as np
import pytest

import workbench as wb
from tests.faces import blobs, rows_of
from workbench.support.errors import InputError

ROWS = blobs([10] * 8, 30, spread=1.5)[0]
SHUFFLED = np.random.default_rng(0).permutation(80)


@pytest.fixture
def rate(small, tmp_path):
    def rate(database=small, **arrays):
        np.savez(tmp_path / "deep.npz", **arrays)
        method = f"nlda:features={tmp_path}/deep.npz"
        return wb.compare(database, method, k=2, repeats=3).rows[0]["mean"]

    return rate


@pytest.mark.parametrize(
    "spell",
    [
        str,
        lambda n: "C:\\orl\\" + n.replace("/", "\\"),
        lambda n: n[:-4],
        lambda n: f"./{n}".encode(),
    ],
)
def test_rows_are_matched_by_name_or_else_by_order(rate, small, spell):
    truth = wb.compare(wb.from_arrays(ROWS, small.labels), "nlda", k=2, repeats=3).rows[0]["mean"]
    names = np.array([spell(name) for name in small.names])
    assert 50 < truth < 100
    assert rate(embeddings=ROWS[SHUFFLED], names=names[SHUFFLED]) == truth
    assert rate(arr_0=ROWS, labels=small.labels) == truth


def test_named_rows_serve_any_selection(rate, small):
    some = wb.load("sample", subjects="s[2-4]")
    assert rate(some, X=ROWS, paths=small.names) == rate(some, X=ROWS[10:40], y=some.labels)


def test_unnamed_rows_in_an_unconfirmed_order_are_refused(rate):
    database = wb.load("sample", subjects="s[1-3],s1[0-4]", resize="9x11")
    alphabetical = np.argsort(database.names)
    enumerated = np.arange(80) // 10
    for arrays, message in (
        ({}, "neither names nor labels"),
        ({"labels": database.labels[alphabetical]}, "labels in another order"),
        ({"labels": enumerated}, "fit both the database's order and the alphabetical one"),
        ({"labels": enumerated[SHUFFLED]}, "labels in another order"),
    ):
        with pytest.raises(InputError, match=message):
            rate(database, embeddings=ROWS[alphabetical], **arrays)


def test_numbers_confirm_the_order_where_subjects_differ_in_size(rate):
    database = wb.load("sample", subjects="s[1-3],s1[0-4]", exclude="s2/[1-3].pgm", resize="9x11")
    rows = np.delete(ROWS, [10, 11, 12], axis=0)
    expected = rate(database, X=rows, names=database.names)
    assert rate(database, X=rows, y=database.subject_ids) == expected
    alphabetical = np.argsort(database.names)
    with pytest.raises(InputError, match="labels in another order"):
        rate(database, X=rows[alphabetical], y=database.subject_ids[alphabetical])


def test_the_rows_of_an_array_need_no_names(rate, small):
    database = wb.from_arrays(small.images, small.labels)
    assert rate(database, X=ROWS) == rate(X=ROWS, names=small.names)


def test_a_mismatch_is_named(rate, small):
    names = np.array(small.names)
    for arrays, words in (
        ({"X": ROWS[1:]}, "has 79 rows, and the database 80 images"),
        ({"X": ROWS[1:], "names": names[1:]}, "no row for 1 of the 80 images, such as s1/1.pgm"),
        ({"X": ROWS, "names": names[1:]}, "80 rows, but 79 names"),
        (
            {"X": ROWS[:10], "names": [f"{n}.pgm" for n in range(1, 11)]},
            "fits both s1/1.pgm and s2",
        ),
        ({"X": ROWS[[0, *range(80)]], "names": names[[0, *range(80)]]}, "s1/1.pgm and s1/1.pgm"),
        ({"X": ROWS, "names": names.astype(object)}, "no Python objects"),
        ({"X": ROWS, "Y": ROWS}, "not one table"),
        ({"X": ROWS + np.nan}, "NaN or infinity in row 1"),
    ):
        with pytest.raises(InputError, match=words):
            rate(**arrays)


@pytest.mark.parametrize("everywhere", [[], ["--corrupt-all"]])
def test_damaged_images_have_no_embeddings(small, tmp_path, capsys, everywhere):
    np.savez(tmp_path / "deep.npz", ROWS, labels=small.labels)
    run = ("run", "sample", "--subjects", "s[1-8]", "-k", "2", "--repeats", "1", *everywhere)
    method = f"pixels:features={tmp_path}/deep.npz"
    clean, damaged = rows_of(capsys, *run, "-m", method, "--corrupt", "noise=0.2")
    assert clean["mean"] > 50 and damaged["mean"] is None
    assert "no new or damaged one" in damaged["reason"]
