"""The first principal component of a covariance matrix, with the sign that WEKA's has.

An eigenvector's sign is arbitrary, but SimpleCart's ties depend on it. WEKA's sign is the one left by the textbook
method: Householder reduction to tridiagonal form from the last row, then QL steps with Wilkinson's shift. Both are
orthogonal changes of basis, and at the end the eigenvector is one of the basis vectors. So we take it from LAPACK,
follow its coordinates through those changes of basis, and see whether they end as +1 or as -1.

The matrix is taken in reverse order. That makes the reduction start from the first row, and turns QL into QR.
"""

import math

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, lean
from wekabridge.algorithms.kernels.sums import copy_into

NOISE = 1e-11
"""Among numbers of the order of 1, a smaller difference is put down to rounding."""
_PRECISION = 2.0**-52
_MOST_STEPS = 30


@compiled
def principal_component(covariance: np.ndarray) -> np.ndarray:
    """Return the unit eigenvector of the largest eigenvalue. If nothing varies, zeros."""
    size, trace = len(covariance), 0.0
    matrix, component = np.empty((size, size)), np.zeros(size)
    for row in range(size):
        trace += covariance[row, row]
    if trace == 0:
        return component
    unit = math.ldexp(1.0, math.frexp(trace)[1])  # a power of two, so that nothing is rounded
    for row in range(size):
        for column in range(size):
            matrix[row, column] = covariance[size - 1 - row, size - 1 - column] / unit
    vector = _leading_eigenvector(matrix)
    block, coordinates, later_rows = _tridiagonal_block(matrix, vector)
    sign = _final_sign(block, coordinates, later_rows, np.empty((size, 2)))
    for row in range(size):
        component[row] = vector[size - 1 - row] * sign
    return component


@lean
def _dot(first: np.ndarray, second: np.ndarray) -> float:
    total = 0.0
    for position in range(len(first)):
        total += first[position] * second[position]
    return total


@compiled
def _leading_eigenvector(matrix: np.ndarray) -> np.ndarray:
    """Return the unit eigenvector of the largest eigenvalue.

    If the largest eigenvalue is repeated, the first axis that is not orthogonal to its space is projected on it.
    """
    values, vectors = np.linalg.eigh(matrix)
    size, first = len(values), len(values) - 1
    while first and values[-1] - values[first - 1] < NOISE:
        first -= 1
    space, vector, axis = np.empty((size, size - first)), np.empty(size), 0
    for row in range(size):
        for column in range(first, size):
            space[row, column - first] = vectors[row, column]
    while _dot(space[axis], space[axis]) < NOISE:
        axis += 1
    for row in range(size):
        vector[row] = _dot(space[row], space[axis]) / math.sqrt(_dot(space[axis], space[axis]))
    return vector


@compiled
def _tridiagonal_block(matrix: np.ndarray, vector: np.ndarray) -> tuple[np.ndarray, np.ndarray, int]:
    """Reduce the matrix as far as the end of the diagonal block that holds the eigenvector.

    One reflection for each column clears it below the subdiagonal. A block ends at a column that is already clear
    below the diagonal. Return the block, the eigenvector's coordinates in it, and how many later rows are not all 0.
    """
    size, start, end = len(matrix), 0, 0
    column, reflection = np.empty(size), np.empty((size, size))
    for end in range(1, size + 1):
        for row in range(size):
            column[row] = matrix[end - 1, row] if row >= end else 0.0
        length = math.sqrt(column @ column)
        if length > NOISE:
            _fill_reflection(reflection, column, length, end)
            matrix, reflected = reflection @ matrix @ reflection, np.empty(size)
            for row in range(size):
                reflected[row] = _dot(reflection[row], vector)
            vector = reflected
        elif _dot(vector[:end], vector) > 0.5:
            break
        else:
            start = end
    block, coordinates, later_rows = np.zeros((end - start, end - start)), np.empty(end - start), 0
    copy_into(coordinates, vector[start:end])
    for row in range(len(block)):
        for other in range(max(row - 1, 0), len(block)):
            block[row, other] = matrix[start + row, start + other]
    for row in range(end, size):
        later_rows += _dot(matrix[row], matrix[row]) > 0
    return block, coordinates, later_rows


@lean
def _fill_reflection(reflection: np.ndarray, normal: np.ndarray, length: float, axis: int) -> None:
    """Fill in I - 2uu'/u'u, which turns a column onto an axis, on the side opposite to its entry there.

    `normal` starts as that column, and is left as u.
    """
    for row in range(len(normal)):
        normal[row] /= length
    normal[axis] += 1 if normal[axis] > 0 else -1
    for row in range(len(normal)):
        for column in range(len(normal)):
            reflection[row, column] = (row == column) - normal[row] * normal[column] / abs(normal[axis])


@lean
def _final_sign(block: np.ndarray, coordinates: np.ndarray, later_rows: int, rotations: np.ndarray) -> float:
    """Split eigenvalues off the end of the block until the eigenvector is the last axis, or its opposite."""
    last = len(block) - 1
    if later_rows > 0 and last:
        # In a matrix of low rank the later rows are rounding error. WEKA resolves them first, and their shifts, all
        # but 0, act on this block too. How often depends on that error. These counts most often give WEKA's sign.
        for _ in range(3 if later_rows == 1 else 4):
            _qr_step(block, coordinates, last, 0.0, rotations)
            if last and abs(block[last, last]) + abs(block[last, last - 1]) < NOISE:
                last -= 1
    scale = 0.0
    while last:
        scale = max(scale, abs(block[last, last]) + abs(block[last, last - 1]))
        for _ in range(1 if last == 1 else _MOST_STEPS):  # with two rows the shift is an exact eigenvalue
            if abs(block[last, last - 1]) <= _PRECISION * scale:
                break
            _qr_step(block, coordinates, last, _wilkinson_shift(block, last), rotations)
        if coordinates[last] * coordinates[last] > 0.5:
            break
        last -= 1
    return math.copysign(1.0, coordinates[last])


@lean
def _wilkinson_shift(block: np.ndarray, last: int) -> float:
    """Return the eigenvalue of the last 2 x 2 corner that is nearer to the last diagonal entry.

    If both are as near, it is the lower one when the corner's other entry is positive.
    """
    upper, lower, beside = block[last - 1, last - 1], block[last, last], block[last, last - 1]
    middle, half_gap = (upper + lower) / 2, (upper - lower) / 2
    radius = np.hypot(half_gap, beside)
    is_lower = half_gap > 0 if half_gap else beside > 0
    return middle - radius if is_lower else middle + radius


@lean
def _qr_step(block: np.ndarray, coordinates: np.ndarray, last: int, shift: float, rotations: np.ndarray) -> None:
    """Factor T - shift I = QR, and turn T and the coordinates into the basis Q: RQ + shift I, and Q'x.

    T is the block as far as its row `last`. Made of plane rotations, Q has determinant 1, and R's diagonal is positive
    but for its last entry. That fixes the sign of each column of Q.
    """
    for row in range(last + 1):
        block[row, row] -= shift
    for row in range(last):
        length = np.hypot(block[row, row], block[row + 1, row])
        cosine, sine = (block[row, row] / length, block[row + 1, row] / length) if length else (1.0, 0.0)
        for column in range(row + 1, last + 1):
            block[row, column], block[row + 1, column] = _rotated(
                block[row, column], block[row + 1, column], cosine, sine
            )
        block[row, row], block[row + 1, row], rotations[row, 0], rotations[row, 1] = length, 0.0, cosine, sine
    for column in range(last):
        cosine, sine, following = rotations[column, 0], rotations[column, 1], column + 1
        for row in range(following + 1):
            block[row, column], block[row, following] = _rotated(
                block[row, column], block[row, following], cosine, sine
            )
        coordinates[column], coordinates[following] = _rotated(
            coordinates[column], coordinates[following], cosine, sine
        )
    for row in range(last + 1):
        block[row, row] += shift


@lean
def _rotated(first: float, second: float, cosine: float, sine: float) -> tuple[float, float]:
    return cosine * first + sine * second, cosine * second - sine * first
