"""Small widgets. Qt reads HTML in labels and `&` in buttons, so all text goes through here."""

import html
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFormLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from workbench.charts.marks import SUBSCRIPTED, Math

GAP = 8
STRETCH = None
_LONGEST_TEXT = 1500
_FRAME = QSize(2 * GAP, 5 * GAP)


def having[Item](item: Item, **properties: object) -> Item:
    """The item with these Qt properties set. PySide's types reject inherited ones as keywords."""
    for name, value in properties.items():
        getattr(item, f"set{name[0].upper()}{name[1:]}")(value)
    return item


def markup(text: str) -> str:
    """HTML that shows exactly this text; the workbench's own S_w gets its subscript."""
    escaped = html.escape(text).replace("\n", "<br>")
    return SUBSCRIPTED.sub(r"\1<sub>\2</sub>", escaped) if isinstance(text, Math) else escaped


def tip(text: str) -> str:
    return f"<qt>{markup(text)}</qt>" if text else ""


def literal(text: str) -> str:
    """Text for a button or a menu, where a single & would mark a shortcut."""
    return text.replace("&", "&&")


class Text(QLabel):
    """A wrapping label that never asks for more width, and hides while it has nothing to say."""

    def __init__(self, text: str = "", role: str = "", *, centred: bool = False) -> None:
        super().__init__(wordWrap=True)
        self.setProperty("role", role)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)
        if centred:
            self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        if role == "error":
            self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.say(text)

    def say(self, text: str) -> None:
        own = isinstance(text, Math)
        self.setTextFormat(Qt.TextFormat.RichText if own else Qt.TextFormat.PlainText)
        self.setText(markup(text) if own else text[:_LONGEST_TEXT])
        if not text or self.parent() is not None:
            self.setVisible(bool(text))


class _Button(QPushButton):
    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Qt's own takes Enter only in a dialog, and then takes it from every text box too."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


def button(text: str, clicked: Callable[[], object] | None = None, role: str = "") -> QPushButton:
    made = _Button(literal(text), autoDefault=False)
    made.setProperty("role", role)
    if clicked is not None:
        made.clicked.connect(lambda: clicked())
    return made


def menu_button(text: str) -> tuple[QPushButton, QMenu]:
    made = button(text, role="menu")
    menu = QMenu(made, toolTipsVisible=True)
    made.setMenu(menu)
    return made, menu


def spin_box(name: str, least: int, most: int, value: int = 0) -> QSpinBox:
    return having(QSpinBox(minimum=least, maximum=most, value=value), accessibleName=name)


def combo_box(name: str, items: Iterable[str] = (), letters: int = 10) -> QComboBox:
    made = having(QComboBox(minimumContentsLength=letters), accessibleName=name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    made.addItems(list(items))
    return made


def refill(box: QComboBox, items: Iterable[str], current: str | None = None) -> None:
    """Change a combo box's items and choice without a signal."""
    items, current = list(items), box.currentText() if current is None else current
    with QSignalBlocker(box):
        if items != [box.itemText(index) for index in range(box.count())]:
            box.clear()
            box.addItems(items)
        box.setCurrentIndex(items.index(current) if current in items else 0)


def _filled[Box: QBoxLayout](
    layout: Box,
    *parts: QWidget | QLayout | None,
    margin: int | tuple[int, int, int, int] = 0,
    spacing: int = GAP,
    grow: QWidget | QLayout | None = None,
) -> Box:
    """`margin` is all around, or left, top, right and bottom. `grow` takes the spare room."""
    layout.setContentsMargins(*(margin if isinstance(margin, tuple) else [margin] * 4))
    layout.setSpacing(spacing)
    for part in parts:
        if part is STRETCH:
            layout.addStretch()
        elif isinstance(part, QLayout):
            layout.addLayout(part, part is grow)
        else:
            layout.addWidget(part, part is grow)
    return layout


def row(*parts: QWidget | QLayout | None, **look: Any) -> QHBoxLayout:
    """The parts side by side. `look` takes `margin`, `spacing` and `grow`: see `_filled`."""
    return _filled(QHBoxLayout(), *parts, **look)


def column(*parts: QWidget | QLayout | None, **look: Any) -> QVBoxLayout:
    """As `row`, from the top down."""
    return _filled(QVBoxLayout(), *parts, **look)


def boxed(layout: QLayout, name: str = "") -> QWidget:
    return having(QWidget(), objectName=name, layout=layout)


def form() -> QFormLayout:
    layout = QFormLayout(horizontalSpacing=GAP, verticalSpacing=6)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return layout


def scrolling(content: QWidget) -> QScrollArea:
    area = having(QScrollArea(widgetResizable=True), focusPolicy=Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(content)
    content.setAutoFillBackground(False)
    return area


def within_screen(window: QWidget, size: QSize) -> QSize:
    """The size, or as much of it as the window's screen holds beside a frame and a title bar."""
    return size.boundedTo(window.screen().availableSize() - _FRAME)


def enable(control: QWidget | QAction, obstacle: str, usual_tip: str = "") -> None:
    """Disable the control if there is an obstacle, which then becomes its tooltip."""
    control.setEnabled(not obstacle)
    control.setToolTip(tip(obstacle or usual_tip))


class Fold(QWidget):
    """Rare settings, behind a link."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.toggle = link = having(button(f"▸ {title}", role="link"), checkable=True)
        self.setLayout(column(link, having(content, visible=False)))
        link.toggled.connect(content.setVisible)
        link.toggled.connect(lambda unfolded: link.setText(f"{'▾' if unfolded else '▸'} {title}"))


class Deck(QWidget):
    """Shows one of its cards. QStackedWidget would measure the text of all, at every change."""

    def __init__(self, *cards: QWidget) -> None:
        """The first card is on top. A later child of the deck can be turned to as well."""
        super().__init__()
        self.top: QWidget | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        for card in cards:
            having(card, parent=self, visible=False)
        if cards:
            self.turn_to(cards[0])

    def turn_to(self, card: QWidget | None) -> None:
        if card is not self.top:
            if self.top is not None:
                self.top.hide()
            self.top = card and having(card, geometry=self.rect(), visible=True)

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.top is not None:
            self.top.setGeometry(self.rect())
