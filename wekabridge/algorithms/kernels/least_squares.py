"""The normal equations, summed and solved in a fixed order.

With collinear attributes and a tiny ridge, rounding decides which attribute is removed. So no BLAS is used here: its
order of sums depends on the processor.
"""

import math

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.algorithms.tallies import running_variance

_BLOCK = 64
"""Cholesky's method takes this many rows at a time, as it does in LAPACK."""


@compiled
def cross_products(cells: np.ndarray) -> np.ndarray:
    """Return `cells.T @ cells`, from the first row to the last."""
    size = cells.shape[1]
    products = np.zeros((size, size))
    for row in cells:
        for first in range(size):
            factor, sums = row[first], products[first]
            for second in range(size):
                sums[second] += factor * row[second]
    return products


@inlined
def _dot(first: np.ndarray, second: np.ndarray, start: int, end: int) -> float:
    total = 0.0
    for at in range(start, end):
        total += first[at] * second[at]
    return total


@compiled
def solve(matrix: np.ndarray, vector: np.ndarray) -> bool:
    """Turn `vector` into the solution, and `matrix` into its lower factor. False if it is not positive definite."""
    size = len(vector)
    for column in range(size):
        start, pivot_row = column - column % _BLOCK, matrix[column]
        square = pivot_row[column] - _dot(pivot_row, pivot_row, 0, start) - _dot(pivot_row, pivot_row, start, column)
        if not square > 0:
            return False
        pivot_row[column] = math.sqrt(square)
        for row in range(column + 1, size):
            rest = matrix[row, column] - _dot(matrix[row], pivot_row, 0, start)
            if row < start + _BLOCK:
                matrix[row, column] = (rest - _dot(matrix[row], pivot_row, start, column)) * (1 / pivot_row[column])
            else:
                for at in range(start, column):
                    rest -= matrix[row, at] * pivot_row[at]
                matrix[row, column] = rest / pivot_row[column]
    for row in range(size):
        for at in range(row):
            vector[row] -= matrix[row, at] * vector[at]
        vector[row] /= matrix[row, row]
    for row in range(size - 1, -1, -1):
        vector[row] /= matrix[row, row]
        for at in range(row):
            vector[at] -= vector[row] * matrix[row, at]
    return True


@compiled
def squared_error(
    columns: np.ndarray, targets: np.ndarray, chosen: np.ndarray, slopes: np.ndarray, intercept: float
) -> float:
    sums, total = np.zeros(len(targets)), 0.0
    for position in range(len(chosen)):
        slope, column = slopes[position], columns[chosen[position]]
        for row in range(len(targets)):
            sums[row] += slope * column[row]
    for row in range(len(targets)):
        error = sums[row] + intercept - targets[row]
        total += error * error
    return total


sample_variance = compiled(running_variance)
