"""Keeps the results of slow work on disk, each under a digest of all that it was made from.

An entry never changes, so processes need no lock. One that is missing or damaged is made again,
and a disk that cannot be used costs only time.
"""

import errno
import hashlib
import json
import math
import os
import re
import shutil
import sys
import tempfile
import threading
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from workbench.support.arrays import Array
from workbench.support.errors import InputError, UsageError
from workbench.support.writing import cache_folder, make_private_directory, write_file

Owner = tuple[str, ...]
"""The paths of the database that an entry is made from."""

LIMIT = "WORKBENCH_CACHE_GB"
MANY_IMAGES = 500
"""Fewer are decoded and described so soon that their faces need not be left on the disk."""
MAY_CACHE = "may cache"
"""Gives the `Owner` of rows whose slow results may be cached. Timing a fit removes it."""
_USUAL_GB = "4"
_OURS = re.compile(r"[0-9a-f]{64}\.wbcache(\.\w+)?")
_OWNER_DIGITS, _OWNER_SUFFIX = 16, ".wbowner"
"""An entry's name starts with a digest of its owner, which also names a file of those paths."""
_LEAST_COUNTED = 2**16
"""Bytes. No entry counts for less, which bounds their number too."""
_ALIGNMENT = 16
_PACKAGE, _STARTED = Path(__file__).parents[1], time.time()
_room: dict[tuple[Path, int], int] = {}
"""What this process may write under a limit before it measures the folder again."""
_measuring = threading.Lock()


def remembered[Value](key: Iterable[object], compute: Callable[[], Value], owner: Owner) -> Value:
    """Return the cached value for `key`. On a cache miss, call `compute` and store its result.

    Args:
        key: Arrays, bytes, or values whose `repr` says all about them. The workbench's code, NumPy
            and Pillow are added to it.
        compute: Returns arrays and what JSON can hold.
        owner: The paths of the database. The entry is removed when one of them is deleted. With
            none, nothing could tell when to remove it, so nothing is stored.
    """
    limit, path = size_limit(), None
    with suppress(OSError, ValueError, RuntimeError):  # the last, if there is no home folder
        if limit and owner and (program := _program()):
            name = digest_of(owner)[:_OWNER_DIGITS] + digest_of([program, *key])[_OWNER_DIGITS:]
            path = make_private_directory(cache_folder()) / f"{name}.wbcache"
            return _read(path)
    value = compute()
    if path:
        with suppress(OSError, InputError):
            _write(path, value, limit, owner)
    return value


def _get_owner_file(entry: Path) -> Path:
    return entry.with_name(entry.name[:_OWNER_DIGITS] + _OWNER_SUFFIX)


def _read_owner(owner_file: Path) -> list[str]:
    """Return the paths in `owner_file`, or none if it is missing or any database is deleted."""
    with suppress(OSError, ValueError):
        paths = [Path(path) for path in json.loads(owner_file.read_bytes())]
        if all(path.is_file() or any(path.glob("[!.]*")) for path in paths):
            return list(map(str, paths))
    return []


def _list_files() -> list[Path]:
    """Return the cache's entries and owner files, and no other file of its directory."""
    with suppress(OSError, RuntimeError):
        paths = cache_folder().iterdir()
        return [
            path for path in paths if _OURS.fullmatch(path.name) or path.suffix == _OWNER_SUFFIX
        ]
    return []


def remove_orphaned_entries() -> None:
    """Remove the entries of each database that has been deleted, moved or emptied."""
    read_owner = cache(_read_owner)
    for path in _list_files():
        if not read_owner(_get_owner_file(path)):
            with suppress(OSError):
                path.unlink()


def clear_cache() -> str:
    """Remove every entry, and return a sentence that says so."""
    for path in _list_files():
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise InputError(f"Cannot delete {path}: {error.strerror}.") from error
    return f"Cleared the cache in {cache_folder()}."


def describe_cache() -> str:
    """Return the cache's directory and size, and a line for each database that it holds."""
    sizes = Counter[Path]()
    for path in _list_files():
        with suppress(OSError):
            sizes[_get_owner_file(path)] += path.stat().st_size
    lines = [f"{cache_folder()}: {sizes.total() / 1e6:,.1f} MB of {size_limit() / 1e6:,.0f} MB"]
    for owner_file, size in sizes.most_common():
        lines.append(f"{size / 1e6:10,.1f} MB  {' + '.join(_read_owner(owner_file))}")
    return "\n".join(lines)


def size_limit() -> int:
    """In bytes. 0 means that nothing is read or written."""
    text = os.environ.get(LIMIT) or _USUAL_GB
    with suppress(ValueError):
        if 0 <= (size := float(text) * 1e9) < math.inf:
            return int(size)
    raise UsageError(f"{LIMIT} is '{text}'. Set it to a number of gigabytes, or to 0 for no cache.")


@cache
def _program() -> str | None:
    """A digest of the running code, or None if its files have been changed since it started."""
    import PIL  # The sample does without it.

    files = [Path(sys.executable), *sorted(_PACKAGE.rglob("*.py"))]  # A frozen build is the first.
    digest = digest_of([np.__version__, PIL.__version__, *map(Path.read_bytes, files)])
    return digest if all(file.stat().st_mtime <= _STARTED for file in files) else None


def _bytes(array: Array) -> Array:
    return np.ascontiguousarray(array).reshape(-1).view(np.uint8)


def digest_of(parts: Iterable[object]) -> str:
    """Stands for these parts in a key, where many keys have the same large ones."""
    digest = hashlib.sha256()
    for part in parts:
        array = np.frombuffer(part, np.uint8) if isinstance(part, bytes) else part
        if isinstance(array, np.ndarray):
            digest.update(f"{array.dtype}{array.shape}\0".encode())
            digest.update(_bytes(array).data)
        else:
            digest.update(f"{part!a}\0".encode())
    return digest.hexdigest()


def _write(path: Path, value: object, limit: int, owner: Owner) -> None:
    """The arrays, JSON that refers to them, where that starts, and a checksum with the name."""
    pieces: list[Any] = []
    size = 0

    def place(array: Array) -> dict[str, Any]:
        nonlocal size
        start, padding = size, bytes(-array.nbytes % _ALIGNMENT)
        pieces.extend([_bytes(array), padding])
        size += array.nbytes + len(padding)
        return {"start": start, "dtype": array.dtype.str, "shape": array.shape}

    text = json.dumps(value, default=place).encode()
    pieces += [text, size.to_bytes(8)]
    if not _make_room(path.parent, size + len(text) + 12, limit):
        return
    if not (owner_file := _get_owner_file(path)).exists():
        write_file(owner_file, json.dumps(owner).encode(), private=True)
    handle, draft = tempfile.mkstemp(prefix=f"{path.name}.", dir=path.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            checksum = zlib.crc32(path.name.encode())
            for piece in pieces:
                checksum = zlib.crc32(piece, checksum)
                file.write(piece)
            file.write(checksum.to_bytes(4))
        Path(draft).replace(path)
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):  # The user's results need the room more.
            _trim(_entries(path.parent), 0)
        raise
    finally:
        Path(draft).unlink(missing_ok=True)


def _read(path: Path) -> Any:
    content = np.fromfile(path, np.uint8)
    if zlib.crc32(content[:-4].data, zlib.crc32(path.name.encode())).to_bytes(4) != bytes(
        content[-4:]
    ):
        raise ValueError(f"{path} is damaged")
    with suppress(OSError):
        os.utime(path)  # Those used last are kept longest.

    def array(place: dict[str, Any]) -> Array:
        found = np.frombuffer(content, place["dtype"], math.prod(place["shape"]), place["start"])
        return found.reshape(place["shape"])

    return json.loads(bytes(content[int.from_bytes(content[-12:-4]) : -12]), object_hook=array)


def _make_room(folder: Path, size: int, limit: int) -> bool:
    """Whether an entry may be written. The cache takes at most half of the disk's free room."""
    size, key = max(size, _LEAST_COUNTED), (folder, limit)
    with _measuring:
        if _room.get(key, 0) < size:
            entries = _entries(folder)
            used = sum(size for _, size, _ in entries)
            most = min(limit, (used + shutil.disk_usage(folder).free) // 2)
            if size > most // 2:
                return False
            _room[key] = size + most // 50
            _trim(entries, most - _room[key])
        _room[key] -= size
    return True


def _entries(folder: Path) -> list[tuple[int, int, Path]]:
    """When each was last used, its size and its path. Drafts that a crash has left count too."""
    entries = []
    for path in folder.iterdir():
        with suppress(FileNotFoundError):
            if _OURS.fullmatch(path.name):
                found = path.stat()
                entries.append((found.st_mtime_ns, max(found.st_size, _LEAST_COUNTED), path))
    return entries


def _trim(entries: list[tuple[int, int, Path]], room: int) -> None:
    for _, size, path in sorted(entries, reverse=True):
        if (room := room - size) < 0:
            path.unlink(missing_ok=True)
