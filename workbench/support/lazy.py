"""A computed-once attribute that threads do not queue for."""

from collections.abc import Callable
from typing import Any


class lazy[Value]:
    """Like `functools.cached_property`, but all threads get the same object.

    Two threads that ask at once may both compute, and both get the value of the first to finish.
    """

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        return instance.__dict__.setdefault(self._compute.__name__, self._compute(instance))
