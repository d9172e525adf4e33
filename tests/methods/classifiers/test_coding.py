"""CRC, LRC and SRC against their definitions, one probe at a time and on plain vectors."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linprog
from sklearn.decomposition import PCA
from sklearn.linear_model import LassoLars

import workbench as wb
from tests.faces import blobs
from workbench.methods import METHODS, PLAIN, Gallery, Rows, Training, fit
from workbench.methods.algebra import sparse
from workbench.methods.algebra.symmetric import ridge_inverse
from workbench.support.errors import Cancelled
from workbench.support.progress import Stop

COPIES = [0, 1, 2, 3, 4, 5, 6, 7, 0, 4]
DATA = {
    "few images": blobs((3, 5, 2, 4, 6), 48),
    "more images than pixels": blobs((7, 5, 6, 7, 4, 7), 14),
    "one image per subject": blobs((1,) * 12, 30),
    "copies": tuple(part[COPIES] for part in blobs((3, 3, 2), 30)),
    "shuffled": tuple(part[np.arange(20) * 7 % 20] for part in blobs((5, 6, 9), 30)),
}


def unit(rows):
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


def residuals(X, labels, a, target):
    return np.array(
        [np.linalg.norm(target - X[:, labels == s] @ a[labels == s]) for s in set(labels)]
    )


def crc(X, labels, y):
    a = np.linalg.solve(X.T @ X + 1e-3 * np.eye(len(labels)), X.T @ y)
    return residuals(X, labels, a, y) / [np.linalg.norm(a[labels == s]) for s in set(labels)]


def lrc(X, labels, y):
    own = (X[:, labels == s] for s in set(labels))
    return [np.linalg.norm(y - A @ np.linalg.lstsq(A, y)[0]) for A in own]


def src(X, labels, y):
    distinct = np.unique(X.round(12), axis=1, return_index=True)[1]
    X, labels = X[:, distinct], labels[distinct]
    lasso = LassoLars(1e-3 / (2 * len(y)), fit_intercept=False).fit(X, y)
    return residuals(X, labels, lasso.coef_, y)


def least_absolute(X, y):
    A = np.hstack([X, np.eye(len(y))])
    solution = linprog(np.ones(2 * A.shape[1]), A_eq=np.hstack([A, -A]), b_eq=y)
    return np.subtract(*solution.x.reshape(2, -1))[: X.shape[1]], solution.fun


def model_and_probes(method, X, y, probes):
    training = Training(PLAIN.samples(X).all(), y)
    return fit(method, training).model, PLAIN.probes(probes, training.rows.samples)


@pytest.mark.parametrize("name", DATA)
@pytest.mark.parametrize("pca", [None, 7])
@pytest.mark.parametrize(
    ("method", "direct", "error"), [(wb.CRC, crc, 1e-8), (wb.LRC, lrc, 1e-8), (wb.SRC, src, 1e-2)]
)
def test_scores_equal_the_direct_computation(method, direct, error, pca, name):
    X, y = DATA[name]
    pca = pca and max(pca, np.bincount(y).max() + 1)
    probes = X[:6] + np.random.default_rng(1).normal(size=(6, X.shape[1]))
    axes = PCA(pca).fit(X).components_.T if pca else np.eye(X.shape[1])
    expected = [direct(unit(X @ axes).T, y, probe) for probe in unit(probes @ axes)]
    ours = -method(pca=pca).fit(X, y).decision_function(probes)
    np.testing.assert_allclose(ours, expected, rtol=error, atol=error)


@pytest.mark.parametrize("name", DATA)
def test_robust_src_solves_the_linear_programme(name):
    X, y = DATA[name]
    probes = X[:4] + np.random.default_rng(1).normal(size=(4, X.shape[1]))
    model, rows = model_and_probes(wb.SRC(robust=True), X, y, probes)
    code, atoms = model.code(rows), unit(X).T
    for probe, a, scores in zip(unit(probes), code.coefficients.T, code.residuals.T, strict=True):
        exact, least = least_absolute(atoms, probe)
        assert abs(a).sum() + abs(probe - atoms @ a).sum() == pytest.approx(least, rel=3e-3)
        own, true = (
            residuals(atoms, y, b, atoms @ b)[model.gallery.subject_ids] for b in (a, exact)
        )
        np.testing.assert_allclose(scores, own, atol=1e-6)
        assert scores.argmin() == true.argmin()


def test_robust_src_sees_through_corrupted_pixels(small):
    train, random = np.arange(len(small)) % 2 == 0, np.random.default_rng(0)
    faces = small.images[train]
    damaged = np.where(random.random(faces.shape) < 0.4, 255, faces).astype(np.uint8)
    robust, plain = (wb.SRC(robust=on).fit(faces, small.labels[train]) for on in (True, False))
    assert robust.score(damaged, small.labels[train]) == 1
    assert plain.score(damaged, small.labels[train]) < 0.9


@pytest.mark.parametrize("method", [wb.CRC, wb.LRC, wb.SRC])
@pytest.mark.parametrize("pca", [None, 7])
def test_a_black_image_adds_nothing_and_is_named_as_a_probe(method, pca):
    X, y = DATA["few images"]
    fitted = method(pca=pca).fit(np.vstack([X, 0 * X[:1]]), np.r_[y, 9])
    assert np.isfinite(fitted.decision_function(X + 1)).all()
    assert (fitted.predict(X) == y).all()
    with pytest.raises(wb.UndefinedError, match="row 1 is all black"):
        fitted.predict(X[:2] * [[1], [0]])


def test_the_pca_stage_comes_from_training_and_the_images_from_the_gallery():
    X, y = blobs((4,) * 8, 40)
    samples = PLAIN.samples(X)
    known, enrolled, probes = (Rows(samples, np.r_[part]) for part in np.s_[:16, 16:32:2, 17:32:2])
    training, gallery = Training(known, y[:16]), Gallery(enrolled, y[16::2])
    projected = unit(X @ PCA(9).fit(X[:16]).components_.T)
    expected = [crc(projected[16::2].T, y[16::2], probe) for probe in projected[17::2]]
    np.testing.assert_allclose(fit(wb.CRC(pca=9), training, gallery).model.scores(probes), expected)


def test_an_offset_that_would_round_the_differences_away_is_refused():
    X, y = DATA["few images"]
    with pytest.raises(wb.UndefinedError, match="offset"):
        wb.CRC().fit(X + 1e9, y)


def test_lrc_is_undefined_where_one_subject_spans_everything():
    with pytest.raises(wb.UndefinedError, match="span all 5 dimensions"):
        wb.LRC(pca=5).fit(*DATA["few images"])


def test_a_pca_stage_larger_than_the_rank_is_noted(small):
    (cell,) = wb.compare(small, "crc:pca=50", k=2, repeats=1).cells
    assert cell.remarks == ["Only 15 of 50 principal axes exist."]


@pytest.mark.parametrize("robust", [False, True])
def test_a_sparse_solve_can_be_cancelled_and_owns_up_to_stopping_early(robust, monkeypatch):
    X, y = DATA["more images than pixels"]
    model, probes = model_and_probes(wb.SRC(robust=robust), X, y, X + 1)
    (stop := Stop()).set()
    with pytest.raises(Cancelled):
        stop.watch(model.scores, probes)
    monkeypatch.setattr(sparse, "MOST_STEPS", 30)
    assert model.scores(probes).shape == (len(X), 6)
    assert "not quite converged" in model.note


@given(st.integers(1, 170), st.integers(1, 170))
def test_the_inverse_by_halves_is_the_inverse(size, rank):
    root = np.random.default_rng(size).normal(size=(size, rank))
    product = ridge_inverse(root @ root.T, 0.01) @ (root @ root.T + 0.01 * np.eye(size))
    np.testing.assert_allclose(product, np.eye(size), atol=1e-8)


@pytest.mark.parametrize("penalty", [1e-6, 1e-3, 0.1])
def test_src_comes_as_near_the_least_objective_as_it_claims(penalty, sample):
    rows, ids = sample.matrix[:, ::8].astype(float), sample.subject_ids
    model, probes = model_and_probes(
        METHODS["src"](penalty=penalty), rows[:200:2], ids[:200:2], rows[1:12:2]
    )
    X = rows[:200:2].T / np.linalg.norm(rows[:200:2], axis=1)
    for row, ours in zip(rows[1:12:2], model.code(probes).coefficients.T, strict=True):
        y = row / np.linalg.norm(row)
        best = LassoLars(penalty / (2 * len(y)), fit_intercept=False).fit(X, y).coef_
        reached, least = (((y - X @ a) ** 2).sum() + penalty * abs(a).sum() for a in (ours, best))
        assert reached <= least * 1.0001
    assert not model.note
