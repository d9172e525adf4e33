"""Tells what kind of source a path is, and hands it to its reader."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from workbench.data.columns import describe_roles
from workbench.data.database import Report
from workbench.data.naming import has_image_suffix, some
from workbench.data.photos import read_photo
from workbench.data.problems import AmbiguousError, Rival, reading
from workbench.data.read.arrays.formats import ARRAY_SUFFIXES, read_variables
from workbench.data.read.arrays.from_arrays import labelled_arrays
from workbench.data.read.arrays.idx import get_idx_prefix, read_idx_files
from workbench.data.read.arrays.label_files import label_files, with_labels
from workbench.data.read.arrays.matrix_columns import split_off_columns
from workbench.data.read.arrays.roles import splits_not_faces
from workbench.data.read.arrays.split_files import SPLIT_FOLDER
from workbench.data.read.files.archives import ARCHIVE_SUFFIXES, in_archive, is_archive
from workbench.data.read.files.containers import StoredFile, in_folder, on_disk
from workbench.data.read.files.decoded_files import DecodedFiles, Listing
from workbench.data.read.files.from_files import labelled_files, no_images
from workbench.data.read.files.montage import tiles_of
from workbench.data.read.framing import frame_rows
from workbench.data.read.sample import read_sample
from workbench.data.read.source_images import FOR_ALL, SourceImages
from workbench.data.read.tables.features import read_features
from workbench.data.read.tables.formats import get_table_suffix
from workbench.data.read.tables.listed_files import FilesNotFoundError
from workbench.data.read.tables.lists import names_file, read_list
from workbench.data.read.tables.roles import get_stated_roles
from workbench.data.read.tables.table import Table, read_table
from workbench.data.read.unsupported import validate_file_kind
from workbench.data.recipe import SAMPLE, Source
from workbench.support.arrays import Array
from workbench.support.errors import InputError, UsageError
from workbench.support.options import mention
from workbench.support.progress import Progress
from workbench.support.threads import one_blas_thread

_MAX_NESTING = 2
_FOR_ARRAYS = ("images_variable", "shape", "subject_axis")
_FOR_LABELS = ("per_subject", "labels_variable")
_FOR_FILES = ("subject_rule", "image_folder", "same_name")
_FOR_TILES = (*FOR_ALL, "tiles", "per_subject", "subject_axis")
_FOR_OWN = (*FOR_ALL, *_FOR_LABELS, "ignore_columns", "spellings", "read_as")
_FOR_FOLDERS = (*_FOR_OWN, "subject_rule", "same_name", "proportions", "augmented")
_FOR_INNER_LISTS = ("labels_variable", "ignore_columns")
_FOR_LISTS = (*_FOR_FOLDERS, "image_folder")
_FOR_TABLES = (*_FOR_OWN, "labels_file", "keep_columns", "shape")
_MIN_FEATURES_BESIDE_PATHS = 4
"""With fewer columns of numbers, a table whose files are not found is still taken for a list."""
_MIN_EMBEDDING_SIZE = 16


def read(source: Source, progress: Progress) -> SourceImages:
    """The images of a source whose paths are absolute."""
    if source.per_subject:
        _refuse(source, mention("per_subject"), "subject_rule", "labels_variable")
    try:
        with one_blas_thread():
            images = _read(source, progress)
    except MemoryError:
        raise InputError(f"{source.path} does not fit in memory. Use a part of it.") from None
    done = [f"turned ({source.orientation})"] * (source.orientation not in (None, "as-stored"))
    done += ["aligned by the eyes to 92x112"] * bool(source.eyes)
    report = images.report + Report(understood=tuple(f"Each was {words}." for words in done))
    return replace(images, name=source.name, report=report, done=tuple(done))


def _read(source: Source, progress: Progress) -> SourceImages:
    if source.path == SAMPLE:
        _refuse(source, "the sample", *_FOR_ARRAYS, *_FOR_FILES, *_FOR_LABELS, "tiles")
        _refuse(source, "the sample", "labels_file", "ignore_columns", "keep_columns")
        return frame_rows(read_sample(), source, progress)
    path, file = Path(source.path), StoredFile.on_disk(source.path)
    if path.is_dir():
        _refuse(source, "a folder", "tiles")
        return _read_container(partial(in_folder, path, source), source, progress)
    with reading(source.path, "database"), path.open("rb") as content:
        head = content.read(262)
    if not head:
        raise InputError(f"{path} is empty. Download or copy it again.")
    validate_file_kind(file, head)
    if source.tiles:
        tiles = {"the tiles": tiles_of(read_photo(path), source.tiles, source.path)}
        return _from_variables(tiles, source, source.path, progress)
    if has_image_suffix(path.name):
        cause = f"{path} is one image. Open the folder that holds all the subjects. If it is a "
        question = AmbiguousError(cause + "montage of faces, give its columns and rows", "tiles")
        question.applicable = ("tiles",)
        raise question
    beside = (StoredFile.on_disk(str(other)) for other in sorted(path.parent.iterdir()))
    if (prefix := get_idx_prefix(file)) is not None:
        return _from_idx([f for f in beside if get_idx_prefix(f) == prefix], source, progress)
    if file.suffix in ARRAY_SUFFIXES:
        found = with_labels(read_variables(file), label_files(file, beside, source), source)
        return _from_variables(found, source, file.name, progress)
    if not get_table_suffix(file.name) and is_archive(file, head):
        return _read_container(partial(in_archive, file, source), source, progress)
    labels = label_files(file, beside, source)
    return _from_table(replace(file, name=path.name), labels, source, progress)


def _from_table(
    file: StoredFile, labels: list[StoredFile], source: Source, progress: Progress
) -> SourceImages:
    """Read a table as a list if a column names image files, and otherwise as features."""
    progress("Reading the table", 0, 0)
    is_file = partial(names_file, directory=Path(source.path).parent)
    table = read_table(file, is_file)
    column = table.find_file_column(is_file, min_share=0.5)
    if column is not None and column not in get_stated_roles(table, source):
        try:
            return _with_options(_FOR_LISTS, partial(_read_listed, table, column, source, progress))
        except FilesNotFoundError:
            if sum(table.is_numeric) < _MIN_FEATURES_BESIDE_PATHS or source.image_folder:
                raise
    _refuse(source, "a table of features", *_FOR_FILES, "images_variable", "subject_axis")
    rows = _with_options(_FOR_TABLES, partial(read_features, table, source, labels))
    return frame_rows(rows, replace(source, orientation=None), progress)


def _read_listed(table: Table, column: int, source: Source, progress: Progress) -> SourceImages:
    paths, labellings, skipped = read_list(table, column, source)
    has_fractions = (np.nan_to_num(table.numbers) % 1).any(axis=0)
    if has_fractions.sum() >= _MIN_EMBEDDING_SIZE and not (source.image_folder or source.read_as):
        name, directory = table.column_names[column], str(Path(source.path).parent)
        rivals = [
            Rival({"ignore_columns": name}, "Its features. The images are not read.", {}),
            Rival({"image_folder": directory}, "Its images. The numbers are not read.", {}),
        ]
        raise AmbiguousError.between(f"{source.path} has both image files and features", rivals)
    _refuse(source, "a list", *_FOR_ARRAYS, "labels_file", "keep_columns")
    decoded = DecodedFiles(partial(on_disk, source.path, paths), source, progress)
    decoded.skipped += skipped
    return labelled_files(decoded, source, labellings)


def _read_container(
    listing: Listing, source: Source, progress: Progress, depth: int = 0
) -> SourceImages:
    """The images in a folder or an archive, or else the one database file that it wraps."""
    decoded = DecodedFiles(listing, source, progress)
    others = decoded.others
    files = [f for f in others if f.name.lower().endswith(ARRAY_SUFFIXES + ARCHIVE_SUFFIXES)]
    tables = [f for f in others if get_table_suffix(f.name) and "readme" not in f.name.lower()]
    # A picture or two beside an array file illustrate it.
    if len(decoded.images) + len(decoded.lost) > (3 if files else 0):
        _refuse(source, "image files", *_FOR_ARRAYS, "image_folder", "labels_file", "keep_columns")
        options = tuple(name for name in _FOR_FOLDERS if tables or name not in _FOR_INNER_LISTS)
        return _with_options(options, partial(labelled_files, decoded, source))
    if idx_files := [file for file in others if get_idx_prefix(file) is not None]:
        return _from_idx(idx_files, source, progress)
    if files and all(SPLIT_FOLDER.fullmatch(Path(source.path, f.name).parent.name) for f in files):
        raise splits_not_faces(source.path)
    if 1 < len(files) <= 8 and all(file.suffix == ".npy" for file in files):
        found = {name: values for file in files for name, values in read_variables(file).items()}
        return _from_variables(found, source, source.path, progress)
    files = files or tables
    if not files:
        for file in others:
            with file.open() as content:
                validate_file_kind(file, content.read(2))
        raise no_images(decoded, source.path)
    main = max(files, key=lambda file: file.size)
    labels = label_files(main, others, source)
    label_names = {Path(file.name).name for file in labels}
    if rest := [f.name for f in files if f is not main and Path(f.name).name not in label_names]:
        names = some(sorted([main.name, *rest]), 8)
        raise InputError(f"{source.path} holds several databases: {names}. Open one of them.")
    if main.suffix in ARRAY_SUFFIXES:
        found = with_labels(read_variables(main), labels, source)
        return _from_variables(found, source, main.name, progress)
    if main in tables:
        return _from_table(
            main, labels, replace(source, path=f"{source.path}/{main.name}"), progress
        )
    if depth == _MAX_NESTING:
        raise no_images(decoded, source.path)
    return _read_container(partial(in_archive, main, source), source, progress, depth + 1)


def _from_idx(files: list[StoredFile], source: Source, progress: Progress) -> SourceImages:
    """IDX stores its images upright, and they are seldom faces whose symmetry would tell."""
    source = replace(source, orientation=source.orientation or "as-stored")
    return _from_variables(read_idx_files(files), source, source.path, progress)


def _from_variables(
    variables: dict[str, Array], source: Source, label: str, progress: Progress
) -> SourceImages:
    _refuse(source, "arrays", *_FOR_FILES, "keep_columns")
    options = _FOR_TILES if source.tiles else (*_FOR_OWN, *_FOR_ARRAYS, "labels_file")
    variables, named, columns = split_off_columns(variables, source, label)
    rows = _with_options(options, partial(labelled_arrays, variables, named, label, progress))
    if columns:
        roles = Report(understood=(describe_roles(columns),), columns=columns)
        rows = replace(rows, report=roles + rows.report)
    return frame_rows(rows, replace(source, orientation=None), progress)


def _with_options(applicable: tuple[str, ...], read: Callable[[], SourceImages]) -> SourceImages:
    """Tells which options apply to a source, whether reading ends in its images or a question."""
    try:
        return replace(read(), applicable=applicable)
    except AmbiguousError as question:
        question.applicable = applicable
        raise


def _refuse(source: Source, kind: str, *options: str) -> None:
    """An option without effect is a misunderstanding, so it is not passed over."""
    for option in options:
        if getattr(source, option):
            advice = f"Use {mention('resize')}" if option == "shape" else "Leave it out"
            raise UsageError(f"{mention(option)} does not apply to {kind}. {advice}.")
