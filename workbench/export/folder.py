"""An output folder that is changed all at once or not at all, and loses nothing of the user's.

An export records its files, with their digests, in a hidden folder beside them. Only those files
are ever removed. The new ones are written there first, and then swapped in.
"""

import json
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from workbench.export.layout import EXPERIMENT
from workbench.support.errors import InputError
from workbench.support.export_record import HIDDEN, RECORD, Record, digest, read_record
from workbench.support.writing import (
    copy_permissions,
    make_private_directory,
    sync_directory,
    write_file,
)


class ExportFolder:
    """Use it only within `locked`. Files are named by their paths within it."""

    def __init__(self, path: Path) -> None:
        self.path, self._hidden = path, path / HIDDEN

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other export out. The system lifts the lock however this process ends."""
        from filelock import FileLock, Timeout

        try:
            self._hidden.mkdir(parents=True, exist_ok=True)
            with FileLock(self._hidden / "lock", timeout=0):
                yield
        except Timeout:
            raise InputError(
                f"Another run or export is writing to {self.path}. Wait, or choose another folder."
            ) from None
        except OSError as error:
            place = error.filename or self.path
            raise InputError(f"Cannot write {place}: {error.strerror or error}.") from error

    def own_files(self) -> set[str]:
        """Those that an export wrote, and that nobody has changed since."""
        found = ((name, self.path / name, d) for name, d in read_record(self.path).items())
        return {
            name
            for name, file, digests in found
            if file.is_file()
            and file.resolve().is_relative_to(self.path.resolve())
            and digest(file) in digests
        }

    def holds(self, job: str) -> bool:
        """Whether the last export that began to swap its files in was this one."""
        return (self._hidden / f"job-{job}").exists()

    def is_whole(self) -> bool:
        """Whether that export ended, and its files are still as it left them."""
        record = read_record(self.path)
        return all(len(digests) == 1 for digests in record.values()) and self.own_files() == set(
            record
        )

    def publish(
        self, job: str, files: Mapping[str, bytes], expendable: Iterable[str]
    ) -> Path | None:
        """Put the files in place, and remove the expendable ones.

        Any other file in the way is moved to a folder, which is returned. On any failure the
        folder is left as it was.
        """
        new, old = self._hidden / "new", self._hidden / "old"
        kept = (
            self._hidden
            / "replaced"
            / f"{time.strftime('%Y-%m-%d %H.%M.%S')} {os.urandom(2).hex()}"
        )
        shutil.rmtree(new, ignore_errors=True)
        with suppress(PermissionError):  # Some file systems have no permissions.
            make_private_directory(new)
        for name, content in files.items():
            (new / name).parent.mkdir(parents=True, exist_ok=True)
            if name == EXPERIMENT:  # The other files can be made again from this one.
                write_file(new / name, content, durable=True)
            else:
                (new / name).write_bytes(content)
            copy_permissions(self.path / name, new / name)
        before, after = read_record(self.path), {name: [digest(new / name)] for name in files}
        aside = dict.fromkeys(files, kept) | dict.fromkeys(expendable, old)
        with ExitStack() as undo:
            # Until the swap ends, both exports' files count as recorded: a kill may leave either.
            self._record({n: before.get(n, []) + after.get(n, []) + [""] for n in before | after})
            undo.callback(self._record, before)
            (new / f"job-{job}").touch()
            moves = [(marker, old / marker.name) for marker in self._hidden.glob("job-*")]
            moves.append((new / f"job-{job}", self._hidden / f"job-{job}"))
            moves += [
                (self.path / n, to / n) for n, to in aside.items() if os.path.lexists(self.path / n)
            ]
            moves += [(new / name, self.path / name) for name in files]
            for source, target in moves:
                target.parent.mkdir(parents=True, exist_ok=True)
                source.replace(target)
                undo.callback(target.replace, source)
            sync_directory(self.path)
            self._record(after)
            undo.pop_all()
        for folder in sorted(
            {above for name in aside for above in Path(name).parents[:-1]}, reverse=True
        ):
            with suppress(OSError):  # it is not empty
                (self.path / folder).rmdir()
        for scratch in (new, old):
            shutil.rmtree(scratch, ignore_errors=True)
        return kept if kept.exists() else None

    def _record(self, record: Record) -> None:
        write_file(self.path / RECORD, json.dumps(record, indent=0).encode())
