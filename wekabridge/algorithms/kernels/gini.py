"""CART's best binary split on one attribute. `rows` are in the attribute's order, those without a value last."""

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.algorithms.kernels.principal_component import NOISE, principal_component
from wekabridge.algorithms.kernels.sums import class_counts, fill, places_of_nonzeros, total_of
from wekabridge.algorithms.kernels.table import MISSING_RANK

_EXHAUSTIVE_LABELS = 4


@inlined
def _impurity(counts: np.ndarray, side: int, total: float) -> float:
    squares = 0.0
    for label in range(counts.shape[1] if total else 0):
        squares += (counts[side, label] / total) * (counts[side, label] / total)
    return 1 - squares if total else 0.0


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
    """Room for class counts (two running sides, the two on trial, the node), the known rows, weight and impurity."""
    counts, count = np.zeros((5, size)), len(rows)
    class_counts(classes, rows, weights, counts[4])
    while count and ranks[rows[count - 1]] == MISSING_RANK:
        count -= 1
    total = _weight(counts, 4)
    return counts, count, total, _impurity(counts, 4, total)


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
    """The gain of the running sides, with the missing rows spread in. Leaves those sides on trial."""
    for label in range(counts.shape[1]):
        counts[2, label], counts[3, label] = counts[0, label], counts[1, label]
    left, right = _weight(counts, 2), _weight(counts, 3)
    if count < len(rows):
        known = left + right or 1.0
        for position in range(count, len(rows)):
            counts[2, classes[rows[position]]] += left / known * weights[position]
            counts[3, classes[rows[position]]] += right / known * weights[position]
        left, right = _weight(counts, 2), _weight(counts, 3)
    return before - left / total * _impurity(counts, 2, left) - right / total * _impurity(counts, 3, right)


@compiled
def numeric_split(
    column: np.ndarray, ranks: np.ndarray, classes: np.ndarray, size: int, rows: np.ndarray, weights: np.ndarray
) -> tuple[float, float, np.ndarray]:
    """The gain, the threshold, and the class counts of the two sides."""
    counts, count, total, before = _start(ranks, classes, size, rows, weights)
    best, last, value = -np.inf, 0, column[rows[0]]
    class_counts(classes, rows[:count], weights, counts[1])
    for position in range(count):
        row = np.uint32(rows[position])
        if column[row] > value:
            gain, value = _gain(counts, classes, rows, weights, count, total, before), column[row]
            if gain > best:
                best, last = gain, position
        counts[0, np.uint32(classes[row])] += weights[position]
        counts[1, np.uint32(classes[row])] -= weights[position]
    if not last:
        return best, 0.0, counts[2:4]
    class_counts(classes, rows[:last], weights, counts[0])
    class_counts(classes, rows[:count], weights, counts[1])
    for position in range(last):
        counts[1, classes[rows[position]]] -= weights[position]
    _gain(counts, classes, rows, weights, count, total, before)
    return best, (column[rows[last]] + column[rows[last - 1]]) / 2, counts[2:4]


@compiled
def nominal_split(
    ranks: np.ndarray,
    classes: np.ndarray,
    is_whole: bool,
    rows: np.ndarray,
    weights: np.ndarray,
    whole: np.ndarray,
    kin: np.ndarray,
) -> tuple[float, np.ndarray, np.ndarray]:
    """The gain, the set of labels that go left, and the class counts of the two sides.

    `whole` counts the tree's training rows by label and class. `kin` is this attribute's part of `label_kin`.
    """
    size, width = whole.shape
    counts, count, total, before = _start(ranks, classes, width, rows, weights)
    tally, members = np.zeros((size, width)), np.zeros(size)
    for position in range(count):
        tally[ranks[rows[position]], classes[rows[position]]] += 1
        members[ranks[rows[position]]] = 1
    present = places_of_nonzeros(members)
    if len(present) < 2:
        return 0.0, members, counts[2:4]
    is_exhaustive = width > 2 and len(present) <= _EXHAUSTIVE_LABELS
    order = present if is_exhaustive else _label_order(tally, present, whole, kin)
    best, best_trial, trials = -np.inf, 0, 1 << (len(present) - 1) if is_exhaustive else len(present) - 1
    for step in range(trials + 1):
        trial = step if step < trials else best_trial  # the best is set up again at the end
        fill(members, 0.0)
        for place in range(len(order)):
            label = order[len(order) - 1 - place if is_exhaustive else place]
            members[label] = place + 1 if (trial >> place & 1 if is_exhaustive else place <= trial) else 0
        _add_contained(members, kin)
        fill(counts[0], 0.0)
        fill(counts[1], 0.0)
        for position in range(0 if is_whole else count):
            counts[0 if members[ranks[rows[position]]] else 1, classes[rows[position]]] += weights[position]
        for label in present[: len(present) if is_whole else 0]:
            for other in range(width):
                counts[0 if members[label] else 1, other] += tally[label, other]
        gain = _gain(counts, classes, rows, weights, count, total, before)
        if gain > best:
            best, best_trial = gain, trial
    left, right = _weight(counts, 2), _weight(counts, 3)
    if left / (left + right) >= right / (left + right):
        for label in range(size):
            if not total_of(tally[label]):
                members[label] = size + label + 1
    _add_contained(members, kin)
    return best, members, counts[2:4]


@lean
def _add_contained(members: np.ndarray, kin: np.ndarray) -> None:
    """WEKA finds a label in a set by its text in parentheses, and so also inside another label."""
    for pair in range(len(kin)):
        if kin[pair, 1] and members[kin[pair, 2]] and not members[kin[pair, 3]]:
            members[kin[pair, 3]] = 0.5


@compiled
def _label_order(tally: np.ndarray, present: np.ndarray, whole: np.ndarray, kin: np.ndarray) -> np.ndarray:
    """With two classes, by the first one's share. With more, along the first principal component of the shares."""
    size, keys = tally.shape[1], np.zeros(len(present))
    if size == 2:
        for place in range(len(present)):
            keys[place] = tally[present[place], 0] / total_of(tally[present[place]])
    else:
        shares, sizes, mean = np.zeros((len(present), size)), np.zeros(len(present)), np.zeros(size)
        for label in range(len(tally)):
            place = _stand_in(label, present, kin)
            for other in range(size):
                shares[place, other] += whole[label, other]
                sizes[place] += whole[label, other]
                mean[other] += whole[label, other]
        rows, covariance = total_of(sizes), np.zeros((size, size))
        for other in range(size):
            mean[other] /= rows
            for place in range(len(present)):
                shares[place, other] = shares[place, other] / sizes[place] if sizes[place] else 0.0
        for place in range(len(present)):
            for i in range(size):
                for j in range(size):
                    covariance[i, j] += (shares[place, j] - mean[j]) * (shares[place, i] - mean[i]) * sizes[place]
        component = principal_component(covariance)
        for place in range(len(present)):
            for other in range(size):
                keys[place] += component[other] * shares[place, other]
    order = np.empty(len(present), np.int64)
    for place in range(len(present)):
        lowest = chosen = 0
        for other in range(len(keys)):
            lowest = chosen = other if keys[other] < keys[lowest] else lowest
        for earlier in range(lowest - 1 if size > 2 else -1, -1, -1):
            if keys[earlier] - keys[lowest] < NOISE:
                chosen = earlier
        order[place], keys[chosen] = present[chosen], np.inf
    return order


@lean
def _stand_in(label: int, present: np.ndarray, kin: np.ndarray) -> int:
    """The first present label that is spelled like this one, letter case aside, or else the very first."""
    for place in range(len(present)):
        if present[place] == label:
            return place
        for pair in range(len(kin)):
            if not kin[pair, 1] and kin[pair, 2] == present[place] and kin[pair, 3] == label:
                return place
    return 0
