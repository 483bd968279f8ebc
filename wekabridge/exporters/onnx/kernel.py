"""The shape `Kernel` in ONNX."""

from collections.abc import Callable

import numpy as np

from wekabridge.exporters.onnx.arithmetic import (
    Answers,
    filled,
    for_each_row,
    in_blocks,
    normalised,
    ordered_product,
    redone,
    share_for,
    total,
)
from wekabridge.exporters.onnx.functions import sigmoid
from wekabridge.exporters.onnx.graph import BOOLEAN, DOUBLE, Tensor, tensor_type
from wekabridge.models.kernel import COUPLING_TOLERANCE, LOST_DISTANCE, Kernel, contests, rounded_power


def kernel(model: Kernel, cells: Tensor, answers: Answers) -> Tensor:
    def answer(block: Tensor) -> Tensor:
        if not model.weights.size:
            return _combined(model, for_each_row(block, model.intercepts))
        return _combined(model, _outputs(model, block))

    width = len(model.header.attributes)
    is_class = np.arange(width) == model.header.class_index % width
    return in_blocks(
        cells.graph.op("Where", is_class, 0.0, cells), answer, share_for(max(*model.weights.shape, model.terms.size))
    )


def _features(model: Kernel, cells: Tensor, multiply: Callable[[Tensor], Tensor]) -> Tensor:
    if model.function == "linear":
        return cells
    products, offset, exponent = multiply(cells), float(model.offset), float(model.exponent)
    if model.function == "polynomial":
        return (products + offset).op("Pow", exponent)
    of_rows, of_vectors = total(cells * cells), model.squares
    if model.function == "rbf":
        return ((products + products - of_rows - of_vectors) * float(model.gamma)).op("Exp")
    before, after = model.exponents
    divisors = ((of_rows + offset).op("Pow", before) * rounded_power(of_vectors + offset, before)).op("Sqrt")
    return _ratio((products + offset).op("Pow", before), divisors).op("Pow", after)


def _ratio(dividends: Tensor, divisors: Tensor) -> Tensor:
    return dividends / divisors.equals(0.0).choose(np.inf, divisors)


def _outputs(model: Kernel, cells: Tensor) -> Tensor:
    """Return the machines' outputs. As in `Kernel`, they are summed again in WEKA's order where that may matter."""
    graph = cells.graph
    vectors, weights = graph.constant(model.vectors.T), graph.constant(model.weights)
    features = _features(model, cells, lambda rows: rows.op("MatMul", vectors))
    outputs = features.op("MatMul", weights) + model.intercepts
    reach = total(cells * cells) * float(model.gamma)
    sizes = (reach > LOST_DISTANCE).choose(np.nan, features.op("Abs").op("MatMul", weights.op("Abs")) * (reach + 1.0))
    is_doubtful = ~(outputs.op("Abs") >= sizes * model.doubt)
    return redone(outputs, is_doubtful, lambda rows: _ordered_outputs(model, cells.take(rows), vectors))


def _ordered_outputs(model: Kernel, rows: Tensor, vectors: Tensor) -> Tensor:
    graph = rows.graph
    features = _features(model, rows, lambda rows: ordered_product(rows, vectors, np.zeros(len(model.vectors))))
    terms = graph.op("Where", model.factors == 0, 0.0, features.columns(model.terms) * model.factors)
    starts = for_each_row(rows, model.starts).with_axis(2)
    sums = total(graph.joined([starts, terms], axis=2), axis=2).take(0, axis=2)
    return sums + model.ends


def _combined(model: Kernel, outputs: Tensor) -> Tensor:
    if model.header.task == "regression":
        return outputs
    if not len(model.calibration):
        firsts, seconds = np.eye(len(model.labels))[model.pairs.T]
        return normalised((outputs > 0.0).doubles().op("MatMul", seconds - firsts) + firsts.sum(axis=0))
    chances = sigmoid(filled(outputs, model.mean_outputs) * model.calibration[:, 0] + model.calibration[:, 1])
    if len(model.labels) == 2:
        return outputs.graph.joined([chances, 1.0 - chances])
    return _coupled(model, chances)


def _coupled(model: Kernel, chances: Tensor) -> Tensor:
    """Return what `models.kernel.coupled` does."""
    places, weights = contests(model.pairs, model.pair_sizes, len(model.labels))

    def wins(shares: Tensor) -> Tensor:
        of_both = shares.graph.joined([shares, 1.0 - shares])
        return total(of_both.columns(places) * weights, axis=2).take(0, axis=2)

    def step(_: Tensor, before: Tensor, is_going: Tensor) -> list[Tensor]:
        first, second = before.columns(model.pairs[:, 0]), before.columns(model.pairs[:, 1])
        after = before * _ratio(observed, wins(_ratio(first, first + second)))
        has_moved = ((after - before).op("Abs") > COUPLING_TOLERANCE) | (after.equals(0.0) & (before > 0.0))
        goes_on = is_going & (has_moved.integers().reduced("Sum") > 0)
        return [goes_on.columns(0).any(), is_going.choose(normalised(after), before), goes_on]

    observed, classes = wins(chances), len(model.labels)
    state = [
        (for_each_row(chances, np.full(classes, 1 / classes)), tensor_type(DOUBLE, 2)),
        (for_each_row(chances, [True]), tensor_type(BOOLEAN, 2)),
    ]
    return chances.graph.loop(step, state)[0]
