"""OneR's buckets, and the cells of a decision table with its errors on each row that is left out of it."""

import math

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled
from wekabridge.algorithms.kernels.sums import copy_into, total_of
from wekabridge.models.trees.nodes import EPSILON


@compiled
def buckets_of(numbers: np.ndarray, classes: np.ndarray, size: int, least: int) -> tuple[np.ndarray, np.ndarray]:
    """Return where each of OneR's buckets of ascending numbers starts, and its count of each class.

    Equal numbers stay together. They join the bucket before them if that has the same most frequent class as they do,
    or has fewer than `least` rows of its own most frequent class.
    """
    starts, counts = np.zeros(len(numbers), np.int64), np.zeros((len(numbers) + 1, size), np.int64)
    closed = start = 0
    for position in range(len(numbers)):
        counts[closed, classes[position]] += 1
        if position + 1 < len(numbers) and numbers[position + 1] == numbers[position]:
            continue
        leader = np.argmax(counts[max(closed - 1, 0)])
        if closed and (counts[closed - 1, leader] < least or leader == np.argmax(counts[closed])):
            for label in range(size):
                counts[closed - 1, label] += counts[closed, label]
                counts[closed, label] = 0
        else:
            starts[closed] = start
            closed += 1
        start = position + 1
    return starts[:closed], counts[:closed]


@compiled
def cells_of(codes: np.ndarray, widths: np.ndarray, chosen: np.ndarray) -> tuple[np.ndarray, int]:
    """Return each row's cell, numbered as first met, and their number.

    `codes` is attributes by rows, below `widths`.
    """
    cells, count = np.zeros(codes.shape[1], np.int64), 1
    for attribute in chosen:
        width = widths[attribute]
        numbers, count = np.zeros(count * width, np.int32), 0
        for row in range(len(cells)):
            key = cells[row] * width + codes[attribute, row]
            if not numbers[key]:
                count += 1
                numbers[key] = count
            cells[row] = numbers[key] - 1
    return cells, count


@compiled
def sums_of(cells: np.ndarray, count: int, targets: np.ndarray, weights: np.ndarray, size: int) -> np.ndarray:
    """Return for each cell 1 plus the weight of each class.

    If `size` is 0, the weighted sum of numbers and their weight.

    In WEKA the weight of a cell's first row takes the place of its class's 1.
    """
    sums, started = np.ones((count, size)) if size else np.zeros((count, 2)), 0
    for row in range(len(cells)):
        if size and cells[row] == started:
            sums[started, int(targets[row])] = weights[row]
            started += 1
        elif size:
            sums[cells[row], int(targets[row])] += weights[row]
        else:
            sums[cells[row], 0] += targets[row] * weights[row]
            sums[cells[row], 1] += weights[row]
    return sums


@compiled
def class_errors(
    cells: np.ndarray, sums: np.ndarray, targets: np.ndarray, weights: np.ndarray, priors: np.ndarray
) -> tuple[float, float, float]:
    """Return the percentage correct, the root mean squared error and the mean absolute error.

    A lone row gets the priors.
    """
    size, answer = len(priors), np.empty(len(priors))
    correct = squares = distances = 0.0
    for row in range(len(cells)):
        truth, weight, has_others = int(targets[row]), weights[row], False
        for label in range(size):
            answer[label] = sums[cells[row], label]
            if label == truth:
                answer[label] -= weight
            has_others |= answer[label] - 1 > EPSILON
        if not has_others:
            copy_into(answer, priors)
            answer[truth] -= weight
        total, best, square, distance = total_of(answer), 0, 0.0, 0.0
        for label in range(size):
            answer[label] /= total
            if answer[label] > answer[best]:
                best = label
            error = answer[label] - (label == truth)
            square, distance = square + error * error, distance + abs(error)
        if best == truth:
            correct += weight
        squares, distances = squares + weight * square / size, distances + weight * distance / size
    total = total_of(weights)
    return 100 * correct / total, math.sqrt(squares / total), distances / total


@compiled
def number_errors(
    cells: np.ndarray, sums: np.ndarray, targets: np.ndarray, weights: np.ndarray, mean: float
) -> tuple[float, float, float]:
    """Return the figures of `class_errors` for a numeric class, with none correct. A lone row gets the mean."""
    squares = distances = 0.0
    for row in range(len(cells)):
        target, weight = targets[row], weights[row]
        others = sums[cells[row], 1] - weight
        error = (mean if abs(others) < EPSILON else (sums[cells[row], 0] - target * weight) / others) - target
        squares, distances = squares + weight * (error * error), distances + weight * abs(error)
    total = total_of(weights)
    return 0.0, math.sqrt(squares / total), distances / total
