"""Bytes to text, for tables and for file names whose encoding nothing states."""

import os
import re
from collections.abc import Collection, Iterable

_NOT_UTF8 = re.compile(r"[\udc80-\udcff]")


def to_text(data: bytes) -> str:
    """Decode `data` in the encoding that chardet finds. Raises ValueError if it is no text."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1)["encoding"]
    if not encoding:
        raise ValueError("it is no text")
    return data.decode(encoding)


def names_on_disk(paths: Collection[str]) -> dict[str, str]:
    """Proper text for the paths that are not UTF-8, such as those with a folder in Latin-1."""
    odd = {path: path.split("/") for path in paths if _NOT_UTF8.search(path)}
    parts = {part for each in odd.values() for part in each if _NOT_UTF8.search(part)}
    text = _decode_together({part: os.fsencode(part) for part in parts})
    renamed = {path: "/".join(text.get(part, part) for part in odd[path]) for path in odd}
    return {path: new for path, new in renamed.items() if new not in paths}


def names_in_zip(names: Iterable[str]) -> dict[str, str]:
    """Proper text for the names that `zipfile` has read as code page 437, for want of a flag."""
    return _decode_together({name: name.encode("cp437") for name in names if not name.isascii()})


def _decode_together(names: dict[str, bytes]) -> dict[str, str]:
    """Decode `names` in one call, since they share an encoding and each alone is too short."""
    keys = sorted(names)
    lines = to_text(b"\n".join(names[key] for key in keys)).split("\n") if keys else []
    return dict(zip(keys, lines, strict=True))
