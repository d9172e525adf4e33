"""Exact inner products of int8 rows.

NumKong multiplies bytes as integers, which is several times faster than BLAS on floats. It has no
wheel for Python 3.15, where floats that are wide enough give the same integers.
"""

from importlib.util import find_spec
from typing import Any

import numpy as np

from workbench.methods.algebra.symmetric import mirrored
from workbench.support.arrays import Array

HAS_NUMKONG = find_spec("numkong") is not None
if HAS_NUMKONG:
    import numkong

_MAX_FLOAT32_COLUMNS = 2**10
"""A product of two int8 values is at most 2**14, and float32 holds integers up to 2**24."""


def _to_exact_floats(rows: Array) -> Array:
    return rows.astype(np.float32 if rows.shape[1] <= _MAX_FLOAT32_COLUMNS else np.float64)


def pack_rows(rows: Array) -> Any:
    """Prepare (M, n) int8 `rows` for any number of calls to `multiply_packed`."""
    if HAS_NUMKONG:
        return numkong.dots_pack(rows)
    return _to_exact_floats(rows)


def multiply_packed(rows: Array, packed: Any) -> Array:
    """Return the (N, M) int32 products of (N, n) int8 `rows` with the M `packed` rows."""
    if HAS_NUMKONG:
        return np.asarray(numkong.dots_packed(rows, packed))
    return (_to_exact_floats(rows) @ packed.T).astype(np.int32)


def compute_byte_gram(rows: Array) -> Array:
    """Return the (N, N) int32 products of (N, n) int8 `rows` with each other."""
    if HAS_NUMKONG:
        upper_triangle = np.asarray(numkong.dots_symmetric(rows))
        return mirrored(upper_triangle.T).T
    floats = _to_exact_floats(rows)
    return (floats @ floats.T).astype(np.int32)
