"""Tables of eye coordinates."""

import re
from pathlib import Path
from statistics import median

from workbench.data.naming import bare_name, has_image_suffix, some, words
from workbench.data.problems import reading
from workbench.data.read.files.archives import ARCHIVE_SUFFIXES, in_archive
from workbench.data.read.files.containers import StoredFile, in_folder
from workbench.data.read.tables.name_index import NameIndex
from workbench.data.read.tables.table import NUMBER, as_path, parse_number, read_table
from workbench.data.recipe import Source
from workbench.images.geometry import UnusableImage
from workbench.support.errors import InputError
from workbench.support.progress import silent

_X = "([lr]e?|left|right|.*eye)?(x|col|column)|x[lr]"
_Y = "([lr]e?|left|right|.*eye)?(y|row)|y[lr]"
_ADVICE = "Give each image four, headed left_eye_x, left_eye_y, right_eye_x and right_eye_y."


class EyeTable:
    """The x and y of both eyes by image name, from a table or from BioID's file per image."""

    def __init__(self, source: Source) -> None:
        self._path = path = str(source.eyes)
        if not Path(path).exists():
            raise InputError(f"The eye table {path} does not exist. Check the path.")
        if Path(path).is_dir() or path.lower().endswith((".eye", *ARCHIVE_SUFFIXES)):
            self._rows = _from_eye_files(Path(path), source)
        else:
            self._rows = _from_table(path, source)
        self._files = list(self._rows)
        self._index = NameIndex(self._files)
        self._users: dict[int, str] = {}

    def eyes_of(self, name: str) -> tuple[complex, complex]:
        """An image's eyes as x + iy, from left to right."""
        row = self._index.find(name)
        if row is None:
            raise UnusableImage(f"it is not in the eye table {Path(self._path).name}")
        if bare_name(other := self._users.setdefault(row, name)) != bare_name(name):
            raise InputError(
                f"{self._path}: {self._files[row]} fits both {other} and {name}. "
                "Name the images with their folders."
            )
        cells = self._rows[self._files[row]]
        if not all(map(NUMBER.fullmatch, cells)) or len(cells) != 4:
            raise UnusableImage(f"its eye coordinates ({', '.join(cells)}) are not four numbers")
        x1, y1, x2, y2 = map(parse_number, cells)
        left, right = sorted([(x1, y1), (x2, y2)])
        return complex(*left), complex(*right)


def _from_eye_files(path: Path, source: Source) -> dict[str, tuple[str, ...]]:
    """From a folder or an archive of them, or from the folder of the one that is named."""
    if path.name.lower().endswith(ARCHIVE_SUFFIXES):
        files = in_archive(StoredFile.on_disk(str(path)), source, silent)
    else:
        files = in_folder(path if path.is_dir() else path.parent, source, silent)
    rows = {}
    for file in files:
        if file.suffix == ".eye" and not file.problem and "/." not in f"/{file.name}":
            with reading(file.name, ".eye file"), file.open() as content:
                rows[file.name[:-4]] = tuple(content.read().decode("latin-1").split()[-4:])
    if not rows:
        raise InputError(f"{path} holds no .eye files. Give a table of eye coordinates instead.")
    return rows


def _from_table(path: str, source: Source) -> dict[str, tuple[str, ...]]:
    table = read_table(StoredFile.on_disk(path), _names_image)
    name_column = table.find_file_column(_names_image) or 0  # Names may be bare numbers or words.
    indices = {
        name: index
        for index, name in enumerate(table.column_names)
        if table.is_numeric[index] and index != name_column
    }
    columns = _eye_columns(list(indices), path, source)
    coordinates = table.cells[:, [indices[name] for name in columns]].tolist()
    rows: dict[str, tuple[str, ...]] = {}
    for row, name in enumerate(map(as_path, table.get_cells(name_column))):
        cells = tuple(coordinates[row])
        if any(cells) and rows.setdefault(name, cells) != cells and name:
            raise InputError(f"{table.locate_row(row)}: {name} has other eyes above. Keep one.")
    points = [
        [parse_number(c) for c in row] for row in rows.values() if all(map(NUMBER.fullmatch, row))
    ]
    slopes = [abs(y2 - y1) / (abs(x2 - x1) or 1e-9) for x1, y1, x2, y2 in points] or [0]
    headed = not columns[0].startswith("column ")
    plain = source.read_as or (headed and ("eye" in columns[0].lower() or median(slopes) > 3))
    if median(slopes) > 0.6 and not plain:
        cause = "rows before columns" if median(slopes) > 3 else "the corners of boxes"
        raise InputError(
            f"{path} has no level pairs of eyes: its numbers look like {cause}. {_ADVICE}"
        )
    return rows


def _names_image(cell: str) -> bool:
    """Names may lack a suffix, as `subject01.happy` and `row 3` do; headings have no digits."""
    if has_image_suffix(cell) or re.fullmatch("row [0-9]+", cell):
        return True
    is_heading = bool({"x", "y", "eye", "row", "col"} & set(words(cell)))
    return bool(re.fullmatch(r"\S*[0-9/]\S*", cell)) and not (is_heading or NUMBER.fullmatch(cell))


def _eye_columns(numeric: list[str], path: str, source: Source) -> list[str]:
    """The columns of x and y of one eye, then of the other."""
    named = [name for name in numeric if "eye" in name.lower()] or numeric
    unheaded = all(name.startswith("column ") for name in named)
    if unheaded and len(named) in (4, 6, 8, 10):
        return named[:4]  # Other landmarks follow the eyes, as in CSU's and CelebA's tables.
    if len(named) == 4 and source.read_as and not any(re.search("[xy]", n.lower()) for n in named):
        return named
    xs, ys = (
        [name for name in named if any(re.fullmatch(pattern, word) for word in words(name))]
        for pattern in (_X, _Y)
    )
    if len(xs) == len(ys) == 2:
        xs, ys = (
            sorted(n, key=lambda n: re.sub("col(umn)?|row|[xy]", "", n.lower())) for n in (xs, ys)
        )
        return [xs[0], ys[0], xs[1], ys[1]]
    sides = {"w", "h", "width", "height", "top", "bottom"}
    if any(sides & set(words(name)) for name in named) and not source.read_as:
        raise InputError(f"{path} has boxes ({some(named)}), not eyes. {_ADVICE}")
    if len(named) == 4:
        return named
    raise InputError(
        f"{path} has {len(numeric)} columns of numbers ({some(numeric) or 'none'}). {_ADVICE}"
    )
