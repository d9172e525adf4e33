"""Tables of what is measured beside the rate: time, equal error rate, and the best dimension."""

import math
from collections.abc import Callable, Mapping

from workbench.analysis.cost import COUNTED, Cost, costs
from workbench.analysis.dimensions import dimension_curves
from workbench.analysis.scores import get_impostor_kind, scores
from workbench.charts.table import Field, Row, Table, method_field
from workbench.experiment.results import Results
from workbench.support.progress import Progress
from workbench.support.undefined import PerMethod

Names = Mapping[str, str]


def _column[Value](top: Field, found: PerMethod[Value], show: Callable[[Value], Field]) -> Row:
    shown = {label: show(value) for label, value in found.some().items()}
    return top, *(shown.get(label, Field("undefined", "undefined")) for label in found)


def _table[Value](found: PerMethod[Value], names: Names, columns: list[Row], legend: str) -> Table:
    side = (Field(""), *(method_field(label, names) for label in found))
    return Table((), legend, found.notes).with_columns([side, *columns])


def _time(value: float) -> Field:
    """To three figures, with no exponent."""
    decimals = 2 - math.floor(math.log10(max(value, 1e-4)))
    return Field(f"{round(value, decimals):,.{max(decimals, 0)}f}", values=(value,))


def _format_search_time(cost: Cost) -> Field:
    return _time(1e3 * cost.search) if cost.search else Field("0", values=(0.0,))


def time_table(results: Results, k: int, names: Names, progress: Progress) -> Table:
    found, at = costs(results, k, progress), results.k_heading(k)
    columns = [
        _column(Field("Training", group=at), found, lambda cost: _time(1e3 * cost.training)),
        _column(Field("Test", group=at), found, lambda cost: _time(1e3 * cost.query)),
    ]
    legend = "Time in ms to train, and to test one image."
    if any(cost.search for cost in found.defined.values()):
        columns.insert(0, _column(Field("Search", group=at), found, _format_search_time))
        legend += " Search: choosing the auto settings by cross-validation, before that training."
    return _table(found, names, columns, f"{legend} {COUNTED}")


def error_table(results: Results, k: int, names: Names, progress: Progress) -> Table:
    errors = scores(results, k, progress).map(lambda each: each.equal_error_rate)
    least = min(errors.some().values())

    def show(error: float) -> Field:
        return Field(f"{error:.2f}", "best" * (error == least), values=(error,))

    legend = "Equal error rate in %, at which as many impostors pass as genuine claims fail."
    heading = Field(f"EER, {get_impostor_kind(results)}", group=results.k_heading(k))
    return _table(errors, names, [_column(heading, errors, show)], legend)


def dimension_table(results: Results, k: int, names: Names, progress: Progress) -> Table:
    peaks = dimension_curves(results, k, progress).map(lambda curve: curve.optimistic_peak)
    highest = max(rate for _, rate in peaks.some().values())

    def show(peak: tuple[int, float]) -> Field:
        count, rate = peak
        return Field(f"{rate:.2f} ({count})", "best" * (rate == highest), values=(rate, count))

    legend = (
        "The best recognition rate in %, with its number of features in brackets. That number is "
        "picked on the test images, so the rates are optimistic."
    )
    return _table(peaks, names, [_column(Field(results.k_heading(k), "k"), peaks, show)], legend)


MEASURES = {"time": time_table, "eer": error_table, "dimension": dimension_table}
