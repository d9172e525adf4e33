"""Opening databases, studies and saved experiments. A failure leaves what was open untouched."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench import data
from workbench.charts.health import UNCROPPED
from workbench.data import SAMPLE, AmbiguousError, Database, Recipe
from workbench.experiment.method_list import lacks_null_space
from workbench.experiment.storage import relink, wbx
from workbench.experiment.storage.autosave import recovery_folder
from workbench.experiment.study.databases import Databases
from workbench.experiment.study.study import MovedError, Study
from workbench.experiment.study.study_file import read_document, read_study
from workbench.experiment.workspace import Workspace
from workbench.gui.draft import Draft
from workbench.gui.plugin_loading import PluginLoader
from workbench.gui.preferences import Preferences
from workbench.gui.run_log import RunLog
from workbench.gui.session import Notice, Session
from workbench.gui.worker import Job
from workbench.support.errors import WorkbenchError


def examined(database: Database) -> Database:
    """The database, after the passes over its pixels that the GUI thread must not make."""
    _ = database.fingerprint, database.duplicates, database.blank, database.counts
    _ = database.looks_uncropped, database.subject_digests
    return database


class Opener(QObject):
    ambiguous = Signal(object, object)
    """A recipe for the user to settle in the import preview, and what to call with its database."""
    trust_wanted = Signal(str, object)
    """A question about a study's plug-ins, and what to call if the user agrees."""
    database_opened = Signal()
    results_opened = Signal()
    relink_wanted = Signal()

    def __init__(self, session: Session, preferences: Preferences, plugins: PluginLoader) -> None:
        super().__init__(session)
        self._session = session
        self._preferences = preferences
        self._plugins = plugins
        session.database_changed.connect(self._offer_finding)

    def _offer_finding(self) -> None:
        database, notice = self._session.database, None
        if database is not None and (recipe := database.recipe) and database.looks_uncropped:
            recipe = Recipe.of(recipe.sources, recipe.changed() | {"find_faces": True})
            preview = partial(self.ambiguous.emit, recipe, self.correct)
            notice = Notice(UNCROPPED, "Find the faces", preview)
        self._session.notify("uncropped", notice)

    def _start(
        self,
        work: Callable[[Job], object],
        done: Callable[..., object],
        failed: Callable[[WorkbenchError], object] | None = None,
    ) -> None:
        self._session.load_error = ""
        self._session.loader.start(work, done, failed or self._failed)

    def _failed(self, error: WorkbenchError) -> None:
        self._session.load_error = str(error)

    def open_database(self, recipe: Recipe, then: Callable[[Database], object]) -> None:
        def failed(error: WorkbenchError) -> None:
            if isinstance(error, AmbiguousError):
                self.ambiguous.emit(recipe, then)
            else:
                self._failed(error)

        self._start(lambda job: examined(data.load(recipe, job)), then, failed)

    def _turn_to(self, draft: Draft, database: Database | None) -> None:
        """For any change to the list of databases, which a run in progress would not know of."""
        session = self._session
        session.loader.abandon()
        session.runner.abandon()
        session.last_done = ""
        session.notify("relink", None)
        session.choose(draft, None if database is None else Workspace(database))
        for source in database.recipe.sources if database and database.recipe else ():
            if source.path != SAMPLE:
                self._preferences.remember(Path(source.path))

    def use(self, database: Database, add: bool = False) -> None:
        """Put a database in the place of the chosen one; or beside it, as a study always does."""
        draft, results = self._session.draft, self._session.results
        awaited = results and not results.workspace and results.catalogue.fingerprint
        if awaited == database.fingerprint:
            draft = draft.with_slot(recipe=database.recipe)
        else:
            draft = draft.with_database(
                database.name, database.recipe, add or len(draft.listed) > 1
            )
            sizes = database.images.shape[1:], len(database), len(database.subjects)
            if (is_lacking := lacks_null_space(*sizes)) or len(draft.listed) == 1:
                draft = draft.with_default_methods(has_null_space=not is_lacking)
        self._turn_to(draft, database)
        self.database_opened.emit()

    def correct(self, database: Database) -> None:
        """The chosen database, read or prepared in another way."""
        draft, before = self._session.draft, self._session.database
        if before is None or before.name != database.name:
            draft = draft.with_database(database.name, database.recipe, add=False)
        self._turn_to(draft.with_slot(recipe=database.recipe, preset=None), database)
        self.database_opened.emit()

    def run_preset(self, study: Study) -> None:
        def run(database: Database) -> None:
            self._turn_to(Draft.of(study).with_slot(recipe=database.recipe, shown=None), database)
            self._session.file = None
            self._session.run()
            self.results_opened.emit()

        self.open_database(study.parts[0].nameable_recipe(), run)

    def restore(self, draft: Draft) -> None:
        """Go back to an earlier draft, and to its results if it was run."""
        session, database = self._session, self._session.database
        if ran := session.log.matching(draft):
            session.runner.abandon()
            now, then = (
                {r.catalogue.fingerprint for r in s or ()} for s in (session.study, ran.study)
            )
            if now != then:  # Save must not put these results in the file of other databases
                session.file = session.recovery_file = None
            session.study, session.log.shown, session.last_done = ran.study, ran, ""
        draft = draft.as_new().showing(session.study)
        if database is not None and draft.slot and draft.slot.recipe == database.recipe:
            session.choose(draft, session.workspace)
        else:
            self._turn_to(draft, None)
            self._load_chosen()

    def remove_database(self) -> None:
        self._turn_to(self._session.draft.without_chosen(), None)
        self._load_chosen()

    def go_to(self, position: int) -> None:
        """Choose another database of the study. Its rates show at once, and its images follow."""
        session = self._session
        if position != session.draft.chosen:
            session.notify("relink", None)
            session.choose(session.draft.at(position), None)
            self._load_chosen()

    def _load_chosen(self, study: Study | None = None) -> None:
        """`study` is the session's, with new places for databases that have moved."""
        session, slot, old = self._session, self._session.draft.slot, self._session.part
        if slot is None:  # Undo has gone back to before the first database.
            return
        databases, ran = session.databases, study or session.study
        part = ran.part(old.name) if ran and old and old.recipe == slot.recipe else None

        def work(job: Job) -> Workspace:
            if ran and part and part.results:
                workspace = replace(ran, databases=databases).opened(part, job).require_workspace()
            else:
                workspace = databases.open((part or slot).recipe, job)
            examined(workspace.database)
            return workspace

        def found(workspace: Workspace) -> None:
            session.notify("relink", None)
            session.study = study or session.study
            session.choose(session.draft.with_slot(recipe=workspace.database.recipe), workspace)

        def lost(error: WorkbenchError) -> None:
            if isinstance(error, AmbiguousError) and slot.recipe:
                self.ambiguous.emit(slot.recipe, self.correct)
            elif isinstance(error, MovedError):
                text = f"{error.cause} Rates and tables stand; the other views need the images."
                session.notify("relink", Notice(text, "Relink…", self.relink_wanted.emit))
            else:
                self._failed(error)

        self._start(work, found, lost)

    def relink(self, places: Mapping[str, Path]) -> None:
        """Find the chosen database at new places, given by the old paths of its sources."""
        if self._session.study is not None:
            self._load_chosen(relink.with_new_places(self._session.study, places))

    def _take(self, study: Study, file: Path, results: Study | None) -> None:
        session = self._session
        session.study, session.style, session.databases = results, study.style, Databases()
        self._turn_to(Draft.of(study), None)
        if results is None or results is study:
            session.log = RunLog()
            session.set_focus(pinned=())
            session.replaced.emit()
        if results is study:
            session.log.add(session.draft, study)
        if file.parent != recovery_folder():
            self._preferences.remember(file)
        self._plugins.offer()
        self._load_chosen()

    def open_experiment(self, file: Path) -> None:
        def opened(study: Study) -> None:
            session, unsaved = self._session, file.parent == recovery_folder()
            session.record_signature(file)
            session.file, session.recovery_file = (None, file) if unsaved else (file, None)
            self._take(study, file, study)
            self.results_opened.emit()

        self._start(lambda job: wbx.read(file), opened)

    def open_study(self, file: Path) -> None:
        """The results on show stay if they are of its databases, so that a run reuses them."""

        def opened(study: Study) -> None:
            session, wanted = self._session, {(p.name, p.nameable_recipe()) for p in study.parts}
            before = session.study.parts if session.study else ()
            if not wanted & {(part.name, part.recipe) for part in before}:
                session.study = session.file = session.recovery_file = None
            self._take(study, file, session.study)
            self.database_opened.emit()

        def load() -> None:
            self._start(lambda job: read_study(file), opened)

        def checked(document: dict[str, Any]) -> None:
            if new := [
                p
                for p in document.get("plugins", ())
                if str(Path(p).resolve()) not in self._plugins.files
            ]:
                self.trust_wanted.emit(f"{file.name} runs Python code: {', '.join(new)}", load)
            else:
                load()

        self._start(lambda job: read_document(file), checked)
