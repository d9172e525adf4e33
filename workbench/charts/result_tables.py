"""Tables of rates: against k, against damage, over a sweep, and in a paired test."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from workbench.analysis.significance import Standings, paired
from workbench.charts.conclusion import conclusion
from workbench.charts.focus import Focus
from workbench.charts.table import BETTER, WORSE, Field, Table, method_field
from workbench.experiment.cell import Cell
from workbench.experiment.entries import Entry
from workbench.experiment.presets import preset_notes, published
from workbench.experiment.results import Results
from workbench.images.damage import KINDS
from workbench.support.errors import UndefinedError

_SIGNS = {-1: WORSE, 0: "", 1: BETTER}
Column = tuple[Field, Standings]
"""A heading, and the methods at one k of some results."""


def _rate(cell: Cell, paper: float | None = None) -> Field:
    if cell.mean is None:
        failed = cell.failure is not None
        word = "failed" if cell.failure and cell.failure.traceback else "undefined"
        return Field(word if failed else "…", "undefined", cell.reason or "", cell)
    text = f"{cell.mean:.2f}" + ("" if cell.sd is None else f" ± {cell.sd:.2f}")
    if paper is not None:
        text = f"{cell.mean:.2f} ({paper:.2f})"
    return Field(text, "", " ".join(cell.remarks), cell)


def _cell_notes(results: Results, entries: Iterable[Entry]) -> tuple[str, ...]:
    """Each reason or remark once, with the methods and the k for which it holds."""
    labels: dict[tuple[str, str], list[str]] = {}
    for entry in entries:
        ks: dict[str, list[int]] = {}
        for cell in (results.cell(entry, k) for k in results.ks):
            for note in [cell.reason or ""] if cell.failure else cell.remarks:
                ks.setdefault(note, []).append(cell.k)
        for note, at in ks.items():
            where = f", {results.k_text(at)}" if len(at) < len(results.ks) else ""
            labels.setdefault((where, note), []).append(entry.label)
    return tuple(f"{', '.join(names)}{where}: {note}" for (where, note), names in labels.items())


def notes_on(results: Results) -> tuple[str, ...]:
    return *results.notices, *_cell_notes(results, results.plan.listed), *preset_notes(results)


def _judged(label: str, standings: Standings) -> Field:
    """A cell of the table of rates, with its marks."""
    results, (k,) = standings.results, standings.ks
    entry = next(entry for entry in results.plan.entries if entry.label == label)
    field = _rate(results.cell(entry, k), published(results, entry, k))
    found = standings.against(standings.reference).get(entry.key) if results.plan.tests else None
    mark = "best" if standings.is_best(entry) else field.mark
    return replace(field, mark=mark, sign=_SIGNS[found.sign] if found else "")


def record(label: str, baseline: str, standings: Iterable[Standings]) -> Field:
    """A method's significant wins, its ties and its significant losses against another."""
    found = (s.difference(*map(s.results.plan.entry, (label, baseline))) for s in standings)
    signs = [difference.sign for difference in found if difference]
    counts = "/".join(str(signs.count(sign)) for sign in (1, 0, -1))
    return Field("" if label == baseline else counts, "record")


def _test_legend(columns: Sequence[Column], against: str, spread: bool) -> str:
    found = {top.in_full: s.against(s.reference).values() for top, s in columns}
    if not any(found.values()):
        return ""
    legend = f" {WORSE} Significantly worse than {against}"
    legend += f", {BETTER} significantly better" * any(
        d.sign > 0 for f in found.values() for d in f
    )
    legend += " (5%, Holm-adjusted at each k). The test compares the methods subject by subject"
    legend += ", so overlapping ± do not decide it." if spread else "."
    if any(d.too_few and d.differing for each in found.values() for d in each):
        legend += " Some gaps come from fewer than six subjects, too few to count."
    return legend


def judged_table(columns: Sequence[Column], names: Mapping[str, str]) -> Table:
    """Methods down, with the best of each column marked, and those that differ significantly."""
    shown = [standings.results for _, standings in columns]
    plan = shown[0].plan
    rows = [
        (method_field(entry.label, names), *(_judged(entry.label, s) for _, s in columns))
        for entry in plan.listed
    ]
    spread = any("±" in field.text for row in rows for field in row[1:])
    legend = "Recognition rate in %" + ", mean ± standard deviation over the splits" * spread + "."
    if any(results.shrinking for results in shown):
        legend += " c is the number of subjects, which falls as k grows."
    if not all(results.complete for results in shown):
        legend += " The run is unfinished, so some cells have fewer splits."
    if any(results.plan.preset and not results.condition for results in shown):
        legend += " In brackets: the paper's published figure."
    if plan.tests:
        legend += _test_legend(columns, plan.tested_against(names), spread)
    return Table(((Field(""), *(top for top, _ in columns)), *rows), legend)


def k_columns(results: Results, group: str = "") -> list[Column]:
    tops = (Field(results.k_heading(k), "k", group=group) for k in results.ks)
    return [(top, Standings(results, [k])) for top, k in zip(tops, results.ks, strict=True)]


def rate_table(results: Results, names: Mapping[str, str] = {}) -> Table:
    """Methods down, k across. `names` says what to print in place of a method's label."""
    plan, columns = results.plan, k_columns(results)
    table = judged_table(columns, names)
    legend = f"{results.condition.title}. {table.legend}" if results.condition else table.legend
    if plan.testing.baseline and plan.tests:
        baseline = plan.entry(plan.testing.baseline).label
        records = (record(e.label, baseline, (s for _, s in columns)) for e in plan.listed)
        table = table.with_columns([*table.columns, (Field("W/T/L"), *records)])
        legend += (
            " W/T/L: at how many k it is significantly better than the baseline, neither, or worse."
        )
    table = Table(table.rows, legend, notes_on(results), conclusion(results, names))
    return table.adapt(results.terms, names)


def damage_table(several: Sequence[Results], focus: Focus, names: Mapping[str, str] = {}) -> Table:
    """Methods down and levels of damage across, at one k of each database that has any."""
    damaged = [results for results in several if results.plan.conditions]
    if not damaged:
        raise UndefinedError("Give kinds and levels under Damage on the left, and press Run.")
    columns, notes = [], []
    for results in damaged:
        k = focus.k_in(results)
        where = [f"{results.catalogue.name}, {results.k_heading(k)}"] * (len(several) > 1)
        for each in results.each_condition:
            damage = each.condition
            group = ": ".join([*where, *([KINDS[damage.kind].title] if damage else [])])
            top = Field(damage.share if damage else "Clean", group=group)
            columns.append((top, Standings(each, [k])))
            cells = (each.cell(entry, k) for entry in results.plan.listed)
            notes += [
                ": ".join([*where, c.entry.label, c.reason or ""]) for c in cells if c.failure
            ]
    table = judged_table(columns, names)
    which = "All" if all(each.plan.corruption.corrupt_all for each in damaged) else "Test"
    at = f", {damaged[0].k_heading(focus.k_in(damaged[0]))}" * (len(several) == 1)
    legend = f"{which} images damaged{at}. {table.legend.replace('at each k', 'at each level')}"
    return Table(table.rows, legend, tuple(dict.fromkeys(notes)))


def sweep_table(results: Results, group: str = "") -> Table:
    swept = (entry for variants in results.plan.swept.values() for entry in variants.values())
    entries = tuple({entry.key: entry for entry in swept}.values())
    rows = [(Field(e.label), *(_rate(results.cell(e, k)) for k in results.ks)) for e in entries]
    return Table(
        ((Field(""), *(Field(results.k_heading(k), group=group) for k in results.ks)), *rows),
        "A value picked from this sweep is picked on test images, so its rate is optimistic.",
        (*results.plan.notices * bool(group), *_cell_notes(results, entries)),
    ).adapt(results.terms)


def difference_table(results: Results, focus: Focus) -> Table:
    """The paired test of the focus's method against its baseline."""
    differences = paired(results, focus.method_in(results), focus.baseline_in(results))

    def chance(p: float) -> str:
        return "< 0.001" if p < 0.001 else f"{p:.3f}"

    columns = [
        (
            Field(results.k_heading(d.k)),
            Field(f"{d.mean:+.2f} ± {d.margin:.2f}"),
            Field(chance(d.p)),
            Field(chance(d.p_holm)),
            Field(str(d.differing)),
            Field("yes", "best") if d.significant else Field("no", explanation=d.caveat),
            Field(f"{d.ahead}/{d.level}/{d.behind}"),
        )
        for d in differences
    ]
    headings = (
        "",
        "Difference",
        "p",
        "p, Holm",
        results.terms.adapt("Subjects that differ"),
        "Significant",
        "Splits won/tied/lost",
    )
    legend = (
        "The 95% interval and p say whether the difference would hold on other people. It counts "
        "only if p is still under 0.05 after Holm's adjustment for the other methods, and if six "
        "or more subjects differ. So an interval may clear zero and yet not count."
    )
    return Table(tuple(zip(map(Field, headings), *columns, strict=True)), legend).adapt(
        results.terms
    )
