"""Backpropagation with momentum, one row at a time (Rumelhart, Hinton and Williams, 1986).

All layers lie in flat arrays. A layer's weights are sources by units, and its first source is the constant 1.
"""

import math
from itertools import pairwise

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.models.network import SATURATION


@compiled
def train_epoch(
    inputs: np.ndarray,
    targets: np.ndarray,
    rates: np.ndarray,
    momentum: float,
    sizes: np.ndarray,
    weights: np.ndarray,
    changes: np.ndarray,
    scale: np.ndarray,
) -> float:
    """Change `weights` after each row, and return the sum of the squared errors.

    `sizes` counts the inputs and each layer's units. `targets` is rows by outputs. `scale` holds the factor and the
    offset of a linear output, and is empty if the outputs are sigmoid.
    """
    last, total = len(sizes) - 1, 0.0
    signals, errors = np.ones((len(sizes), sizes.max() + 1)), np.zeros((len(sizes), sizes.max()))
    starts = np.zeros(len(sizes), np.int64)
    for layer in range(last):
        starts[layer + 1] = starts[layer] + (sizes[layer] + 1) * sizes[layer + 1]
    for row in range(len(inputs)):
        for at in range(sizes[0]):
            signals[0, at + 1] = inputs[row, at]
        for layer in range(last):
            outputs, is_linear = signals[layer + 1, 1 : sizes[layer + 1] + 1], layer + 1 == last and len(scale) > 0
            _forward(signals[layer, : sizes[layer] + 1], weights[starts[layer] :], outputs, is_linear)
        for unit in range(sizes[last]):
            output = signals[last, unit + 1]
            if len(scale):
                error = (targets[row, unit] - (output * scale[0] + scale[1])) / scale[0] if scale[0] else 0.0
            else:
                error = targets[row, unit] - output
            total += error * error
            errors[last, unit] = error if len(scale) else error * (output * (1 - output))
        for layer in range(last - 1, -1, -1):
            sources, unit_errors = signals[layer, : sizes[layer] + 1], errors[layer + 1, : sizes[layer + 1]]
            if layer:
                _backward(sources, weights[starts[layer] :], unit_errors, errors[layer])
            _update(sources, weights[starts[layer] :], changes[starts[layer] :], unit_errors, rates[row], momentum)
    return total


@inlined
def _forward(sources: np.ndarray, weights: np.ndarray, outputs: np.ndarray, is_linear: bool) -> None:
    units = len(outputs)
    outputs.fill(0)
    for source in range(len(sources)):
        signal, outgoing = sources[source], weights[source * units :]
        for unit in range(units):
            outputs[unit] += signal * outgoing[unit]
    if not is_linear:
        for unit in range(units):
            outputs[unit] = 0.0 if outputs[unit] < -SATURATION else 1 / (1 + math.exp(-outputs[unit]))


@inlined
def _backward(sources: np.ndarray, weights: np.ndarray, errors: np.ndarray, errors_of_sources: np.ndarray) -> None:
    for source in range(1, len(sources)):
        total, outgoing = 0.0, weights[source * len(errors) :]
        for unit in range(len(errors)):
            total += errors[unit] * outgoing[unit]
        errors_of_sources[source - 1] = total * (sources[source] * (1 - sources[source]))


@inlined
def _update(
    sources: np.ndarray, weights: np.ndarray, changes: np.ndarray, errors: np.ndarray, rate: float, momentum: float
) -> None:
    units = len(errors)
    for source in range(len(sources)):
        signal, outgoing, before = sources[source], weights[source * units :], changes[source * units :]
        for unit in range(units):
            change = rate * errors[unit] * signal + momentum * before[unit]
            outgoing[unit] += change
            before[unit] = change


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
