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


def cost_intervals(made: Predictions, cost: np.ndarray, other: Predictions | None = None) -> dict[str, Interval]:
    """95% percentile intervals for `mcm` and `average_cost`, or for those less the `other`'s.

    Test rows are drawn with replacement. A row that several repeats tested is one row, so repeats add no certainty.
    """
    known = made.actual >= 0
    costs = _row_costs(made, cost) - (0 if other is None else _row_costs(other, cost))
    _, first, row = np.unique(made.row[known], return_index=True, return_inverse=True)
    if not len(first):
        return {}
    weights = np.bincount(row, made.weight[known])
    table = np.column_stack([made.actual[known][first], weights, np.bincount(row, (costs * made.weight)[known])])
    kinds, counts = np.unique(table.round(10), axis=0, return_counts=True)
    by_class = np.eye(len(made.labels))[kinds[:, 0].astype(int)]
    random, mcm, average = np.random.default_rng(1), [], []
    for draws in map(len, np.array_split(np.arange(DRAWS), 1 + DRAWS * len(counts) // _CELLS_AT_ONCE)):
        drawn = random.multinomial(counts.sum(), counts / counts.sum(), draws)
        weight, total = (drawn * kinds[:, 1]) @ by_class, (drawn * kinds[:, 2]) @ by_class
        mcm.append(np.nansum(ratio(total, weight), axis=1))
        average.append(ratio(total.sum(axis=1), weight.sum(axis=1)))
    bounds = LEVEL / 2, 1 - LEVEL / 2
    found = {"mcm": mcm, "average_cost": average}
    return {name: Interval(*np.nanquantile(np.concatenate(parts), bounds).tolist()) for name, parts in found.items()}


def _row_costs(made: Predictions, cost: np.ndarray) -> np.ndarray:
    return np.column_stack([cost, cost.max(axis=1)])[made.actual, made.predicted]
