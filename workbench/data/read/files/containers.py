"""One file, wherever it is stored, and the files of a folder or a list one after another."""

import os
import stat
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import IO

from workbench.data.naming import has_image_suffix
from workbench.data.problems import MAX_FILES, MAX_IMAGES, check_limit
from workbench.data.read.text import names_on_disk
from workbench.data.recipe import Source
from workbench.support.export_record import HIDDEN, read_record
from workbench.support.progress import Progress

READING = "Reading the images"


@dataclass(frozen=True)
class StoredFile:
    """One file, on disk or in an archive."""

    name: str
    """Its path within the container, with forward slashes."""
    size: int = 0
    open: Callable[[], IO[bytes]] = BytesIO
    problem: str | None = None
    """Why it is not to be read, where that is known already."""

    @classmethod
    def on_disk(cls, path: str, name: str = "") -> StoredFile:
        """The file at a path, which need not exist."""
        # Not pathlib, which takes longer over a small image than decoding it does.
        with suppress(OSError, ValueError):
            if stat.S_ISREG((found := os.stat(path)).st_mode):  # noqa: PTH116
                return cls(name or path, found.st_size, lambda: open(path, "rb"))  # noqa: PTH123
        return cls(name or path, problem="there is no such file")

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name)[1].lower()  # noqa: PTH122


def on_disk(label: str, paths: Mapping[str, str], progress: Progress) -> Iterator[StoredFile]:
    """The files at these paths, each under its name."""
    check_limit(label, sum(map(has_image_suffix, paths)), MAX_IMAGES, "images")
    for done, name in enumerate(paths):
        if done % 16 == 0:
            progress(READING, done, len(paths))
        yield StoredFile.on_disk(paths[name], name)


def in_folder(root: Path, source: Source, progress: Progress) -> Iterator[StoredFile]:
    """Every file at any depth, except exports. A link to a folder above is not followed."""
    paths: dict[str, str] = {}
    exported: set[str] = set()
    pending = [(root, "", frozenset[Path]())]
    while pending:
        folder, prefix, above = pending.pop()
        progress("Listing the files", 0, 0)
        check_limit(str(root), len(paths) + len(pending), MAX_FILES, "files or more")
        try:
            children = list(os.scandir(folder))
        except OSError as error:
            yield StoredFile(prefix or ".", problem=f"the folder cannot be read: {error.strerror}")
            continue
        for child in children:
            name = prefix + child.name
            if not os.path.isdir(child.path):  # noqa: PTH112
                paths[name] = child.path
            elif child.name == HIDDEN:
                exported.update(prefix + file for file in read_record(folder))
                yield StoredFile(prefix or ".", problem="the files of an export by the workbench")
            elif child.name.startswith("."):
                yield StoredFile(name, problem="a hidden folder")
            elif (real := Path(child.path).resolve()) != folder and real not in above:
                pending.append((real, f"{name}/", above | {folder}))
    names = {} if source.read_as else names_on_disk(paths)
    kept = {names.get(name, name): path for name, path in paths.items() if name not in exported}
    yield from on_disk(str(root), kept, progress)
