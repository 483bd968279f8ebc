"""The shape `Bayes` as terms."""

import math
from collections.abc import Callable
from functools import reduce
from operator import and_
from typing import Any

import numpy as np

from wekabridge.exporters.exporter import entry_for
from wekabridge.exporters.python.runtime import ERF_BELOW_1, ERFC_BELOW_8, ERFC_FROM_8, FARTHEST, times_ratio
from wekabridge.exporters.sql.query import Query, exponential
from wekabridge.exporters.sql.term import Term, call, case, looked_up, term
from wekabridge.models.bayes import TINY, Bayes, Conditional, Counts, Normal

_IMPOSSIBLE = -1e6
"""Stands for the logarithm of 0."""


def bayes_answers(query: Query, model: Bayes, row: list[Term]) -> list[Term]:
    priors = model.class_counts / model.total
    if model.tables:
        return _of_network(query, model, priors, row)
    products, least = [term(prior) for prior in priors], priors.max()
    for factor, power in zip(model.factors, model.powers or (1,) * len(model.factors), strict=True):
        cell = row[factor.attribute]
        likelihoods, lowest = entry_for(factor, FACTORS, "SQL")(query, factor, cell, power)
        least *= lowest
        pairs = zip(products, likelihoods, strict=True)
        if least >= TINY:  # no product can be small enough yet to be scaled up
            products = [query.bounded(product * likelihood) for product, likelihood in pairs]
            continue
        products = [query.stored(_product(query.stored(a), query.stored(b))) for a, b in pairs]
        scale = case([(reduce(and_, (product < TINY for product in products)), 1e75)], 1)
        if len(products) > 8:
            scale = query.stored(scale)
        products = [product * scale for product in products]
        least = TINY
    return query.normalised(products)


def _product(first: Term, second: Term) -> Term:
    """Multiply, with 0 for a product that would underflow, which PostgreSQL takes for an error."""
    return case([(first * 1e100 * second < 5e-224, 0)], first * second)


def _counted(query: Query, factor: Counts, cell: Term, power: float) -> tuple[list[Term], float]:
    """Return each class's factor, and the least that it can be."""
    table = np.maximum(TINY, (factor.counts / factor.totals) ** power)
    if len(factor.cuts):
        cell = query.stored(binned(cell, factor.cuts))
    elif len(table) == 1:
        cell = cell * 0
    return [looked_up(cell, column, 1) for column in table.T], table.min(initial=1)


def binned(cell: Term, cuts: np.ndarray) -> Term:
    return case([(cell.is_missing(), math.nan), *((cell <= cut, at) for at, cut in enumerate(cuts))], len(cuts))


def _normal(query: Query, factor: Normal, cell: Term, power: float) -> tuple[list[Term], float]:
    steps = query.stored(cell / factor.precision)
    below = query.stored(call("FLOOR", steps))
    even = call("FLOOR", (below + 1) / 2) * 2
    rounded = query.stored(
        case([(steps - below < 0.5, below), (steps - below > 0.5, below + 1)], even) * factor.precision
    )
    likelihoods = []
    for mean, deviation in zip(factor.means, factor.deviations, strict=True):
        ends = ((rounded - mean + half) / deviation for half in (factor.precision / 2, -factor.precision / 2))
        upper, lower = (_cumulative(query, query.stored(end)) for end in ends)
        mass = (upper - lower) / factor.divisor
        if power != 1:
            mass = call("POWER", call("ABS", mass), power)
        likelihoods.append(case([(cell.is_missing(), 1), (mass > TINY, mass)], TINY))
    return likelihoods, TINY


def _cumulative(query: Query, z: Term) -> Term:
    """Return the normal distribution function, which SQL lacks, step by step as in the Python export."""
    x = query.stored(z * math.sqrt(0.5))
    size = query.stored(case([(call("ABS", x) < FARTHEST, call("ABS", x))], FARTHEST))
    middle = times_ratio(x, query.stored(size * size), ERF_BELOW_1) * 0.5 + 0.5
    falling = query.stored(exponential(size * size * -1))
    near, far = (times_ratio(falling, size, polynomials) for polynomials in (ERFC_BELOW_8, ERFC_FROM_8))
    tail = query.stored(case([(size < 8, near)], far) * 0.5)
    return query.stored(case([(size < 1, middle), (z > 0, term(1) - tail)], tail))


def _of_network(query: Query, model: Bayes, priors: np.ndarray, row: list[Term]) -> list[Term]:
    scores = [term(score) for score in _logarithms(priors)]
    for table in model.tables:
        entry, logarithms = _entry(query, table, row), _logarithms(table.probabilities).reshape(-1, len(priors))
        scores = [
            query.bounded(score + looked_up(entry, column)) for score, column in zip(scores, logarithms.T, strict=True)
        ]
    is_possible = query.extreme(scores, Term.__ge__) > _IMPOSSIBLE
    return [query.stored(case([(is_possible, answer)], 0)) for answer in query.softmax(scores)]


def _entry(query: Query, table: Conditional, row: list[Term]) -> Term:
    entry = term(0)
    for attribute, size in zip(table.attributes, table.probabilities.shape, strict=False):
        entry = query.bounded(entry * size + row[attribute])
    return query.stored(entry)


def _logarithms(probabilities: np.ndarray) -> np.ndarray:
    with np.errstate(divide="ignore"):
        return np.maximum(np.log(probabilities), _IMPOSSIBLE)


FACTORS: dict[type, Callable[[Query, Any, Term, float], tuple[list[Term], float]]] = {Counts: _counted, Normal: _normal}
