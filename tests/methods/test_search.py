"""The short cuts for thousands of subjects give the answers of the plain routes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import workbench as wb
from workbench.methods.algebra.linalg import times
from workbench.methods.algebra.search import Search


@given(st.integers(0, 999), st.integers(1, 300), st.integers(-100, 100), st.integers(0, 9))
def test_near_ties_are_settled_rightly_at_any_scale(seed, length, scale, closeness):
    random = np.random.default_rng(seed)
    targets = random.normal(size=(20, length))
    targets = np.vstack([targets, targets + 0.1**closeness * random.normal(size=targets.shape)])
    probes = random.normal(size=(200, length))
    distances = np.sort(cdist(probes, targets, "sqeuclidean"))
    probes = probes[distances[:, 1] - distances[:, 0] > 1e-9 * distances[:, 0] + 1e-12 * length]
    truth = cdist(probes, targets).argmin(axis=1)
    probes, targets = probes * 10.0**scale, targets * 10.0**scale
    assert Search(targets).nearest(probes, (probes**2).sum(axis=1)).tolist() == truth.tolist()


def test_the_first_of_equals_wins_and_a_huge_probe_does_no_harm():
    targets, probes = np.array([[0.0, 1], [1, 0], [1, 0]]), np.array([[2.0, 0], [1e60, 1e60]])
    assert Search(targets).nearest(probes, (probes**2).sum(axis=1)).tolist() == [1, 0]


@pytest.mark.parametrize(
    "method",
    ["nlda", "dlda", "fisherface", "eigenface:distance=cosine", "2dpca:distance=columns", "pixels"],
)
def test_a_methods_answers_do_not_change(small, monkeypatch, method):
    def answers():
        results = wb.compare(small, method, k=2, repeats=4, corrupt="block=0.5")
        return {place: trial.predicted.tolist() for place, trial in results.trials.items()}

    plain = answers()
    monkeypatch.setattr("workbench.methods.classifiers.matches.PAYS_FROM", 0)
    monkeypatch.setattr("workbench.methods.algebra.linalg._MERGING_PAYS_FROM", 1)
    assert answers() == plain and all(plain.values())


@given(st.lists(st.integers(1, 6), min_size=1, max_size=8), st.integers(0, 299))
def test_only_rows_that_are_wholly_equal_are_merged(counts, column):
    random = np.random.default_rng(0)
    weights = np.repeat(random.integers(9, size=(len(counts), 300)), counts, axis=0).astype(float)
    weights[-1, column] += 1
    matrix = random.integers(9, size=(4, len(weights))).astype(float)
    np.testing.assert_array_equal(times(matrix, weights), matrix @ weights)
