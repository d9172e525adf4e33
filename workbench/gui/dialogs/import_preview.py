"""What a recipe gives: the faces, the subjects and the health report, beside one picture."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QTabWidget, QWidget

from workbench.charts.health import UNCROPPED, summary
from workbench.experiment.terms import Terms
from workbench.gui.dialogs.health import HealthView
from workbench.gui.dialogs.import_picture import PicturePanel
from workbench.gui.dialogs.import_reading import Reading
from workbench.gui.drawing.face_grid import FaceGrid, by_subject
from workbench.gui.theme import Theme
from workbench.gui.widgets import GAP, STRETCH, Text, boxed, button, column, enable, having, row


class ImportPreview(QWidget):
    left_out = Signal(object)
    """The names of the images to leave out."""

    def __init__(self, theme: Theme, subjects: QWidget) -> None:
        super().__init__()
        self.reading: Reading | None = None
        self.summary, self.understood = Text(role="heading"), Text(role="muted")
        self.uncropped = Text()
        self.offer = having(button("Find the faces"), visible=False)
        self.grid = FaceGrid("Faces by subject", theme, height=64)
        self.grid.multiple = True
        self.grid.horizontalHeader().hide()
        self.leave_out = button("Leave out the selected faces", self._leave_out)
        self.health, self.picture = HealthView(), having(PicturePanel(theme), visible=False)
        faces = column(self.grid, row(self.leave_out, STRETCH), margin=(0, 4, 0, 0))
        self.tabs = QTabWidget(documentMode=True)
        self.tabs.tabBar().setDrawBase(False)
        self.tabs.addTab(boxed(faces), "Faces")
        self.tabs.addTab(subjects, "Subjects")
        self.tabs.addTab(self.health, "Health report")
        body = row(self.tabs, self.picture, spacing=2 * GAP)
        body.setStretch(0, 5)
        body.setStretch(1, 3)
        offer = row(self.uncropped, self.offer, grow=self.uncropped)
        self.setLayout(column(self.summary, self.understood, offer, body, spacing=4, grow=body))
        self.grid.picked.connect(self._pick)
        self.grid.selectionModel().selectionChanged.connect(self._enable)
        self.picture.shown.connect(self._mark)
        self.health.left_out.connect(self.left_out)
        self.health.box_wanted.connect(self.show_box)
        self._enable()

    def show_reading(self, reading: Reading) -> None:
        self.reading, database = reading, reading.database
        self.summary.say(summary(database))
        self.understood.say(" ".join(database.report.understood))
        self.health.show_database(database)
        terms = Terms(database.shape is not None)
        self.tabs.setTabText(0, terms.adapt("Faces"))
        self.tabs.setTabText(1, terms.adapt("Subjects"))
        self.leave_out.setText(terms.adapt("Leave out the selected faces"))
        count = self.health.count
        self.tabs.setTabText(2, "Health report" + f" ({count:,})" * bool(count))
        self.grid.show_faces(by_subject(database))
        self.uncropped.say(UNCROPPED * database.looks_uncropped)
        self.offer.setVisible(database.looks_uncropped)
        self.picture.setVisible(database.shape is not None)
        self.picture.show_reading(reading)
        self._enable()

    def show_stale(self, stale: bool) -> None:
        """Grey out what describes the last database. What can mend the error stays in reach."""
        for part in (self.summary, self.grid, self.health):
            part.setEnabled(not stale)

    def show_box(self, photo: str) -> None:
        self.picture.stage.setCurrentIndex(0)
        self.picture.boxes.name = photo  # in case the photos are still being read
        self.picture.boxes.show_photo(photo)
        self.picture.boxes.editor.setFocus()

    def _pick(self, image: int) -> None:
        assert self.reading is not None
        self.picture.show_image(self.reading.database.names[image])

    def _mark(self, image: int | None) -> None:
        self.grid.mark((), image)

    def _enable(self) -> None:
        selected = self.grid.selectionModel().hasSelection()
        enable(self.leave_out, "" if selected else "Click a face first. Ctrl and Shift add more.")

    def _leave_out(self) -> None:
        assert self.reading is not None
        names = self.reading.database.names
        self.left_out.emit([names[image] for image in self.grid.selected_images()])
