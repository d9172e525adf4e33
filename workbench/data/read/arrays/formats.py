"""The named arrays in NumPy, MATLAB and HDF5 files. Nothing is unpickled.

MATLAB's structs become variables named `struct.field`, and its cell arrays object arrays.
"""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from math import prod
from pathlib import Path
from typing import IO, Any

import numpy as np

from workbench.data.problems import MAX_BYTES, check_limit, reading
from workbench.data.read.files.containers import StoredFile
from workbench.support.arrays import Array
from workbench.support.errors import InputError
from workbench.support.extras import extra

ARRAY_SUFFIXES = (".mat", ".npy", ".npz", ".h5", ".hdf5")
UNREADABLE: Array = np.empty(0)
"""Stands for a MATLAB string, table or other object."""
_HDF5 = b"\x89HDF"
_ITEM_SIZES = {"double": 8, "single": 4}


def read_variables(stored: StoredFile) -> dict[str, Array]:
    """Every array in the file."""
    name, suffix = stored.name, stored.suffix
    with reading(name, f"{suffix} file"), stored.open() as file:
        if suffix in (".npy", ".npz"):
            check_limit(name, stored.size, MAX_BYTES, "bytes")
            return _read_numpy(file, name)
        head = file.read(516)
        file.seek(0)
        if _HDF5 in (head[:4], head[512:]):
            return _read_hdf5(file, name, matlab=suffix == ".mat")
        return _read_mat(file, name)


def _read_numpy(file: IO[bytes], name: str) -> dict[str, Array]:
    try:
        saved = np.load(file, allow_pickle=False)
        if isinstance(saved, np.ndarray):
            return {Path(name).stem: saved}
        check_limit(name, sum(each.file_size for each in saved.zip.filelist), MAX_BYTES, "bytes")
        return {key: np.asarray(saved[key]) for key in saved}
    except ValueError as error:
        if "pickled" in str(error):  # NumPy takes whatever it does not know for a pickle.
            raise ValueError("it does not start as one") from None
        if "Object arrays" not in str(error):
            raise
        raise InputError(
            f"{name} holds pickled objects, which are never loaded because they can run code. "
            "Save the images as one numeric array, and the labels as numbers or text."
        ) from None


def _read_mat(file: IO[bytes], name: str) -> dict[str, Array]:
    from scipy.io import loadmat, whosmat

    listed = []
    with suppress(TypeError):  # It cannot list a file that has MATLAB objects.
        listed = whosmat(file)
    size = sum(prod(shape) * _ITEM_SIZES.get(kind, 1) for _, shape, kind in listed)
    check_limit(name, size, MAX_BYTES, "bytes in memory")
    file.seek(0)
    with warnings.catch_warnings(action="ignore"):  # It gives all objects one name, and warns.
        saved = loadmat(file, spmatrix=False)
    return dict(
        pair for key in saved if key[0] != "_" for pair in _without_structs(key, saved[key])
    )


def _without_structs(name: str, value: Any) -> Iterator[tuple[str, Array]]:
    from scipy.io.matlab import MatlabOpaque

    if hasattr(value, "toarray"):
        yield name, value.toarray()
    elif isinstance(value, MatlabOpaque):
        yield value[0][0].decode() if name == "None" else name, UNREADABLE
    elif isinstance(value, np.ndarray) and value.dtype.names:
        for field in value.dtype.names:
            inner = value[field].item() if value.size == 1 else value[field]
            yield from _without_structs(f"{name}.{field}", inner)
    elif isinstance(value, np.ndarray) and value.dtype == object:
        has_objects = any(isinstance(cell, MatlabOpaque) for cell in value.flat)
        dense = np.frompyfunc(
            lambda cell: cell.toarray() if hasattr(cell, "toarray") else cell, 1, 1
        )
        yield name, UNREADABLE if has_objects else dense(value)
    elif isinstance(value, np.ndarray):
        yield name, value


def _read_hdf5(file: IO[bytes], name: str, matlab: bool) -> dict[str, Array]:
    from scipy.sparse import csc_array

    h5py = extra("h5py", f"Reading {name}, an HDF5 or MATLAB v7.3 file,")
    total = 0

    def variables(group: Any, prefix: str) -> Iterator[tuple[str, Array]]:
        for key in group:
            if key.startswith("#") or not isinstance(group.get(key, getlink=True), h5py.HardLink):
                continue
            if isinstance(item := group[key], h5py.Group) and "MATLAB_sparse" not in item.attrs:
                yield from variables(item, f"{prefix}{key}.")
            else:
                yield prefix + key, read(item)

    def read(item: Any) -> Array:
        nonlocal total
        if "MATLAB_sparse" in item.attrs and "data" in item:
            shape = int(item.attrs["MATLAB_sparse"]), len(item["jc"]) - 1
            check_limit(name, 8 * prod(shape), MAX_BYTES, "bytes in memory")
            return csc_array(tuple(item[key][()] for key in ("data", "ir", "jc")), shape).toarray()
        if "MATLAB_object_decode" in item.attrs:
            return UNREADABLE
        if not isinstance(item, h5py.Dataset) or item.attrs.get("MATLAB_empty"):
            return np.empty(0)
        if item.external or item.is_virtual:
            raise InputError(f"{name} keeps its data in other files. Save it as one file.")
        total += item.nbytes
        check_limit(name, total, MAX_BYTES, "bytes in memory")
        values = np.asarray(item[()]).T if matlab else np.asarray(item[()])
        if h5py.check_ref_dtype(item.dtype):
            cells = np.empty(values.shape, dtype=object)
            for index in np.ndindex(values.shape):
                cells[index] = read(root[values[index]])
            return UNREADABLE if any(cell is UNREADABLE for cell in cells.flat) else cells
        if item.attrs.get("MATLAB_class") in (b"char", "char"):
            return np.array(["".join(map(chr, row.flat)) for row in np.atleast_2d(values)])
        return values

    with h5py.File(file, "r") as root:
        return dict(variables(root, ""))
