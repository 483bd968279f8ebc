"""Tests of whether learners differ, and bootstrap intervals for their costs."""

import math
from dataclasses import dataclass

import numpy as np

from wekabridge.evaluation.confusion import ratio
from wekabridge.evaluation.predictions import Predictions

LEVEL = 0.05


@dataclass(frozen=True)
class PairedTest:
    name: str
    difference: float
    """The second less the first."""
    p_value: float

    @property
    def is_significant(self) -> bool:
        return self.p_value <= LEVEL


def corrected_t_test(first: np.ndarray, second: np.ndarray, test_share: float) -> PairedTest:
    """Run the Experimenter's test on paired fold results. `test_share` is all test weight over all training rows."""
    from scipy import special

    differences = (second - first)[~np.isnan(second - first)]
    name, count = "corrected resampled t-test", len(differences)
    if count < 2:
        return PairedTest(name, float(differences[0]) if count else math.nan, math.nan)
    mean, variance = float(differences.mean()), float(differences.var(ddof=1))
    if variance < 1e-24:
        return PairedTest(name, mean, float(abs(mean) < 1e-12))
    t = mean / math.sqrt((1 / count + test_share) * variance)
    return PairedTest(name, mean, float(2 * special.stdtr(count - 1, -abs(t))))


def mcnemar_test(first: Predictions, second: Predictions) -> PairedTest:
    """Run the exact test on the rows that only one of two learners gets right. It counts rows, not weights."""
    from scipy import special

    known = first.actual >= 0
    change = (second.predicted == second.actual)[known].astype(int) - (first.predicted == first.actual)[known]
    gained, lost = int((change > 0).sum()), int((change < 0).sum())
    p_value = min(1.0, 2 * float(special.bdtr(min(gained, lost), gained + lost, 0.5))) if gained + lost else 1.0
    return PairedTest("McNemar's exact test", (gained - lost) / max(len(change), 1), p_value)


@dataclass(frozen=True, eq=False)
class Friedman:
    mean_ranks: np.ndarray
    statistic: float
    p_value: float
    critical_difference: float
    """Nemenyi's: two learners differ if their mean ranks are further apart than this."""


def friedman_test(values: np.ndarray) -> Friedman:
    """Run Friedman's test.

    `values` is data sets by learners, higher being better. The statistic is corrected for ties.
    """
    from scipy import stats

    sets, learners = values.shape
    ranks = stats.rankdata(-values.round(10), axis=1)
    middle, means = (learners + 1) / 2, ranks.mean(axis=0)
    spread = ((ranks - middle) ** 2).sum()
    statistic = (learners - 1) * sets**2 * ((means - middle) ** 2).sum() / spread if spread else 0.0
    q = stats.studentized_range.ppf(1 - LEVEL, learners, np.inf) / math.sqrt(2)
    critical = q * math.sqrt(learners * (learners + 1) / (6 * sets))
    return Friedman(means, float(statistic), float(stats.chi2.sf(statistic, learners - 1)), float(critical))


DRAWS = 2000
_CELLS_AT_ONCE = 2**22


@dataclass(frozen=True)
class Interval:
    low: float
    high: float

    @property
    def excludes_zero(self) -> bool:
        return self.low > 0 or self.high < 0


def cost_intervals(predictions: Predictions, cost: np.ndarray, other: Predictions | None = None) -> dict[str, Interval]:
    """Return 95% percentile intervals for `mcm` and `average_cost`, or for those less the `other`'s.

    Test rows are drawn with replacement. A row that several repeats tested is one row, so repeats add no certainty.
    """
    known = predictions.actual >= 0
    costs = _row_costs(predictions, cost) - (0 if other is None else _row_costs(other, cost))
    _, first, row = np.unique(predictions.row[known], return_index=True, return_inverse=True)
    if not len(first):
        return {}
    weights = np.bincount(row, predictions.weight[known])
    table = np.column_stack(
        [predictions.actual[known][first], weights, np.bincount(row, (costs * predictions.weight)[known])]
    )
    # Rows that are alike in class, weight and cost are drawn together, as one multinomial count.
    distinct, counts = np.unique(table.round(10), axis=0, return_counts=True)
    classes, row_weights, row_costs = distinct.T
    by_class = np.eye(len(predictions.labels))[classes.astype(int)]
    random, mcm, average = np.random.default_rng(1), [], []
    for draws in map(len, np.array_split(np.arange(DRAWS), 1 + DRAWS * len(counts) // _CELLS_AT_ONCE)):
        drawn = random.multinomial(counts.sum(), counts / counts.sum(), draws)
        weight, total = (drawn * row_weights) @ by_class, (drawn * row_costs) @ by_class
        mcm.append(np.nansum(ratio(total, weight), axis=1))
        average.append(ratio(total.sum(axis=1), weight.sum(axis=1)))
    bounds = LEVEL / 2, 1 - LEVEL / 2
    found = {"mcm": mcm, "average_cost": average}
    return {name: Interval(*np.nanquantile(np.concatenate(parts), bounds).tolist()) for name, parts in found.items()}


def _row_costs(predictions: Predictions, cost: np.ndarray) -> np.ndarray:
    """Return each row's cost. An unclassified row, predicted as -1, costs the most that its class can cost."""
    return np.column_stack([cost, cost.max(axis=1)])[predictions.actual, predictions.predicted]
