"""The shape `Neighbours` in ONNX. Rows go one at a time, since each widens the ranges for those after it."""

import numpy as np

from wekabridge.exporters.onnx.arithmetic import Answers, for_each_row, one_hot, total
from wekabridge.exporters.onnx.graph import DOUBLE, Tensor, tensor_type
from wekabridge.models.neighbours import Neighbours


def neighbours(model: Neighbours, cells: Tensor, answers: Answers) -> Tensor:
    graph, width = cells.graph, max(len(model.labels), 1)
    if not len(model.attributes):
        everyone = np.arange(len(model.targets))
        return for_each_row(cells, model.votes(1, np.zeros_like(everyone), everyone, np.zeros(len(everyone))))
    measured = cells.columns(model.attributes)

    def step(turn: Tensor, lows: Tensor, highs: Tensor) -> list[Tensor | bool]:
        row = measured.take(turn).with_axis(1)
        lows, highs = (row < lows).choose(row, lows), (row > highs).choose(row, highs)
        return [True, lows, highs, _votes(model, _squared_distances(model, row, lows, highs))]

    state = [(ends[:, None], tensor_type(DOUBLE, 2)) for ends in (model.lows, model.highs)]
    found = graph.loop(step, state, cells.length(), collected=[tensor_type(DOUBLE, 1)])[-1]
    return found.op("Reshape", graph.joined([cells.op("Shape", end=1), [width]], axis=0), allowzero=1)


def _squared_distances(model: Neighbours, row: Tensor, lows: Tensor, highs: Tensor) -> Tensor:
    """Return the squared distances that `Distances` defines. Here attributes run down, and training rows across."""
    graph = row.graph
    is_nominal = np.array([[model.header.attributes[at].kind == "nominal"] for at in model.attributes])
    training = graph.constant(model.cells.T)
    top, bottom = highs, lows
    if model.is_scaled:
        has_width = highs > lows
        shifts = graph.op("Where", is_nominal, 0.0, has_width.choose(lows, 0.0))
        widths = graph.op("Where", is_nominal, 1.0, has_width.choose(highs - lows, np.inf))
        row, training = (row - shifts) / widths, (training - shifts) / widths
        top, bottom = graph.constant(1.0), graph.constant(0.0)

    differences = row - training
    known = row.is_missing().choose(training, row)
    to_missing = known.is_missing().choose(top - bottom, (top - known).op("Max", known - bottom))
    differences = differences.is_missing().choose(to_missing, differences)
    squares = differences * differences
    if is_nominal.any():
        squares = graph.op("Where", is_nominal, (~row.equals(training)).doubles(), squares)
    return total(squares, axis=0).take(0)


def _votes(model: Neighbours, squares: Tensor) -> Tensor:
    """Return what `Neighbours.votes` does for one row. The votes are added from near to far."""
    graph, classes = squares.graph, len(model.labels)
    last = graph.ops("TopK", [squares, [min(model.k, len(model.targets))]], 2, largest=0)[0].take(-1)
    count = (squares <= last).integers().reduced("Sum", 0)
    squares, nearest = graph.ops("TopK", [squares, count], 2, largest=0)

    votes = nearest.look_up(model.weights.astype(float))
    if model.weighting != "equal":
        roots = squares.op("Sqrt")
        distances = (roots * roots / float(max(model.attribute_count, 1))).op("Sqrt")
        votes *= (distances + 0.001).op("Reciprocal") if model.weighting == "inverse" else 1.0 - distances
    votes, targets = votes.with_axis(1), nearest.look_up(model.targets.astype(float)).with_axis(1)
    terms = (one_hot(targets.integers(), classes) if classes else targets) * votes

    start, whole = model.starts
    sums = total(graph.joined([np.full((1, max(classes, 1)), start), terms], axis=0), axis=0)
    everything = total(graph.joined([[[whole]], votes], axis=0), axis=0)
    return (sums / (everything > 0.0).choose(everything, 1.0)).take(0)
