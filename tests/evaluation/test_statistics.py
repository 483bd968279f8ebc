import itertools
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from wekabridge.evaluation.curves import volume_under_surface
from wekabridge.evaluation.predictions import Predictions, most_probable
from wekabridge.evaluation.significance import corrected_t_test, cost_intervals, friedman_test, mcnemar_test

seeds = st.integers(0, 10_000)


def labelled(actual, predicted):
    return Predictions.of_rows("ab", np.array(actual), np.array(predicted))


@given(seeds)
def test_without_its_correction_the_t_test_is_the_paired_one(seed):
    first, second = np.random.default_rng(seed).random((2, 12))
    assert corrected_t_test(first, second, 0).p_value == pytest.approx(stats.ttest_rel(first, second).pvalue)


@given(seeds)
def test_friedman_equals_scipys(seed):
    values = np.random.default_rng(seed).integers(4, size=(8, 4)).astype(float)
    assert friedman_test(values).p_value == pytest.approx(stats.friedmanchisquare(*values.T).pvalue)


def test_nemenyis_critical_difference_by_hand():
    """The studentised range for four groups at 0.05 is 3.633."""
    found = friedman_test(np.tile([4.0, 3, 2, 1], (14, 1)))
    assert found.critical_difference == pytest.approx(3.633 / 2**0.5 * (4 * 5 / (6 * 14)) ** 0.5, abs=1e-3)
    assert found.mean_ranks.tolist() == [1, 2, 3, 4]


def test_mcnemar_by_hand():
    assert mcnemar_test(labelled([0] * 7, [1] * 6 + [0]), labelled([0] * 7, [0] * 6 + [1])).p_value == pytest.approx(
        2 * 8 / 128
    )


@given(seeds)
def test_the_volume_is_the_share_of_ordered_tuples(seed):
    random = np.random.default_rng(seed)
    actual, ranks = np.append([0, 1, 2], random.integers(3, size=6)), np.array([0.3, 0, 0.9])
    probabilities = np.array([[1, 0, 0], [0, 1, 0], [0, 0.5, 0.5]])[random.integers(3, size=9)]
    scores, shares = probabilities @ ranks, []
    for rows in itertools.product(*(np.flatnonzero(actual == label) for label in np.argsort(ranks))):
        sortings = [order for order in itertools.permutations(rows) if (np.diff(scores[list(order)]) >= 0).all()]
        shares.append((rows in sortings) / len(sortings))
    made = Predictions.of_rows("abc", actual, most_probable(probabilities), probabilities)
    assert volume_under_surface(made, ranks) == pytest.approx(np.mean(shares))


def test_the_bootstrap_interval_of_an_error_rate_is_the_binomials():
    made, cost = labelled([0] * 400, [1] * 100 + [0] * 300), np.array([[0, 2.0], [2, 0]])
    interval = cost_intervals(made, cost)["average_cost"]
    assert [interval.low, interval.high] == pytest.approx(
        2 * stats.binom.ppf([0.025, 0.975], 400, 0.25) / 400, abs=0.011
    )
    assert cost_intervals(made.take(np.tile(np.arange(400), 10)), cost)["average_cost"] == interval
    better = replace(made, predicted=np.array([1] * 90 + [0] * 310))
    assert cost_intervals(made, cost, better)["mcm"].excludes_zero
    assert not cost_intervals(made, cost, made)["mcm"].excludes_zero
