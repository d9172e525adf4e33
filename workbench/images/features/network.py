"""Runs the user's ONNX model on faces, one at a time, so that a row depends on no other face."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from workbench.images.features.files import FeatureFile
from workbench.images.features.lighting import brightness, evenly_lit
from workbench.images.geometry import resize
from workbench.images.grey import EIGHT_BIT, grey_range, rescale
from workbench.support.arrays import Array, Floats
from workbench.support.errors import InputError, MissingExtraError, UndefinedError, UsageError
from workbench.support.extras import extra

_TYPES = {"float": "f4", "float16": "f2", "double": "f8", "uint8": "u1"}


class Feed(NamedTuple):
    """How a face is given to a network: as (value − mean) / std, with values from 0 to 255."""

    colours: str = "rgb"
    mean: tuple[float, ...] = (0.0,)
    std: tuple[float, ...] = (255.0,)


class Network:
    def __init__(self, file: FeatureFile) -> None:
        # The runtime reports to its maker as it is imported, before it can be asked not to.
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
        try:
            runtime = extra("onnxruntime", f"Running {file.path.name}")
        except MissingExtraError as error:  # Saved results still open, and other methods still run.
            raise UndefinedError(str(error)) from error
        runtime.disable_telemetry_events()
        settings = runtime.SessionOptions()
        settings.intra_op_num_threads, settings.log_severity_level = 1, 4
        self._name = file.path.name
        with self._blamed("is not a model that the ONNX runtime can load"):
            self._session = runtime.InferenceSession(file.path, settings, ["CPUExecutionProvider"])
        inputs = self._session.get_inputs()
        kind = inputs[0].type.removeprefix("tensor(").removesuffix(")") if inputs else ""
        sizes = [n if isinstance(n, int) and n > 0 else 0 for each in inputs for n in each.shape]
        if len(inputs) != 1 or len(sizes) != 4 or kind not in _TYPES:
            takes = ", ".join(f"{each.name} {each.shape} of {each.type}" for each in inputs)
            raise InputError(
                f"{self._name} takes {takes or 'nothing'}. A model for features takes one batch of "
                "images, as (N, channels, height, width) or (N, height, width, channels)."
            )
        self._input, self._type, self._batch = inputs[0].name, _TYPES[kind], sizes[0] or 1
        self._channels_last = sizes[1] not in (1, 3) and sizes[3] in (1, 3)
        self.channels = sizes[3 if self._channels_last else 1] or 3
        self._size = sizes[1:3] if self._channels_last else sizes[2:]

    @contextmanager
    def _blamed(self, fault: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The runtime's errors share no class of their own.
            raise InputError(f"{self._name} {fault}: {error}") from error

    def __call__(self, face: Array, feed: Feed, lighting: str = "none") -> Floats:
        """The first output for a face of (height, width), or of (height, width, 3) in RGB."""
        if max(len(feed.mean), len(feed.std)) > self.channels:
            raise UsageError(f"{self._name} takes grey images: give one onnx_mean and onnx_std.")
        planes = _on_bytes_scale(np.moveaxis(np.atleast_3d(face), -1, 0), lighting)
        shape = tuple(side or own for side, own in zip(self._size, face.shape, strict=False))
        values = np.stack([resize(plane, shape) for plane in planes], axis=-1)
        values = values[..., ::-1] if feed.colours == "bgr" else values
        values = np.broadcast_to(values, (self._batch, *shape, self.channels))
        scaled = np.rint(values) if self._type == "u1" else (values - feed.mean) / feed.std
        batch = scaled if self._channels_last else np.moveaxis(scaled, -1, 1)
        given = {self._input: np.ascontiguousarray(batch, self._type)}
        with self._blamed(f"fails on an image of {shape[1]}x{shape[0]}"):
            (output,) = self._session.run([self._session.get_outputs()[0].name], given)
            row = np.asarray(output, np.float32).reshape(self._batch, -1)[0]
        if not np.isfinite(row).all():
            raise InputError(f"{self._name} gives NaN or infinity. Check onnx_mean and onnx_std.")
        return row


def _on_bytes_scale(planes: Array, lighting: str) -> Array:
    if lighting != "none":
        return 255 * evenly_lit(brightness(planes))
    if planes.dtype == np.uint8:
        return planes
    unit_length = np.isclose(np.linalg.norm(planes[0]), 1)
    return (
        255 * brightness(planes) if unit_length else rescale(planes, grey_range(planes), EIGHT_BIT)
    )


_loaded = lru_cache(maxsize=2)(Network)


def network(file: FeatureFile) -> Network:
    file.unchanged()
    return _loaded(file)
