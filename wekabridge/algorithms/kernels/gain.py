"""C4.5's best split on one attribute, which J48 and NBTree both start from.

The rows are first counted by label, or lined up by value. Only the first `size` classes occur among them.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy import uint32

from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.algorithms.kernels.sums import LN_2, x_log_x
from wekabridge.algorithms.kernels.table import MISSING_RANK
from wekabridge.models.trees.nodes import EPSILON

Candidate = tuple[float, float, float, float]
"""The gain, the gain ratio, the threshold, and the weight of the rows that have a value."""
NO_SPLIT = (-1.0, 0.0, 0.0, 0.0)

KNOWN, _LEFT, _RIGHT, FIRST_LABEL = range(4)
"""The rows of the class counts: all that have a value, two sides, and then each label."""

_APART = 1e-5


class SortedColumn(NamedTuple):
    """Rows in the rising order of one attribute. Those of equal value and class may be merged."""

    values: np.ndarray
    classes: np.ndarray
    weights: np.ndarray


@compiled
def line_for(rows: int) -> SortedColumn:
    return SortedColumn(np.empty(rows), np.empty(rows, np.int32), np.empty(rows))


@inlined
def _term(logs: np.ndarray, weight: float) -> float:
    return 0.0 if weight < EPSILON else x_log_x(logs, weight)


@inlined
def _spread(logs: np.ndarray, counts: np.ndarray, size: int, branch: int, weight: float) -> float:
    """Return a branch's entropy in nats, times its weight."""
    terms = _term(logs, weight)
    for label in range(size):
        terms -= _term(logs, counts[uint32(branch), label])
    return terms


@inlined
def _gain(before: float, after: float, known: float, total: float) -> float:
    saved = (before - after) / LN_2 * (1 - (total - known) / total)
    return 0.0 if abs(saved) < EPSILON else saved / known


@lean
def _ratio(logs: np.ndarray, gain: float, bags: np.ndarray, known: float, total: float) -> float:
    information = _term(logs, total) - _term(logs, total - known)
    for branch in range(len(bags)):
        information -= _term(logs, bags[branch])
    information /= LN_2
    return 0.0 if abs(information) < EPSILON else gain / (information / total)


@lean
def count_by_label(
    ranks: np.ndarray, classes: np.ndarray, rows: np.ndarray, weights: np.ndarray, counts: np.ndarray, bags: np.ndarray
) -> float:
    """Add the rows to the class counts and to each label's weight. Return the weight of those that have a label."""
    known = 0.0
    for position in range(len(rows)):
        row, weight = uint32(rows[position]), weights[position]
        rank, row_class = uint32(ranks[row]), uint32(classes[row])
        if rank != MISSING_RANK:
            counts[uint32(FIRST_LABEL + rank), row_class] += weight
            counts[KNOWN, row_class] += weight
            bags[rank] += weight
            known += weight
    return known


@lean
def split_by_label(
    logs: np.ndarray, counts: np.ndarray, size: int, bags: np.ndarray, known: float, total: float, least: int
) -> Candidate:
    """Return the split with a branch for each label."""
    large = 0
    for label in range(len(bags)):
        large += least - bags[label] < EPSILON
    if large < 2:
        return NO_SPLIT
    after = 0.0
    for label in range(len(bags)):
        if bags[label]:
            after += _spread(logs, counts, size, FIRST_LABEL + label, bags[label])
    gain = _gain(_spread(logs, counts, size, KNOWN, known), after, known, total)
    return gain, _ratio(logs, gain, bags, known, total), 0.0, known


@lean
def split_off_label(
    logs: np.ndarray,
    counts: np.ndarray,
    size: int,
    bags: np.ndarray,
    known: float,
    total: float,
    least: int,
    pair: np.ndarray,
) -> Candidate:
    """Return the best split of one label against all others. Fill in the `pair` of their weights."""
    before, best, best_ratio, chosen = _spread(logs, counts, size, KNOWN, known), -1.0, 0.0, 0
    for label in range(len(bags)):
        chosen_weight, others = bags[label], known - bags[label]
        pair[0], pair[1] = chosen_weight, others
        if least - min(chosen_weight, others) < EPSILON:
            for other in range(size):
                counts[_RIGHT, other] = counts[KNOWN, other] - counts[FIRST_LABEL + label, other]
            after = _spread(logs, counts, size, FIRST_LABEL + label, chosen_weight) + _spread(
                logs, counts, size, _RIGHT, others
            )
            gain = _gain(before, after, known, total)
            ratio, best = _ratio(logs, gain, pair, known, total), max(best, 0.0)
            if label == 0 or ratio - best_ratio > EPSILON:
                best, best_ratio, chosen = gain, ratio, label
    pair[0], pair[1] = bags[chosen], known - bags[chosen]
    return best, best_ratio, float(chosen), known


@lean
def line_up(
    line: SortedColumn, column: np.ndarray, classes: np.ndarray, rows: np.ndarray, weights: np.ndarray, count: int
) -> None:
    """Fill in the line from the first `count` of the sorted rows."""
    line_values, line_classes, line_weights = line
    for at in range(count):
        row = uint32(rows[at])
        line_values[at], line_classes[at], line_weights[at] = column[row], classes[row], weights[at]


@inlined
def least_side(known: float, classes: int, least: int) -> float:
    """Return the weight that each side of a cut must have."""
    side = 0.1 * known / classes
    if side - least < EPSILON:
        return float(least)
    return 25.0 if side - 25 > EPSILON else side


@lean
def split_by_value(
    logs: np.ndarray,
    counts: np.ndarray,
    size: int,
    line: SortedColumn,
    length: int,
    rows: int,
    total: float,
    least: int,
    has_mdl: bool,
    pair: np.ndarray,
) -> Candidate:
    """Return the best split at a midpoint of a line that stands for so many `rows`.

    Fill in the `pair` of the sides' weights.
    """
    values, classes, weights = line
    if not length or not values[0] + _APART < values[length - 1]:
        return NO_SPLIT
    known = 0.0
    for label in range(size):
        counts[KNOWN, label] = 0.0
    for position in range(length):
        counts[KNOWN, uint32(classes[position])] += weights[position]
        known += weights[position]
    side = least_side(known, counts.shape[1], least)
    if 2 * side - rows > EPSILON:
        return NO_SPLIT
    for label in range(size):
        counts[_LEFT, label], counts[_RIGHT, label] = 0.0, counts[KNOWN, label]
    before = _spread(logs, counts, size, KNOWN, known)
    best, best_after, last = 0.0, np.inf, -1
    cuts, left = 0, 0.0
    for position in range(length - 1):
        row_class, weight = uint32(classes[position]), weights[position]
        counts[_LEFT, row_class] += weight
        counts[_RIGHT, row_class] -= weight
        left += weight
        if values[position] + _APART < values[position + 1] and side - min(left, known - left) < EPSILON:
            cuts += 1
            after = _spread(logs, counts, size, _LEFT, left) + _spread(logs, counts, size, _RIGHT, known - left)
            if after < best_after:
                gain = _gain(before, after, known, total)
                if gain - best > EPSILON:
                    best, best_after, last = gain, after, position
    if cuts and has_mdl:
        best -= math.log(cuts) / LN_2 / total
    if best < EPSILON:
        return NO_SPLIT
    left = right = 0.0
    for position in range(last + 1):
        left += weights[position]
    for position in range(last + 1, length):
        right += weights[uint32(position)]
    pair[0], pair[1], known = left, right, left + right
    below, above = values[last], values[last + 1]
    middle = (below + above) / 2
    return best, _ratio(logs, best, pair, known, total), below if middle == above else middle, known
