import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtWidgets import QAbstractSlider, QAbstractSpinBox, QComboBox, QTableView

import workbench as wb
from tests.faces import AWKWARD, blobs
from workbench.gui.pages.views import GROUPS, VIEWS

NEED_INPUT = {"trust", "coefficients", "convergence", "sweep", "identify", "damage", "strangers"}
NEED_PICTURES = {"basis", "reconstruction"}


def unfilled(user):
    """The views that show a sentence, with that sentence. Every view is painted."""
    empty = {}
    for name in VIEWS:
        page = user.view(name)
        user.window.grab()
        if not page.filled:
            empty[name] = page.message.text()
    assert all(empty.values())
    return empty


def test_before_a_run_every_view_says_how_to_fill_it(user, small):
    user.open(small)
    empty = unfilled(user)
    assert set(empty) == set(VIEWS) - {"gallery"}
    assert all("Run" in text or "Drop a photo" in text for text in empty.values())


@pytest.mark.parametrize(("theme", "lightness"), [("Light", 255), ("Dark", 28)])
def test_every_view_draws_in_both_themes(after_run, theme, lightness):
    after_run.menu(theme)
    assert set(unfilled(after_run)) == NEED_INPUT
    plot = after_run.view("projection").view.panels[0].plot
    assert plot.grab().toImage().pixelColor(1, 1).lightness() == lightness


@pytest.mark.parametrize("counts", [(5, 5), (4,) * 500], ids=["2 subjects", "500 subjects"])
def test_every_view_copes_without_pictures_and_with_an_undefined_method(user, counts):
    user.open(wb.from_arrays(*blobs(counts, 12, spread=3)))
    user.session.set_draft(user.session.draft.with_default_methods(has_null_space=True))
    user.sidebar.methods.add("lda")
    user.type(user.sidebar.protocol.usual.controls["k"], "1,2")
    user.sidebar.protocol.usual.enter("repeats", "2")
    user.run()
    assert user.session.results.cell("dlda", 1).mean is None
    user.session.set_focus(k=2)
    assert set(unfilled(user)) == NEED_INPUT | NEED_PICTURES
    chart = user.view("projection").chart
    assert len(chart.panels) < 5
    assert any("singular" in note or "null space" in note for note in chart.notes)
    assert (chart.panels[0].y.label == "Class") == (len(counts) == 2)
    user.session.set_focus(k=1)
    assert {"confusion", "mistakes"} <= set(unfilled(user))


def test_scatter_plots_follow_k_the_split_and_the_axes(after_run, small):
    user, bar = after_run, after_run.views.focus_bar
    page = user.view("projection")
    user.qtbot.keyClick(bar.arrangement, Qt.Key.Key_End)
    user.qtbot.keyClick(bar.k, Qt.Key.Key_Right)
    user.qtbot.keyClick(bar.repeat, Qt.Key.Key_Up)
    bar.up.setValue(5)
    user.wait()
    train = user.session.results.splits_at(4)[1].train
    expected = wb.NLDA().fit(small.matrix[train], small.labels[train]).transform(small.matrix)
    for series in page.chart.panels[2].series:
        np.testing.assert_allclose(
            np.c_[series.x, series.y], expected[series.ids][:, [0, 4]], atol=1e-6
        )


def test_a_face_picked_in_one_view_is_followed_by_the_others(after_run, small):
    user, page = after_run, after_run.view("projection")
    series = max(page.chart.panels[1].series, key=lambda each: each.x.max())
    point = series.x.argmax()
    image, subject = series.ids[point], small.subject_ids[series.ids[point]]
    assert "<img" in page.describe_point(image)
    assert small.names[image] in page.describe_point(image)
    user.click_at(page.view.panels[1].plot, series.x[point], series.y[point])
    assert small.subjects[subject] in [key.name for key in page.chart.legend[:3]]
    assert (user.view("gallery").grid.subjects, user.views.page.grid.image) == ((subject,), image)
    assert small.names[image] in user.view("reconstruction").chart.caption

    user.click_at(user.view("confusion").view.panels[0].plot, 1, 3)
    assert user.view("mistakes").grid.subjects == (3,)
    grid = user.view("gallery").grid
    user.qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(20, 20))
    user.qtbot.keyClick(grid, Qt.Key.Key_Down)
    assert (user.session.focus.subjects, user.session.focus.image) == ((1,), 10)


def test_clicking_a_rate_shows_that_k(after_run):
    series = after_run.views.page.chart.panels[0].series[0]
    after_run.click_at(after_run.views.page.view.panels[0].plot, 2 + series.nudge, series.y[0])
    assert after_run.views.current == "projection"
    assert after_run.views.page.chart.caption.startswith("k=2,")


def test_mistakes_filter_to_those_that_another_method_gets_right(after_run):
    user = after_run
    user.sidebar.methods.settings.enter("dimensions", "1")
    user.run()
    user.session.set_focus(k=2, method="Fisherface (dimensions=1)")
    page = user.view("mistakes")
    everything = page.grid.model().rowCount()
    page.rival.setCurrentText("NLDA")
    user.wait()
    expected = wb.mistakes(user.session.results, "fisherface:dimensions=1", 2, but_not="nlda")
    assert 0 < page.grid.model().rowCount() == len(expected) <= everything
    assert page.grid.faces.at(0, 1).image == expected[0].wrong


def test_a_baseline_adds_wins_ties_and_losses_and_is_saved(after_run, tmp_path):
    after_run.qtbot.keyClick(after_run.views.focus_bar.versus, Qt.Key.Key_Down)
    after_run.wait()
    assert after_run.views.page.table.model().index(0, 3).data() == ""
    assert after_run.views.page.conclusion.text().startswith("Pooled over k=2-4")
    after_run.menu("Save as", tmp_path / "saved.wbx")
    assert wb.reopen(tmp_path / "saved.wbx").plan.reference.label == "Fisherface"
    after_run.qtbot.keyClick(after_run.views.focus_bar.versus, Qt.Key.Key_End)
    after_run.wait()
    assert after_run.views.page.table.model().columnCount() == 3
    assert not after_run.views.page.conclusion.isVisible()


def test_a_sweep_is_plotted(after_run, small):
    page = after_run.view("sweep")
    after_run.type(page.values[0], "8, 4")
    after_run.click(page.go)
    after_run.wait()
    series = page.chart.panels[0].series[0]
    expected = wb.compare(small, ["fisherface:pca=4", "fisherface:pca=8"], 3, repeats=4).cells
    assert (series.x.tolist(), series.y.tolist()) == ([4, 8], [cell.mean for cell in expected])
    assert "optimistic" in page.chart.caption


def test_awkward_names_stay_text(user, small):
    user.open(wb.from_arrays(small.images[:70], np.repeat(AWKWARD, 10), name="<b>x</b>"))
    user.run()
    assert user.sidebar.database.name.textFormat() == Qt.TextFormat.PlainText
    user.session.set_focus(layout="axes")
    page = user.view("projection")
    shown = QTextDocumentFragment.fromHtml(page.view.legend.text()).toPlainText()
    assert all(name in shown for name in AWKWARD)
    assert "<b>x</b>" in QTextDocumentFragment.fromHtml(page.describe_point(20)).toPlainText()
    user.session.pick(1)
    assert user.views.focus_bar.picked.text().startswith("AT&&T")


def test_the_keyboard_reaches_every_group_and_controls_are_named(after_run):
    for number, group in enumerate(list(GROUPS)[1:], 1):
        after_run.qtbot.keyClick(after_run.window, str(number), Qt.KeyboardModifier.ControlModifier)
        assert after_run.views.group == group
    for kind in (QComboBox, QAbstractSpinBox, QTableView, QAbstractSlider):
        controls = [c for c in after_run.window.findChildren(kind) if not c.inherits("QScrollBar")]
        assert controls
        assert all(control.accessibleName() for control in controls)
