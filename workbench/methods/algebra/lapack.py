"""Calls to SciPy's LAPACK, for what NumPy does not offer.

SciPy's own functions hold the GIL, which would stall the window. But it also publishes the address
of each routine, and ctypes lets go of the GIL for a call.
"""

import ctypes
import sys
from collections.abc import Callable
from functools import cache
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from typing import Any

import numpy as np

from workbench.support.arrays import Array
from workbench.support.errors import InputError
from workbench.support.threads import one_blas_thread

_TABLE = "scipy.linalg.cython_lapack"


def _routines() -> dict[str, Any]:
    """Loads that one module alone: all of `scipy.linalg` takes a sixth of the paper's table."""
    if (module := sys.modules.get(_TABLE)) is None:
        package = find_spec("scipy.linalg")
        spec = package and PathFinder.find_spec(_TABLE, package.submodule_search_locations)
        assert spec and spec.loader
        spec.loader.exec_module(module := module_from_spec(spec))
        sys.modules.pop(_TABLE, None)  # or a later import would not bind it to its package
    one_blas_thread.look_again()  # SciPy has brought a BLAS of its own.
    return dict(module.__pyx_capi__)


_ROUTINES = _routines()
_name_of = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
    ("PyCapsule_GetName", ctypes.pythonapi)
)
_address_of = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


@cache
def _routine(name: str) -> Callable[..., None]:
    signature = _name_of(_ROUTINES[name])
    if not signature.endswith(b" int *)"):  # The last argument, INFO, shows the integer type.
        raise InputError(
            "This SciPy is built with 64-bit LAPACK integers (ILP64), and the workbench passes "
            f"32-bit ones: {name} is {signature.decode()}. Install SciPy's standard wheel."
        )
    return ctypes.CFUNCTYPE(None)(_address_of(_ROUTINES[name], signature))


def _pointer(value: bytes | int | Array) -> object:
    if isinstance(value, bytes):
        return value
    if isinstance(value, np.ndarray):  # `from_buffer` refuses all but column order
        return ctypes.byref(ctypes.c_char.from_buffer(value.T.data))
    return ctypes.byref(ctypes.c_int(value))


def call(name: str, *arguments: bytes | int | Array) -> None:
    """Run a routine, whose last argument, INFO, is left out. Matrices are in column order."""
    info = ctypes.c_int()
    _routine(name)(*map(_pointer, arguments), ctypes.byref(info))
    if info.value:
        raise np.linalg.LinAlgError(f"{name} gave {info.value}.")
