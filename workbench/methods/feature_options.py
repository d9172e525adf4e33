"""The settings that say what describes an image: a built-in feature, or the user's own file."""

import math
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from workbench.images.features import FEATURES
from workbench.images.features.files import feature_file
from workbench.support.errors import UsageError
from workbench.support.options import Option

_IMAGENET = {"onnx_mean": (123.675, 116.28, 103.53), "onnx_std": (58.395, 57.12, 57.375)}


@dataclass(frozen=True)
class _Features(Option):
    """A file is kept with its digest, and shown without."""

    def _checked(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.choices:
            return value
        if file := feature_file(value):
            return str(file)
        raise UsageError(f"{self.name} must be {self.accepts}, not {value!r}.")

    def format(self, value: Any) -> str:
        return str(file.path if (file := feature_file(value)) else value)

    @property
    def accepts(self) -> str:
        return f"{', '.join(self.choices)}, FILE.onnx or FILE.npz"


@dataclass(frozen=True)
class _PerChannel(Option):
    def _checked(self, value: Any) -> Any:
        numbers = per_channel(self.name, value)
        return "imagenet" if numbers == _IMAGENET[self.name] else "/".join(map(_short, numbers))

    @property
    def accepts(self) -> str:
        return "a number, one a channel as in 104/117/123, or imagenet"


def _short(number: float) -> str:
    return repr(number).removesuffix(".0")


def per_channel(name: str, value: Any) -> tuple[float, ...]:
    """The numbers that a value of `onnx_mean` or `onnx_std` stands for."""
    if str(value).lower() == "imagenet":
        return _IMAGENET[name]
    try:
        parts = (
            value if isinstance(value, list | tuple) else str(value).replace(",", "/").split("/")
        )
        numbers = tuple(map(float, parts))
    except TypeError, ValueError:
        numbers = ()
    least = 0 if name == "onnx_std" else -math.inf
    if len(numbers) not in (1, 3) or not all(least < number < math.inf for number in numbers):
        kind = "a positive number" if least == 0 else "a number"
        raise UsageError(f"{name} must be {kind}, three as in 1/2/3, or imagenet, not {value!r}.")
    return numbers


def features_option(default: str) -> Any:
    declaration = _Features(
        "", Path, default, "what describes an image", label="Image features", choices=FEATURES
    )
    return field(default=default, metadata={"option": declaration})


def scaling_option(default: str, label: str, help: str) -> Any:
    declaration = _PerChannel("", str, default, help, label=label)
    return field(default=default, metadata={"option": declaration})
