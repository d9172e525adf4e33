"""The grammar of the command line. Most flags come from the fields that declare them."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from workbench import __version__
from workbench.analysis.threshold import Caution
from workbench.data import STEP_OPTIONS, Recipe, Selection, Source
from workbench.experiment.conditions import Corruption
from workbench.experiment.presets import PRESETS, SOURCE_NAMES
from workbench.experiment.protocols import PROTOCOLS, protocol_options
from workbench.experiment.study.document import (
    NAMES,
    OF_IMAGES,
    OF_STUDY,
    PRESET,
    SWEEP,
    Document,
    plan_options,
)
from workbench.experiment.study.style import FigureStyle
from workbench.experiment.testing import Testing
from workbench.support.options import Option, flag, options_of

Parser = argparse.ArgumentParser


class _ForLastSource(argparse.Action):
    """An import option belongs to the database named last before it."""

    def __call__(self, parser: Parser, given: Any, value: Any, spelling: str | None = None) -> None:
        given.reading = [*given.reading, (len(given.others), self.dest, value)]


def _declared(parser: Parser, title: str, options: Iterable[Option], action: Any = "store") -> Any:
    group = parser.add_argument_group(title)
    for option in options:
        usual = option.usual or (option.default and option.format(option.default))
        help = (option.help + f" (default: {usual})" * bool(usual)).replace("%", "%%")
        details: dict[str, Any] = {"action": "append" if option.kind is tuple else action}
        if option.kind is bool:
            details = {"action": "store_true", "default": None}
        else:
            choices = option.choices if option.kind is str else ()
            details |= {"metavar": option.metavar or None, "choices": choices or None}
            details["type"] = option.kind if option.kind in (int, float) else str
        group.add_argument(flag(option.name), help=help, **details)
    return group


def values_of(options: Iterable[Option], given: argparse.Namespace) -> dict[str, Any]:
    """The values of those options that the user gave."""
    values = {option.name: getattr(given, option.name, None) for option in options}
    return {name: value for name, value in values.items() if value is not None}


def sources_of(given: argparse.Namespace, path: str) -> list[Document]:
    """This database and those mixed into it, each with its import options."""
    sources = [{"path": each} for each in (path, *given.others)]
    for number, name, value in given.reading:
        sources[number][name] = value
    return sources


def recipe_of(given: argparse.Namespace) -> Recipe:
    sources = (Source(**each) for each in sources_of(given, given.database))
    return Recipe.of(sources, values_of(OF_IMAGES, given))


def study_values(given: argparse.Namespace) -> Document:
    """What the flags say, under the keys of a study file."""
    values = values_of((*OF_STUDY, *OF_IMAGES, *plan_options()), given)
    return values | {key: dict(getattr(given, key)) for key in NAMES}


def _database(
    parser: Parser,
    what: str = "a folder, archive, list or array file, or 'sample'",
    nargs: str | None = None,
) -> None:
    parser.add_argument("database", metavar="DATABASE", help=what, nargs=nargs)
    parser.add_argument(
        "--with",
        dest="others",
        action="append",
        default=[],
        metavar="DATABASE",
        help="mix in another database; import options after it apply to it",
    )
    parser.set_defaults(reading=[])
    _declared(parser, "import options", options_of(Source), _ForLastSource)
    _declared(parser, "selection", options_of(Selection))
    _declared(parser, "preprocessing", STEP_OPTIONS)


def _plugins(parser: Parser) -> None:
    parser.add_argument(
        "--plugin",
        dest="plugins",
        action="append",
        default=[],
        metavar="FILE.py",
        help="run this file, and offer its classes as methods",
    )


def _methods(parser: Parser) -> None:
    parser.add_argument(
        "-m",
        "--method",
        dest="methods",
        action="append",
        metavar="METHOD[:key=value,...]",
        help="may be repeated (default: the paper's four); see `workbench methods`",
    )
    _plugins(parser)


def _json(parser: Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def _add_execution_options(parser: Parser) -> None:
    parser.add_argument(
        "--recompute", action="store_true", help="compute every trial again, and reuse none"
    )
    parser.add_argument(
        "--cluster",
        metavar="ADDRESS",
        help="run the trials on the workers of a Dask scheduler that you trust: tcp://HOST:PORT",
    )


def _output(parser: Parser, required: bool = False) -> None:
    output = parser.add_argument_group("output").add_argument
    output(
        "--out", type=Path, metavar="DIR", required=required, help="write tables and charts here"
    )
    output("--overwrite", action="store_true", help="replace an earlier export there")
    _declared(parser, "significance", options_of(Testing))
    figure = _declared(
        parser, "figures and tables", (PRESET, *options_of(FigureStyle))
    ).add_argument
    figure(
        "--chart",
        action="append",
        metavar="NAME",
        help="draw these charts, or 'all', which includes those with faces",
    )
    figure("--at-k", type=int, metavar="K", help="the k that charts of one k show")
    figure("--at-split", type=int, default=1, metavar="N", help="the split that they show")
    figure("--axes", type=int, nargs=2, default=(1, 2), metavar="N", help="of the scatter plots")
    figure(
        "--scatter",
        choices=("axes", "plane", "map"),
        default="axes",
        help="their layout: two axes, the plane that best separates some subjects, or t-SNE",
    )
    figure("--scatter-faces", action="store_true", help="draw faces in place of their dots")
    figure("--pick", action="append", default=[], metavar="SUBJECT", help="colour this subject")
    naming: dict[str, Any] = {"action": "append", "nargs": 2, "default": []}
    figure(
        "--name", dest="names", metavar=("METHOD", "TEXT"), help="what to call a method", **naming
    )
    help = "the same for LaTeX tables, where it is written as it is"
    figure("--latex-name", dest="latex_names", metavar=("METHOD", "LATEX"), help=help, **naming)


def _saved(parser: Parser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a saved experiment (.wbx)")
    parser.add_argument(
        "--database", action="append", default=[], metavar="PATH", help="where its images are now"
    )
    _plugins(parser)


def build_parser() -> Parser:
    parser = Parser(
        prog="workbench",
        description="Compare subspace methods of face recognition. With no command: the window.",
    )
    parser.add_argument("--version", action="version", version=f"%(prog)s {__version__}")
    commands = parser.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, help: str) -> Parser:
        return commands.add_parser(name, help=help, description=help, allow_abbrev=False)

    opening = command("open", "the window, on a database, a study or a saved experiment")
    _database(opening, "a database, 'sample', a study (.toml) or a saved experiment (.wbx)")
    _plugins(opening)

    info = command("info", "what a database holds, and what was skipped or changed")
    _database(info)
    _json(info)

    run = command("run", "compare methods on one database or several, or run a study file")
    _methods(run)
    _json(run)
    _add_execution_options(run)
    _declared(run, "protocol", protocol_options())
    _declared(run, "damage and sweeps", (*options_of(Corruption), SWEEP))
    _database(run, "folders, archives, lists or array files, or 'sample'; or one STUDY.toml", "+")
    _output(run)

    identify = command("identify", "who is in a photo, if anyone enrolled")
    _database(identify)
    identify.add_argument("photo", type=Path, metavar="PHOTO")
    identify.add_argument("--box", metavar="WxH+LEFT+TOP", help="the face's place in the photo")
    _declared(identify, "verdict", options_of(Caution))
    _methods(identify)
    _json(identify)

    reproduce = command("reproduce", "a published experiment; the paper's come with its figures")
    reproduce.add_argument("experiment", nargs="?", choices=tuple(PRESETS), default="orl")
    for name, title in SOURCE_NAMES.items():
        reproduce.add_argument(flag(name), metavar="PATH", help=f"your copy of {title}")
    reproduce.add_argument("--eyes", metavar="FILE", help="eye coordinates for FERET")
    _declared(
        reproduce,
        "protocol",
        (o for o in options_of(PROTOCOLS["random"]) if o.name not in ("k", "same_subjects")),
    )
    _json(reproduce)
    _add_execution_options(reproduce)
    _output(reproduce)

    resume = command("resume", "finish a stopped experiment, in its file")
    _saved(resume)
    _json(resume)
    _add_execution_options(resume)

    export = command("export", "everything for the paper, from a saved experiment")
    _saved(export)
    _output(export, required=True)

    command("methods", "list the methods and their settings")

    cache = command("cache", "where the cache is, and which databases it holds")
    cache.add_argument("--clear", action="store_true", help="delete all that it holds")
    return parser
