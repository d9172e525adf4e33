"""Keeps a virtual environment on the pinned Python and the pinned libraries, through uv.

This module runs on the system's Python, from 3.8, and imports only the standard library.
"""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parent.parent
PYTHON_VERSION_FILE = CHECKOUT / ".python-version"
CONSTRAINTS_FILE = CHECKOUT / "packaging" / "constraints.txt"
PROJECT_FILE = CHECKOUT / "pyproject.toml"
UV_ENVIRONMENT = CHECKOUT / "build" / "uv"


def _get_executable(environment: Path, name: str) -> Path:
    if os.name == "nt":
        return environment / "Scripts" / f"{name}.exe"
    return environment / "bin" / name


def _run_command(*command: str | Path) -> None:
    import subprocess  # Not needed by a start that installs nothing.

    if subprocess.run(command, stdin=subprocess.DEVNULL, stdout=sys.stderr).returncode:
        sys.exit("Set-up failed for the reason above. The same command will try again.")


def find_or_install_uv() -> Path:
    """Return the uv on PATH, or else a private copy, which pip installs on first use."""
    if on_path := shutil.which("uv"):
        return Path(on_path)
    uv = _get_executable(UV_ENVIRONMENT, "uv")
    if uv.exists():
        return uv
    if not (find_spec("venv") and find_spec("ensurepip")):
        sys.exit(
            f"Set-up needs uv on PATH, or a Python with venv and ensurepip, which {sys.executable} "
            "lacks. On Debian or Ubuntu:\n"
            f"    sudo apt install python3.{sys.version_info.minor}-venv"
        )
    _run_command(sys.executable, "-I", "-m", "venv", "--clear", UV_ENVIRONMENT)
    pip = (_get_executable(UV_ENVIRONMENT, "python"), "-I", "-m", "pip")
    _run_command(*pip, "install", "-q", "--disable-pip-version-check", "--only-binary=:all:", "uv")
    return uv


def _has_python_version(environment: Path, version: str) -> bool:
    import subprocess

    python = _get_executable(environment, "python")
    if not python.exists():
        return False
    result = subprocess.run([python, "--version"], capture_output=True, text=True)
    return result.stdout.startswith(f"Python {version}.")


def prepare_environment(environment: Path, extras: Sequence[str], group: str = "") -> Path:
    """Install the checkout into `environment`, and return the path of its Python.

    Args:
        environment: The directory of the virtual environment. Packages that the user has added to
            it are kept, unless its Python is not the pinned version.
        extras: The project's extras to install.
        group: A dependency group of pyproject.toml to install as well.
    """
    python = _get_executable(environment, "python")
    inputs = (PYTHON_VERSION_FILE, PROJECT_FILE, CONSTRAINTS_FILE)
    expected_stamp = b"\n".join([os.fsencode(CHECKOUT), *(file.read_bytes() for file in inputs)])
    # Stamp files are written last, so an interrupted set-up is repeated.
    stamp_files = [environment / f"installed-{name}" for name in (*extras, group) if name]
    is_current = all(file.exists() and file.read_bytes() == expected_stamp for file in stamp_files)
    if python.exists() and is_current:
        return python

    print(f"Setting up {environment}. This is done once, and takes a minute.", file=sys.stderr)
    stamp_files[-1].unlink(missing_ok=True)
    uv = find_or_install_uv()
    version = PYTHON_VERSION_FILE.read_text().strip()
    if not _has_python_version(environment, version):
        # --seed adds pip, with which users install extras and their plug-ins' libraries.
        _run_command(uv, "venv", "--clear", "--seed", "--python", version, environment)
    requirements = ["--editable", f".[{','.join(extras)}]"]
    if group:
        requirements += ["--group", group]
    # Relative paths: uv splits the value of --constraints at spaces.
    options = ["--directory", CHECKOUT, "--constraints", CONSTRAINTS_FILE.relative_to(CHECKOUT)]
    options += ["--python", python, "--compile-bytecode"]
    options += ["--only-binary=:all:", "--no-binary=nullspace-workbench"]  # Never use a compiler.
    _run_command(uv, "pip", "install", *options, *requirements)
    for file in stamp_files:
        file.write_bytes(expected_stamp)
    return python
