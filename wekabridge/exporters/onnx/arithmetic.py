"""Steps that several shapes share. Sums go from first to last as in WEKA, since their last bit decides ties."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from wekabridge.exporters.onnx.graph import DOUBLE, INTEGER, Tensor, sequence_type, tensor_type

_CELLS_AT_ONCE = 2**19

Answers = Callable[[Any, Tensor], Tensor]
"""From a model and its cells, rows by attributes, to what its `distributions` gives."""


def total(terms: Tensor, axis: int = 1) -> Tensor:
    return terms.op("CumSum", axis).take([-1], axis)


def ordered_product(cells: Tensor, weights: Tensor, start: np.ndarray) -> Tensor:
    """Return `start + cells @ weights`, one term after another. MatMul adds them in an order of its own."""

    def step(turn: Tensor, sums: Tensor) -> tuple[bool, Tensor]:
        return True, sums + cells.columns(turn.with_axis(0)) * weights.take(turn)

    return cells.graph.loop(step, [(for_each_row(cells, start), tensor_type(DOUBLE, 2))], weights.length())[0]


def redone(outputs: Tensor, is_doubtful: Tensor, exact: Callable[[Tensor], Tensor]) -> Tensor:
    """Replace each row of outputs that has a doubtful one. `exact` gives those rows from their positions."""
    rows = (is_doubtful.integers().reduced("Sum", keep=False) > 0).op("NonZero").take(0)
    return outputs.op("ScatterND", rows.with_axis(1), exact(rows))


def with_round(scores: Tensor, numbers: Tensor, size: int) -> Tensor:
    """Return the scores of so many classes after one more round, as `add_round` makes them."""
    return scores + (numbers - total(numbers) / float(size)) * (size - 1.0) / float(size)


def normalised(counts: Tensor) -> Tensor:
    totals = total(counts)
    return counts / (totals <= 0.0).choose(1.0, totals)


def softmax(scores: Tensor, priors: Any = 1.0) -> Tensor:
    return normalised((scores - scores.reduced("Max")).op("Exp") * priors)


def one_hot(positions: Tensor, width: int) -> Tensor:
    """Turn a column of positions into rows that hold 1 there, and 0 elsewhere."""
    return positions.equals(np.arange(width)).doubles()


def for_each_row(cells: Tensor, row: Any) -> Tensor:
    """Repeat a constant row for each row of the cells."""
    return cells.graph.op("Expand", row, cells.graph.joined([cells.op("Shape", end=1), [1]], axis=0))


def positions_up_to(end: Tensor) -> Tensor:
    return end.graph.op("Range", 0, end, 1)


def filled(cells: Tensor, value: Any = 0.0) -> Tensor:
    return cells.is_missing().choose(value, cells)


def entries(positions: Tensor, tables: Sequence[np.ndarray]) -> Tensor:
    """Look up each column of positions in its table. An empty table gives an entry that means nothing."""
    starts, joined = np.cumsum([0, *map(len, tables)])[:-1], np.concatenate(tables)
    return (positions + starts).look_up(np.concatenate([joined, np.zeros((1, *joined.shape[1:]), joined.dtype)]))


def count_below(cells: Tensor, cuts: Sequence[np.ndarray]) -> Tensor:
    """Count, by bisection, how many of its column's ascending cuts are below each cell. A missing cell gets 0."""
    steps = max(1, max(map(len, cuts)).bit_length())
    padded = np.full((len(cuts), 2**steps), np.inf)
    for row, of_column in zip(padded, cuts, strict=True):
        row[: len(of_column)] = of_column
    table, starts = cells.graph.constant(padded.ravel()), np.arange(len(cuts)) * 2**steps
    places = cells.graph.constant(starts)
    for power in reversed(range(steps)):
        places += (table.take(places + (2**power - 1)) < cells).integers() * 2**power
    return places - starts


def in_blocks(cells: Tensor, answer: Callable[[Tensor], Tensor], block_share: Any) -> Tensor:
    """Answer a block of rows at a time, to bound the memory. A row fills `block_share` of a block, at most 1."""
    graph = cells.graph
    fill = graph.op("Expand", block_share, cells.op("Shape", end=1)).op("CumSum", 0, exclusive=1)

    def step(turn: Tensor, start: Tensor, answers: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        end = (fill < (turn + 1).doubles()).integers().reduced("Sum", 0, keep=False)
        block = cells.op("Slice", start.with_axis(0), end.with_axis(0), [0])
        return end < cells.length(), end, answers.op("SequenceInsert", answer(block))

    state = [(0, tensor_type(INTEGER, 0)), (graph.op("SequenceEmpty", dtype=DOUBLE), sequence_type(DOUBLE, 2))]
    return graph.loop(step, state)[1].op("ConcatFromSequence", axis=0)


def share_for(width: int) -> float:
    """Return the `block_share` of a row that needs this many numbers at once."""
    return min(1.0, max(width, 1) / _CELLS_AT_ONCE)


def label_cuts(count: int) -> np.ndarray:
    """Return the cuts with which `count_below` gives each label its own position."""
    return np.arange(count - 1.0)


def by_kind(parts: Sequence[Any], compute: Callable[[list[Any]], Tensor]) -> Tensor:
    """Return a column for each part, in their order. `compute` gives the columns of all parts of one type."""
    places = defaultdict(list)
    for place, part in enumerate(parts):
        places[type(part)].append(place)
    groups = [compute([parts[place] for place in of_type]) for of_type in places.values()]
    if len(groups) == 1:
        return groups[0]
    return groups[0].graph.joined(groups).columns(np.argsort(np.concatenate(list(places.values()))))
