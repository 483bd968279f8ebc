"""Growing J48's tree, and pruning it by pessimistic error, with subtree raising."""

import math

import numpy as np

from wekabridge.algorithms.kernels.branches import Rows, branched, branches_of, divided, root_only, shares_of
from wekabridge.algorithms.kernels.compiler import compiled, lean
from wekabridge.algorithms.kernels.gain import line_for
from wekabridge.algorithms.kernels.j48_splits import (
    KNOWN_WEIGHT,
    THRESHOLD,
    CandidateSplits,
    best_attribute,
    try_attributes,
)
from wekabridge.algorithms.kernels.row_order import scratch_for
from wekabridge.algorithms.kernels.sums import class_counts, fill, largest
from wekabridge.algorithms.kernels.table import TrainingTable, last_at_most
from wekabridge.algorithms.kernels.whole_splits import counted_for
from wekabridge.models.trees.error_estimate import pessimistic_errors
from wekabridge.models.trees.nodes import AT_MOST, EACH, EPSILON, EQUALS

_SLACK = 0.1
_pessimistic_errors = lean(pessimistic_errors)


@compiled
def grow(
    table: TrainingTable,
    rows: np.ndarray,
    weights: np.ndarray,
    options: tuple[int, bool, bool, bool],
    candidates: CandidateSplits,
) -> tuple[np.ndarray, np.ndarray, list[Rows]]:
    """Return the nodes, their class counts and their rows. Until pruning is over, a share is a branch's weight.

    The options are those of `try_attributes`.
    """
    least, is_binary, _, _ = options
    nodes, counts = root_only(table.class_count)
    counted = counted_for(len(rows), table.class_count, len(candidates.counts))
    workspace = candidates, line_for(len(rows) + table.class_count), scratch_for(len(rows)), counted
    held, no_sets = [(rows, weights)], np.empty(0)
    at = -1
    while at + 1 < len(held):
        at += 1
        (rows, weights), tally = held[at], counts[at]
        total = nodes[at]["total"] = class_counts(table.classes, rows, weights, tally)
        if 2 * least - total > EPSILON or total - largest(tally) < EPSILON:
            continue
        try_attributes(table, rows, weights, tally, total, options, workspace)
        attribute = best_attribute(table.labels, candidates.found, len(table.classes))
        if attribute < 0:
            continue
        labels, start, threshold = (
            table.labels[attribute],
            candidates.starts[attribute],
            candidates.found[attribute, THRESHOLD],
        )
        test, bags = EQUALS, candidates.bags[start : start + 2]
        if labels and not is_binary:
            test, bags = EACH, candidates.bags[start + 2 : start + 2 + labels]
        elif not labels:
            test = AT_MOST
            # J48 shows a threshold that occurs in the training data, rows of unknown class included.
            ordered = table.ordered[attribute]
            threshold = ordered[last_at_most(ordered, len(ordered), threshold)]
        branches = branches_of(table.columns[attribute], rows, test, threshold, no_sets, 0)
        if not table.is_whole:
            for label in range(len(tally)):
                tally[label] = (
                    candidates.kept[attribute, candidates.places[label]] if candidates.places[label] >= 0 else 0.0
                )
            count_missing(table.classes, rows, weights, branches, tally)
        total = nodes[at]["total"] = add_missing(weights, branches, bags, candidates.found[attribute, KNOWN_WEIGHT])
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


@lean
def count_missing(
    classes: np.ndarray, rows: np.ndarray, weights: np.ndarray, branches: np.ndarray, counts: np.ndarray
) -> None:
    """Add the rows that have no branch to a split's class counts, which take them last."""
    for position in range(len(rows)):
        if branches[position] < 0:
            counts[classes[rows[position]]] += weights[position]


@compiled
def grow_and_prune(
    table: TrainingTable,
    rows: np.ndarray,
    weights: np.ndarray,
    options: tuple[int, bool, bool, bool],
    candidates: CandidateSplits,
    flags: tuple[bool, bool, bool],
    confidence: float,
    z: float,
) -> tuple[np.ndarray, np.ndarray]:
    collapses, prunes, raises = flags
    nodes, counts, held = grow(table, rows, weights, options, candidates)
    if collapses:
        _collapse(nodes[: len(held)], counts)
    if prunes:
        _prune(table.columns, table.classes, nodes, counts, held, raises, confidence, z)
    return nodes, counts


@compiled
def _collapse(nodes: np.ndarray, counts: np.ndarray) -> None:
    """Cut off subtrees that make no fewer training errors than a leaf would."""
    errors = np.zeros(len(nodes))
    for at in range(len(nodes) - 1, -1, -1):
        node = nodes[at]
        as_leaf = node["total"] - largest(counts[at])
        for child in range(node["first"], node["first"] + node["branches"]):
            errors[at] += errors[child]
        if not node["branches"]:
            errors[at] = as_leaf
        elif errors[at] >= as_leaf - 1e-3:
            node["branches"] = 0


@lean
def _estimate(counts: np.ndarray, total: float, confidence: float, z: float) -> float:
    return 0.0 if abs(total) < EPSILON else _pessimistic_errors(total, total - largest(counts), confidence, z)


@compiled
def _prune(
    columns: np.ndarray,
    classes: np.ndarray,
    nodes: np.ndarray,
    counts: np.ndarray,
    held: list[Rows],
    raises: bool,
    confidence: float,
    z: float,
) -> None:
    errors, waiting = np.zeros(len(held)), [(0, False)]
    while waiting:
        at, are_children_done = waiting.pop()
        node = nodes[at]
        children = range(node["first"], node["first"] + node["branches"])
        if node["branches"] and not are_children_done:
            waiting.append((at, True))
            for child in children:
                waiting.append((child, False))
            continue
        errors[at] = as_leaf = _estimate(counts[at], node["total"], confidence, z)
        if not node["branches"]:
            continue
        as_tree, heaviest, weight = 0.0, 0, 0.0
        for child in children:
            as_tree += errors[child]
            if weight - nodes[child]["share"] < EPSILON:
                heaviest, weight = child, nodes[child]["share"]
        as_branch = (
            _rerouted(columns, classes, nodes, counts, held, at, heaviest, False, confidence, z) if raises else math.inf
        )
        if as_leaf - (min(as_tree, as_branch) + _SLACK) < EPSILON:
            node["branches"] = 0
        elif as_branch - (as_tree + _SLACK) < EPSILON:
            raised = nodes[heaviest]
            node["attribute"], node["test"], node["threshold"] = (
                raised["attribute"],
                raised["test"],
                raised["threshold"],
            )
            node["first"], node["branches"] = raised["first"], raised["branches"]
            _rerouted(columns, classes, nodes, counts, held, at, at, True, confidence, z)
            waiting.append((at, False))
        else:
            errors[at] = as_tree


@compiled
def _rerouted(
    columns: np.ndarray,
    classes: np.ndarray,
    nodes: np.ndarray,
    counts: np.ndarray,
    held: list[Rows],
    source: int,
    top: int,
    is_kept: bool,
    confidence: float,
    z: float,
) -> float:
    """Return the estimated errors of the subtree at `top` on the rows of `source`.

    With `is_kept`, it adopts those rows.
    """
    errors, scratch, no_sets = 0.0, np.zeros(counts.shape[1]), np.zeros(0)
    waiting = [(top, held[source])]
    while waiting:
        at, (rows, weights) = waiting.pop()
        node, tally = nodes[at], counts[at] if is_kept else scratch
        if not node["branches"]:
            total = class_counts(classes, rows, weights, tally)
            errors += _estimate(tally, total, confidence, z)
        else:
            branches = branches_of(columns[node["attribute"]], rows, node["test"], node["threshold"], no_sets, 0)
            bags, known = np.zeros(node["branches"]), 0.0
            fill(tally, 0.0)
            for position in range(len(rows)):
                if branches[position] >= 0:
                    bags[branches[position]] += weights[position]
                    tally[classes[rows[position]]] += weights[position]
                    known += weights[position]
            total = add_missing(weights, branches, bags, known)
            for branch, part in enumerate(divided(rows, weights, branches, shares_of(bags, total), EPSILON)):
                waiting.append((node["first"] + branch, part))
                if is_kept:
                    nodes[node["first"] + branch]["share"] = bags[branch]
            if is_kept:
                count_missing(classes, rows, weights, branches, tally)
        if is_kept:
            node["total"], held[at] = total, (rows, weights)
    return errors
