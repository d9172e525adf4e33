"""The study as the user is editing it, which may not yet be one that can run."""

from collections.abc import Sequence
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field, fields, replace
from typing import Any

from workbench.data import Recipe
from workbench.experiment.conditions import Corruption
from workbench.experiment.entries import Entry, parse_entry, reloaded
from workbench.experiment.method_list import REGULARISED
from workbench.experiment.plan import Plan
from workbench.experiment.protocols import PROTOCOLS, Protocol
from workbench.experiment.study.study import Part, Study, distinct_names
from workbench.experiment.sweeps import Sweep
from workbench.experiment.testing import Testing
from workbench.methods import PAPER_METHODS
from workbench.methods.plugins.plugin import Plugin
from workbench.support.errors import UsageError

_OF_ONE_DATABASE = ("given", "pattern", "imported")
"""The protocols that speak of one database's images or files."""


@dataclass(frozen=True)
class Choice:
    entry: Entry
    ticked: bool = True


def _usual_choices() -> tuple[Choice, ...]:
    offered = (*PAPER_METHODS, "texture-lda", "robust-lda", "eigenface")
    return tuple(Choice(parse_entry(name), name in PAPER_METHODS) for name in offered)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What each database of a study has for itself."""

    protocol: Protocol = field(default_factory=PROTOCOLS["random"])
    corruption: Corruption = field(default_factory=Corruption)
    sweeps: tuple[Sweep, ...] = ()
    preset: str | None = None


def _setup(owner: Setup | Plan) -> dict[str, Any]:
    return {each.name: getattr(owner, each.name) for each in fields(Setup)}


@dataclass(frozen=True)
class Slot(Setup):
    """A database in the list."""

    name: str
    recipe: Recipe | None
    shown: str | None = None
    """The name of its results in the last run's study."""


@dataclass(frozen=True)
class Draft(Setup):
    """Its own `Setup` is that of the chosen database."""

    choices: tuple[Choice, ...] = field(default_factory=_usual_choices)
    testing: Testing = field(default_factory=Testing)
    listed: tuple[Slot, ...] = ()
    """The databases. The chosen one's `Setup` may be out of date here: see `slots`."""
    chosen: int = 0
    method_mistake: str = ""
    protocol_mistake: str = ""
    damage_mistake: str = ""
    """What is wrong with text that has been typed, and so is not in the fields above."""

    @classmethod
    def of(cls, study: Study) -> Draft:
        slots = tuple(Slot(p.name, p.recipe, p.name, **_setup(p.plan)) for p in study.parts)
        plan = study.plan
        return cls(tuple(map(Choice, plan.entries)), plan.testing, slots, **_setup(plan))

    @property
    def slots(self) -> tuple[Slot, ...]:
        places = enumerate(self.listed)
        return tuple(replace(s, **_setup(self)) if n == self.chosen else s for n, s in places)

    @property
    def slot(self) -> Slot | None:
        return self.slots[self.chosen] if self.listed else None

    def at(self, position: int, slots: Sequence[Slot] = ()) -> Draft:
        """With another database chosen, from this list if one is given."""
        slots = tuple(slots or self.slots)
        names = distinct_names(slot.name for slot in slots)
        slots = tuple(replace(slot, name=name) for slot, name in zip(slots, names, strict=True))
        draft = replace(self, listed=slots, chosen=position, **_setup(slots[position]))
        return draft.as_new() if self.mistake else draft

    def as_new(self) -> Draft:
        """An equal draft. It is news to the sidebar, which then drops what was mistyped in it."""
        return replace(
            self,
            choices=tuple(replace(choice, entry=copy(choice.entry)) for choice in self.choices),
            protocol=copy(self.protocol),
            corruption=copy(self.corruption),
            method_mistake="",
            protocol_mistake="",
            damage_mistake="",
        )

    def with_slot(self, **changes: Any) -> Draft:
        """With the chosen database changed."""
        slots = list(self.slots)
        slots[self.chosen] = replace(slots[self.chosen], **changes)
        return self.at(self.chosen, slots)

    def with_database(self, name: str, recipe: Recipe | None, add: bool) -> Draft:
        """With another database beside the chosen one or in its place, and with the same k."""
        own = self.protocol.values()
        general = self.protocol.id not in _OF_ONE_DATABASE and "+" not in (own.get("k") or "")
        kept = {name: own[name] for name in ("seed", "repeats") if own.get(name)}
        protocol = self.protocol if general else PROTOCOLS["random"](**kept)
        slot = Slot(name, recipe, protocol=protocol, corruption=self.corruption)
        if add or self.slot is None:
            return self.at(len(self.listed), (*self.slots, slot))
        return self.with_slot(**vars(replace(slot, shown=self.slot.shown)))

    def with_default_methods(self, has_null_space: bool) -> Draft:
        """With the default methods that suit a database, unless the user has chosen others."""
        swaps = {new: old for old, new in REGULARISED.items()} if has_null_space else REGULARISED
        defaults = [
            REGULARISED.get(name, name) if has_null_space else name for name in PAPER_METHODS
        ]
        if [entry.text for entry in self.entries] != defaults or self.testing.changed():
            return self
        kept = (choice for choice in self.choices if choice.entry.text not in swaps.values())
        swapped = (
            Choice(parse_entry(swaps[c.entry.text])) if c.entry.text in swaps else c for c in kept
        )
        return replace(self, choices=tuple(swapped))

    def without_chosen(self) -> Draft:
        others = [slot for number, slot in enumerate(self.slots) if number != self.chosen]
        return self.at(min(self.chosen, len(others) - 1), others)

    def showing(self, study: Study | None) -> Draft:
        """With each database's results in this study. One alone shows those of any other."""
        names = [part.name for part in study.parts] if study else []

        def shown(slot: Slot) -> str | None:
            alone = names if len(names) == len(self.listed) == 1 else []
            return next((name for name in (slot.name, slot.shown, *alone) if name in names), None)

        return replace(self, listed=tuple(replace(s, shown=shown(s)) for s in self.listed))

    @property
    def entries(self) -> tuple[Entry, ...]:
        return tuple(choice.entry for choice in self.choices if choice.ticked)

    @property
    def mistake(self) -> str:
        return self.method_mistake or self.protocol_mistake or self.damage_mistake

    @property
    def obstacle(self) -> str:
        return self.mistake or ("" if self.entries else "Tick at least one method.")

    def plan(self, setup: Setup | None = None) -> Plan:
        """A sweep, or a method to test against, lapses when the ticked methods do not have it."""
        own = _setup(setup or self)
        sweeps, plan = own.pop("sweeps"), Plan(self.entries, **own)
        for change in ({"sweeps": sweeps}, {"testing": self.testing}):
            with suppress(UsageError):
                plan = replace(plan, **change)
        return plan

    def parts(self) -> tuple[Part, ...]:
        return tuple(Part(slot.name, slot.recipe, self.plan(slot)) for slot in self.slots)

    def matches(self, study: Study) -> bool:
        """Whether a run would ask for the same trials as that study has."""
        asked = [(slot.shown, slot.protocol, slot.corruption) for slot in self.slots]
        had = [(part.name, part.plan.protocol, part.plan.corruption) for part in study.parts]
        return asked == had and [e.key for e in self.entries] == [e.key for e in study.plan.entries]

    def with_choice(self, position: int, *choices: Choice) -> Draft:
        """With these, or none, in place of one choice."""
        before, after = self.choices[:position], self.choices[position + 1 :]
        return replace(self, choices=(*before, *choices, *after), method_mistake="")

    def with_plugins(self, plugins: Sequence[Plugin]) -> Draft:
        """Refresh the entries of one file's classes, or add its classes if it has no entry yet."""
        by_name = {plugin.name: plugin for plugin in plugins}
        ours = [
            c.entry.method.file == plugins[0].file and c.entry.name in by_name for c in self.choices
        ]
        if not any(ours):
            own = [plugin for plugin in plugins if plugin.defined_here] or plugins
            return replace(self, choices=(*self.choices, *(Choice(Entry.of(p)) for p in own)))

        def refreshed(choice: Choice) -> Choice:
            try:
                return replace(choice, entry=reloaded(choice.entry, plugins))
            except UsageError:  # the edit has changed its settings
                return replace(choice, entry=Entry.of(by_name[choice.entry.name]))

        pairs = zip(self.choices, ours, strict=True)
        return replace(self, choices=tuple(refreshed(c) if stale else c for c, stale in pairs))
