"""Growing J48's tree."""

import numpy as np

from wekabridge.algorithms.kernels.branches import Rows, branched, branches_of, divided, seedling
from wekabridge.algorithms.kernels.compiler import compiled, lean
from wekabridge.algorithms.kernels.gain import line_for
from wekabridge.algorithms.kernels.j48_splits import KNOWN_WEIGHT, THRESHOLD, Trials, best_attribute, try_attributes
from wekabridge.algorithms.kernels.row_order import scratch_for
from wekabridge.algorithms.kernels.sums import class_counts, largest
from wekabridge.algorithms.kernels.table import Table, last_at_most
from wekabridge.algorithms.kernels.whole_splits import counted_for
from wekabridge.models.trees.nodes import AT_MOST, EACH, EPSILON, EQUALS


@compiled
def grow(
    table: Table, rows: np.ndarray, weights: np.ndarray, options: tuple[int, bool, bool, bool], trials: Trials
) -> tuple[np.ndarray, np.ndarray, list[Rows]]:
    """Return the nodes, their class counts and their rows. Until pruning is over, a share is a branch's weight.

    The options are those of `try_attributes`.
    """
    (least, is_binary, _, _), (nodes, counts) = options, seedling(table.size)
    counted = counted_for(len(rows), table.size, len(trials.counts))
    room = trials, line_for(len(rows) + table.size), scratch_for(len(rows)), counted
    held, no_sets = [(rows, weights)], np.empty(0)
    at = -1
    while at + 1 < len(held):
        at += 1
        (rows, weights), tally = held[at], counts[at]
        total = nodes[at]["total"] = class_counts(table.classes, rows, weights, tally)
        if 2 * least - total > EPSILON or total - largest(tally) < EPSILON:
            continue
        try_attributes(table, rows, weights, tally, total, options, room)
        attribute = best_attribute(table.labels, trials.found, len(table.classes))
        if attribute < 0:
            continue
        labels, start, threshold = table.labels[attribute], trials.starts[attribute], trials.found[attribute, THRESHOLD]
        test = AT_MOST if labels == 0 else EQUALS if is_binary else EACH
        bags = trials.bags[start + 2 : start + 2 + labels] if test == EACH else trials.bags[start : start + 2]
        if test == AT_MOST:
            # J48 shows a threshold that occurs in the training data, rows of unknown class included.
            ordered = table.ordered[attribute]
            threshold = ordered[last_at_most(ordered, len(ordered), threshold)]
        branches = branches_of(table.columns[attribute], rows, test, threshold, no_sets, 0)
        if not table.is_whole:
            for label in range(len(tally)):
                tally[label] = trials.kept[attribute, trials.places[label]] if trials.places[label] >= 0 else 0.0
            count_missing(table.classes, rows, weights, branches, tally)
        total = nodes[at]["total"] = add_missing(weights, branches, bags, trials.found[attribute, KNOWN_WEIGHT])
        nodes, counts = branched(nodes, counts, at, len(held), attribute, test, threshold, bags)
        for part in divided(rows, weights, branches, shares_of(bags, total), EPSILON):
            held.append(part)
    return nodes, counts, held


@compiled
def add_missing(weights: np.ndarray, branches: np.ndarray, bags: np.ndarray, known: float) -> float:
    """Spread the rows that have no branch over the branches' weights, and return the weight of all."""
    shares, total = shares_of(bags, known), known
    for position in range(len(weights)):
        if branches[position] < 0:
            total += weights[position]
            for branch in range(len(bags)):
                bags[branch] += shares[branch] * weights[position]
    return total


@compiled
def shares_of(bags: np.ndarray, total: float) -> np.ndarray:
    shares = np.empty(len(bags))
    for branch in range(len(bags)):
        shares[branch] = 1 / len(bags) if abs(total) < EPSILON else bags[branch] / total
    return shares


@lean
def count_missing(
    classes: np.ndarray, rows: np.ndarray, weights: np.ndarray, branches: np.ndarray, counts: np.ndarray
) -> None:
    """A split's class counts take the rows that have no branch last."""
    for position in range(len(rows)):
        if branches[position] < 0:
            counts[classes[rows[position]]] += weights[position]
