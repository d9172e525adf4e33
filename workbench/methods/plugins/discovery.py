"""Finds the methods in a user's file, or in an object of the caller's program."""

import hashlib
import inspect
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

from workbench.methods.candidates import Among, axis_counts
from workbench.methods.plugins.host import COMPONENTS, SHAPE, is_method, parameter_path
from workbench.methods.plugins.hosted import Lease
from workbench.methods.plugins.modules import Modules, read
from workbench.methods.plugins.plugin import OWN, Plugin
from workbench.methods.plugins.process import PluginError
from workbench.support.errors import InputError, UsageError
from workbench.support.options import Candidates, Option


def _candidates(kind: type, default: Any) -> Candidates | None:
    if kind in (bool, str) or isinstance(default, tuple | str):
        return None
    if isinstance(default, float):
        return Among(tuple((default or 1.0) * factor for factor in (1, 0.01, 0.1, 10, 100)))
    if default:
        return Among(tuple({round(default * factor) or 1: 0 for factor in (1, 0.25, 0.5, 2, 4)}))
    return axis_counts


def _setting(name: str, kind: type, default: Any) -> Option:
    if name == SHAPE:
        help = "filled in for pictures; give it only for other rows"
        return Option(name, kind, default, help, usual="(height, width)", rare=True)
    setting = Option(name, kind, default, candidates=_candidates(kind, default))
    return replace(setting, choices=("c-1",)) if name == COMPONENTS and kind is int else setting


def _plugin(transforms: bool, predicts: bool, **fields: Any) -> Plugin:
    classifier = OWN if predicts else "nearest"
    return Plugin(transforms=transforms, predicts=predicts, classifier=classifier, **fields)


def load_plugins(path: str | Path) -> list[Plugin]:
    """The methods in a Python file, its own classes first. This runs the file."""
    file = Path(path).expanduser().resolve()
    try:
        code = file.read_bytes()
        lease = Lease(str(file))
        classes, modules = lease.host.ask("describe", str(file), code)
    except OSError as error:
        raise InputError(f"Cannot read the plug-in {file}: {error.strerror}.") from error
    except PluginError as error:
        raise InputError(f"The plug-in {file} does not load. {error}") from error
    if not classes:
        raise InputError(f"{file} has no class with fit, and with transform or predict.")
    plugins = [
        _plugin(
            found.transforms,
            found.predicts,
            class_name=found.name,
            code=code,
            path=str(file),
            modules=modules,
            description=found.summary,
            defined_here=found.defined_here,
            fills_shape=any(name == SHAPE for name, _, _ in found.settings),
            own_settings=tuple(_setting(*setting) for setting in found.settings),
        )
        for found in classes
    ]
    return sorted(plugins, key=lambda plugin: not plugin.defined_here)


def _own_modules() -> Modules:
    """Each module of the caller's that is loaded. A pickle only names its classes."""
    installed = (sys.prefix, sys.base_prefix)
    files = {
        name: getattr(m, "__dict__", {}).get("__file__") or ""
        for name, m in list(sys.modules.items())
    }
    own = {
        name: file
        for name, file in files.items()
        if file.endswith(".py") and not file.startswith(installed) and "-packages" not in file
        if name.partition(".")[0] not in ("workbench", "__main__", "__mp_main__")
        and Path(file).is_file()
    }
    return read(own)


def from_estimator(estimator: Any) -> Plugin:
    """An estimator, or its class, from the caller's own program. Each fit gets a copy."""
    import cloudpickle

    if not is_method(estimator):
        raise UsageError(
            f"{estimator!r} is not a method's name, nor has it fit with transform or predict."
        )
    if isinstance(estimator, type) and SHAPE not in inspect.signature(estimator).parameters:
        estimator = estimator()
    unbuilt = isinstance(estimator, type)  # a class that needs the image shape is built later
    name = described = (estimator if unbuilt else type(estimator)).__name__
    settings: tuple[Option, ...] = ()
    if not unbuilt and hasattr(estimator, "get_params"):
        described = " ".join(repr(estimator).split())
    if not unbuilt and (path := parameter_path(estimator, COMPONENTS)):
        count = estimator.get_params()[path] if "__" in path else getattr(estimator, path)
        settings = (_setting(COMPONENTS, object, count),)
    modules = _own_modules()
    digests = {name: hashlib.sha256(code).digest() for name, (_, code) in modules.items()}
    return _plugin(
        hasattr(estimator, "transform"),
        hasattr(estimator, "predict"),
        class_name=name,
        code=cloudpickle.dumps((sys.path, digests, cloudpickle.dumps(estimator))),
        modules=modules,
        description=described,
        fills_shape=unbuilt or bool(parameter_path(estimator, SHAPE)),
        own_settings=settings,
    )


def as_projection(estimator: Any) -> Plugin:
    """An estimator for `compare`, with its features matched by the nearest training image.

    Args:
        estimator: Has `fit` and `transform`. If it also has `predict`, as scikit-learn's
            LinearDiscriminantAnalysis does, it would otherwise take part as a classifier.
    """
    if not hasattr(estimator, "transform"):
        raise UsageError(f"{estimator!r} has no transform, so it is no projection.")
    return from_estimator(estimator).as_projection()
