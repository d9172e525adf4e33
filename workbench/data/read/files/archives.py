"""The files in a zip or a tar archive, one after another. Nothing is extracted to disk."""

import json
import tarfile
import zipfile
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from typing import IO

from workbench.data.problems import MAX_FILES, MAX_MEMBER_BYTES, check_limit, reading
from workbench.data.read.files.containers import READING, StoredFile
from workbench.data.read.text import names_in_zip
from workbench.data.recipe import Source
from workbench.support.errors import InputError
from workbench.support.export_record import RECORD
from workbench.support.progress import Progress

_TARS = (".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")
ARCHIVE_SUFFIXES = (".zip", *_TARS)
_ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA)
_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_LOCKED, _UTF8 = 0x1, 0x800
"""Flags of a zip's member: it has a password, and its name is in UTF-8."""
MAX_UNPACKED_BYTES = 32 * 10**9


def is_archive(file: StoredFile, head: bytes) -> bool:
    """Whether a file, whose first 262 bytes are `head`, is an archive. Refuses kinds not read."""
    if head.startswith((b"Rar!", b"7z\xbc\xaf")):
        raise InputError(f"{file.name} is a RAR or 7z archive. Unpack it, and open the folder.")
    signatures = (*_ZIP_SIGNATURES, b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
    named = file.name.lower().endswith(ARCHIVE_SUFFIXES)
    return named or head.startswith(signatures) or head.endswith(b"ustar")


def in_archive(archive: StoredFile, source: Source, progress: Progress) -> Iterator[StoredFile]:
    """Every file in stored order, in one pass. A damaged archive is an error, wherever it is."""
    with reading(archive.name, "zip or tar archive"), archive.open() as file:
        is_zip = file.read(4) in _ZIP_SIGNATURES
        file.seek(0)
        if is_zip:
            yield from _in_zip(archive, file, source, progress)
        else:
            yield from _in_tar(archive, file, progress)


def _in_zip(
    archive: StoredFile, file: IO[bytes], source: Source, progress: Progress
) -> Iterator[StoredFile]:
    with zipfile.ZipFile(file) as packed:
        # The list of files has no checksum, and one wrong length hides all that come after it.
        if any(b"PK\x01\x02" in member.comment + member.extra for member in packed.infolist()):
            raise zipfile.BadZipFile("its list of files is broken")
        members = [member for member in packed.infolist() if not member.is_dir()]
        sizes = [member.file_size for member in members]
        _check_members(archive, len(members), sum(sizes), max(sizes, default=0))
        if any(m.flag_bits & _LOCKED or m.compress_type not in _ZIP_METHODS for m in members):
            locked = any(member.flag_bits & _LOCKED for member in members)
            cause = "needs a password" if locked else "is compressed in a way that is not read"
            raise InputError(f"{archive.name} {cause}. Unpack it, and open the folder.")
        unflagged = [member.orig_filename for member in members if not member.flag_bits & _UTF8]
        names = {} if source.read_as else names_in_zip(unflagged)
        exported = {
            member.filename.removesuffix(RECORD) + name
            for member in members
            if member.filename.endswith(RECORD)
            for name in json.loads(packed.read(member))
        }
        for done, member in enumerate(members):
            progress(READING, done, len(members))
            if member.filename not in exported:
                yield _member(names.get(member.orig_filename, member.filename), packed.read(member))


def _in_tar(archive: StoredFile, file: IO[bytes], progress: Progress) -> Iterator[StoredFile]:
    if not tarfile.is_tarfile(file):
        raise InputError(
            f"{archive.name} is no zip or tar archive, or is incomplete. "
            "If it is one packed file, unpack it."
        )
    with tarfile.open(fileobj=file, mode="r:*") as packed:
        for count, member in enumerate(packed, 1):
            progress(READING, file.tell() >> 10, archive.size >> 10)
            _check_members(archive, count, member.offset_data + member.size, member.size)
            if member.isfile() and (content := packed.extractfile(member)):
                yield _member(member.name, content.read())
            elif not member.isdir():
                yield StoredFile(member.name, problem="a link, which is not followed in an archive")
        # tarfile takes a missing or damaged header for the end, and stops before gzip's checksum.
        stream = packed.fileobj
        if stream.tell() < packed.offset + tarfile.BLOCKSIZE or any(stream.read(1 << 24)):
            raise EOFError("it does not end as an archive should")


def _member(name: str, data: bytes) -> StoredFile:
    parts = [part for part in name.replace("\\", "/").split("/") if part not in ("", ".", "..")]
    return StoredFile("/".join(parts), len(data), partial(BytesIO, data))


def _check_members(archive: StoredFile, count: int, total: int, largest: int) -> None:
    check_limit(archive.name, count, MAX_FILES, "files")
    check_limit(archive.name, total, MAX_UNPACKED_BYTES, "bytes unpacked")
    check_limit(archive.name, largest, MAX_MEMBER_BYTES, "bytes in one packed file")
