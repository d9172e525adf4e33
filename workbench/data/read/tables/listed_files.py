"""Finds the files that a list names, although it may have been written on another system."""

import os
from collections.abc import Sequence
from os.path import lexists
from pathlib import Path

from workbench.data.naming import folded, natural_key, shared_depth, some
from workbench.data.problems import AmbiguousError
from workbench.data.read.text import names_on_disk
from workbench.data.recipe import Source


class FilesNotFoundError(AmbiguousError):
    """Most of the files that a list names are in none of the directories tried."""


class Disk:
    """Looks up paths as Windows and macOS do: whatever their case, or the form of their accents."""

    def __init__(self, exact: bool) -> None:
        self._exact = exact
        self._listings: dict[Path, dict[str, str]] = {}

    def path(self, base: Path, name: str) -> str:
        """The file that a name means, from a folder. It need not exist."""
        if self._exact or lexists(base / name):
            return str(base / name)
        for part in Path(name).parts:
            if base not in self._listings:
                _, folders, files = next(os.walk(base), ("", [], []))
                text = names_on_disk(names := {*folders, *files})
                self._listings[base] = {folded(text.get(n, n)): n for n in sorted(names)}
            base /= part if lexists(base / part) else self._listings[base].get(folded(part), part)
        return str(base)


def find_base(path: Path, files: list[str], source: Source, disk: Disk) -> tuple[Path, int]:
    """The folder that the paths start from, and how many of their own leading folders to drop.

    Lists are often made elsewhere: in the folder above, or on another machine.
    """
    chains = [file.split("/") for file in dict.fromkeys(files)]
    probe = chains[:: max(1, len(chains) // 12)]
    shared = shared_depth(chain[:-1] for chain in chains)
    if source.image_folder:
        rings = [[Path(source.image_folder)]]
    else:
        below = _subfolders([path.parent])
        above = [[folder] for folder in path.parents[:3]]
        rings = [*above, below, _subfolders(below), _subfolders(path.parents[1:2])]
    for ring in rings:
        for dropped in range(shared + 1):
            tails = ["/".join(chain[dropped:]) for chain in probe]
            bases = [
                base
                for base in ring
                if sum(os.path.isfile(disk.path(base, tail)) for tail in tails) >= len(tails) / 2  # noqa: PTH113
            ]
            if len(bases) > 1:
                cause = f"The files of {path} are found in several folders. Name one"
                raise AmbiguousError(cause, "image_folder", map(str, bases))
            if bases and Path(tails[0]).is_absolute():
                return Path("/".join(chains[0][:shared]) + "/"), shared
            if bases:
                return bases[0], dropped
    cause = f"Most files that {path} lists ({some(files, 2)}) are not found. Name their folder"
    raise FilesNotFoundError(cause, "image_folder")


def _subfolders(folders: Sequence[Path]) -> list[Path]:
    found = [parent / name for parent in folders for name in next(os.walk(parent), ("", []))[1]]
    return sorted(found, key=lambda folder: natural_key(str(folder)))[:200]
