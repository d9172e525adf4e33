"""Other names in a chart: for its methods, and for data that are not faces."""

from collections.abc import Mapping
from dataclasses import replace

from workbench.charts.marks import Axis, Chart, Panel
from workbench.experiment.terms import Terms


def renamed(chart: Chart, names: Mapping[str, str]) -> Chart:
    """The chart with other names for its methods, wherever a text is or begins with one."""

    def rename(text: str) -> str:
        if text in names:
            return names[text]
        for joint in (" − ", ", ", ": "):
            first, found, rest = text.rpartition(joint)
            if found and (first in names or rest in names):
                return names.get(first, first) + joint + names.get(rest, rest)
        return text

    def rename_in(panel: Panel) -> Panel:
        series = tuple(replace(each, name=rename(each.name)) for each in panel.series)
        rows = panel.y.names and tuple((at, rename(name)) for at, name in panel.y.names)
        y = replace(panel.y, names=rows)
        return replace(
            panel, title=rename(panel.title), subtitle=rename(panel.subtitle), series=series, y=y
        )

    legend = tuple(replace(key, name=rename(key.name)) for key in chart.legend)
    return replace(chart, panels=tuple(map(rename_in, chart.panels)), legend=legend)


def adapt_chart(chart: Chart, terms: Terms) -> Chart:
    """Return `chart` with its caption, notes, subtitles and axis labels in `terms`."""
    if terms.has_pictures:
        return chart

    def adapt_axis(axis: Axis) -> Axis:
        return replace(axis, label=terms.adapt(axis.label))

    def adapt_panel(panel: Panel) -> Panel:
        x, y, subtitle = adapt_axis(panel.x), adapt_axis(panel.y), terms.adapt(panel.subtitle)
        return replace(panel, x=x, y=y, subtitle=subtitle)

    return replace(
        chart,
        panels=tuple(map(adapt_panel, chart.panels)),
        legend=tuple(replace(key, name=terms.adapt(key.name)) for key in chart.legend),
        caption=terms.adapt(chart.caption),
        notes=tuple(map(terms.adapt, chart.notes)),
    )
