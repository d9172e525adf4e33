"""What the window holds: a draft of a study, its last results and a focus. It has no widgets."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from workbench.charts.focus import Focus
from workbench.data import Database
from workbench.experiment.results import Results
from workbench.experiment.storage.autosave import new_recovery_file
from workbench.experiment.study.databases import Databases, attached
from workbench.experiment.study.study import Part, Study
from workbench.experiment.study.style import FigureStyle
from workbench.experiment.terms import Terms
from workbench.experiment.testing import Testing
from workbench.experiment.workspace import Workspace
from workbench.gui.draft import Draft
from workbench.gui.run_log import Ran, RunLog
from workbench.gui.running import run_study
from workbench.gui.worker import Worker
from workbench.methods.plugins.process import retire_hosts
from workbench.support.errors import UsageError, WorkbenchError
from workbench.support.file_digest import FileSignature, get_signature


@dataclass(frozen=True)
class Notice:
    """A line above the results, with at most one thing to do about it."""

    text: str
    action: str = ""
    act: Callable[[], object] | None = None


class Session(QObject):
    database_changed = Signal()
    draft_changed = Signal()
    results_changed = Signal()
    focus_changed = Signal()
    replaced = Signal()
    """Another study has taken this one's place."""
    changed = Signal()
    """After any of the above, and whenever a worker or a notice changes."""

    def __init__(self, parent: QObject, keeps_results: bool = True) -> None:
        """With `keeps_results`, they are on disk from the start of a run."""
        super().__init__(parent)
        self._keeps_results = keeps_results
        self.workspace: Workspace | None = None
        """Of the chosen database, once it is loaded."""
        self.databases = Databases()
        self.draft = Draft()
        self.study: Study | None = None
        self.results: Results | None = None
        """The study's results on the chosen database."""
        self.log = RunLog()
        self.style = FigureStyle()
        self.focus = Focus(layout="plane")
        self.notices: dict[str, Notice] = {}
        self.file: Path | None = None
        """Where Save writes."""
        self.recovery_file: Path | None = None
        """Where the results are while they are unsaved."""
        self._signatures: dict[Path, FileSignature | None] = {}
        """Of each saved experiment, as this window last read or wrote it."""
        self.cluster = ""
        """The scheduler's address, if runs go to one. It is only ever typed, and never kept."""
        self.run_error = self.load_error = self.last_done = ""
        self.runner, self.loader, self.writer = (Worker(self) for _ in range(3))
        own = (self.database_changed, self.draft_changed, self.results_changed, self.focus_changed)
        for signal in (*own, self.runner.changed, self.loader.changed, self.writer.changed):
            signal.connect(self.changed)

    @property
    def database(self) -> Database | None:
        return self.workspace.database if self.workspace else None

    @property
    def terms(self) -> Terms:
        """The words for the chosen database's samples and classes."""
        if self.results is not None and self.same_database:
            return self.results.terms
        database = self.database
        return Terms(database.shape is not None, database.subjects) if database else Terms()

    def record_signature(self, file: Path) -> None:
        self._signatures[file.resolve()] = get_signature(file)

    def was_changed_elsewhere(self, file: Path) -> bool:
        signature = get_signature(file)
        known = self._signatures.get(file.resolve(), signature)
        # The change time is left out, since chmod or a backup program alters it.
        return bool(signature and known and signature[:3] != known[:3])

    def choose(self, draft: Draft, workspace: Workspace | None) -> None:
        """Turn to the database that is chosen in this draft."""
        if workspace is not self.workspace:
            self.set_focus(subjects=(), image=None)
        self.workspace = workspace and self.databases.add(workspace)
        self.load_error = ""
        self.set_draft(draft)
        self.set_study(self.study)
        self.database_changed.emit()

    def set_draft(self, draft: Draft) -> None:
        self.draft, self.run_error = draft, ""
        self.draft_changed.emit()

    def set_testing(self, testing: Testing) -> None:
        """A change of test needs no run, so the results on show take it at once."""
        self.set_draft(replace(self.draft, testing=testing))
        self.set_study(self.study)

    @property
    def part(self) -> Part | None:
        """What the study has on the chosen database."""
        slot, parts = self.draft.slot, self.study.parts if self.study else ()
        return next((part for part in parts if slot and part.name == slot.shown), None)

    def set_study(self, study: Study | None) -> None:
        """Its results on the chosen database get the open images, if they are of those."""
        testing = self.draft.testing
        if study is not None and study.plan.testing != testing:
            with suppress(UsageError):  # it does not have the method to test against
                study = study.with_plans(lambda plan: replace(plan, testing=testing))
        self.study = study
        self.results = results = self.part.results if self.part else None
        if study and self.part and results and self.workspace and self.same_database:
            self.results = attached(results, self.workspace)
            if study.is_single or self.results.catalogue.recipe != self.part.recipe:
                part = self.part.with_results(self.results)
                self.study = study.with_part(part if study.is_single else part.without_images())
        self._show_pinned()
        self.results_changed.emit()

    def _show_pinned(self) -> None:
        self.set_focus(pinned=self.log.pinned(self.draft.slot.name if self.draft.slot else ""))

    def pin(self, ran: Ran) -> None:
        """Pin a run, or unpin it."""
        ran.pinned = not ran.pinned
        self._show_pinned()
        self.changed.emit()

    def set_focus(self, **changes: Any) -> None:
        if (focus := replace(self.focus, **changes)) != self.focus:
            self.focus = focus
            self.focus_changed.emit()

    def pick(self, subject: int, image: int | None = None, add: bool = False) -> None:
        others = tuple(each for each in self.focus.subjects if add and each != subject)
        self.set_focus(subjects=(*others, subject), image=image)

    def notify(self, topic: str, notice: Notice | None) -> None:
        self.notices.pop(topic, None)
        if notice is not None:
            self.notices[topic] = notice
        self.changed.emit()

    def report(self, done: str) -> None:
        self.last_done = done
        self.changed.emit()

    @property
    def same_database(self) -> bool:
        """Whether the results, if there are any, are of the database that is open."""
        if self.results is None or self.database is None:
            return True
        return self.results.catalogue.fingerprint == self.database.fingerprint

    @property
    def stale(self) -> str:
        """Why the results no longer match the settings."""
        if self.study is None:
            return ""
        if self.results and not self.same_database:
            return (
                f"The results are still of the images opened before: {self.results.catalogue.name}."
            )
        return (
            ""
            if self.draft.matches(self.study)
            else "The settings have changed since these results."
        )

    @property
    def run_obstacle(self) -> str:
        ready = self.workspace is not None or len(self.draft.listed) > 1
        return self.draft.obstacle if ready else "Open a database first."

    def run(self, recompute: bool = False) -> None:
        """Compute what the results lack for the draft, or all of it. A running job gives way."""
        if self.run_obstacle:
            return
        if recompute:
            retire_hosts()
            self.databases, self.recovery_file = Databases(), None
            self.study = self.study and self.study.without_trials()
            self.choose(self.draft, self.workspace and Workspace(self.workspace.database))
        choices = tuple(replace(c, entry=c.entry.refreshed()) for c in self.draft.choices)
        if choices != self.draft.choices:
            self.set_draft(replace(self.draft, choices=choices))
        draft, earlier, started = self.draft, self.study, time.monotonic()
        known = [] if recompute else [*self.log.results, *(earlier or ())]
        study = Study(draft.parts(), self.style, databases=self.databases)
        shown = {slot.shown: slot.protocol for slot in draft.slots if self.same_database}
        kept = [shown.get(p.name) == p.plan.protocol for p in (earlier.parts if earlier else ())]
        fresh = new_recovery_file(study) if self._keeps_results else None
        file = self.recovery_file
        if not (file and kept and all(kept)) or self.was_changed_elsewhere(file):
            file = fresh
        saved_in = self.file if self.same_database or not study.is_single else None
        self.run_error = self.last_done = ""

        def arrived(so_far: Study) -> None:
            self.file, self.recovery_file = saved_in, file
            self.draft = self.draft.showing(so_far)
            self.log.add(draft, so_far)
            self.set_study(so_far)

        def finished(outcome: tuple[Study, str, str]) -> None:
            ran, failure, warning = outcome
            if file:
                self.record_signature(file)
            count = f"{ran.trials_done:,}"
            self.last_done = f"{count} trials ready in {time.monotonic() - started:.1f} s."
            if ran.trials_done < ran.trial_count:
                self.last_done = f"Stopped at {count} of {ran.trial_count:,} trials."
            problems = (f"{name} failed: {why}" for name, why in ran.problems.items())
            self.run_error = failure or " ".join(problems)
            self.notify("autosave", Notice(warning) if warning else None)
            arrived(ran)

        work = partial(run_study, study=study, earlier=known, file=file, address=self.cluster)
        self.runner.start(work, finished, self._failed, arrived)

    def _failed(self, error: WorkbenchError) -> None:
        self.run_error = str(error)
