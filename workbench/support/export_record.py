"""The record that an export keeps of its own files, in a hidden folder beside them."""

import hashlib
import json
from pathlib import Path

HIDDEN = ".workbench-export"
RECORD = f"{HIDDEN}/files.json"

Record = dict[str, list[str]]
"""For each file's path within the folder, the digests of what exports have written there."""


def read_record(folder: Path) -> Record:
    """Empty for a folder that holds no export."""
    try:
        return dict(json.loads((folder / RECORD).read_bytes()))
    except OSError, ValueError, TypeError:
        return {}


def digest(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
