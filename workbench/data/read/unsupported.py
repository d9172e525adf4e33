"""Files that users bring but that are no database. Each is named, with advice."""

import re
from collections.abc import Collection, Sequence
from pathlib import PurePath

from workbench.data.read.files.containers import StoredFile
from workbench.support.errors import InputError
from workbench.support.options import mention

_PICKLE_SUFFIXES = (".pkl", ".pickle", ".pkz", ".pt", ".pth", ".joblib")
_PICKLE_START = re.compile(rb"\x80[\x02-\x05]")
_LFW_PAIRS = re.compile(rb"\s*\d+([ \t,]+\d+)?\s*(\n[^\s\d,]+[ \t,]+\d+[ \t,]+\d+,?\s*){3}")
_YOLO_BOX = re.compile(rb"\d+( +[01](\.\d+)?(e-\d+)?){4}\s*$", re.M)
_YOLO_ADVICE = "Cut each box out, save the crops in one folder per class, and open that."


def validate_file_kind(file: StoredFile, head: bytes) -> None:
    """Refuse a pickle, LFW's pairs or YOLO's boxes. `head` is the start of `file`."""
    path = PurePath(file.name.lower().removesuffix(".gz"))
    if path.suffix in _PICKLE_SUFFIXES or _PICKLE_START.match(head):
        raise InputError(
            f"{file.name} is a pickle, which is never loaded because it can run code. If you trust "
            "it, load it in Python, save it with np.savez('data.npz', X=images, y=labels), and "
            "open that."
        )
    if "pairs" in path.name and _LFW_PAIRS.match(head):
        raise InputError(
            f"{file.name} lists LFW's pairs for verification, and the workbench identifies. Open "
            f"LFW's folder of images instead, with {mention('min_images')} 10."
        )
    if "labels" in path.parts[-3:-1] and _YOLO_BOX.match(head):
        raise InputError(f"{file.name} holds YOLO labels: boxes within one image. {_YOLO_ADVICE}")


def validate_not_yolo(names: Collection[str], others: Sequence[StoredFile], path: str) -> None:
    """Refuse images called `names` if most have a text file of boxes among the `others`."""
    stems = {PurePath(name).stem for name in names}
    paired = [
        file for file in others if file.suffix == ".txt" and PurePath(file.name).stem in stems
    ]
    if len(paired) > len(names) / 2:
        with max(paired, key=lambda file: file.size).open() as content:
            if _YOLO_BOX.match(content.readline(200)):
                raise InputError(
                    f"{path} has YOLO labels: boxes within each image. {_YOLO_ADVICE} If the file "
                    f"names tell the subjects, give {mention('subject_rule')} instead."
                )
