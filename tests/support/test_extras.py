import re
import sys
import tomllib
from pathlib import Path

import pytest

from workbench.support import extras
from workbench.support.errors import MissingExtraError

PROJECT = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]


@pytest.mark.parametrize(
    ("version", "expected"),
    [((3, 14, 8), "pip install h5py"), ((3, 15, 1), "no build for Python 3.15. Use Python 3.14")],
)
def test_a_missing_library_names_the_command_or_the_python_version(monkeypatch, version, expected):
    monkeypatch.setitem(sys.modules, "h5py", None)
    monkeypatch.setattr(sys, "version_info", version)
    with pytest.raises(MissingExtraError, match=expected):
        extras.extra("h5py", "Reading faces.h5")


def test_the_python_versions_in_messages_are_those_of_the_dependency_markers():
    requirements = "\n".join(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["onnx"])
    markers = re.findall(r"^(\w+).*python_version < '3\.(\d+)'", requirements, re.M)
    expected = {name: (3, int(minor) - 1) for name, minor in markers if name != "numkong"}
    assert expected == extras._NEWEST_PYTHON
