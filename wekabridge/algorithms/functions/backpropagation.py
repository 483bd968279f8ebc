"""Training a MultilayerPerceptron's layers from WEKA's random start."""

from itertools import pairwise

import numpy as np

from wekabridge.algorithms.kernels.perceptron import train_epoch
from wekabridge.evaluation.java_random import JavaRandom


def first_weights(sizes: list[int], random: JavaRandom) -> list[np.ndarray]:
    """Return each layer's starting weights, as sources by units, with the biases in the first row.

    `sizes` starts with the inputs.

    WEKA draws the biases of the outputs, then each hidden unit's bias and its weights from the hidden layer before it,
    then the weights from the inputs, and last those into the outputs.
    """

    def drawn(*shape: int) -> np.ndarray:
        return random.reals(int(np.prod(shape))).reshape(shape) * 0.1 - 0.05

    tables = [np.empty((sources + 1, units)) for sources, units in pairwise(sizes)]
    tables[-1][0] = drawn(sizes[-1])
    if len(tables) > 1:
        tables[0][0] = drawn(sizes[1])
    for table in tables[1:-1]:
        table[:] = drawn(*table.T.shape).T
    tables[0][1:] = drawn(sizes[0], sizes[1])
    if len(tables) > 1:
        tables[-1][1:] = drawn(sizes[-2], sizes[-1])
    return tables


def trained(
    tables: list[np.ndarray],
    inputs: np.ndarray,
    targets: np.ndarray,
    rates: np.ndarray,
    scale: np.ndarray,
    *,
    momentum: float,
    epochs: int,
    decay: bool,
) -> list[np.ndarray] | None:
    """Return the tables after those epochs, or None if the errors grew past all bounds.

    The rest is as in `train_epoch`.
    """
    sizes = np.array([inputs.shape[1], *(table.shape[1] for table in tables)], np.int64)
    weights = np.concatenate([table.ravel() for table in tables])
    changes, inputs, targets = np.zeros(len(weights)), np.ascontiguousarray(inputs), np.ascontiguousarray(targets)
    for epoch in range(1, epochs + 1):
        error = train_epoch(
            inputs, targets, rates / epoch if decay else rates, momentum, sizes, weights, changes, scale
        )
        if not np.isfinite(error):
            return None
    parts = np.split(weights, np.cumsum([table.size for table in tables])[:-1])
    return [part.reshape(table.shape) for part, table in zip(parts, tables, strict=True)]
