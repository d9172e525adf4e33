"""Digests of files' content, which is read again only if a file's metadata has changed."""

import hashlib
import os
from functools import lru_cache
from pathlib import Path

Inputs = tuple[tuple[str, str], ...]
"""The name and the digest of each file that a computation has read."""
FileSignature = tuple[int, int, int, int]
"""Inode, size, modification time and change time. Any write or replacement changes one."""


def get_signature(path: Path) -> FileSignature | None:
    """Return the signature of `path`, or None if it does not exist."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def compute_digest(*paths: Path) -> str:
    """Return 16 hex digits over the files' content, or a directory's names. Raises OSError."""
    return _compute_digest(tuple((path, get_signature(path)) for path in paths))


@lru_cache(maxsize=2**16)
def _compute_digest(versions: tuple[tuple[Path, FileSignature | None], ...]) -> str:
    digest = hashlib.sha256()
    for path, _ in versions:
        if path.is_dir():
            names = sorted(entry.name for entry in path.iterdir())
            digest.update(os.fsencode("/".join(names)))
        else:
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()[:16]
