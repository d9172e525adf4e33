"""What runs on a cluster's worker."""

import hashlib
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from importlib import metadata
from pathlib import Path

import workbench
from workbench.experiment.trials import Trial
from workbench.experiment.workers.parcels import Parcel, work_on
from workbench.support.errors import Cancelled
from workbench.support.progress import Stop
from workbench.support.threads import watched

_TRIAL_PACKAGES = ("data", "experiment", "images", "methods", "support")
_NUMERIC_LIBRARIES = ("numpy", "scipy", "scikit-learn", "pillow")


@cache
def edition() -> str:
    """A digest of the code behind a trial. Two checkouts of one version may differ in it."""
    root = Path(workbench.__file__).parent
    files = (file for name in _TRIAL_PACKAGES for file in (root / name).rglob("*.py"))
    texts = sorted(file.read_text("utf-8") for file in files)
    return hashlib.sha256("".join(texts).encode()).hexdigest()


@cache
def get_library_versions() -> dict[str, str]:
    return {name: metadata.version(name) for name in _NUMERIC_LIBRARIES}


def courier() -> Callable[..., list[Trial]]:
    """A task's function. With no errand, it only checks that the worker has this very workbench.

    It travels whole and names nothing of the workbench, so that a worker with none can say so.
    """
    version, digest = workbench.__version__, edition()
    libraries = get_library_versions()

    def trials(errand=b"", parcels=()):  # type: ignore[no-untyped-def]  # types would travel too
        from importlib import import_module
        from socket import gethostname

        try:
            theirs = import_module("workbench").__version__
            if theirs == version:
                there = import_module("workbench.experiment.workers.on_worker")
        except (ImportError, AttributeError) as error:
            problem = f"cannot import the workbench ({error})"
        else:
            if theirs != version:
                problem = f"has workbench {theirs}, and this is {version}"
            elif there.edition() != digest:
                problem = f"has a workbench {version} whose code differs from this one's"
            elif (their_libraries := there.get_library_versions()) != libraries:
                name = next(name for name in libraries if libraries[name] != their_libraries[name])
                problem = f"has {name} {their_libraries[name]}, and this is {libraries[name]}"
            else:
                return there.serve(errand, parcels) if errand else []
        raise ImportError(f"A worker on {gethostname()} {problem}.")

    return trials


def serve(errand: bytes, parcels: Sequence[Parcel]) -> list[Trial]:
    """Dask lets a cancelled task run on, so this one watches its own state."""
    from distributed import get_worker

    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    stop = Stop(lambda: task.state == "cancelled")
    with suppress(Cancelled):
        return watched(stop, partial(work_on, parcels=parcels), errand)
    return []
