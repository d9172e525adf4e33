"""Correct how a database is read, choose its images, preprocess them, or mix in another."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from workbench.data import AmbiguousError, Recipe, Source
from workbench.data.columns import Column, Role
from workbench.data.cropping import finder_of, found_in, with_found
from workbench.data.naming import some
from workbench.data.read.source_images import SourceImages
from workbench.gui.dialogs.import_columns import ColumnRoles
from workbench.gui.dialogs.import_preview import ImportPreview
from workbench.gui.dialogs.import_reading import Reading, prepare, read_sources
from workbench.gui.dialogs.import_rivals import RivalReadings
from workbench.gui.dialogs.import_selection import SelectionControls
from workbench.gui.dialogs.import_sources import SourcePanel
from workbench.gui.dialogs.import_steps import StepForm
from workbench.gui.dialogs.messages import Dialog
from workbench.gui.theme import Theme
from workbench.gui.widgets import (
    GAP,
    STRETCH,
    Text,
    boxed,
    button,
    column,
    enable,
    having,
    row,
    scrolling,
)
from workbench.gui.worker import Worker
from workbench.support.errors import UsageError, WorkbenchError

_TYPING_PAUSE_MS = 250


class ImportDialog(Dialog):
    chosen = Signal(object)

    def __init__(self, parent: QWidget, theme: Theme, worker: Worker, recipe: Recipe) -> None:
        super().__init__(parent, "Import, select and preprocess")
        self._worker, self._found = worker, found_in(recipe)
        self._cache: dict[Source, SourceImages] = {}
        self._sources: Sequence[Source] = ()
        self.sources, self.preprocessing = SourcePanel(recipe.sources), StepForm(recipe)
        self.selection = SelectionControls(self, recipe.selection)
        self.preview, self.rivals = ImportPreview(theme, self.selection.ticks), RivalReadings()
        self.columns = ColumnRoles()
        self.question, self.error, self.status = Text(), Text(role="error"), Text(role="muted")
        self.use = button("Use this database", self._use, "accent")
        self._pause = QTimer(self, singleShot=True, interval=_TYPING_PAUSE_MS)
        picture = self.preview.picture
        if finder := finder_of(recipe):
            picture.boxes.corrections = dict(finder.corrections)
        self._lay_out()
        for part in (self.sources, self.preprocessing, self.selection):
            part.edited.connect(self._edited)
        picture.boxes.corrected.connect(self._edited)
        picture.cropped.connect(self.preprocessing.crop_to)
        picture.turned.connect(self.sources.turn)
        self.preview.left_out.connect(self.selection.leave_out)
        self.preview.offer.clicked.connect(self.find_faces)
        self.rivals.chosen.connect(self.sources.answer)
        self.columns.role_chosen.connect(self._assign_role)
        self._pause.timeout.connect(self._read)
        worker.changed.connect(self._show_status)
        enable(self.use, "The preview is not ready.")
        self._read()

    def _lay_out(self) -> None:
        steps = column(Text("Preprocessing", "heading"), self.preprocessing)
        parts = self.sources, steps, self.selection.fold, STRETCH
        forms = scrolling(boxed(column(*parts, margin=(0, 0, GAP, 0), spacing=2 * GAP)))
        cancel = button("Cancel", self.reject)
        buttons = row(self.selection.restore, self.status, cancel, self.use, grow=self.status)
        body = column(having(self.rivals, visible=False), self.preview)
        right = column(self.error, self.question, self.columns, body, buttons, grow=body)
        self.setLayout(row(having(forms, fixedWidth=270), right, margin=2 * GAP))
        self.fit(1180, 740)
        self.preview.tabs.setFocus()

    def find_faces(self) -> None:
        self.preprocessing.enter("find_faces", "true")

    def _assign_role(self, column: Column, role: Role) -> None:
        try:
            self.sources.answer(self.columns.get_options(self.sources.current, column, role))
        except WorkbenchError as error:  # A mistyped list of columns, on the left.
            self._say(error=str(error))

    def _edited(self) -> None:
        self._worker.abandon()
        enable(self.use, "The preview is not ready.")
        self._pause.start()

    def _read(self) -> None:
        """The sources come first, since their subjects are needed for the ticks."""
        try:
            self._sources = self.sources.sources()
        except UsageError as error:
            return self._failed(error)
        work = partial(read_sources, self._sources, self._cache)
        return self._worker.start(work, self._prepare, self._failed)

    def _prepare(self, parts: Sequence[SourceImages]) -> None:
        self.sources.learn(parts)
        self.columns.show_columns(parts[self.sources.choice.currentIndex()].report.columns)
        self.selection.show_parts(self._sources, parts)
        self.preprocessing.show_for(pictures=all(part.images[0].ndim == 2 for part in parts))
        try:
            steps = self.preprocessing.with_boxes(self.preview.picture.boxes.corrections)
            recipe = Recipe.of(self._sources, self.selection.values() | steps)
        except UsageError as error:
            return self._failed(error)
        work = partial(prepare, parts, with_found(recipe, self._found))
        return self._worker.start(work, self._prepared, self._failed)

    def _prepared(self, reading: Reading) -> None:
        self._say()
        self.selection.ticks.show_kept(reading.database)
        self.preview.show_reading(reading)

    def _failed(self, error: WorkbenchError) -> None:
        if not isinstance(error, AmbiguousError):
            return self._say(error=str(error))
        paths = [source.absolute().path for source in self._sources]
        named = (n for n, path in enumerate(paths) if path in error.cause)
        unread = (n for n, source in enumerate(self._sources) if source not in self._cache)
        choice = self.sources.choice
        if (place := next(unread, next(named, choice.currentIndex()))) != choice.currentIndex():
            return choice.setCurrentIndex(place)  # The question comes again, beside its options.
        control = self.sources.ask(error)
        self.columns.show_columns(error.columns)
        cause = error.cause.replace(paths[place], Path(paths[place]).name)
        where = f"under “{control.accessibleName()}”, on the left."
        self.rivals.show_rivals(error.rivals)
        if error.columns and error.option == "labels_variable":
            cause += f" ({some(error.choices)})"
        has_choices = error.rivals or error.columns
        self._say(
            question=f"{cause}: choose below, or {where}" if has_choices else f"{cause} {where}"
        )
        return control.setFocus()

    def _say(self, error: str = "", question: str = "") -> None:
        """Show an error above the last preview, or a question with its rivals in its place."""
        self.error.say(error)
        self.question.say(question)
        self.rivals.setVisible(bool(question))
        self.preview.setVisible(not question)
        self.preview.show_stale(bool(error))
        enable(self.use, error or question)

    def _show_status(self) -> None:
        activity, done, total = self._worker.status
        count = f" {done:,} of {total:,}" * bool(total)
        self.status.say(f"{activity}…{count}" if self._worker.busy else " ")

    def _use(self) -> None:
        if self.preview.reading is not None:
            self.chosen.emit(self.preview.reading.database)
            self.accept()

    def done(self, result: int) -> None:
        self._pause.stop()
        self._worker.abandon()
        super().done(result)
