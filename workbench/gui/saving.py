"""Saving, exporting and copying, away from the GUI thread."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication, QImage

from workbench.charts.marks import Chart
from workbench.charts.table import Table
from workbench.experiment.results import Results
from workbench.experiment.storage import wbx
from workbench.experiment.study.study import Study
from workbench.experiment.study.study_text import save_study_file
from workbench.experiment.study.style import FigureStyle
from workbench.export import bundle, table_formats
from workbench.export.contents import split_files
from workbench.export.layout import has_only_sample
from workbench.export.painters import paint, write_figure
from workbench.gui.preferences import Preferences
from workbench.gui.session import Notice, Session
from workbench.gui.worker import Job
from workbench.support.cache import clear_cache
from workbench.support.errors import InputError, WorkbenchError
from workbench.support.progress import Stop
from workbench.support.writing import WouldOverwriteError, refuse_existing, write_file

Tabulate = Callable[[Mapping[str, str]], Table]
"""Makes a table, given the names to print for the methods."""


def draw_png(chart: Chart, style: FigureStyle) -> bytes:
    """It is not cancelled with its job, or each change to a preview would start a new painter."""
    return Stop().watch(partial(paint, chart, style), ["png"])["png"]


class Saver(QObject):
    overwrite_question = Signal(str, object)
    """A question about what would be replaced, and what to call if the user agrees."""

    def __init__(self, session: Session, preferences: Preferences) -> None:
        super().__init__(session)
        self._session = session
        self._preferences = preferences

    def _start(
        self,
        work: Callable[[Job], Any],
        success: str,
        then: Callable[[Any], object] | None = None,
        insist: Callable[[], None] | None = None,
    ) -> None:
        def done(value: Any) -> None:
            self._session.notify("write", None)
            if then is not None:
                then(value)
            self._session.report(success)

        def failed(error: WorkbenchError) -> None:
            if isinstance(error, WouldOverwriteError) and insist is not None:
                self.overwrite_question.emit(f"{error.files} would be overwritten.", insist)
            else:
                self._session.notify("write", Notice(str(error)))

        self._session.writer.start(work, done, failed, replace=False)

    def save(self, study: Study, file: Path, overwrite: bool = False) -> None:
        """Save `study`. Ask first if `file` has changed since this window read or wrote it."""
        session, styled = self._session, replace(study, style=self._session.style)

        def work(job: Job) -> None:
            if not overwrite and session.was_changed_elsewhere(file):
                raise WouldOverwriteError(f"{file.name}, which another window or run has changed,")
            wbx.save(styled, file)
            session.record_signature(file)

        def saved_it(_: None) -> None:
            self._preferences.remember(file)
            if session.study is study and not session.runner.busy:
                recovery = session.recovery_file
                if recovery and recovery != file and not session.was_changed_elsewhere(recovery):
                    recovery.unlink(missing_ok=True)
                session.file, session.recovery_file = file, None

        self._start(work, f"Saved {file.name}.", saved_it, lambda: self.save(study, file, True))

    def save_study_file(self, study: Study, file: Path) -> None:
        def remember_file(_: None) -> None:
            self._preferences.remember(file)

        self._start(lambda job: save_study_file(study, file), f"Saved {file.name}.", remember_file)

    def clear_cache(self) -> None:
        self._start(lambda job: clear_cache(), "Cleared the cache.")

    def export_all(self, study: Study, folder: Path, overwrite: bool = False) -> None:
        style, focus = self._session.style, self._session.focus
        focus = replace(focus, pinned=(), faces=focus.faces and has_only_sample(study))
        focus = focus if study.is_single else replace(focus, subjects=(), image=None)

        def work(job: Job) -> bundle.Exported:
            return bundle.export_all(
                study, folder, style=style, focus=focus, overwrite=overwrite, progress=job
            )

        def exported(outcome: bundle.Exported) -> None:
            if len(outcome.notices) > 1:
                self._session.notify("write", Notice(" ".join(outcome.notices[:-1][:3])))

        self._start(
            work,
            f"Exported to {folder.name}.",
            exported,
            lambda: self.export_all(study, folder, True),
        )

    def export_figure(
        self, chart: Chart, style: FigureStyle, file: Path, overwrite: bool = False
    ) -> None:
        """The user has agreed to `file`, but not yet to the numbers that go beside it."""

        def work(job: Job) -> None:
            if study := self._session.study:
                bundle.refuse_inputs([file, file.with_suffix(".csv")], study)
            if not overwrite:
                refuse_existing([file.with_suffix(".csv")])
            write_figure(chart, style, file.with_suffix(""), [file.suffix[1:]], overwrite=True)

        self._start(
            work,
            f"Exported {file.name} and its numbers.",
            None,
            lambda: self.export_figure(chart, style, file, True),
        )

    def export_splits(self, results: Results, folder: Path) -> None:
        def work(job: Job) -> None:
            if any(folder.glob("*Train/*.mat")):
                raise InputError(f"{folder} already holds splits. Choose an empty folder.")
            for name, content in split_files(results).items():
                write_file(folder / name, content)

        self._start(work, f"Exported the splits to {folder.name}.")

    def export_table(self, study: Study, tabulate: Tabulate, file: Path) -> None:
        style = self._session.style

        def work(job: Job) -> None:
            bundle.refuse_inputs([file], study)
            table = tabulate(style.names)
            write_file(file, table_formats.table_file(table, file.suffix, style, file.stem))

        self._start(work, f"Exported {file.name}.")

    def copy_table(self, tabulate: Tabulate) -> None:
        names = self._session.style.names

        def write() -> str:
            rows = table_formats.spreadsheet_rows(tabulate(names))
            return table_formats.delimited(rows, "\t")

        self.copy_text(write, "the table")

    def copy_text(self, write: Callable[[], str], what: str) -> None:
        self._start(lambda job: write(), f"Copied {what}.", QGuiApplication.clipboard().setText)

    def copy_figure(self, chart: Chart, style: FigureStyle) -> None:
        def work(job: Job) -> QImage:
            return QImage.fromData(draw_png(chart, style))

        self._start(work, "Copied the chart.", QGuiApplication.clipboard().setImage)
