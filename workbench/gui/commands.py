"""What the user can ask for. Menus and buttons both call these."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication, QImage
from PySide6.QtWidgets import QWidget

from workbench.charts.across import study_table
from workbench.charts.result_tables import damage_table, rate_table
from workbench.charts.strangers import strangers_table
from workbench.data import SAMPLE, Database, Recipe, Source
from workbench.data.naming import has_image_suffix
from workbench.experiment.presets import PRESETS
from workbench.experiment.results import Results
from workbench.experiment.storage.wbx import is_saved_experiment
from workbench.experiment.study.study import Study
from workbench.experiment.study.study_file import is_study_file
from workbench.gui.dialogs import choosers
from workbench.gui.dialogs.export_dialog import ExportDialog
from workbench.gui.dialogs.import_dialog import ImportDialog
from workbench.gui.dialogs.messages import ask
from workbench.gui.dialogs.preset_dialog import PresetDialog
from workbench.gui.opening import Opener
from workbench.gui.pages.identify_page import IdentifyPage
from workbench.gui.pages.views import VIEWS, Views
from workbench.gui.plugin_loading import PluginLoader
from workbench.gui.preferences import Preferences
from workbench.gui.saving import Saver, Tabulate
from workbench.gui.session import Notice, Session
from workbench.gui.theme import Theme
from workbench.gui.undo import Undo
from workbench.gui.worker import Worker
from workbench.support.errors import InputError
from workbench.support.resources import asset
from workbench.support.writing import write_file

TEMPLATES = {"A projection…": "method", "A classifier…": "classifier"}
"""Each kind of method in the New method menu, and the start of its template's file name."""


class Commands(QObject):
    def __init__(self, window: QWidget, session: Session, views: Views, theme: Theme) -> None:
        super().__init__(window)
        self.preferences = preferences = Preferences()
        self.plugins = PluginLoader(session)
        self.opener = Opener(session, preferences, self.plugins)
        self.saver = Saver(session, preferences)
        self.undo = Undo(session, self.opener.restore)
        self._last_view = preferences.view
        self.workers = (session.runner, session.loader, self.plugins.worker, session.writer)
        self._window, self._session, self._views, self._theme = window, session, views, theme
        self._import_worker, self._preview_worker = Worker(session), Worker(session)
        self.opener.ambiguous.connect(self._import)
        self.opener.relink_wanted.connect(self.relink)
        self.opener.database_opened.connect(lambda: views.show_view("gallery"))
        self.opener.results_opened.connect(self._show_results)
        self.opener.trust_wanted.connect(partial(ask, window, "Trust and open"))
        self.saver.overwrite_question.connect(partial(ask, window, "Overwrite"))
        views.database_picked.connect(self.opener.go_to)
        views.correction_wanted.connect(self.edit_database)

    def _show_results(self) -> None:
        """The first results after a start show in the view that the window was closed on."""
        view, self._last_view = self._last_view, ""
        if view not in VIEWS or view in ("rates", "gallery", "identify"):
            view = "overview" if len(self._session.draft.listed) > 1 else "rates"
        self._views.show_view(view)

    def open_sample(self, add: bool = False) -> None:
        self.open_recipe(Recipe((Source(SAMPLE),)), add)

    def open_folder(self, add: bool = False) -> None:
        if folder := choosers.folder(self._window, "Open a folder of faces"):
            self.open_path(folder, add)

    def open_file(self, add: bool = False) -> None:
        title = "Add a database" if add else "Open a database, a study or a saved experiment"
        if file := choosers.open_file(self._window, title):
            self.open_path(file, add)

    def open_recipe(self, recipe: Recipe, add: bool = False) -> None:
        if is_saved_experiment(path := recipe.sources[0].path):
            self.opener.open_experiment(Path(path).absolute())
        elif is_study_file(path):
            self.opener.open_study(Path(path).absolute())
        else:
            self.opener.open_database(recipe, partial(self.opener.use, add=add))

    def open_path(self, path: Path, add: bool = False) -> None:
        """Open a database, a study, a saved experiment, a method's file or a photo."""
        if path.suffix.lower() == ".py":
            self.plugins.load([str(path)])
        elif has_image_suffix(path.name) and path.is_file() and self._session.database is not None:
            self._identify_page().open_photo(path)
        else:
            self.open_recipe(Recipe((Source(str(path)),)), add)

    def _identify_page(self) -> IdentifyPage:
        self._views.show_view("identify")
        assert isinstance(self._views.page, IdentifyPage)
        return self._views.page

    def identify(self, content: QMimeData) -> None:
        """A picture that was pasted or dragged from another program, or a copied image file."""
        page, files = self._identify_page(), [url for url in content.urls() if url.isLocalFile()]
        if files:  # a file manager may offer the file's icon as a picture too
            page.open_photo(Path(files[0].toLocalFile()))
        elif content.hasImage():
            page.open_picture(QImage(content.imageData()))
        else:
            page.error.say("There is no picture to paste. Copy a photo, or its file.")

    def paste(self) -> None:
        self.identify(QGuiApplication.clipboard().mimeData() or QMimeData())

    def edit_database(self) -> ImportDialog | None:
        slot = self._session.draft.slot
        return self._import(slot.recipe, self.opener.correct) if slot and slot.recipe else None

    def _import(self, recipe: Recipe, then: Callable[[Database], object]) -> ImportDialog:
        dialog = ImportDialog(self._window, self._theme, self._import_worker, recipe)
        dialog.chosen.connect(lambda database: then(database))
        dialog.open()
        return dialog

    def preset(self, name: str) -> None:
        preset = PRESETS[name]
        if preset.sources == ("orl",):
            self.opener.run_preset(preset.build({}))
        else:
            dialog = PresetDialog(self._window, preset)
            dialog.chosen.connect(self.opener.run_preset)
            dialog.open()

    def relink(self) -> None:
        recipe = self._session.results and self._session.results.catalogue.recipe
        places = {}
        for old in (s.path for s in (recipe.sources if recipe else ()) if s.path != SAMPLE):
            choose = choosers.open_file if Path(old).suffix else choosers.folder
            if (new := choose(self._window, f"Where is {Path(old).name} now?")) is None:
                return
            places[old] = new
        self.opener.relink(places)

    def add_method(self) -> None:
        if file := choosers.open_file(self._window, "Add a method", "Python (*.py)"):
            self.plugins.load([str(file)])

    def new_method(self, template: str) -> None:
        """Write a copy of one of the `TEMPLATES`, and load it."""
        name = f"my_{template}"
        if file := choosers.save_file(self._window, "New method", name, {".py": "Python"}):
            try:
                write_file(file, asset(f"{template}_template.py").read_bytes())
            except InputError as error:
                self._session.notify("write", Notice(str(error)))
                return
            self.plugins.load([str(file)])
            folder = QUrl.fromLocalFile(str(file.parent))
            text = f"Edit {file} in your editor, save it, and press Reload (F5)."
            show = partial(QDesktopServices.openUrl, folder)
            self._session.notify("template", Notice(text, "Show folder", show))

    def run(self, recompute: bool = False) -> None:
        self._session.run(recompute)
        if self._views.current in ("gallery", "identify"):
            self._show_results()

    def cancel(self) -> None:
        """Stop one thing: the run, else the loading, else the export, else the view's work."""
        for worker in self.workers:
            if worker.busy and not worker.stopping:
                worker.cancel()
                return
        if self._views.pages:
            self._views.page.stop()

    @property
    def _results(self) -> Results:
        """For the commands that the menus enable only while there are results."""
        assert self._session.results is not None
        return self._session.results

    @property
    def _study(self) -> Study:
        assert self._session.study is not None
        return self._session.study

    def _table(self) -> Tabulate:
        """The table on show, if it is one of rates; otherwise the chosen database's."""
        results, focus = self._session.results, self._session.focus
        if results is None or self._views.group == "Study":
            return partial(study_table, self._study)
        if self._views.current == "damage":
            return partial(damage_table, [results], focus)
        tabulate = strangers_table if self._views.current == "strangers" else rate_table
        return partial(tabulate, focus.condition_in(results))

    def save_study_file(self) -> None:
        study = Study(self._session.draft.parts(), self._session.style)
        if file := choosers.save_file(self._window, "Save the study", "study", {".toml": "Study"}):
            self.saver.save_study_file(study, file)

    def save(self) -> None:
        if file := self._session.file:
            self.saver.save(self._study, file)
        else:
            self.save_as()

    def save_as(self) -> None:
        kinds = {".wbx": "Experiment"}
        if file := choosers.save_file(self._window, "Save the experiment", "experiment", kinds):
            self.saver.save(self._study, file)

    def export_table(self) -> None:
        kinds = {".csv": "CSV", ".tex": "LaTeX", ".md": "Markdown"}
        if file := choosers.save_file(self._window, "Export the table", "table", kinds):
            self.saver.export_table(self._study, self._table(), file)

    def export_splits(self) -> None:
        if folder := choosers.folder(self._window, "Export the splits to a folder"):
            self.saver.export_splits(self._results, folder)

    def export_all(self) -> None:
        if folder := choosers.folder(self._window, "Export everything to a folder"):
            self.saver.export_all(self._study, folder)

    def export_chart(self) -> None:
        if (chart := self._views.page.chart) is not None:
            name, labels = self._views.current, [e.label for e in self._study.plan.entries]
            ExportDialog(
                self._window, self._preview_worker, self.saver, self._session, chart, name, labels
            ).open()

    def copy(self) -> None:
        """The table where there is one, and otherwise the chart."""
        if self._views.current in ("rates", "damage", "strangers", "overview"):
            self.copy_table()
        else:
            self.copy_chart()

    def copy_table(self) -> None:
        self.saver.copy_table(self._table())

    def copy_chart(self) -> None:
        if (chart := self._views.page.chart) is not None:
            self.saver.copy_figure(chart, self._session.style)

    def copy_code(self, write: Callable[[Results], str], what: str) -> None:
        self.saver.copy_text(partial(write, self._results), what)
