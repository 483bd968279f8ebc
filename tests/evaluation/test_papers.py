"""The figures that the two papers print, and their misprints."""

import numpy as np
import pandas as pd
import pytest

from wekabridge.evaluation.confusion import Confusion, accuracy, class_rates
from wekabridge.evaluation.costs import average_cost, cost_from_ranks, mcm
from wekabridge.evaluation.scores import dense_ranks

RANKS = [0, 0.1, 0.2, 0.3, 0.9]
TABLE_5 = np.array(
    [[0, 2, 4, 6, 18], [3.33, 0, 2, 4, 16], [6.67, 3.33, 0, 2, 0], [10, 6.67, 3.33, 0, 12], [30, 26.67, 23.33, 20, 0]]
)


def test_table_5_comes_from_scale_50_and_factor_0_6_but_for_one_cell():
    ours = cost_from_ranks(RANKS, 50, 0.6).round(2)
    assert np.argwhere(ours != TABLE_5).tolist() == [[2, 4]]
    assert ours[2, 4] == 14


def test_the_stated_scale_and_factor_give_no_cell_of_table_5():
    ours = cost_from_ranks(RANKS, 100, 0.9).round(2)
    assert ours[0].tolist() == [0, 6, 12, 18, 54]
    assert ((ours == TABLE_5) == np.eye(5)).all()


@pytest.mark.parametrize(
    ("counts", "rows", "right", "sensitivity", "specificity", "misprint"),
    [
        ([[17, 9, 0], [9, 20, 1], [0, 1, 0]], 57, 0.65, [0.65, 0.67, 0], [0.71, 0.63, 0.98], 0.30),
        ([[22, 4, 0], [6, 21, 1], [0, 1, 0]], 55, 0.78, [0.85, 0.75, 0], [0.79, 0.81, 0.98], 0.21),
    ],
)
def test_chaware_and_lanjewars_matrices(counts, rows, right, sensitivity, specificity, misprint):
    confusion = Confusion(("D", "F", "S"), np.array(counts, dtype=float))
    rates = class_rates(confusion)
    assert confusion.total == rows != 150
    assert round(accuracy(confusion), 2) == right
    assert rates["sensitivity"].round(2).tolist() == sensitivity
    assert rates["specificity"].round(2).tolist() == specificity
    assert round(counts[1][0] / sum(counts[1]), 2) == misprint  # printed as F's sensitivity


def test_mcm_divides_each_row_by_its_own_total():
    cost = np.array([[0, 2, 9], [5, 0, 1], [7, 7, 0]])
    counts = np.array([[6.0, 2, 0], [1, 1, 0], [0, 0, 0]])
    confusion = Confusion(("a", "b", "c"), counts, 2, np.array([2.0, 0, 0]))
    assert mcm(confusion, cost) == pytest.approx((2 * 2 + 2 * 9) / 10 + 5 / 2)
    assert average_cost(confusion, cost) == pytest.approx((4 + 18 + 5) / 12)


def test_table_6(corpus):
    table = pd.read_csv(corpus.parent / "papers/ramaswami-table6.csv")
    assert dense_ranks(table["accuracy_percent"], 1) == table["accuracy_rank"].tolist()
    too_low = np.array(dense_ranks(table["cost"], -1)) - table["cost_rank"]
    assert sorted(too_low) == [0] * 22 + [1] * 8
    assert table["cost"][table["cost_rank"] == 18].nunique() == 2
    # Divided by all rows, a cost could be at most 30 times the error rate.
    assert (table["cost"] / (1 - table["accuracy_percent"] / 100)).min() > TABLE_5.max()
