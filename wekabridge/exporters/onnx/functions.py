"""The shapes `Linear`, `BoostedLines` and `Network` in ONNX: those that are products with matrices."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from wekabridge.exporters.onnx.arithmetic import (
    Answers,
    filled,
    for_each_row,
    normalised,
    one_hot,
    ordered_product,
    redone,
    softmax,
    with_round,
)
from wekabridge.exporters.onnx.graph import DOUBLE, Tensor, tensor_type
from wekabridge.models.linear import BoostedLines, Linear
from wekabridge.models.network import SATURATION, Network
from wekabridge.models.sums import DOUBT


def linear(model: Linear, cells: Tensor, answers: Answers) -> Tensor:
    used = np.flatnonzero(model.weights.any(axis=1))
    scores = for_each_row(cells, model.intercepts)
    if len(used):
        cells = cells.columns(used)
        scores = ordered_product(filled(cells), cells.graph.constant(model.weights[used]), model.starts) + model.ends
        if model.score_if_missing is not None:
            lacking = cells.is_missing().doubles().reduced("Sum")
            scores = (lacking > 0.0).choose(float(model.score_if_missing), scores)
    if model.link == "identity":
        return scores
    if model.link == "softmax":
        found = softmax(scores, model.priors if len(model.priors) else 1.0)
    elif model.link == "odds":
        odds = ((scores.columns([other]) - scores).op("Exp") for other in range(len(model.labels)))
        found = 1.0 / reduce(Tensor.__add__, odds)
    else:
        found = one_hot(scores.op("ArgMax", axis=1), len(model.labels))
    return scores.is_missing().choose(0.0, found)


def boosted_lines(model: BoostedLines, cells: Tensor, answers: Answers) -> Tensor:
    size, known = len(model.labels), filled(cells)

    def step(turn: Tensor, scores: Tensor) -> tuple[bool, Tensor]:
        products = known.columns(turn.look_up(model.attributes)) * turn.look_up(model.slopes)
        return True, with_round(scores, products + turn.look_up(model.intercepts), size)

    scores = for_each_row(cells, np.zeros(size))
    if len(model.slopes):
        (scores,) = cells.graph.loop(step, [(scores, tensor_type(DOUBLE, 2))], len(model.slopes))
    return softmax(scores)


def network(model: Network, cells: Tensor, answers: Answers) -> Tensor:
    tables = [cells.graph.constant(weights) for weights in model.weights]
    cells, doubts = filled(cells), []

    def last_sums(signals: Tensor, product: Callable[[Tensor, Tensor, np.ndarray], Tensor]) -> Tensor:
        for weights, biases in zip(tables[:-1], model.biases[:-1], strict=True):
            signals = _saturating_sigmoid(product(signals, weights, biases))
        return product(signals, tables[-1], model.biases[-1])

    def quick_product(inputs: Tensor, weights: Tensor, biases: np.ndarray) -> Tensor:
        sums, sizes = inputs.op("MatMul", weights) + biases, inputs.op("Abs").op("MatMul", weights.op("Abs"))
        doubts.append(sums.op("Abs") < sizes * DOUBT)
        return sums

    sums = last_sums(cells, quick_product)
    is_doubtful = doubts[0].op("Concat", *doubts[1:], axis=1)
    sums = redone(sums, is_doubtful, lambda rows: last_sums(cells.take(rows), ordered_product))
    if model.header.task == "regression":
        return sums
    outputs = _saturating_sigmoid(sums)
    return (outputs.reduced("Max") > 0.0).choose(normalised(outputs), model.fallback)


def sigmoid(sums: Tensor) -> Tensor:
    return 1.0 / ((-sums).op("Exp") + 1.0)


def _saturating_sigmoid(sums: Tensor) -> Tensor:
    return (sums < float(-SATURATION)).choose(0.0, sigmoid(sums))
