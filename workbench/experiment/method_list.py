"""The methods that a user lists, as texts, estimators or plug-in files, made into entries."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.experiment.entries import Entry, parse_entry, with_distinct_labels
from workbench.experiment.plan import Plan
from workbench.experiment.results import Catalogue
from workbench.methods import METHODS, PAPER_METHODS, Method
from workbench.support.options import several

if TYPE_CHECKING:  # plug-ins are slow to import, and most runs have none
    from workbench.methods.plugins.plugin import Plugin

REGULARISED = {"nlda": "rlda", "nkfda": "kfda"}
"""What stands in for each default method that needs a null space."""
Files = str | Path | Sequence[str | Path]


def plugins_in(files: Files) -> list[Plugin]:
    from workbench.methods.plugins.discovery import load_plugins

    return [plugin for file in several(files) for plugin in load_plugins(file)]


def _entry(method: Any, plugins: Sequence[Method]) -> Entry:
    if isinstance(method, str):
        return parse_entry(method, plugins)
    from workbench.methods.plugins.discovery import from_estimator
    from workbench.methods.plugins.plugin import Plugin

    if isinstance(method, Plugin):
        return Entry.of(method)
    if isinstance(method, Method) and type(method).__module__.startswith("workbench."):
        return Entry.of(METHODS[method.id]().with_values(**method.accepted()))
    return Entry.of(from_estimator(method))


def entries_for(methods: Any, plugin_files: Files) -> tuple[Entry, ...]:
    """Without methods: the paper's four, and the classes that the plug-in files define."""
    plugins = plugins_in(plugin_files) if plugin_files else []
    if methods is None:
        methods = [*PAPER_METHODS, *(plugin.name for plugin in plugins if plugin.defined_here)]
    return with_distinct_labels(_entry(method, plugins) for method in several(methods))


def lacks_null_space(sample_shape: tuple[int, ...], sample_count: int, class_count: int) -> bool:
    """Return whether these are features, and so few that NLDA is undefined once k is large."""
    return len(sample_shape) == 1 and sample_shape[0] <= sample_count - class_count


def adapt_default_plan(plan: Plan, catalogues: Iterable[Catalogue]) -> Plan:
    """Return a `plan` of the default methods with the `REGULARISED`, if a database needs them."""
    sizes = ((each.image_shape, len(each.names), len(each.subjects)) for each in catalogues)
    is_named = plan.reference is not None and plan.reference.name in REGULARISED
    if is_named or not any(lacks_null_space(*each) for each in sizes):
        return plan
    entries = (
        parse_entry(REGULARISED[e.text]) if e.text in REGULARISED else e for e in plan.entries
    )
    return replace(plan, entries=tuple(entries), swept={})
