import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

import workbench as wb
from tests.faces import blobs, write_folder
from workbench.data import matches
from workbench.experiment.protocols.k_fold import KFold
from workbench.experiment.protocols.k_text import format_k, parse_k
from workbench.experiment.protocols.per_subject import RandomK

COUNTS = st.lists(st.integers(1, 9), max_size=6).map(lambda counts: [6, 7, *counts])
SEEDS = st.integers(0, 2**63 - 1)


def database_of(counts):
    return wb.from_arrays(*blobs(counts, 4))


@given(COUNTS, st.integers(1, 5), SEEDS)
def test_a_random_split_takes_k_of_each_subject_that_has_more(counts, k, seed):
    database = database_of(counts)
    for split in RandomK(k=str(k), repeats=2, seed=seed).make_splits(database):
        trained, tested = (
            np.bincount(database.subject_ids[part], minlength=len(counts)).tolist()
            for part in (split.train, split.test)
        )
        assert trained == [k * (count > k) for count in counts]
        assert tested == [max(count - k, 0) for count in counts]
        assert not set(split.train) & set(split.test)


@given(COUNTS, SEEDS)
def test_a_split_depends_only_on_the_seed_k_and_repeat(counts, seed):
    few = RandomK(k="3", repeats=2, seed=seed).make_splits(database_of(counts))
    many = RandomK(k="1-5", repeats=4, seed=seed).make_splits(database_of(counts))
    assert set(few) < set(many)


@given(COUNTS, st.integers(2, 6), SEEDS)
def test_folds_test_every_image_once_and_evenly(counts, folds, seed):
    database = database_of(counts)
    splits = KFold(folds=folds, seed=seed).make_splits(database)
    tested = np.sort(np.concatenate([split.test for split in splits]))
    np.testing.assert_array_equal(tested, np.flatnonzero(database.counts[database.subject_ids] > 1))
    assert len(splits) == folds
    assert np.ptp([len(split.test) for split in splits]) <= 1


@given(st.sets(st.integers(1, 40), min_size=1))
def test_k_survives_being_written_and_read(values):
    assert parse_k(format_k(values)) == tuple(sorted(values))


@pytest.mark.parametrize("text", ["2-4,9", "2 3 4 9", "9; 2 – 4", " 2..4, 9,", "2:4,9"])
def test_k_as_people_type_it(text):
    assert parse_k(text) == (2, 3, 4, 9)


@pytest.mark.parametrize("text", ["", "0", "5-2", "two", "2.5", "2-3+4", "1-99999999", "-1"])
def test_a_k_that_cannot_be_read_is_refused(text):
    with pytest.raises(wb.UsageError):
        parse_k(text)


def test_every_image_is_as_likely_to_train_and_seeds_differ(small):
    splits = RandomK(k="3", repeats=1000).make_splits(small)
    share = np.bincount(np.concatenate([split.train for split in splits])) / 1000
    np.testing.assert_allclose(share, 0.3, atol=0.06)
    assert RandomK(k="3", repeats=1, seed=1).make_splits(small)[0] not in splits


def test_leave_one_out_equals_scikit_learns(small):
    (cell,) = wb.compare(small, "pixels", split="loo").cells
    scores = cross_val_score(
        KNeighborsClassifier(1), small.matrix / 1.0, small.labels, cv=LeaveOneOut()
    )
    assert (cell.mean, cell.sd) == (pytest.approx(100 * scores.mean()), None)


@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        ("classifier=nearest", KNeighborsClassifier(1)),
        ("distance=cosine", KNeighborsClassifier(1, metric="cosine")),
        ("classifier=centroid", NearestCentroid()),
    ],
)
@pytest.mark.parametrize("method", ["pixels", "eigenface"])
def test_classifiers_equal_scikit_learns(sample, method, settings, peer):
    (trial,) = wb.compare(sample, f"{method}:{settings}", 2, repeats=1).trials.values()
    train, X = trial.split.train, sample.matrix / 1.0
    if method == "eigenface":
        X = wb.Eigenface().fit(X[train], sample.labels[train]).transform(X)
    expected = peer.fit(X[train], sample.subject_ids[train]).predict(X[trial.split.test])
    np.testing.assert_array_equal(trial.predicted, expected)


def test_a_copy_of_a_training_image_is_not_scored_unless_asked(small):
    images = small.images.copy()
    images[9] = images[0]
    database = wb.from_arrays(images, small.labels)
    fair, lenient = (
        wb.compare(database, "nlda", 2, split="first", score_duplicates=s) for s in (False, True)
    )
    assert (len(fair.splits[0].test), len(lenient.splits[0].test)) == (63, 64)
    assert "1 left out" in fair.notices[0]
    assert not lenient.notices
    assert wb.compare(database, "pixels", split="loo").cells[0].expected == 78


def test_subjects_with_too_few_images_are_left_out_in_plain_view():
    results = wb.compare(database_of((5, 5, 3)), "pixels", "2-5", repeats=1)
    assert results.notices == ("Left out at k=3,4 for having too few samples: 1 of 3 classes (2).",)
    assert "Fewer than two subjects" in results.cell("pixels", 5).reason
    with pytest.raises(wb.InputError, match="Too few images"):
        wb.compare(database_of((5, 5, 3)), "pixels", 5)


def test_a_split_by_name(small):
    (split,) = wb.compare(small, "nlda", train=["1.pgm", "2.pgm"], test="*/10.pgm").splits
    (listed,) = wb.compare(small, "nlda", train="1.pgm,2.pgm", test="10.pgm,9.pgm").splits
    assert listed.train.tolist() == split.train.tolist()
    assert len(listed.test) == 2 * len(split.test)
    assert {small.names[i].split("/")[1] for i in split.train} == {"1.pgm", "2.pgm"}
    assert [small.names[i] for i in split.test] == [f"s{n}/10.pgm" for n in range(1, 9)]
    with pytest.raises(wb.InputError, match="No image's name matches"):
        wb.compare(small, train="*.tiff")


def test_the_databases_own_split_and_a_subject_never_trained(small, tmp_path):
    train = np.arange(80) % 10 < 4
    write_folder(tmp_path / "train", small.images[train], small.labels[train])
    write_folder(tmp_path / "test", small.images[~train], small.labels[~train])
    given_rows = [row | {"database": "ORL"} for row in wb.compare(tmp_path, split="given").rows]
    assert given_rows == wb.compare(small, k=4, split="first").rows
    write_folder(tmp_path / "test", 255 - small.images[:1], ["stranger"])
    with pytest.raises(wb.InputError, match=r"stranger/0\.png is a test image of stranger"):
        wb.compare(tmp_path, split="given")


def test_exported_splits_import_to_the_same_numbers(tmp_path):
    database = wb.from_arrays(*blobs((6, 6, 6, 3), 30))
    results = wb.compare(database, k="2,4", repeats=11)
    wb.export_all(results, tmp_path, charts=())
    again = wb.compare(database, splits=tmp_path / "splits")
    assert (again.splits, again.rows) == (results.splits, results.rows)


def test_each_part_of_a_mixture_has_its_own_k(small, tmp_path):
    other = write_folder(tmp_path / "other", 255 - small.images[:30], small.labels[:30])
    mixture = wb.load("sample", other, resize="23x28", equalize=True)
    (split,) = wb.compare(mixture, "nlda", "5+3", repeats=1).splits
    assert np.bincount(mixture.subject_ids[split.train]).tolist() == [5] * 40 + [3] * 3
    with pytest.raises(wb.UsageError, match="mixture of 3"):
        wb.compare(mixture, "nlda", "5+3+2")


@pytest.mark.parametrize(
    ("counts", "ks", "subjects"),
    [
        ([10] * 20 + [2] * 20, range(2, 10), 20),
        ([4] * 38 + [30] * 2, (2, 3), 40),
        ([3, 4, 5, 6, 7, 8, 9, 10] * 5, range(2, 6), 25),
        ([2] * 5, (1,), 5),
    ],
)
def test_the_default_k_keeps_one_gallery_throughout(counts, ks, subjects):
    database = database_of(counts)
    splits = RandomK(repeats=1).make_splits(database)
    assert [split.k for split in splits] == list(ks)
    (gallery,) = {frozenset(database.subject_ids[split.train]) for split in splits}
    assert len(gallery) == subjects
    assert RandomK(k=format_k(ks), repeats=1, same_subjects=True).make_splits(database) == splits


def test_a_share_takes_that_part_of_each_subjects_images(small):
    uneven = wb.load("sample", subjects="s[1-3]", exclude=["s1/[1-6].pgm", "s2/1.pgm"])
    results = wb.compare(uneven, "pixels", k="50%, 99 %", repeats=2)
    trained = [np.bincount(uneven.subject_ids[results.split(k, 0).train]) for k in results.ks]
    assert np.array(trained).tolist() == [[2, 5, 5], [3, 8, 9]]
    assert [results.k_heading(k) for k in results.ks] == ["k=50%", "k=99%"]
    half, five = (wb.compare(small, "pixels", k=k, repeats=2) for k in ("50%", 5))
    assert half.rows == five.rows


@pytest.mark.parametrize("k", ["0%", "100%", "30,50%", "50%+50%", "50%,52%"])
def test_shares_that_make_no_sense_are_refused(small, k):
    with pytest.raises(wb.UsageError, match="hares"):
        wb.compare(small, "pixels", k=k)


def test_yale_b_subsets_have_their_published_sizes(real_data):
    names = wb.load(real_data / "yale-b", resize="8x8").names
    patterns = ("subset1", "Subset 2", "subset_3", "subset4", "subset5", "subset1-2")
    assert [matches(names, [each]).sum() for each in patterns] == [263, 456, 455, 526, 714, 719]
