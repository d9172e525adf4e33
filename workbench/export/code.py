"""The command, and the Python, that give the same numbers again."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from workbench.charts.focus import Focus
from workbench.experiment.protocols import format_k
from workbench.experiment.results import Results
from workbench.experiment.study.document import Document, plan_values, testing_values
from workbench.experiment.study.study import Part
from workbench.experiment.study.study_file import with_paths
from workbench.experiment.study.style import FigureStyle
from workbench.support.options import flag
from workbench.support.portable_paths import to_relative_path
from workbench.support.shell import shell_command


def _values(results: Results) -> dict[str, Any]:
    """k is spelt out where that changes nothing, so as not to hang on a default."""
    plan, spelt = results.plan, not any(results.absent.values())
    usual = {"k": format_k(results.ks)} if plan.protocol.varies_k and spelt else {}
    return usual | plan_values(plan) | testing_values(plan)


def _flags(options: dict[str, Any]) -> list[str]:
    words = []
    for name, given in options.items():
        spelling = "-m" if name == "method" else flag(name)
        for value in given if isinstance(given, tuple | list) else [given]:
            if value is True:
                words.append(spelling)
            else:
                words += (
                    [f"{spelling}={value}"] if str(value)[:1] == "-" else [spelling, str(value)]
                )
    return words


def _describe_run(results: Results, directory: Path | None) -> Document:
    """Return the sources, methods and plan options, with paths relative to any `directory`."""
    sources = Part.of(results).nameable_recipe().sources
    values = {
        "database": [{"path": source.path} | source.changed() for source in sources],
        "plugins": results.plan.plugin_files,
        "methods": [entry.typed for entry in results.plan.entries],
    } | _values(results)
    return with_paths(values, lambda path: to_relative_path(path, directory) if directory else path)


def as_command(results: Results, more: Sequence[str] = (), directory: Path | None = None) -> str:
    """Return the command for `results`, to be run in `directory`, or anywhere if that is None."""
    values = _describe_run(results, directory)
    words = ["workbench", "run"]
    for index, source in enumerate(values.pop("database")):
        if index:
            words.append("--with")
        words += [source.pop("path"), *_flags(source)]
    words += _flags(Part.of(results).nameable_recipe().changed())
    words += _flags({"plugin": values.pop("plugins"), "method": values.pop("methods")})
    return shell_command([*words, *_flags(values), *more])


def output_flags(charts: Sequence[str], focus: Focus, subjects: Sequence[str] = ()) -> list[str]:
    """The options with which `run` writes the same files again, into a folder beside these."""
    at = {"at_k": focus.k or (), "at_split": focus.repeat + 1}
    words = _flags({"out": "regenerated", "chart": ",".join(charts) or ()} | at)
    axes = ["--axes", *(str(axis + 1) for axis in focus.axes)]
    words += axes * (focus.axes != Focus().axes)
    words += ["--scatter", focus.layout] * (focus.layout != Focus().layout)
    words += ["--scatter-faces"] * focus.faces
    return words + _flags({"pick": [subjects[s] for s in focus.subjects if s < len(subjects)]})


def style_flags(results: Results, style: FigureStyle) -> list[str]:
    words = _flags(style.changed())
    for entry in results.plan.entries:
        for spelling, names in (("--name", style.names), ("--latex-name", style.latex_names)):
            if (name := names.get(entry.label, entry.label)) != entry.label:
                words += [spelling, entry.label if entry.method.feature_file else entry.typed, name]
    return words


def _call(function: str, positional: list[str], keywords: dict[str, Any]) -> str:
    arguments = [*positional, *(f"{name}={value!r}" for name, value in keywords.items())]
    line = f"workbench.{function}({', '.join(arguments)})"
    spread_out = "".join(f"    {argument},\n" for argument in arguments)
    return (
        line if len(line) <= 76 or function == "Source" else f"workbench.{function}(\n{spread_out})"
    )


def as_python(results: Results, directory: Path | None = None) -> str:
    """Return Python for `results`: a script for `directory`, or for anywhere if that is None."""
    keywords = _describe_run(results, directory)
    sources = []
    for source in keywords.pop("database"):
        path = repr(source.pop("path"))
        sources.append(_call("Source", [path], source) if source else path)
    methods = list(keywords.pop("methods"))
    if files := keywords.pop("plugins"):
        keywords["plugins"] = files
    loading = _call("load", sources, Part.of(results).nameable_recipe().changed())
    comparing = _call("compare", ["database", repr(methods)], keywords)
    header = "import workbench\n\n"
    if directory is not None:
        header = f"import os\nfrom pathlib import Path\n\n{header}os.chdir(Path(__file__).parent)\n"
    return (
        f"{header}database = {loading}\nresults = {comparing}\n"
        "for row in results.rows:\n    print(row)\n"
    )


def study_python(file: str) -> str:
    return (
        "from pathlib import Path\n\nimport workbench\n\n"
        f"study = workbench.run_study(Path(__file__).with_name({file!r}))\n"
        "for row in study.rows:\n    print(row)\n"
    )
