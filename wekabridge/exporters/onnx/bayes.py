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
from wekabridge.exporters.onnx.graph import BOOLEAN, DOUBLE, INTEGER, Tensor, tensor_type
from wekabridge.exporters.python.runtime import ERF_BELOW_1, ERFC_BELOW_8, ERFC_FROM_8, FARTHEST, times_ratio
from wekabridge.models.bayes import TINY, Bayes, Counts, KernelDensity, Normal


def bayes(model: Bayes, cells: Tensor, answers: Answers) -> Tensor:
    if model.tables:
        return _network(model, cells)
    if not model.factors:
        return normalised(for_each_row(cells, model.class_counts / model.total))
    return in_blocks(cells, partial(_naive, model), share_for(len(model.factors) * len(model.labels)))


def _naive(model: Bayes, cells: Tensor) -> Tensor:
    def compute(factors: list[Any]) -> Tensor:
        known = filled(cells.columns([factor.attribute for factor in factors]))
        return entry_for(factors[0], _FACTORS, "ONNX")(factors, known, model.header)

    likelihoods = by_kind(model.factors, compute)
    if model.powers:
        likelihoods = likelihoods.op("Pow", np.array(model.powers, float)[:, None])
    likelihoods = likelihoods.op("Max", TINY)
    is_missing = cells.columns([[factor.attribute] for factor in model.factors]).is_missing()

    def step(factor: Tensor, products: Tensor) -> tuple[bool, Tensor]:
        onward = products * likelihoods.columns(factor)
        onward *= (onward.reduced("Max") < TINY).choose(1e75, 1.0)
        return True, is_missing.columns(factor).choose(products, onward)

    priors = for_each_row(cells, model.class_counts / model.total)
    return normalised(cells.graph.loop(step, [(priors, tensor_type(DOUBLE, 2))], len(model.factors))[0])


def _counts(factors: list[Counts], cells: Tensor, header: Header) -> Tensor:
    cuts = [label_cuts(len(f.counts)) if header.attributes[f.attribute].kind == "nominal" else f.cuts for f in factors]
    return entries(count_below(cells, cuts), [factor.counts / factor.totals for factor in factors])


def _rounded(cells: Tensor, precisions: Any) -> Tensor:
    return (cells / precisions).op("Round") * precisions


def _normal(factors: list[Normal], cells: Tensor, header: Header) -> Tensor:
    precisions = np.array([[factor.precision] for factor in factors], float)
    rounded = _rounded(cells.with_axis(2), precisions)
    masses = _mass(
        rounded - np.array([f.means for f in factors]), precisions, np.array([f.deviations for f in factors])
    )
    return masses / np.array([[factor.divisor] for factor in factors], float)


def _kernel_density(factors: list[KernelDensity], cells: Tensor, header: Header) -> Tensor:
    """Return the likelihoods. Each pair of a factor and a class is a column, and all sum their centres together."""
    graph, classes = cells.graph, len(header.labels)
    steps = [float(factor.precision) for factor in factors]
    cells = graph.op("Where", [factor.is_rounded for factor in factors], _rounded(cells, steps), cells)
    numbers = cells.columns(np.repeat(np.arange(len(factors)), classes))
    # A class with no centres is as one with a centre at 0, seen from the other side.
    sizes = np.array([len(of_class) for factor in factors for of_class in factor.centres])
    centres = [of_class if len(of_class) else np.zeros(1) for factor in factors for of_class in factor.centres]
    weights = [of_class if len(of_class) else np.ones(1) for factor in factors for of_class in factor.weights]
    totals = np.where(sizes > 0, np.concatenate([factor.totals for factor in factors]), 1.0)
    numbers *= np.where(sizes > 0, 1.0, -1.0)
    precisions = np.repeat(steps, classes)
    deviations = np.concatenate([factor.deviations for factor in factors])

    def is_centre(at: Tensor) -> Tensor:
        return (at >= 0) & (at < np.maximum(sizes, 1))

    def step(direction: int, _: Tensor, at: Tensor, is_going: Tensor, sums: Tensor, visited: Tensor) -> list[Tensor]:
        place = is_going.choose(at, 0)
        masses = _mass(entries(place, centres) - numbers, precisions, deviations)
        weight = is_going.choose(entries(place, weights), 0.0)
        sums, visited = sums + masses * weight, visited + weight
        is_enough = masses * (totals - visited) < sums * KernelDensity.TOLERANCE
        is_going = is_going & ~is_enough & is_centre(at + direction)
        return [is_going.op("Reshape", [-1]).any(), at + direction, is_going, sums, visited]

    starts = count_below(numbers, centres)
    sums = visited = for_each_row(cells, np.zeros(len(sizes)))
    for direction, first in ((1, starts), (-1, starts - 1)):
        state = (first, INTEGER), (is_centre(first), BOOLEAN), (sums, DOUBLE), (visited, DOUBLE)
        *_, sums, visited = graph.loop(
            partial(step, direction), [(value, tensor_type(kind, 2)) for value, kind in state]
        )
    divisors = np.where(sizes > 0, np.repeat([factor.divisor for factor in factors], classes), 1.0)
    return (sums / (totals * divisors)).columns(np.arange(len(sizes)).reshape(-1, classes))


_FACTORS: dict[type, Callable[[Any, Tensor, Header], Tensor]] = {
    Counts: _counts,
    Normal: _normal,
    KernelDensity: _kernel_density,
}


def _network(model: Bayes, cells: Tensor) -> Tensor:
    with np.errstate(divide="ignore"):  # without smoothing, a row can be impossible
        scores = for_each_row(cells, np.log(model.class_counts / model.total))
        for table in model.tables:
            logarithms = np.log(table.probabilities)
            if table.attributes:
                scores += cells.graph.op("GatherND", logarithms, filled(cells.columns(table.attributes)).integers())
            else:
                scores += logarithms
    return filled(softmax(scores))


def _mass(distance: Tensor, width: Any, deviation: Any) -> Tensor:
    """Return what `models.bayes.mass` does."""
    return cumulative((distance + width / 2) / deviation) - cumulative((distance - width / 2) / deviation)


def cumulative(deviates: Tensor) -> Tensor:
    """Return the standard normal distribution function as the Python export does. `Erf` takes no doubles."""
    x = deviates * np.sqrt(0.5)
    size = x.op("Abs").op("Min", FARTHEST)
    middle = times_ratio(x, x * x, ERF_BELOW_1) * 0.5 + 0.5
    near, far = (
        times_ratio((-size * size).op("Exp"), size, polynomials) for polynomials in (ERFC_BELOW_8, ERFC_FROM_8)
    )
    tail = (size < 8.0).choose(near, far) * 0.5
    return (size < 1.0).choose(middle, (deviates > 0.0).choose(1.0 - tail, tail))
