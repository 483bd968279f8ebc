from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import roc_auc_score

from wekabridge.evaluation.curves import ranking
from wekabridge.evaluation.predictions import Predictions, most_probable
from wekabridge.evaluation.scores import dense_ranks, score

seeds = st.integers(0, 10_000)


def drawn(seed, weighted=True):
    random = np.random.default_rng(seed)
    size, rows = random.integers(3, 6), random.integers(10, 40)
    counts = random.integers(1, 4, (rows, size))
    probabilities = counts / counts.sum(axis=1, keepdims=True)
    actual = np.append(np.arange(size), random.integers(size, size=rows - size))
    weight = random.integers(1, 4, rows).astype(float) if weighted else None
    made = Predictions.of_rows("abcde"[:size], actual, most_probable(probabilities), probabilities, weight)
    return replace(made, priors=np.full((rows, size), 1 / size)), random.random((size, size))


@given(seeds)
def test_row_order_changes_no_measure(seed):
    made, cost = drawn(seed)
    shuffled = made.take(np.random.default_rng(seed).permutation(len(made)))
    assert score(shuffled, cost).pooled == pytest.approx(score(made, cost).pooled, nan_ok=True)


@given(seeds)
def test_a_weight_counts_as_that_many_rows(seed):
    made, cost = drawn(seed)
    copies = made.take(np.repeat(np.arange(len(made)), made.weight.astype(int)))
    copies = replace(copies, weight=np.ones(len(copies)))
    assert score(copies, cost).pooled == pytest.approx(score(made, cost).pooled, nan_ok=True)


@given(seeds)
def test_the_auc_forms_equal_scikit_learns(seed):
    made, _ = drawn(seed, weighted=False)
    pooled = score(made).pooled
    forms = {"auc": ("ovr", "weighted"), "auc_macro": ("ovr", "macro"), "auc_hand_till": ("ovo", "macro")}
    for name, (pairing, average) in forms.items():
        theirs = roc_auc_score(made.actual, made.probabilities, multi_class=pairing, average=average)
        assert pooled[name] == pytest.approx(theirs)


@given(seeds, st.sampled_from(["expected", "optimistic", "pessimistic"]))
def test_each_area_is_the_area_under_its_curve(seed, ties):
    ranked = ranking(drawn(seed)[0], 0)
    x, y = ranked.roc_curve(ties)
    assert ranked.roc_area(ties) == pytest.approx(np.trapezoid(y, x))


def test_tied_scores_by_hand():
    first = np.array([0.9, 0.5, 0.5, 0.1])
    probabilities = np.column_stack([first, 1 - first])
    pooled = score(Predictions.of_rows("ab", np.array([0, 0, 1, 1]), np.array([0, 0, 0, 1]), probabilities)).pooled
    assert [pooled[name] for name in ("auc_pessimistic", "auc", "auc_optimistic")] == [3 / 4, 3.5 / 4, 1]


def test_ranks_are_dense():
    assert dense_ranks([0.7, 0.9, np.nan, 0.9, 0.1], 1) == [2, 1, None, 1, 3]
    assert dense_ranks([3, 1, 1], -1) == [2, 1, 1]


def test_predictions_cannot_be_changed():
    with pytest.raises(ValueError, match="read-only"):
        drawn(1)[0].predicted[0] = 1
