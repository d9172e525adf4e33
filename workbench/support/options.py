"""The one type of option: of a method, a source, an image step, a protocol or a figure.

An option is declared once, as a dataclass field. Its flag, its keyword in Python, its control in
the window, its place in a saved file and its words in the protocol all come from that.
"""

import ast
import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from numbers import Integral, Real
from pathlib import Path
from typing import Any, Self

from workbench.support.errors import UsageError

AUTO = "auto"
_FLAGS = {"true": True, "yes": True, "on": True, "1": True}
_FLAGS |= {"false": False, "no": False, "off": False, "0": False}
_labels: dict[str, str] = {}
"""By name, of all the options that have been declared."""
_in_window = False

Candidates = Callable[[int, int], tuple[Any, ...]]
"""The values that `auto` tries, given the numbers of training images and of subjects."""


def is_auto(value: object) -> bool:
    """Whether this is `auto`, or `auto:1/10/100` with its own values to try."""
    return isinstance(value, str) and value.partition(":")[0] == AUTO


def flag(name: str) -> str:
    """The command line's spelling of an option's name."""
    return "-k" if name == "k" else "--" + name.replace("_", "-")


def speak_of_controls(in_window: bool) -> None:
    """Tell this process whether its messages are read in the window, or beside a command line."""
    global _in_window
    _in_window = in_window


def worded(command_line: str, window: str) -> str:
    """Whichever words suit the place where a message is read."""
    return window if _in_window else command_line


def mention(name: str) -> str:
    """An option as a message names it: by its flag, or in the window by its control's label."""
    return worded(flag(name), f"“{_label(name, _labels.get(name, ''))}”")


def _label(name: str, declared: str) -> str:
    return declared or name.replace("_", " ").capitalize()


def several(value: Any) -> tuple[Any, ...]:
    """One value or a collection of them, as a tuple. Text and estimators count as one value."""
    many = isinstance(value, Iterable) and not isinstance(value, str) and not hasattr(value, "fit")
    return tuple(value) if many else (value,)


@dataclass(frozen=True)
class Option:
    name: str
    kind: type
    """bool, int, float or str. `Path` is a path held as text, `tuple` is any number of texts, and
    `object` is any Python literal."""
    default: Any
    help: str = ""
    metavar: str = ""
    """How a value looks, such as WxH."""
    label: str = ""
    """Its name in the window, where the name itself will not do."""
    choices: tuple[str, ...] = ()
    """All the values of a text option, or the words that one takes beside numbers or paths."""
    minimum: float = -math.inf
    maximum: float = math.inf
    usual: str = ""
    """What a default of None stands for."""
    sentence: str = ""
    """Its words in the protocol paragraph, with {} for the value."""
    rare: bool = False
    """Whether the window folds it away."""
    candidates: Candidates | None = None

    @property
    def title(self) -> str:
        """What the window calls it."""
        return _label(self.name, self.label)

    def parse(self, text: str) -> Any:
        """The value that a user means by `text`. Several texts are separated by semicolons."""
        text = text.strip()
        if self.kind is tuple:
            return tuple(filter(None, map(str.strip, text.split(";"))))
        if self.default is None and (not text or (text.lower() == "none" and not self.metavar)):
            return None
        if is_auto(text.lower()) and self.candidates is not None:
            listed = text.partition(":")[2]
            values = [self.format(self._literal(item)) for item in listed.split("/") if listed]
            return f"{AUTO}:{'/'.join(values)}" if values else AUTO
        return self._literal(text)

    def _literal(self, text: str) -> Any:
        value: Any = text
        if text.lower() in self.choices:
            value = text.lower()
        elif self.kind is bool:
            value = _FLAGS.get(text.lower(), text)
        elif self.kind in (int, float, object):
            try:
                value = {int: int, float: float}.get(self.kind, ast.literal_eval)(text)
            except ValueError, SyntaxError, TypeError:
                value = text
        return self._checked(value)

    def format(self, value: Any) -> str:
        """Text that `parse` turns back into `value`."""
        if self.kind is tuple:
            return "; ".join(value)
        if self.kind is float and isinstance(value, Real):
            return repr(float(value)).removesuffix(".0")
        return str(value).lower() if self.kind is bool else str(value)

    def accept(self, value: Any) -> Any:
        """A value from Python in the form in which it is kept. Refuses one of no use."""
        if value is None and self.default is None:
            return None
        if is_auto(value) and self.candidates is not None:
            return self.parse(value)
        if self.kind is tuple:
            return tuple(map(str, several(value)))
        if self.metavar == "WxH":
            return "x".join(map(str, several(value)))
        return self._checked(value)

    def _checked(self, value: Any) -> Any:
        if self.kind is object or (isinstance(value, str) and value in self.choices):
            return value
        if self.kind is Path or (self.kind is str and not self.choices):
            return str(value)
        if self.kind is bool and value in (True, False):
            return bool(value)
        number = self.kind in (int, float) and isinstance(
            value, Integral if self.kind is int else Real
        )
        if number and self.minimum <= value <= self.maximum and abs(value) < 1e300:
            return self.kind(value)
        name = worded(self.name, f"“{self.title}”")
        raise UsageError(f"{name} must be {self.accepts}, not {value!r}.")

    @property
    def accepts(self) -> str:
        """The values allowed, in words."""
        if self.kind is str and self.choices:
            return f"{', '.join(self.choices[:-1])} or {self.choices[-1]}"
        words = {bool: "true or false", int: "a whole number", float: "a number"}
        text = words.get(self.kind, "any value")
        for word, limit in (("from", self.minimum), ("to", self.maximum)):
            if math.isfinite(limit):
                text += f" {word} {limit:,}" if self.kind is int else f" {word} {limit:g}"
        return ", ".join([text, *self.choices]) + (", or auto" if self.candidates else "")

    def to_try(self, value: str, images: int, subjects: int) -> tuple[Any, ...]:
        """The values among which an `auto` chooses, for so many training images and subjects."""
        if listed := value.partition(":")[2]:
            return tuple(self._literal(item) for item in listed.split("/"))
        assert self.candidates is not None
        return self.candidates(images, subjects)


def option(kind: type, default: Any, help: str, metavar: str = "", **details: Any) -> Any:
    """Declare a dataclass field as an `Option`, whose other attributes are the `details`."""
    declaration = Option("", kind, default, help, metavar, **details)
    return field(default=default, metadata={"option": declaration})


_declared: dict[type, tuple[Option, ...]] = {}


def options_of(kind: type) -> tuple[Option, ...]:
    """The options that a dataclass declares."""
    if kind not in _declared:
        named = (replace(f.metadata["option"], name=f.name) for f in fields(kind) if f.metadata)
        _declared[kind] = tuple(named)
    return _declared[kind]


def take(options: Iterable[Option], values: dict[str, Any]) -> dict[str, Any]:
    """Remove the values of these options from `values`, and return them."""
    return {each.name: values.pop(each.name) for each in options if each.name in values}


def refuse_unknown(values: Mapping[str, Any]) -> None:
    """Refuse the values that are left when every option has taken its own."""
    if values:
        raise UsageError(f"There is no option {next(iter(values))!r}.")


class HasOptions:
    """A dataclass whose fields are options. Treat it as a value: `with_values` makes a copy."""

    def __init_subclass__(cls) -> None:
        for name, value in vars(cls).items():
            if isinstance(value, Field) and value.metadata:
                _labels.setdefault(name, value.metadata["option"].label)

    def options(self) -> tuple[Option, ...]:
        return options_of(type(self))

    def values(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in self.options()}

    def changed(self) -> dict[str, Any]:
        """The values that are not the defaults."""
        values = self.values()
        return {o.name: values[o.name] for o in self.options() if values[o.name] != o.default}

    def accepted(self) -> dict[str, Any]:
        """The values in the form in which they are kept. Refuses any that is of no use."""
        values = self.values()
        return {each.name: each.accept(values[each.name]) for each in self.options()}

    def with_values(self, **values: Any) -> Self:
        return replace(self, **values)  # type: ignore[type-var]

    def sentences(self) -> list[str]:
        """What the protocol paragraph says of the changed values."""
        changed = self.changed()
        worded = (each for each in self.options() if each.sentence and each.name in changed)
        return [each.sentence.format(each.format(changed[each.name])) for each in worded]


class Options(HasOptions):
    """Options that are checked as soon as they are given."""

    def __post_init__(self) -> None:
        vars(self).update(self.accepted())
