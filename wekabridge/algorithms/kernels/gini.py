"""CART's best binary split on one attribute. `rows` are in the attribute's order, those without a value last."""

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.algorithms.kernels.principal_component import NOISE, principal_component
from wekabridge.algorithms.kernels.sums import class_counts, fill, places_of_nonzeros, total_of
from wekabridge.algorithms.kernels.table import MISSING_RANK

_EXHAUSTIVE_LABELS = 4
_LEFT, _RIGHT, _TRIED_LEFT, _TRIED_RIGHT, _NODE = range(5)
"""The rows of the class counts: the known rows of each side, those with the missing rows spread in, and all rows."""


@inlined
def _impurity(counts: np.ndarray, side: int, total: float) -> float:
    if not total:
        return 0.0
    squares = 0.0
    for label in range(counts.shape[1]):
        squares += (counts[side, label] / total) * (counts[side, label] / total)
    return 1 - squares


@inlined
def _weight(counts: np.ndarray, side: int) -> float:
    total = 0.0
    for label in range(counts.shape[1]):
        total += counts[side, label]
    return total


@compiled
def _start(
    ranks: np.ndarray, classes: np.ndarray, size: int, rows: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, int, float, float]:
    """Return the class counts, the number of rows that have a value, and the node's weight and impurity."""
    counts, count = np.zeros((_NODE + 1, size)), len(rows)
    class_counts(classes, rows, weights, counts[_NODE])
    while count and ranks[rows[count - 1]] == MISSING_RANK:
        count -= 1
    total = _weight(counts, _NODE)
    return counts, count, total, _impurity(counts, _NODE, total)


@inlined
def _gain(
    counts: np.ndarray,
    classes: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    count: int,
    total: float,
    before: float,
) -> float:
    """Return the gain of the running sides, with the missing rows spread in. Leaves those sides on trial."""
    for label in range(counts.shape[1]):
        counts[_TRIED_LEFT, label], counts[_TRIED_RIGHT, label] = counts[_LEFT, label], counts[_RIGHT, label]
    left, right = _weight(counts, _TRIED_LEFT), _weight(counts, _TRIED_RIGHT)
    if count < len(rows):
        known = left + right or 1.0
        for position in range(count, len(rows)):
            counts[_TRIED_LEFT, classes[rows[position]]] += left / known * weights[position]
            counts[_TRIED_RIGHT, classes[rows[position]]] += right / known * weights[position]
        left, right = _weight(counts, _TRIED_LEFT), _weight(counts, _TRIED_RIGHT)
    return (
        before
        - left / total * _impurity(counts, _TRIED_LEFT, left)
        - right / total * _impurity(counts, _TRIED_RIGHT, right)
    )


@compiled
def numeric_split(
    column: np.ndarray, ranks: np.ndarray, classes: np.ndarray, size: int, rows: np.ndarray, weights: np.ndarray
) -> tuple[float, float, np.ndarray]:
    """Return the gain, the threshold, and the class counts of the two sides."""
    counts, count, total, before = _start(ranks, classes, size, rows, weights)
    best, last, value = -np.inf, 0, column[rows[0]]
    class_counts(classes, rows[:count], weights, counts[_RIGHT])
    for position in range(count):
        row = np.uint32(rows[position])
        if column[row] > value:
            gain, value = _gain(counts, classes, rows, weights, count, total, before), column[row]
            if gain > best:
                best, last = gain, position
        counts[_LEFT, np.uint32(classes[row])] += weights[position]
        counts[_RIGHT, np.uint32(classes[row])] -= weights[position]
    if not last:
        return best, 0.0, counts[_TRIED_LEFT:_NODE]
    class_counts(classes, rows[:last], weights, counts[_LEFT])
    class_counts(classes, rows[:count], weights, counts[_RIGHT])
    for position in range(last):
        counts[_RIGHT, classes[rows[position]]] -= weights[position]
    _gain(counts, classes, rows, weights, count, total, before)
    return best, (column[rows[last]] + column[rows[last - 1]]) / 2, counts[_TRIED_LEFT:_NODE]


@compiled
def nominal_split(
    ranks: np.ndarray,
    classes: np.ndarray,
    is_whole: bool,
    rows: np.ndarray,
    weights: np.ndarray,
    by_label: np.ndarray,
    confusions: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    """Return the gain, the set of labels that go left, and the class counts of the two sides.

    `by_label` counts the tree's training rows by label and class.
    `confusions` is this attribute's part of
    `confused_labels`.
    """
    size, width = by_label.shape
    counts, count, total, before = _start(ranks, classes, width, rows, weights)
    tally, members = np.zeros((size, width)), np.zeros(size)
    for position in range(count):
        tally[ranks[rows[position]], classes[rows[position]]] += 1
        members[ranks[rows[position]]] = 1
    present = places_of_nonzeros(members)
    if len(present) < 2:
        return 0.0, members, counts[_TRIED_LEFT:_NODE]
    is_exhaustive = width > 2 and len(present) <= _EXHAUSTIVE_LABELS
    order = present if is_exhaustive else _label_order(tally, present, by_label, confusions)
    trials = 1 << (len(present) - 1) if is_exhaustive else len(present) - 1
    best, best_trial = -np.inf, 0
    for step in range(trials + 1):
        trial = step if step < trials else best_trial  # the best is set up again at the end
        _choose_members(members, order, trial, is_exhaustive)
        _add_contained(members, confusions)
        fill(counts[_LEFT], 0.0)
        fill(counts[_RIGHT], 0.0)
        if is_whole:
            for label in present:
                for other in range(width):
                    counts[_LEFT if members[label] else _RIGHT, other] += tally[label, other]
        else:
            for position in range(count):
                side = _LEFT if members[ranks[rows[position]]] else _RIGHT
                counts[side, classes[rows[position]]] += weights[position]
        gain = _gain(counts, classes, rows, weights, count, total, before)
        if gain > best:
            best, best_trial = gain, trial
    left, right = _weight(counts, _TRIED_LEFT), _weight(counts, _TRIED_RIGHT)
    if left / (left + right) >= right / (left + right):
        for label in range(size):
            if not total_of(tally[label]):
                members[label] = size + label + 1
    _add_contained(members, confusions)
    return best, members, counts[_TRIED_LEFT:_NODE]


@lean
def _choose_members(members: np.ndarray, order: np.ndarray, trial: int, is_exhaustive: bool) -> None:
    """Fill in the set of labels of one trial: those that its bits name, or else the first `trial` + 1 in the order."""
    fill(members, 0.0)
    for place in range(len(order)):
        if is_exhaustive:
            if trial >> place & 1:
                members[order[len(order) - 1 - place]] = place + 1
        elif place <= trial:
            members[order[place]] = place + 1


@lean
def _add_contained(members: np.ndarray, confusions: np.ndarray) -> None:
    """Add to the set each label whose text is inside that of a member.

    WEKA finds a label in a set by its text in parentheses, and so also inside another label.
    """
    for pair in range(len(confusions)):
        if confusions[pair, 1] and members[confusions[pair, 2]] and not members[confusions[pair, 3]]:
            members[confusions[pair, 3]] = 0.5


@compiled
def _label_order(tally: np.ndarray, present: np.ndarray, by_label: np.ndarray, confusions: np.ndarray) -> np.ndarray:
    """Return the present labels in the order in which they join the set.

    With two classes, that is by the first one's share. With more, along the first principal component of the shares.
    """
    size, keys = tally.shape[1], np.zeros(len(present))
    if size == 2:
        for place in range(len(present)):
            keys[place] = tally[present[place], 0] / total_of(tally[present[place]])
    else:
        shares, covariance = _class_shares(present, by_label, confusions)
        component = principal_component(covariance)
        for place in range(len(present)):
            for other in range(size):
                keys[place] += component[other] * shares[place, other]
    order = np.empty(len(present), np.int64)
    for place in range(len(present)):
        lowest = 0
        for other in range(len(keys)):
            if keys[other] < keys[lowest]:
                lowest = other
        chosen = lowest
        if size > 2:  # the first of the keys that differ only by rounding
            for earlier in range(lowest - 1, -1, -1):
                if keys[earlier] - keys[lowest] < NOISE:
                    chosen = earlier
        order[place], keys[chosen] = present[chosen], np.inf
    return order


@compiled
def _class_shares(present: np.ndarray, by_label: np.ndarray, confusions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each present label's shares of the classes among all training rows, and their weighted covariance."""
    size = by_label.shape[1]
    shares, sizes, mean = np.zeros((len(present), size)), np.zeros(len(present)), np.zeros(size)
    for label in range(len(by_label)):
        place = _place_by_spelling(label, present, confusions)
        for other in range(size):
            shares[place, other] += by_label[label, other]
            sizes[place] += by_label[label, other]
            mean[other] += by_label[label, other]
    rows, covariance = total_of(sizes), np.zeros((size, size))
    for other in range(size):
        mean[other] /= rows
        for place in range(len(present)):
            shares[place, other] = shares[place, other] / sizes[place] if sizes[place] else 0.0
    for place in range(len(present)):
        for i in range(size):
            for j in range(size):
                covariance[i, j] += (shares[place, j] - mean[j]) * (shares[place, i] - mean[i]) * sizes[place]
    return shares, covariance


@lean
def _place_by_spelling(label: int, present: np.ndarray, confusions: np.ndarray) -> int:
    """Return the first present label that is spelled like this one, letter case aside, or else the very first."""
    for place in range(len(present)):
        if present[place] == label:
            return place
        for pair in range(len(confusions)):
            if not confusions[pair, 1] and confusions[pair, 2] == present[place] and confusions[pair, 3] == label:
                return place
    return 0
