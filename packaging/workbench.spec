"""The PyInstaller recipe. `python3 packaging/freeze.py` runs it in a clean environment."""

import shutil
import sys
from pathlib import Path

from PyInstaller.building.api import COLLECT, EXE, PYZ
from PyInstaller.building.build_main import Analysis
from PyInstaller.building.osx import BUNDLE
from PyInstaller.config import CONF
from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from workbench import __version__
from workbench.images.faces.finder import CASCADES

PACKAGING, WORK = Path(CONF["specpath"]), Path(CONF["workpath"])
ASSETS, DOCS = PACKAGING.parent / "assets", PACKAGING.parent / "docs"
sys.path.insert(0, str(PACKAGING))

from licence_texts import gather  # noqa: E402

# The workbench and chardet import lazily, and a plug-in may import any part of the other three.
WHOLE_PACKAGES = ("workbench", "chardet", "numpy", "scipy", "sklearn")
NOT_FOR_USERS = {"tests", "conftest", "__main__", "distutils", "_pyinstaller"}
LEFT_OUT = (
    # Parts of Qt that the window does not use, and that bring many libraries with them.
    "libqgtk3",
    "eglfs",
    "libQt6EglF",
    "libQt6Network",
    "libqvnc",
    "libqtuiotouch",
    # The system's graphics drivers need the system's own, which may be newer than the builder's.
    "libstdc++.so",
    "libgcc_s.so",
)


def is_for_users(module: str) -> bool:
    return NOT_FOR_USERS.isdisjoint(module.split("."))


def without_orphans(binaries: list[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """Drop the Linux system libraries that only something in LEFT_OUT links to."""
    system = {name for name, _, _ in binaries if "/" not in name and "python" not in name}
    users = [source for name, source, _ in binaries if name not in system]
    orphans = system - {name for user in users for name, _ in get_imports(user)}
    return [entry for entry in binaries if entry[0] not in orphans]


def prefer_interpreter_library(name: str, source: str, kind: str) -> tuple[str, str, str]:
    """Return the entry with the interpreter's own copy of the library, if it has one.

    The bundle holds one library per name. Qt may bring the system's libexpat first, which lacks
    symbols that the extension modules of a newer Python need.
    """
    library = Path(sys.base_prefix, "lib", name)
    return name, str(library) if kind == "BINARY" and library.is_file() else source, kind


def drawn_icon() -> str:
    """The icon as a PNG, which PyInstaller converts for Windows and macOS."""
    reader, file = QImageReader(str(ASSETS / "icon.svg")), str(WORK / "icon.png")
    reader.setScaledSize(QSize(512, 512))
    if not reader.read().save(file):
        sys.exit(f"Cannot draw the icon: {reader.errorString()}")
    return file


analysis = Analysis(
    [str(PACKAGING / "frozen_main.py")],
    pathex=[str(PACKAGING.parent)],
    datas=[
        (str(ASSETS), "workbench/assets"),
        (str(DOCS / "*.md"), "workbench/docs"),
        (str(DOCS / "images"), "workbench/docs/images"),
        *collect_data_files("chardet"),
        *collect_data_files("cv2", includes=[f"data/haarcascade_{name}.xml" for name in CASCADES]),
    ],
    hiddenimports=[
        *(module for name in WHOLE_PACKAGES for module in collect_submodules(name, is_for_users)),
        "cv2",
        "onnxruntime",
    ],
    hooksconfig={"matplotlib": {"backends": ["Agg", "PDF", "SVG"]}},
    excludes=["readline", "setuptools", "tkinter", "PySide6.QtNetwork"],  # readline is GPL
)
analysis.binaries, analysis.datas = (
    [entry for entry in entries if not any(part in entry[0] for part in LEFT_OUT)]
    for entries in (analysis.binaries, analysis.datas)
)
if sys.platform == "linux":
    analysis.binaries = without_orphans(
        [prefer_interpreter_library(*entry) for entry in analysis.binaries]
    )

icon, on_mac = drawn_icon(), sys.platform == "darwin"
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="workbench",
    icon=None if sys.platform == "linux" else icon,
    # One program is both command line and window. Windows hides a console opened just for it.
    console=not on_mac,
    hide_console="hide-early" if sys.platform == "win32" else None,
)
folder = COLLECT(program, analysis.binaries, analysis.datas, name="nullspace-workbench")

licences = Path(folder.name, "licences")
contents = (*analysis.pure, *analysis.scripts, *analysis.binaries)
gather((source for _, source, kind in contents if source and kind != "SYMLINK"), licences)

if sys.platform == "linux":
    shutil.copy(PACKAGING / "nullspace-workbench.desktop", folder.name)
    shutil.copy(ASSETS / "icon.svg", Path(folder.name, "nullspace-workbench.svg"))
if on_mac:
    texts = [file for file in licences.rglob("*") if file.is_file()]
    BUNDLE(
        folder,
        [(str(file.relative_to(folder.name)), str(file), "DATA") for file in texts],
        name="Nullspace Workbench.app",
        icon=icon,
        version=__version__,
    )
