"""A plan's trials, and the table that they add up to."""

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from itertools import chain, product
from typing import Any, Self

import numpy as np

from workbench.data import Database, Recipe
from workbench.data.columns import describe_roles
from workbench.experiment.cell import Cell
from workbench.experiment.conditions import Condition, parse_levels
from workbench.experiment.entries import Entry
from workbench.experiment.plan import Plan
from workbench.experiment.protocols import Split, format_k
from workbench.experiment.terms import Terms
from workbench.experiment.trials import Place, Trial, Wanted
from workbench.experiment.workspace import Workspace
from workbench.support.arrays import Array, Indices
from workbench.support.errors import UndefinedError, UsageError
from workbench.support.file_digest import Inputs
from workbench.support.wording import counted


@dataclass(frozen=True, eq=False)
class Catalogue:
    """What results remember of their database: everything but the pictures."""

    name: str
    subjects: tuple[str, ...]
    subject_ids: Indices
    names: tuple[str, ...]
    image_shape: tuple[int, ...]
    fingerprint: str
    recipe: Recipe | None
    done_to_images: tuple[str, ...] | None
    """None where a saved experiment does not say."""
    subject_digests: tuple[str, ...] = ()
    """Equal for the same photos under any path or preprocessing. Formats 1 and 2 have none."""
    column_roles: str = ""
    """A sentence on the table that the features or the labels came from, if any."""

    @classmethod
    def of(cls, database: Database) -> Self:
        return cls(
            database.name,
            database.subjects,
            database.subject_ids,
            database.names,
            database.images.shape[1:],
            database.fingerprint,
            database.recipe,
            database.done_to_images,
            database.subject_digests,
            describe_roles(database.report.columns) if database.report.columns else "",
        )


@dataclass(frozen=True, eq=False, repr=False)
class Results:
    catalogue: Catalogue
    plan: Plan
    splits: tuple[Split, ...]
    trials: Mapping[Place, Trial] = field(default_factory=dict)
    workspace: Workspace | None = None
    """None for a saved experiment whose database is not at hand."""
    restored: bool = False
    """Whether the splits come from a saved experiment, and so are never made anew."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """Of the libraries that computed a saved experiment; empty for fresh results."""
    condition: Condition | None = None
    """The damage that the cells and the analyses are about. `trials` has every condition's."""

    def __repr__(self) -> str:
        return (
            f"<Results on {self.catalogue.name}: {len(self.trials)} of {self.trial_count} trials>"
        )

    def with_trials(self, trials: Iterable[Trial]) -> Self:
        return replace(self, trials={**self.trials, **{trial.place: trial for trial in trials}})

    def with_trials_of(self, earlier: Iterable[Results]) -> Self:
        """With those of other results' trials that hold here too."""
        alike = (each for each in earlier if each.is_of(self.catalogue))
        trials = (trial for each in alike for trial in each.trials.values())
        return self.with_trials(self._drop_outdated(trials)).with_plan(self.plan)

    def without_outdated_trials(self) -> Self:
        """Return these results less the trials whose plug-in read a file that has since changed."""
        return replace(self, trials={}).with_trials(self._drop_outdated(self.trials.values()))

    def _drop_outdated(self, trials: Iterable[Trial]) -> Iterator[Trial]:
        methods = {entry.key: entry.method for entry in self.plan.everything}

        @cache
        def is_current(key: str, inputs: Inputs) -> bool:
            return key in methods and methods[key].has_inputs(inputs)

        return (trial for trial in trials if is_current(trial.key, trial.inputs))

    def contains_trials_of(self, other: Results) -> bool:
        """Return whether each trial that has a rate in `other` is here too, with equal answers."""
        own_trials = self.trials if self.is_of(other.catalogue) else {}
        return all(
            place in own_trials and np.array_equal(own_trials[place].predicted, trial.predicted)
            for place, trial in other.trials.items()
            if not trial.reason
        )

    @property
    def user_texts(self) -> Iterable[str]:
        """The names that may appear in its captions and are the user's, or a method's."""
        catalogue, entries = self.catalogue, self.plan.entries
        methods = (text for entry in entries for text in (entry.label, entry.method.heading))
        return chain([catalogue.name, catalogue.column_roles], catalogue.subjects, methods)

    @cached_property
    def terms(self) -> Terms:
        return Terms(len(self.catalogue.image_shape) == 2, self.user_texts)

    def is_of(self, catalogue: Catalogue) -> bool:
        return self.catalogue.fingerprint == catalogue.fingerprint

    def with_plan(self, plan: Plan) -> Self:
        """With only the trials that this plan has a use for on these splits."""
        splits, tests = set(self.splits), plan.tests_of
        kept = {
            place: t
            for place, t in self.trials.items()
            if t.split in splits and t.condition in tests.get(t.key, ())
        }
        return replace(self, plan=plan, trials=kept)

    @cached_property
    def _views(self) -> dict[Condition | None, Self]:
        return {}

    def under(self, condition: Condition | str | None) -> Self:
        """The results on damaged images, as in `under("block=0.3")`; on clean ones for None."""
        if isinstance(condition, str):
            wanted = parse_levels(condition)
            found = [c for c in self.plan.conditions if (c.kind, [c.level]) == wanted]
            if not found:
                known = ", ".join(["clean images", *map(str, self.plan.conditions)])
                raise UsageError(f"These results have {known}, not {condition}.")
            condition = found[0]
        if condition != self.condition and condition not in self._views:
            self._views[condition] = replace(self, condition=condition)
        return self._views.get(condition, self)

    @property
    def each_condition(self) -> list[Self]:
        """The results on clean images, and then under each kind and level of damage."""
        return [self.under(condition) for condition in (None, *self.plan.conditions)]

    @property
    def signature(self) -> Hashable:
        """Equal for results whose analyses of the same splits are equal."""
        return self.plan.signature, self.inputs, self.condition

    @cached_property
    def inputs(self) -> frozenset[tuple[str, str]]:
        """The name and digest of every file that a plug-in read for these trials."""
        distinct = {trial.inputs for trial in self.trials.values()}
        return frozenset().union(*distinct)

    def require_workspace(self) -> Workspace:
        if self.workspace is None:
            raise UndefinedError(f"This needs the images of {self.catalogue.name}. Relink them.")
        return self.workspace

    @property
    def trial_count(self) -> int:
        return sum(map(len, self.plan.tests_of.values())) * len(self.splits)

    @property
    def complete(self) -> bool:
        return len(self.trials) == self.trial_count

    @property
    def missing(self) -> dict[Split, Wanted]:
        """What a run would do. A plug-in may have failed for a passing cause, so it is retried."""
        entries = [entry for entry in self.plan.everything if entry.method.loaded]
        done = {place for place, trial in self.trials.items() if not trial.traceback}
        lacking: dict[Split, dict[Entry, list[Condition | None]]] = {}
        for split, entry in product(self.splits, entries):
            for condition in self.plan.tests_of[entry.key]:
                if (entry.key, split, condition) not in done:
                    lacking.setdefault(split, {}).setdefault(entry, []).append(condition)
        return dict(lacking)

    @cached_property
    def _by_k(self) -> dict[int, list[Split]]:
        by_k: dict[int, list[Split]] = {}
        for split in self.splits:
            by_k.setdefault(split.k, []).append(split)
        # A fold whose only test images are unscored duplicates has nothing to add.
        return {k: [s for s in splits if not s.problem] or splits for k, splits in by_k.items()}

    @property
    def ks(self) -> tuple[int, ...]:
        return tuple(self._by_k)

    @property
    def middle_k(self) -> int:
        """The k that views show until another is chosen."""
        usable = [k for k in self.ks if not self._by_k[k][0].problem] or list(self.ks)
        return usable[(len(usable) - 1) // 2]

    @cached_property
    def k_labels(self) -> dict[int, str]:
        """Each k as it is shown: 5, 50%, 5+6+3, ≈9 or leave-one-out."""
        return dict(zip(self.ks, self.plan.protocol.k_labels(self.ks), strict=True))

    @staticmethod
    def _as_k(label: str) -> str:
        """'k=5' or 'k≈9'. A label in words stands by itself."""
        return label if label[:1].isalpha() else "k" + "=" * (label[:1] != "≈") + label

    def k_text(self, ks: Iterable[int]) -> str:
        """Some of the k, as in 'k=2-4' or 'k=30%,50%'."""
        labels = [self.k_labels[k] for k in sorted(ks)]
        return self._as_k(format_k(map(int, labels)) if labels[0].isdigit() else ",".join(labels))

    def k_heading(self, k: int) -> str:
        """'k=5', with the number of subjects if that changes with k."""
        label, subjects = self.k_labels[k], self.shrinking.get(k)
        return self._as_k(label) + f", c={subjects}" * bool(subjects)

    def splits_at(self, k: int | None) -> list[Split]:
        """The splits of one k; by default, of the middle one."""
        if k is not None and k not in self._by_k:
            raise UsageError(f"These results have k={format_k(self.ks)}, not {k}.")
        return self._by_k[k or self.middle_k]

    def split(self, k: int | None, repeat: int) -> Split:
        if not 0 <= repeat < len(splits := self.splits_at(k)):
            raise UsageError(f"There are {len(splits)} splits at this k, counted from 0.")
        return splits[repeat]

    def image_in(self, split: Split, image: int) -> Array:
        """An image as the methods got it on this split, with any damage."""
        database, damage = self.require_workspace().database, self.condition
        if damage and (damage.everywhere or image in split.test):
            return damage.apply(database, np.array([image]))[0]
        return database.images[image]

    @cached_property
    def _cells(self) -> dict[tuple[Entry, int], Cell]:
        return {}

    def cell(self, method: Entry | str, k: int) -> Cell:
        entry = self.plan.entry(method)
        if (entry, k) not in self._cells:
            splits = self.splits_at(k)
            found = (self.trials.get((entry.key, split, self.condition)) for split in splits)
            trials = tuple(trial for trial in found if trial is not None)
            independent = self.plan.protocol.has_spread
            self._cells[entry, k] = Cell(
                entry, k, trials, len(splits), independent, self.catalogue.subject_ids
            )
        return self._cells[entry, k]

    @property
    def cells(self) -> list[Cell]:
        """Method by method and k by k; those of a sweep come last."""
        chosen = {entry.key for entry in self.plan.entries}
        swept = [entry for entry in self.plan.everything if entry.key not in chosen]
        swept = [] if self.condition else swept
        return [self.cell(entry, k) for entry in (*self.plan.entries, *swept) for k in self.ks]

    @property
    def rows(self) -> list[dict[str, Any]]:
        """The table as plain data: rates in per cent, unrounded."""
        return [
            {"method": c.entry.text, "k": c.k, "mean": c.mean, "sd": c.sd, "reason": c.reason}
            | {"database": self.catalogue.name, "condition": r.condition and str(r.condition)}
            | (c.detection_rates if self.strangers else {})
            for r in ([self] if self.condition else self.each_condition)
            for c in r.cells
        ]

    @cached_property
    def absent(self) -> dict[int, tuple[int, ...]]:
        """For each k that has a split, the subjects that take no part in one."""
        ids, everyone = self.catalogue.subject_ids, set(range(len(self.catalogue.subjects)))

        def missing_from(splits: list[Split]) -> tuple[int, ...]:
            differing = splits if self.strangers or self.generic else splits[:1]
            present = (ids[np.r_[s.train, s.strangers, s.generic]].tolist() for s in differing)
            return tuple(sorted(everyone - everyone.intersection(*present)))

        return {k: missing_from(own) for k, own in self._by_k.items() if not own[0].problem}

    def _subjects_in(self, images: Indices) -> int:
        return len(set(self.catalogue.subject_ids[images].tolist()))

    @cached_property
    def enrolled(self) -> dict[int, int]:
        """For each k that has a split, the number of subjects in its first gallery."""
        return {k: self._subjects_in(self._by_k[k][0].train) for k in self.absent}

    @cached_property
    def strangers(self) -> int:
        """How many subjects of a split are strangers."""
        return next((self._subjects_in(s.strangers) for s in self.splits if s.stranger_bits), 0)

    @cached_property
    def generic(self) -> int:
        """How many subjects of a split are only learnt from."""
        return next((self._subjects_in(s.generic) for s in self.splits if s.generic_bits), 0)

    @cached_property
    def shrinking(self) -> dict[int, int]:
        """The number of subjects at each k, if it is not the same at all of them."""
        return self.enrolled if len(set(self.enrolled.values())) > 1 else {}

    @cached_property
    def notices(self) -> tuple[str, ...]:
        """What a reader of the rates must know."""
        notices = list(self.plan.notices)
        if not self.complete:
            notices.append(f"Unfinished: {len(self.trials):,} of {self.trial_count:,} trials.")
        if self.strangers:
            notices.append(
                f"Each split keeps {counted(self.strangers, 'stranger')} out of the gallery. "
                "Recognition rates count the enrolled subjects alone."
            )
        if self.generic:
            notices.append(
                f"Methods learn only from {counted(self.generic, 'generic subject')} of each "
                "split, whose images are not tested. The others' training images are just enrolled."
            )
        unscored = sum(len(split.unscored) for split in self.splits)
        if unscored:
            notices.append(
                f"Test images that are copies of a training image are not scored: {unscored:,} "
                f"left out over {counted(len(self.splits), 'split')}."
            )
        subjects = self.catalogue.subjects
        for left_out in dict.fromkeys(self.absent.values()):
            ks = [k for k, absent in self.absent.items() if absent == left_out]
            if left_out:
                where = f" at {self.k_text(ks)}" * (len(ks) < len(self.absent))
                why = self.plan.protocol.left_out_because
                names = ", ".join(subjects[i] for i in left_out[:3]) + ", …" * (len(left_out) > 3)
                notices.append(
                    f"Left out{where} {why}: {len(left_out):,} of {len(subjects):,} subjects "
                    f"({names})."
                )
        return tuple(map(self.terms.adapt, notices))
