"""Other Python processes that answer requests through a pipe.

Unlike those of `multiprocessing`, they never run the caller's script again, so it needs no guard.
Idle ones are kept, since their imports take a second.
"""

import atexit
import os
import pickle
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from typing import Any, Self

from workbench.support.progress import checkpoint
from workbench.support.threads import POLL_SECONDS, core_count

SERVE_ARGUMENT = "--serve"
"""With which the standalone application, which has no `python`, starts a process."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_idle: defaultdict[type, list[Any]] = defaultdict(list)
"""By class, the most recently used last."""


def start(module: str, environment: dict[str, str], **streams: Any) -> subprocess.Popen[bytes]:
    """A process that runs `serve` of a module, out of the reach of Ctrl+C."""
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import serve; serve()"
    frozen = getattr(sys, "frozen", False)
    arguments = [SERVE_ARGUMENT, module] if frozen else ["-c", program, *sys.path]
    return subprocess.Popen(
        [sys.executable, *arguments],
        stdin=subprocess.PIPE,
        env=os.environ | environment,
        start_new_session=True,
        **streams,
    )


class ChildProcess:
    """`take` gives one to one user, who hands it back with `release`."""

    module: str
    """Its `serve` calls `answer_requests`."""

    def __init__(self, owner: str = "", **environment: str) -> None:
        """`owner` names the only kind of work that this process may be reused for."""
        self.owner = owner
        self._process = start(self.module, _ONE_THREAD | environment, stdout=subprocess.PIPE)
        self._turn = threading.Lock()

    @classmethod
    def take(cls, owner: str = "") -> Self:
        """Return an idle process of `owner` that is reusable, or else start one."""
        idle = _idle[cls]
        for child in idle[::-1]:
            is_surplus = child.owner != owner and child not in idle[-4 * core_count() :]
            if child.owner == owner or is_surplus:
                try:
                    idle.remove(child)
                except ValueError:  # Another thread has taken it.
                    continue
                if not is_surplus and child.is_reusable():
                    return child
                child.end()
        return cls(owner)

    def is_reusable(self) -> bool:
        return self._process.poll() is None

    def release(self) -> None:
        if self._process.poll() is None:
            _idle[type(self)].append(self)

    def ask(self, *request: Any) -> Any:
        """Raises ChildProcessError if the process dies. If the work is cancelled, it is ended."""
        reply = Future[Any]()
        with self._turn:
            threading.Thread(target=self._exchange, args=(request, reply), daemon=True).start()
            try:
                while not wait([reply], POLL_SECONDS).done and self._process.poll() is None:
                    checkpoint()
                return reply.result(timeout=0)
            except EOFError, OSError, ValueError, pickle.UnpicklingError:
                with suppress(subprocess.TimeoutExpired):
                    self._process.wait(1)
                self.end()
                raise ChildProcessError(
                    f"Its process ended with code {self._process.returncode}."
                ) from None
            except BaseException:
                self.end()
                raise

    def _exchange(self, request: tuple[Any, ...], reply: Future[Any]) -> None:
        requests, replies = self._process.stdin, self._process.stdout
        assert requests is not None and replies is not None
        try:
            pickle.dump(request, requests, pickle.HIGHEST_PROTOCOL)
            requests.flush()
            reply.set_result(pickle.load(replies))
        except Exception as error:
            reply.set_exception(error)

    def end(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


def answer_requests(answer: Callable[..., object]) -> None:
    """In the child, until the pipe closes. Whatever it prints goes to standard error."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    if hasattr(os, "register_at_fork"):  # its own child must not hold the pipes open after a crash
        os.register_at_fork(
            after_in_child=lambda: [os.dup2(0, p.fileno()) for p in (requests, replies)]
        )
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    with suppress(BrokenPipeError), replies:  # the parent was killed
        while requests.peek(1):
            pickle.dump(answer(*pickle.load(requests)), replies, pickle.HIGHEST_PROTOCOL)
            replies.flush()


@atexit.register
def _end_idle() -> None:
    """They get a moment to clear up: the standalone application has a temporary folder."""
    children = [child for kind in _idle.values() for child in kind]
    _idle.clear()
    for child in children:
        with suppress(OSError):
            child._process.stdin.close()
    for child in children:
        with suppress(subprocess.TimeoutExpired):
            child._process.wait(1)
        child.end()


if hasattr(os, "register_at_fork"):  # a forked copy of this process must not use its children
    os.register_at_fork(after_in_child=_idle.clear)
