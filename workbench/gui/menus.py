"""The menus, and the one place that decides which of their actions are enabled."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from workbench.experiment.presets import PRESETS
from workbench.experiment.results import Results
from workbench.export.code import as_command, as_python
from workbench.export.prose import protocol_text
from workbench.gui.commands import TEMPLATES, Commands
from workbench.gui.pages.views import GROUPS, Views
from workbench.gui.session import Session
from workbench.gui.teaching.teaching import Teaching
from workbench.gui.theme import MODES, Theme
from workbench.gui.widgets import enable, having, literal


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        session: Session,
        views: Views,
        theme: Theme,
        commands: Commands,
        teaching: Teaching,
    ) -> None:
        super().__init__(window)
        self.actions: dict[str, QAction] = {}
        self._needs: dict[QAction, str] = {}
        self._window, self._session, self._views, self._commands = window, session, views, commands
        self._teaching = teaching
        self._file_menu(self._menu("&File"))
        self._edit_menu(self._menu("&Edit"))
        self._experiment_menu(self._menu("E&xperiment"))
        self._of_study = set(self._needs) - {self.actions["Quit"], self.actions["Cancel"]}
        self._view_menu(self._menu("&View"), theme)
        self._help_menu(self._menu("&Help"))
        teaching.changed.connect(self._enable)
        session.changed.connect(self._enable)
        views.changed.connect(self._enable)
        self._enable()

    def _menu(self, title: str) -> QMenu:
        return having(self._window.menuBar().addMenu(title), toolTipsVisible=True)

    def _add(
        self, menu: QMenu, text: str, act: Callable[[], object], keys: str = "", needs: str = ""
    ) -> QAction:
        """`needs` is what the action cannot do without: a key of the obstacles in `_enable`."""
        action = having(menu.addAction(text), shortcut=QKeySequence(keys))
        action.triggered.connect(lambda: act())
        self.actions[text.rstrip("…")], self._needs[action] = action, needs
        return action

    def _file_menu(self, menu: QMenu) -> None:
        add, commands = partial(self._add, menu), self._commands
        add("Open folder…", commands.open_folder, "Ctrl+O")
        add("Open file…", commands.open_file, "Ctrl+Shift+O")
        add("Open the sample", commands.open_sample)
        self._recent = menu.addMenu("Open recent")
        menu.aboutToShow.connect(self._list_recent)
        more = menu.addMenu("Add a database to the study")
        self._add(more, "Add a folder…", partial(commands.open_folder, add=True))
        self._add(more, "Add a file…", partial(commands.open_file, add=True))
        self._add(more, "Add the sample", partial(commands.open_sample, add=True))
        add("Relink the database…", commands.relink, needs="results")
        menu.addSeparator()
        add("Save", commands.save, "Ctrl+S", needs="study")
        add("Save as…", commands.save_as, "Ctrl+Shift+S", needs="study")
        add("Save as study file…", commands.save_study_file, needs="plan")
        menu.addSeparator()
        add("Export chart…", commands.export_chart, "Ctrl+E", needs="chart")
        add("Export table…", commands.export_table, needs="study")
        add("Export splits…", commands.export_splits, needs="results")
        add("Export everything…", commands.export_all, "Ctrl+Shift+E", needs="study")
        menu.addSeparator()
        add("Clear the cache", commands.saver.clear_cache)
        add("Quit", self._window.close, "Ctrl+Q")

    def _edit_menu(self, menu: QMenu) -> None:
        add, commands = partial(self._add, menu), self._commands
        add("Undo", commands.undo.undo, "Ctrl+Z", needs="undo")
        add("Redo", commands.undo.redo, needs="redo").setShortcuts(
            [QKeySequence("Ctrl+Shift+Z"), QKeySequence("Ctrl+Y")]
        )
        menu.addSeparator()
        add("Copy", commands.copy, "Ctrl+C", needs="chart")
        add("Copy chart", commands.copy_chart, "Ctrl+Shift+C", needs="chart")
        add("Copy table", commands.copy_table, needs="study")
        add("Paste a photo to identify", commands.paste, "Ctrl+V", needs="database")
        menu.addSeparator()
        texts: dict[str, tuple[Callable[[Results], str], str]] = {
            "Copy as command": (as_command, "the command"),
            "Copy as Python": (as_python, "the Python"),
            "Copy protocol paragraph": (protocol_text, "the paragraph"),
        }
        for title, (write, what) in texts.items():
            add(title, partial(commands.copy_code, write, what), needs="results")

    def _experiment_menu(self, menu: QMenu) -> None:
        add, commands = partial(self._add, menu), self._commands
        add("Run", commands.run, "Ctrl+R", needs="plan")
        add("Recompute all", partial(commands.run, recompute=True), needs="plan")
        add("Cancel", self._teaching.escape, "Esc")
        menu.addSeparator()
        add("Select and preprocess…", commands.edit_database, "Ctrl+I", needs="database")
        add("Add method from a file…", commands.add_method)
        templates = menu.addMenu("New method")
        for text, template in TEMPLATES.items():
            self._add(templates, text, partial(commands.new_method, template))
        add("Reload my methods", commands.plugins.reload, "F5", needs="plugin")
        menu.addSection("Published experiments")
        for name, preset in PRESETS.items():
            add(preset.title + "…" * (preset.sources != ("orl",)), partial(commands.preset, name))

    def _view_menu(self, menu: QMenu, theme: Theme) -> None:
        add, teaching = partial(self._add, menu), self._teaching
        for number, group in enumerate(GROUPS):
            show = partial(lambda group: teaching.views.show_group(group), group)
            add(group, show, f"Ctrl+{number or 9}", needs="views" if number else "several")
        menu.addSeparator()
        add("Next view", lambda: teaching.views.turn(1), "Ctrl+Tab", needs="views")
        add("Previous view", lambda: teaching.views.turn(-1), "Ctrl+Shift+Tab", needs="views")
        add("Go to the chart", lambda: teaching.views.page.take_focus(), "F6", needs="views")
        menu.addSection("Lecture hall")
        add("Presentation", teaching.presentation.toggle, "F11").setCheckable(True)
        add("Next slide", partial(teaching.turn, 1), "PgDown", needs="slides")
        add("Previous slide", partial(teaching.turn, -1), "PgUp", needs="slides")
        add("Zoom in", partial(teaching.presentation.zoom, 1)).setShortcuts(
            [QKeySequence("Ctrl++"), QKeySequence("Ctrl+=")]
        )
        add("Zoom out", partial(teaching.presentation.zoom, -1), "Ctrl+-")
        add("Usual size", teaching.presentation.reset_zoom, "Ctrl+0")
        menu.addSection("Theme")
        modes = QActionGroup(self)
        for mode in MODES:
            action = modes.addAction(self._add(menu, mode, partial(theme.choose, mode)))
            having(action, checkable=True, checked=mode == theme.preferences.theme)

    def _help_menu(self, menu: QMenu) -> None:
        add, teaching = partial(self._add, menu), self._teaching
        add("Manual for this view", teaching.explain_view, "F1")
        add("Method cards", lambda: teaching.manual.go_to("cards.md"))
        add("Lesson on Fisherfaces", teaching.begin_lesson)
        add("End the lesson", teaching.end_lesson, needs="lesson")
        menu.addSeparator()
        add("About", lambda: teaching.manual.show_about())

    def _list_recent(self) -> None:
        self._recent.clear()
        for name, path in self._commands.preferences.offers(unsaved=10, recent=8):
            self._recent.addAction(literal(name), partial(self._commands.open_path, path, False))
        self._recent.setEnabled(not (self._recent.isEmpty() or self._teaching.lesson))

    def _enable(self) -> None:
        session, views = self._session, self._views
        has_chart = bool(views.pages) and views.page.chart is not None
        steps = self._commands.undo.stack
        for name, step in (("Undo", steps.undoText()), ("Redo", steps.redoText())):
            self.actions[name].setText(literal(f"{name}: {step[:50]}" if step else name))
        lesson, presenting = self._teaching.lesson, self._teaching.presentation.on
        several = len(session.draft.listed) > 1 and not lesson
        slides = lesson or (presenting and session.draft.listed)
        self.actions["Presentation"].setChecked(presenting)
        obstacles = {
            "undo": "" if steps.canUndo() or session.draft.mistake else "Nothing has been changed.",
            "redo": "" if steps.canRedo() else "Nothing has been undone.",
            "views": "" if session.draft.listed or lesson else "Open a database first.",
            "several": "" if several else "Add a second database first.",
            "lesson": "" if lesson else "The lesson has not begun.",
            "slides": "" if slides else "This is for the lesson, or a presentation of a study.",
            "study": "" if session.study else "Run a comparison first.",
            "database": "" if session.draft.listed else "Open a database first.",
            "plan": session.run_obstacle,
            "results": "" if session.results else "Run a comparison first.",
            "chart": "" if has_chart else "This view shows no chart.",
            "plugin": "" if self._commands.plugins.files else "No method of yours is loaded.",
        }
        for action, needs in self._needs.items():
            waits = lesson and action in self._of_study
            enable(action, "End the lesson first." if waits else obstacles.get(needs, ""))
