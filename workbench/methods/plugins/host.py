"""What runs inside a plug-in's process: it loads the user's code, and answers requests."""

import annotationlib
import importlib
import inspect
import linecache
import os
import pickle
import sys
import sysconfig
import traceback
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from workbench.methods.plugins import fitted, modules
from workbench.methods.plugins.fitted import BadOutputError, Fitted
from workbench.methods.plugins.inputs import InputRecorder
from workbench.support.child_process import answer_requests
from workbench.support.file_digest import Inputs

SHAPE, COMPONENTS = "image_shape", "n_components"
"""The two arguments of an estimator that the workbench knows by name."""
PLUGIN_FILE_VARIABLE = "WORKBENCH_PLUGIN_FILE"
_STDLIB = sysconfig.get_path("stdlib")
_LITERALS = (bool, int, float, str, tuple, type(None))


Origin = tuple[str, bytes, bytes, str] | bytes
"""A file's path, its code, a digest of its helpers and a class's name; or a pickled estimator."""


_helpers: dict[str, Path] = {}
"""The user's own modules that plug-ins have imported here, by name."""


def _execute(file: str, source: bytes) -> ModuleType:
    """Run the file, and import afresh whatever of the user's it imports."""
    while _helpers:
        sys.modules.pop(_helpers.popitem()[0], None)
    module = ModuleType(f"plugin_{Path(file).stem}")
    module.__file__, folder = file, Path(file).parent
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(folder))
    linecache.checkcache()
    importlib.invalidate_caches()
    before = set(sys.modules)
    try:
        exec(compile(source, file, "exec"), module.__dict__)
    finally:
        for name in set(sys.modules) - before:
            path = Path(getattr(sys.modules[name], "__dict__", {}).get("__file__") or "")
            own = path.is_relative_to(folder / name.partition(".")[0]) or path.parent == folder
            own = own or name in modules.provided
            if own and path.suffix == ".py" and name.partition(".")[0] != "workbench":
                _helpers[name] = path
    return module


@lru_cache(maxsize=16)
def _module(file: str, source: bytes, helpers: bytes) -> ModuleType:
    return _execute(file, source)


_digests: dict[str, bytes] = {}
"""Of the caller's own modules, as they were when an estimator was last unpickled."""


def _unpickled(code: bytes) -> Any:
    """An estimator from the caller's program, whose modules are imported afresh after an edit."""
    path, digests, estimator = pickle.loads(code)
    sys.path += [folder for folder in path if folder not in sys.path]
    if any(_digests.get(name, digest) != digest for name, digest in digests.items()):
        for name in digests:
            sys.modules.pop(name, None)
    _digests.update(digests)
    return pickle.loads(estimator)


def _kind(parameter: inspect.Parameter, default: Any) -> type:
    hint = getattr(parameter.annotation, "__name__", str(parameter.annotation))
    hinted = {"int": int, "float": float}.get(hint.removesuffix(" | None"))
    # A default of 1 does not say that 0.5 is wrong, so only an annotation makes a setting whole.
    return hinted or (type(default) if isinstance(default, bool | float | str) else object)


class Described(NamedTuple):
    name: str
    defined_here: bool
    summary: str
    settings: list[tuple[str, type, Any]]
    """Each one's name, kind and default."""
    transforms: bool
    predicts: bool


def is_method(candidate: object) -> bool:
    answers = hasattr(candidate, "transform") or hasattr(candidate, "predict")
    return answers and hasattr(candidate, "fit")


def _abilities(kind: type) -> tuple[bool, bool]:
    """Whether it transforms, and whether it predicts. Of a pipeline, only an instance can tell."""
    with suppress(Exception):
        kind = kind() if hasattr(kind, "named_steps") else kind
    return hasattr(kind, "transform"), hasattr(kind, "predict")


def describe(file: str, source: bytes) -> tuple[list[Described], modules.Modules]:
    """The classes that are methods, and the user's modules that they rest on."""
    modules.provide({})
    module = _execute(file, source)
    found = []
    for name, value in vars(module).items():
        if inspect.isclass(value) and is_method(value):
            settings = []
            signature = inspect.signature(value, annotation_format=annotationlib.Format.FORWARDREF)
            for parameter in signature.parameters.values():
                default = None if parameter.default is parameter.empty else parameter.default
                named = parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY)
                if named and type(default) in _LITERALS:
                    settings.append((parameter.name, _kind(parameter, default), default))
            summary = (value.__doc__ or "").strip().partition("\n")[0]
            here = value.__module__ == module.__name__
            found.append(Described(name, here, summary, settings, *_abilities(value)))
    return found, modules.read(_helpers)


def parameter_path(estimator: Any, name: str) -> str:
    """What `set_params` calls the one parameter of this name, if need be in a pipeline's step."""
    known = estimator.get_params() if hasattr(estimator, "get_params") else dir(estimator)
    if name in known:
        return name
    nested = [path for path in known if path.endswith(f"__{name}")]
    if name == SHAPE and hasattr(estimator, "named_steps"):  # only its first step sees pictures
        nested = [path for path in nested if path.startswith(f"{estimator.steps[0][0]}__")]
    return nested[0] if len(nested) == 1 else ""


def _build(origin: Origin, own: modules.Modules, values: dict[str, Any]) -> Any:
    """A new instance of a class, or a copy of a pickled estimator, with these settings."""
    modules.provide(own)
    if not isinstance(origin, bytes):
        file, source, helpers, name = origin
        return getattr(_module(file, source, helpers), name)(**values)
    estimator = _unpickled(origin)
    if isinstance(estimator, type):
        return estimator(**values)
    for name, value in values.items():
        if hasattr(estimator, "set_params"):
            estimator.set_params(**{parameter_path(estimator, name): value})
        else:
            setattr(estimator, name, value)
    return estimator


def _failure(error: BaseException) -> tuple[str, str]:
    report = traceback.TracebackException.from_exception(error)
    report.stack[:] = [f for f in report.stack if f.filename not in (__file__, fitted.__file__)]
    if isinstance(error, BadOutputError):
        return str(error), "".join(report.format())
    first_line = str(error).strip().partition("\n")[0]
    frames = [frame for frame in report.stack if "site-packages" not in frame.filename]
    own = [frame for frame in frames if not frame.filename.startswith((_STDLIB, "<"))]
    place = f" (line {own[-1].lineno} of {Path(own[-1].filename).name})" if own else ""
    return f"{type(error).__name__}: {first_line}{place}", "".join(report.format())


def serve() -> None:
    sys.dont_write_bytecode = True  # a cached copy could outlive a quick edit
    held: Any = None
    plugin_file = os.environ[PLUGIN_FILE_VARIABLE]
    recorder = InputRecorder(plugin_file)

    def answer(name: str, *arguments: Any) -> tuple[str, Any, float]:
        nonlocal held
        try:
            if name == "describe":
                return "done", describe(*arguments), 0.0
            if name == "fit":
                held = None  # or two would be in memory
                for value in arguments[2].values():  # A compiled library may open it unseen.
                    if isinstance(value, str) and os.path.isfile(value):  # noqa: PTH113
                        recorder.record_file(Path(value))
                held = Fitted(_build(*arguments[:3]), *arguments[3:])
                return "done", held.learnt(), held.seconds
            return "done", getattr(held, name)(*arguments), held.seconds
        except BaseException as error:
            return "failed", _failure(error), 0.0

    def answer_with_inputs(*request: Any) -> tuple[str, Any, float, Inputs]:
        reply = answer(*request)
        # These are part of the method's key, and are run as they were when it was loaded.
        code_files = {plugin_file, *(file for file, _ in modules.provided.values())}
        return *reply, recorder.get_inputs(code_files)

    answer_requests(answer_with_inputs)
