"""A study's TOML file, as people type it. Its paths start from the file's own folder."""

import os
import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.experiment.study.document import (
    NAMES,
    OF_IMAGES,
    OF_SOURCE,
    OF_STUDY,
    Document,
    located,
    plan_options,
    refuse_misspelt,
    study_from,
)
from workbench.experiment.study.study import Study
from workbench.support.errors import InputError, UsageError
from workbench.support.options import Option, several

SUFFIX = ".toml"
MOST_BYTES = 10**7
_OF_ANY = (*OF_SOURCE[1:], *OF_IMAGES, *plan_options())
_OF_DATABASE = (OF_SOURCE[0], Option("name", str, ""), *_OF_ANY)
_PATHS = {each.name: each.choices for each in (*OF_SOURCE, *_OF_ANY) if each.kind is Path}
_FEATURES = re.compile(r"\bfeatures\s*=.*?(?=,\s*[\w-]+\s*=|$)", re.I)
_FILE = re.compile(r"[^=,\s][^=,]*\.(onnx|npz)(?=\s*(,|$))", re.I)
_WINDOWS_PATHS = "Put a path with backslashes in single quotes, as in 'C:\\faces'."


def is_study_file(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def normalize_key(key: str) -> str:
    return key.lower().strip("- ").replace("-", "_")


def _keys(table: Any) -> Document:
    """The table with its keys as the options spell them, whatever their case and dashes."""
    if not isinstance(table, dict):
        raise UsageError(f"A database is a [[database]] line with keys below it, not {table!r}.")
    spelt = {normalize_key(key): value for key, value in table.items()}
    if len(spelt) < len(table):
        raise UsageError("A key is given twice, in two spellings.")
    return spelt


def _value(option: Option, value: Any) -> Any:
    if option.name == "k" and isinstance(value, list):
        return ",".join(map(str, value))
    if isinstance(value, str) and option.kind is not tuple:
        return option.parse(value)
    if isinstance(value, list) and option.kind is not tuple and option.metavar != "WxH":
        raise UsageError(f"{option.name} takes one value, not a list.")
    if isinstance(value, dict) or (isinstance(value, bool) and option.kind is not bool):
        raise UsageError(f"{option.name} cannot be {value!r}.")
    return option.accept(value)


def _checked(table: Document, options: Iterable[Option], *tables: str) -> Document:
    """Every key known, and every value of its option's kind. `tables` are keys to leave alone."""
    known = {each.name: each for each in options}
    refuse_misspelt(table, [*known, *tables])
    return {key: v if key in tables else _value(known[key], v) for key, v in table.items()}


def _tables(value: Any, options: Iterable[Option], *tables: str) -> list[Document]:
    """One or several databases. A text stands for one with only its path."""
    listed, found = value if isinstance(value, list) else [value], []
    for number, each in enumerate(listed, 1):
        with located(f"Database {number}" * (len(listed) > 1)):
            table = _checked(
                _keys({"path": each} if isinstance(each, str) else each), options, *tables
            )
            if not table.get("path"):
                raise UsageError('It has no path, such as path = "sample".')
            if "with" in table:
                table["with"] = _tables(table["with"], OF_SOURCE)
            found.append(table)
    return found


def with_paths(table: Mapping[str, Any], change: Callable[[str], str]) -> Document:
    """The document with every path in it changed."""

    def in_method(text: str) -> str:
        return _FEATURES.sub(lambda setting: _FILE.sub(lambda f: change(f[0]), setting[0]), text)

    def changed(key: str, value: Any) -> Any:
        if key in ("database", "with"):
            return [with_paths(each, change) for each in value]
        if key in ("methods", "sweep"):
            return tuple(map(in_method, several(value)))
        if key in NAMES:
            return {in_method(method): name for method, name in value.items()}
        if key in ("ours", "baseline") and value:
            return in_method(value)
        if key == "plugins":
            return [change(file) for file in several(value)]
        return change(value) if value and key in _PATHS and value not in _PATHS[key] else value

    return {key: changed(key, value) for key, value in table.items()}


def existing(path: str, folder: Path = Path()) -> str:
    if any(character < " " for character in path):
        raise InputError(f"{path!r} is no path. {_WINDOWS_PATHS}")
    if not os.path.lexists(found := folder / Path(path.replace("\\", "/")).expanduser()):
        raise InputError(f"There is no file or folder {found}.")
    return str(found)


def parse_document(content: bytes) -> Document:
    """What a study file says, with its keys and values checked and its paths as they stand."""
    import tomllib

    from workbench.data.read.text import to_text

    try:
        top = _keys(tomllib.loads("\n".join(lines := to_text(content).splitlines())))
    except tomllib.TOMLDecodeError as error:
        number = re.search(r"line (\d+)", str(error))
        line = lines[int(number[1]) - 1 if number else -1][:100]
        advice = _WINDOWS_PATHS if "\\" in line else 'Text goes in straight quotes: k = "2-5".'
        raise InputError(f"{line!r} is not valid TOML. {error}. {advice}") from error
    except RecursionError:
        raise InputError("This is not a study file: its values are nested too deeply.") from None
    except ValueError as error:
        raise InputError(f"This is not a study file: {error}.") from error
    top = _checked(top, (*OF_STUDY, *_OF_ANY), "database", *NAMES)
    for key in (key for key in NAMES if key in top):
        if not isinstance(top[key], dict) or {type(name) for name in top[key].values()} - {str}:
            raise UsageError(f'Under [{key}], each line is a method and a text: nlda = "Ours".')
    if not top.get("database"):
        raise UsageError('It names no database. Add a line [[database]], and then path = "sample".')
    return top | {"database": _tables(top["database"], _OF_DATABASE, "with")}


def read_document(file: str | Path) -> Document:
    """The same from a file, whose paths must all exist. No plug-in is run yet."""
    path = Path(file).expanduser()
    if not path.is_file():
        raise InputError(f"There is no file {file}.")
    with located(str(file)):
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"A study file may have at most {MOST_BYTES // 10**6} MB.")
        document = parse_document(path.read_bytes())
        return with_paths(document, lambda each: existing(each, path.absolute().parent))


def read_study(file: str | Path, changes: Mapping[str, Any] = {}) -> Study:
    """The study in a file, whose plug-ins are run. `changes` hold over all that the file says."""
    document = read_document(file)
    own = [{k: v for k, v in each.items() if k not in changes} for each in document["database"]]
    merged = {key: document.get(key, {}) | changes.get(key, {}) for key in NAMES}
    merged["plugins"] = [*document.get("plugins", ()), *changes.get("plugins", ())]
    with located(str(file)):
        study = study_from({**document, **changes, **merged, "database": own})
    return replace(study, file=Path(file).expanduser().absolute())
