"""Tables as LaTeX that fits a two-column article. Users' text stays text, unless given as LaTeX."""

import re
import unicodedata
from collections.abc import Callable, Mapping

from workbench.charts.table import BETTER, WORSE, Field, Row, Table
from workbench.support.wording import one_line

_COLUMN, _PAGE = 225, 465  # widths in points
_PADDING = 3
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau "
    "upsilon phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
)
_LATEX = {character: "\\" + character for character in "&%$#_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "[": "{[}",
    "]": "{]}",
    "*": "{*}",
    "-": "{-}",
    "±": r"$\pm$",
    "≈": r"$\approx$",
    "−": "$-$",
    "×": r"$\times$",
    "…": r"\dots{}",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
    "∞": r"$\infty$",
    "→": r"$\rightarrow$",
    WORSE: r"$\dagger$",
    BETTER: r"$\uparrow$",
}
_LATEX |= {
    letter: f"$\\{name}$"
    for letter, name in zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ",
        _GREEK.split(),
        strict=True,
    )
}
_LATEX |= {  # LaTeX's default font encoding lacks these, and every installation has T1.
    letter: rf"{{\fontencoding{{T1}}\selectfont {letter}}}" for letter in "«»ÐÞðþĄąĐđĘęĮįŊŋŲų"
}
_NOT_IN_PDFLATEX = re.compile("[ĦħĸĿŀŉŦŧſ\u0180-\u0217\u021c-\U0010ffff]")


def _escaped(text: str) -> str:
    composed = unicodedata.normalize("NFC", one_line(text))
    return "".join(_LATEX.get(character, character) for character in composed)


def _width(column: Row) -> float:
    """An estimate in points, for type of 8 points."""

    def of(field: Field) -> float:
        text = "-" if field.mark == "undefined" else field.text.replace(" ± ", "±")
        return sum(7 if c.isupper() else 4.7 if c.isalpha() else 4.3 for c in text)

    return max(map(of, column)) + 2 * _PADDING + 1


def _field(field: Field, names: Mapping[str, str], side: bool) -> str:
    if field.method in names:
        return "{" + one_line(names[field.method]) + "}"
    if field.mark == "undefined":
        return "--"
    if field.mark == "k":
        k = "$" + field.text.replace("≈", r"\approx ").replace("%", r"\%") + "$"
        k = k if field.text.startswith("k") else _escaped(field.text)
        return f"{_escaped(field.group)}, {k}" if side and field.group else k
    mean, _, spread = field.text.partition(" ± ") if field.cell else (field.text, "", "")
    text = _escaped(field.in_full if side else mean)
    text = rf"\textbf{{{text}}}" if field.mark == "best" else text
    text += rf"{{\scriptsize$\pm${spread}}}" * bool(spread)
    return text + (rf"\rlap{{$^{_LATEX[field.sign][1:]}}}" if field.sign else "")


def _tabular(table: Table, names: Mapping[str, str]) -> list[str]:
    heading, *body = (
        " & ".join(_field(field, names, side=not n) for n, field in enumerate(row)) + r" \\"
        for row in table.rows
    )
    above, rules, start = [], "", 1
    for name, span in table.groups:
        above.append(rf"\multicolumn{{{span}}}{{c}}{{{_escaped(name)}}}")
        rules += rf"\cmidrule(lr){{{start}-{start + span - 1}}}" * bool(name)
        start += span
    groups = [" & ".join(above) + r" \\", rules] if above else []
    lines = (r"\toprule", *groups, heading, r"\midrule", *body, r"\bottomrule")
    columns = "l" + "c" * (len(table.rows[0]) - 1)
    return [rf"\begin{{tabular}}{{{columns}}}", *(f"  {line}" for line in lines), r"\end{tabular}"]


def _widths(table: Table) -> Callable[[Row], float]:
    """Gives a column's width, which includes its share of a wider heading above it."""
    spans = dict(table.groups)
    return lambda column: max(
        _width(column), _width((Field(column[0].group),)) / spans.get(column[0].group, 1)
    )


def latex(table: Table, label: str, names: Mapping[str, str] = {}) -> str:
    """A float. One that is wider than the page is cut into blocks, one below the other.

    `names` gives LaTeX to write in place of methods' labels.
    """
    width = _widths(table)
    blocks = table.blocks(width, _PAGE)
    kind = "table" if sum(map(width, table.columns)) <= _COLUMN else "table*"
    marks = {field.mark for row in table.rows for field in row}
    caption = f"{table.conclusion} {table.legend}".strip()
    caption += " The best is in bold." * ("best" in marks)
    caption += " A dash: there is no figure." * ("undefined" in marks)
    body = [line for block in blocks for line in (r"\par\smallskip", *_tabular(block, names))]
    latin = not _NOT_IN_PDFLATEX.search("".join(body))
    lines = [
        r"% Needs \usepackage{booktabs}"
        + ("." if latin else ", and XeLaTeX or LuaLaTeX for its names."),
        *(f"% {one_line(note)}" for note in table.notes),
        rf"\begin{{{kind}}}",
        rf"  \caption{{{_escaped(caption)}}}",
        rf"  \label{{tab:{re.sub('[^a-z0-9]+', '-', label.lower()).strip('-')}}}",
        rf"  \centering\footnotesize\setlength{{\tabcolsep}}{{{_PADDING}pt}}",
        *(f"  {line}" for line in body),
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"
