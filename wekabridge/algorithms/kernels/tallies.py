"""A tally sums up some rows: the weight of each class or, for a numeric class, the four numbers named here."""

import numpy as np

from wekabridge.algorithms.kernels.compiler import inlined
from wekabridge.algorithms.kernels.sums import largest, total_of
from wekabridge.algorithms.kernels.table import Table
from wekabridge.models.trees.nodes import EPSILON

WEIGHT, SUM, SQUARES, MEAN = range(4)


@inlined
def tally_width(table: Table) -> int:
    return table.size or MEAN + 1


@inlined
def clear(tallies: np.ndarray) -> None:
    for branch in range(len(tallies)):
        for column in range(tallies.shape[1]):
            tallies[branch, column] = 0.0


@inlined
def add_row(table: Table, tally: np.ndarray, row: int, weight: float, share: float) -> None:
    """Add this share of a row. The order of the factors decides the last bit, and with it ties between splits."""
    if table.size:
        tally[np.uint32(table.classes[np.uint32(row)])] += share * weight
    else:
        target = table.targets[np.uint32(row)]
        tally[WEIGHT] += share * weight
        tally[SUM] += share * target * weight
        tally[SQUARES] += share * target * target * weight


@inlined
def fill_tally(table: Table, tally: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> None:
    if table.size:
        for label in range(len(tally)):
            tally[label] = 0.0
        for position in range(len(rows)):
            add_row(table, tally, rows[position], weights[position], 1.0)
        return
    weight = total = squares = 0.0
    for position in range(len(rows)):
        target, own = table.targets[np.uint32(rows[position])], weights[position]
        weight, total, squares = weight + own, total + target * own, squares + target * target * own
    tally[WEIGHT], tally[SUM], tally[SQUARES], tally[MEAN] = weight, total, squares, total / weight


@inlined
def weight_of(table: Table, tally: np.ndarray) -> float:
    return total_of(tally) if table.size else tally[WEIGHT]


@inlined
def has_answer(table: Table, tally: np.ndarray) -> bool:
    """For a numeric class, a branch whose rows all weigh 0 has one, and a branch with no rows has none."""
    return total_of(tally) > 0 if table.size else not np.isnan(tally[MEAN])


@inlined
def mark_unreached(table: Table, tally: np.ndarray) -> None:
    if not table.size:
        tally[MEAN] = np.nan


@inlined
def squared_error(weight: float, total: float, squares: float) -> float:
    """Around the mean, summed over the rows."""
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
    table: Table, tally: np.ndarray, rows: np.ndarray, weights: np.ndarray, least_variance: float, spare: np.ndarray
) -> bool:
    """Whether a node's rows are all of one class, or vary too little to be divided."""
    if table.size:
        return total_of(tally) - largest(tally) < EPSILON
    fill_tally(table, spare, rows, weights)
    return error_of(spare) / tally[WEIGHT] < least_variance
