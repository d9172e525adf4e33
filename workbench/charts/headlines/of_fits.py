"""The headlines of the views that fit the methods again on every split of one k."""

from workbench.analysis.cost import costs
from workbench.analysis.dimensions import dimension_curves
from workbench.analysis.scores import get_impostor_kind, scores
from workbench.charts.focus import Focus
from workbench.charts.headlines.extremes import extremes, have, ranked
from workbench.experiment.results import Results
from workbench.support.progress import Progress
from workbench.support.wording import counted

_SHORTLIST = 5
_NEARLY = 1.0  # points below a curve's peak


def cmc(results: Results, focus: Focus, progress: Progress) -> str:
    found = scores(results, focus.k_in(results), progress).some()
    rank = min(_SHORTLIST, max(len(results.catalogue.subjects) // 4, 1))
    rates = {label: each.cmc[rank - 1] for label, each in found.items()}
    return extremes(f"rate within rank {rank}", rates)


def equal_error(results: Results, focus: Focus, progress: Progress) -> str:
    found = scores(results, focus.k_in(results), progress).some()
    rates = {label: each.equal_error_rate for label, each in found.items()}
    measure = f"equal error rate against {get_impostor_kind(results)}"
    return extremes(measure, rates, "{:.2f}%", low_wins=True)


def cost(results: Results, focus: Focus, progress: Progress) -> str:
    found = costs(results, focus.k_in(results), progress).some()
    times = {label: 1e3 * each.training for label, each in found.items()}
    return extremes("training time", times, "{:,.1f} ms", low_wins=True)


def dimensions(results: Results, focus: Focus, progress: Progress) -> str:
    found = dimension_curves(results, focus.k_in(results), progress).some()
    peaks = {label: each.optimistic_peak[1] for label, each in found.items()}
    leaders, rate = ranked(peaks, "{:.1f}%")[0]
    curve = found[leaders[0]]
    enough = counted(int(curve.counts[curve.rates >= curve.rates.max() - _NEARLY][0]), "feature")
    who = leaders[0] if leaders[1:] else "it"
    return f"{have(leaders)} the highest peak, {rate}; at {enough} {who} is within a point of that."
