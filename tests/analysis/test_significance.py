import sys
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import workbench as wb
from workbench.analysis.significance import Standings, pooled_standings, subject_test
from workbench.analysis.student import critical_t, holm, two_sided_p
from workbench.experiment.trials import Trial


@given(st.floats(-50, 50), st.integers(1, 12) | st.integers(1, 20000))
def test_students_distribution_equals_scipys(t, freedom):
    assert two_sided_p(t, freedom) == pytest.approx(2 * stats.t.sf(abs(t), freedom), abs=1e-8)
    assert critical_t(freedom) == pytest.approx(stats.t.ppf(0.975, freedom))


def test_holm_on_a_worked_example():
    np.testing.assert_allclose(holm([0.01, 0.04, 0.03, 0.005]), [0.03, 0.06, 0.06, 0.02])


@pytest.fixture(scope="module")
def orl(sample):
    return wb.compare(sample, k="2,5")


def gaps(results, first, second, k):
    """(splits, subjects) the differences in rate, for a database of ten images per subject."""

    def rates(method):
        trials = results.cell(method, k).trials
        right = [t.predicted == results.catalogue.subject_ids[t.split.test] for t in trials]
        return 100 * np.reshape(right, (len(trials), -1, 10 - k)).mean(axis=2)

    return rates(first) - rates(second)


def test_the_reference_figures_on_orl(orl):
    found = [*wb.paired(orl, "nlda", "fisherface"), wb.paired(orl, "nlda", "nkfda")[1]]
    figures = [(8.94, 2.56), (3.60, 1.31), (0.70, 1.53)]
    np.testing.assert_allclose([(d.mean, d.margin) for d in found], figures, atol=0.021)
    assert [d.significant for d in found] == [True, True, False]


def test_one_fixed_split_is_a_paired_t_test_over_subjects(sample):
    results = wb.compare(sample, k=2, split="first")
    (ours,), theirs = (
        wb.paired(results, "nlda", "dlda"),
        stats.ttest_1samp(gaps(results, "nlda", "dlda", 2)[0], 0),
    )
    assert (ours.mean - ours.margin, ours.mean + ours.margin) == pytest.approx(
        theirs.confidence_interval()
    )
    assert ours.p == pytest.approx(theirs.pvalue)
    assert wb.paired(results, "dlda", "nlda")[0].mean == -ours.mean


def test_pooling_averages_each_subjects_difference_over_k_first(orl):
    by_k = [gaps(orl, "nlda", "dlda", k) for k in (2, 5)]
    subjects = np.mean([each.mean(axis=0) for each in by_k], axis=0)
    variance = stats.sem(subjects) ** 2 + sum(stats.sem(d.mean(axis=1)) ** 2 for d in by_k) / 4
    ours = pooled_standings(orl).difference(*map(orl.plan.entry, ("nlda", "dlda")))
    assert (ours.mean, ours.margin) == pytest.approx(
        (subjects.mean(), stats.t.ppf(0.975, 39) * variance**0.5)
    )


def test_unequal_subjects_are_weighted_as_in_the_rate(sample):
    keep = np.arange(400) % 10 < 4 + np.arange(400) // 10 % 7
    results = wb.compare(
        wb.from_arrays(sample.images[keep], sample.labels[keep]), k=2, split="first"
    )
    (ours,), (split,) = wb.paired(results, "nlda", "fisherface"), results.splits
    truth = results.catalogue.subject_ids[split.test]
    first, second = (
        results.cell(m, 2).trials[0].predicted == truth for m in ("nlda", "fisherface")
    )
    y, x = np.bincount(truth, 100.0 * first - 100 * second), np.bincount(truth)
    ratio = y.sum() / x.sum()  # Cochran, Sampling Techniques, eq. 6.9
    error = np.std(y - ratio * x, ddof=1) / x.mean() / np.sqrt(40)
    assert (ours.mean, ours.margin) == pytest.approx((ratio, stats.t.ppf(0.975, 39) * error))


@pytest.mark.parametrize("chosen", [{"baseline": "dlda"}, {"ours": "nkfda"}])
def test_holm_runs_over_each_method_against_the_tables_reference(sample, orl, chosen):
    results = wb.compare(sample, k="2,5", reuse=orl, **chosen)
    reference = next(iter(chosen.values()))
    others = [entry for entry in results.plan.entries if entry.text != reference]
    found = [wb.paired(results, other, reference)[1] for other in others]
    np.testing.assert_allclose([d.p_holm for d in found], holm([d.p for d in found]))
    assert wb.paired(results, reference, others[0])[1].p_holm == found[0].p_holm


def test_holm_runs_over_all_pairs_where_the_reference_is_the_best(orl):
    pairs = list(combinations(orl.plan.entries, 2))
    found = [wb.paired(orl, *pair)[1] for pair in pairs]
    np.testing.assert_allclose([d.p_holm for d in found], holm([d.p for d in found]))
    assert [wb.paired(orl, *pair[::-1])[1].reversed() for pair in pairs] == found


def test_equal_methods_get_a_mark_in_under_five_per_cent_of_tables(sample):
    methods = [f"rlda:ridge={number}" for number in range(1, 13)]
    results = wb.compare(sample, methods, k=2, split="first")
    random = np.random.default_rng(0)
    marked_count = 0
    for _ in range(200):
        table = with_answers(results, lambda _, split: random.random(len(split.test)) < 0.8)
        standings = Standings(table, [2])
        marked_count += any(d.significant for d in standings.against(standings.reference).values())
    assert marked_count <= 15  # 5% of 200, plus a sampling margin. Over m - 1 pairs it is about 30.


@pytest.mark.parametrize("freedom", [1, 2, 7, 39, 400, 20_000])
@pytest.mark.parametrize("t", [4.5, 6, 14, 35, 1e4])
def test_a_tiny_p_keeps_its_digits(t, freedom):
    expected = max(2 * stats.t.sf(t, freedom), sys.float_info.min)
    assert two_sided_p(t, freedom) == pytest.approx(expected, rel=1e-6, abs=0)


def test_an_equal_gain_on_every_subject_has_the_sign_tests_p():
    _, _, p = subject_test(np.full((1, 8), 2.0), np.full((1, 8), 1 / 8), [])
    assert p == pytest.approx(stats.binomtest(8, 8).pvalue)


def with_answers(results, right):
    """The results with made-up trials. `right(method, split)` says which test images are right."""
    ids, trials = results.catalogue.subject_ids, []
    for number, entry in enumerate(results.plan.entries):
        for split in results.splits:
            correct, truth = right(number, split), ids[split.test]
            predicted = np.where(correct, truth, (truth + 1) % (ids.max() + 1))
            trials.append(Trial(entry.key, split, predicted, int(correct.sum())))
    return replace(results, trials={}).with_trials(trials)


@pytest.mark.parametrize(("differing", "significant"), [(5, False), (6, True)])
def test_fewer_than_six_subjects_never_count(small, differing, significant):
    results = wb.compare(small, ["pixels", "nlda"], 2, split="first")
    made_up = with_answers(
        results, lambda method, split: method * split.test < 10 * (8 - differing)
    )
    (found,) = wb.paired(made_up, "pixels", "nlda")
    assert found.p < 0.05
    assert (found.significant, found.caveat == "too few subjects differ") == (
        significant,
        not significant,
    )


def population(random, subjects):
    """Unequally hard people, with lighting that Euclidean distance minds more than cosine."""
    centres = random.normal(size=(subjects, 1, 12))
    hardness = random.lognormal(-0.25, 0.35, (subjects, 1, 1))
    lighting = random.lognormal(0, random.uniform(0, 0.6, (subjects, 1, 1)), (subjects, 10, 1))
    rows = (centres + hardness * random.normal(size=(subjects, 10, 12))) * lighting
    return wb.from_arrays(rows.reshape(-1, 12), np.repeat(np.arange(subjects), 10))


@pytest.mark.parametrize(
    "protocol",
    [{"k": 2, "repeats": 10}, {"k": 8, "repeats": 10}, {"k": 5, "split": "first"}, {"folds": 5}],
    ids=str,
)
def test_intervals_cover_the_populations_difference_in_90_to_99_per_cent(protocol):
    random, found = np.random.default_rng(0), []
    for _ in range(300):
        results = wb.compare(
            population(random, 30), ["pixels:distance=cosine", "pixels"], **protocol
        )
        found.append(Standings(results, results.ks).difference(*results.plan.entries))
    truth = np.mean([each.mean for each in found])
    assert 0.90 <= np.mean([abs(each.mean - truth) <= each.margin for each in found]) <= 0.99
