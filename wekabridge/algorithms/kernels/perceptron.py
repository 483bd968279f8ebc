"""Backpropagation with momentum, one row at a time (Rumelhart, Hinton and Williams, 1986).

All layers lie in flat arrays. A layer's weights are sources by units, and its first source is the constant 1.
"""

import math

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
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
