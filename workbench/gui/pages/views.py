"""The views in their groups. A view is built when it is first shown."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QApplication, QFrame, QTabBar, QWidget

from workbench.charts.catalogue import CHARTS
from workbench.gui.banners import Banners
from workbench.gui.pages.chart_page import ChartPage
from workbench.gui.pages.face_pages import GalleryPage, HardestPage, MistakesPage
from workbench.gui.pages.focus_bar import FocusBar
from workbench.gui.pages.identify_page import IdentifyPage
from workbench.gui.pages.page import Page
from workbench.gui.pages.rates_page import damage_page, difference_page, rates_page, strangers_page
from workbench.gui.pages.study_pages import OverviewPage, RanksPage
from workbench.gui.pages.sweep_page import SweepPage
from workbench.gui.session import Session
from workbench.gui.theme import Theme
from workbench.gui.widgets import GAP, Deck, Text, column, having

GROUPS = {
    "Study": ("overview", "ranks"),
    "Rates": ("rates", "damage", "strangers"),
    "Projection": ("projection", "basis", "reconstruction"),
    "Spectra": ("spectrum", "scatter-matrices", "kept"),
    "Faces": ("gallery",),
    "Evidence": ("difference", "against-all", "cmc", "roc", "distances", "cost"),
    "Errors": ("mistakes", "coefficients", "trust", "hardest", "confusion", "subjects"),
    "Tuning": ("dimensions", "sweep", "convergence"),
    "Identify": ("identify",),
}
VIEWS = tuple(name for names in GROUPS.values() for name in names)
_SPECIAL: dict[str, Callable[[Session, Theme], Page]] = {
    "overview": OverviewPage,
    "ranks": RanksPage,
    "rates": rates_page,
    "damage": damage_page,
    "strangers": strangers_page,
    "difference": difference_page,
    "sweep": SweepPage,
    "gallery": GalleryPage,
    "mistakes": MistakesPage,
    "hardest": HardestPage,
    "identify": IdentifyPage,
}
_TITLES = {name: kind.title for name, kind in CHARTS.items()}
_TITLES |= {"hardest": "Hardest images", "ranks": "Average ranks"}


def _tab_bar(name: str, style: str = "") -> QTabBar:
    return having(QTabBar(expanding=False, drawBase=False), accessibleName=name, objectName=style)


class Views(QWidget):
    changed = Signal()
    correction_wanted = Signal()
    database_picked = Signal(int)

    def __init__(self, session: Session, theme: Theme, own_database: bool = True) -> None:
        """`own_database` is false in the lesson, whose import is not the user's to correct."""
        super().__init__()
        self._own_database = own_database
        having(self, objectName="surface")
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self._session, self._theme = session, theme
        self.current = "rates"
        self.pages: dict[str, Page] = {}
        self._last_in_group = {group: names[0] for group, names in GROUPS.items()}
        self.groups, self.choices = _tab_bar("Views"), _tab_bar("Views in this group", "choices")
        self.banners = Banners(session)
        self.focus_bar = FocusBar(session)
        self.headline = Text(role="headline")
        self._deck, self._wings = Deck(), QWidget()
        """Hidden pages wait in the wings, outside the window, where a new theme passes them by."""
        self.destroyed.connect(self._wings.deleteLater)
        for group in GROUPS:
            self.groups.addTab(group)
        for name in VIEWS:
            self.choices.addTab(_TITLES.get(name, name.capitalize()))
        parts = (self.choices, self.focus_bar, self.headline, self._deck)
        margin = (2 * GAP, GAP + 4, 2 * GAP, GAP + 4)
        self._body = body = column(*parts, margin=margin, grow=self._deck)
        top = column(self.groups, margin=(GAP, 0, 0, 0))
        rule = having(QFrame(), objectName="rule", fixedHeight=1)
        self.setLayout(column(top, rule, self.banners, body, spacing=0, grow=body))
        self.groups.currentChanged.connect(lambda place: self.show_group(list(GROUPS)[place]))
        self.choices.currentChanged.connect(lambda place: self.show_view(VIEWS[place]))
        self.changed.connect(lambda: self.headline.say(self.page.point))
        session.draft_changed.connect(self._show_tabs)
        session.results_changed.connect(self._show_tabs)
        session.database_changed.connect(self._show_tabs)

    @property
    def group(self) -> str:
        return next(group for group, names in GROUPS.items() if self.current in names)

    @property
    def page(self) -> Page:
        """The page of the current view."""
        if self.current not in self.pages:
            build = _SPECIAL.get(self.current, partial(ChartPage, name=self.current))
            self.pages[self.current] = page = build(self._session, self._theme)
            page.view_name = self.current
            page.setParent(self._wings)
            page.settled.connect(self.changed)
            if isinstance(page, ChartPage):
                page.k_picked.connect(partial(self.show_view, "projection"))
            if isinstance(page, GalleryPage):
                page.correction_wanted.connect(self.correction_wanted)
                page.correct.setVisible(self._own_database)
            if isinstance(page, OverviewPage):
                page.database_picked.connect(self._go_to)
        return self.pages[self.current]

    def _go_to(self, database: int) -> None:
        self.database_picked.emit(database)
        self.show_view("rates")

    def _offered(self) -> list[str]:
        """The views of several databases, damage and strangers wait until the study has those."""
        draft, results = self._session.draft, self._session.results
        offered: dict[str, object] = dict.fromkeys(GROUPS["Study"], len(draft.listed) > 1)
        offered["damage"] = draft.corruption.corrupt
        offered["strangers"] = draft.protocol.strangers or (results and results.strangers)
        return [name for name in VIEWS if offered.get(name, True) or name == self.current]

    def _show_tabs(self) -> None:
        draft, terms = self._session.draft, self._session.terms
        if self.group == "Study" and len(draft.listed) < 2:
            self.show_view("rates")
        names = [name for name in self._offered() if name in GROUPS[self.group]]
        with QSignalBlocker(self.groups), QSignalBlocker(self.choices):
            self.groups.setTabVisible(0, len(draft.listed) > 1)
            self.groups.setCurrentIndex(list(GROUPS).index(self.group))
            for place, view in enumerate(VIEWS):
                self.choices.setTabVisible(place, view in names)
                self.choices.setTabText(place, terms.adapt(_TITLES.get(view, view.capitalize())))
            for place, group in enumerate(GROUPS):
                self.groups.setTabText(place, terms.adapt(group))
            self.choices.setCurrentIndex(VIEWS.index(self.current))
        self.choices.setVisible(len(names) > 1)

    def turn(self, by: int) -> None:
        """To the next view or the one before, through all the groups."""
        names = self._offered()
        self.show_view(names[(names.index(self.current) + by) % len(names)])

    def show_group(self, group: str) -> None:
        self.show_view(self._last_in_group[group])

    def show_view(self, name: str) -> None:
        if self._deck.isAncestorOf(QApplication.focusWidget() or self):
            self.groups.setFocus()  # or it would fall to the sidebar as the view is hidden
        self.current = name
        self._last_in_group[self.group] = name
        if (before := self._deck.top) not in (None, self.page):
            self._deck.turn_to(None)  # first, so that no plot is laid out anew for each change here
            having(before, parent=self._wings)
        self._show_tabs()
        self.focus_bar.follow(self.page.follows)
        self.headline.say(self.page.point)
        self._body.activate()
        self._deck.turn_to(having(self.page, parent=self._deck))
        self.changed.emit()
