"""From each shape to its terms. A row has a term for each attribute, and an answer one for each class."""

import math
from collections.abc import Callable, Iterable
from functools import reduce
from itertools import islice, zip_longest
from typing import Any

import numpy as np

from wekabridge.errors import UsageError
from wekabridge.exporters.exporter import entry_for
from wekabridge.exporters.sql.bayes import bayes_answers, binned
from wekabridge.exporters.sql.query import LARGEST_EXPONENT, Query, exponential
from wekabridge.exporters.sql.term import NULL, Term, call, case, looked_up, term
from wekabridge.exporters.sql.trees import rule_answers, tree_answers
from wekabridge.models.bayes import Bayes
from wekabridge.models.columns import Binned, Column, Imputed, Matched, Recoded, Scaled
from wekabridge.models.ensemble import CostSensitive, Ensemble
from wekabridge.models.filtered import Filtered
from wekabridge.models.kernel import Kernel
from wekabridge.models.linear import BoostedLines, Linear
from wekabridge.models.rule_list import RuleList
from wekabridge.models.transform import ColumnMap
from wekabridge.models.trees.tree import Tree

Row = list[Term]


def answers_of(query: Query, part: object, row: Row) -> Row:
    """Return what a model predicts, or the row that a transform gives."""
    return entry_for(part, SHAPES, "SQL")(query, part, row)


def _tree(query: Query, tree: Tree, row: Row) -> Row:
    return tree_answers(query, tree, row, lambda model: answers_of(query, model, row))


def _filtered(query: Query, model: Filtered, row: Row) -> Row:
    for transform in model.transforms:
        row = answers_of(query, transform, row)
    return answers_of(query, model.model, row)


def _mapped(query: Query, transform: ColumnMap, row: Row) -> Row:
    cells = (entry_for(column, _COLUMNS, "SQL")(column, row[column.source]) for column in transform.columns)
    return [query.stored(cell) for cell in cells]


def _matched(column: Matched, cell: Term) -> Term:
    if ((column.lows <= 0) & (column.highs >= column.BELOW_ZERO)).any():  # only the angle tells -0 from 0
        cell = case([(cell.equals(0) & (call("ATAN2", cell, -1) < 0), column.BELOW_ZERO)], cell)
    intervals = enumerate(zip(column.lows, column.highs, strict=True))
    return case([((cell >= low) & (cell <= high), position) for position, (low, high) in intervals])


def _weighted(query: Query, cells: Iterable[Term], weights: np.ndarray, start: float = 0.0) -> Term:
    return query.total([term(start), *(cell * weight for cell, weight in zip(cells, weights, strict=True) if weight)])


def _one_hot(position: Term, size: int) -> Row:
    return [case([(position.equals(label), 1)], 0) for label in range(size)]


def _linear(query: Query, model: Linear, row: Row) -> Row:
    used = np.flatnonzero(model.weights.any(axis=1))
    cells = [call("COALESCE", row[at], 0) for at in used]
    parts = zip(model.weights[used].T, model.starts, model.ends, strict=True)
    scores = [query.stored(_weighted(query, cells, weights, start) + end) for weights, start, end in parts]
    if model.score_if_missing is not None:
        lacking = query.stored(query.total(case([(row[at].is_missing(), 1)], 0) for at in used))
        scores = [query.stored(case([(lacking > 0, model.score_if_missing)], score)) for score in scores]
    if model.link == "identity":
        return scores
    if model.link == "largest":
        answers = _one_hot(query.first_extreme(scores, Term.__ge__), len(scores))
    elif model.link == "odds":
        answers = [term(1) / query.total(_odds(other, score) for other in scores) for score in scores]
    else:
        answers = query.softmax(scores, model.priors)
    return [query.stored(case([(scores[0].is_missing(), 0)], answer)) for answer in answers]


def _odds(other: Term, score: Term) -> Term:
    if other is score:
        return term(1)
    return case([(other - score > LARGEST_EXPONENT, math.exp(LARGEST_EXPONENT))], exponential(other - score))


def _boosted_lines(query: Query, model: BoostedLines, row: Row) -> Row:
    scores = [term(0)] * len(model.labels)
    for tables in zip(model.attributes, model.slopes, model.intercepts, strict=True):
        lines = zip(*tables, strict=True)
        numbers = [row[at] * slope + intercept if slope else term(intercept) for at, slope, intercept in lines]
        scores = _with_round(query, scores, numbers)
    return query.softmax(scores)


def _with_round(query: Query, scores: Row, numbers: Row) -> Row:
    """Return the scores after one more round, as `add_round` makes them. A class that has no number gets 0."""
    size = len(scores)
    mean = query.stored(query.total(numbers) / size)
    pairs = zip_longest(scores, numbers, fillvalue=term(0))
    return [query.bounded(score + (number - mean) * (size - 1) / size) for score, number in pairs]


def _kernel(query: Query, model: Kernel, row: Row) -> Row:
    is_coupled = len(model.calibration) and len(model.labels) > 2
    if model.function != "linear" or is_coupled:
        lacking = "the coupling of calibrated machines" if is_coupled else f"a {model.function.split()[0]} kernel"
        raise UsageError(f"SQL cannot express {lacking}, which this model has. Convert it to .py or .json instead.")
    parts = zip(model.weights.T, model.starts, model.ends, strict=True)
    outputs = [query.stored(_weighted(query, row, weights, start) + end) for weights, start, end in parts]
    if model.header.task == "regression":
        return outputs
    if len(model.calibration):
        slope, shift = model.calibration[0]
        return query.softmax([outputs[0] * slope + shift, term(0)])
    votes = [term(0)] * len(model.labels)
    for output, (first, second) in zip(outputs, model.pairs, strict=True):
        votes[first] = query.bounded(votes[first] + case([(output > 0, 0)], 1))
        votes[second] = query.bounded(votes[second] + case([(output > 0, 1)], 0))
    return query.normalised(votes)


def _cheapest(query: Query, model: CostSensitive, row: Row) -> Row:
    probabilities = answers_of(query, model.model, row)
    expected = [_weighted(query, probabilities, costs) for costs in model.costs.T]
    return _one_hot(query.first_extreme(expected, Term.__le__), len(expected))


def _ensemble(query: Query, model: Ensemble, row: Row) -> Row:
    answers = ([query.stored(item) for item in answers_of(query, member, row)] for member in model.members)
    sums = [term(start) for start in model.start] or [term(0)] * len(model.labels)
    if model.rule == "votes":
        for answer, weight in zip(answers, model.weights, strict=True):
            chosen = _chosen(query, answer, model.margin)
            sums = [query.bounded(total + case([(chosen.equals(at), weight)], 0)) for at, total in enumerate(sums)]
        return query.softmax(sums)
    if model.rule == "scores":
        numbers = (answer[0] * weight for answer, weight in zip(answers, model.weights, strict=True))
        while one_round := list(islice(numbers, model.round_size)):
            sums = _with_round(query, sums, one_round)
        return query.softmax(sums)
    if model.header.task == "regression":
        of_members = [answer[0] for answer in answers]
        number = _of_numbers(query, model.rule, of_members)
        if model.needed:
            number = case([(query.total(of_members[: model.needed]).is_missing(), NULL)], number)
        return [query.stored(number)]
    combined = reduce(lambda a, b: _of_probabilities(query, model.rule, a, b), answers)
    found = query.normalised(item / model.divisor for item in combined)
    return query.normalised(found) if model.is_normalised_twice else found


def _chosen(query: Query, answer: Row, margin: float) -> Term:
    if not margin:
        return query.first_extreme(answer, Term.__ge__)
    chosen, best = term(0), answer[0]
    for label, probability in enumerate(answer[1:], 1):
        leads = probability - best > margin
        chosen, best = query.bounded(case([(leads, label)], chosen)), query.stored(case([(leads, probability)], best))
    return query.stored(chosen)


def _of_probabilities(query: Query, rule: str, so_far: Row, answer: Row) -> Row:
    pairs = zip(so_far, answer, strict=True)
    if rule in ("mean", "product"):
        return [query.bounded(a + b if rule == "mean" else a * b) for a, b in pairs]
    return [query.extreme(pair, Term.__le__ if rule == "least" else Term.__ge__) for pair in pairs]


def _of_numbers(query: Query, rule: str, numbers: Row) -> Term:
    count = query.stored(query.total(case([(number.is_missing(), 0)], 1) for number in numbers))
    if rule == "mean":
        return case([(count > 0, query.total(call("COALESCE", number, 0) for number in numbers) / count)])
    middle = case([(count < 2, 0)], call("FLOOR", count / 2) - 1)
    place = query.stored({"least": term(0), "most": count - 1, "median": middle}[rule])

    def counted(tests: Iterable[Term]) -> Term:
        return query.stored(query.total(case([(test, 1)], 0) for test in tests))

    stands_there = [
        (counted(b < a for b in numbers) <= place) & (counted(b <= a for b in numbers) > place) for a in numbers
    ]
    return case(list(zip(stands_there, numbers, strict=True)))


_COLUMNS: dict[type, Callable[[Any, Term], Term]] = {
    Column: lambda column, cell: cell,
    Imputed: lambda column, cell: call("COALESCE", cell, column.value),
    Scaled: lambda column, cell: (cell - column.shift) / column.divisor * column.factor + column.offset,
    Binned: lambda column, cell: binned(cell, column.cuts),
    Recoded: lambda column, cell: looked_up(cell, column.table),
    Matched: _matched,
}

SHAPES: dict[type, Callable[[Query, Any, Row], Row]] = {
    Tree: _tree,
    RuleList: rule_answers,
    Linear: _linear,
    BoostedLines: _boosted_lines,
    Bayes: bayes_answers,
    Kernel: _kernel,
    Ensemble: _ensemble,
    Filtered: _filtered,
    CostSensitive: _cheapest,
    ColumnMap: _mapped,
}

LIMITS: dict[type, str] = {
    Bayes: "without kernel densities",
    Kernel: "if linear, and calibrated for two classes at most",
}
