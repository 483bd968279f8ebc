"""Growing SimpleCart's tree, and pruning it by cost and complexity, with alpha chosen by cross-validation.

Each attribute is sorted once, and every node inherits those orders.
"""

import math

import numpy as np

from wekabridge.algorithms.kernels.branches import branched, branches_of, descend, root_only
from wekabridge.algorithms.kernels.compiler import compiled
from wekabridge.algorithms.kernels.gini import nominal_split, numeric_split
from wekabridge.algorithms.kernels.row_order import sort_rows
from wekabridge.algorithms.kernels.sums import (
    class_counts,
    copy_into,
    fill,
    first_largest,
    total_of,
    with_capacity,
)
from wekabridge.algorithms.kernels.table import MISSING_RANK, TrainingTable
from wekabridge.data.header import Attribute
from wekabridge.errors import LearnerError
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.evaluation.splits import consecutive_folds, stratified
from wekabridge.models.sums import normalised
from wekabridge.models.trees.nodes import AMONG, BELOW

_SPARE_LEVELS = 2000
"""A split that divides no known rows still shrinks the weights of the others, and so may end after some levels."""
_ENDLESS = (
    "SimpleCart's tree grows without end, as it does in WEKA, since an attribute has missing values and numbers that "
    "differ only in their last bit. Round that attribute."
)


def confused_labels(attributes: tuple[Attribute, ...]) -> np.ndarray:
    """Return the pairs of labels that WEKA confuses.

    A row holds: the attribute; 1 if one label holds the other, 0 if only case differs; the two labels.
    """
    confusions = []
    for index, attribute in enumerate(attributes):
        labels = attribute.labels
        if len({label.lower() for label in labels}) < len(labels) or any("(" in label for label in labels):
            pairs = [(i, a, j, b) for i, a in enumerate(labels) for j, b in enumerate(labels) if i != j]
            confusions += [(index, 1, i, j) for i, a, j, b in pairs if f"({b})" in f"({a})"]
            confusions += [(index, 0, i, j) for i, a, j, b in pairs if a.lower() == b.lower()]
    return np.array(confusions, dtype=np.int64).reshape(-1, 4)


@compiled
def grow(table: TrainingTable, rows: np.ndarray, least: float, confusions: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the nodes, their class counts, the sets of labels, and each node's training errors as a leaf."""
    nodes, counts = root_only(table.class_count)
    sets, errors, filled = np.zeros(64), np.zeros(64), 0
    by_label = _label_tallies(table, rows)
    nodes[0]["total"] = class_counts(table.classes, rows, _ones(len(rows)), counts[0])
    sides, by_row = np.empty(len(table.classes), np.int32), np.empty(len(table.classes))
    shares, sizes = np.empty(2), np.empty(2, np.int64)
    waiting, used = [(0, 0, _orders(table, rows), rows, _ones(len(rows)))], 1
    while waiting:
        at, depth, orders, rows, weights = waiting.pop()
        if depth > len(table.classes) + _SPARE_LEVELS:
            raise LearnerError(_ENDLESS)
        label = first_largest(counts[at])
        if table.is_whole and _are_all_of(label, table.classes, rows):
            continue
        for position in range(len(rows)):
            by_row[rows[position]] = weights[position]
        attribute, gain, threshold, members, split = _best_split(table, orders, by_row, by_label, confusions)
        if table.labels[attribute] >= 0:
            errors[at] = _weight_of_others(label, table.classes, orders[attribute], by_row)
        if nodes[at]["total"] < 2 * least or gain == 0:
            continue
        totals = total_of(split[0]), total_of(split[1])
        test = AMONG if table.labels[attribute] else BELOW
        for side in range(2):
            shares[side], sizes[side] = totals[side] / (totals[0] + totals[1]), 0
        branches = branches_of(table.columns[attribute], rows, test, threshold, members, 0)
        for position in range(len(rows)):
            sides[rows[position]] = branches[position]
            sizes[0] += branches[position] != 1
            sizes[1] += branches[position] != 0
        if shares[0] == 0 or shares[1] == 0 or min(sizes[0], sizes[1]) < least:
            continue
        nodes, counts = branched(nodes, counts, at, used, attribute, test, threshold, shares)
        errors = with_capacity(errors, used + 2)
        if test == AMONG:
            sets = with_capacity(sets, filled + len(members))
            copy_into(sets[filled:], members)
            nodes[at]["table"], filled = filled, filled + len(members)
        for side in range(2):
            copy_into(counts[used], split[side])
            nodes[used]["total"] = totals[side]
            part = _inherited(orders, sides, side, sizes[side])
            part_weights = np.empty(sizes[side])
            for position in range(len(part_weights)):
                row = part[0, position]
                part_weights[position] = shares[side] * by_row[row] if sides[row] < 0 else by_row[row]
            waiting.append((used, depth + 1, part, part[0], part_weights))
            used += 1
    return nodes[:used], counts[:used], sets[:filled], errors[:used]


@compiled
def _are_all_of(label: int, classes: np.ndarray, rows: np.ndarray) -> bool:
    """Return whether all rows are of this class.

    A node's counts cannot tell. Where a threshold was rounded down to a value, they are not those of its rows.
    """
    position = 0
    while position < len(rows) and classes[rows[position]] == label:
        position += 1
    return position == len(rows)


@compiled
def _weight_of_others(label: int, classes: np.ndarray, rows: np.ndarray, by_row: np.ndarray) -> float:
    """Return the weight of the rows that are not of this class."""
    weight = 0.0
    for row in rows:
        if classes[row] != label:
            weight += by_row[row]
    return weight


@compiled
def _ones(count: int) -> np.ndarray:
    ones = np.empty(count)
    fill(ones, 1.0)
    return ones


@compiled
def _orders(table: TrainingTable, rows: np.ndarray) -> np.ndarray:
    """Return the rows in the order of each attribute, with those that lack its value last."""
    orders = np.empty((len(table.labels), len(rows)), np.int32)
    for attribute in range(len(table.labels)):
        done = 0
        for is_missing in (False, True):
            for row in rows:
                if (table.labels[attribute] != 0 and table.ranks[attribute, row] == MISSING_RANK) == is_missing:
                    orders[attribute, done] = row
                    done += 1
        if table.labels[attribute] == 0:
            sort_rows(table.ranks[attribute], orders[attribute], _ones(len(rows)), table.is_whole)
    return orders


@compiled
def _inherited(orders: np.ndarray, sides: np.ndarray, side: int, count: int) -> np.ndarray:
    """Return the `orders` of the `count` rows that go to one side, or to both for lack of a value."""
    flat, done = np.empty(len(orders) * count + 1, np.int32), 0
    for attribute in range(len(orders)):
        for position in range(orders.shape[1]):
            row = flat[np.uint64(done)] = orders[attribute, position]
            done += sides[np.uint32(row)] != 1 - side
    return flat[:done].reshape(len(orders), count)


@compiled
def _label_tallies(table: TrainingTable, rows: np.ndarray) -> list[np.ndarray]:
    """Return each attribute's count of the rows by label and class. A missing value counts as the first label."""
    tallies = []
    for attribute in range(len(table.labels)):
        tally = np.zeros((max(table.labels[attribute], 0), table.class_count))
        if table.labels[attribute] > 0:
            for row in rows:
                rank = table.ranks[attribute, row]
                tally[0 if rank == MISSING_RANK else rank, table.classes[row]] += 1
        tallies.append(tally)
    return tallies


@compiled
def _best_split(
    table: TrainingTable, orders: np.ndarray, by_row: np.ndarray, by_label: list[np.ndarray], confusions: np.ndarray
) -> tuple[int, float, float, np.ndarray, np.ndarray]:
    """Return the first attribute with the largest gain. The class competes too, with a gain of 0."""
    weights, no_split = _ones(orders.shape[1]), np.zeros((2, table.class_count))
    best, start = (0, -np.inf, 0.0, weights, no_split), 0
    for attribute in range(len(table.labels)):
        rows, ranks, classes, end = orders[attribute], table.ranks[attribute], table.classes, start
        while end < len(confusions) and confusions[end, 0] == attribute:
            end += 1
        if not table.is_whole:
            for position in range(len(rows)):
                weights[position] = by_row[rows[position]]
        gain, threshold, members, split = 0.0, 0.0, weights, no_split
        if table.labels[attribute] > 0:
            gain, members, split = nominal_split(
                ranks, classes, table.is_whole, rows, weights, by_label[attribute], confusions[start:end]
            )
        elif table.labels[attribute] == 0 and ranks[rows[0]] == ranks[rows[-1]]:
            gain = -np.inf
        elif table.labels[attribute] == 0:
            gain, threshold, split = numeric_split(
                table.columns[attribute], ranks, classes, table.class_count, rows, weights
            )
        if gain > best[1]:
            best = (attribute, gain, threshold, members, split)
        start = end
    return best


def pruned(
    table: TrainingTable, values: np.ndarray, least: float, kin: np.ndarray, folds: int, seed: int, uses_one_se: bool
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows = np.arange(len(values), dtype=np.int32)
    curves = []
    # WEKA leaves the last of the shuffled rows out of its folds.
    for train, test in consecutive_folds(stratified(JavaRandom(seed).shuffled(rows)[:-1], table.classes, folds), folds):
        nodes, counts, sets, errors = grow(table, train, least, kin)
        tested = normalised(counts), sets, values[test], table.classes[test]
        curves.append(_cut_back(nodes, errors, len(train), math.inf, *tested))
    nodes, counts, sets, errors = grow(table, rows, least, kin)
    untested = counts, sets, values[:0], table.classes[:0]
    alphas, _ = _cut_back(nodes.copy(), errors, len(rows), math.inf, *untested)
    candidates = np.sqrt(alphas * np.append(alphas[1:], 1))
    rates = np.zeros(len(candidates))
    for fold_alphas, fold_rates in curves:
        rates += fold_rates[np.searchsorted(np.maximum.accumulate(fold_alphas), candidates, side="right") - 1]
    rates /= folds
    limit = rates.min() + (math.sqrt(rates.min() * (1 - rates.min()) / len(rows)) if uses_one_se else 0)
    _cut_back(nodes, errors, len(rows), candidates[np.flatnonzero(rates <= limit)[-1]], *untested)
    return nodes, counts, sets


@compiled
def _cut_back(
    nodes: np.ndarray,
    errors: np.ndarray,
    rows: int,
    limit: float,
    leaves: np.ndarray,
    sets: np.ndarray,
    test: np.ndarray,
    classes: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Cut the weakest link until its alpha passes `limit`. Return each alpha, and the error after its first cut."""
    alphas, rates, count = np.zeros(len(nodes) + 1), np.zeros(len(nodes) + 1), 0
    previous, order = math.inf, _preorder(nodes)
    while True:
        at, alpha = _weakest_link(nodes, order, errors, rows)
        if not count:
            rates[0], count = _error_rate(nodes, leaves, sets, test, classes), 1
        if at < 0 or alpha > limit:
            return alphas[:count], rates[:count]
        nodes[at]["branches"], nodes[at]["table"] = 0, -1
        if alpha != previous:
            alphas[count], rates[count] = alpha, _error_rate(nodes, leaves, sets, test, classes)
            previous, count = alpha, count + 1
        order = _preorder(nodes)


@compiled
def _preorder(nodes: np.ndarray) -> np.ndarray:
    order, stack, count, depth = np.empty(len(nodes), np.int32), np.zeros(len(nodes) + 1, np.int32), 0, 1
    while depth:
        at = order[count] = stack[depth - 1]
        count, depth = count + 1, depth - 1
        if nodes[at]["branches"]:
            stack[depth], stack[depth + 1] = nodes[at]["first"] + 1, nodes[at]["first"]
            depth += 2
    return order[:count]


@compiled
def _weakest_link(nodes: np.ndarray, order: np.ndarray, errors: np.ndarray, rows: int) -> tuple[int, float]:
    """Return the inner node of least alpha, or -1, and that alpha. First cut off the subtrees that save no errors."""
    below, leaves = np.empty(len(nodes)), np.empty(len(nodes), np.int64)
    for position in range(len(order) - 1, -1, -1):
        at = order[position]
        first, is_leaf = nodes[at]["first"], not nodes[at]["branches"]
        below[at] = errors[at] if is_leaf else below[first] + below[first + 1]
        leaves[at] = 1 if is_leaf else leaves[first] + leaves[first + 1]
    alphas, position = np.empty(len(nodes)), 0
    while position < len(order):
        at = order[position]
        if nodes[at]["branches"] and errors[at] - below[at] <= 0:
            nodes[at]["branches"], nodes[at]["table"] = 0, -1
        elif nodes[at]["branches"]:
            alphas[at] = math.floor((errors[at] - below[at]) / rows / (leaves[at] - 1) * 1e10 + 0.5) / 1e10
        position += 1 if nodes[at]["branches"] else 2 * leaves[at] - 1
    best, order = -1, _preorder(nodes)
    for position in range(len(order) - 1, -1, -1):
        at = order[position]
        first = nodes[at]["first"]
        leaves[at] = leaves[first] + leaves[first + 1] if nodes[at]["branches"] else 1
    for at in order:
        if not nodes[at]["branches"]:
            continue
        if best < 0 or alphas[at] < alphas[best] or (alphas[at] == alphas[best] and leaves[at] > leaves[best]):
            best = at
    return best, alphas[best] if best >= 0 else math.inf


@compiled
def _error_rate(
    nodes: np.ndarray, leaves: np.ndarray, sets: np.ndarray, test: np.ndarray, classes: np.ndarray
) -> float:
    if not len(test):
        return 0.0
    probabilities, wrong = descend(nodes, leaves, sets, test, False), 0
    for row in range(len(test)):
        wrong += first_largest(probabilities[row]) != classes[row]
    return wrong / len(test)
