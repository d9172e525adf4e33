import tracemalloc

import numpy as np
import pytest
from PIL import Image
from scipy.spatial.distance import cdist
from sklearn import metrics

import workbench as wb
from tests.methods import textbook
from workbench.analysis import cost
from workbench.methods import representation
from workbench.methods.algebra import samples


@pytest.fixture(scope="module")
def hard(sample):
    """One split with plenty of errors, and Fisherface's distances on it, computed directly."""
    database = wb.from_arrays(sample.images[:, ::7, ::6], sample.labels)
    results = wb.compare(database, ["fisherface", "nlda"], 3, repeats=1)
    (split,), X, ids = results.splits, database.matrix / 1.0, database.subject_ids
    project = textbook.fisherface(X[split.train], ids[split.train])
    distances = cdist(project(X[split.test]), project(X[split.train]))
    return results, distances, ids[split.test]


def test_cmc_roc_and_equal_error_rate_equal_scikit_learns(hard):
    results, distances, truth = hard
    ours, by_subject = wb.scores(results)["Fisherface"], distances.reshape(-1, 40, 3).min(axis=2)
    for rank in (1, 2, 10):
        expected = metrics.top_k_accuracy_score(truth, -by_subject, k=rank)
        assert ours.cmc[rank - 1] == pytest.approx(100 * expected)
    genuine = (truth[:, None] == np.arange(40)).ravel()
    assert metrics.auc(*ours.roc) == pytest.approx(
        metrics.roc_auc_score(genuine, -by_subject.ravel())
    )
    false_accepts, false_rejects, _ = metrics.det_curve(genuine, -by_subject.ravel())
    crossing = np.abs(false_accepts - false_rejects).argmin()
    assert ours.equal_error_rate == pytest.approx(100 * false_accepts[crossing], abs=0.2)
    np.testing.assert_allclose(ours.genuine, np.sort(by_subject.ravel()[genuine]), rtol=1e-5)


def test_confusion_and_rates_by_subject_equal_scikit_learns(hard):
    results, distances, truth = hard
    given = distances.argmin(axis=1) // 3
    np.testing.assert_array_equal(
        wb.confusion(results, "fisherface"), metrics.confusion_matrix(truth, given)
    )
    recall = metrics.recall_score(truth, given, average=None)
    np.testing.assert_allclose(wb.subject_rates(results, "fisherface"), 100 * recall)


def test_mistakes_name_the_wrong_and_the_right_match(hard):
    results, distances, truth = hard
    (split,), found = results.splits, wb.mistakes(results, "fisherface")
    missed = np.flatnonzero(distances.argmin(axis=1) // 3 != truth)
    assert [mistake.image for mistake in found] == split.test[missed].tolist()
    for mistake, row in zip(found, missed, strict=True):
        own = distances[row, 3 * truth[row] :][:3]
        assert mistake.wrong == split.train[distances[row].argmin()]
        assert mistake.right_distance == pytest.approx(own.min(), rel=1e-5)
    also_nldas = {mistake.image for mistake in wb.mistakes(results, "nlda")}
    only = {mistake.image for mistake in wb.mistakes(results, "fisherface", but_not="nlda")}
    assert only == set(split.test[missed]) - also_nldas != set()
    assert {h.image for h in wb.hardest(results) if h.misses == 2} == set(split.test[missed]) - only


def test_the_dimension_curve_equals_separate_fits(small, results):
    curve = wb.dimension_curves(results, 3)["Direct LDA"]
    fits = [f"dlda:dimensions={count}" for count in curve.counts]
    np.testing.assert_allclose(
        curve.rates, [c.mean for c in wb.compare(small, fits, 3, repeats=4).cells]
    )
    assert curve.counts.tolist() == list(range(1, 8))


def test_scatter_spectra_equal_the_matrices_own(small, results):
    train, scatter = results.splits_at(3)[1].train, wb.scatter_matrices(results, 3, 1)
    St, Sw, Sb = textbook.scatters(small.matrix[train] / 1.0, small.subject_ids[train])
    for ours, matrix in ((scatter.total, St), (scatter.within, Sw), (scatter.between, Sb)):
        np.testing.assert_allclose(ours, textbook.falling(matrix)[0][:23], atol=1e-5)
    assert (scatter.ranks, scatter.regime) == ((23, 16, 7), "small")
    W = wb.NLDA().fit(small.matrix[train], small.labels[train]).components_
    assert scatter.null_share == pytest.approx(np.trace(W @ Sb @ W.T) / np.trace(Sb))
    np.testing.assert_allclose(wb.method_spectra(results, 3, 1)["NLDA"][0].values, scatter.within)


def test_nlda_keeps_the_null_space_and_nothing_else(results):
    kept = wb.kept_directions(results, 3)
    np.testing.assert_allclose(kept["NLDA"].shares, [0] * 16 + [1] * 7, atol=1e-9)
    assert kept["Direct LDA"].shares.sum() == pytest.approx(7)
    assert kept["Direct LDA"].null_share < 1
    assert isinstance(kept["NKFDA"], str)


def test_all_eigenfaces_rebuild_a_training_face(small):
    results = wb.compare(small, "eigenface:dimensions=23", 3, split="first")
    (basis,) = wb.basis_faces(results).values()
    np.testing.assert_allclose(basis.rebuild(1, 23)[0], small.images[1], atol=1e-6)
    np.testing.assert_allclose(
        basis.rebuild(1, 0)[0], small.images[results.splits[0].train].mean(axis=0)
    )
    assert basis.rebuild(9, 3)[1] < basis.rebuild(9, 20)[1] < 1


def test_costs_are_given_for_defined_methods_only(small):
    found = wb.costs(wb.compare(small, ["nlda", "lda"], 3, repeats=1))
    assert min(found["NLDA"].training, found["NLDA"].query) > found["NLDA"].search == 0
    assert "singular" in found["LDA"]


def test_a_photo_that_is_not_in_the_database_is_identified(sample, tmp_path):
    database = wb.load("sample", exclude="s7/4.pgm", resize="46x56", equalize=True)
    Image.fromarray(np.pad(sample.images[63], 30)).save(tmp_path / "photo.png")
    found = wb.identify(database, tmp_path / "photo.png", box=(30, 30, 92, 112))
    for matches in found.values():
        assert matches[0].subject == "s7"
        assert len({match.subject for match in matches}) == 5
        assert [m.distance for m in matches] == sorted(m.distance for m in matches)


def test_a_dimension_curve_runs_to_the_methods_own_last_axis(small):
    results = wb.compare(small, ["eigenface:dimensions=c-1", "pixels"], 3, repeats=2)
    (curve,) = wb.dimension_curves(results).defined.values()
    whole = wb.compare(small, "eigenface:dimensions=23", 3, repeats=2).cells[0].mean
    assert (curve.counts[-1], curve.rates[-1]) == (23, pytest.approx(whole))
    assert curve.rates[6] == pytest.approx(results.cells[0].mean)


def test_a_cost_counts_features_and_inner_products(small, monkeypatch):
    """On a clock that only they advance: one second per image described or row multiplied."""
    now, real_represent, real_multiply = [0.0], representation.represent, samples._multiply

    def represent(images, features, *rest):
        now[0] += len(images) * (features != "pixels")
        return real_represent(images, features, *rest)

    def multiply(left, down, *rest):
        now[0] += 100 * len(down)
        return real_multiply(left, down, *rest)

    results = wb.compare(small, ["nlda", "texture-lda"], 3, repeats=1)
    monkeypatch.setattr(representation, "represent", represent)
    monkeypatch.setattr(samples, "_multiply", multiply)
    monkeypatch.setattr(cost, "work_clock", lambda: now[0])
    assert wb.costs(results) == {"NLDA": cost.Cost(2400, 100), "Texture LDA": cost.Cost(2424, 101)}


def test_the_views_fits_share_their_rows_and_give_way_to_large_new_ones(small, monkeypatch):
    results = wb.compare(small, k=3, repeats=2)
    first = wb.study_split(results)
    assert len({id(each.fit.training) for each in first.fits.values()}) == 1
    for each in first.fits.values():
        (batch,) = each.batches
        np.testing.assert_array_equal(each.test_features, each.projection.project(batch))
        np.testing.assert_array_equal(each.gallery_features, each.projection.features)
    wb.scores(results)
    assert wb.study_split(results) is first
    monkeypatch.setattr("workbench.experiment.budget._ALWAYS_FITS", 0)
    wb.dimension_curves(results)
    assert wb.study_split(results) is not first


@pytest.mark.parametrize("method", ["nlda", "nkfda", "chen", "pixels", "eigenface:mirror=true"])
def test_plotted_places_are_those_of_the_whole_features(small, method):
    (fitted,) = wb.study_split(wb.compare(small, method, k=3, repeats=1)).fits.values()
    whole = np.vstack([fitted.gallery_features, fitted.test_features])
    assert len(whole) == len(small)
    plane = np.random.default_rng(0).normal(size=(whole.shape[1], 2))
    close = {"atol": 1e-8 * abs(whole).max()}
    np.testing.assert_allclose(fitted.along(plane), whole @ plane, **close)
    for rows in (np.arange(2), np.arange(1, len(whole), 3)):
        np.testing.assert_allclose(fitted.features_of(rows), whole[rows], **close)


def test_a_split_on_display_keeps_no_features_of_its_test_images():
    subjects, each = 100, 62
    random = np.random.default_rng(0)
    images = np.repeat(random.integers(0, 250, (subjects, 20, 20), np.uint8), each, axis=0)
    images += random.integers(0, 5, images.shape, np.uint8)
    database = wb.from_arrays(images, np.repeat(np.arange(subjects), each))
    results = wb.compare(database, "nlda", k=2, repeats=1)
    (fitted,) = wb.study_split(results).fits.values()
    for batch in fitted.batches:  # the inner products are kept
        fitted.projection.project(batch)
    tracemalloc.start()
    try:
        assert wb.mistakes(results, "nlda") == []
        fitted.along(np.eye(subjects - 1, 2))
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert held < fitted.test_features.nbytes / 4


@pytest.mark.parametrize(("k", "constant"), [(1, 0), (2, 0), (2, 2)])
def test_scatter_matrices_of_more_subjects_than_pixels(k, constant):
    """Pixels that are `constant` within each subject leave a null space."""
    random, subjects = np.random.default_rng(k), np.repeat(np.arange(30), 3)
    images = random.normal(size=(90, 6))
    images[:, :constant] = random.normal(size=(30, constant))[subjects]
    results = wb.compare(wb.from_arrays(images.reshape(90, 2, 3), subjects), "pixels", k, repeats=1)
    train, scatter = results.split(k, 0).train, wb.scatter_matrices(results)
    rows = results.workspace.database.images[train].reshape(30, k, 6).astype(float)
    residuals = (rows - rows.mean(axis=1, keepdims=True)).reshape(-1, 6)
    between = k * 29 * np.cov(rows.mean(axis=1).T)
    assert scatter.ranks == (6, 6 - constant if k > 1 else 0, 6)
    for found, matrix in ((scatter.within, residuals.T @ residuals), (scatter.between, between)):
        assert found == pytest.approx(np.linalg.eigvalsh(matrix)[::-1], abs=1e-9 * found.max())
    null_pixels = constant if k > 1 else 6
    assert scatter.null_share == pytest.approx(
        between.diagonal()[:null_pixels].sum() / between.trace()
    )
