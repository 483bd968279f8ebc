"""Sums and entropies of class counts, always accumulated from first to last."""

import math

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.models.trees.nodes import EPSILON

LN_2 = math.log(2)


@compiled
def x_log_x_table(count: int) -> np.ndarray:
    table = np.zeros(count)
    for x in range(1, count):
        table[x] = x * math.log(x)
    return table


@inlined
def x_log_x(table: np.ndarray, x: float) -> float:
    whole = np.int64(x)
    if whole == x and np.uint64(whole) < np.uint64(len(table)):
        return table[np.uint64(whole)]
    return x * math.log(x) if x > 0 else 0.0


@inlined
def total_of(values: np.ndarray) -> float:
    total = 0.0
    for position in range(len(values)):
        total += values[position]
    return total


@inlined
def largest(values: np.ndarray) -> float:
    top = 0.0
    for position in range(len(values)):
        top = max(top, values[position])
    return top


@inlined
def first_largest(values: np.ndarray) -> int:
    """Return the position of the first largest value, like `np.argmax`, which takes long to compile."""
    best = 0
    for position in range(len(values)):
        if values[position] > values[best]:
            best = position
    return best


@compiled
def places_of_nonzeros(values: np.ndarray) -> np.ndarray:
    """Return the positions of the values that are not 0, like `np.flatnonzero`, which takes long to compile."""
    places, count = np.empty(len(values), np.int64), 0
    for position in range(len(values)):
        places[count] = position
        count += values[position] != 0
    return places[:count]


@inlined
def fill(values: np.ndarray, value: float) -> None:
    for position in range(len(values)):
        values[position] = value


@inlined
def copy_into(target: np.ndarray, source: np.ndarray) -> None:
    """Copy `source` to the start of `target`. Plain loops compile many times faster than assignments to slices."""
    for position in range(len(source)):
        target[position] = source[position]


@lean
def class_counts(classes: np.ndarray, rows: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> float:
    """Fill in the weight of each class, and return that of all."""
    fill(counts, 0.0)
    total = 0.0
    for position in range(len(rows)):
        counts[np.uint32(classes[np.uint32(rows[position])])] += weights[position]
        total += weights[position]
    return total


@inlined
def _add_information(table: np.ndarray, nats: float, counts: np.ndarray) -> tuple[float, float]:
    """Add n H = n ln n - sum(c ln c) to `nats`, where n is the sum of the counts c. Return the result, and n.

    Gains are compared exactly, so the terms must join the running sum one by one, with n ln n last.
    """
    for label in range(len(counts)):
        nats -= x_log_x(table, counts[label])
    weight = total_of(counts)
    return nats + x_log_x(table, weight), weight


@inlined
def _bits_per_row(nats: float, weight: float) -> float:
    return 0.0 if abs(weight) < EPSILON else nats / (weight * LN_2)


@lean
def entropy(table: np.ndarray, counts: np.ndarray) -> float:
    """Return the entropy of class counts, in bits."""
    nats, weight = _add_information(table, 0.0, counts)
    return _bits_per_row(nats, weight)


@inlined
def entropy_given_branch(table: np.ndarray, counts: np.ndarray) -> float:
    """Return the mean entropy of the rows of `counts`, which is branches by classes."""
    nats = total = 0.0
    for branch in range(len(counts)):
        nats, weight = _add_information(table, nats, counts[branch])
        total += weight
    return _bits_per_row(nats, total)


@compiled
def with_capacity(array: np.ndarray, length: int) -> np.ndarray:
    """Return the array itself, or a longer copy that is padded with zeros."""
    if length <= len(array):
        return array
    return np.concatenate((array, np.zeros((length, *array.shape[1:]), array.dtype)))
