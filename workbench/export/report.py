"""report.html: an experiments section in one file, which needs no other file and no network."""

import base64
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

from workbench.charts.catalogue import CHARTS
from workbench.charts.marks import SUBSCRIPTED, Math
from workbench.charts.table import BETTER, Field, Table
from workbench.experiment.study.study import Study
from workbench.experiment.terms import Terms
from workbench.export.layout import RANKS
from workbench.export.prose import protocol_text, sources
from workbench.export.section import Section
from workbench.methods.citations import in_full
from workbench.support.resources import asset
from workbench.support.wording import listed

_TOPICS = {  # under each heading, its tables and then its charts
    "Recognition rates": (("rates",), ("rates", "against-all", RANKS)),
    "Damaged images": (("damage",), ("damage",)),
    "Strangers": (("strangers",), ("strangers",)),
    "Sensitivity to settings": (("dimension",), ("sweep", "dimensions")),
    "Verification and ranks": (("eer",), ("roc", "cmc")),
    "Run time": (("time",), ("cost",)),
}
_TITLES = {name: kind.title for name, kind in CHARTS.items()} | {
    RANKS: "Critical differences",
    "against-all": "The lead over each other method",
    "damage": "Rate against damage",
    "sweep": "Rate against settings",
    "spectrum": "Eigenvalue spectra",
    "difference": "A paired test",
}
_MOST_CHARACTERS = 150  # across a table


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _cell(field: Field) -> str:
    mean, _, spread = ("–" if field.mark == "undefined" else field.text).partition(" ± ")
    text = _tag("b", mean) if field.mark == "best" else escape(mean)
    text += f"<small> ± {spread}</small>" * bool(spread)
    kind = ' class="better"' * (field.sign == BETTER)
    return f"<td>{text}<sup{kind}>{field.sign}</sup></td>"


def _grid(table: Table) -> str:
    groups = "".join(
        f'<th colspan="{span}" class="{"group" * bool(name)}">{escape(name)}</th>'
        for name, span in table.groups
    )
    heading = "".join(_tag("th", field.text) for field in table.rows[0])
    body = "".join(
        f"<tr>{_tag('th', side.in_full)}{''.join(map(_cell, row))}</tr>\n"
        for side, *row in table.rows[1:]
    )
    head = f"<tr>{groups}</tr>" * bool(groups) + f"<tr>{heading}</tr>"
    return f"<div><table><thead>{head}</thead><tbody>\n{body}</tbody></table></div>"


def _subscripted(html: str) -> str:
    return SUBSCRIPTED.sub(r"\1<sub>\2</sub>", html)


class _Floats:
    """Numbers the tables and the figures as they come."""

    def __init__(self, terms: Terms) -> None:
        self._terms = terms
        self._counts: Counter[str] = Counter()

    def _caption(self, kind: str, text: str) -> str:
        self._counts[kind] += 1
        return f"<figcaption><b>{kind} {self._counts[kind]}.</b> {escape(text)}</figcaption>"

    def tables(self, section: Section, topics: Sequence[str]) -> Iterator[str]:
        for table in (section.tables[topic] for topic in topics if topic in section.tables):
            turned = table.turned(section.layout.style.transpose)
            blocks = turned.blocks(lambda c: max(len(f.text) for f in c) + 2, _MOST_CHARACTERS)
            bold = any(field.mark == "best" for row in table.rows for field in row)
            caption = self._caption("Table", table.legend + " The best is in bold." * bold)
            notes = "".join(_tag("li", note) for note in table.notes)
            notes = f'<ul class="notes">{notes}</ul>' * bool(notes)
            yield f"<figure>{caption}{''.join(map(_grid, blocks))}{notes}</figure>"

    def figures(self, section: Section, names: Sequence[str]) -> Iterator[str]:
        for name in (name for name in names if f"{name}.svg" in section.files):
            title = self._terms.adapt(_TITLES[name])
            source = base64.b64encode(section.files[f"{name}.svg"]).decode()
            caption = self._caption("Figure", f"{title}. {section.captions[name]}")
            caption = _subscripted(caption) if isinstance(section.captions[name], Math) else caption
            image = f'<img alt="{title}" src="data:image/svg+xml;base64,{source}">'
            yield f"<figure>{image}{caption}</figure>"


def _conclusions(top: Section, sections: Sequence[Section]) -> list[str]:
    overall = top.tables["rates"].conclusion
    each = ((s.name, s.tables["rates"].conclusion) for s in sections)
    items = "".join(
        f"<li>{_tag('b', f'{name}.')} {escape(text)}</li>" for name, text in each if text
    )
    return [f'<p class="lead">{escape(overall)}</p>'] * bool(overall) + [
        f"<ul>{items}</ul>"
    ] * bool(items)


def _methods(study: Study) -> str:
    names, items = study.style.names, []
    for entry in study.plan.listed:
        about = re.sub(r"\.? \(", " (", f"{entry.method.summary} {entry.method.citation}")
        about = about if entry.method.revision else study.terms.adapt(about)
        name = names.get(entry.label, entry.label)
        about = escape(f": {about.strip(' .')}.") if about.strip() else ""
        about = about if entry.method.revision else _subscripted(about)
        items.append(f"<li>{_tag('b', name)}{about}</li>")
    return f"<ul>{''.join(items)}</ul>"


def report(study: Study, top: Section, sections: Sequence[Section]) -> str:
    """`top` is the section of the whole study, and `sections` those of its several databases."""
    floats, paragraphs = _Floats(study.terms), protocol_text(study, study.style.names).split("\n\n")
    chapters = {
        "Conclusion": _conclusions(top, sections),
        "Protocol": [*(_tag("p", text) for text in paragraphs), _methods(study)],
    }
    for heading, (tables, charts) in _TOPICS.items():
        heading = study.terms.adapt(heading)
        chapters[heading] = [*floats.tables(top, tables), *floats.figures(top, charts)]
    placed = {name for _, charts in _TOPICS.values() for name in charts}
    for section in sections or [top]:
        shown = top.captions if sections else placed
        others = [name for name in CHARTS if name not in shown]
        chapters[f"A closer look at {section.name}"] = list(floats.figures(section, others))
    cited = "".join(_tag("li", text) for text in sorted(map(in_full, sources(study))))
    chapters["References"] = [f'<ul class="references">{cited}</ul>']
    title = f"Experiments on {listed(part.name for part in study.parts)}"
    body = (line for name, own in chapters.items() if own for line in (_tag("h2", name), *own))
    head = (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        _tag("title", title),
        f"<style>\n{asset('report.css').read_text('utf-8')}</style>",
    )
    return "\n".join([*head, _tag("h1", title), *body, "</html>\n"])
