"""Writes a study as TOML. Over an existing file, it keeps that file's comments and layout."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import AoT, Array, Comment, Item, Table

from workbench.data.read.text import to_text
from workbench.experiment.study.document import NAMES, Document, document_of
from workbench.experiment.study.study import Study
from workbench.experiment.study.study_file import normalize_key, with_paths
from workbench.support.portable_paths import to_relative_path
from workbench.support.writing import write_file


def format_study(study: Study, directory: Path, existing_text: str = "") -> str:
    """Return `study` as TOML for a file in `directory`, as an edit of any `existing_text`."""
    values = with_paths(document_of(study), lambda path: to_relative_path(path, directory))
    try:
        document = tomlkit.parse(existing_text)
        comments = list(_find_comments(document))
    except TOMLKitError, RecursionError:
        document = tomlkit.document()
        comments = [line[line.index("#") :] for line in existing_text.splitlines() if "#" in line]
    _hoist_shared_values(values, {normalize_key(key) for key in document})
    _update_table(document, values)
    text = tomlkit.dumps(document).rstrip("\n")
    orphaned = [comment for comment in comments if comment not in text]
    return "\n".join([text, "", *orphaned]).rstrip("\n") + "\n"


def save_study_file(study: Study, file: Path) -> None:
    existing_text = to_text(file.read_bytes()) if file.is_file() else ""
    text = format_study(study, file.parent, "\n".join(existing_text.splitlines()) + "\n")
    write_file(file, text.lstrip("\n").encode(errors="backslashreplace"), durable=True)


def _find_comments(item: Any) -> Iterator[str]:
    """Yield every comment in `item`, a document or a part of one."""
    if isinstance(item, Item) and hasattr(item, "_trivia") and item.trivia.comment:
        yield item.trivia.comment
    children: list[Any]
    if isinstance(item, Array):  # tomlkit has no public access to the comments between values.
        children = [each for each in item._iter_items() if isinstance(each, Comment)]
    elif isinstance(item, AoT):
        children = list(item.body)
    else:
        container = item.value if isinstance(item, Table) else item
        children = [child for _, child in getattr(container, "body", ())]
    for child in children:
        yield from _find_comments(child)


def _hoist_shared_values(values: Document, top_level_keys: set[str]) -> None:
    """Move a value that all databases share to the top, if the existing file has it there."""
    databases = values["database"]
    for key in top_level_keys & databases[0].keys() - {"path", "name", "with"}:
        if all(database.get(key) == databases[0][key] for database in databases):
            values[key] = databases[0][key]
            for database in databases:
                del database[key]


def _update_table(table: Any, values: Document, keys_are_options: bool = True) -> None:
    """Make `table` hold exactly `values`, and leave the lines of unchanged values as they are."""
    spellings = {normalize_key(key) if keys_are_options else key: key for key in table}
    for name in spellings.keys() - values.keys():
        del table[spellings[name]]
    for name, value in values.items():
        key = spellings.get(name, name)
        existing = table.get(key)
        if name in NAMES and isinstance(existing, Table):
            _update_table(existing, value, keys_are_options=False)
        elif name in ("database", "with") and isinstance(existing, AoT):
            del existing[len(value) :]
            for existing_table, table_values in zip(existing, value, strict=False):
                _update_table(existing_table, table_values)
            existing.extend(value[len(existing) :])
        elif isinstance(value, tuple | list) and isinstance(existing, Array):
            _update_array(existing, list(value))
        elif existing != value:
            table[key] = list(value) if isinstance(value, tuple) else value


def _update_array(array: Array, values: list[Any]) -> None:
    for index in reversed(range(len(array))):
        if array[index] not in values:
            del array[index]
    for index, value in enumerate(values):
        if index == len(array) or array[index] != value:
            array.insert(index, value)
    for index in reversed(range(len(values), len(array))):
        del array[index]
