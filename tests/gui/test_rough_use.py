"""A seeded random user. WORKBENCH_ROUGH_ACTIONS and WORKBENCH_ROUGH_SEED make the round longer."""

import os
import random
import threading
from dataclasses import replace
from importlib import import_module

import numpy as np
import psutil
import pyqtgraph as pg
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QApplication, QPushButton

import workbench as wb
from tests.faces import AWKWARD, blobs, write_folder
from tests.gui.importing import drag, tick
from tests.gui.teaching.rough import Teacher
from workbench.charts.catalogue import CHARTS
from workbench.experiment.runner import Run, begin
from workbench.experiment.workspace import Workspace
from workbench.gui.dialogs import choosers
from workbench.gui.dialogs.export_dialog import ExportDialog
from workbench.gui.dialogs.health import HealthDialog
from workbench.gui.dialogs.import_dialog import ImportDialog
from workbench.gui.drawing.panel_view import PanelView
from workbench.gui.pages.views import VIEWS
from workbench.methods import METHODS
from workbench.support.progress import silent

ACTIONS = int(os.environ.get("WORKBENCH_ROUGH_ACTIONS", 250))
SEED = int(os.environ.get("WORKBENCH_ROUGH_SEED", 0))
TYPED = ("", "1", "2", "3", "auto", "0", "x", "2-4", "1,3,20", "0.5", "2+2")
SLOW_OR_FINAL = (
    "Quit",
    "Export everything",
    "Table 1: ORL",
    "Open the sample",
    "Add the sample",
    "New method",
    "Lesson on Fisherfaces",
)


def assert_shows(view, expected):
    """The view has this chart's texts and coordinates, and its plots hold no other markers."""
    expected = expected if view.enlarged is None else expected.only(view.enlarged)
    assert view.chart.caption == expected.caption
    shown = [each for each in view.panels if not each.isHidden()]
    for drawn, panel in zip(shown, expected.panels, strict=True):
        held = drawn.plot.panel
        assert (held.heading, held.blank) == (panel.heading, panel.blank)
        for ours, theirs in zip(held.series, panel.series, strict=True):
            assert ours.name == theirs.name
            for part in ("x", "y", "x_error", "y_error"):
                assert getattr(ours, part) == pytest.approx(getattr(theirs, part), nan_ok=True)
        if panel.grid is not None:
            np.testing.assert_allclose(held.grid.values, panel.grid.values, atol=1e-6)
        items = (item for item in drawn.plot.scene().items() if item.isVisible())
        markers = [np.c_[item.getData()] for item in items if isinstance(item, pg.ScatterPlotItem)]
        places = [np.c_[each.places(held)] for each in held.series if each.markers]
        assert distinct(markers) == distinct(places)


def distinct(groups):
    return {(x, y) for points in groups for x, y in points.tolist() if np.isfinite(x + y)}


class RoughUser(Teacher):
    def __init__(self, user, small, folder):
        self.user, self.folder, self.random = user, folder, random.Random(SEED)
        self.pick = self.random.choice
        self.charts_compared = 0
        images = small.images[:, ::2, ::2]
        X, y = blobs((6, 4, 9, 2), 30, spread=2)
        wb.save(wb.compare(small, k="2,3", repeats=2), folder / "file.wbx")
        with (folder / "features.npz").open("wb") as file:
            np.savez(file, X=X, y=y)
        images = np.concatenate(
            [images[:1], images[:1], images[2:]]
        )  # a copy, for the health report
        (folder / "study.toml").write_text('k = 2\nrepeats = 2\ndatabase = ["eight", "two"]')
        self.things = [
            write_folder(folder / "eight", images, small.labels),
            write_folder(folder / "two", images[:20], [AWKWARD[1]] * 10 + [AWKWARD[3]] * 10),
            *(
                folder / name
                for name in ("features.npz", "file.wbx", "study.toml", "absent", "two/AT&T/0.png")
            ),
        ]

    def open(self):
        self.user.window.commands.open_path(self.pick(self.things))

    def study(self):
        box = self.user.sidebar.database
        if box.list.count() < 3 and self.pick((True, False)):
            self.user.window.commands.open_path(self.pick(self.things), add=True)
        elif box.remove.isVisible() and self.random.random() < 0.3:
            box.remove.click()
        elif box.list.isVisible():
            box.list.setCurrentRow(self.random.randrange(box.list.count()))

    def undo(self):
        runs, actions = self.user.sidebar.runs, self.user.window.menus.actions
        if runs.isVisible() and self.pick((True, False)):
            runs.list.setCurrentRow(self.random.randrange(runs.list.count()))
            self.pick((runs.back, runs.pin)).click()
        else:
            for name in self.random.choices(("Undo", "Undo", "Redo"), k=3):
                actions[name].trigger()

    def damage(self):
        form = self.user.sidebar.damage.form
        form.enter(self.pick(("block", "noise")), self.pick(("", "0.3", "20%, 40%", "0.3", "7")))
        form.enter("corrupt_all", self.pick(("false", "false", "true")))

    def run(self):
        self.user.sidebar.running.run.click()

    def menu(self):
        actions = self.user.window.menus.actions
        actions[self.pick([name for name in actions if name not in SLOW_OR_FINAL])].trigger()

    def view(self):
        if self.user.views.isVisible():
            self.user.views.show_view(self.pick(VIEWS))

    def method(self):
        box = self.user.sidebar.methods
        if box.list.count() < 4 or (box.list.count() < 8 and self.pick((True, False))):
            box.add(self.pick(list(METHODS)))
        else:
            box.list.setCurrentRow(self.random.randrange(box.list.count()))
            box.remove.click()

    def setting(self):
        form = self.user.sidebar.methods.settings
        if form.controls:
            words = ("true", "false", "cosine", "centroid", "lbp", "gaussian", "tan-triggs")
            form.enter(self.pick(list(form.controls)), self.pick(TYPED + words))

    def protocol(self):
        box = self.user.sidebar.protocol
        box.split.setCurrentIndex(self.pick((0, 0, 0, 0, 0, 1, 2, 3, 4, 5, 6)))
        typed = {
            "k": self.pick(TYPED[:4] + TYPED),
            "train": "*[1-4].*",
            "repeats": self.pick("125"),
        }
        for name in sorted(box.usual.controls.keys() & typed.keys()):
            box.usual.enter(name, typed[name])

    def focus(self):
        bar = self.user.views.focus_bar
        controls = (bar.k, bar.repeat, bar.across, bar.components, bar.method, bar.versus)
        control = self.pick((*controls, bar.condition, bar.arrangement))
        self.user.qtbot.keyClick(control, self.pick((Qt.Key.Key_Up, Qt.Key.Key_Down)))

    def panel(self):
        views = self.user.views
        if views.isVisible() and self.pick((True, False)):
            views.show_view("projection")
        buttons = [each.enlarge for each in views.findChildren(PanelView)]
        if shown := [button for button in (*buttons, views.focus_bar.faces) if button.isVisible()]:
            self.pick(shown).click()

    def point(self):
        place = QPoint(self.random.randrange(300, 1200), self.random.randrange(150, 600))
        target = self.user.window.childAt(place)
        if target is not None and not target.inherits("QComboBox"):
            at = target.mapFrom(self.user.window, place)
            self.user.qtbot.mouseClick(target, Qt.MouseButton.LeftButton, pos=at)

    def edit(self):
        box = self.user.sidebar.database
        if not self.user.dialogs:
            self.pick((box.edit, box.edit, box.health)).click()
        self.dialog()

    def correct(self, dialog):
        """A few of the import dialog's actions, some of them before its preview has come."""
        preview, ticks, qtbot = dialog.preview, dialog.selection.ticks, self.user.qtbot
        ends = [complex(*self.random.choices(range(-3, 18), k=2)) for _ in range(2)]
        remedies = preview.health.findChildren(QPushButton)
        actions = (
            lambda: drag(self.user, preview.picture.crop, *ends),
            lambda: qtbot.keyClick(preview.picture.crop, Qt.Key.Key_Left),
            self.pick(list(preview.picture.turns.values())).click,
            lambda: tick(self.user, dialog, self.random.randrange(3)),
            self.pick((ticks.all, ticks.all, ticks.none)).click,
            lambda: (preview.grid.selectRow(0), preview.leave_out.click()),
            self.pick((preview.picture.whole, dialog.selection.restore, *remedies)).click,
            lambda: (dialog.sources.add(self.pick(self.things[:3])), self.user.wait()),
            dialog.preprocessing.controls["equalize"].toggle,
            dialog.sources.more.click,
        )
        for action in self.random.sample(actions, 3):
            action()
        if dialog.sources.remove.isVisible() and self.pick((True, False)):
            dialog.sources.remove.click()

    def dialog(self):
        for dialog in self.user.dialogs:
            if isinstance(dialog, ImportDialog) and self.random.random() < 0.7:
                self.correct(dialog)
            elif isinstance(dialog, HealthDialog) and self.pick((True, False)):
                self.pick(dialog.findChildren(QPushButton)).click()
            elif isinstance(dialog, ImportDialog) and dialog.use.isEnabled():
                dialog.use.click()
            elif isinstance(dialog, ExportDialog) and self.pick((True, False)):
                dialog.save.click()
            else:
                dialog.reject()

    def reopen(self):
        if self.random.random() < 0.15:
            self.user.leave()
            self.user.arrive()
            self.open()

    def check_nothing_is_stale(self):
        """The trials are those of a fresh run, and the chart on show is that of the trials."""
        self.user.wait()
        results, views = self.user.session.results, self.user.views
        if results is None or results.workspace is None:
            return False
        fresh = Run(begin(Workspace(results.workspace.database), results.plan)).finish()
        for place, trial in results.trials.items():
            assert trial.predicted.tolist() == fresh.trials[place].predicted.tolist()
        if views.page.chart is not None and views.current in CHARTS.keys() - {"cost"}:
            focus = self.user.session.focus.within(results)
            refitted = replace(results, workspace=fresh.workspace)
            assert_shows(views.page.view, CHARTS[views.current].chart(refitted, focus, silent))
            self.check_the_headline(refitted, focus)
            self.charts_compared += 1
        return True


def our_widgets():
    return {each for each in QApplication.allWidgets() if "workbench" in type(each).__module__}


def footprint(user, earlier):
    """Memory and threads once the window is closed, which must leave no widget behind."""
    user.leave()
    user.tidy_up()
    left, used = our_widgets() - earlier, psutil.Process().memory_info().rss
    threads = threading.active_count()
    user.arrive()
    assert not left
    return used, threads


def test_any_order_of_actions_leaves_no_fault_stale_result_or_leak(
    user, small, tmp_path, monkeypatch
):
    rough = RoughUser(user, small, tmp_path)
    monkeypatch.setattr(choosers, "open_file", lambda *_: rough.pick([None, *rough.things]))
    monkeypatch.setattr(choosers, "folder", lambda *_: rough.pick([None, tmp_path / "out"]))
    monkeypatch.setattr(
        choosers, "save_file", lambda _, __, ___, kinds: tmp_path / f"file{rough.pick(list(kinds))}"
    )
    weights = {"open": 2, "run": 5, "menu": 4, "view": 5, "method": 2, "setting": 2, "protocol": 2}
    weights |= {
        "panel": 2,
        "focus": 3,
        "point": 3,
        "dialog": 3,
        "edit": 2,
        "reopen": 1,
        "study": 2,
        "damage": 1,
        "undo": 3,
        "teach": 3,
    }
    for library in ("cv2", "matplotlib.figure", "scipy.stats", "sklearn.svm", "sklearn.manifold"):
        import_module(library)  # or its first use, late in the round, would look like a leak
    checks, footprints, earlier = 0, [], our_widgets()
    for _ in range(2):
        rough.user.window.commands.open_path(rough.things[0])
        for step in range(ACTIONS // 2):
            getattr(rough, rough.random.choices(list(weights), list(weights.values()))[0])()
            user.qtbot.wait(rough.pick((1, 1, 10, 60)))
            if step % 12 == 11:
                checks += rough.check_nothing_is_stale()
        footprints.append(footprint(user, earlier))
    (memory, threads), after = footprints
    print(f"{rough.charts_compared} charts compared; memory, threads: {footprints}")
    assert checks >= rough.charts_compared > ACTIONS / 100
    assert after[0] < memory + 150e6
    assert after[1] <= threads
