"""Saved experiments: a zip of JSON and plain arrays, with no pickles and no face images.

docs/saved-experiments.md describes the format.
"""

import io
import json
import os
import platform
import sys
import time
import zipfile
from functools import partial
from pathlib import Path

import numpy as np

from workbench import __version__
from workbench.experiment.results import Results
from workbench.experiment.storage.format_1 import to_format_2
from workbench.experiment.storage.paths import map_paths
from workbench.experiment.storage.records import ARRAYS, part_from, part_record
from workbench.experiment.study.study import Study
from workbench.experiment.study.style import FigureStyle
from workbench.support.errors import InputError
from workbench.support.portable_paths import to_absolute_path, to_relative_path
from workbench.support.writing import copy_permissions, write_file

FORMAT = 3
SUFFIX = ".wbx"
MOST_BYTES = 2 * 10**9


def is_saved_experiment(path: str | Path) -> bool:
    return Path(path).suffix.lower() == SUFFIX


def versions() -> dict[str, str]:
    found = {"workbench": __version__, "python": platform.python_version(), "numpy": np.__version__}
    if "PIL" in sys.modules:
        found["pillow"] = sys.modules["PIL"].__version__
    return found


def pack(study: Study, directory: Path) -> bytes:
    """Return the content of a .wbx file that will be in `directory`."""
    to_relative = partial(to_relative_path, base_directory=directory)
    records, arrays = zip(*map(part_record, study.parts), strict=True)
    document = {
        "format": FORMAT,
        "versions": dict(next((r.versions for r in study if r.versions), versions())),
        "style": vars(study.style),
        "databases": [map_paths(record, to_relative) for record in records],
    }
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
        zipped.writestr("experiment.json", json.dumps(document, default=np.generic.item))
        for number, own in enumerate(arrays, 1):
            for name, array in zip(ARRAYS, own, strict=False):
                np.save(buffer := io.BytesIO(), array, allow_pickle=False)
                zipped.writestr(f"{number}/{name}", buffer.getvalue())
    return file.getvalue()


def save(results: Results | Study, path: str | Path) -> None:
    """Save an experiment. Whatever goes wrong, a file that is already there stays whole.

    Args:
        results: Of a run or a study, finished or not.
        path: The file to write, which should end in .wbx.
    """
    write_file(Path(path), pack(Study.of(results), Path(path).resolve().parent), durable=True)


def read(path: str | Path) -> Study:
    """A saved experiment, with no database and no plug-in loaded."""
    if not Path(path).is_file():
        raise InputError(f"There is no file {path}.")
    try:
        with zipfile.ZipFile(path) as zipped:
            if sum(member.file_size for member in zipped.infolist()) > MOST_BYTES:
                raise InputError(f"{path} unpacks to over {MOST_BYTES // 10**9} GB, the limit.")
            document = json.loads(zipped.read("experiment.json"))
            if document["format"] > FORMAT:
                raise InputError(
                    f"{path} is in format {document['format']}, from a newer workbench. This one "
                    f"reads up to format {FORMAT}: upgrade it to open the file."
                )
            if document["format"] >= 3:
                to_absolute = partial(to_absolute_path, base_directory=Path(path).resolve().parent)
                document["databases"] = [map_paths(r, to_absolute) for r in document["databases"]]
            old, parts = document["format"] == 1, []
            document = to_format_2(document) if old else document
            for number, record in enumerate(document["databases"], 1):
                names = [n if old else f"{number}/{n}" for n in ARRAYS if "images" in record]
                names = [name for name in names if name in zipped.namelist()]  # format 1: no scores
                arrays = [np.load(io.BytesIO(zipped.read(n)), allow_pickle=False) for n in names]
                parts.append(part_from(record, arrays, dict(document["versions"])))
        first, *others = parts
        return Study((first, *others), FigureStyle(**document["style"]))
    except InputError:
        raise
    except Exception as error:  # zip, JSON and NumPy each have their own ways to say "damaged"
        raise InputError(f"{path} is damaged, or is not a saved experiment ({error}).") from error


def back_up(path: Path) -> Path:
    """Copy the saved experiment at `path` to a new file beside it, and return that."""
    moment = time.strftime("%Y-%m-%d-%H%M%S")
    backup = path.with_name(f"{path.stem}-before-{moment}-{os.urandom(2).hex()}{SUFFIX}")
    write_file(backup, path.read_bytes(), durable=True, private=True)
    copy_permissions(path, backup)
    return backup
