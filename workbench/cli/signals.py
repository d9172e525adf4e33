"""Turns SIGTERM and SIGHUP into an interrupt, so that they keep the finished trials too."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class TerminatedInterrupt(KeyboardInterrupt):
    def __init__(self, signal_number: int) -> None:
        self.exit_code = 128 + signal_number


@contextmanager
def interrupt_on_termination() -> Iterator[None]:
    """Raise TerminatedInterrupt for the first signal. One that `nohup` ignores stays ignored."""
    handled = []
    if threading.current_thread() is threading.main_thread():
        handled = [number for number in _SIGNALS if signal.getsignal(number) == signal.SIG_DFL]

    def interrupt(signal_number: int, _frame: object) -> None:
        for number in handled:  # A closing terminal may send several, during the final save.
            signal.signal(number, signal.SIG_IGN)
        raise TerminatedInterrupt(signal_number)

    for number in handled:
        signal.signal(number, interrupt)
    try:
        yield
    finally:
        for number in handled:
            signal.signal(number, signal.SIG_DFL)
