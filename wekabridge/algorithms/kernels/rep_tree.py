"""Growing and pruning REPTree's tree.

The rows are sorted once. A node holds its rows several times over, one order after another: as they came, by the
first attribute, and by each other numeric attribute.
"""

import numpy as np

from wekabridge.algorithms.kernels.branches import Rows, branched, branches_of, divided, root_only
from wekabridge.algorithms.kernels.compiler import compiled, lean
from wekabridge.algorithms.kernels.row_order import sort_rows
from wekabridge.algorithms.kernels.splits import SplitTallies, branch_count, copy_split, empty_split, measure_split
from wekabridge.algorithms.kernels.sums import copy_into
from wekabridge.algorithms.kernels.table import MISSING_RANK, TrainingTable
from wekabridge.algorithms.kernels.tallies import (
    MEAN,
    SUM,
    WEIGHT,
    error_of,
    fill_tally,
    has_answer,
    is_pure,
    mark_unreached,
    tally_width,
    weight_of,
)
from wekabridge.models.trees.nodes import BELOW, EACH, EPSILON


def grown(
    table: TrainingTable,
    rows: np.ndarray,
    weights: np.ndarray,
    least: float,
    least_variance_share: float,
    max_depth: int,
) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes and their tallies."""
    first = np.flatnonzero(table.labels >= 0)[0]
    has_order = table.labels == 0
    has_order[first] = True
    order_of = np.cumsum(has_order) * has_order
    all_rows, all_weights = (np.tile(part, (order_of.max() + 1, 1)) for part in (rows, weights))
    for attribute in np.flatnonzero(table.labels == 0):
        sort_rows(
            table.ranks[attribute], all_rows[order_of[attribute]], all_weights[order_of[attribute]], table.is_whole
        )
    if table.labels[first]:
        missing_last = np.argsort(table.ranks[first, rows] == MISSING_RANK, kind="stable")
        all_rows[1], all_weights[1] = rows[missing_last], weights[missing_last]
    limits = (least, least_variance_share, max_depth)
    return _grow(table, all_rows.ravel(), all_weights.ravel(), order_of, len(all_rows), *limits)


@compiled
def _grow(
    table: TrainingTable,
    rows: np.ndarray,
    weights: np.ndarray,
    order_of: np.ndarray,
    orders: int,
    least: float,
    least_variance_share: float,
    max_depth: int,
) -> tuple[np.ndarray, np.ndarray]:
    count = len(rows) // orders
    nodes, tallies, variance = _root_of(table, rows[:count], weights[:count])
    scores, trial, best = np.empty(count), empty_split(table), empty_split(table)
    waiting, used = [(0, 0, (rows, weights))], 1
    while waiting:
        at, depth, (rows, weights) = waiting.pop()
        count = len(rows) // orders
        if not count:
            mark_unreached(table, tallies[at])
        if not count or weight_of(table, tallies[at]) < 2 * least or 0 <= max_depth <= depth:
            continue
        by_first = rows[count : 2 * count], weights[count : 2 * count]
        if is_pure(table, tallies[at], by_first[0], by_first[1], least_variance_share * variance, trial.spare[0]):
            continue
        attribute, threshold = _choose(table, rows, weights, order_of, count, least, scores, trial, best)
        if attribute < 0:
            continue
        nodes, tallies = _with_split(table, nodes, tallies, at, used, attribute, threshold, best)
        for part in _rows_below(table.columns, nodes, at, rows, weights):
            waiting.append((used, depth + 1, part))
            used += 1
    return nodes[:used], tallies[:used]


@compiled
def _root_of(table: TrainingTable, rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the nodes and tallies of a tree that is only a root, and the variance of a numeric class."""
    nodes, tallies = root_only(tally_width(table))
    fill_tally(table, tallies[0], rows, weights)
    return nodes, tallies, 0.0 if table.class_count else error_of(tallies[0]) / tallies[0, WEIGHT]


@compiled
def _with_split(
    table: TrainingTable,
    nodes: np.ndarray,
    tallies: np.ndarray,
    at: int,
    used: int,
    attribute: int,
    threshold: float,
    split: SplitTallies,
) -> tuple[np.ndarray, np.ndarray]:
    """Give node `at` this test, and its leaves after the `used` nodes."""
    test, branches = EACH if table.labels[attribute] else BELOW, branch_count(table, attribute)
    nodes, tallies = branched(nodes, tallies, at, used, attribute, test, threshold, split.shares[:branches])
    for branch in range(branches):
        copy_into(tallies[used + branch], split.tallies[branch])
    return nodes, tallies


@compiled
def _rows_below(columns: np.ndarray, nodes: np.ndarray, at: int, rows: np.ndarray, weights: np.ndarray) -> list[Rows]:
    """Return the rows of each child of node `at`."""
    node = nodes[at]
    shares = np.empty(node["branches"])
    for branch in range(len(shares)):
        shares[branch] = nodes[node["first"] + branch]["share"]
    branches = branches_of(columns[node["attribute"]], rows, node["test"], node["threshold"], shares[:0], 0)
    return divided(rows, weights, branches, shares, 0.0)


@lean
def _choose(
    table: TrainingTable,
    rows: np.ndarray,
    weights: np.ndarray,
    order_of: np.ndarray,
    count: int,
    least: float,
    scores: np.ndarray,
    trial: SplitTallies,
    best: SplitTallies,
) -> tuple[int, float]:
    """Return the attribute and threshold of the best split.

    If that has no two branches of `least` weight, there is none.
    """
    best_gain, best_attribute, best_threshold = EPSILON, -1, 0.0
    for attribute in range(len(order_of)):
        if table.labels[attribute] >= 0:
            start = order_of[attribute] * count
            sorted_rows, sorted_weights = rows[start : start + count], weights[start : start + count]
            gain, threshold = measure_split(table, attribute, sorted_rows, sorted_weights, False, trial, scores)
            if gain > best_gain:
                best_gain, best_attribute, best_threshold = gain, attribute, threshold
                copy_split(best, trial, branch_count(table, attribute))
    if best_attribute < 0:
        return -1, best_threshold
    heavy = 0
    for branch in range(branch_count(table, best_attribute)):
        heavy += weight_of(table, best.tallies[branch]) >= least
    return best_attribute if heavy > 1 else -1, best_threshold


@compiled
def prune(table: TrainingTable, nodes: np.ndarray, tallies: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> None:
    """Make a leaf of each subtree that does no better on these held-out rows, and add them to the tallies."""
    errors, held_out = np.zeros(len(nodes)), np.empty(tallies.shape[1])
    waiting = [(0, 0.0, (rows, weights))]
    while waiting:
        at, answer, (rows, weights) = waiting.pop()
        if has_answer(table, tallies[at]):
            answer = _answer(table, tallies[at])
        for position in range(len(rows)):
            miss = answer - table.targets[rows[position]]
            if not table.class_count:
                errors[at] += miss * miss * weights[position]
            elif miss != 0:
                errors[at] += weights[position]
        _backfit(table, tallies[at], rows, weights, held_out)
        if nodes[at]["branches"]:
            for branch, part in enumerate(_rows_below(table.columns, nodes, at, rows, weights)):
                waiting.append((nodes[at]["first"] + branch, answer, part))
    for at in range(len(nodes) - 1, -1, -1):
        below = 0.0
        for branch in range(nodes[at]["branches"]):
            below += errors[nodes[at]["first"] + branch]
        if nodes[at]["branches"] and below < errors[at]:
            errors[at] = below
        else:
            nodes[at]["branches"] = 0


@lean
def _answer(table: TrainingTable, tally: np.ndarray) -> float:
    """Return the mean, or the first of the most probable labels."""
    if not table.class_count:
        return tally[MEAN]
    total, best = weight_of(table, tally), 0
    for label in range(table.class_count):
        if tally[label] / total > tally[best] / total:
            best = label
    return float(best)


@lean
def _backfit(
    table: TrainingTable, tally: np.ndarray, rows: np.ndarray, weights: np.ndarray, held_out: np.ndarray
) -> None:
    fill_tally(table, held_out, rows, weights)
    if table.class_count:
        for label in range(table.class_count):
            tally[label] += held_out[label]
    elif tally[WEIGHT] + held_out[WEIGHT] > 0:
        total = (tally[MEAN] * tally[WEIGHT] if has_answer(table, tally) else 0.0) + held_out[SUM]
        tally[WEIGHT] += held_out[WEIGHT]
        tally[MEAN] = total / tally[WEIGHT]
