"""Rate against the number of features, as in the paper's Fig. 3."""

import math
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from workbench.analysis.refit import over_splits
from workbench.experiment.entries import find_setting, setting_called
from workbench.experiment.results import Results
from workbench.experiment.trials import SplitFit, SplitWork
from workbench.methods import Method, Model, Rows
from workbench.methods.classifiers.matches import FeatureMatch
from workbench.support.arrays import Floats, Indices
from workbench.support.errors import UndefinedError
from workbench.support.progress import Progress, checkpoint, silent
from workbench.support.undefined import PerMethod

_EVERY_COUNT_UP_TO = 70
_GROWTH = 1.25
_REFIT_COUNTS = (2, 5, 10, 20, 30, 50, 75, 100, 150, 200, 300, 500, 1000, 2000)
"""For a method whose axes are not nested, each count costs a fit on every split."""
_NESTING_TOLERANCE = 1e-4


@dataclass(frozen=True)
class DimensionCurve:
    counts: Indices
    rates: Floats
    """Means over the splits, in per cent."""

    @property
    def optimistic_peak(self) -> tuple[int, float]:
        """The best count and its rate. It is picked on test images, so it flatters the method."""
        best = int(self.rates.argmax())
        return int(self.counts[best]), float(self.rates[best])


def _counts(most: int) -> list[int]:
    """Every count; of many, a fixed rising series, so that splits of unequal rank share it."""
    if most <= _EVERY_COUNT_UP_TO:
        return list(range(1, most + 1))
    series = {round(_GROWTH**step) for step in range(math.ceil(math.log(most, _GROWTH)))}
    return sorted(series | {most})


def _with_all_axes(method: Method) -> Method:
    if method.classifies:
        raise UndefinedError("Is a classifier, so it has no axes to count.")
    if method.revision and method.loaded and not setting_called(method, "dimensions"):
        raise UndefinedError("Has no n_components, so it cannot be fitted with fewer axes.")
    return method.with_all_axes()


def _refit(work: SplitWork, method: Method, count: int) -> Model:
    setting = find_setting(method, "dimensions")
    return work.fit(method.with_values(**{setting.name: count})).fit.model


def _has_nested_axes(work: SplitWork, method: Method, model: FeatureMatch) -> bool:
    """Return whether a fit with fewer axes gives the first features of `model`, up to their signs.

    The built-in methods find all their axes and keep the first. A plug-in is tested with half.
    """
    count = model.projection.dimensions // 2
    if not method.revision or not count:
        return True
    try:
        smaller = _refit(work, method, count).projection
    except UndefinedError:
        return False
    expected = model.projection.features[:, :count]
    if smaller is None or smaller.features.shape != expected.shape:
        return False
    signs = np.sign((smaller.features * expected).sum(axis=0))
    error = np.linalg.norm(smaller.features * signs - expected)
    return bool(error <= _NESTING_TOLERANCE * np.linalg.norm(expected - expected.mean(axis=0)))


def dimension_curves(
    results: Results, k: int | None = None, progress: Progress = silent
) -> PerMethod[DimensionCurve]:
    """Each method's rate with 1, 2, ... axes, up to the last that it can find.

    Args:
        results: Of a run, with their database at hand.
        k: The training size; by default the middle one.
        progress: Called with an activity, the steps done and the steps in all.
    """
    ids = results.catalogue.subject_ids

    def compute_rate(model: Model, batches: list[Rows]) -> float:
        checkpoint()
        correct = [model.predict(batch) == ids[batch.images] for batch in batches]
        return 100 * float(np.concatenate(correct).mean())

    def measure(work: SplitWork, fitted: SplitFit) -> dict[int, float]:
        method, model, batches = fitted.fit.method, fitted.fit.model, fitted.batches
        if not isinstance(model, FeatureMatch):
            raise UndefinedError("Makes no projection, so it has no axes to count.")
        most = model.projection.dimensions
        if _has_nested_axes(work, method, model):
            return {n: compute_rate(model.on_first_axes(n), batches) for n in _counts(most)}
        rates = {}
        for count in (count for count in _REFIT_COUNTS if count < most):
            with suppress(UndefinedError):  # The method may refuse so few axes.
                rates[count] = compute_rate(_refit(work, method, count), batches)
        return rates | {most: compute_rate(model, batches)}

    def average(curves: list[dict[int, float]]) -> DimensionCurve:
        """Use the counts that every split has, or that are past a split's last axis."""
        counts = [
            count
            for count in sorted(set().union(*curves))
            if all(count in curve or count > max(curve) for curve in curves)
        ]
        rates = [[curve[min(count, max(curve))] for count in counts] for curve in curves]
        return DimensionCurve(np.array(counts), np.mean(rates, axis=0))

    methods = results.plan.methods.map(_with_all_axes)
    return over_splits(results, k, measure, average, "Counting features", progress, methods)
