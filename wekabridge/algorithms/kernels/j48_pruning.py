"""Pruning J48's tree by pessimistic error, with subtree raising."""

import math

import numpy as np

from wekabridge.algorithms.kernels.branches import Rows, branches_of, divided
from wekabridge.algorithms.kernels.compiler import compiled, lean
from wekabridge.algorithms.kernels.j48 import add_missing, count_missing, grow, shares_of
from wekabridge.algorithms.kernels.j48_splits import Trials
from wekabridge.algorithms.kernels.sums import class_counts, fill, largest
from wekabridge.algorithms.kernels.table import Table
from wekabridge.models.trees.error_estimate import pessimistic_errors
from wekabridge.models.trees.nodes import EPSILON

_SLACK = 0.1

_pessimistic_errors = lean(pessimistic_errors)


@compiled
def grow_and_prune(
    table: Table,
    rows: np.ndarray,
    weights: np.ndarray,
    options: tuple[int, bool, bool, bool],
    trials: Trials,
    flags: tuple[bool, bool, bool],
    confidence: float,
    z: float,
) -> tuple[np.ndarray, np.ndarray]:
    collapses, prunes, raises = flags
    nodes, counts, held = grow(table, rows, weights, options, trials)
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
    """The estimated errors of the subtree at `top` on the rows of `source`. With `is_kept`, it adopts those rows."""
    errors, scratch, no_sets = 0.0, np.zeros(counts.shape[1]), np.zeros(0)
    waiting = [(top, held[source])]
    while waiting:
        at, (rows, weights) = waiting.pop()
        node, own = nodes[at], counts[at] if is_kept else scratch
        if not node["branches"]:
            total = class_counts(classes, rows, weights, own)
            errors += _estimate(own, total, confidence, z)
        else:
            branches = branches_of(columns[node["attribute"]], rows, node["test"], node["threshold"], no_sets, 0)
            bags, known = np.zeros(node["branches"]), 0.0
            fill(own, 0.0)
            for position in range(len(rows)):
                if branches[position] >= 0:
                    bags[branches[position]] += weights[position]
                    own[classes[rows[position]]] += weights[position]
                    known += weights[position]
            total = add_missing(weights, branches, bags, known)
            for branch, part in enumerate(divided(rows, weights, branches, shares_of(bags, total), EPSILON)):
                waiting.append((node["first"] + branch, part))
                if is_kept:
                    nodes[node["first"] + branch]["share"] = bags[branch]
            if is_kept:
                count_missing(classes, rows, weights, branches, own)
        if is_kept:
            node["total"], held[at] = total, (rows, weights)
    return errors
