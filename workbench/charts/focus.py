"""What the views are looking at. They all share one of these."""

from dataclasses import dataclass, replace

from workbench.charts.palette import COLOURED_SUBJECTS
from workbench.experiment.entries import Entry
from workbench.experiment.results import Results
from workbench.support.errors import UndefinedError


@dataclass(frozen=True)
class Focus:
    """Any value is allowed. If the results lack that k or split, their nearest is shown."""

    k: int | None = None
    repeat: int = 0
    axes: tuple[int, int] = (0, 1)
    subjects: tuple[int, ...] = ()
    """The picked subjects, the latest last."""
    image: int | None = None
    components: int = 20
    method: str | None = None
    baseline: str | None = None
    condition: str | None = None
    """Damage, such as 'block=0.3'; None for the clean images."""
    layout: str = "axes"
    """Of the scatter plots: 'axes', 'plane' or 'map'."""
    faces: bool = False
    """Whether they show faces in place of dots."""
    pinned: tuple[tuple[str, Results], ...] = ()
    """Earlier results, each with a name, whose rates are drawn beside the current ones."""

    def condition_in(self, results: Results) -> Results:
        """The results under this damage if they have it, and otherwise on clean images."""
        known = (each for each in results.plan.conditions if str(each) == self.condition)
        return results.under(next(known, None))

    def k_in(self, results: Results) -> int:
        wanted = self.k
        return (
            results.middle_k if wanted is None else min(results.ks, key=lambda k: abs(k - wanted))
        )

    def split_in(self, results: Results) -> tuple[int, int]:
        """k and the repeat."""
        k = self.k_in(results)
        return k, min(self.repeat, len(results.splits_at(k)) - 1)

    def face_in(self, results: Results) -> int:
        """The picked face, tested or not; else the split's first test image."""
        tested = results.split(*self.split_in(results)).test
        return self.image if self.image is not None else int(tested[0] if len(tested) else 0)

    def probe_in(self, results: Results) -> int:
        """The picked face if the split tests it; else a test image of its subject, or the first."""
        split, ids = results.split(*self.split_in(results)), results.catalogue.subject_ids
        if split.problem:
            raise UndefinedError(split.problem)
        if self.image is None:
            return int(split.test[0])
        closeness = (split.test == self.image) * 2 + (ids[split.test] == ids[self.image])
        return int(split.test[closeness.argmax()])

    def baseline_in(self, results: Results) -> Entry:
        """The method to compare with: the chosen one, else the table's, else the first."""
        plan = results.plan
        chosen = (entry for entry in plan.entries if entry.label == self.baseline)
        return next(chosen, plan.reference or plan.entries[0])

    def method_in(self, results: Results) -> Entry:
        """The chosen method; until there is one, the best that is not the baseline."""
        entries, k, baseline = results.plan.entries, self.k_in(results), self.baseline_in(results)
        chosen = [entry for entry in entries if entry.label == self.method]
        others = chosen or [entry for entry in entries if entry is not baseline] or [baseline]
        return max(others, key=lambda entry: results.cell(entry, k).mean or 0.0)

    def within(self, results: Results) -> Focus:
        """Without a picked face or subjects that these results do not have."""
        catalogue = results.catalogue
        subjects = tuple(subject for subject in self.subjects if subject < len(catalogue.subjects))
        known = self.image is not None and self.image < len(catalogue.names)
        return replace(self, subjects=subjects, image=self.image if known else None)

    def coloured(self, results: Results) -> tuple[int, ...]:
        """The subjects that get a colour: the picked ones, or else the first few enrolled."""
        enrolled = results.catalogue.subject_ids[results.split(*self.split_in(results)).train]
        first = sorted(set(enrolled.tolist()))[:COLOURED_SUBJECTS]
        return self.subjects[-COLOURED_SUBJECTS:] or tuple(first)

    def where(self, results: Results, one_split: bool = False) -> str:
        """'k=5, 20 splits' or 'k=5, split 3', for captions."""
        k, repeat = self.split_in(results)
        count = len(results.splits_at(k))
        size = results.k_heading(k)
        size += f", {results.condition.title.lower()}" if results.condition else ""
        size += ", learnt on generic subjects" * bool(results.generic)
        return (
            f"{size}, split {repeat + 1}" if one_split or count == 1 else f"{size}, {count} splits"
        )
