"""The user's own features: a network or its embeddings, known by the digest of the file."""

import mmap
import os
import re
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from workbench.support.errors import UndefinedError, UsageError
from workbench.support.file_digest import FileSignature, compute_digest, get_signature

NETWORK, EMBEDDINGS = ".onnx", ".npz"
_TEXT = re.compile(r"(.*\.(?:onnx|npz))(?:#([0-9a-f]{16}))?", re.I | re.S)
_EXTERNAL_LOCATION = re.compile(rb"\x0a\x08location\x12([\x80-\xff]?[\x00-\x7f])")
"""In protobuf's encoding: a tensor's `external_data` key "location", and the length of its value.
ONNX Runtime opens these files itself, and does not tell which they are."""


class FeatureFile(NamedTuple):
    path: Path
    digest: str

    def __str__(self) -> str:
        """The form in which a setting keeps it, so that saved results do without the file."""
        return f"{self.path}#{self.digest}"

    @property
    def is_network(self) -> bool:
        return self.path.suffix.lower() == NETWORK

    def unchanged(self) -> Path:
        """The path, if the file is still the one that was chosen."""
        if not self.path.is_file():
            raise UndefinedError(f"Its features came from {self.path}, which is gone.")
        if _digest(self.path) != self.digest:
            raise UndefinedError(f"{self.path} has changed since it was chosen. Choose it again.")
        return self.path


def feature_file(features: object) -> FeatureFile | None:
    """The file that a value of `features` names, if any. With no digest, it is read for one."""
    if not (parts := _TEXT.fullmatch(str(features))):
        return None
    if parts[2]:
        return FeatureFile(Path(parts[1]), parts[2])
    path = Path(parts[1]).expanduser().absolute()
    try:
        return FeatureFile(path, _digest(path))
    except OSError as error:
        raise UsageError(
            f"features names {path}, which cannot be read: {error.strerror}."
        ) from None


def _digest(path: Path) -> str:
    return compute_digest(path, *_find_weight_files(path, get_signature(path)))


@lru_cache(maxsize=64)
def _find_weight_files(path: Path, signature: FileSignature | None) -> list[Path]:
    """Return the files beside an ONNX model that hold its weights. `signature` keys the cache."""
    if path.suffix.lower() != NETWORK or not path.stat().st_size:
        return []
    names = set()
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as model:
        for location in _EXTERNAL_LOCATION.finditer(model):
            length = sum((byte & 0x7F) << (7 * index) for index, byte in enumerate(location[1]))
            names.add(os.fsdecode(model[location.end() : location.end() + length]))
    return [path.parent / name for name in sorted(names) if (path.parent / name).is_file()]
