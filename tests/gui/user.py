"""Works the real window as a person would."""

import gc

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QDialog

from workbench.experiment.study.study import Study
from workbench.gui.draft import Draft
from workbench.gui.window import Window


class User:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.answers = []
        self.arrive()

    def arrive(self, size=(1280, 800)):
        self.window = Window()
        if size:
            self.window.resize(*size)
        self.window.show()
        self.window.activateWindow()
        self.session, self.sidebar = self.window.session, self.window.sidebar
        self.views = self.window.views

    def leave(self):
        for dialog in self.dialogs:
            dialog.reject()
        self.window.close()
        self.window.deleteLater()

    def tidy_up(self):
        """Delete what waits for that: a closed window, and then its hidden pages."""
        for _ in range(2):
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        gc.collect()

    def wait(self):
        """Until nothing is left to compute or draw, for two turns of the event loop."""
        for _ in range(2):
            self.qtbot.waitUntil(lambda: not self.window.busy, timeout=120_000)
            QApplication.processEvents()

    def click(self, button):
        assert button.isVisible()
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)

    def type(self, field, text):
        field.selectAll()
        self.qtbot.keyClick(field, Qt.Key.Key_Backspace)
        self.qtbot.keyClicks(field, text)

    def menu(self, name, *answers):
        self.answers += answers
        assert self.window.menus.actions[name].isEnabled()
        self.window.menus.actions[name].trigger()
        self.wait()

    def drop(self, path):
        content = QMimeData()
        content.setUrls([QUrl.fromLocalFile(str(path))])
        buttons = (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
        self.window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, *buttons))
        self.wait()

    def open(self, database):
        self.window.commands.opener.use(database)
        self.wait()

    def show(self, results):
        """Results from Python, as if they had been run here."""
        study = Study.of(results)
        self.session.study = study
        self.session.choose(Draft.of(study), results.workspace)

    def run(self):
        self.click(self.sidebar.running.run)
        self.wait()
        return self.session.results

    def view(self, name):
        self.views.show_view(name)
        self.wait()
        return self.views.page

    def click_at(self, plot, x, y):
        place = plot.mapFromScene(plot.box.mapViewToScene(QPointF(x, y)))
        self.qtbot.mouseClick(plot.viewport(), Qt.MouseButton.LeftButton, pos=place)
        self.wait()

    @property
    def dialogs(self):
        return [dialog for dialog in self.window.findChildren(QDialog) if dialog.isVisible()]

    @property
    def notices(self):
        return self.views.banners.shown
