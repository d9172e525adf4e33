"""A method as it takes part in a comparison, and the `name:key=value,...` syntax for it."""

import difflib
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

from workbench.methods import METHODS, Method
from workbench.support.errors import UsageError
from workbench.support.lazy import lazy
from workbench.support.options import Option, worded

_NEXT_SETTING = re.compile(r",(?=\s*[\w-]+\s*=)")


@dataclass(frozen=True, eq=False)
class Entry:
    text: str
    """As typed."""
    label: str
    """As shown in tables and charts."""
    method: Method

    @classmethod
    def of(cls, method: Method) -> Self:
        typed = {name: find_setting(method, name).format(v) for name, v in method.changed().items()}
        shown = typed | ({"features": file.path.name} if (file := method.feature_file) else {})
        changes, brief = ([f"{n}={v}" for n, v in each.items()] for each in (typed, shown))
        text = method.name + (f":{','.join(changes)}" if changes else "")
        return cls(text, method.heading + (f" ({', '.join(brief)})" if brief else ""), method)

    @lazy
    def key(self) -> str:
        """Equal for entries that give equal results, however they were typed."""
        return self.method.key

    @property
    def name(self) -> str:
        return self.method.name

    @property
    def typed(self) -> str:
        """As it was typed, unless other defaults or another folder would change its meaning."""
        if self.method.feature_file:
            return Entry.of(self.method).text
        holds = self.method.revision or parse_entry(self.text).key == self.key
        return self.text if holds else Entry.of(self.method).text

    def refreshed(self) -> Entry:
        """With its file of features as it is now. If that is gone, the trials of the old stand."""
        if (file := self.method.feature_file) is None or not file.path.is_file():
            return self
        fresh = self.with_texts({"features": str(file.path)})
        return self if fresh.key == self.key else replace(self, method=fresh.method)

    def with_texts(self, texts: Mapping[str, str]) -> Entry:
        """This entry with some settings changed to values as users type them."""
        if not self.method.loaded:
            raise UsageError(f"{self.label} comes from a plug-in that is not loaded.")
        settings = (find_setting(self.method, name) for name in texts)
        values = {s.name: s.parse(text) for s, text in zip(settings, texts.values(), strict=True)}
        return Entry.of(self.method.with_values(**values))


def _closest(word: str, known: Iterable[str]) -> str:
    close = difflib.get_close_matches(word.lower(), list(known), n=1)
    return f" Did you mean {close[0]}?" if close else ""


def setting_called(method: Method, name: str) -> Option | None:
    """The setting that answers to this name, in any letter case."""
    settings = {setting.name: setting for setting in method.options()}
    settings |= {alias: settings[own] for alias, own in method.aliases.items()}
    loosely = {own.lower(): setting for own, setting in settings.items()}
    return settings.get(name) or loosely.get(name.lower().replace("-", "_"))


def find_setting(method: Method, name: str) -> Option:
    if setting := setting_called(method, name := name.strip()):
        return setting
    settings = [setting.name for setting in method.options()]
    raise UsageError(
        f"{method.name} has no setting {name!r}.{_closest(name, settings)} "
        f"It has: {', '.join(settings)}."
    )


def parse_entry(text: str, plugins: Iterable[Method] = ()) -> Entry:
    """The entry for `fisherface:pca=40`. A plug-in's class comes before a built-in method."""
    name, _, rest = (part.strip() for part in text.partition(":"))
    own: dict[str, Method] = {}
    for plugin in plugins:
        first = own.setdefault(plugin.name, plugin)
        if plugin.name == name and first.file != plugin.file:
            raise UsageError(f"{first.file} and {plugin.file} both have a {name}. Rename one.")
    if name in own:
        method = own[name]
    elif name.lower() in METHODS:
        method = METHODS[name.lower()]()
    else:
        known = [*METHODS, *own]
        raise UsageError(
            f"There is no method {name!r}.{_closest(name, known)} Choose from {', '.join(known)}, "
            f"or {worded('give its file with --plugin', 'add its file to the methods')}."
        )
    texts: dict[str, str] = {}
    for pair in filter(None, _NEXT_SETTING.split(rest.rstrip(","))):
        key, equals, value = pair.partition("=")
        if not equals:
            raise UsageError(f"Write {pair.strip()!r} as key=value, as in fisherface:pca=40.")
        key = find_setting(method, key).name
        if key in texts:
            raise UsageError(f"{key} is given twice in {text!r}.")
        texts[key] = value
    return replace(Entry.of(method).with_texts(texts), text=text)


def reloaded(entry: Entry, plugins: Iterable[Method]) -> Entry:
    """The entry with its class loaded anew.

    Format 1 knew only projections, and never filled in `image_shape`. An entry that was saved so,
    and whose code is unchanged, keeps that meaning.
    """
    from workbench.methods.plugins.plugin import Plugin  # slow to import

    fresh = parse_entry(entry.text, plugins)
    if (
        not isinstance(fresh.method, Plugin)
        or (as_saved := fresh.method.as_in_format_1()).key != entry.key
    ):
        return fresh
    return Entry.of(as_saved) if fresh.method.classifies else replace(fresh, method=as_saved)


def with_distinct_labels(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """The entries, told apart: estimators of one class by their parameters, or else by a number."""
    listed = list(entries)
    distinct: dict[str, Entry] = {}
    for entry in listed:
        namesakes = any(e.text == entry.text and e.key != entry.key for e in listed)
        wanted = label = entry.method.summary if namesakes else entry.label
        number = 1
        while label in distinct:
            number += 1
            label = f"{wanted} #{number}"
        distinct[label] = replace(entry, label=label, text=label if namesakes else entry.text)
    return tuple(distinct.values())
