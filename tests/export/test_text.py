import csv
import json
import shlex
import shutil
import subprocess
import unicodedata
from dataclasses import replace

import pytest

import workbench as wb
from tests.faces import AWKWARD, call, write_folder
from tests.methods.plugins.test_plugins import PLUGIN
from workbench.charts.result_tables import rate_table
from workbench.charts.table import Field
from workbench.export import table_formats
from workbench.export.code import as_command, as_python
from workbench.export.prose import protocol_text

NAMES = (*AWKWARD, r"[\end{x}]^~#|", "--@α≤β")


@pytest.fixture(scope="module")
def table(small):
    methods = ["nlda", "lda", *(f"eigenface:dimensions={n}" for n in range(1, 8))]
    results = wb.compare(small, methods, "2,3", repeats=3, baseline="nlda")
    names = dict(zip((entry.label for entry in results.plan.entries), NAMES, strict=True))
    return rate_table(results, names)


def test_a_spreadsheet_gets_numbers_as_numbers_and_runs_no_name(table):
    heading, *rows = csv.reader(
        table_formats.table_file(table, ".csv", wb.FigureStyle(), "")
        .decode("utf-8-sig")
        .splitlines()
    )
    assert heading == ["Method", "k=2 mean", "k=2 sd", "k=3 mean", "k=3 sd", "W/T/L"]
    assert [row[0] for row in rows] == ["'=1+1", *NAMES[1:-1], "'--@α≤β"]
    assert float(rows[0][1]) == table.rows[1][1].cell.mean
    assert rows[1][1] == "undefined"


def test_markdown_escapes_names(table):
    lines = table_formats.markdown(table).splitlines()[2:]
    assert [line.split(" | ")[0][2:] for line in lines[3:8]] == [
        r"AT\&T",
        r"\<b\>x\</b\>",
        r"a\_b 50%",
        r"\$x\$",
        r"\_mine",
    ]
    assert "**" in lines[2]


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")), reason="needs LaTeX"
)
def test_the_latex_compiles_and_shows_the_names(table, tmp_path):
    (tmp_path / "table.tex").write_bytes(
        table_formats.table_file(table, ".tex", wb.FigureStyle(), "")
    )
    document = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    (tmp_path / "paper.tex").write_text(document)
    subprocess.run(
        ["pdflatex", "-halt-on-error", "paper"], cwd=tmp_path, check=True, capture_output=True
    )
    printed = subprocess.check_output(
        ["pdftotext", "-layout", tmp_path / "paper.pdf", "-"], text=True
    )
    for text in (
        "=1+1",
        "AT&T",
        "<b>x</b>",
        "50%",
        "$x$",
        "--@α",
        table.rows[1][1].text.split()[0],
    ):
        assert text in printed


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs LaTeX")
def test_a_table_that_does_not_ask_for_xelatex_compiles_with_pdflatex(table, tmp_path):
    def write_table(name):
        rows = (table.rows[0], (Field(name), *table.rows[1][1:]))
        return table_formats.table_file(replace(table, rows=rows), ".tex", wb.FigureStyle(), "")

    letters = [chr(code) for code in range(0xA1, 0x250)]
    supported = "".join(letter for letter in letters if b"XeLaTeX" not in write_table(letter))
    assert set("łęąðțőñ") <= set(supported)
    decomposed = unicodedata.normalize("NFD", "Wałęsa")
    (tmp_path / "table.tex").write_bytes(write_table(decomposed + supported))
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "paper"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


def test_copied_code_gives_the_same_numbers(small, tmp_path, capsys):
    folder = write_folder(tmp_path / "Zoë's $x$ & =1+1", small.images, small.labels)
    (plugin := tmp_path / "a_b 50%.py").write_text(PLUGIN)
    database = wb.load(
        wb.Source(str(folder), orientation="mirror"),
        "sample",
        resize=(12, 14),
        equalize=True,
        exclude=["*/s2", "*/5.png"],
        min_images=9,
    )
    methods = ["Mine:mode=it's,step=2", "nkfda:kernel=gaussian"]
    results = wb.compare(
        database, methods, "2+3", repeats=2, seed=3, plugins=plugin, sweep="width=1,2"
    )
    status, out, err = call(capsys, *shlex.split(as_command(results))[1:], "--json")
    assert (status, json.loads(out)["rows"]) == (0, results.rows), err
    exec(as_python(results), namespace := {})
    assert namespace["results"].rows == results.rows


def test_the_paragraph_states_the_protocol(small):
    results = wb.compare(
        small, ["fisherface:pca=auto", "nlda:distance=cosine"], "2,4", repeats=3, seed=5
    )
    paragraph = protocol_text(results)
    facts = ("80 images of 23×28", "8 subjects", "k = 2 and 4", "3 splits (seed 5)", "pca: auto")
    for fact in (*facts, "distance: cosine", "cross-validation within", "resized to 23x28"):
        assert fact in paragraph


def test_the_paragraph_hides_no_resizing_and_no_changed_default(small, tmp_path):
    write_folder(tmp_path, [small.images[0][:20], *small.images[1:]], small.labels)
    methods = ["texture-lda:features=pixels,distance=euclidean", "texture-lda", "nlda"]
    paragraph = protocol_text(wb.compare(tmp_path, methods, 2, repeats=1))
    assert "no preprocessing" not in paragraph
    for fact in (
        "common size",
        "distance: euclidean; features: pixels)",
        "features: texture)",
        "c − 1)",
    ):
        assert fact in paragraph
    assert "no preprocessing" in protocol_text(wb.compare("sample", "nlda", 2, repeats=1))


def test_the_command_of_a_default_k_gives_the_same_subjects(small, tmp_path, capsys):
    write_folder(tmp_path, small.images[:73], small.labels[:73])
    results = wb.compare(tmp_path, "nlda", repeats=1)
    assert (
        json.loads(call(capsys, *shlex.split(as_command(results))[1:], "--json")[1])["rows"]
        == results.rows
    )
