"""A study across its databases: one table, the average ranks, and charts side by side."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

import numpy as np

from workbench.analysis.ranks import Ranking, average_ranks
from workbench.analysis.significance import pooled_standings
from workbench.charts.marks import Axis, Chart, Panel, Series
from workbench.charts.palette import styles
from workbench.charts.parts import with_ours
from workbench.charts.result_tables import judged_table, k_columns, notes_on, rate_table, record
from workbench.charts.table import Field, Table, merged
from workbench.experiment.study.study import Study
from workbench.support.errors import UndefinedError
from workbench.support.wording import listed

_BAR_STEP = 0.45  # between the bars of a diagram of ranks, in rows


def _verdict(ranking: Ranking, names: Mapping[str, str]) -> str:
    best = min(ranking.ranks.values())
    leaders = [label for label, rank in ranking.ranks.items() if rank == best]
    who = listed(names.get(label, label) for label in leaders)
    lead = f"Over {ranking.scope}, {who} {'share' if leaders[1:] else 'has'} the best average rank"
    if ranking.too_few:
        return (
            f"{lead} ({best:.2f}). That is too few databases to tell whether the order would hold "
            f"on others: {len(ranking.labels)} methods need at least {ranking.databases_needed}."
        )
    beaten = [n for n in ranking.ranks if all({n, each} in ranking.apart for each in leaders)]
    if not beaten:
        return f"{lead} ({best:.2f}), but that lead is not significant."
    return f"{lead} ({best:.2f}), significantly ahead of {listed(names.get(n, n) for n in beaten)}."


def _left_out(ranking: Ranking) -> list[str]:
    unranked = listed(ranking.left_out) if ranking.left_out else ""
    return [f"Not ranked, for lack of a rate on some database: {unranked}."] * bool(unranked)


def study_table(study: Study, names: Mapping[str, str] = {}) -> Table:
    """Methods down; databases and k across; then each method's average rank and its record."""
    several, plan = list(study), study.plan
    failures = [f"{name} failed: {problem}" for name, problem in study.problems.items()]
    if not several:
        raise UndefinedError(" ".join(failures) or "Press Run (Ctrl+R).")
    if study.is_single:
        return rate_table(several[0], names)
    table = judged_table([c for r in several for c in k_columns(r, r.catalogue.name)], names)
    own = {r.catalogue.name: [n for n in notes_on(r) if n not in r.plan.notices] for r in several}
    notes = [*failures, *merged(own)]
    columns, legend, verdict = table.columns, table.legend, ""
    with suppress(UndefinedError):
        ranking = average_ranks(study)
        ranks, labels = ranking.ranks, [entry.label for entry in plan.listed]
        fields = {
            label: Field(f"{rank:.2f}", "best" * (rank == min(ranks.values())), values=(rank,))
            for label, rank in ranks.items()
        }
        unranked = Field("undefined", "undefined")
        columns.append((Field("Rank"), *(fields.get(label, unranked) for label in labels)))
        legend += " Rank: the average over the databases, each by its mean over k."
        notes += _left_out(ranking)
        if plan.tests:
            against = plan.reference.label if plan.reference else next(iter(ranks))
            pooled = [pooled_standings(results) for results in several if results.complete]
            columns.append((Field("W/T/L"), *(record(n, against, pooled) for n in labels)))
            legend += (
                " W/T/L: on how many databases, pooled over k, it is significantly better than "
                f"{names.get(against, against)}, neither, or worse."
            )
            verdict = _verdict(ranking, names)
    return Table((), legend, tuple(notes), verdict).with_columns(columns).adapt(study.terms, names)


def ranks_chart(study: Study) -> Chart:
    """A critical-difference diagram. As is usual, the best rank is on the right."""
    ranking, slots = average_ranks(study), styles(study.plan.entries)
    ranks, groups = ranking.ranks, ranking.groups if study.plan.tests else []
    left, floor = len(ranks) + 0.3, len(ranks) + _BAR_STEP * len(groups)
    series = []
    for row, (label, rank) in enumerate(ranks.items()):
        x, y = np.array([[left, rank, rank], [row, row, floor]])
        series.append(Series("", x, y, None, markers=False, weight=0.6))
        series.append(Series(label, x[1:2], y[1:2], slots[label], line=False, size=1.4))
    for number, group in enumerate(groups):
        ends = np.array([ranks[group[0]] - 0.08, ranks[group[-1]] + 0.08])
        level = np.full(2, len(ranks) - 0.2 + _BAR_STEP * number)
        series.append(Series("", ends, level, None, markers=False, weight=3))
    names = tuple((row, f"{label}, {rank:.2f}") for row, (label, rank) in enumerate(ranks.items()))
    panel = Panel(
        subtitle=f"{ranking.scope}: too few to tell the methods apart"
        * (ranking.too_few and study.plan.tests),
        x=Axis("Average rank (1 is best)", whole=True, limits=(left, 0.7)),
        y=Axis(names=names, limits=(floor, -0.6)),
        series=tuple(series),
    )
    caption = f"Average ranks over {ranking.scope}."
    if study.plan.tests:
        p = ranking.friedman_p
        caption += "" if p is None else f" Friedman's test gives p = {p:.2g}."
        if ranking.tests_pairs:
            caption += " A bar joins methods that Wilcoxon's test, with Holm's adjustment, cannot "
            caption += "tell apart."
        else:
            caption += " No pair is tested, so one bar joins all the methods."
        if ranking.too_few:
            caption += f" To tell any apart, it needs {ranking.databases_needed} databases or more."
    chart = Chart((panel,), (), caption, tuple(_left_out(ranking)), aspect=0.2 + 0.04 * floor)
    return with_ours(chart, study.plan)


def as_panels(charts: Mapping[str, Chart]) -> Chart:
    """The same chart of several databases as one figure, with one legend."""
    stack, by_topic = min(chart.stack for chart in charts.values()), dict[str, list[Panel]]()
    for name, chart in charts.items():
        for start in range(0, len(chart.panels), chart.stack):
            group = chart.panels[start : start + chart.stack]
            (top, *below), topic = group[-stack:], group[0].title
            named = replace(top, title=": ".join(filter(None, (name, topic))))
            by_topic.setdefault(topic, []).extend([named, *below])
    legend = {key.name: key for chart in charts.values() for key in chart.legend}
    said = {n: re.split(r"(?<=\.) ", chart.caption) for n, chart in charts.items()}
    sentences = sorted(merged(said), key=lambda text: any(text in each for each in said.values()))
    return Chart(
        tuple(panel for panels in by_topic.values() for panel in panels),
        tuple(legend.values()),
        " ".join(sentences),
        merged({name: chart.notes for name, chart in charts.items()}),
        stack=stack,
        aspect=max(chart.aspect for chart in charts.values()) * (1.25 if len(charts) > 2 else 1),
    )
