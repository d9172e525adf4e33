"""The manual in a window of its own. It also shows the methods' cards, and About."""

from dataclasses import dataclass

from PySide6.QtCore import QSignalBlocker, Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut, QTextCursor, QTextDocument
from PySide6.QtWidgets import QLineEdit, QListWidget, QWidget

from workbench import __version__
from workbench.gui.application import NAME
from workbench.gui.dialogs.messages import Dialog
from workbench.gui.teaching.manual_text import TOUR, card, place_of, title_of
from workbench.gui.teaching.markdown_view import MarkdownView
from workbench.gui.theme import Theme
from workbench.gui.widgets import GAP, button, column, having, row
from workbench.methods import Method
from workbench.support.resources import asset, manual_page

_FIRST_PAGES = ("tour.md", "lesson.md", "cards.md", "methods.md", "databases.md", "protocols.md")
_LAST_PAGES = ("installing.md", "architecture.md", "licences.md")


def pages() -> list[str]:
    """Every page's file name, in reading order."""
    others = {page.name for page in manual_page("").glob("*.md")} - {*_FIRST_PAGES, *_LAST_PAGES}
    return [*_FIRST_PAGES, *sorted(others), *_LAST_PAGES]


@dataclass
class _Visit:
    page: str
    """Empty for a text that is no page."""
    markdown: str
    scrolled: int = 0


class Manual(Dialog):
    def __init__(self, parent: QWidget, theme: Theme) -> None:
        super().__init__(parent, "Manual")
        self._pages, self._visits = pages(), list[_Visit]()
        self.contents = having(QListWidget(), accessibleName="Pages", spacing=3, wordWrap=True)
        self.contents.addItems([title_of(page) for page in self._pages])
        self.contents.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text = MarkdownView("Manual", theme)
        self.back = button("‹ Back", self._go_back)
        self.back.setShortcut(QKeySequence.StandardKey.Back)
        self.search = having(QLineEdit(placeholderText="Find in this page"), accessibleName="Find")
        left = column(row(self.back, self.search), self.contents, margin=GAP)
        self.setLayout(layout := row(left, self.text, spacing=0))
        layout.setStretch(0, 1)
        layout.setStretch(1, 3)
        self.contents.currentRowChanged.connect(lambda place: self.go_to(self._pages[place]))
        self.text.anchorClicked.connect(self.go_to)
        self.search.textEdited.connect(self._find_first)
        self.search.returnPressed.connect(self._find_next)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)
        self.fit(1000, 660)

    @classmethod
    def of(cls, parent: QWidget, theme: Theme) -> Manual:
        """The one that is open for this window, or else a new one, in front."""
        shown = (each for each in parent.window().findChildren(cls) if each.isVisible())
        manual = next(shown, None) or cls(parent, theme)
        manual.show()
        manual.activateWindow()
        manual.text.setFocus()
        return manual

    @property
    def page(self) -> str:
        return self._visits[-1].page

    def go_to(self, link: QUrl | str) -> None:
        """Follow a link, such as 'methods.md#settings'."""
        url = QUrl(link)
        page = url.path() or self.page
        if url.scheme():
            QDesktopServices.openUrl(url)
        elif page in self._pages:
            self._visit(_Visit(page, manual_page(page).read_text("utf-8")), url.fragment())
        else:  # bundled files, such as the published studies
            QDesktopServices.openUrl(QUrl.fromLocalFile(manual_page(page).resolve()))

    def show_view(self, view: str, title: str) -> None:
        """The page that says most about a view; or else its row in the tour, marked."""
        self.go_to(place := place_of(view))
        if place == TOUR:
            self.text.setTextCursor(QTextCursor(self.text.headings["views"]))
            self.text.find(title, QTextDocument.FindFlag.FindCaseSensitively)

    def show_card(self, method: Method) -> None:
        self._visit(_Visit("", card(method)))

    def show_about(self) -> None:
        text = (
            f"# {NAME} {__version__}\n\nAfter Liu, Wang, Li and Tan, *Null Space Approach of "
            "Fisher Discriminant Analysis for Face Recognition*. It is under the MIT licence, and "
            "its libraries have [their own](licences.md).\n\n"
        )
        bundled = asset("README.md").read_text("utf-8").replace("# ", "## ")
        self._visit(_Visit("", text + bundled))

    def _visit(self, visit: _Visit, anchor: str = "") -> None:
        if self._visits:
            self._visits[-1].scrolled = self.text.verticalScrollBar().value()
        self._visits.append(visit)
        self._show(anchor)

    def _go_back(self) -> None:
        self._visits.pop()
        self._show()
        self.text.scroll_to(self._visits[-1].scrolled)

    def _show(self, anchor: str = "") -> None:
        self.text.show_text(self._visits[-1].markdown, anchor)
        self.back.setEnabled(len(self._visits) > 1)
        with QSignalBlocker(self.contents):
            self.contents.setCurrentRow(self._pages.index(self.page) if self.page else -1)

    def _find_first(self) -> None:
        self.text.moveCursor(QTextCursor.MoveOperation.Start)
        self.text.find(self.search.text())

    def _find_next(self) -> None:
        if not self.text.find(self.search.text()):
            self._find_first()
