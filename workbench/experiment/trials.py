"""One method on one split."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from workbench.experiment.conditions import Condition
from workbench.experiment.entries import Entry
from workbench.experiment.protocols import Split
from workbench.experiment.workspace import Workspace
from workbench.methods import Fit, Method, Representation, Rows, Training, fit
from workbench.methods.algebra.folds import Fold, Whole
from workbench.methods.method import sharing_pca
from workbench.support.arrays import Floats, Indices
from workbench.support.errors import UndefinedError
from workbench.support.file_digest import Inputs
from workbench.support.lazy import lazy

Place = tuple[str, Split, Condition | None]
"""What a trial is known by: the key of its method, its split, and any damage."""
Wanted = Mapping[Entry, Sequence[Condition | None]]
"""The trials to be done on one split."""
Batches = list[Rows]


@dataclass(frozen=True, eq=False)
class Trial:
    key: str
    """Of its method."""
    split: Split
    predicted: Indices = field(default_factory=lambda: np.empty(0, np.int32))
    """The subject given to each of the split's test images."""
    correct: int = 0
    dimensions: int | None = None
    chosen: dict[str, Any] = field(default_factory=dict)
    note: str = ""
    reason: str | None = None
    """Why there is no rate."""
    traceback: str = ""
    """Where the user's own code failed. Such a trial is tried again by the next run."""
    condition: Condition | None = None
    best_scores: Floats = field(default_factory=lambda: np.empty(0))
    """Where the split has strangers: the least score of each of its `probes`."""
    inputs: Inputs = ()
    """The files that the user's code had read."""

    @property
    def place(self) -> Place:
        return self.key, self.split, self.condition

    @property
    def rate(self) -> float | None:
        return None if self.reason else 100 * self.correct / len(self.predicted)


@dataclass(frozen=True, eq=False)
class SplitFit:
    """A method fitted on one split, with the probes that it is to be tested on."""

    fit: Fit
    batches: Batches
    strangers: Batches

    @lazy
    def predicted(self) -> Indices:
        return np.concatenate([self.fit.model.predict(batch) for batch in self.batches])

    @property
    def best_scores(self) -> Floats:
        model = self.fit.model
        wanted = self.batches + self.strangers if self.strangers and model.has_scores else []
        return np.concatenate([np.empty(0), *(model.scores(each).min(axis=1) for each in wanted)])


class SplitWork:
    """Fits methods on one split, which share what they can."""

    def __init__(
        self,
        workspace: Workspace,
        split: Split,
        condition: Condition | None = None,
        in_run: Iterable[Entry] = (),
    ) -> None:
        """For the entries `in_run`, it may do work that pays only over many fits or splits."""
        self._in_run = [entry.method for entry in in_run]
        self._workspace, self.split, self.condition = workspace, split, condition
        self._training: dict[
            tuple[Representation, Condition | None], tuple[Training, Training]
        ] = {}
        self._probes: dict[tuple[Representation, Condition | None], tuple[Batches, Batches]] = {}

    def under(self, condition: Condition | None) -> SplitWork:
        """The same work with other damage. The two share what they have."""
        if condition == self.condition:
            return self
        other = copy(self)
        other.condition = condition
        return other

    def parts(self, method: Method) -> tuple[Training, Training, Batches, Batches]:
        """The training rows, the gallery, the test images and the strangers, for this method."""
        if problem := self.split.problem:
            raise UndefinedError(problem)
        wanted, damage, split = method.representation, self.condition, self.split
        trained = damage if damage and damage.everywhere else None
        if (wanted, trained) not in self._training:
            training = gallery = self._gallery(wanted, trained)
            if split.generic_bits:
                training = self._describe(wanted, trained, split.generic)
            self._training[wanted, trained] = training, gallery
        if (wanted, damage) not in self._probes:
            probes = self._workspace.probes(wanted, split.probes, damage)
            tested, strangers = (
                Rows(probes.samples, index).batches()
                for index in (probes.index[: len(self._truth)], probes.index[len(self._truth) :])
            )
            self._probes[wanted, damage] = tested, strangers
        return *self._training[wanted, trained], *self._probes[wanted, damage]

    def _describe(
        self, wanted: Representation, damage: Condition | None, images: Indices
    ) -> Training:
        pca_fits = sharing_pca(each for each in self._in_run if each.representation == wanted)
        return self._workspace.training(wanted, images, damage, pca_fits)

    def _gallery(self, wanted: Representation, damage: Condition | None) -> Training:
        split, describe = self.split, partial(self._describe, wanted, damage)
        if not (self._in_run and split.leaves_few_out):
            return describe(split.train)
        left = np.concatenate([split.test, split.unscored])
        wholes = self._workspace.samples(wanted, damage).derived.setdefault(Whole, {})
        if (key := split.involved) not in wholes:
            wholes.setdefault(key, Whole(describe(np.r_[split.train, left])))
        return Fold(wholes[key], ~np.isin(wholes[key].rows.images, left))

    def fit(self, method: Method, earlier: Fit | None = None) -> SplitFit:
        """An `earlier` fit serves if its training images are the same. Raises UndefinedError."""
        training, gallery, *probes = self.parts(method)
        serves = earlier is not None and earlier.training is training
        return SplitFit(earlier if earlier and serves else fit(method, training, gallery), *probes)

    @lazy
    def _truth(self) -> Indices:
        return self._workspace.database.subject_ids[self.split.test]

    def trials(self, entry: Entry, conditions: Sequence[Condition | None]) -> list[Trial]:
        """One fit serves all the conditions that leave the training images alone."""
        found, last = [], None
        for condition in conditions:
            trial = partial(Trial, entry.key, self.split, condition=condition)
            try:
                fitted = self.under(condition).fit(entry.method, last)
                last, model = fitted.fit, fitted.fit.model
                found.append(
                    trial(
                        predicted=fitted.predicted.astype(np.int32),
                        correct=int(np.count_nonzero(fitted.predicted == self._truth)),
                        dimensions=model.projection.dimensions if model.projection else None,
                        chosen=last.chosen,
                        best_scores=fitted.best_scores,
                        note=model.note,
                        inputs=model.inputs,
                    )
                )
            except UndefinedError as error:
                found.append(trial(reason=str(error), traceback=error.traceback))
        return found


def run_trials(workspace: Workspace, task: tuple[Split, Wanted]) -> list[Trial]:
    """The unit of work that goes to an executor. It and its arguments can be pickled."""
    split, wanted = task
    work = SplitWork(workspace, split, in_run=wanted)
    return [trial for entry in wanted for trial in work.trials(entry, wanted[entry])]
