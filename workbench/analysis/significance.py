"""Whether one method would also beat another on other people.

That is the claim that a reader draws from a table, so the subject is the unit of the test. The
variance of a difference is that between the subjects plus that between the splits, and Student's
t has one degree of freedom fewer than there are subjects.
"""

import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import combinations

import numpy as np

from workbench.analysis.student import LEVEL, critical_t, holm, two_sided_p
from workbench.experiment.entries import Entry
from workbench.experiment.results import Results
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError

FEWEST_DIFFERING = 6
"""With fewer subjects that differ at all, the interval is too narrow to be trusted."""
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Difference:
    """The first method's rate less the second's, in points."""

    k: int
    """The training size; the first, where several are pooled."""
    mean: float
    margin: float
    """Half the width of the 95% interval, which is not adjusted."""
    p: float
    p_holm: float
    """Adjusted for the other comparisons at this k: see `Standings.against`."""
    differing: int
    """The number of subjects on which the two rates differ."""
    ahead: int
    level: int
    behind: int
    """On how many splits the first method is ahead, level and behind."""

    @property
    def too_few(self) -> bool:
        return self.differing < FEWEST_DIFFERING

    @property
    def significant(self) -> bool:
        return self.p_holm < LEVEL and not self.too_few

    @property
    def sign(self) -> int:
        """1 if the first method is significantly better, -1 if it is worse, and otherwise 0."""
        return int(np.sign(self.mean)) * self.significant

    @property
    def caveat(self) -> str:
        """Why it does not count, where its interval or its size would suggest that it does."""
        if self.too_few and self.differing:
            return "too few subjects differ"
        return "after Holm's adjustment" * (self.p < LEVEL and not self.significant)

    def reversed(self) -> Difference:
        mean = -self.mean or 0.0  # A negative zero would be printed with its sign.
        return replace(self, mean=mean, ahead=self.behind, behind=self.ahead)


def subject_test(
    gains: Floats, weights: Floats, split_gaps: Sequence[Floats]
) -> tuple[float, float, float]:
    """The mean difference, half the width of its 95% interval, and p.

    Args:
        gains: (ks, subjects) what each subject adds to the difference in rate at each k.
        weights: (ks, subjects) each subject's share of the rate. Each row adds up to 1.
        split_gaps: For each k, the difference on each split; none where splits have no spread.
    """
    means, subjects = gains.sum(axis=1), int(weights.any(axis=0).sum())
    if subjects < 2:
        return float(means.mean()), np.inf, 1.0
    residuals = (gains - means[:, None] * weights).mean(axis=0)
    variance = subjects / (subjects - 1) * residuals @ residuals
    variance += sum(g.var(ddof=1) / len(g) for g in split_gaps if len(g) > 1) / len(gains) ** 2
    mean, error = float(means.mean()), float(np.sqrt(variance))
    mean *= abs(mean) > _ROUNDING
    if error > _ROUNDING:
        p = two_sided_p(mean / error, subjects - 1)
    else:  # Every subject differs by the same amount, so t is undefined. Use the sign test.
        p = max(2.0 ** (1 - subjects), sys.float_info.min) if mean else 1.0
    return mean, critical_t(subjects - 1) * error, p


class Standings:
    """The comparisons at one k, or pooled over several, among the methods that have every rate."""

    def __init__(self, results: Results, ks: Sequence[int]) -> None:
        self.ks, self.results = tuple(ks), results
        distinct = {entry.key: entry for entry in reversed(results.plan.entries)}.values()
        whole = (e for e in reversed(distinct) if all(results.cell(e, k).whole for k in ks))
        self.means = {
            e: float(np.mean([results.cell(e, k).rates.mean() for k in ks])) for e in whole
        }
        self._families: dict[str, dict[str, Difference]] = {}

    @property
    def ranking(self) -> list[Entry]:
        return sorted(self.means, key=lambda entry: -self.means[entry])

    @property
    def reference(self) -> Entry | None:
        """The method that the table tests the others against: the user's choice, or the best."""
        return self.results.plan.reference or next(iter(self.ranking), None)

    def is_best(self, entry: Entry) -> bool:
        best = (
            e.key for e, mean in self.means.items() if mean > max(self.means.values()) - _ROUNDING
        )
        return len(self.means) > 1 and entry.key in best

    def _test(self, first: Entry, second: Entry) -> Difference:
        pairs = [(self.results.cell(first, k), self.results.cell(second, k)) for k in self.ks]
        gains = 100 * np.array([one.by_subject[0] - other.by_subject[0] for one, other in pairs])
        weights = np.array([one.by_subject[1] for one, _ in pairs])
        gaps = [one.rates - other.rates for one, other in pairs]
        spread = gaps if self.results.plan.protocol.has_spread else []
        mean, margin, p = subject_test(gains, weights, spread)
        differing = int((abs(gains.sum(axis=0)) > _ROUNDING).sum())
        signs = (int((np.sign(np.concatenate(gaps)) == sign).sum()) for sign in (1, 0, -1))
        return Difference(self.ks[0], mean, margin, p, p, differing, *signs)

    def against(self, reference: Entry | None) -> dict[str, Difference]:
        """By key: every other method less `reference`, with Holm's adjustment.

        That covers the comparisons with `reference` if the user has chosen a method to test
        against. Otherwise the reference is picked from the data, so it covers all pairs.
        """
        if reference is None or reference.key not in (entry.key for entry in self.means):
            return {}
        if reference.key not in self._families:
            pairs = list(combinations(self.means, 2))
            if self.results.plan.reference:
                pairs = [(entry, reference) for entry in self.means if entry.key != reference.key]
            differences = [self._test(first, second) for first, second in pairs]
            adjusted = holm([difference.p for difference in differences]).tolist()
            self._families[reference.key] = {}
            for (first, second), unadjusted, p in zip(pairs, differences, adjusted, strict=True):
                difference = replace(unadjusted, p_holm=p)
                self._families.setdefault(second.key, {})[first.key] = difference
                if not self.results.plan.reference:
                    self._families.setdefault(first.key, {})[second.key] = difference.reversed()
        return self._families[reference.key]

    def difference(self, first: Entry, second: Entry) -> Difference | None:
        """With the table's own verdict if it tests this pair; else adjusted around `second`."""
        if self.reference and first.key == self.reference.key:
            found = self.against(first).get(second.key)
            return found and found.reversed()
        return self.against(second).get(first.key)


def pooled_standings(results: Results) -> Standings:
    """Over the k at which the most methods have their rates."""
    whole = {
        k: {e.key for e in results.plan.entries if results.cell(e, k).whole} for k in results.ks
    }
    most = max(whole.values(), key=len)
    return Standings(results, [k for k in results.ks if whole[k] == most])


def paired(results: Results, first: Entry | str, second: Entry | str) -> list[Difference]:
    """The test of one method against another, at each k where both have all their rates.

    Args:
        results: Of a run.
        first: A method as it was typed, or its label.
        second: The method whose rate is subtracted.
    """
    pair = [results.plan.entry(method) for method in (first, second)]
    found = (Standings(results, [k]).difference(*pair) for k in results.ks)
    differences = [difference for difference in found if difference is not None]
    if not differences:
        raise UndefinedError("Choose two different methods that both have rates at some k.")
    return differences
