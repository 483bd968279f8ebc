"""Tallies of rows, and the best place to cut sorted rows in two, by entropy or by squared error.

A tally sums up some rows: the weight of each class or, for a numeric class, the four numbers named here.
"""

import numpy as np

from wekabridge.algorithms.kernels.compiler import inlined, lean
from wekabridge.algorithms.kernels.sums import copy_into, entropy_given_branch, largest, total_of, x_log_x
from wekabridge.algorithms.kernels.table import TrainingTable
from wekabridge.models.trees.nodes import EPSILON

WEIGHT, SUM, SQUARES, MEAN = range(4)

SPARE_TALLIES = 4
ROUNDING = 1e-9
"""Far more than the relative error of a running sum."""


@inlined
def tally_width(table: TrainingTable) -> int:
    return table.class_count or MEAN + 1


@inlined
def clear(tallies: np.ndarray) -> None:
    for branch in range(len(tallies)):
        for column in range(tallies.shape[1]):
            tallies[branch, column] = 0.0


@inlined
def add_row(table: TrainingTable, tally: np.ndarray, row: int, weight: float, share: float) -> None:
    """Add this share of a row. The order of the factors decides the last bit, and with it ties between splits."""
    if table.class_count:
        tally[np.uint32(table.classes[np.uint32(row)])] += share * weight
    else:
        target = table.targets[np.uint32(row)]
        tally[WEIGHT] += share * weight
        tally[SUM] += share * target * weight
        tally[SQUARES] += share * target * target * weight


@inlined
def fill_tally(table: TrainingTable, tally: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> None:
    if table.class_count:
        for label in range(len(tally)):
            tally[label] = 0.0
        for position in range(len(rows)):
            add_row(table, tally, rows[position], weights[position], 1.0)
        return
    weight = total = squares = 0.0
    for position in range(len(rows)):
        target, row_weight = table.targets[np.uint32(rows[position])], weights[position]
        weight, total, squares = (
            weight + row_weight,
            total + target * row_weight,
            squares + target * target * row_weight,
        )
    tally[WEIGHT], tally[SUM], tally[SQUARES] = weight, total, squares
    tally[MEAN] = tally[SUM] / tally[WEIGHT]


@inlined
def weight_of(table: TrainingTable, tally: np.ndarray) -> float:
    return total_of(tally) if table.class_count else tally[WEIGHT]


@inlined
def has_answer(table: TrainingTable, tally: np.ndarray) -> bool:
    """Return whether a tally can predict.

    For a numeric class, a branch whose rows all weigh 0 has one, and a branch with no rows has none.
    """
    return total_of(tally) > 0 if table.class_count else not np.isnan(tally[MEAN])


@inlined
def mark_unreached(table: TrainingTable, tally: np.ndarray) -> None:
    if not table.class_count:
        tally[MEAN] = np.nan


@inlined
def squared_error(weight: float, total: float, squares: float) -> float:
    """Return the squared error around the mean, summed over the rows."""
    return squares - total * total / weight


@inlined
def error_of(tally: np.ndarray) -> float:
    return squared_error(tally[WEIGHT], tally[SUM], tally[SQUARES])


@inlined
def error_given_branch(tallies: np.ndarray) -> float:
    error = 0.0
    for branch in range(len(tallies)):
        if tallies[branch, WEIGHT] > 0:
            error += error_of(tallies[branch])
    return error


@inlined
def is_pure(
    table: TrainingTable,
    tally: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    least_variance: float,
    spare: np.ndarray,
) -> bool:
    """Return whether a node's rows are all of one class, or vary too little to be divided."""
    if table.class_count:
        return total_of(tally) - largest(tally) < EPSILON
    fill_tally(table, spare, rows, weights)
    return error_of(spare) / tally[WEIGHT] < least_variance


@lean
def cut_by_entropy(
    table: TrainingTable,
    ranks: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    split: np.ndarray,
    prior: float,
    spare: np.ndarray,
    scores: np.ndarray,
) -> int:
    """Move the rows before the best cut to the first branch, and return how many they are, or 0 if there is no cut.

    The rows are sorted and all have a value. At the start `split` has them all in its second branch, and a third may
    hold other rows. Of equally good cuts the first wins. The gain over `prior` is worked out to the last bit only for
    the cuts that a rough score leaves in doubt.
    """
    classes, logs, total = table.classes, table.x_log_x, total_of(split[1])
    least = _score_cuts(table, ranks, rows, weights, split[1], spare, scores)
    if least == np.inf:
        return 0
    whole = total + (total_of(split[2]) if len(split) > 2 else 0.0)
    doubtful = least + ROUNDING * (1 + whole + abs(x_log_x(logs, whole))) if whole > 2 * EPSILON else 1e300
    end = len(rows) - 1
    while end and not scores[end] <= doubtful:
        end -= 1
    running = spare[: len(split)]
    for branch in range(len(split)):
        copy_into(running[branch], split[branch])
    best_gain, best = -np.inf, 0
    for position in range(end + 1):
        if scores[position] <= doubtful:
            gain = prior - entropy_given_branch(logs, running)
            if gain > best_gain:
                best_gain, best = gain, position
                copy_into(split[0], running[0])
                copy_into(split[1], running[1])
        label = np.uint32(classes[np.uint32(rows[position])])
        running[0, label] += weights[position]
        running[1, label] -= weights[position]
    return best


@lean
def _score_cuts(
    table: TrainingTable,
    ranks: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    counts: np.ndarray,
    spare: np.ndarray,
    scores: np.ndarray,
) -> float:
    """Score the cut before each row by its information, but for a constant, and return the least score.

    A row changes only the terms of its own class, so the work does not grow with the number of classes.
    """
    classes, logs, total = table.classes, table.x_log_x, total_of(counts)
    below, terms = spare[0], spare[1]
    if not len(rows) or ranks[rows[0]] == ranks[rows[-1]]:
        return np.inf
    for label in range(len(counts)):
        below[label], terms[label] = 0.0, x_log_x(logs, counts[label])
    least, passed, change, last = np.inf, 0.0, 0.0, ranks[rows[0]]
    for position in range(len(rows)):
        row = np.uint32(rows[position])
        score = np.inf
        if ranks[row] != last:
            score, last = x_log_x(logs, passed) + x_log_x(logs, total - passed) - change, ranks[row]
            least = min(least, score)
        scores[position] = score
        row_class = np.uint32(classes[row])
        passed += weights[position]
        below[row_class] += weights[position]
        term = x_log_x(logs, below[row_class]) + x_log_x(logs, counts[row_class] - below[row_class])
        change += term - terms[row_class]
        terms[row_class] = term
    return least


@inlined
def cut_by_error(
    table: TrainingTable, ranks: np.ndarray, rows: np.ndarray, weights: np.ndarray, split: np.ndarray
) -> int:
    """Cut by squared error, for a numeric class. Otherwise this is as `cut_by_entropy`."""
    is_stump = len(split) > 2
    others = error_of(split[2]) if is_stump and split[2, WEIGHT] > 0 else 0.0
    below, above = (0.0, 0.0, 0.0), (split[1, WEIGHT], split[1, SUM], split[1, SQUARES])
    least, best, best_sides = np.inf, 0, below + above
    last = ranks[rows[0]] if len(rows) else 0
    for position in range(len(rows)):
        row = np.uint32(rows[position])
        error = squared_error(below[0], below[1], below[2]) if below[0] > 0 else 0.0
        error += squared_error(above[0], above[1], above[2]) if above[0] > 0 else 0.0
        if (ranks[row] != last) & (error + others < least):
            least, best, best_sides = error + others, position, below + above
        target, weight, last = table.targets[row], weights[position], ranks[row]
        # The trees and the stump round this product differently.
        square = target * target * weight if is_stump else target * (target * weight)
        below = (below[0] + weight, below[1] + target * weight, below[2] + square)
        above = (above[0] - weight, above[1] - target * weight, above[2] - square)
    split[0, WEIGHT], split[0, SUM], split[0, SQUARES], split[1, WEIGHT], split[1, SUM], split[1, SQUARES] = best_sides
    return best
