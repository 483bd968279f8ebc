"""Growing NBTree's tree: a split must cut the errors of naive Bayes by 5%."""

import numpy as np

from wekabridge.algorithms.kernels.binned_bayes import FOLDS, add_rows, cross_validated_errors, empty_model
from wekabridge.algorithms.kernels.branches import branched, branches_of, divided, seedling
from wekabridge.algorithms.kernels.compiler import compiled
from wekabridge.algorithms.kernels.gain import (
    FIRST_LABEL,
    count_by_label,
    line_for,
    line_up,
    split_by_label,
    split_by_value,
)
from wekabridge.algorithms.kernels.j48 import shares_of
from wekabridge.algorithms.kernels.row_order import sort_rows, stratified_order
from wekabridge.algorithms.kernels.sums import class_counts, copy_into, largest, with_room
from wekabridge.algorithms.kernels.table import Table
from wekabridge.evaluation.java_random import MULTIPLIER
from wekabridge.models.trees.nodes import AT_MOST, EACH, EPSILON

_LEAST_WEIGHT = 30
_LEAST_BRANCH = 2
_LEAST_GAIN = 0.05


@compiled
def grow(table: Table, values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the nodes, their class counts, and the models. Every node has a model, for its empty branches."""
    nodes, counts = seedling(table.size)
    models, filled = np.zeros(64), 0
    waiting, used = [(0, (rows, weights))], 1
    while waiting:
        at, (rows, weights) = waiting.pop()
        total = nodes[at]["total"] = class_counts(table.classes, rows, weights, counts[at])
        model = empty_model(table, rows, weights)
        add_rows(table, model, rows, weights, 1.0)
        models = with_room(models, filled + len(model))
        copy_into(models[filled:], model)
        nodes[at]["table"], filled = filled, filled + len(model)
        if len(rows) < FOLDS or _LEAST_WEIGHT - total > EPSILON or total - largest(counts[at]) < EPSILON:
            continue
        errors = cross_validated_errors(table, values, model, rows, weights)
        best, best_errors, best_threshold, best_shares = -1, errors, 0.0, weights
        for attribute in range(len(table.labels) if errors else 0):
            if table.labels[attribute] >= 0:
                split_errors, threshold, shares = _tried(table, values, attribute, rows, weights, total)
                if split_errors < best_errors:
                    best, best_errors, best_threshold, best_shares = attribute, split_errors, threshold, shares
        if best < 0 or (errors - best_errors) / errors < _LEAST_GAIN:
            continue
        test = EACH if table.labels[best] else AT_MOST
        nodes, counts = branched(nodes, counts, at, used, best, test, best_threshold, best_shares)
        branches = branches_of(table.columns[best], rows, test, best_threshold, models, 0)
        for part in divided(rows, weights, branches, best_shares, EPSILON):
            waiting.append((used, part))
            used += 1
    return nodes, counts, models[:filled]


@compiled
def _tried(
    table: Table, values: np.ndarray, attribute: int, rows: np.ndarray, weights: np.ndarray, total: float
) -> tuple[float, float, np.ndarray]:
    """The errors of naive Bayes in the branches of J48's split on an attribute, its threshold, and the shares."""
    labels, ranks, logs, size = table.labels[attribute], table.ranks[attribute], table.x_log_x, table.size
    counts, bags, is_numeric = np.zeros((FIRST_LABEL + labels, size)), np.zeros(labels or 2), labels == 0
    if is_numeric:
        # The rows' order makes the next node's folds, so even this redundant sort of WEKA's counts.
        sort_rows(ranks, rows, weights, False)
        line, count = line_for(len(rows)), sort_rows(ranks, rows, weights, False)
        line_up(line, table.columns[attribute], table.classes, rows, weights, count)
        gain, _, threshold, known = split_by_value(
            logs, counts, size, line, count, count, total, _LEAST_BRANCH, True, bags
        )
    else:
        known = count_by_label(ranks, table.classes, rows, weights, counts, bags)
        gain, _, threshold, known = split_by_label(logs, counts, size, bags, known, total, _LEAST_BRANCH)
    if gain <= -1:
        return np.inf, 0.0, bags
    branches = branches_of(table.columns[attribute], rows, AT_MOST if is_numeric else EACH, threshold, bags, 0)
    shares, state = shares_of(bags, known), np.empty(1, np.int64)
    errors, scored, state[0] = 0.0, 0, 1 ^ MULTIPLIER
    for part_rows, part_weights in divided(rows, weights, branches, shares, -1.0):
        if len(part_rows) < FOLDS + is_numeric:
            for position in range(len(part_weights)):
                errors += part_weights[position]
            continue
        model, order = (
            empty_model(table, part_rows, part_weights),
            stratified_order(table.classes, part_rows, state, FOLDS),
        )
        dealt_rows, dealt_weights = np.empty(len(order), np.int32), np.empty(len(order))
        for position in range(len(order)):
            source = order[position]
            dealt_rows[position], dealt_weights[position] = part_rows[source], part_weights[source]
        add_rows(table, model, dealt_rows, dealt_weights, 1.0)
        errors, scored = errors + cross_validated_errors(table, values, model, dealt_rows, dealt_weights), scored + 1
    return errors if scored > 1 else np.inf, threshold, shares
