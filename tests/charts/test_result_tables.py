from dataclasses import replace
from functools import partial

import numpy as np
import pytest

import workbench as wb
from tests.analysis.test_significance import with_answers
from tests.faces import blobs
from workbench.charts.catalogue import CHARTS
from workbench.charts.focus import Focus
from workbench.charts.result_tables import difference_table, rate_table
from workbench.export.latex import latex
from workbench.export.table_formats import markdown, plain_text
from workbench.support.progress import silent

METHODS = ["eigenface:dimensions=2", "dlda", "nlda", "huang", "lda"]


@pytest.fixture(scope="module")
def run(sample):
    first = wb.compare(sample, METHODS, "2,3", repeats=5)
    return lambda **testing: wb.compare(sample, METHODS, "2,3", repeats=5, reuse=first, **testing)


def marks(table):
    return [row[1].sign + row[1].mark for row in table.rows[1:]]


def test_a_dagger_means_significantly_worse_than_the_best(run):
    table = rate_table(run())
    assert marks(table) == ["†", "†", "best", "best", "undefined"]
    assert "† Significantly worse than the best" in table.legend
    for write, dagger in (
        (plain_text, "†"),
        (markdown, "†"),
        (partial(latex, label=""), r"\dagger"),
    ):
        lines = [line for line in write(table).splitlines() if "±" in line or r"\pm" in line]
        assert [dagger in line for line in lines if "Recognition" not in line] == [
            True,
            True,
            False,
            False,
        ]


@pytest.mark.parametrize("role", ["baseline", "ours"])
def test_against_a_chosen_method_the_better_ones_are_marked_too(run, role):
    table = rate_table(run(**{role: "dlda"}), {"Direct LDA": "Mine"})
    listed = ["†", "↑best", "↑best", "undefined"]
    listed.insert({"baseline": 1, "ours": 4}[role], "")
    assert marks(table) == listed
    assert "worse than Mine, ↑ significantly better" in table.legend
    assert table.conclusion.endswith(
        "Mine is significantly better than Eigenface (dimensions=2), and is significantly worse "
        "than NLDA and Huang."
    )
    records = [row[3].text for row in table.rows if len(row) > 3]
    assert records == ["W/T/L", "0/0/2", "", "2/0/0", "2/0/0", "0/0/0"] * (role == "baseline")


def test_no_test_gives_a_plain_table(run):
    table = rate_table(run(test_kind="none", baseline="dlda"))
    assert marks(table) == ["", "", "best", "best", "undefined"]
    assert (table.conclusion, len(table.rows[0])) == ("", 3)
    assert "ignificant" not in plain_text(table)


def test_the_conclusion_stands_above_the_table(sample):
    results = wb.compare(sample, k="2,5")
    lead = np.mean([d.mean for d in wb.paired(results, "nlda", "nkfda")])
    table = rate_table(results)
    assert table.conclusion.startswith(
        f"Pooled over k=2,5, NLDA is ahead of NKFDA by {lead:.2f} points (95%"
    )
    assert plain_text(table).startswith(table.conclusion)
    assert markdown(table).startswith("Pooled over")
    assert r"\caption{Pooled over" in latex(table, "")
    unfinished = rate_table(replace(results, trials=dict(list(results.trials.items())[1:])))
    assert (unfinished.conclusion, "unfinished" in unfinished.legend) == ("", True)


def test_an_interval_clear_of_zero_that_does_not_count_says_why(sample):
    results = wb.compare(sample, ["pixels", "dlda", "nlda", "nkfda"], 9, split="first")
    wrong = ([], range(5), range(5), range(5))
    few = with_answers(results, lambda method, split: ~np.isin(range(40), wrong[method]))
    table = rate_table(few)
    assert marks(table) == ["best", "", "", ""]
    assert "fewer than six subjects" in table.legend
    assert "cannot be told apart from Direct LDA (too few subjects differ)" in table.conclusion

    wrong = ([0], range(1, 8), [0], [0])
    adjusted = with_answers(results, lambda method, split: ~np.isin(range(40), wrong[method]))
    (found,) = wb.paired(adjusted, "pixels", "dlda")
    assert (found.mean > found.margin, found.significant) == (True, False)
    assert "Direct LDA (after Holm's adjustment)" in rate_table(adjusted).conclusion
    focus = Focus(method="Direct LDA")
    assert "Holm" in CHARTS["difference"].describe(adjusted, focus, silent).notes[0]
    assert [row[1].text for row in difference_table(adjusted, focus).rows[4:6]] == ["8", "no"]


def test_the_conclusion_says_where_the_marks_at_one_k_differ_from_it(sample):
    conclusion = rate_table(wb.compare(sample, ours="nlda")).conclusion
    assert conclusion.endswith("from NKFDA (except at k=2,3).")
    table = rate_table(wb.compare(sample, k="2,5", repeats=5, baseline="dlda"))
    assert [field.sign for field in table.rows[1]] == [""] * 4
    assert "better than Fisherface only when pooled" in table.conclusion


def test_a_shrinking_gallery_is_counted_in_table_chart_and_caption():
    database = wb.from_arrays(*blobs([10] * 5 + [3] * 4, 60))
    results = wb.compare(database, "nlda", "2,5", repeats=2)
    assert [field.text for field in rate_table(results).rows[0]] == ["", "k=2, c=9", "k=5, c=5"]
    chart = CHARTS["rates"].describe(results, Focus(), silent)
    assert chart.panels[0].x.names == ((2, "2 (9)"), (5, "5 (5)"))
    assert "9 at k=2 and 5 at k=5" in chart.caption
    assert rate_table(wb.compare(database, "nlda", repeats=2)).rows[0][1].text == "k=2"
