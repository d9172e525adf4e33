"""Paths for files that users share: they name no machine, and move with their directory."""

import os
import re
from pathlib import Path

_QUOTED_DIRECTORY = re.compile(r"""(?<=["'])(?:[A-Za-z]:)?[/\\][^"'\n]*[/\\]""")
_BARE_DIRECTORY = re.compile(r"""(?<![^\s(=])(?:[A-Za-z]:)?(?:[/\\][^\s/\\"']+)+[/\\]""")


def to_relative_path(path: str, base_directory: Path) -> str:
    """Return `path` as seen from `base_directory`, starting with `./` or `../`.

    A route from outside the home directory into it would spell out the user's name, so such a
    path starts with `~` instead.
    """
    absolute = Path(os.path.normpath(Path(path).expanduser().absolute()))
    target = absolute.parent.resolve() / absolute.name
    base, home = base_directory.resolve(), Path("~").expanduser().resolve()
    if target.is_relative_to(home) and not base.is_relative_to(home):
        return f"~/{target.relative_to(home).as_posix()}"
    if target.anchor != base.anchor:  # Windows has no relative path to another drive.
        return target.as_posix()
    relative = target.relative_to(base, walk_up=True)
    return relative.as_posix() if relative.parts[:1] == ("..",) else f"./{relative.as_posix()}"


def to_absolute_path(path: str, base_directory: Path) -> str:
    """Invert `to_relative_path`."""
    return os.path.normpath(base_directory.resolve() / Path(path).expanduser())


def strip_directories(text: str) -> str:
    """Reduce each absolute path in a message or a traceback to its last component."""
    return _BARE_DIRECTORY.sub("", _QUOTED_DIRECTORY.sub("", text))
