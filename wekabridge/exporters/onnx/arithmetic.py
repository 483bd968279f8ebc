"""Steps that several shapes share. Sums go from first to last as in WEKA, since their last bit decides ties."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from wekabridge.exporters.onnx.graph import DOUBLE, INTEGER, Value, sequence_type, tensor_type

_CELLS_AT_ONCE = 2**19

Answers = Callable[[Any, Value], Value]
"""From a model and its cells, rows by attributes, to what its `distributions` gives."""


def total(terms: Value, axis: int = 1) -> Value:
    return terms.op("CumSum", axis).take([-1], axis)


def ordered_product(cells: Value, weights: Value, start: np.ndarray) -> Value:
    """`start + cells @ weights`, one term after another. MatMul adds them in an order of its own."""

    def step(turn: Value, sums: Value) -> tuple[bool, Value]:
        return True, sums + cells.columns(turn.with_axis(0)) * weights.take(turn)

    return cells.graph.loop(step, [(for_each_row(cells, start), tensor_type(DOUBLE, 2))], weights.length())[0]


def redone(outputs: Value, is_doubtful: Value, exact: Callable[[Value], Value]) -> Value:
    """The outputs, with each row that has a doubtful one replaced. `exact` gives those rows from their positions."""
    rows = (is_doubtful.integers().reduced("Sum", keep=False) > 0).op("NonZero").take(0)
    return outputs.op("ScatterND", rows.with_axis(1), exact(rows))


def with_round(scores: Value, numbers: Value, size: int) -> Value:
    """As `add_round`, for so many classes."""
    return scores + (numbers - total(numbers) / float(size)) * (size - 1.0) / float(size)


def normalised(counts: Value) -> Value:
    totals = total(counts)
    return counts / (totals <= 0.0).choose(1.0, totals)


def softmax(scores: Value, priors: Any = 1.0) -> Value:
    return normalised((scores - scores.reduced("Max")).op("Exp") * priors)


def one_hot(positions: Value, width: int) -> Value:
    """From a column of positions to rows that hold 1 there, and 0 elsewhere."""
    return positions.equals(np.arange(width)).doubles()


def for_each_row(cells: Value, row: Any) -> Value:
    """A constant row, repeated for each row of the cells."""
    return cells.graph.op("Expand", row, cells.graph.joined([cells.op("Shape", end=1), [1]], axis=0))


def positions_up_to(end: Value) -> Value:
    return end.graph.op("Range", 0, end, 1)


def filled(cells: Value, value: Any = 0.0) -> Value:
    return cells.is_missing().choose(value, cells)


def entries(positions: Value, tables: Sequence[np.ndarray]) -> Value:
    """For each column of positions, the entries of its own table. An empty one gives an entry that means nothing."""
    starts, joined = np.cumsum([0, *map(len, tables)])[:-1], np.concatenate(tables)
    return (positions + starts).look_up(np.concatenate([joined, np.zeros((1, *joined.shape[1:]), joined.dtype)]))


def count_below(cells: Value, cuts: Sequence[np.ndarray]) -> Value:
    """For each column, how many of its own ascending cuts are below each cell, by bisection. A missing cell gets 0."""
    steps = max(1, max(map(len, cuts)).bit_length())
    padded = np.full((len(cuts), 2**steps), np.inf)
    for row, own in zip(padded, cuts, strict=True):
        row[: len(own)] = own
    table, starts = cells.graph.constant(padded.ravel()), np.arange(len(cuts)) * 2**steps
    places = cells.graph.constant(starts)
    for power in reversed(range(steps)):
        places += (table.take(places + (2**power - 1)) < cells).integers() * 2**power
    return places - starts


def in_blocks(cells: Value, answer: Callable[[Value], Value], block_share: Any) -> Value:
    """Answer a block of rows at a time, to bound the memory. A row fills `block_share` of a block, at most 1."""
    graph = cells.graph
    fill = graph.op("Expand", block_share, cells.op("Shape", end=1)).op("CumSum", 0, exclusive=1)

    def step(turn: Value, start: Value, answers: Value) -> tuple[Value, Value, Value]:
        end = (fill < (turn + 1).doubles()).integers().reduced("Sum", 0, keep=False)
        block = cells.op("Slice", start.with_axis(0), end.with_axis(0), [0])
        return end < cells.length(), end, answers.op("SequenceInsert", answer(block))

    state = [(0, tensor_type(INTEGER, 0)), (graph.op("SequenceEmpty", dtype=DOUBLE), sequence_type(DOUBLE, 2))]
    return graph.loop(step, state)[1].op("ConcatFromSequence", axis=0)


def share_for(width: int) -> float:
    """The `block_share` of a row that needs this many numbers at once."""
    return min(1.0, max(width, 1) / _CELLS_AT_ONCE)


def label_cuts(count: int) -> np.ndarray:
    """The cuts with which `count_below` gives each label its own position."""
    return np.arange(count - 1.0)


def by_kind(parts: Sequence[Any], compute: Callable[[list[Any]], Value]) -> Value:
    """`compute` gives a column for each of some parts of one type. The result has them all, in the parts' order."""
    places = defaultdict(list)
    for place, part in enumerate(parts):
        places[type(part)].append(place)
    groups = [compute([parts[place] for place in own]) for own in places.values()]
    if len(groups) == 1:
        return groups[0]
    return groups[0].graph.joined(groups).columns(np.argsort(np.concatenate(list(places.values()))))
