"""Curves, times, error rates and the protocol say what was really computed."""

import shutil

import numpy as np
import pytest
from sklearn.decomposition import PCA
from sklearn.metrics import roc_curve

import workbench as wb
from tests.faces import blobs
from workbench.analysis import cost
from workbench.charts.measure_tables import error_table, time_table
from workbench.export.prose import protocol_text, sources
from workbench.methods import METHODS
from workbench.support.progress import silent

PROJECTIONS = [name for name, method in METHODS.items() if "dimensions" in method().values()]


class EvenlySpacedPixels:
    """Its first columns are the top of the face, which is not what a smaller fit would pick."""

    def __init__(self, n_components=60):
        self.n_components = n_components

    def fit(self, X, y):
        self.columns = np.linspace(0, X.shape[1] - 1, self.n_components + 2).astype(int)[1:-1]

    def transform(self, X):
        return X[:, self.columns]


class FixedPixels:
    def fit(self, X, y):
        pass

    def transform(self, X):
        return X[:, ::9]


def test_a_plugin_whose_axes_are_not_nested_is_refitted_for_each_count(small):
    (curve,) = wb.dimension_curves(wb.compare(small, EvenlySpacedPixels(), 3, repeats=2)).values()
    assert curve.counts.tolist() == [2, 5, 10, 20, 30, 50, 60]
    real = wb.compare(small, [EvenlySpacedPixels(n) for n in curve.counts.tolist()], 3, repeats=2)
    assert curve.rates == pytest.approx([row["mean"] for row in real.rows])


def test_a_nested_plugin_has_every_count_and_one_without_a_size_has_none(small):
    methods = [PCA(12, svd_solver="full"), "eigenface", FixedPixels()]
    nested, built_in, fixed = wb.dimension_curves(wb.compare(small, methods, 3, repeats=2)).values()
    assert nested.rates == pytest.approx(built_in.rates[:12])
    assert "no n_components" in fixed


@pytest.mark.parametrize("name", [name for name in PROJECTIONS if name != "lda"])
def test_a_built_in_curve_equals_real_fits(small, name):
    results = wb.compare(small, [name, *(f"{name}:dimensions={n}" for n in (2, 3))], 3, repeats=2)
    curve = next(iter(wb.dimension_curves(results).values()))
    assert curve.rates[[1, 2]] == pytest.approx([row["mean"] for row in results.rows[1:]])


def test_the_search_for_auto_is_timed_apart_from_the_fit(small, monkeypatch):
    def choose(*arguments):
        clock[0] += 7
        return real_choose(*arguments)

    clock, real_choose = [0.0], cost.choose
    monkeypatch.setattr(cost, "choose", choose)
    monkeypatch.setattr(cost, "work_clock", lambda: clock[0])
    results = wb.compare(small, ["rlda:ridge=auto", "nlda"], 3, repeats=1)
    assert [(each.search, each.training) for each in wb.costs(results).values()] == [(7, 0), (0, 0)]
    top, tuned, _ = time_table(results, 3, {}, silent).rows
    assert (top[1].text, top[2].text, tuned[1].text) == ("Search", "Training", "7,000")


def test_strangers_are_the_impostors_where_there_are_any(small):
    results = wb.compare(small, "pixels", 2, repeats=1, strangers=3)
    (split,), rows, ids = results.splits, small.matrix.astype(float), small.subject_ids

    def compute_distance(image, subject):
        return np.linalg.norm(
            rows[split.train[ids[split.train] == subject]] - rows[image], axis=1
        ).min()

    genuine = [compute_distance(image, ids[image]) for image in split.test]
    impostor = [compute_distance(i, s) for i in split.strangers for s in set(ids[split.train])]
    (found,) = wb.scores(results).values()
    assert found.impostor == pytest.approx(sorted(impostor))
    false_rate, true_rate, _ = roc_curve(
        [1] * len(genuine) + [0] * len(impostor), -np.r_[genuine, impostor]
    )
    expected = 100 * np.interp(0, false_rate + true_rate - 1, false_rate)
    assert found.equal_error_rate == pytest.approx(expected)
    assert error_table(results, 2, {}, silent).rows[0][1].text == "EER, strangers"


def make_study(database_count, methods):
    databases = (wb.from_arrays(*blobs([5] * 8, 60, seed, 2)) for seed in range(database_count))
    return wb.Study.of(*(wb.compare(each, methods, 3, repeats=2) for each in databases))


@pytest.mark.parametrize(
    ("database_count", "methods", "expected"),
    [
        (1, ["nlda", "lda"], set()),
        (2, ["nlda", "pixels"], {"t-test"}),
        (2, ["nlda", "pixels", "dlda"], {"t-test", "Friedman"}),
        (6, ["nlda", "nlda:dimensions=1"], {"t-test", "Wilcoxon"}),
        (7, ["nlda", "nlda:dimensions=1", "nlda:dimensions=2"], {"t-test", "Friedman", "Wilcoxon"}),
    ],
)
def test_the_protocol_names_only_the_tests_that_ran(database_count, methods, expected):
    study = make_study(database_count, methods)
    text = protocol_text(study)
    assert {test for test in ("t-test", "Friedman", "Wilcoxon") if test in text} == expected
    assert ("benavoli2016should" in sources(study)) == ("Wilcoxon" in expected)


def test_copies_of_one_file_are_one_database(small, tmp_path):
    np.savez(tmp_path / "0.npz", images=small.images, labels=small.labels)
    several = []
    for number in range(1, 7):
        copy = shutil.copy(tmp_path / "0.npz", tmp_path / f"{number}.npz")
        database = wb.load(copy, resize=f"{10 + number // 2}x14")
        several.append(wb.compare(database, ["nlda", "nlda:dimensions=1"], 2, repeats=2))
    wb.save(wb.Study.of(*several), tmp_path / "saved.wbx")
    study = wb.reopen(tmp_path / "saved.wbx")
    ranking = wb.average_ranks(study)
    assert ranking.one_database and not ranking.apart and "Wilcoxon" not in protocol_text(study)
