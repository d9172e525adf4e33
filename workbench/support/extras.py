"""Libraries that only some features need, and that may not be installed."""

import sys
import threading
from importlib import import_module
from typing import Any

from workbench.support.errors import MissingExtraError
from workbench.support.shell import shell_command

_PACKAGES = {
    "cv2": "opencv-contrib-python-headless",
    "distributed": "distributed",
    "h5py": "h5py",
    "onnxruntime": "onnxruntime",
}
_NEWEST_PYTHON = {"h5py": (3, 14), "onnxruntime": (3, 14)}
"""The last Python version for which a library has a wheel, as in the markers of pyproject.toml."""
_importing = threading.Lock()
"""OpenCV swaps its own module while it loads, so a second thread could get half of it."""


def install_command(module: str, *flags: str) -> str:
    """It names this very Python, which may be the launcher's and not the shell's."""
    return shell_command([sys.executable, "-m", "pip", "install", *flags, _PACKAGES[module]])


def _describe_remedy(module: str) -> str:
    if getattr(sys, "frozen", False):
        return "The standalone application cannot add it: install the workbench with pip."
    current = sys.version_info[:2]
    newest = _NEWEST_PYTHON.get(module, current)
    if current > newest:
        return (
            f"It has no build for Python {current[0]}.{current[1]}. Use Python "
            f"{newest[0]}.{newest[1]}, which `python3 packaging/start.py` sets up in a checkout."
        )
    return f"Install it with: {install_command(module)}"


def extra(module: str, purpose: str) -> Any:
    """Import `module`, or raise MissingExtraError with `purpose` and how to get the library."""
    try:
        with _importing:
            return import_module(module)
    except ImportError as error:
        raise MissingExtraError(
            f"{purpose} needs {_PACKAGES[module]} ({error}). {_describe_remedy(module)}"
        ) from error
