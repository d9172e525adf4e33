"""In the real window, every chart's marks lie where the ticks say that their values belong."""

import os

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QPainter, QPicture, QWheelEvent
from PySide6.QtWidgets import QApplication

import workbench as wb
from tests.charts.examples import METHODS, REPEAT, K, compared, described, faces, results_for
from tests.charts.pixels import Drawn, check_panel, scale
from workbench.charts.catalogue import CHARTS
from workbench.charts.marks import Chart, Key
from workbench.gui.drawing.chart_view import ChartView
from workbench.gui.drawing.legend import Legend
from workbench.gui.pages.views import VIEWS
from workbench.gui.preferences import Preferences
from workbench.gui.theme import DARK, LIGHT


def grabbed(plot, *, dark=False):
    image = plot.grab().toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]
    ticks = {}
    for along, axis in plot.axes.items():
        with QPainter(_picture := QPicture()) as painter:
            labels = axis.generateDrawSpecs(painter)[2]
        centres = {text: axis.mapToScene(box.center()) for box, _, text in labels}
        ticks[along] = {text: getattr(centre, along)() for text, centre in centres.items()}
    return Drawn(pixels, plot.box.sceneBoundingRect().getCoords(), ticks, dark)


def check_view(user, name, chart, *, dark=False):
    shown = [view for view in user.view(name).view.panels if view.isVisible()]
    for view, panel in zip(shown, chart.panels, strict=True):
        assert view.title.text() == panel.heading
        if not panel.blank:
            check_panel(panel, grabbed(view.plot, dark=dark))


@pytest.fixture
def viewer(user):
    user.window.resize(1400, 1000)
    user.open(faces())
    user.show(compared())
    user.session.set_focus(k=K, repeat=REPEAT, layout="axes")
    return user


@pytest.mark.parametrize("name", CHARTS)
def test_marks_lie_at_their_values(viewer, name):
    viewer.show(results_for(name))
    viewer.session.set_focus(k=K, repeat=REPEAT)
    for theme in ("Light", "Dark"):
        viewer.menu(theme)
        check_view(viewer, name, described(name), dark=theme == "Dark")


def test_a_redrawn_plot_keeps_nothing_of_the_chart_before(viewer):
    for name in ("projection", "spectrum", "subjects"):
        viewer.session.set_focus(k=K, subjects=())
        viewer.view(name)
        viewer.session.set_focus(k=4, subjects=(6,))
        check_view(viewer, name, described(name, k=4, subjects=(6,)))
    viewer.view("rates")
    viewer.show(at_one_k := wb.compare(faces(), METHODS[:3], K, repeats=3))
    check_view(viewer, "rates", described("rates", at_one_k))


def test_a_click_picks_and_rings_the_face_under_the_mouse(viewer):
    viewer.session.set_focus(subjects=(2,))
    plot = viewer.view("projection").view.panels[0].plot
    series, before = plot.panel.series[-2], grabbed(plot)
    x = scale(plot.panel.x, before.ticks["x"])(series.x[0])
    y = scale(plot.panel.y, before.ticks["y"])(series.y[0])
    viewer.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(int(x), int(y)))
    viewer.wait()
    assert viewer.session.focus.image == series.ids[0]
    rows, columns = np.nonzero((grabbed(plot).pixels != before.pixels).any(axis=2))
    assert len(rows) > 40
    np.testing.assert_allclose(np.hypot(columns + 0.5 - x, rows + 0.5 - y), 9, atol=3)


def test_ctrl_and_the_wheel_zoom_and_a_double_click_shows_all_again(viewer):
    plot = viewer.view("projection").view.panels[0].plot
    whole, at = np.ptp(plot.box.viewRange()), QPointF(plot.rect().center())
    keys = (Qt.MouseButton.NoButton, Qt.KeyboardModifier.ControlModifier)
    turn = (plot.mapToGlobal(at), QPoint(), QPoint(0, 360), *keys, Qt.ScrollPhase.NoScrollPhase)
    QApplication.sendEvent(plot.viewport(), QWheelEvent(at, *turn, False))
    assert np.ptp(plot.box.viewRange()) < 0.8 * whole
    for act in (viewer.qtbot.mouseClick, viewer.qtbot.mouseDClick, viewer.qtbot.mouseRelease):
        act(plot.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(2, 2))
    check_panel(plot.panel, grabbed(plot))


def test_dragging_pans_and_picks_nothing(viewer):
    plot = viewer.view("confusion").view.panels[0].plot
    before, start = plot.box.viewRange()[0][0], plot.rect().center()
    viewer.qtbot.mousePress(plot.viewport(), Qt.MouseButton.LeftButton, pos=start)
    for step in (30, 60):
        viewer.qtbot.wait(20)  # pyqtgraph drops moves that come faster
        viewer.qtbot.mouseMove(plot.viewport(), start + QPoint(step, 0))
    viewer.qtbot.mouseRelease(plot.viewport(), Qt.MouseButton.LeftButton, pos=start + QPoint(60, 0))
    assert plot.box.viewRange()[0][0] < before
    assert viewer.session.focus.subjects == ()


def test_the_gallery_shows_each_subjects_faces_in_its_row(user, small):
    user.open(small)
    grid = user.view("gallery").grid
    for row, column in ((0, 0), (1, 3), (2, 1)):
        cell = grid.visualRect(grid.model().index(row, column))
        cell.translate(3, 3)
        cell.setSize(grid.picture)
        image = grid.viewport().grab(cell).toImage()
        image = image.scaled(23, 28, mode=Qt.TransformationMode.SmoothTransformation)
        greys = [[image.pixelColor(x, y).red() for x in range(23)] for y in range(28)]
        gaps = np.abs(small.images - np.array(greys)).mean(axis=(1, 2))
        assert gaps.argmin() == 10 * row + column


def test_names_that_are_not_utf8_are_shown_and_exported(user, small, tmp_path):
    names = [os.fsdecode(name.encode("latin-1")) for name in ("Zoë", "José", "Jörg")]
    user.open(wb.from_arrays(small.images[:30], np.repeat(names, 10), name=names[0]))
    user.sidebar.protocol.usual.enter("repeats", "2")
    user.run()
    for name in VIEWS:
        user.view(name)
        user.window.grab()
    assert "Jos" in user.view("projection").view.legend.text()
    user.menu("Export chart")
    user.answers.append(tmp_path / "figure.svg")
    user.click(user.dialogs[0].save)
    user.wait()
    assert "Jos\ufffd" in (tmp_path / "figure.svg").read_text("utf-8")
    user.window.commands.preferences.remember(folder := tmp_path / f"{names[0]} 100%25")
    assert Preferences().recent[0] == folder


def test_panels_belong_to_their_chart_before_they_are_drawn(qtbot):
    """Or a window closed in the middle of drawing would leave them behind."""
    qtbot.addWidget(view := ChartView())
    view.show_chart(described("projection"), LIGHT)
    while not view.panels:
        QApplication.processEvents()
    assert view.drawing
    assert all(view.isAncestorOf(panel) for panel in view.panels)


def test_a_hidden_view_is_outside_the_window_and_returns_in_the_new_theme(viewer):
    viewer.menu("Light")
    page = viewer.view("spectrum")
    viewer.view("rates")
    assert not viewer.window.isAncestorOf(page)
    viewer.menu("Dark")
    check_view(viewer, "spectrum", described("spectrum"), dark=True)
    assert page.view.caption.palette().windowText().color() == DARK.muted
    viewer.view("rates")
    viewer.views.show_view("spectrum")
    assert not any(view.plot.updatesEnabled() for view in page.view.panels)  # they take turns
    viewer.wait()
    assert all(view.plot.updatesEnabled() for view in page.view.panels)


def test_a_legend_breaks_its_lines_between_keys(qtbot):
    qtbot.addWidget(legend := Legend())
    legend.show_keys(Chart((), tuple(Key(f"Method {n}", n) for n in range(9))), LIGHT)
    for width in (300, 400, 500):
        legend.resize(width, 300)
        QApplication.processEvents()
        lines = legend.text().removeprefix("<qt>").split("<br>")
        assert all(line.startswith("<img") for line in lines)
        assert sum(line.count("Method") for line in lines) == 9
        assert width / 2 < legend.sizeHint().width() <= width
