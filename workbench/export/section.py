"""One folder of an export while it is being made: that of a database, or of the whole study."""

from dataclasses import dataclass, field, replace

from workbench.charts.marks import Chart, Math
from workbench.charts.table import Table
from workbench.export.layout import TABLE_FORMATS, Layout
from workbench.export.numbers import Row
from workbench.export.painters import Orders, plotted_numbers
from workbench.export.table_formats import csv_bytes, table_file
from workbench.support.portable_paths import strip_directories


@dataclass
class Section:
    name: str
    """Of its database; empty for a study of several."""
    label: str
    """What keeps its tables' labels in LaTeX apart from the other sections'."""
    layout: Layout
    orders: Orders
    files: dict[str, bytes] = field(default_factory=dict)
    tables: dict[str, Table] = field(default_factory=dict)
    captions: dict[str, str] = field(default_factory=dict)
    charts: dict[str, Chart] = field(default_factory=dict)
    """Those that the study draws again, beside the other databases'."""
    summary: list[Row] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)

    def add_text(self, name: str, text: str) -> None:
        self.files[name] = f"{text.rstrip()}\n".encode(errors="surrogateescape")

    def add_table(self, topic: str, table: Table) -> None:
        table = replace(table, notes=tuple(map(strip_directories, table.notes)))
        stem = "table" if topic == "rates" else f"table-{topic}"
        self.tables[topic], style, label = table, self.layout.style, f"{topic}-{self.label}"
        self.files |= {stem + end: table_file(table, end, style, label) for end in TABLE_FORMATS}

    def add_chart(self, name: str, chart: Chart) -> None:
        """Its numbers and its caption, and its pictures if they are wanted."""
        if name in self.layout.charts:
            self.orders.add(self.files, name, chart, self.layout.style)
        self.files[f"{name}.csv"] = plotted_numbers(chart, self.layout.style)
        self.captions[name] = " ".join([chart.caption, *map(strip_directories, chart.notes)])
        if isinstance(chart.caption, Math) and not chart.notes:  # notes may hold the user's words
            self.captions[name] = chart.caption

    def close(self) -> None:
        self.files["summary.csv"] = csv_bytes(self.summary)
        self.add_text("captions.txt", "\n\n".join(f"{n}: {c}" for n, c in self.captions.items()))
