"""The baselines' counts from direct implementations, and the rates in their papers."""

import pytest

import workbench as wb
from benchmarks.published import NASEEM, lrc_rates

CORRECT_AT_K_2_AND_5 = {
    "crc": [249, 171],
    "lrc": [251, 174],
    "src": [259, 174],
    "crc:pca=50": [256, 178],
    "lrc:pca=50": [245, 179],
    "src:pca=50": [260, 177],
}


def test_exact_counts_of_the_classifiers_on_orl(real_data):
    results = wb.compare(real_data / "orl", list(CORRECT_AT_K_2_AND_5), [2, 5], split="first")
    for method, counts in CORRECT_AT_K_2_AND_5.items():
        assert [results.cell(method, k).trials[0].correct for k in (2, 5)] == counts


def test_2dpca_by_leave_one_out_on_orl(real_data):
    (cell,) = wb.compare(real_data / "orl", "2dpca:dimensions=3", split="loo").cells
    assert sum(trial.correct for trial in cell.trials) == 393


def test_lrc_on_the_subsets_of_yale_b(real_data):
    assert lrc_rates(real_data / "yale-b") == pytest.approx(NASEEM, abs=1)
