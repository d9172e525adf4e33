"""Ranks, verification, the distances behind them, and what they cost."""

from collections.abc import Callable

import numpy as np

from workbench.analysis.cost import COUNTED, costs
from workbench.analysis.scores import Scores, get_impostor_kind, scores
from workbench.charts.focus import Focus
from workbench.charts.marks import Axis, Chart, Panel, Series, keys_of
from workbench.charts.palette import styles
from workbench.charts.parts import long_tailed, method_axis, rate_axis
from workbench.experiment.results import Results
from workbench.support.arrays import Floats
from workbench.support.progress import Progress

_MOST_RANKS = 20
_ROC_POINTS = 300
_BINS = 50


def _each(
    results: Results, focus: Focus, progress: Progress, draw: Callable[[str, int, Scores], Series]
) -> tuple[tuple[Series, ...], tuple[str, ...]]:
    found, slots = scores(results, focus.k_in(results), progress), styles(results.plan.entries)
    series = (draw(label, slots[label], s) for label, s in found.some().items())
    return tuple(series), found.notes


def cmc_chart(results: Results, focus: Focus, progress: Progress) -> Chart:
    def draw(label: str, style: int, found: Scores) -> Series:
        rates = found.cmc[:_MOST_RANKS]
        return Series(label, np.arange(1, len(rates) + 1), rates, style, size=0.8)

    series, notes = _each(results, focus, progress, draw)
    panel = Panel(x=Axis("Rank", whole=True), y=Axis("Identified within rank (%)"), series=series)
    caption = f"{focus.where(results)}. How often the right subject is among the nearest so many."
    return Chart((rate_axis(panel),), keys_of(series), caption, notes)


def roc_chart(results: Results, focus: Focus, progress: Progress) -> Chart:
    def draw(label: str, style: int, found: Scores) -> Series:
        false_accepts, true_accepts = found.roc
        at = np.geomspace(max(1 / len(found.impostor), 1e-4), 1, _ROC_POINTS)
        passed = true_accepts[np.searchsorted(false_accepts, at, "right") - 1]
        name = f"{label}, EER {found.equal_error_rate:.2f}%"
        return Series(name, 100 * at, 100 * passed, style, markers=False)

    series, notes = _each(results, focus, progress, draw)
    x, y = (
        Axis(f"False accept rate of {get_impostor_kind(results)} (%)", log=True),
        Axis("True accept rate (%)"),
    )
    caption = (
        f"{focus.where(results)}. One threshold on a test image's score for the claimed subject. "
        f"At the equal error rate (EER), the share of {get_impostor_kind(results)} who pass equals "
        "that of genuine claims that fail."
    )
    return Chart((rate_axis(Panel(x=x, y=y, series=series)),), keys_of(series), caption, notes)


def _histogram(name: str, style: int | None, distances: Floats, edges: Floats) -> Series:
    shares = 100 * np.histogram(distances, edges)[0] / len(distances)
    return Series(
        name, (edges[1:] + edges[:-1]) / 2, shares, style, line=False, markers=False, filled=True
    )


def distances_chart(results: Results, focus: Focus, progress: Progress) -> Chart:
    every, slots = scores(results, focus.k_in(results), progress), styles(results.plan.entries)
    panels = []
    for label, found in every.some().items():
        ends = np.r_[found.genuine[[0, -1]], found.impostor[[0, -1]]]
        x = Axis(found.name.capitalize(), log=long_tailed(found.impostor) and bool(ends.min() > 0))
        edges = np.histogram_bin_edges(ends, _BINS)
        if x.log:
            edges = np.geomspace(ends.min(), ends.max(), _BINS + 1)
        series = (
            _histogram("Impostor", None, found.impostor, edges),
            _histogram("Genuine", slots[label], found.genuine, edges),
        )
        subtitle = f"EER {found.equal_error_rate:.2f}%"
        panels.append(Panel(label, subtitle, x, Axis("Share (%)"), series))
    caption = (
        f"{focus.where(results)}. A test image's score for its own subject, in colour, and the "
        f"scores of {get_impostor_kind(results)}, in grey. The least wins, so errors come from "
        "the overlap."
    )
    return Chart(tuple(panels), caption=caption, notes=every.notes)


def cost_chart(results: Results, focus: Focus, progress: Progress) -> Chart:
    found, slots = costs(results, focus.k_in(results), progress), styles(results.plan.entries)
    timed = found.some()
    titles = {
        "training": ("Training time (ms)", 1e3),
        "query": ("Time for one test image (µs)", 1e6),
    }
    if any(cost.search for cost in timed.values()):
        titles = {"search": ("Search for auto settings (ms)", 1e3)} | titles
    panels = []
    for part, (title, units) in titles.items():
        series = [
            Series(
                label,
                np.array([units * getattr(cost, part)]),
                np.array([row]),
                slots[label],
                line=False,
                size=1.4,
            )
            for row, (label, cost) in enumerate(timed.items())
            if getattr(cost, part) > 0
        ]
        decades = np.log10([each.x[0] for each in series])
        limits = (0.9 * 10 ** np.floor(decades.min()), 1.1 * 10 ** np.ceil(decades.max()))
        x_axis = Axis(title, log=True, limits=limits)
        panels.append(Panel(x=x_axis, y=method_axis(list(timed)), series=tuple(series)))
    caption = f"{results.k_heading(focus.k_in(results))}. {COUNTED}"
    aspect = 0.1 + 0.05 * len(timed)
    return Chart(tuple(panels), (), caption, found.notes, stack=len(panels), aspect=aspect)
