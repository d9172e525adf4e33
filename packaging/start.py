"""Runs the workbench from a checkout, setting up `.venv` first if that is needed.

python3 packaging/start.py [ARGS]                   workbench ARGS
python3 packaging/start.py --test [PYTEST ARGS]     the tests
"""

import os
import sys

# This file must parse in any Python 3, so that an old one gets as far as this message.
if sys.version_info < (3, 8):  # noqa: UP036
    sys.exit(
        "The launcher needs Python 3.8 or newer, and this is "
        + sys.version.split()[0]
        + ". Start it with a newer one, as in: python3.14 packaging/start.py"
    )

from environment import CHECKOUT, prepare_environment

EXIT_INTERRUPTED = 130


def _exec_command(command: "list[str]") -> int:
    if os.name != "nt":
        os.execv(command[0], command)
    # Windows has no true exec. Its console sends Ctrl+C to the child too, which decides.
    import signal
    import subprocess

    signal.signal(signal.SIGINT, lambda *_: None)
    return subprocess.call(command)


def main(arguments: "list[str]") -> int:
    runs_tests = arguments[:1] == ["--test"]
    try:
        if runs_tests:
            python = prepare_environment(CHECKOUT / ".venv", ["faces", "cluster", "onnx"], "test")
        else:
            python = prepare_environment(CHECKOUT / ".venv", ["faces"])
    except KeyboardInterrupt:
        print("Set-up was interrupted. The same command will finish it.", file=sys.stderr)
        return EXIT_INTERRUPTED
    if runs_tests:
        os.chdir(CHECKOUT)
        return _exec_command([str(python), "-m", "pytest", "-n", "auto", *arguments[1:]])
    return _exec_command([str(python), "-P", "-m", "workbench", *arguments])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
