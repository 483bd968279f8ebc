"""The shape `Kernel` in ONNX."""

import numpy as np

from wekabridge.exporters.onnx.arithmetic import Answers, for_each_row, in_blocks, normalised, share_for, total
from wekabridge.exporters.onnx.functions import sigmoid
from wekabridge.exporters.onnx.graph import BOOLEAN, DOUBLE, Value, tensor_type
from wekabridge.models.kernel import COUPLING_TOLERANCE, NEAR_ZERO, Kernel


def kernel(model: Kernel, cells: Value, answers: Answers) -> Value:
    def answer(block: Value) -> Value:
        if not model.weights.size:
            return _combined(model, for_each_row(block, model.intercepts))
        return _combined(model, _outputs(model, _features(model, block)))

    width = len(model.header.attributes)
    is_class = np.arange(width) == model.header.class_index % width
    return in_blocks(cells.graph.op("Where", is_class, 0.0, cells), answer, share_for(max(model.weights.shape)))


def _features(model: Kernel, cells: Value) -> Value:
    if model.function == "linear":
        return cells
    products, offset, exponent = cells.op("MatMul", model.vectors.T), float(model.offset), float(model.exponent)
    if model.function == "polynomial":
        return (products + offset).op("Pow", exponent)
    of_rows, of_vectors = total(cells * cells), (model.vectors**2).sum(axis=1)
    if model.function == "rbf":
        return ((products + products - of_rows - of_vectors) * float(model.gamma)).op("Exp")
    divisors = ((of_rows + offset) * (of_vectors + offset)).op("Sqrt")
    return _ratio(products + offset, divisors).op("Pow", exponent)


def _ratio(dividends: Value, divisors: Value) -> Value:
    return dividends / divisors.equals(0.0).choose(np.inf, divisors)


def _outputs(model: Kernel, features: Value) -> Value:
    """On the boundary the last bit decides the vote, so those sums are taken again from first to last."""
    weights = features.graph.constant(model.weights)
    outputs = features.op("MatMul", weights) + model.intercepts
    near = (outputs.op("Abs") < NEAR_ZERO).op("NonZero")
    rows, machines = near.take(0), near.take(1)
    sums = total(features.take(rows) * weights.columns(machines).op("Transpose")).columns(0)
    return outputs.op("ScatterND", near.op("Transpose"), sums + machines.look_up(model.intercepts))


def _combined(model: Kernel, outputs: Value) -> Value:
    if model.header.task == "regression":
        return outputs
    firsts, seconds = np.eye(len(model.labels))[model.pairs.T]
    if not len(model.calibration):
        return normalised((outputs > 0.0).doubles().op("MatMul", seconds - firsts) + firsts.sum(axis=0))
    chances = sigmoid(outputs * model.calibration[:, 0] + model.calibration[:, 1])
    if len(model.labels) == 2:
        return outputs.graph.joined([chances, 1.0 - chances])
    return _coupled(model, chances, firsts * model.pair_sizes[:, None], seconds * model.pair_sizes[:, None])


def _coupled(model: Kernel, chances: Value, firsts: np.ndarray, seconds: np.ndarray) -> Value:
    """As `models.kernel.coupled`."""

    def wins(shares: Value) -> Value:
        return shares.op("MatMul", firsts) + (1.0 - shares).op("MatMul", seconds)

    def step(_: Value, before: Value, is_going: Value) -> list[Value]:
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
