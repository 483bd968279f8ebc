"""A cost matrix as an option of a scheme, and the weights that stand for it in training."""

import math

import numpy as np

from wekabridge.algorithms.tallies import total, totals
from wekabridge.data.arff.cells import parse_number
from wekabridge.data.encoded import Encoded
from wekabridge.errors import LearnerError, UsageError
from wekabridge.models.trees.nodes import EPSILON
from wekabridge.utils.text import quoted


def parsed_costs(text: str) -> np.ndarray:
    """Read a matrix such as `[0 1; 5 0]`, whose rows are the true classes."""
    inside = text.strip().removeprefix("[").removesuffix("]")
    rows = [[parse_number(word) for word in row.split()] for row in inside.split(";") if row.strip()]
    is_square = len(inside) == len(text.strip()) - 2 and {len(row) for row in rows} == {len(rows)}
    if not is_square or not all(cell is not None and math.isfinite(cell) for row in rows for cell in row):
        raise UsageError(f'{quoted(text)} is no square matrix of numbers. Write it as in -cost-matrix "[0 1; 5 0]".')
    return np.array(rows, float)


def cost_weights(data: Encoded, costs: np.ndarray) -> np.ndarray:
    """Each row counts in proportion to the sum of the costs of mistaking it. The total weight stays as it was."""
    if (np.abs(costs.diagonal()) >= EPSILON).any():
        costs = costs - costs.diagonal()
    if (costs < -EPSILON).any():
        raise LearnerError("A mistake costs less than the right answer, so weights cannot stand for it. Add -M.")
    classes, stakes = data.column(data.class_index).astype(int), totals(costs.T)
    sizes = np.bincount(classes, data.weights, len(costs))
    if not total(stakes * sizes) > 0:
        raise LearnerError("No mistake on these rows has a cost. Check the cost matrix.")
    return data.weights * (stakes * total(sizes) / total(stakes * sizes))[classes]
