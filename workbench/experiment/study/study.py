"""The same methods on several databases, each with its own plan. One database is a study of one."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from workbench.data import Recipe
from workbench.experiment.plan import Plan
from workbench.experiment.results import Results
from workbench.experiment.study.databases import Databases, attached
from workbench.experiment.study.style import FigureStyle
from workbench.experiment.terms import Terms
from workbench.support.errors import InputError, UsageError
from workbench.support.options import worded
from workbench.support.progress import Progress, silent


class MovedError(InputError):
    """The images that some results were computed from are not where they were."""

    def __init__(self, cause: str) -> None:
        how = worded(": --database PATH says where they are", "")
        super().__init__(f"{cause} Relink the same images{how}.")
        self.cause = cause


@dataclass(frozen=True, eq=False)
class Part:
    """One database of a study."""

    name: str
    recipe: Recipe | None
    """None for a database made from arrays in a program."""
    plan: Plan
    results: Results | None = None
    """None until the database has been opened and split."""
    problem: str = ""
    """Why it could not be opened, or could not be finished."""

    @classmethod
    def of(cls, results: Results) -> Self:
        return cls(results.catalogue.name, results.catalogue.recipe, results.plan, results)

    def with_results(self, results: Results) -> Self:
        """The results take this part's name, and the part takes their plan and recipe."""
        if results.catalogue.name != self.name:
            results = replace(results, catalogue=replace(results.catalogue, name=self.name))
        return type(self)(self.name, results.catalogue.recipe, results.plan, results)

    def nameable_recipe(self) -> Recipe:
        """Its recipe, provided that a command or a study file can name all that the part needs."""
        on_disk = all(e.method.file or not e.method.revision for e in self.plan.entries)
        if self.recipe is None or not on_disk:
            raise InputError("These results rest on objects in a program, which no file can name.")
        return self.recipe.absolute()

    def without_images(self) -> Self:
        """Unless they could not be opened again."""
        if self.results is None or self.recipe is None:
            return self
        return replace(self, results=replace(self.results, workspace=None))

    def with_plan(self, plan: Plan) -> Self:
        """For a plan with the same splits. The trials that it has no use for are dropped."""
        return replace(self, plan=plan, results=self.results and self.results.with_plan(plan))


@dataclass(frozen=True, eq=False, repr=False)
class Study:
    """`study[name]` gives the results on one database."""

    parts: tuple[Part, ...]
    style: FigureStyle = field(default_factory=FigureStyle)
    file: Path | None = None
    """The TOML file that it was read from."""
    databases: Databases = field(default_factory=Databases)

    @classmethod
    def of(cls, *several: Results | Study) -> Study:
        """A study of results that are at hand, such as those of `compare` on several databases."""
        if len(several) == 1 and isinstance(several[0], Study):
            return several[0]
        parts = [p for s in several for p in (s.parts if isinstance(s, Study) else [Part.of(s)])]
        shared = {(*(e.label for e in part.plan.entries), part.plan.testing) for part in parts}
        if len(shared) != 1:
            raise UsageError("The databases of a study must have the same methods and test.")
        return cls(named_apart(parts))

    def __repr__(self) -> str:
        names = ", ".join(part.name for part in self.parts)
        return f"<Study on {names}: {self.trials_done} of {self.trial_count} trials>"

    def __getitem__(self, name: str) -> Results:
        """With its images, if they can be opened."""
        part = self.part(name)
        with suppress(InputError):
            return self.opened(part)
        return part.results or self.opened(part)

    def part(self, name: str) -> Part:
        for part in self.parts:
            if part.name == name:
                return part
        raise UsageError(f"The study has {', '.join(p.name for p in self.parts)}, not {name!r}.")

    def opened(self, part: Part, progress: Progress = silent) -> Results:
        """A part's results with their images. Raises InputError if those cannot be had."""
        if part.results is None:
            raise InputError(part.problem or f"{part.name} has not been run.")
        if part.results.workspace is not None:
            return part.results
        try:
            return attached(part.results, self.databases.open(part.recipe, progress))
        except InputError as error:
            raise MovedError(str(error)) from error

    def __iter__(self) -> Iterator[Results]:
        """The results on each database that has any."""
        return (part.results for part in self.parts if part.results)

    @property
    def plan(self) -> Plan:
        """The first database's, for what all of them share: the methods and the test."""
        return self.parts[0].plan

    @property
    def terms(self) -> Terms:
        """The words for what its databases share: those for faces, if any has pictures."""
        if not any(self) or any(results.terms.has_pictures for results in self):
            return Terms()
        return Terms(False, (text for results in self for text in results.user_texts))

    @property
    def is_single(self) -> bool:
        return len(self.parts) == 1

    @property
    def rows(self) -> list[dict[str, Any]]:
        """One tidy table: a row for each database, condition, method and k."""
        return [row for results in self for row in results.rows]

    @property
    def problems(self) -> dict[str, str]:
        """The databases that failed, each with the reason."""
        return {part.name: part.problem for part in self.parts if part.problem}

    @property
    def trials_done(self) -> int:
        return sum(len(results.trials) for results in self)

    @property
    def trial_count(self) -> int:
        return sum(results.trial_count for results in self)

    @property
    def complete(self) -> bool:
        return all(part.results and part.results.complete for part in self.parts)

    def with_part(self, changed: Part) -> Self:
        """With this part in place of its namesake."""
        return replace(
            self, parts=tuple(changed if p.name == changed.name else p for p in self.parts)
        )

    def _map_results(self, change: Callable[[Results], Results]) -> Self:
        parts = (replace(p, results=p.results and change(p.results)) for p in self.parts)
        return replace(self, parts=tuple(parts))

    def with_trials_of(self, earlier: Study) -> Self:
        """With those of another study's trials that hold here too."""
        return self._map_results(lambda results: results.with_trials_of(earlier))

    def without_outdated_trials(self) -> Self:
        """Return the study less the trials whose plug-in read a file that has since changed."""
        return self._map_results(Results.without_outdated_trials)

    def without_trials(self) -> Self:
        """Return the study with only the trials of plug-ins that are not loaded."""

        def drop_trials(results: Results) -> Results:
            unloaded = {entry.key for entry in results.plan.everything if not entry.method.loaded}
            kept = (trial for trial in results.trials.values() if trial.key in unloaded)
            return replace(results, trials={}).with_trials(kept)

        return self._map_results(drop_trials)

    @property
    def crashed_methods(self) -> list[str]:
        """The labels of the methods whose own code failed, and that have no rate in any trial."""
        trials = [trial for results in self for trial in results.trials.values()]
        failed = {trial.key for trial in trials if trial.traceback}
        succeeded = {trial.key for trial in trials if not trial.reason}
        return [entry.label for entry in self.plan.entries if entry.key in failed - succeeded]

    def contains_trials_of(self, other: Iterable[Results]) -> bool:
        """Return whether no rate of `other` would be lost if this study replaced it."""
        return all(
            any(own.contains_trials_of(results) for own in self)
            for results in other
            if any(not trial.reason for trial in results.trials.values())
        )

    def without_images(self) -> Self:
        return replace(self, parts=tuple(part.without_images() for part in self.parts))

    def with_plans(self, change: Callable[[Plan], Plan]) -> Self:
        return replace(self, parts=tuple(part.with_plan(change(part.plan)) for part in self.parts))


def named_apart(parts: Sequence[Part]) -> tuple[Part, ...]:
    names = distinct_names(part.name for part in parts)
    renamed = (replace(part, name=name) for part, name in zip(parts, names, strict=True))
    return tuple(part.with_results(part.results) if part.results else part for part in renamed)


def distinct_names(names: Iterable[str], numbered: str = "{} ({})") -> list[str]:
    """The names, with a number after any that an earlier one has, in whatever letter case."""
    taken: dict[str, str] = {}
    for wanted in names:
        name, number = wanted, 1
        while name.casefold() in taken:
            name = numbered.format(wanted, number := number + 1)
        taken[name.casefold()] = name
    return list(taken.values())
