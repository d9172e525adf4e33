"""Experiments with strangers and generic subjects, against scikit-learn and the textbook."""

import csv

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.decomposition import PCA
from sklearn.metrics import roc_curve
from sklearn.neighbors import KNeighborsClassifier

import workbench as wb
from tests.faces import blobs, call, rows_of
from tests.methods import textbook
from workbench.charts.catalogue import CHARTS
from workbench.charts.focus import Focus
from workbench.export.prose import protocol_text
from workbench.support.progress import silent

OUTSIDERS = {"strangers": 6, "generic": 14, "repeats": 3}


@pytest.fixture(scope="module")
def faces():
    return wb.load("sample", resize="23x28")


@pytest.fixture(scope="module")
def open_set(faces):
    return wb.compare(faces, ["fisherface", "pixels", "crc", "svm"], "1,3", **OUTSIDERS)


def fisherfaces(faces, split):
    """Every image's features, learnt from the generic subjects alone."""
    X = faces.matrix / 1.0
    return textbook.fisherface(X[split.generic], faces.subject_ids[split.generic])(X)


def test_the_dir_is_the_roc_of_rightly_named_faces_against_strangers(faces, open_set):
    ids, right, enrolled, strangers = faces.subject_ids, [], [], []
    for split in open_set.splits_at(1):
        features = fisherfaces(faces, split)
        distances = cdist(features, features[split.train])
        right += list(ids[split.train][distances[split.test].argmin(axis=1)] == ids[split.test])
        enrolled += list(distances[split.test].min(axis=1))
        strangers += list(distances[split.strangers].min(axis=1))
    named = np.array(enrolled)[right]
    truth, merits = [1] * len(named) + [0] * len(strangers), -np.r_[named, strangers]
    alarms, passes, _ = roc_curve(truth, merits, drop_intermediate=False)
    expected = [100 * np.mean(right) * passes[alarms <= rate].max() for rate in (0.01, 0.1, 1)]
    row = open_set.rows[0]
    assert [row["dir_at_1"], row["dir_at_10"], row["mean"]] == pytest.approx(expected)
    curve = CHARTS["strangers"].chart(open_set, Focus(k=1), silent).panels[0].series[0]
    assert curve.y[np.isin(curve.x, (1, 10, 100))] == pytest.approx(expected)


def test_a_plug_in_projection_enrols_unseen_people_and_a_classifier_says_why_not(faces, open_set):
    methods = [PCA(10, svd_solver="full"), "eigenface:dimensions=10", KNeighborsClassifier(1)]
    results = wb.compare(faces, methods, 1, **OUTSIDERS | {"repeats": 1})
    mine, built_in, classifier = results.rows
    assert mine | {"method": ""} == built_in | {"method": ""}
    for row in (classifier, open_set.rows[-1]):
        assert "never seen" in row["reason"] and row["dir_at_1"] is None


def test_strangers_are_damaged_as_the_test_images_are(faces):
    results = wb.compare(faces, "pixels", 2, strangers=5, repeats=1, corrupt="pixels=0.3")
    (trial,) = results.under("pixels=0.3").cell("pixels", 2).trials
    seen = trial.condition.apply(faces, trial.split.strangers).reshape(50, -1)
    expected = cdist(seen, faces.matrix[trial.split.train]).min(axis=1)
    np.testing.assert_allclose(trial.best_scores[-50:], expected)


def test_the_views_that_refit_agree_with_the_trials(faces, open_set):
    cell, split, ids = open_set.cell("fisherface", 3), open_set.split(3, 0), faces.subject_ids
    assert wb.scores(open_set, 3)["Fisherface"].cmc[0] == pytest.approx(cell.mean)
    curve = wb.dimension_curves(open_set, 3)["Fisherface"]
    assert (curve.counts[-1], curve.rates[-1]) == (13, pytest.approx(cell.mean))
    missed = split.test[cell.trials[0].predicted != ids[split.test]]
    mistakes = wb.mistakes(open_set, "fisherface", 3)
    assert [mistake.image for mistake in mistakes] == missed.tolist() != []
    assert np.isin([(mistake.wrong, mistake.right) for mistake in mistakes], split.train).all()
    assert list(wb.costs(open_set, 3).defined) == ["Fisherface", "Pixels", "CRC"]


def test_spectra_are_of_the_generic_images_and_scatter_plots_of_the_enrolled(faces, open_set):
    split, scatter = open_set.split(3, 0), wb.scatter_matrices(open_set, 3)
    assert (scatter.images, scatter.subjects) == (140, 14)
    mean = wb.basis_faces(open_set, 3)["Fisherface"].mean
    np.testing.assert_allclose(mean, faces.images[split.generic].mean(axis=0))
    chart = CHARTS["projection"].chart(open_set, Focus(k=3), silent)
    images, x = (
        np.concatenate([getattr(s, n) for s in chart.panels[0].series]) for n in ("ids", "x")
    )
    assert sorted(images) == sorted([*split.train, *split.test])
    assert abs(np.corrcoef(x, fisherfaces(faces, split)[images, 0])[0, 1]) == pytest.approx(1)
    assert {key.name for key in chart.legend[:-3]} < set(faces.labels[split.train])


def test_outsiders_are_not_reported_as_left_out(open_set):
    text = protocol_text(open_set)
    assert "keeps 6 strangers out" in text and "14 generic subjects" in text and "DIR" in text
    assert "Left out" not in text
    uneven = wb.from_arrays(*blobs([2] + [5] * 7, 30))
    notices = wb.compare(uneven, "pixels", 3, strangers=4, repeats=8).notices
    assert notices[-1] == "Left out for having too few samples: 1 of 8 classes (0)."


def test_an_export_has_the_rates_and_its_file_and_splits_give_them_again(faces, open_set, tmp_path):
    wb.export_all(open_set, tmp_path, charts=["strangers"])
    rate = open_set.rows[0]["dir_at_10"]
    first = next(csv.DictReader((tmp_path / "summary.csv").read_text("utf-8-sig").splitlines()))
    assert (float(first["dir_at_10"]), first["subjects"]) == (pytest.approx(rate), "20")
    for name in ("table-strangers.tex", "report.html"):
        assert f"{rate:.2f}" in (tmp_path / name).read_text("utf-8")
    assert "--strangers 6 --generic 14" in (tmp_path / "command.txt").read_text("utf-8")
    assert wb.reopen(tmp_path / "experiment.wbx").rows == open_set.rows
    assert wb.compare(faces, "pixels", splits=tmp_path / "splits").splits == open_set.splits
    with pytest.raises(wb.UsageError, match="their own strangers"):
        wb.compare(faces, "pixels", splits=tmp_path / "splits", strangers=2)


def test_the_command_line_prints_the_same_rates(open_set, capsys):
    command = (
        "run sample --resize 23x28 -m fisherface -k 1,3 --repeats 3 --strangers 6 --generic 14"
    )
    assert rows_of(capsys, *command.split()) == open_set.rows[:2]
    _, out, _ = call(capsys, *command.split())
    assert "DIR at 1%" in out and f"{open_set.rows[1]['dir_at_1']:.2f}" in out
