"""RandomTree: an unpruned tree that tries a few random attributes at each node."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, Setting
from wekabridge.algorithms.inner_schemes import fallback_of, fitted_fallback
from wekabridge.algorithms.settings import Option, Settings
from wekabridge.algorithms.trees.saved_nodes import (
    dead_ends,
    leaves_of,
    parents_of,
    saved_tree,
    table_of_field,
    tested_nodes,
)
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.model import Model
from wekabridge.models.sums import normalised
from wekabridge.models.trees.description import completed_fields
from wekabridge.models.trees.tree import Tree

if TYPE_CHECKING:
    from wekabridge.algorithms.kernels.table import TrainingTable

_ANSWER = "m_ClassDistribution"

OPTIONS = (
    Option("-K", "k_value", 0),
    Option("-M", "min_num", 1.0),
    Option("-S", "seed", 1),
    Option("-depth", "max_depth", 0),
    Option("-V", "min_variance_prop", 0.001),
)


def fit(data: Encoded, *, seed: int, **limits: Any) -> Model:
    from wekabridge.algorithms.kernels.table import known_rows, small_table_of

    table = small_table_of(data)
    rows, weights = known_rows(table, data)
    return grower(data, table, weights.sum(), **limits)(rows, weights, seed)


def grower(
    data: Encoded,
    table: "TrainingTable",
    most_weight: float,
    *,
    k_value: int,
    min_num: float,
    min_variance_prop: float,
    max_depth: int,
) -> Callable[[np.ndarray, np.ndarray, int], Model]:
    """Return a function from rows of known class, their weights and a seed to their tree.

    A forest's trees share one.
    """
    from wekabridge.algorithms.kernels.random_tree import grow
    from wekabridge.algorithms.kernels.sampling import seeded_state
    from wekabridge.algorithms.kernels.sums import x_log_x_table
    from wekabridge.algorithms.kernels.table import for_one_thread
    from wekabridge.algorithms.kernels.whole_splits import can_count

    header, predictors = data.header, len(data.attributes) - 1
    tries = min(k_value, predictors) if k_value >= 1 else int(math.log(predictors or 1) / math.log(2)) + 1
    # A row that lacks no value is never divided, so a whole weight stays whole. One of 0 would not be counted.
    is_complete = ~data.has_missing_values(axis=1)
    fits = bool(table.class_count and can_count(table.class_count, len(table.classes), most_weight))
    countable = is_complete & (np.floor(data.weights) == data.weights) & (data.weights > 0) & fits
    if countable.any() and most_weight >= len(table.x_log_x):
        table = table._replace(x_log_x=x_log_x_table(int(most_weight) + 1))

    def grown(rows: np.ndarray, weights: np.ndarray, seed: int) -> Model:
        if not len(rows):
            raise LearnerError("RandomTree has no training row of known class. Give it some.")
        if not predictors:
            return fitted_fallback(replace(data.take(rows), weights=weights))
        limits, state = (tries, min_num, min_variance_prop, max_depth), seeded_state(data, rows, seed)
        nodes, counts, answers = grow(for_one_thread(table), rows, weights, state, limits, countable)
        return Tree(header, "RandomTree", nodes, counts, answers, is_pruned=False, max_depth=max(max_depth, 0))

    return grown


def read(saved: JavaObject, header: Header) -> Model:
    if fallback := fallback_of(saved, header):
        return fallback
    tree, size = saved_tree(saved.get("m_Tree", saved)), len(header.labels) or 1
    nodes, (reached, empty) = tested_nodes(tree, header), leaves_of(tree, _ANSWER)
    counts, probabilities = np.full((len(nodes), size), np.nan), np.full((len(nodes), size), np.nan)
    if header.labels:
        counts[reached] = table_of_field(tree, _ANSWER, reached, size)
    else:
        probabilities[reached] = table_of_field(tree, _ANSWER, reached, size)
    if not header.labels and not saved.m_NumFolds:
        # For numbers WEKA keeps the variance, then the weight. It does not renew them when it backfits (-N).
        counts[reached] = table_of_field(tree, "m_Distribution", reached, 2)[:, 1:]
    counts[empty], nodes["share"][empty] = 0, 0
    if len(empty) and not saved.m_AllowUnclassifiedInstances:
        above = table_of_field(tree, _ANSWER, parents_of(tree, empty), size)
        if header.labels and np.isnan(above).any():
            raise ValueError("an empty leaf has no answer")
        probabilities[empty] = normalised(above) if header.labels else above
    elif not header.labels:
        # In WEKA the lack of a number spreads to every row that lacks the tested value, whatever the share.
        nodes["share"][empty] = 1
    dead = dead_ends(tree, header)
    counts[dead] = probabilities[dead] = 0
    fields = completed_fields("RandomTree", header, nodes, counts, probabilities)
    return Tree(**fields, is_pruned=False, max_depth=saved.m_MaxDepth)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    chosen = steps.random_tree_settings(header, settings["k_value"], settings["min_num"], settings["max_depth"])
    if settings["k_value"] <= 0:
        root = Setting("max_features", "sqrt", "-K 0: WEKA tries log2(n) + 1 attributes, and this is near it")
        chosen = tuple(root if setting.name == root.name else setting for setting in chosen)
    learner = steps.decision_tree(header, "RandomTree", *chosen, steps.seed_setting(settings["seed"]))
    differences = steps.OTHER_RANDOM_NUMBERS, *steps.tree_differences(header)
    return Equivalent((steps.TREE_INDICATORS, learner), differences, is_random=True)


ALGORITHM = Algorithm(
    "weka.classifiers.trees.RandomTree",
    "Unpruned tree on random attributes",
    BOTH,
    options=OPTIONS,
    fit=fit,
    read=read,
    equivalent=equivalent,
)
