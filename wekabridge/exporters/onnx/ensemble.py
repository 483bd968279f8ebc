"""The shapes `Ensemble` and `CostSensitive` in ONNX: those that combine other models' answers."""

from functools import reduce
from itertools import islice

import numpy as np

from wekabridge.exporters.onnx.arithmetic import (
    Answers,
    filled,
    for_each_row,
    normalised,
    one_hot,
    softmax,
    total,
    with_round,
)
from wekabridge.exporters.onnx.graph import Tensor
from wekabridge.models.ensemble import CostSensitive, Ensemble


def ensemble(model: Ensemble, cells: Tensor, answers: Answers) -> Tensor:
    members = (answers(member, cells) for member in model.members)
    width = len(model.labels)
    if model.rule == "votes":
        sums = for_each_row(cells, np.zeros(width))
        for answer, weight in zip(members, model.weights.astype(float), strict=True):
            sums += one_hot(_choices(answer, width, model.margin), width) * weight
        return softmax(sums)
    if model.rule == "scores":
        sums = for_each_row(cells, model.start if len(model.start) else np.zeros(width))
        numbers = (answer * weight for answer, weight in zip(members, model.weights.astype(float), strict=True))
        others = for_each_row(cells, np.zeros(width - model.round_size))
        while one_round := list(islice(numbers, model.round_size)):
            sums = with_round(sums, cells.graph.joined([*one_round, others]), width)
        return softmax(sums)
    if model.header.task == "regression":
        return _of_numbers(model, cells.graph.joined(list(members)))
    operator = {"mean": "Add", "product": "Mul", "least": "Min", "most": "Max"}[model.rule]
    found = normalised(reduce(lambda combined, answer: combined.op(operator, answer), members) / float(model.divisor))
    return normalised(found) if model.is_normalised_twice else found


def _choices(probabilities: Tensor, width: int, margin: float) -> Tensor:
    if not margin or width == 1:
        return probabilities.op("ArgMax", axis=1)
    chosen, best = probabilities.graph.constant(0), probabilities.columns([0])
    for label in range(1, width):
        probability = probabilities.columns([label])
        leads = probability - best > margin
        chosen, best = leads.choose(label, chosen), leads.choose(probability, best)
    return chosen


def _of_numbers(model: Ensemble, numbers: Tensor) -> Tensor:
    if model.needed:
        missing = numbers.columns(range(model.needed)).is_missing().integers().reduced("Sum")
        numbers = (missing > 0).choose(np.nan, numbers)
    count = (~numbers.is_missing()).integers().reduced("Sum")
    if model.rule == "mean":
        return total(filled(numbers)) / count.doubles()
    ascending = numbers.graph.ops("TopK", [filled(numbers, np.inf), [len(model.members)]], 2, axis=1, largest=0)[0]
    if model.rule == "least":
        place = count * 0
    elif model.rule == "most":
        place = (count - 1).op("Max", 0)
    else:
        place = (count / 2 - 1).op("Max", 0)
    return count.equals(0).choose(np.nan, ascending.op("GatherElements", place, axis=1))


def cost_sensitive(model: CostSensitive, cells: Tensor, answers: Answers) -> Tensor:
    probabilities = answers(model.model, cells)
    terms = (probabilities.columns([actual]) * costs for actual, costs in enumerate(model.costs.astype(float)))
    return one_hot(reduce(Tensor.__add__, terms).op("ArgMin", axis=1), len(model.costs))
