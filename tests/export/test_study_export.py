"""One folder for a paper, from a study of several databases."""

import base64
import csv
import re
import shlex
import shutil
import subprocess
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib import get_data_path
from matplotlib.transforms import Bbox
from PIL import ImageFont

import workbench as wb
from tests.charts.examples import described, gridded
from tests.faces import AWKWARD, STUDY, call, rows_of, write_study
from workbench.charts.across import as_panels, ranks_chart
from workbench.charts.catalogue import CHARTS
from workbench.charts.result_tables import rate_table
from workbench.cli import main
from workbench.export.figures import render
from workbench.export.layout import Layout
from workbench.export.table_formats import markdown, plain_text, table_file
from workbench.methods import METHODS

CITED = r"$\ell_1$-Net~\cite{mine}"


@pytest.fixture(scope="module")
def out(sample, tmp_path_factory):
    file = write_study(tmp_path_factory.mktemp("study"), sample)
    names = ("--name", "nlda", AWKWARD[2], "--latex-name", "MyMethod", CITED)
    assert main(["run", str(file), "--out", str(file.parent / "out"), "--dpi", "50", *names]) == 0
    return file.parent / "out"


def rows_in(file):
    return list(csv.DictReader(file.read_text("utf-8-sig").splitlines()))


def test_each_database_has_a_folder_and_every_file_was_announced(out):
    written = {f.relative_to(out).as_posix() for f in out.rglob("*.*") if f.is_file()}
    written = {name for name in written if "splits/" not in name and name[0] != "."}
    top = ("table.tex", "ranks.pdf", "rates.pdf", "damage.pdf", "sweep.pdf", "against-all.pdf")
    own = ("first/table-damage.tex", "first/sweep.pdf", "AT-T-50/trials.csv", "AT-T-50/rates.svg")
    assert {*top, *own, "table-time.tex", "table-eer.md", "table-dimension.csv"} <= written
    assert written <= set(Layout().file_names(wb.reopen(out / "experiment.wbx")))
    assert [name for name in written if name.endswith(".wbx")] == ["experiment.wbx"]


def test_the_numbers_are_tidy_and_have_the_training_rate(out):
    study, summary = wb.reopen(out / "experiment.wbx"), rows_in(out / "summary.csv")
    keys = ("database", "condition", "method", "k", "mean")
    assert [[row[key] for key in keys] for row in summary] == [
        [str(row[key] or "") for key in keys] for row in study.rows
    ]
    assert {row["training_rate"] for row in summary if row["method"] == "nlda"} == {"100.0", ""}
    table = rows_in(out / "table.csv")
    assert [row["Method"] for row in table] == [AWKWARD[2], "Regularised LDA", "MyMethod"]
    assert float(table[0]["first, k=4 mean"]) == study["first"].cell("nlda", 4).mean
    damage, results = rows_in(out / "table-damage.csv"), study["first"]
    assert (
        float(damage[1]["first, k=2: Block, 60% mean"])
        == results.under("block=.6").cell("rlda", 2).mean
    )
    errors = rows_in(out / "table-eer.csv")
    expected = wb.scores(results)["Regularised LDA"].equal_error_rate
    assert float(errors[1]["first, k=2, EER, enrolled impostors"]) == expected
    best = rows_in(out / "table-dimension.csv")[1]
    peak = wb.dimension_curves(results)["Regularised LDA"].optimistic_peak
    assert (int(best["first, k=2 features"]), float(best["first, k=2"])) == peak


def test_the_export_says_how_to_make_it_again(out, capsys, monkeypatch):
    monkeypatch.chdir(out)
    words = shlex.split((out / "command.txt").read_text())
    assert words[:3] == ["workbench", "run", "reproduce.toml"]
    assert rows_of(capsys, *words[1:3]) == wb.reopen("experiment.wbx").rows


def test_the_report_is_one_whole_file_in_the_order_of_a_paper(out):
    text = (out / "report.html").read_text("utf-8")
    headings = re.findall("<h2>(.*?)</h2>", text)
    assert headings[:4] == ["Conclusion", "Protocol", "Recognition rates", "Damaged images"]
    assert headings[-2:] == ["A closer look at AT&amp;T 50%", "References"]
    assert "&lt;b&gt;x&lt;/b&gt;" in text and AWKWARD[2] not in text
    assert not re.search(r"href=|url\(|<script|src=\"(?!data:)", text)
    pictures = [base64.b64decode(each) for each in re.findall(r'base64,([^"]+)"', text)]
    assert (out / "ranks.svg").read_bytes() in pictures
    assert all(ElementTree.fromstring(picture).tag.endswith("svg") for picture in pictures)
    assert "Demšar, J. Statistical Comparisons" in text
    assert f"{wb.reopen(out / 'experiment.wbx').rows[0]['mean']:.2f}" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_all_tables_fit_one_two_column_article(out, small, tmp_path):
    wide = wb.compare(
        small, [*list(METHODS)[:4], "eigenface:distance=cosine,classifier=centroid"], repeats=2
    )
    for name, turned in (("wide", False), ("turned", True)):
        content = table_file(rate_table(wide), ".tex", wb.FigureStyle(transpose=turned), name)
        (tmp_path / f"{name}.tex").write_bytes(content)
    tables = [*out.rglob("*.tex"), *tmp_path.glob("*.tex")]
    (tmp_path / "paper.tex").write_text(
        r"\documentclass[twocolumn]{article}\usepackage{booktabs}\begin{document}"
        + "".join(rf"\input{{{table}}}\clearpage" + "\n" for table in tables)
        + r"\begin{thebibliography}{1}\bibitem{mine}Mine\end{thebibliography}\end{document}"
    )
    for _ in range(2):
        log = subprocess.check_output(["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path)
    assert not re.findall(rb"Overfull \\hbox.*|multiply.defined|undefined", log)
    assert CITED in (out / "table.tex").read_text()
    assert CITED not in (out / "table.md").read_text()


def test_methods_go_down_the_side_however_many_k_there_are(small):
    table = rate_table(wb.compare(small, "nlda", repeats=2))
    assert markdown(table).splitlines()[2].startswith("| NLDA |")
    lines = plain_text(table, 70).splitlines()
    assert [line[:4] for line in lines if "±" in line][:2] == ["NLDA"] * 2
    assert max(len(line) for line in lines if "Recognition" not in line) <= 70
    assert markdown(table.turned()).splitlines()[2].startswith("| k=2 |")


def test_results_are_never_written_into_a_database_or_over_the_study(sample, tmp_path, capsys):
    file = write_study(tmp_path, sample)
    status, _, err = call(capsys, "run", file, "--out", tmp_path, "--overwrite")
    assert (status, "first is a database" in err) == (1, True)
    (tmp_path / "out").mkdir()
    text = STUDY.replace('"first', '"../first').replace('"second', '"../second')
    (own := tmp_path / "out/reproduce.toml").write_text(text.replace('"mine', '"../mine'))
    status, _, err = call(capsys, "run", own, "--out", own.parent, "--overwrite")
    assert (status, "is an input" in err) == (1, True)


def test_ours_is_last_and_heaviest(small):
    results = wb.compare(small, ["nlda", "dlda", "pixels"], "2,3", repeats=2, ours="nlda")
    for name in ("rates", "cmc", "roc"):
        chart = described(name, results)
        assert [(s.name[:4], s.weight > 1) for s in chart.panels[0].series][1:] == [
            ("Pixe", False),
            ("NLDA", True),
        ]
        assert chart.legend[-1].weight > 1


@pytest.fixture(scope="module")
def crowded(sample):
    methods = [name for name in list(METHODS)[:9] if name != "texture-lda"]
    options = {
        "repeats": 2,
        "corrupt": ["block=.1,.2,.3,.4", "noise=.1"],
        "sweep": "ridge=1e-5,.01,100",
    }
    halves = (wb.from_arrays(sample.images[n::2, ::8, ::8], sample.labels[n::2]) for n in (0, 1))
    return wb.Study.of(*(wb.compare(d, methods, "2-4", ours="nlda", **options) for d in halves))


def collisions(chart):
    """At 85 mm: the ticks that overlap, and the legend's share of the height."""
    svg = ElementTree.fromstring(render(chart, wb.FigureStyle.preset("one-column"), ["svg"])["svg"])
    font = ImageFont.truetype(Path(get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 100)

    def texts(*names):
        groups = (g for g in svg.findall(".//{*}g") if g.get("id", "").startswith(names))
        return [text for group in groups for text in group.findall(".//{*}text[@x]")]

    def box(text):
        size, anchor = re.search(r"size: ([\d.]+).*anchor: (.)", text.get("style")).groups()
        anchor = {"s": "ls", "m": "ms", "e": "rs"}[anchor]
        ink = np.reshape(font.getbbox(text.text, anchor=anchor), (2, 2)) * float(size) / 100
        ink = ink[:, ::-1] * (1, -1) if "-90" in text.get("transform") else ink
        return Bbox(ink + np.array([text.get("x"), text.get("y")], float))

    ticks, height = texts("xlabels", "ylabels"), float(svg.get("viewBox").split()[3])
    assert ticks
    boxes = [(text.text, box(text)) for text in ticks]
    found = [(a, b) for (a, one), (b, other) in combinations(boxes, 2) if one.overlaps(other)]
    return found, 1 - min([height, *(box(text).ymin for text in texts("legend"))]) / height


@pytest.mark.parametrize("name", [*CHARTS, "ranks", "grid"])
def test_at_85_mm_no_ticks_collide_and_no_legend_takes_a_third(crowded, name):
    first = next(iter(crowded))
    if name in ("ranks", "grid"):
        charts = [ranks_chart(crowded) if name == "ranks" else described("sweep", gridded())]
    else:
        charts = [described(name, first if CHARTS[name].suits(first) else None)]
        charts += [as_panels({"One": charts[0], "Other": charts[0]})] * CHARTS[name].across
    for ticks, legend in map(collisions, charts):
        assert (ticks, legend < 1 / 3) == ([], True)


def test_the_reports_captions_have_subscripts(small, tmp_path):
    wb.export_all(wb.compare(small, "nlda", k=2, repeats=1), tmp_path, charts="scatter-matrices")
    assert "null space of S<sub>w</sub> has" in (tmp_path / "report.html").read_text("utf-8")
