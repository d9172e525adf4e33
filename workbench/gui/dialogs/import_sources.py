"""The import dialog's sources, each with only the options that apply to it."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from workbench.data import SAMPLE, AmbiguousError, Source
from workbench.data.read.source_images import SourceImages
from workbench.data.read.subjects.rules import SUBJECT_RULES
from workbench.gui.dialogs import choosers
from workbench.gui.option_form import OptionForm
from workbench.gui.widgets import Text, button, column, combo_box, having, menu_button, refill, row
from workbench.images.geometry import after_turns, swaps_axes
from workbench.support.errors import UsageError
from workbench.support.options import options_of

_OPTIONS = options_of(Source)
_OFFERED = ("subject_rule", "per_subject", "images_variable", "labels_variable", "image_folder")


@dataclass
class _Known:
    """A source, and what reading it has shown so far."""

    source: Source
    applicable: Sequence[str] = tuple(option.name for option in _OPTIONS)
    found: Mapping[str, Any] = field(default_factory=dict)
    offered: dict[str, Sequence[str | int]] = field(default_factory=dict)
    raised: set[str] = field(default_factory=set)
    """The options that were asked for or given. They stay in sight."""


class SourcePanel(QWidget):
    edited = Signal()

    def __init__(self, sources: Sequence[Source]) -> None:
        super().__init__()
        self._known = [_Known(source) for source in sources]
        self.choice, self._name = combo_box("Database"), Text()
        self.form = OptionForm(offering=_OFFERED)
        self.form.show_options(_OPTIONS, {})
        self.more = having(button("", role="link"), checkable=True)
        self.remove = button("Remove", self._remove, "link")
        self.mix, menu = menu_button("Mix in")
        menu.addAction("Folder…", lambda: self.add(choosers.folder(self, "Mix in a folder")))
        menu.addAction("File…", lambda: self.add(choosers.open_file(self, "Mix in a file")))
        menu.addAction("The sample", lambda: self.add(SAMPLE))
        heading = Text("Database", "heading")
        top = row(heading, self.remove, self.mix, grow=heading)
        self.setLayout(column(top, self._name, self.choice, self.form, self.more))
        self.choice.currentIndexChanged.connect(self._show)
        self.more.toggled.connect(self._show_known)
        self.form.edited.connect(self._typed)
        self._list(0)

    @property
    def _current(self) -> _Known:
        return self._known[self.choice.currentIndex()]

    @property
    def current(self) -> Source:
        return self._current.source

    def sources(self) -> list[Source]:
        """Raises UsageError if a box holds a mistake."""
        self._current.source = self._current.source.with_values(**self.form.values())
        return [known.source for known in self._known]

    def add(self, path: Path | str | None) -> None:
        if path is not None:
            self._known.append(_Known(Source(str(path))))
            self._list(len(self._known) - 1)

    def _remove(self) -> None:
        del self._known[self.choice.currentIndex()]
        self._list(0)

    def answer(self, values: Mapping[str, Any]) -> None:
        """Give the source on show these options."""
        self._current.source = self._current.source.with_values(**values)
        self._show()

    def turn(self, place: int, how: str) -> None:
        """Turn one source's images further, from the way that they lie now."""
        if place >= len(self._known):  # It was removed a moment ago.
            return
        self.choice.setCurrentIndex(place)
        source, found = self._current.source, self._current.found
        values = {"orientation": after_turns(source.orientation or found.get("orientation"), how)}
        if source.shape and swaps_axes(how):
            values["shape"] = "x".join(source.shape.lower().replace("×", "x").split("x")[::-1])
        self.answer(values)

    def learn(self, parts: Sequence[SourceImages]) -> None:
        for known, part in zip(self._known, parts, strict=True):
            known.applicable, known.found = part.applicable, part.answers
            known.offered |= {name: each for name, each in part.alternatives.items() if each[1:]}
        self._show_known()

    def ask(self, question: AmbiguousError) -> QWidget:
        """Bring out the control that answers a question about the source on show."""
        known = self._current
        known.applicable = question.applicable or known.applicable
        known.raised.add(question.option)
        known.offered[question.option] = question.choices
        self._show_known()
        return self.form.controls[question.option]

    def _list(self, current: int) -> None:
        names = [Path(known.source.path).name for known in self._known]
        numbered = [f"{place}. {name}" for place, name in enumerate(names, 1)]
        refill(self.choice, numbered, numbered[current])
        mixed = len(names) > 1
        self.choice.setVisible(mixed)
        self.remove.setVisible(mixed)
        self._name.say("" if mixed else self._current.source.name)
        self._show()

    def _show(self) -> None:
        self.form.show_options(_OPTIONS, self._current.source.values())
        self._show_known()
        self.edited.emit()

    def _typed(self) -> None:
        with suppress(UsageError):  # loading will say what is wrong
            self.sources()
        self.edited.emit()

    def _show_known(self) -> None:
        known = self._current
        known.raised |= known.source.changed().keys() - {"orientation"}  # That has its buttons.
        found = (known.found.keys() - {"orientation"}).intersection(known.applicable)
        further = known.applicable if self.more.isChecked() else ()
        self.more.setText("▴ Fewer ways" if further else "▸ More ways to read it")
        self.form.show_only(known.raised.union(found, further))
        for option in _OPTIONS:
            blank = option.metavar if option.name in known.raised else "automatic"
            self.form.hint(option.name, str(known.found.get(option.name, option.usual or blank)))
        if rule := known.found.get("subject_rule"):
            self.form.hint(
                "subject_rule", "folder names" if rule.startswith("folder") else "file names"
            )
        for name in _OFFERED:
            self.form.offer(name, dict.fromkeys(map(str, known.offered.get(name, ())), ""))
        self.form.offer("subject_rule", dict(SUBJECT_RULES))
