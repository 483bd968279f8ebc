"""Cost matrices, with true classes in rows, and the cost measures of WEKA and of Ramaswami."""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from wekabridge.errors import UsageError
from wekabridge.evaluation.confusion import Confusion, ratio

DEFAULT_SCALE = 100.0
DEFAULT_FACTOR = 0.9


def cost_from_ranks(
    ranks: Sequence[float] | Mapping[str, float], scale: float = DEFAULT_SCALE, factor: float = DEFAULT_FACTOR
) -> np.ndarray:
    """Return Ramaswami's matrix: `scale * d / sum(ranks)` for a rank difference d, times `factor` if it is negative."""
    values = np.array(list(ranks.values()) if isinstance(ranks, Mapping) else ranks, dtype=float)
    if not (np.isfinite(values).all() and values.min() >= 0 and values.sum() > 0):
        raise UsageError("Ranks must be numbers from 0 up, and not all 0, as in `ranks` good=0,fair=0.3,fail=0.9.")
    if not 0 < scale < math.inf or not 0 <= factor <= 1:
        raise UsageError(f"`cost_scale` must be above 0 and `cost_factor` from 0 to 1, not {scale:g} and {factor:g}.")
    difference = values[:, None] - values[None, :]
    return scale * np.where(difference > 0, 1, factor) * np.abs(difference) / values.sum()


def _unclassified(confusion: Confusion) -> np.ndarray:
    if confusion.unclassified_by_class is not None:
        return confusion.unclassified_by_class
    return np.full(len(confusion.labels), math.nan if confusion.unclassified else 0.0)


def _class_costs(confusion: Confusion, cost: np.ndarray) -> np.ndarray:
    """Return the total cost of each true class. An unclassified row costs the most that its class can cost."""
    return (confusion.counts * cost).sum(axis=1) + _unclassified(confusion) * cost.max(axis=1)


def total_cost(confusion: Confusion, cost: np.ndarray) -> float:
    return _class_costs(confusion, cost).sum()


def average_cost(confusion: Confusion, cost: np.ndarray) -> float:
    return ratio(total_cost(confusion, cost), confusion.total)


def mcm(confusion: Confusion, cost: np.ndarray) -> float:
    """Return the misclassification cost measure: the mean cost of each true class, summed over the classes."""
    totals = confusion.counts.sum(axis=1) + _unclassified(confusion)
    present = totals != 0
    return (_class_costs(confusion, cost)[present] / totals[present]).sum() if present.any() else math.nan
