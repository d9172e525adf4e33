"""Writing files so that nothing is lost."""

import os
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from pathlib import Path

from workbench.support.errors import InputError
from workbench.support.options import worded


def write_file(path: Path, content: bytes, durable: bool = False, private: bool = False) -> None:
    """Replace `path` atomically. An existing file's permissions are kept.

    Args:
        path: The file to write.
        content: Its bytes.
        durable: Whether the file must be on the disk before it replaces the old one.
        private: Whether only the user may read it.
    """
    path = path.resolve()
    draft = path.with_name(f".{os.urandom(6).hex()}.part")
    mode = 0o600 if private or path.exists() else 0o666
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with open(draft, "xb", opener=partial(os.open, mode=mode)) as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if not private:
            copy_permissions(path, draft)
        draft.replace(path)
        if durable:
            sync_directory(path.parent)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def copy_permissions(source: Path, target: Path) -> None:
    """Give `target` the mode and group of `source`, if that exists and the file system has them."""
    with suppress(OSError):
        status = source.stat()
        target.chmod(status.st_mode & 0o707)
        if status.st_gid != target.stat().st_gid:
            os.chown(target, -1, status.st_gid)  # If this fails, no other group gets access.
        target.chmod(status.st_mode & 0o777)


def sync_directory(directory: Path) -> None:
    """Put the renames in `directory` on the disk. Windows and some file systems cannot."""
    with suppress(OSError):
        descriptor = os.open(directory, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def make_private_directory(directory: Path) -> Path:
    """Create `directory` for the user alone. Raise PermissionError if others could read it."""
    directory.mkdir(0o700, parents=True, exist_ok=True)
    if os.name != "nt":  # There, a user's own directories are private already.
        if directory.stat().st_mode & 0o77:
            directory.chmod(0o700)
        status = directory.stat()
        if status.st_mode & 0o77 or status.st_uid != os.getuid():
            raise PermissionError(directory)
    return directory


class WouldOverwriteError(InputError):
    """Some of the files to be written exist."""

    def __init__(self, files: str) -> None:
        insist = worded(", or add --overwrite", "")
        super().__init__(f"{files} would be overwritten. Choose another place{insist}.")
        self.files = files


def refuse_existing(paths: Iterable[Path]) -> None:
    existing = [path for path in paths if path.exists()]
    if existing:
        more = f" and {len(existing) - 1} more" if len(existing) > 1 else ""
        raise WouldOverwriteError(f"{existing[0]}{more}")


def state_folder() -> Path:
    """Where unsaved results and the window's preferences are kept."""
    from platformdirs import user_state_path

    chosen = os.environ.get("WORKBENCH_STATE")
    return Path(chosen) if chosen else user_state_path("nullspace-workbench", appauthor=False)


def cache_folder() -> Path:
    """Where the results of slow work are kept."""
    from platformdirs import user_cache_path

    chosen = os.environ.get("WORKBENCH_STATE")
    return Path(chosen, "cache") if chosen else user_cache_path("nullspace-workbench", False)
