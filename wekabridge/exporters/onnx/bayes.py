"""The shape `Bayes` in ONNX. Factors of one kind are computed together, as rows by factors by classes."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from wekabridge.data.header import Header
from wekabridge.exporters.exporter import entry_for
from wekabridge.exporters.onnx.arithmetic import (
    Answers,
    by_kind,
    count_below,
    entries,
    filled,
    for_each_row,
    in_blocks,
    label_cuts,
    normalised,
    share_for,
    softmax,
)
from wekabridge.exporters.onnx.graph import BOOLEAN, DOUBLE, INTEGER, Value, tensor_type
from wekabridge.exporters.onnx.normal import mass
from wekabridge.models.bayes import TINY, Bayes, Counts, KernelDensity, Normal


def bayes(model: Bayes, cells: Value, answers: Answers) -> Value:
    if model.tables:
        return _network(model, cells)
    if not model.factors:
        return normalised(for_each_row(cells, model.class_counts / model.total))
    return in_blocks(cells, partial(_naive, model), share_for(len(model.factors) * len(model.labels)))


def _naive(model: Bayes, cells: Value) -> Value:
    def compute(factors: list[Any]) -> Value:
        own = filled(cells.columns([factor.attribute for factor in factors]))
        return entry_for(factors[0], _FACTORS, "ONNX")(factors, own, model.header)

    likelihoods = by_kind(model.factors, compute)
    if model.powers:
        likelihoods = likelihoods.op("Pow", np.array(model.powers, float)[:, None])
    likelihoods = likelihoods.op("Max", TINY)
    is_missing = cells.columns([[factor.attribute] for factor in model.factors]).is_missing()

    def step(factor: Value, products: Value) -> tuple[bool, Value]:
        onward = products * likelihoods.columns(factor)
        onward *= (onward.reduced("Max") < TINY).choose(1e75, 1.0)
        return True, is_missing.columns(factor).choose(products, onward)

    priors = for_each_row(cells, model.class_counts / model.total)
    return normalised(cells.graph.loop(step, [(priors, tensor_type(DOUBLE, 2))], len(model.factors))[0])


def _counts(factors: list[Counts], cells: Value, header: Header) -> Value:
    cuts = [label_cuts(len(f.counts)) if header.attributes[f.attribute].kind == "nominal" else f.cuts for f in factors]
    return entries(count_below(cells, cuts), [factor.counts / factor.totals for factor in factors])


def _rounded(cells: Value, precisions: Any) -> Value:
    return (cells / precisions).op("Round") * precisions


def _normal(factors: list[Normal], cells: Value, header: Header) -> Value:
    precisions = np.array([[factor.precision] for factor in factors], float)
    rounded = _rounded(cells.with_axis(2), precisions)
    masses = mass(rounded - np.array([f.means for f in factors]), precisions, np.array([f.deviations for f in factors]))
    return masses / np.array([[factor.divisor] for factor in factors], float)


def _kernel_density(factors: list[KernelDensity], cells: Value, header: Header) -> Value:
    """Each pair of a factor and a class is one column. All of them walk over their centres together."""
    graph, classes = cells.graph, len(header.labels)
    steps = [float(factor.precision) for factor in factors]
    cells = graph.op("Where", [factor.is_rounded for factor in factors], _rounded(cells, steps), cells)
    numbers = cells.columns(np.repeat(np.arange(len(factors)), classes))
    # A class with no centres is as one with a centre at 0, seen from the other side.
    sizes = np.array([len(own) for factor in factors for own in factor.centres])
    centres = [own if len(own) else np.zeros(1) for factor in factors for own in factor.centres]
    weights = [own if len(own) else np.ones(1) for factor in factors for own in factor.weights]
    totals = np.where(sizes > 0, np.concatenate([factor.totals for factor in factors]), 1.0)
    numbers *= np.where(sizes > 0, 1.0, -1.0)
    precisions = np.repeat(steps, classes)
    deviations = np.concatenate([factor.deviations for factor in factors])

    def is_centre(at: Value) -> Value:
        return (at >= 0) & (at < np.maximum(sizes, 1))

    def step(way: int, _: Value, at: Value, is_going: Value, sums: Value, visited: Value) -> list[Value]:
        place = is_going.choose(at, 0)
        masses = mass(entries(place, centres) - numbers, precisions, deviations)
        weight = is_going.choose(entries(place, weights), 0.0)
        sums, visited = sums + masses * weight, visited + weight
        is_enough = masses * (totals - visited) < sums * KernelDensity.TOLERANCE
        is_going = is_going & ~is_enough & is_centre(at + way)
        return [is_going.op("Reshape", [-1]).any(), at + way, is_going, sums, visited]

    starts = count_below(numbers, centres)
    sums = visited = for_each_row(cells, np.zeros(len(sizes)))
    for way, first in ((1, starts), (-1, starts - 1)):
        state = (first, INTEGER), (is_centre(first), BOOLEAN), (sums, DOUBLE), (visited, DOUBLE)
        *_, sums, visited = graph.loop(partial(step, way), [(value, tensor_type(kind, 2)) for value, kind in state])
    divisors = np.where(sizes > 0, np.repeat([factor.divisor for factor in factors], classes), 1.0)
    return (sums / (totals * divisors)).columns(np.arange(len(sizes)).reshape(-1, classes))


_FACTORS: dict[type, Callable[[Any, Value, Header], Value]] = {
    Counts: _counts,
    Normal: _normal,
    KernelDensity: _kernel_density,
}


def _network(model: Bayes, cells: Value) -> Value:
    with np.errstate(divide="ignore"):  # without smoothing, a row can be impossible
        scores = for_each_row(cells, np.log(model.class_counts / model.total))
        for table in model.tables:
            logarithms = np.log(table.probabilities)
            if table.attributes:
                scores += cells.graph.op("GatherND", logarithms, filled(cells.columns(table.attributes)).integers())
            else:
                scores += logarithms
    return filled(softmax(scores))
