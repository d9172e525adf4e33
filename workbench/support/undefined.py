"""The one way to say "undefined, because", for results that cover several methods."""

from collections.abc import Callable

from workbench.support.errors import UndefinedError
from workbench.support.progress import Progress, silent
from workbench.support.threads import spread


class Undefined(str):
    """Stands in the place of a value that a method does not have, and says why."""


class PerMethod[Value](dict[str, Value | Undefined]):
    """A value or an `Undefined` for each method's label, in the plan's order."""

    @property
    def defined(self) -> dict[str, Value]:
        return {label: v for label, v in self.items() if not isinstance(v, Undefined)}

    @property
    def reasons(self) -> dict[str, str]:
        return {label: v for label, v in self.items() if isinstance(v, Undefined)}

    @property
    def notes(self) -> tuple[str, ...]:
        """One line for each reason, with the methods that it holds for."""
        labels: dict[str, list[str]] = {}
        for label, reason in self.reasons.items():
            labels.setdefault(reason, []).append(label)
        return tuple(f"{', '.join(some)}: {reason}" for reason, some in labels.items())

    def some(self) -> dict[str, Value]:
        """The values that are defined. Raises UndefinedError if none is."""
        if not self.defined:
            raise UndefinedError(" ".join(self.notes))
        return self.defined

    def require(self, label: str) -> Value:
        """One method's value. Raises UndefinedError if it has none."""
        if label in self.reasons:
            raise UndefinedError(self.reasons[label])
        return self.defined[label]

    def map[Other](
        self,
        work: Callable[[Value], Other],
        activity: str = "",
        progress: Progress = silent,
        workers: int = 1,
    ) -> PerMethod[Other]:
        """`work` on each value. An UndefinedError becomes that method's reason.

        Work that names its `activity` is long: it goes to threads, and can be cancelled.
        """

        def attempt(value: Value | Undefined) -> Other | Undefined:
            try:
                return value if isinstance(value, Undefined) else work(value)
            except UndefinedError as error:
                return Undefined(error)

        values = list(self.values())
        found = (
            spread(attempt, values, activity, progress, workers)
            if activity
            else map(attempt, values)
        )
        return PerMethod(zip(self, found, strict=True))
