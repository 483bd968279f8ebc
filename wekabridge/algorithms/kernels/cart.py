"""Growing SimpleCart's tree. Each attribute is sorted once, and every node inherits those orders."""

import numpy as np

from wekabridge.algorithms.kernels.branches import branched, branches_of, seedling
from wekabridge.algorithms.kernels.compiler import compiled
from wekabridge.algorithms.kernels.gini import nominal_split, numeric_split
from wekabridge.algorithms.kernels.row_order import sort_rows
from wekabridge.algorithms.kernels.sums import (
    class_counts,
    copy_into,
    fill,
    first_largest,
    total_of,
    with_room,
)
from wekabridge.algorithms.kernels.table import MISSING_RANK, Table
from wekabridge.data.attribute import Attribute
from wekabridge.errors import LearnerError
from wekabridge.models.trees.nodes import AMONG, BELOW

_SPARE_LEVELS = 2000
"""A split that divides no known rows still shrinks the weights of the others, and so may end after some levels."""
_ENDLESS = (
    "SimpleCart's tree grows without end, as it does in WEKA, since an attribute has missing values and numbers that "
    "differ only in their last bit. Round that attribute."
)


def label_kin(attributes: tuple[Attribute, ...]) -> np.ndarray:
    """Pairs that WEKA confuses: attribute; 1 if one label holds the other, 0 if only case differs; the two labels."""
    kin = []
    for index, attribute in enumerate(attributes):
        labels = attribute.labels
        if len({label.lower() for label in labels}) < len(labels) or any("(" in label for label in labels):
            pairs = [(i, a, j, b) for i, a in enumerate(labels) for j, b in enumerate(labels) if i != j]
            kin += [(index, 1, i, j) for i, a, j, b in pairs if f"({b})" in f"({a})"]
            kin += [(index, 0, i, j) for i, a, j, b in pairs if a.lower() == b.lower()]
    return np.array(kin, dtype=np.int64).reshape(-1, 4)


@compiled
def grow(table: Table, rows: np.ndarray, least: float, kin: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the nodes, their class counts, the sets of labels, and each node's training errors as a leaf."""
    nodes, counts = seedling(table.size)
    sets, errors, filled = np.zeros(64), np.zeros(64), 0
    whole = _label_tallies(table, rows)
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
        attribute, gain, threshold, members, split = _best_split(table, orders, by_row, whole, kin)
        for row in orders[attribute, : 0 if table.labels[attribute] < 0 else len(rows)]:
            errors[at] += by_row[row] if table.classes[row] != label else 0.0
        if nodes[at]["total"] < 2 * least or gain == 0:
            continue
        totals, test = (total_of(split[0]), total_of(split[1])), AMONG if table.labels[attribute] else BELOW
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
        errors = with_room(errors, used + 2)
        if test == AMONG:
            sets = with_room(sets, filled + len(members))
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
    """A node's counts cannot tell. Where a threshold was rounded down to a value, they are not those of its rows."""
    position = 0
    while position < len(rows) and classes[rows[position]] == label:
        position += 1
    return position == len(rows)


@compiled
def _ones(count: int) -> np.ndarray:
    ones = np.empty(count)
    fill(ones, 1.0)
    return ones


@compiled
def _orders(table: Table, rows: np.ndarray) -> np.ndarray:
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
    flat, done = np.empty(len(orders) * count + 1, np.int32), 0
    for attribute in range(len(orders)):
        for position in range(orders.shape[1]):
            row = flat[np.uint64(done)] = orders[attribute, position]
            done += sides[np.uint32(row)] != 1 - side
    return flat[:done].reshape(len(orders), count)


@compiled
def _label_tallies(table: Table, rows: np.ndarray) -> list[np.ndarray]:
    """For each attribute, the rows by label and class. A missing value counts as the first label."""
    tallies = []
    for attribute in range(len(table.labels)):
        tally = np.zeros((max(table.labels[attribute], 0), table.size))
        for row in rows[: len(rows) if len(tally) else 0]:
            rank = table.ranks[attribute, row]
            tally[0 if rank == MISSING_RANK else rank, table.classes[row]] += 1
        tallies.append(tally)
    return tallies


@compiled
def _best_split(
    table: Table, orders: np.ndarray, by_row: np.ndarray, whole: list[np.ndarray], kin: np.ndarray
) -> tuple[int, float, float, np.ndarray, np.ndarray]:
    """The first attribute with the largest gain. The class competes too, with a gain of 0."""
    weights, no_split = _ones(orders.shape[1]), np.zeros((2, table.size))
    best, start = (0, -np.inf, 0.0, weights, no_split), 0
    for attribute in range(len(table.labels)):
        rows, ranks, classes, end = orders[attribute], table.ranks[attribute], table.classes, start
        while end < len(kin) and kin[end, 0] == attribute:
            end += 1
        for position in range(0 if table.is_whole else len(rows)):
            weights[position] = by_row[rows[position]]
        gain, threshold, members, split = 0.0, 0.0, weights, no_split
        if table.labels[attribute] > 0:
            gain, members, split = nominal_split(
                ranks, classes, table.is_whole, rows, weights, whole[attribute], kin[start:end]
            )
        elif table.labels[attribute] == 0 and ranks[rows[0]] == ranks[rows[-1]]:
            gain = -np.inf
        elif table.labels[attribute] == 0:
            gain, threshold, split = numeric_split(table.columns[attribute], ranks, classes, table.size, rows, weights)
        if gain > best[1]:
            best = (attribute, gain, threshold, members, split)
        start = end
    return best
