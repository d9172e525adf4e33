"""Builds the standalone application in `dist/`, and smoke-tests it.

python3 packaging/freeze.py
"""

import subprocess
import sys

from environment import CHECKOUT, prepare_environment

PACKAGING, BUILD, DIST = CHECKOUT / "packaging", CHECKOUT / "build", CHECKOUT / "dist"


def main() -> int:
    # An environment of its own, because PyInstaller bundles every optional import that it finds.
    python = prepare_environment(BUILD / "environment", ["faces", "onnx"], "standalone")
    folders = [f"--workpath={BUILD}", f"--distpath={DIST}"]
    recipe = PACKAGING / "workbench.spec"
    program = DIST / "nullspace-workbench" / "workbench"
    if status := subprocess.call([python, "-P", "-m", "PyInstaller", "-y", *folders, recipe]):
        return status
    return subprocess.call([python, PACKAGING / "smoke.py", program, "--frozen"])


if __name__ == "__main__":
    sys.exit(main())
