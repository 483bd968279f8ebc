"""The shape `RuleList` in ONNX."""

from collections.abc import Sequence

import numpy as np

from wekabridge.exporters.onnx.arithmetic import (
    Answers,
    count_below,
    entries,
    for_each_row,
    in_blocks,
    label_cuts,
    share_for,
)
from wekabridge.exporters.onnx.graph import DOUBLE, Tensor, tensor_type
from wekabridge.models.condition import COMPARISONS, Condition
from wekabridge.models.rule_list import NEGLIGIBLE, RuleList


def rule_list(model: RuleList, cells: Tensor, answers: Answers) -> Tensor:
    conditions = list(dict.fromkeys(condition for rule in model.conditions for condition in rule))
    results = np.vstack([model.answers, model.default]).astype(float)
    if not conditions:
        return for_each_row(cells, results[0])

    def answer(block: Tensor) -> Tensor:
        met = _met(model, conditions, block)
        if all(condition.share in (0, 1) for condition in conditions):
            return met.op("ArgMax", axis=1, keepdims=0).look_up(results)
        return _in_parts(met, results)

    return in_blocks(cells, answer, share_for(len(conditions) + len(results)))


def _met(model: RuleList, conditions: Sequence[Condition], cells: Tensor) -> Tensor:
    """Return how much of each row meets each rule. The default comes last, as a rule without conditions."""
    cuts, tables = zip(*(_steps(condition, model) for condition in conditions), strict=True)
    tested = cells.columns([condition.attribute for condition in conditions])
    if_missing = [float(condition.share) for condition in conditions]
    shares = tested.is_missing().choose(if_missing, entries(count_below(tested, cuts), tables))
    shares = cells.graph.joined([shares, for_each_row(cells, [1.0])])

    place_of = {condition: place for place, condition in enumerate(conditions)}
    places = np.full((len(model.conditions) + 1, max(map(len, model.conditions))), len(conditions))
    for row, rule in zip(places, model.conditions, strict=False):
        row[: len(rule)] = [place_of[condition] for condition in rule]
    met = shares.columns(places[:, 0])
    for column in places.T[1:]:
        met *= shares.columns(column)
    return met


def _steps(condition: Condition, model: RuleList) -> tuple[np.ndarray, np.ndarray]:
    """Return cuts, and for each interval that ends at one or lies beyond them all, 1 if it meets the condition."""
    if condition.operator not in COMPARISONS:
        count = max(1, len(model.header.attributes[condition.attribute].labels))
        return label_cuts(count), condition.shares(np.arange(count, dtype=float)).astype(float)
    cut = np.array([condition.value + model.tolerance], float)
    if condition.operator in ("<", ">="):
        cut = np.nextafter(cut, -np.inf)
    return cut, np.array([1.0, 0.0] if condition.operator in ("<", "<=") else [0.0, 1.0])


def _in_parts(met: Tensor, results: np.ndarray) -> Tensor:
    def step(rule: Tensor, left: Tensor, found: Tensor) -> tuple[bool, Tensor, Tensor]:
        part = met.columns(rule.with_axis(0))
        part = ((part > NEGLIGIBLE) & (left > NEGLIGIBLE)).choose(part, 0.0)
        return True, left * (1.0 - part), found + left * (part * rule.look_up(results))

    firsts = for_each_row(met, [1.0]), for_each_row(met, np.zeros(results.shape[1]))
    return met.graph.loop(step, [(first, tensor_type(DOUBLE, 2)) for first in firsts], len(results))[1]
