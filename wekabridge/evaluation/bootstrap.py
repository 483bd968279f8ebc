"""Bootstrap intervals for a cost, and for the difference of two learners' costs on the same rows."""

from dataclasses import dataclass

import numpy as np

from wekabridge.evaluation.confusion import ratio
from wekabridge.evaluation.predictions import Predictions
from wekabridge.evaluation.significance import LEVEL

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
