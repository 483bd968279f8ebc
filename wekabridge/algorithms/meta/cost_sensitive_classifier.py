"""CostSensitiveClassifier: costs that change the training weights or, with -M, the decisions."""

import math
from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, Capabilities, NotModelled
from wekabridge.algorithms.meta.base_learner import (
    check_as_base_learner,
    has_even_weights,
    random_of,
    sample_of,
)
from wekabridge.algorithms.registry import algorithm_named, model_of, native_learner_of
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, require
from wekabridge.algorithms.tallies import of_known_class, total, totals
from wekabridge.data.arff.cells import parse_number
from wekabridge.data.costs import read_cost_matrix
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError, UsageError
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.ensemble import CostSensitive
from wekabridge.models.filtered import Filtered
from wekabridge.models.model import Model
from wekabridge.models.trees.nodes import EPSILON
from wekabridge.models.trees.tree import Tree
from wekabridge.utils.text import quoted

OPTIONS = (
    Option("-M", "minimize_expected_cost", False),
    Option("-C", "cost_file", "", is_file=True),
    Option("-cost-matrix", "cost_matrix", ""),
    Option("-S", "seed", 1),
    Option("-W", "classifier", SchemeSpec("ZeroR"), is_last=True),
)


def _parsed_costs(text: str) -> np.ndarray:
    """Read a matrix such as `[0 1; 5 0]`, whose rows are the true classes."""
    inside = text.strip().removeprefix("[").removesuffix("]")
    rows = [[parse_number(word) for word in row.split()] for row in inside.split(";") if row.strip()]
    is_square = len(inside) == len(text.strip()) - 2 and {len(row) for row in rows} == {len(rows)}
    if not is_square or not all(cell is not None and math.isfinite(cell) for row in rows for cell in row):
        raise UsageError(f'{quoted(text)} is no square matrix of numbers. Write it as in -cost-matrix "[0 1; 5 0]".')
    return np.array(rows, float)


def _cost_weights(data: Encoded, costs: np.ndarray) -> np.ndarray:
    """Return the weights that stand for the costs in training.

    Each row counts in proportion to the sum of the costs of mistaking it. The total weight stays as it was.
    """
    if (np.abs(costs.diagonal()) >= EPSILON).any():
        costs = costs - costs.diagonal()
    if (costs < -EPSILON).any():
        raise LearnerError("A mistake costs less than the right answer, so weights cannot stand for it. Add -M.")
    classes, stakes = data.column(data.class_index).astype(int), totals(costs.T)
    sizes = np.bincount(classes, data.weights, len(costs))
    if not total(stakes * sizes) > 0:
        raise LearnerError("No mistake on these rows has a cost. Check the cost matrix.")
    return data.weights * (stakes * total(sizes) / total(stakes * sizes))[classes]


def check(settings: Settings) -> None:
    has_one = bool(settings["cost_file"]) != bool(settings["cost_matrix"])
    require(has_one, 'CostSensitiveClassifier takes either -cost-matrix "[0 1; 5 0]" or -C and a cost file')
    if settings["cost_matrix"]:
        _parsed_costs(settings["cost_matrix"])


def fit(
    data: Encoded, *, minimize_expected_cost: bool, cost_file: str, cost_matrix: str, seed: int, classifier: SchemeSpec
) -> Model:
    base, settings = native_learner_of(classifier)
    check_as_base_learner(classifier, data)
    labels, data = data.header.labels, of_known_class(data)
    costs = read_cost_matrix(cost_file, labels) if cost_file else _parsed_costs(cost_matrix)
    if len(costs) != len(labels):
        raise LearnerError(f"The cost matrix has {len(costs)} rows, but there are {len(labels)} classes. Match them.")
    if minimize_expected_cost:
        rows = data if base.capabilities.weights or has_even_weights(data) else sample_of(data, random_of(data, seed))
        return _cheapest(data.header, base.train(rows, settings), costs)
    rows = replace(data, weights=_cost_weights(data, costs))
    return base.train(rows if base.capabilities.weights else sample_of(rows, JavaRandom(seed)), settings)


def read(saved: JavaObject, header: Header) -> Model:
    model = model_of(saved.m_Classifier, header)
    if not saved.m_MinimizeExpectedCost:
        return model
    cells = saved.m_CostMatrix.m_matrix
    if not all(isinstance(cell, float) for row in cells for cell in row):
        raise NotModelled("A CostSensitiveClassifier whose costs are expressions runs only in Java.")
    return _cheapest(header, model, np.array(cells).reshape(len(header.labels), len(header.labels)))


def _cheapest(header: Header, model: Model, costs: np.ndarray) -> CostSensitive:
    """Return the model that decides for the class of least expected cost.

    WEKA writes its decision over the probabilities that it was given, which some learners still use.

    That changes a later row's answer if the row is divided among leaves, or if the decision does not lead to itself.
    """
    inner = model
    while isinstance(inner, Filtered | CostSensitive):
        inner = inner.model
    base = algorithm_named(getattr(inner, "kind", ""))
    if base and base.lends_answers:
        divides_rows = isinstance(inner, Tree) and (inner.nodes["share"] % 1 > 0).any()
        if divides_rows or (costs.argmin(axis=1) != np.arange(len(costs))).any():
            raise NotModelled(
                f"CostSensitiveClassifier -M around {base.name} runs only in Java, where it changes that model as it "
                "predicts."
            )
    return CostSensitive(header, model, costs)


ALGORITHM = Algorithm(
    "weka.classifiers.meta.CostSensitiveClassifier",
    "A learner that minds a cost matrix",
    capabilities=Capabilities(("numeric", "nominal", "date", "string")),
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
)
