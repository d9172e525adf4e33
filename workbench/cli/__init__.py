"""The command line: arguments, printing and exit codes."""

import gc
import os
import sys
from collections.abc import Callable, Sequence

from workbench.cli.console import notice
from workbench.cli.signals import TerminatedInterrupt
from workbench.support.errors import UsageError, WorkbenchError

INTERRUPTED = 130


def _import_commands() -> Callable[[Sequence[str]], int]:
    """In a process of its own, spare the imports a BLAS pool and the garbage collector."""
    alone = "numpy" not in sys.modules
    if alone:
        os.environ["OPENBLAS_NUM_THREADS"] = "1"
        gc.disable()
    from workbench.cli.commands import dispatch

    if alone:
        gc.freeze()
        gc.enable()
    return dispatch


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit 0 on success, 1 for unusable input, 2 for a wrong call, 130 after Ctrl+C."""
    try:
        return _import_commands()(sys.argv[1:] if arguments is None else arguments)
    except WorkbenchError as error:
        notice(f"workbench: {error}")
        return 2 if isinstance(error, UsageError) else 1
    except MemoryError:
        notice("workbench: Out of memory. Use smaller images or a smaller k.")
        return 1
    except TerminatedInterrupt as interrupt:
        return interrupt.exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
