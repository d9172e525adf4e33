"""Gathers the licence texts of what a standalone build contains."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from importlib.metadata import distributions
from pathlib import Path

_CHECKOUT = Path(__file__).resolve().parent.parent
_LICENCE_NAME = re.compile(r"licen[sc]e|copying|notice", re.IGNORECASE)
_WITHOUT_LGPL_TEXT = ("pyside6", "shiboken6", "pillow_heif")
"""Packages whose wheels carry libraries under the LGPL, but not its text."""


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(source, target)


def _python_packages(bundled: set[Path], folder: Path) -> list[str]:
    """Copy the texts of each package that has a file in the build, and say what they are."""
    lines = []
    for package in distributions():
        files = {file: Path(str(file.locate())).resolve() for file in package.files or ()}
        if package.name == "nullspace-workbench" or bundled.isdisjoint(files.values()):
            continue
        texts = [
            file
            for file in files
            if _LICENCE_NAME.search(str(file)) and file.suffix not in (".py", ".pyc")
        ]
        for text in texts:
            _copy(files[text], folder / package.name / text)
        if package.name.lower().replace("-", "_").startswith(_WITHOUT_LGPL_TEXT):
            lgpl = _CHECKOUT / "packaging" / "licences"
            shutil.copytree(lgpl, folder / package.name, dirs_exist_ok=True)
        elif not texts:
            sys.exit(f"{package.name} is in the build, but has no licence text to go with it.")
        lines.append(f"{package.name} {package.version}")
    return lines


def _python(folder: Path) -> str:
    places = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    texts = [place / "LICENSE.txt" for place in places if (place / "LICENSE.txt").exists()]
    if not texts:
        sys.exit(f"Python's LICENSE.txt is in neither {places[0]} nor {places[1]}.")
    _copy(texts[0], folder / "Python" / "LICENSE.txt")
    return f"Python {sys.version.split()[0]}"


def _system_libraries(bundled: set[Path], folder: Path) -> list[str]:
    """Linux libraries of the building machine. Only Debian's way of filing texts is known."""
    lines = []
    for library in bundled:
        if ".so" not in library.suffixes or not re.match(r"(/usr)?/lib", str(library)):
            continue
        if library.is_relative_to(sysconfig.get_path("stdlib")):
            continue
        owner = ""
        if shutil.which("dpkg-query"):
            ask = ["dpkg-query", "--search", f"*/{library.parent.name}/{library.name}"]
            owner = subprocess.run(ask, capture_output=True, text=True).stdout.partition(":")[0]
        if owner and (text := Path("/usr/share/doc", owner, "copyright")).exists():
            _copy(text, folder / "system" / owner / "copyright")
            lines.append(f"{library.name} (system/{owner})")
        else:
            lines.append(f"{library.name} (no text found: add it before passing this build on)")
            print(f"WARNING: {lines[-1]}", file=sys.stderr)
    if (common := Path("/usr/share/common-licenses")).is_dir():  # which those texts refer to
        shutil.copytree(common, folder / "system" / common.name)
    return lines


def gather(sources: Iterable[str], folder: Path) -> None:
    """Fill `folder` with the texts that apply to these files, and a list of contents."""
    shutil.rmtree(folder, ignore_errors=True)
    bundled = {Path(source).resolve() for source in sources}
    _copy(_CHECKOUT / "LICENSE", folder / "LICENSE")
    _copy(_CHECKOUT / "assets" / "README.md", folder / "sample.md")
    _copy(_CHECKOUT / "docs" / "licences.md", folder / "README.md")
    lines = [
        _python(folder),
        *sorted(_python_packages(bundled, folder), key=str.lower),
        *sorted(_system_libraries(bundled, folder)),
    ]
    (folder / "contents.txt").write_text("\n".join(lines) + "\n", "utf-8")
