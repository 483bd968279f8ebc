"""NaiveBayes's precisions, and its normal distributions."""

import math

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled
from wekabridge.algorithms.kernels.row_order import sort_rows
from wekabridge.algorithms.kernels.table import TrainingTable

_DEFAULT_PRECISION = 0.01
_NO_SPREAD = 1e-10


@compiled
def precisions_of(table: TrainingTable, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the mean step between each numeric attribute's distinct values.

    The rows and weights are left sorted by one attribute after another, which is the order of WEKA's later sums.
    """
    precisions = np.full(len(table.labels), _DEFAULT_PRECISION)
    for attribute in range(len(table.labels)):
        if table.labels[attribute] == 0:
            column, total, steps = table.columns[attribute], 0.0, 0
            for position in range(1, sort_rows(table.ranks[attribute], rows, weights, False)):
                step = column[rows[position]] - column[rows[position - 1]]
                total, steps = total + step, steps + (step != 0)
            if steps:
                precisions[attribute] = total / steps
    return precisions


@compiled
def normals_of(
    table: TrainingTable, rows: np.ndarray, weights: np.ndarray, precisions: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the means and deviations of the rounded numbers, as attributes by classes.

    Six deviations span at least one step.
    """
    shape = len(table.labels), table.class_count
    means, deviations = np.zeros(shape), np.zeros(shape)
    totals, sums, squares = np.zeros(shape), np.zeros(shape), np.zeros(shape)
    for at in range(len(table.labels)):
        if table.labels[at] != 0:
            continue
        precision = precisions[at]
        deviations[at].fill(precision / 6)
        for position in range(len(rows)):
            number = np.rint(table.columns[at, rows[position]] / precision) * precision
            label, weight = table.classes[rows[position]], weights[position]
            if weight != 0 and not np.isnan(number):
                totals[at, label] += weight
                sums[at, label] += number * weight
                squares[at, label] += number * number * weight
                means[at, label] = sums[at, label] / totals[at, label]
                deviation = math.sqrt(abs(squares[at, label] - means[at, label] * sums[at, label]) / totals[at, label])
                if deviation > _NO_SPREAD:
                    deviations[at, label] = max(precision / 6, deviation)
    return means, deviations
