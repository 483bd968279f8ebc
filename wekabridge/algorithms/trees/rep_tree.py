"""REPTree: a tree that is pruned on held-out rows."""

import math

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.inner_schemes import fallback_of, fitted_fallback
from wekabridge.algorithms.settings import Option, Settings, require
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
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.model import Model
from wekabridge.models.trees.description import completed_fields
from wekabridge.models.trees.tree import Tree

OPTIONS = (
    Option("-M", "min_num", 2.0),
    Option("-V", "min_variance_prop", 0.001),
    Option("-N", "num_folds", 3),
    Option("-S", "seed", 1),
    Option("-P", "no_pruning", False),
    Option("-L", "max_depth", -1),
    Option("-I", "initial_count", 0.0, is_fixed=True),
)


def check(settings: Settings) -> None:
    require(settings["num_folds"] >= 2, "REPTree's number of folds (-N) must be at least 2")


def fit(
    data: Encoded,
    *,
    min_num: float,
    min_variance_prop: float,
    num_folds: int,
    seed: int,
    no_pruning: bool,
    max_depth: int,
) -> Model:
    from wekabridge.algorithms.kernels.branches import tree_arrays
    from wekabridge.algorithms.kernels.rep_tree import grown, prune
    from wekabridge.algorithms.kernels.sampling import shuffle, stratified_order
    from wekabridge.algorithms.kernels.table import known_rows, table_of

    if len(data.attributes) == 1:
        return fitted_fallback(data)
    table, state = table_of(data), np.array([JavaRandom(seed).state])
    rows, weights = known_rows(table, data)
    if len(rows) < (least := 1 if no_pruning else num_folds):
        raise LearnerError(f"REPTree needs {least} training rows of known class, and has {len(rows)}. Give it more.")
    if table.class_count:
        order = stratified_order(table.classes, rows, state, num_folds)
    else:
        shuffle(order := np.arange(len(rows)), state)
    held_out, growing = np.split(order, [0 if no_pruning else math.ceil(len(rows) / num_folds)])
    if not no_pruning:
        shuffle(growing, state)
    arrays = grown(table, rows[growing], weights[growing], min_num, min_variance_prop, max_depth)
    if not no_pruning:
        prune(table, *arrays, rows[held_out], weights[held_out])
    nodes, counts, answers = tree_arrays(table, *arrays)
    return Tree(data.header, "REPTree", nodes, counts, answers, is_pruned=not no_pruning)


def read(saved: JavaObject, header: Header) -> Model:
    if fallback := fallback_of(saved, header):
        return fallback
    tree, size = saved_tree(saved.m_Tree), len(header.labels) or 1
    nodes, (reached, empty) = tested_nodes(tree, header), leaves_of(tree, "m_ClassProbs")
    counts, probabilities = np.full((len(nodes), size), np.nan), np.full((len(nodes), size), np.nan)
    probabilities[reached] = table_of_field(tree, "m_ClassProbs", reached, size)
    probabilities[empty] = table_of_field(tree, "m_ClassProbs", parents_of(tree, empty), size)
    counts[empty], nodes["share"][empty] = 0, 0
    # The rows that grew it and the rows that pruned it. For numbers WEKA keeps the variance, then the weight.
    counts[reached] = table_of_field(tree, "m_Distribution", reached, len(header.labels) or 2)[:, -size:]
    lengths = tree.lengths("m_HoldOutDist")
    held_out = reached[lengths[reached] >= 0]
    counts[held_out] += table_of_field(tree, "m_HoldOutDist", held_out, max(lengths.max(), size))[:, :size]
    dead = dead_ends(tree, header)
    counts[dead] = probabilities[dead] = 0
    return Tree(**completed_fields("REPTree", header, nodes, counts, probabilities), is_pruned=not saved.m_NoPruning)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    depth = settings["max_depth"]
    if depth == 0:
        steps.no_counterpart("REPTree", "The option -L 0")
    limit = Setting("max_depth", depth if depth > 0 else None, f"-L {depth}")
    tree = steps.decision_tree(header, "REPTree", steps.criterion(header), steps.leaf_size(settings["min_num"]), limit)
    folds, seed = settings["num_folds"], steps.seed_setting(settings["seed"])
    if settings["no_pruning"]:
        return Equivalent((steps.TREE_INDICATORS, tree), steps.tree_differences(header))
    pruned = PipelineStep(
        "learner",
        steps.for_task(header, bundled("reduced_error.ReducedError")),
        "REPTree",
        (
            Setting("tree", tree, "the tree before it is pruned"),
            Setting("folds", folds, f"-N {folds}: one of them is held out for pruning"),
            seed,
        ),
    )
    differences = steps.OTHER_RANDOM_NUMBERS, *steps.tree_differences(header)
    return Equivalent((steps.TREE_INDICATORS, pruned), differences, is_random=True)


ALGORITHM = Algorithm(
    "weka.classifiers.trees.REPTree",
    "Tree with reduced-error pruning",
    BOTH,
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
    equivalent=equivalent,
    unpruned="-P",
)
