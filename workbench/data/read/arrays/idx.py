"""MNIST's IDX format: a file of images and a file of labels, each perhaps gzipped."""

import gzip
import re
from collections.abc import Iterable
from math import prod
from pathlib import PurePath

import numpy as np

from workbench.data.problems import MAX_BYTES, check_limit, reading
from workbench.data.read.files.containers import StoredFile
from workbench.support.arrays import Array

_NAME = re.compile(r"(.*?)[-_.]?(images|labels)[-_.]idx[0-9][-_.]\w+(\.gz)?", re.I)
_DTYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def get_idx_prefix(file: StoredFile) -> str | None:
    """Return `train` for `train-images-idx3-ubyte.gz`, or None if `file` is not named as IDX."""
    found = _NAME.fullmatch(PurePath(file.name).name)
    return found[1] if found else None


def read_idx_files(files: Iterable[StoredFile]) -> dict[str, Array]:
    """Return the array of each of `files`, under a name such as `train images`."""
    arrays = {}
    for file in files:
        if found := _NAME.fullmatch(PurePath(file.name).name):
            arrays[f"{found[1].replace('t10k', 'test')} {found[2]}".strip()] = _read_array(file)
    return arrays


def _read_array(file: StoredFile) -> Array:
    with reading(file.name, "IDX file"), file.open() as raw:
        is_gzipped = raw.read(2) == b"\x1f\x8b"
        raw.seek(0)
        stream = gzip.GzipFile(fileobj=raw) if is_gzipped else raw
        _, _, type_code, axis_count = stream.read(4)
        dtype = np.dtype(_DTYPES[type_code])
        shape = np.frombuffer(stream.read(4 * axis_count), ">u4").tolist()
        size = prod(shape) * dtype.itemsize
        check_limit(file.name, size, MAX_BYTES, "bytes in memory")
        if len(content := stream.read(size)) < size:
            raise EOFError(f"it has {len(content):,} of {size:,} bytes")
        return np.frombuffer(content, dtype).reshape(shape).astype(dtype.newbyteorder("="))
