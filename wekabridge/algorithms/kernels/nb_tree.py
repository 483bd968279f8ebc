"""Growing NBTree's tree: a split must cut the cross-validated errors of naive Bayes by 5%.

Each naive Bayes model has its own Fayyad and Irani bins. It is packed into one array: the class counts and their sum,
then for each attribute but the class the number of bins, the cuts between them if it is numeric, the counts of each
bin by class, and their sums by class.
"""

import math

import numpy as np

from wekabridge.algorithms.kernels.branches import branched, branches_of, divided, root_only, shares_of
from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.algorithms.kernels.gain import (
    FIRST_LABEL,
    count_by_label,
    line_for,
    line_up,
    split_by_label,
    split_by_value,
)
from wekabridge.algorithms.kernels.row_order import sort_rows
from wekabridge.algorithms.kernels.sampling import stratified_order
from wekabridge.algorithms.kernels.sums import (
    LN_2,
    class_counts,
    copy_into,
    entropy,
    entropy_given_branch,
    fill,
    first_largest,
    largest,
    places_of_nonzeros,
    with_capacity,
)
from wekabridge.algorithms.kernels.table import TrainingTable
from wekabridge.data.header import Header
from wekabridge.evaluation.java_random import MULTIPLIER
from wekabridge.models.bayes import TINY, Bayes, Counts
from wekabridge.models.trees.nodes import AT_MOST, EACH, EPSILON

_LEAST_WEIGHT = 30
_LEAST_BRANCH = 2
_LEAST_GAIN = 0.05

FOLDS = 5


@compiled
def grow(table: TrainingTable, values: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, ...]:
    """Return the nodes, their class counts, and the models. Every node has a model, for its empty branches."""
    nodes, counts = root_only(table.class_count)
    models, filled = np.zeros(64), 0
    waiting, used = [(0, (rows, weights))], 1
    while waiting:
        at, (rows, weights) = waiting.pop()
        total = nodes[at]["total"] = class_counts(table.classes, rows, weights, counts[at])
        model = empty_model(table, rows, weights)
        add_rows(table, model, rows, weights, 1.0)
        models = with_capacity(models, filled + len(model))
        copy_into(models[filled:], model)
        nodes[at]["table"], filled = filled, filled + len(model)
        if len(rows) < FOLDS or _LEAST_WEIGHT - total > EPSILON or total - largest(counts[at]) < EPSILON:
            continue
        errors = cross_validated_errors(table, values, model, rows, weights)
        if not errors:
            continue
        best, best_errors, best_threshold, best_shares = -1, errors, 0.0, weights
        for attribute in range(len(table.labels)):
            if table.labels[attribute] >= 0:
                split_errors, threshold, shares = _try_split(table, values, attribute, rows, weights, total)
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
def _try_split(
    table: TrainingTable, values: np.ndarray, attribute: int, rows: np.ndarray, weights: np.ndarray, total: float
) -> tuple[float, float, np.ndarray]:
    """Return the errors of naive Bayes in the branches of J48's split on an attribute, its threshold and shares."""
    labels, ranks, logs, size = table.labels[attribute], table.ranks[attribute], table.x_log_x, table.class_count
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
        model = empty_model(table, part_rows, part_weights)
        order = stratified_order(table.classes, part_rows, state, FOLDS)
        fold_rows, fold_weights = np.empty(len(order), np.int32), np.empty(len(order))
        for position in range(len(order)):
            source = order[position]
            fold_rows[position], fold_weights[position] = part_rows[source], part_weights[source]
        add_rows(table, model, fold_rows, fold_weights, 1.0)
        errors, scored = errors + cross_validated_errors(table, values, model, fold_rows, fold_weights), scored + 1
    return errors if scored > 1 else np.inf, threshold, shares


@compiled
def empty_model(table: TrainingTable, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Bin the numeric attributes for these rows, last to first, and lay out a model with every count at 1."""
    sorted_rows, sorted_weights, is_whole = np.empty(len(rows), np.int32), np.empty(len(rows)), True
    for position in range(len(rows)):
        sorted_rows[position], sorted_weights[position] = rows[position], weights[position]
        is_whole &= weights[position] == int(weights[position])
    size, all_cuts = table.class_count, []
    length = size + 1
    for attribute in range(len(table.labels) - 1, -1, -1):
        count = table.labels[attribute]
        cuts = _mdl_cuts(table, attribute, sorted_rows, sorted_weights, is_whole) if count == 0 else np.zeros(0)
        all_cuts.append(cuts)
        if count >= 0:
            bins = count or len(cuts) + 1
            length += 1 + len(cuts) + (bins + 1) * size
    model = np.empty(length)
    fill(model, 1.0)
    model[size], at = size, size + 1
    for count in table.labels:
        cuts = all_cuts.pop()
        if count >= 0:
            bins = model[at] = count or len(cuts) + 1
            copy_into(model[at + 1 :], cuts)
            at += 1 + len(cuts) + (bins + 1) * size
            fill(model[at - size : at], float(bins))
    return model


@compiled
def _mdl_cuts(
    table: TrainingTable, attribute: int, rows: np.ndarray, weights: np.ndarray, is_whole: bool
) -> np.ndarray:
    """Return Fayyad and Irani's cuts of a numeric attribute. The rows are left sorted by it."""
    column, classes, logs = table.columns[attribute], table.classes, table.x_log_x
    known = sort_rows(table.ranks[attribute], rows, weights, is_whole)
    prior, sides, is_cut = np.zeros(table.class_count), np.zeros((2, table.class_count)), np.zeros(known + 1)
    waiting = [(0, known)]
    while waiting:
        start, end = waiting.pop()
        if end - start < 2 or column[rows[start]] == column[rows[end - 1]]:
            continue
        total = class_counts(classes, rows[start:end], weights[start:end], prior)
        best = before = entropy(logs, prior)
        last = -1
        fill(sides[0], 0.0)
        copy_into(sides[1], prior)
        for position in range(start, end - 1):
            _move_left(sides, classes[rows[position]], weights[position])
            if column[rows[position]] < column[rows[position + 1]]:
                after = entropy_given_branch(logs, sides)
                if after < best:
                    best, last = after, position
        if last < 0:
            continue
        fill(sides[0], 0.0)
        copy_into(sides[1], prior)
        for position in range(start, last + 1):
            _move_left(sides, classes[rows[position]], weights[position])
        if before - best > _cost_of_cut(logs, prior, sides, end - start - 1) / total:
            is_cut[last] = 1
            waiting.append((start, last + 1))
            waiting.append((last + 1, end))
    places = places_of_nonzeros(is_cut)
    cuts = np.empty(len(places))
    for index in range(len(places)):
        place = places[index]
        cuts[index] = (column[rows[place]] + column[rows[place + 1]]) / 2
    return cuts


@inlined
def _move_left(sides: np.ndarray, label: int, weight: float) -> None:
    sides[0, label] += weight
    sides[1, label] -= weight


@lean
def _cost_of_cut(logs: np.ndarray, prior: np.ndarray, sides: np.ndarray, places: int) -> float:
    """Return the bits that it takes to describe a cut."""
    present = left = right = 0
    for label in range(len(prior)):
        present, left, right = present + (prior[label] > 0), left + (sides[0, label] > 0), right + (sides[1, label] > 0)
    change = present * entropy(logs, prior) - right * entropy(logs, sides[1]) - left * entropy(logs, sides[0])
    return math.log(places) / LN_2 + (math.log(3.0**present - 2) / LN_2 - change)


@lean
def add_rows(table: TrainingTable, model: np.ndarray, rows: np.ndarray, weights: np.ndarray, sign: float) -> None:
    size, classes = table.class_count, table.classes
    for position in range(len(rows)):
        model[classes[rows[position]]] += sign * weights[position]
        model[size] += sign * weights[position]
    at = size + 1
    for attribute in range(len(table.labels)):
        if table.labels[attribute] < 0:
            continue
        bins, column, is_numeric = int(model[at]), table.columns[attribute], table.labels[attribute] == 0
        cuts = bins - 1 if is_numeric else 0
        counts = at + 1 + cuts
        for position in range(len(rows)):
            value, label = column[rows[position]], classes[rows[position]]
            if not np.isnan(value):
                place = 0 if is_numeric else int(value)
                while place < cuts and value > model[at + 1 + place]:
                    place += 1
                model[counts + place * size + label] += sign * weights[position]
                model[counts + bins * size + label] += sign * weights[position]
        at = counts + (bins + 1) * size


@compiled
def cross_validated_errors(
    table: TrainingTable, values: np.ndarray, model: np.ndarray, rows: np.ndarray, weights: np.ndarray
) -> float:
    """Return the weight of the rows that cross-validation gets wrong.

    Each consecutive block of rows is taken out of the full model, and then tested on.
    """
    errors, end, probabilities, rest = 0.0, 0, np.empty(table.class_count), np.empty(len(model))
    for fold in range(FOLDS):
        start, end = end, end + len(rows) // FOLDS + (fold < len(rows) % FOLDS)
        copy_into(rest, model)
        add_rows(table, rest, rows[start:end], weights[start:end], -1.0)
        for position in range(start, end):
            bayes_probabilities(rest, 0, table.labels, values[rows[position]], probabilities)
            if first_largest(probabilities) != table.classes[rows[position]]:
                errors += weights[position]
    return errors


@lean
def bayes_probabilities(model: np.ndarray, at: int, labels: np.ndarray, row: np.ndarray, out: np.ndarray) -> None:
    """Fill in `out` with a row's class probabilities.

    `labels` has each attribute's number of labels: 0 if it is numeric, and -1 for the class.
    """
    size = len(out)
    for label in range(size):
        out[label] = model[at + label] / model[at + size]
    at += size + 1
    for attribute in range(len(labels)):
        if labels[attribute] < 0:
            continue
        bins, value = int(model[at]), row[attribute]
        cuts = bins - 1 if labels[attribute] == 0 else 0
        counts = at + 1 + cuts
        if not np.isnan(value):
            place = 0 if labels[attribute] == 0 else int(value)
            while place < cuts and value > model[at + 1 + place]:
                place += 1
            highest = 0.0
            for label in range(size):
                out[label] *= max(TINY, model[counts + place * size + label] / model[counts + bins * size + label])
                highest = max(highest, out[label])
            if 0 < highest < TINY:
                for label in range(size):
                    out[label] *= 1e75
        at = counts + (bins + 1) * size
    total = 0.0
    for label in range(size):
        total += out[label]
    for label in range(size):
        out[label] /= total


def unpacked(packed: np.ndarray, header: Header) -> Bayes:
    size, factors = len(header.labels), []
    at = size + 1
    for position, attribute in enumerate(header.attributes):
        if position != header.class_index:
            bins = int(packed[at])
            counts = at + 1 + (0 if attribute.labels else bins - 1)
            tallies = packed[counts : counts + (bins + 1) * size].reshape(bins + 1, size)
            factors.append(Counts(position, packed[at + 1 : counts], tallies[:-1], tallies[-1]))
            at = counts + tallies.size
    return Bayes(header, packed[:size], float(packed[size]), tuple(factors))
