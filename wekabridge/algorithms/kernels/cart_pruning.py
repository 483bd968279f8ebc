"""Pruning SimpleCart's tree by cost and complexity, with alpha chosen by cross-validation."""

import math

import numpy as np

from wekabridge.algorithms.kernels.cart import grow
from wekabridge.algorithms.kernels.compiler import compiled
from wekabridge.algorithms.kernels.descent import descend
from wekabridge.algorithms.kernels.sums import first_largest
from wekabridge.algorithms.kernels.table import Table
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.evaluation.splits import consecutive_folds, stratified
from wekabridge.models.model import normalised


def pruned(
    table: Table, values: np.ndarray, least: float, kin: np.ndarray, folds: int, seed: int, uses_one_se: bool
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
    """Also cuts off the subtrees that save no errors."""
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
