"""The layouts of the scatter plots, their mistakes and faces, and what a colour means."""

import csv
import io
import subprocess
import sys
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from PIL import Image, ImageColor
from scipy.spatial.distance import cdist, pdist
from sklearn.manifold import trustworthiness

import workbench as wb
from tests.charts.examples import described, faces
from tests.charts.test_numbers import EACH, SPLIT, Y, features
from tests.faces import blobs
from tests.methods import textbook
from workbench.analysis import layouts
from workbench.charts import palette
from workbench.charts.focus import Focus
from workbench.charts.headlines import headline
from workbench.charts.result_tables import rate_table
from workbench.charts.scatter_layouts import with_rivals
from workbench.cli import main
from workbench.experiment.study.style import FigureStyle
from workbench.export.figures import render
from workbench.export.latex import latex
from workbench.support.progress import silent


def places(panel, count=None):
    """Where each image of the database is drawn."""
    found = np.full((count or len(Y), 2), np.nan)
    for series in panel.series:
        found[series.ids] = np.c_[series.x, series.y]
    return found


def means(rows, subjects):
    return np.array([rows[SPLIT.train[Y[SPLIT.train] == s]].mean(axis=0) for s in subjects])


@pytest.mark.parametrize("picked", [(7, 1, 4), (0, 2, 3, 5, 8)])
def test_the_plane_keeps_as_much_of_the_picked_subjects_scatter_as_a_plane_can(picked):
    chart = described("projection", layout="plane", subjects=picked)
    for method, panel in zip(EACH, chart.panels, strict=True):
        rows, shown = features(method, SPLIT)[0], places(panel)
        most = np.linalg.eigvalsh(np.cov(means(rows, picked).T))[-2:].sum()
        assert np.cov(means(shown, picked).T).trace() == pytest.approx(most)
        assert (pdist(shown) <= pdist(rows) + 1e-4).all(), "it is stretched"
    assert all(faces().subjects[subject] in chart.caption for subject in picked)


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.integers(1, 5), st.integers(2, 6), st.sampled_from([0, 1e-9, 1, 1e9]))
def test_the_plane_is_orthonormal_for_any_subjects_and_scale(subjects, size, scale):
    rows = scale * np.random.default_rng(size).normal(size=(15, size))
    plane = layouts.separating_plane(rows, np.arange(15) // 3, range(subjects))
    assert_allclose(plane.T @ plane, np.eye(2), atol=1e-9)


def test_the_plane_is_filled_up_with_the_subjects_most_confused():
    confused = np.array([(5, 6)] * 3 + [(6, 2), (1, 3), (1, 3), (1, 9), (1, 9), (9, 1)])
    assert with_rivals([5], np.arange(12), confused) == [5, 6, 2]
    assert with_rivals([], np.arange(12), confused) == [1, 9, 3]
    assert with_rivals([], np.arange(2), confused[:0]) == [0, 1]


@pytest.mark.parametrize("layout", ["axes", "plane", "map"])
def test_each_missed_face_is_linked_to_the_training_image_nearest_to_it(layout):
    for method, panel in zip(EACH, described("projection", layout=layout).panels, strict=True):
        rows, shown = features(method, SPLIT)[0], places(panel)
        nearest = SPLIT.train[cdist(rows[SPLIT.test], rows[SPLIT.train]).argmin(axis=1)]
        pairs = np.c_[SPLIT.test, nearest][Y[SPLIT.test] != Y[nearest]]
        drawn = np.vstack([links.lines for links in panel.links]).reshape(-1, 4)
        assert len(drawn) == len(pairs) > 0
        assert cdist(shown[pairs].reshape(-1, 4), drawn).min(axis=1).max() < 1e-6
        assert panel.remark.startswith(f"{len(pairs)} missed")


def test_of_very_many_mistakes_the_picked_subjects_are_marked():
    results = wb.compare(wb.from_arrays(*blobs((20,) * 8, 12, spread=9)), "eigenface", 2, repeats=1)
    chart = described("projection", results, subjects=(7,))
    panel, own = chart.panels[0], [m.image for m in wb.mistakes(results, "eigenface")]
    rings = np.vstack([links.rings for links in panel.links])
    assert len(own) > len(rings) == 40
    assert cdist(places(panel, 160)[[i for i in own if i >= 140]], rings).min(axis=1).max() == 0
    assert "at most 40 mistakes" in chart.caption


def test_the_map_keeps_neighbours_is_seeded_and_is_made_once_for_a_split(monkeypatch):
    chart = described("projection", layout="map")
    for method, panel in zip(EACH, chart.panels, strict=True):
        rows = features(method, SPLIT)[0]
        assert trustworthiness(rows, places(panel)) > 0.9
    assert len(np.unique(places(chart.panels[3])[SPLIT.train], axis=0)) == len(set(Y))
    assert (layouts.tsne(rows[:20, :1]) == layouts.tsne(rows[:20, :1])).all()
    monkeypatch.setattr(layouts, "tsne", None)
    again = described("projection", layout="map", subjects=(3,), faces=True)
    assert (places(again.panels[0]) == places(chart.panels[0])).all()


@pytest.mark.parametrize(("counts", "subjects"), [((30, 30, 30), 3), ((4,) * 20, 11)])
def test_a_large_database_is_mapped_by_a_sample_and_says_so(monkeypatch, counts, subjects):
    monkeypatch.setattr(layouts, "MOST_MAPPED", 45)
    results = wb.compare(wb.from_arrays(*blobs(counts, 12, spread=3)), "eigenface", 2, repeats=1)
    chart = described("projection", results, layout="map", faces=True)
    shown = np.isfinite(places(chart.panels[0], sum(counts))[:, 0])
    each = np.bincount(results.catalogue.subject_ids[shown])
    assert each.tolist() == [45 // subjects] * subjects
    assert shown[results.split(2, 0).train].sum() == 2 * subjects
    assert f"{shown.sum()} of the {sum(counts)} samples, from {subjects} of" in chart.caption
    assert render(chart, FigureStyle(dpi=50), ["png"])


def test_scikit_learn_is_not_imported_for_the_other_layouts():
    code = (
        "import sys; from tests.charts.examples import described;"
        "described('projection', layout='plane'); sys.exit('sklearn' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_fisherfaces_training_points_are_said_to_nearly_collapse(sample):
    results = wb.compare(sample, ["eigenface", "fisherface", "nlda"], 5, repeats=1)
    chart, train = described("projection", results), results.split(5, 0).train
    assert chart.notes[0].endswith("on one point in NLDA, and nearly on one point in Fisherface.")
    assert headline("projection", results, Focus(), silent).endswith("Fisherface they nearly do.")
    rows = wb.Fisherface().fit_transform(sample.matrix[train], sample.labels[train])
    total, within, _ = textbook.scatters(rows, sample.subject_ids[train])
    assert chart.panels[1].remark.endswith(f"spread {within.trace() / total.trace():.1%}")


def test_faces_stand_at_their_points_and_leave_each_other_room():
    panel = described("projection", faces=True, subjects=(4,)).panels[0]
    portraits = panel.portraits
    assert_allclose(portraits.at, places(panel)[portraits.ids])
    assert (np.array(portraits.pictures) == faces().images[portraits.ids]).all()
    assert Y[portraits.ids[0]] == 4
    shown = portraits.at[portraits.with_room(portraits.at, 50)]
    assert 3 < len(shown) < len(Y)
    assert pdist(shown / portraits.size(50), "chebyshev").min() >= 0.8


def test_an_export_draws_the_faces():
    def dark_pixels(wanted):
        chart = described("projection", layout="plane", faces=wanted)
        picture = Image.open(io.BytesIO(render(chart, FigureStyle(dpi=100), ["png"])["png"]))
        colours = np.asarray(picture.convert("RGB"), int)
        return ((np.ptp(colours, axis=2) == 0) & (colours[..., 0] < 160)).sum()

    assert dark_pixels(True) > dark_pixels(False) + 3000


@pytest.mark.parametrize("dark", [False, True])
def test_subjects_and_scatter_matrices_have_looks_that_no_method_has(dark):
    matrices = [series.style for series in described("scatter-matrices").panels[0].series]
    others = [*matrices, *map(palette.of_subject, range(8))]
    methods = range(len(palette.ON_LIGHT))

    def rgb(styles):
        return [ImageColor.getrgb(palette.colour(style, dark)) for style in styles]

    assert cdist(rgb([*others, palette.MISSED]), rgb(methods)).min() > 25
    assert pdist(rgb([*others, palette.MISSED])).min() > 50
    assert not {*map(palette.marker, others)} & {*map(palette.marker, methods)}
    looks = {(palette.colour(s), palette.marker(s)) for s in map(palette.of_subject, range(56))}
    assert len(looks) == 56


def test_a_subject_keeps_its_look_whoever_is_picked():
    foci = [{}, {"subjects": (1,)}, {"subjects": (6, 1)}, {"subjects": (1,), "layout": "plane"}]
    legends = ({k.name: k.style for k in described("projection", **f).legend} for f in foci)
    assert len({legend[faces().subjects[1]] for legend in legends}) == 1


def test_subjects_on_show_never_share_a_colour_and_the_first_picked_keeps_its_own():
    def looks(*subjects):
        chart = described("projection", subjects=subjects, faces=True)
        styles = {key.name: key.style for key in chart.legend}
        found = [styles[faces().subjects[subject]] for subject in subjects]
        for marks in ([s.style for s in chart.panels[0].series], chart.panels[0].portraits.styles):
            assert set(marks) == {None, *found}
        return [(palette.colour(style), palette.marker(style)) for style in found]

    (first, ninth), (alone,) = looks(0, 8), looks(8)
    assert [first] == looks(0)
    assert alone[0] == first[0] != ninth[0]
    assert alone[1] == ninth[1] != first[1]
    assert len({*map(palette.colour, palette.of_subjects(range(0, 64, 8)).values())}) == 8


def test_three_subjects_on_show_are_never_shades_of_one_hue():
    for subjects in combinations(range(8), 3):
        colours = map(palette.colour, palette.of_subjects(subjects).values())
        hues = [[ImageColor.getcolor(colour, "HSV")[0]] for colour in colours]
        assert pdist(hues).min() > 20


def test_an_enlarged_panel_has_its_methods_name_and_a_basis_has_more_axes():
    chart = described("spectrum")
    (panel,) = chart.only(3 * chart.stack + 1).panels
    assert (panel.heading, panel.series) == (chart.panels[-2].heading, chart.panels[-1].series)
    (sheet,) = described("basis").only(3).panels
    assert [name for _, name in sheet.y.names] == ["Axes 1–6", "Axes 7–9"]
    second_row = sheet.grid.values[-11:, :9].ravel()
    assert abs(np.corrcoef(second_row, features(3, SPLIT)[1][:, 6])[0, 1]) > 0.99


def test_leave_one_out_is_called_so_and_its_titles_have_the_whole_rate(small):
    results = wb.compare(small, "eigenface:dimensions=2", split="loo")
    chart = described("projection", results)
    assert chart.caption.startswith("leave-one-out, split 2.")
    assert 0 < chart.panels[0].rate == results.cells[0].mean < 100
    assert "& leave{-}one{-}out" in latex(rate_table(results), "loo")


def test_the_command_line_draws_two_axes_unless_told_and_repeats_what_it_was_told(tmp_path, capsys):
    run = ["run", "sample", "--subjects", "s[1-4]", "--resize", "9x11", "-m", "nlda", "-k", "2"]
    run += ["--repeats", "1", "--chart", "projection", "--dpi", "50", "--out"]
    flags = "--scatter plane --scatter-faces --pick s4 --pick s2"
    assert main([*run, str(tmp_path / "plane"), *flags.split()]) == 0
    assert flags in (tmp_path / "plane/command.txt").read_text()
    assert "plane of each method's space" in (tmp_path / "plane/captions.txt").read_text()
    assert main([*run, str(tmp_path / "axes")]) == 0
    assert "Two of each method's axes" in (tmp_path / "axes/captions.txt").read_text()
    rows = list(csv.DictReader((tmp_path / "axes/projection.csv").read_text().splitlines()))
    assert [row["panel"] for row in rows] == ["NLDA"] * 40
    assert main([*run, str(tmp_path / "none"), "--pick", "s9"]) == 2
    assert "no subject 's9'" in capsys.readouterr().err
