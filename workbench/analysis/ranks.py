"""Which method is better over several databases: average ranks, and tests on them.

Friedman's test asks whether the methods differ at all. Pairs then get Wilcoxon's signed-rank test
with Holm's adjustment, whose verdict, unlike Nemenyi's, does not hang on the other methods' ranks.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from workbench.analysis.significance import pooled_standings
from workbench.analysis.student import LEVEL, holm
from workbench.experiment.results import Catalogue, Results
from workbench.experiment.study.study import Study
from workbench.support.arrays import Floats
from workbench.support.errors import UndefinedError


@dataclass(frozen=True)
class Ranking:
    labels: tuple[str, ...]
    rates: Floats
    """(databases, methods) each the mean over k."""
    left_out: tuple[str, ...] = ()
    """The methods that lack a rate on some database."""
    one_database: bool = False
    """Whether the rows are all variants of one database, on which no test can be made."""

    @property
    def scope(self) -> str:
        return (
            f"{len(self.rates)} {'variants of one database' if self.one_database else 'databases'}"
        )

    @cached_property
    def ranks(self) -> dict[str, float]:
        """By label, the best first. 1 is the best rank, and equal rates share their ranks."""
        signs = np.sign(self.rates[:, None, :] - self.rates[:, :, None])
        averages = ((len(self.labels) + 1 + signs.sum(axis=2)) / 2).mean(axis=0)
        return {self.labels[n]: float(averages[n]) for n in averages.argsort(kind="stable")}

    @property
    def databases_needed(self) -> int:
        """With fewer, even a method that wins on all of them cannot be told from another."""
        return math.floor(math.log2(2 * math.comb(len(self.labels), 2) / LEVEL)) + 1

    @property
    def too_few(self) -> bool:
        return self.one_database or len(self.rates) < self.databases_needed

    @cached_property
    def friedman_p(self) -> float | None:
        """None for two methods, which need only the test of their pair."""
        from scipy import stats  # slow to import

        if len(self.labels) < 3 or self.one_database:
            return None
        alike = not np.ptp(self.rates, axis=1).any()
        return 1.0 if alike else float(stats.friedmanchisquare(*self.rates.T).pvalue)

    @property
    def tests_pairs(self) -> bool:
        """Whether Wilcoxon's test is run: on enough databases, and if Friedman's allows it."""
        return not self.too_few and (self.friedman_p or 0) < LEVEL

    @cached_property
    def apart(self) -> set[frozenset[str]]:
        """The pairs of methods that differ significantly."""
        if not self.tests_pairs:
            return set()
        from scipy import stats

        gaps = (np.round(one - other, 9) for one, other in combinations(self.rates.T, 2))
        adjusted = holm([stats.wilcoxon(gap).pvalue if gap.any() else 1.0 for gap in gaps])
        pairs = zip(combinations(self.labels, 2), adjusted, strict=True)
        return {frozenset(pair) for pair, p in pairs if p < LEVEL}

    @property
    def groups(self) -> list[list[str]]:
        """The longest runs of methods, in order of rank, of which no two can be told apart."""
        order, groups = list(self.ranks), list[list[str]]()
        for start, first in enumerate(order):
            group = [first]
            for label in order[start + 1 :]:
                if any(frozenset((label, other)) in self.apart for other in group):
                    break
                group.append(label)
            if len(group) > 1 and not (groups and group[-1] in groups[-1]):
                groups.append(group)
        return groups


def _overlap(one: Results, other: Results) -> bool:
    """Return whether the two have the same photos, or the same people from the same files."""

    def origin(of: Catalogue) -> object:
        return [source.path for source in of.recipe.sources] if of.recipe else of.fingerprint

    first, second = one.catalogue, other.catalogue
    # One equal digest may be a blank image or a common row of features.
    equal_digests = set(first.subject_digests) & set(second.subject_digests)
    if first.fingerprint == second.fingerprint or len(equal_digests) > 1:
        return True
    return bool(set(first.subjects) & set(second.subjects)) and origin(first) == origin(second)


def average_ranks(study: Study) -> Ranking:
    """The methods' ranks over the databases, and which methods can be told apart.

    The same photos are one case, however many copies, k or protocols they have.

    Args:
        study: With finished results on two databases or more.
    """
    cases: dict[Results, list[list[float]]] = {}
    entries = study.plan.listed
    for results in (results for results in study if results.complete):
        if means := {e.key: mean for e, mean in pooled_standings(results).means.items()}:
            case = next((first for first in cases if _overlap(first, results)), results)
            cases.setdefault(case, []).append([means.get(e.key, np.nan) for e in entries])
    rows = [np.mean(own, axis=0) for own in cases.values()]
    if len(rates := np.round(next(iter(cases.values())) if len(rows) == 1 else rows, 9)) < 2:
        raise UndefinedError("Average ranks need finished results on two databases.")
    labels, known = np.array([entry.label for entry in entries]), np.isfinite(rates).all(axis=0)
    if known.sum() < 2:
        raise UndefinedError("Average ranks need two methods that have rates on every database.")
    ranked, left_out = (tuple(labels[which].tolist()) for which in (known, ~known))
    return Ranking(ranked, rates[:, known], left_out, one_database=len(cases) == 1)
