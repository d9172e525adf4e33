"""Work shared between folds, or between ridges, gives what each fit would give alone."""

from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import workbench as wb
from tests.faces import blobs
from workbench.experiment.entries import parse_entry
from workbench.experiment.trials import SplitWork
from workbench.methods import Gallery, Rows, Samples, Training, fit
from workbench.methods.algebra import fisher, folds, spaces
from workbench.methods.algebra.folds import Fold, Whole
from workbench.methods.classifiers import crc
from workbench.support.threads import one_blas_thread

SHARING = (
    *("nlda", "nlda:step3=false,dimensions=2", "rlda", "rlda:ridge=1e4,classifier=centroid"),
    *("texture-lda:features=pixels", "crc", "crc:ridge=10"),
)
RIDGES = np.logspace(-8, 8, 21)


@pytest.fixture
def solves(monkeypatch):
    """The sizes of all the systems that are solved or inverted."""
    sizes = []

    def count(module, name):
        real = getattr(module, name)
        monkeypatch.setattr(module, name, lambda a, *b: (sizes.append(len(a)), real(a, *b))[1])

    count(spaces, "solve_positive")
    count(folds, "ridge_inverse")
    count(crc, "ridge_inverse")
    return sizes


@pytest.fixture(scope="module")
def faces(sample):
    """Twelve subjects, not in order, of whom one has a single image."""
    order = np.random.default_rng(0).permutation(111)
    return sample.images[order, ::4, ::4], sample.labels[order]


@one_blas_thread()
def assert_as_alone(results):
    """Each trial is that of a fit which knows of no other."""
    entries = {entry.key: entry for entry in results.plan.everything}
    for trial in results.trials.values():
        work = SplitWork(results.workspace, trial.split)
        (alone,) = work.trials(entries[trial.key], [trial.condition])
        assert (trial.reason, trial.dimensions) == (alone.reason, alone.dimensions)
        assert trial.predicted.tolist() == alone.predicted.tolist()
        np.testing.assert_allclose(trial.best_scores, alone.best_scores, rtol=1e-6)


@given(
    method=st.sampled_from(SHARING),
    counts=st.lists(st.integers(2, 60), min_size=4, max_size=9),
    left=st.integers(1, 3),
    seed=st.integers(0, 99),
)
def test_a_fold_scores_as_the_same_images_do_alone(method, counts, left, seed):
    X, y = blobs((*counts, 150), sum(counts) + 200, seed, spread=3)
    order = np.random.default_rng(seed).permutation(len(y))
    samples, y, kept = Samples(X[order]), y[order], np.arange(len(y)) >= left
    fold = Fold(Whole(Training(samples.all(), y)), kept)
    alone = Training(Rows(samples, np.flatnonzero(kept)), y[kept])
    ours, theirs = (fit(parse_entry(method).method, each).model for each in (fold, alone))
    new = Samples(X[:3] + 1, origin=samples.origin).all()
    for probes in (Rows(samples, np.arange(left)), Rows(samples, np.arange(left + 1)), new):
        np.testing.assert_allclose(ours.scores(probes), theirs.scores(probes), 1e-6, 1e-5)


@pytest.mark.parametrize("method", SHARING)
def test_leave_one_out_takes_one_inverse(method, faces, solves):
    results = wb.compare(wb.from_arrays(*faces), method, split="loo")
    assert solves.count(110) == 1
    assert solves.count(109) < 30  # folds whose ridge is too far from the whole's
    assert_as_alone(results)


@pytest.mark.parametrize("method", ["rlda", "crc"])
def test_a_ridge_shares_the_inverse_with_more_images_than_pixels(method, faces, solves):
    results = wb.compare(wb.from_arrays(faces[0][:, ::3, ::3], faces[1]), method, split="loo")
    assert solves.count(110) == 1
    assert len(solves) < 30
    assert_as_alone(results)


@pytest.mark.parametrize(
    "options", [{"corrupt": "block=0.4"}, {"corrupt": "noise=0.2", "corrupt_all": True}, {}]
)
def test_folds_with_mirror_images_damage_and_strangers(options, sample, solves):
    database = wb.from_arrays(sample.images[:120, ::4, ::4], sample.labels[:120])
    methods = ("nlda:mirror=true", "rlda", "crc")
    results = wb.compare(database, methods, split="loo", **options or {"strangers": 2})
    assert len(solves) < len(results.trials) / 4
    assert_as_alone(results)


@pytest.mark.parametrize("trouble", ["copy", "mixture", "huge", "wild", "few pixels"])
def test_singular_or_extreme_data_takes_the_plain_route(trouble):
    X, y = blobs((35, 35, 35), 20 if trouble == "few pixels" else 120, spread=6)
    X[0] = {"copy": X[50], "mixture": X[1] + X[40] - X[80], "huge": X[0] * 3e3}.get(trouble, X[0])
    X[0] *= 1e9 if trouble == "wild" else 1
    methods = ("nlda", "rlda", "rlda:ridge=1e-10", "crc")
    assert_as_alone(wb.compare(wb.from_arrays(X, y), methods, split="loo", score_duplicates=True))


def test_no_inverse_is_kept_without_room_or_after_the_run(faces, solves, monkeypatch):
    results = wb.compare(wb.from_arrays(*faces), "nlda", split="loo")
    assert not results.workspace.samples(parse_entry("nlda").method.representation).derived
    monkeypatch.setattr(folds, "available_memory", lambda: 1000)
    wb.compare(wb.from_arrays(*faces), "nlda", split="loo")
    assert solves == [110] + [109] * 110


def test_a_tiny_ridge_on_singular_data_gives_the_limit_of_small_ones():
    X, y = blobs((8, 8, 8), 60, spread=3)
    X[0], X[1] = X[10], X[2] + X[12] - X[20]
    small, tiny = (wb.RegularizedLDA(ridge=r).fit(X, y).transform(X + 1) for r in (1e-5, 1e-10))
    np.testing.assert_allclose(tiny, small, atol=1e-2)


@pytest.mark.parametrize("method", ["rlda", "texture-lda:features=pixels"])
@pytest.mark.parametrize("step", [4, 20, 50], ids=["products", "vectors", "fewer than subjects"])
def test_a_long_sweep_of_ridges_solves_nothing(method, step, sample, solves):
    images = sample.images[:100, ::step, ::step].copy()
    images[1] = images[0]
    database, sweep = wb.from_arrays(images, sample.labels[:100]), ",".join(map(str, RIDGES))
    results = wb.compare(database, method, k=5, repeats=40, strangers=2, sweep=f"ridge={sweep}")
    assert not solves
    assert_as_alone(results)


def test_a_sweep_of_pca_sizes_gives_each_what_it_gets_alone(faces):
    database, sweep = wb.from_arrays(*faces), "pca=1,3,7,8,20,40,50,55,56,57"
    assert_as_alone(wb.compare(database, "fisherface", k=7, repeats=8, strangers=2, sweep=sweep))


def assert_fisherface_needs_no_more_axes(X, y, pca=None):
    method = parse_entry("fisherface").method.with_values(pca=pca)
    alone, sharing = (
        fit(method, Training(Samples(X).all(), y, fits)).model.projection for fits in (0, 999)
    )
    np.testing.assert_allclose(alone.basis(), sharing.basis(), atol=1e-8)
    np.testing.assert_allclose(alone.features, sharing.features, atol=1e-6)
    np.testing.assert_allclose(alone.spectrum.values, sharing.spectrum.values, rtol=1e-5)


@given(
    counts=st.lists(st.integers(4, 30), min_size=2, max_size=8),
    fewer=st.integers(0, 3),
    seed=st.integers(0, 99),
)
def test_fisherface_is_the_same_with_and_without_all_principal_axes(counts, fewer, seed):
    X, y = blobs(counts, sum(counts) + 20, seed, spread=3)
    assert_fisherface_needs_no_more_axes(X, y, len(y) - len(counts) - fewer)


@pytest.mark.parametrize("gap", [*np.logspace(-6, -2, 9), 0])
def test_fisherface_keeps_its_precision_beside_a_near_copy(gap):
    X, y = blobs((20, 20, 20, 20), 100, spread=3)
    X[0] = X[20] + gap * (X[0] - X[20])
    assert_fisherface_needs_no_more_axes(X, y)


@pytest.mark.parametrize(("subjects", "left"), [(3, 0.0), (2, 1e-7)])
def test_fisherface_sees_how_little_of_a_difference_its_pca_has_left(subjects, left):
    y, others = np.arange(90) % subjects, np.random.default_rng(0).normal(size=(90, 89))
    columns = np.c_[np.ones(90), (y == 0) + left * others[:, 0], others[:, 1:]]
    X = np.linalg.qr(columns)[0][:, 1:] * np.linspace(1, 30, 89)
    assert_fisherface_needs_no_more_axes(X, y)


def test_a_ridge_that_is_lost_in_rounding_is_served_by_the_principal_axes(monkeypatch):
    X, y = blobs((8, 8, 8), 60, spread=3)
    solved = wb.RegularizedLDA().fit(X, y).transform(X + 1)
    monkeypatch.setattr(spaces, "solve_positive", Mock(side_effect=np.linalg.LinAlgError))
    np.testing.assert_allclose(wb.RegularizedLDA().fit(X, y).transform(X + 1), solved, atol=1e-8)


@pytest.mark.parametrize(
    ("methods", "all_axes"), [("fisherface nlda", 0), ("fisherface eigenface", 8)]
)
def test_all_principal_axes_are_found_only_to_be_shared(methods, all_axes, sample, monkeypatch):
    found, real = [], fisher.least_eigen
    for module in (fisher, spaces):
        monkeypatch.setattr(module, "least_eigen", lambda a, n: (found.append(n), real(a, n))[1])
    with ThreadPoolExecutor(1) as executor:
        wb.compare(sample, methods.split(), k=4, repeats=8, executor=executor)
    assert found == [160] * all_axes + [40] * (8 - all_axes)


@given(st.lists(st.sampled_from([3, 7, 7, 7, 7, 0, 12]), min_size=1, max_size=30))
def test_a_class_scores_its_least(subjects):
    subjects, scores = np.array(subjects), np.random.default_rng(0).random((4, len(subjects)))
    gallery = Gallery(Samples(scores.T).all(), subjects)
    assert gallery.subject_ids.tolist() == list(dict.fromkeys(subjects))
    least = [scores[:, subjects == each].min(axis=1) for each in gallery.subject_ids]
    np.testing.assert_array_equal(gallery.least(scores).T, least)


def test_of_two_copies_under_different_names_the_first_wins():
    X, y = blobs((35, 35, 35), 120, spread=6)
    X[70:105:5] = X[0:35:5]
    samples = Samples(np.r_[X, X[0:35:5] + 0.5])
    model = fit(parse_entry("rlda").method, Training(Rows(samples, np.arange(105)), y)).model
    assert model.predict(Rows(samples, np.arange(105, 112))).tolist() == [0] * 7


def test_a_fold_of_equal_images_has_no_scatter():
    X, y = blobs((35, 35, 35), 120)
    X[1:] = 7
    fold = Fold(Whole(Training(Samples(X * 1.1).all(), y)), np.arange(105) > 0)
    assert fold.for_ridge(1.0).space.total == 0
