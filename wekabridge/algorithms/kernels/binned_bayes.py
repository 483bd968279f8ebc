"""NBTree's naive Bayes models: each on its own Fayyad and Irani bins, with its cross-validated errors.

A model is packed into one array: the class counts and their sum, then for each attribute but the class the number of
bins, the cuts between them if it is numeric, the counts of each bin by class, and their sums by class.
"""

import math

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, lean
from wekabridge.algorithms.kernels.row_order import sort_rows
from wekabridge.algorithms.kernels.sums import (
    LN_2,
    class_counts,
    copy_into,
    entropy,
    entropy_given_branch,
    fill,
    first_largest,
    places_of_nonzeros,
)
from wekabridge.algorithms.kernels.table import Table
from wekabridge.data.header import Header
from wekabridge.models.bayes import TINY, Bayes, Counts

FOLDS = 5


@compiled
def empty_model(table: Table, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Bin the numeric attributes for these rows, last to first, and lay out a model with every count at 1."""
    own_rows, own_weights, is_whole = np.empty(len(rows), np.int32), np.empty(len(rows)), True
    for position in range(len(rows)):
        own_rows[position], own_weights[position] = rows[position], weights[position]
        is_whole &= weights[position] == int(weights[position])
    size, all_cuts = table.size, []
    length = size + 1
    for attribute in range(len(table.labels) - 1, -1, -1):
        count = table.labels[attribute]
        cuts = _cuts(table, attribute, own_rows, own_weights, is_whole) if count == 0 else np.zeros(0)
        all_cuts.append(cuts)
        length += 1 + len(cuts) + ((count or len(cuts) + 1) + 1) * size if count >= 0 else 0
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
def _cuts(table: Table, attribute: int, rows: np.ndarray, weights: np.ndarray, is_whole: bool) -> np.ndarray:
    column, classes, logs = table.columns[attribute], table.classes, table.x_log_x
    known = sort_rows(table.ranks[attribute], rows, weights, is_whole)
    prior, sides, is_cut = np.zeros(table.size), np.zeros((2, table.size)), np.zeros(known + 1)
    waiting = [(0, known)]
    while waiting:
        start, end = waiting.pop()
        if end - start < 2 or column[rows[start]] == column[rows[end - 1]]:
            continue
        total = class_counts(classes, rows[start:end], weights[start:end], prior)
        best = before = entropy(logs, prior)
        last = -1
        for stop in (end - 1, -1):  # find the best cut, then count up to it again
            fill(sides[0], 0.0)
            copy_into(sides[1], prior)
            for position in range(start, stop if stop >= 0 else last + 1):
                sides[0, classes[rows[position]]] += weights[position]
                sides[1, classes[rows[position]]] -= weights[position]
                if stop >= 0 and column[rows[position]] < column[rows[position + 1]]:
                    after = entropy_given_branch(logs, sides)
                    if after < best:
                        best, last = after, position
        if last >= 0 and before - best > _cost_of_cut(logs, prior, sides, end - start - 1) / total:
            is_cut[last] = 1
            waiting.append((start, last + 1))
            waiting.append((last + 1, end))
    places = places_of_nonzeros(is_cut)
    cuts = np.empty(len(places))
    for index in range(len(places)):
        place = places[index]
        cuts[index] = (column[rows[place]] + column[rows[place + 1]]) / 2
    return cuts


@lean
def _cost_of_cut(logs: np.ndarray, prior: np.ndarray, sides: np.ndarray, places: int) -> float:
    """The bits that it takes to describe a cut."""
    present = left = right = 0
    for label in range(len(prior)):
        present, left, right = present + (prior[label] > 0), left + (sides[0, label] > 0), right + (sides[1, label] > 0)
    change = present * entropy(logs, prior) - right * entropy(logs, sides[1]) - left * entropy(logs, sides[0])
    return math.log(places) / LN_2 + (math.log(3.0**present - 2) / LN_2 - change)


@lean
def add_rows(table: Table, model: np.ndarray, rows: np.ndarray, weights: np.ndarray, sign: float) -> None:
    size, classes = table.size, table.classes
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
    table: Table, values: np.ndarray, model: np.ndarray, rows: np.ndarray, weights: np.ndarray
) -> float:
    """Each consecutive block of rows is taken out of the full model, and then tested on."""
    errors, end, probabilities, rest = 0.0, 0, np.empty(table.size), np.empty(len(model))
    for fold in range(FOLDS):
        start, end = end, end + len(rows) // FOLDS + (fold < len(rows) % FOLDS)
        copy_into(rest, model)
        add_rows(table, rest, rows[start:end], weights[start:end], -1.0)
        for position in range(start, end):
            bayes_probabilities(rest, 0, table.labels, values[rows[position]], probabilities)
            errors += weights[position] if first_largest(probabilities) != table.classes[rows[position]] else 0.0
    return errors


@lean
def bayes_probabilities(model: np.ndarray, at: int, labels: np.ndarray, row: np.ndarray, out: np.ndarray) -> None:
    """`labels` has each attribute's number of labels: 0 if it is numeric, and -1 for the class."""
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
            table = packed[counts : counts + (bins + 1) * size].reshape(bins + 1, size)
            factors.append(Counts(position, packed[at + 1 : counts], table[:-1], table[-1]))
            at = counts + table.size
    return Bayes(header, packed[:size], float(packed[size]), tuple(factors))
