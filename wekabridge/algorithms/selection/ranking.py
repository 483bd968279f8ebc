"""The merit of each attribute by itself, and the Ranker, which keeps the best.

Equal merits are common, and their order follows from their last bits. So each sum has WEKA's order.
"""

import sys
from collections.abc import Callable

import numpy as np

from wekabridge.algorithms.algorithm import WekaClass
from wekabridge.algorithms.selection.tables import Labelled
from wekabridge.algorithms.settings import Option, require
from wekabridge.algorithms.sorting import weka_order
from wekabridge.algorithms.tallies import entropy, entropy_given_branch, totals, x_log_x
from wekabridge.models.trees.nodes import EPSILON

_LOWEST = -sys.float_info.max


def information_gain(tables: np.ndarray) -> np.ndarray:
    return entropy(totals(tables)) - entropy_given_branch(tables)


def gain_ratio(tables: np.ndarray) -> np.ndarray:
    classes = totals(tables)
    whole, labels = x_log_x(totals(classes)), totals(x_log_x(totals(tables.swapaxes(0, 1))))
    before, after = totals(x_log_x(classes)) - whole, totals(x_log_x(tables).reshape(-1, tables.shape[2])) - labels
    split = labels - whole
    return np.divide(before - after, split, out=np.zeros_like(split), where=np.abs(split) >= EPSILON)


def chi_square(tables: np.ndarray) -> np.ndarray:
    rows, columns = totals(tables.swapaxes(0, 1)), totals(tables)
    expected = rows[:, None] * columns / np.maximum(totals(tables.reshape(-1, tables.shape[2])), EPSILON)
    terms = np.divide((tables - expected) ** 2, expected, out=np.zeros_like(expected), where=expected >= EPSILON)
    return totals(terms.reshape(-1, tables.shape[2]))


def ranked(
    measure: Callable[[np.ndarray], np.ndarray], data: Labelled, threshold: float = _LOWEST, num_to_select: int = -1
) -> list[int]:
    """Return the best attributes, best first: so many, or else all whose merit is above the threshold."""
    merits = data.measured(measure, data.class_index)[data.predictors]
    count = num_to_select if num_to_select > 0 else np.count_nonzero(merits > threshold)
    return [data.predictors[at] for at in weka_order(merits)[::-1][:count]]


RANKER = WekaClass(
    "weka.attributeSelection.Ranker",
    "Keeps the attributes of greatest merit",
    options=(Option("-T", "threshold", _LOWEST), Option("-N", "num_to_select", -1)),
    check=lambda settings: require(settings["num_to_select"], "Ranker's -N cannot be 0"),
)
