"""Ridge regression by the normal equations, and the choice of its attributes by the Akaike criterion.

With collinear attributes and a tiny ridge, rounding decides which attribute is removed. So no BLAS is used here: its
order of sums depends on the processor.
"""

import math
from typing import NamedTuple

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.algorithms.tallies import running_variance, total
from wekabridge.data.encoded import Encoded
from wekabridge.errors import LearnerError
from wekabridge.models.trees.nodes import EPSILON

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


_COLLINEAR = 1.5
"""A standardised coefficient above this is taken as a sign of collinear attributes."""
_MOST_RIDGE_STEPS = 20


class LinearFit(NamedTuple):
    attributes: np.ndarray
    slopes: np.ndarray
    intercept: float


class Regressions:
    """For numeric rows with no missing values. The cross products are summed once, and serve every subset."""

    def __init__(self, data: Encoded, ridge: float) -> None:
        cells, weights = data.dense(), data.weights
        self.columns, self.class_index, self.ridge = np.ascontiguousarray(cells.T), data.class_index, ridge
        self.means, self.deviations = _moments(cells, weights)
        varies = self.deviations != 0
        standardised = (cells - self.means) / np.where(varies, self.deviations, 1)
        standardised[:, self.class_index] = cells[:, self.class_index]
        self.products = cross_products(np.ascontiguousarray(standardised * np.sqrt(weights)[:, None]))
        varies[self.class_index] = False
        self.varying = np.flatnonzero(varies)

    def line(self, attributes: np.ndarray) -> LinearFit:
        """Return the regression on these attributes.

        If the equations cannot be solved, the ridge grows tenfold until they can.
        """
        ridge = self.ridge
        for _ in range(_MOST_RIDGE_STEPS):
            matrix = self.products.take(attributes, axis=0).take(attributes, axis=1)
            matrix.flat[:: len(attributes) + 1] += ridge
            slopes = self.products[self.class_index].take(attributes)
            if solve(matrix, slopes):
                slopes /= self.deviations[attributes]
                return LinearFit(
                    attributes, slopes, total(-slopes * self.means[attributes], self.means[self.class_index])
                )
            ridge *= 10
        raise LearnerError("LinearRegression cannot solve its equations. Use a larger ridge, or give it more rows.")

    def without_collinear(self, line: LinearFit) -> LinearFit:
        while len(line.attributes) and (sizes := self._standardised(line)).max() > _COLLINEAR:
            line = self._without(line, int(sizes.argmax()))
        return line

    def selected(self, line: LinearFit, is_greedy: bool) -> LinearFit:
        """Remove attributes while the criterion falls: the best of all, or only the one of least coefficient (M5)."""
        freedom, full_error = self.columns.shape[1] - len(line.attributes) - 1, self._error(line)
        best = freedom + 2.0 * (len(line.attributes) + 1)
        while len(line.attributes):
            before = line
            least = int(self._standardised(before).argmin())
            positions = range(len(before.attributes)) if is_greedy else [least]
            for position in positions:
                smaller = self._without(before, position)
                criterion = self._error(smaller) / full_error * freedom + 2 * len(before.attributes)
                if criterion < best:
                    line, best = smaller, criterion
            if line is before:
                break
        return line

    def _without(self, line: LinearFit, position: int) -> LinearFit:
        return self.line(line.attributes[line.attributes != line.attributes[position]])

    def _standardised(self, line: LinearFit) -> np.ndarray:
        return np.abs(line.slopes * self.deviations[line.attributes] / self.deviations[self.class_index])

    def _error(self, line: LinearFit) -> np.float64:
        """Return the sum of the squared errors. WEKA does not weigh the rows here."""
        return np.float64(squared_error(self.columns, self.columns[self.class_index], *line))


def _moments(cells: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's weighted mean and sample deviation."""
    weight = total(weights)
    sums = np.cumsum(cells * weights[:, None], axis=0)[-1]
    means = sums / weight if abs(weight) >= EPSILON else np.zeros(len(sums))
    return means, np.sqrt([sample_variance(column, weights) for column in np.ascontiguousarray(cells.T)])
