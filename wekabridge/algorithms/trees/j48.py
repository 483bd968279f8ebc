"""J48, which is Quinlan's C4.5."""

from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.algorithms.trees.saved_nodes import Branches, Place, c45_test, c45_tolerance, walked
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.model import Model
from wekabridge.models.trees.description import Node
from wekabridge.models.trees.error_estimate import z_of
from wekabridge.models.trees.nodes import EPSILON
from wekabridge.models.trees.tree import Tree

OPTIONS = (
    Option("-C", "confidence_factor", 0.25),
    Option("-M", "min_num_obj", 2),
    Option("-U", "unpruned", False),
    Option("-S", "subtree_raising", True),
    Option("-O", "collapse_tree", True),
    Option("-A", "use_laplace", False),
    Option("-B", "binary_splits", False),
    Option("-J", "use_mdl_correction", True),
)


def check(settings: Settings) -> None:
    confidence = np.float32(settings["confidence_factor"])  # as WEKA keeps it
    require(0 < confidence < 1, "J48's confidence_factor (-C) lies between 0 and 1")
    require(settings["min_num_obj"] >= 0, "J48's min_num_obj (-M) is a whole number from 0 up")
    if settings["unpruned"]:
        require(confidence == 0.25, "An unpruned J48 (-U) has no use for a confidence_factor (-C)")
        require(settings["subtree_raising"], "An unpruned J48 (-U) has no subtree_raising to turn off (-S)")


def fit(
    data: Encoded,
    *,
    confidence_factor: float,
    min_num_obj: int,
    unpruned: bool,
    subtree_raising: bool,
    collapse_tree: bool,
    use_laplace: bool,
    binary_splits: bool,
    use_mdl_correction: bool,
) -> Tree:
    from wekabridge.algorithms.kernels.branches import compacted
    from wekabridge.algorithms.kernels.j48 import grow_and_prune
    from wekabridge.algorithms.kernels.j48_splits import candidates_for
    from wekabridge.algorithms.kernels.table import known_rows, small_table_of
    from wekabridge.algorithms.kernels.whole_splits import can_count

    table, confidence = small_table_of(data), float(np.float32(confidence_factor))
    rows, weights = known_rows(table, data)
    is_counted = table.is_whole and bool(
        (weights > 0).all() and can_count(table.class_count, len(data.weights), weights.sum())
    )
    options = min_num_obj, binary_splits, use_mdl_correction, is_counted
    pruning = collapse_tree, not unpruned, subtree_raising
    candidates = candidates_for(table, data)
    grown = grow_and_prune(table, rows, weights, options, candidates, pruning, confidence, z_of(confidence))
    nodes, counts, parents = compacted(*grown)
    totals = nodes["total"]
    is_empty = totals < EPSILON
    sources = np.where(is_empty, parents, np.arange(len(nodes)))
    with np.errstate(divide="ignore", invalid="ignore"):
        nodes["share"][1:] = np.where(is_empty, 0, nodes["share"] / totals[parents])[1:]
        laplace = 1 if use_laplace else 0
        probabilities = (counts[sources] + laplace) / (totals[sources, None] + laplace * table.class_count)
    return Tree(
        data.header, "J48", nodes, counts, np.nan_to_num(probabilities), is_pruned=not unpruned, is_binary=binary_splits
    )


def read(saved: JavaObject, header: Header) -> Tree:
    def read_node(place: Place) -> tuple[Node, Branches]:
        if not place.item.m_isLeaf:
            return c45_test(place.item, header)
        leaf = place.item.m_localModel.m_distribution
        counts, total = leaf.m_perClass, leaf.totaL
        if place.item.m_isEmpty and place.parent is not None:
            above = place.parent.m_localModel.m_distribution
            counts, total = above.m_perClassPerBag[place.branch], above.m_perBag[place.branch]
            if total <= EPSILON:
                counts, total = above.m_perClass, above.totaL
        if saved.m_useLaplace:
            counts, total = counts + 1, total + len(counts)
        probabilities = counts / total if abs(total) >= EPSILON else 0 * counts
        return {"weight": leaf.totaL, "counts": leaf.m_perClass, "probabilities": probabilities}, ()

    facts = {"is_pruned": not saved.m_unpruned, "is_binary": saved.m_binarySplits, "tolerance": c45_tolerance(saved)}
    return Tree.of_nodes("J48", header, walked(saved.m_root, read_node), **facts)


def unsmoothed(tree: Model) -> Model:
    """Return the tree without Laplace's correction (-A), which can change the label of a row that lacks a value."""
    assert isinstance(tree, Tree)
    totals, branches = tree.nodes["total"], tree.nodes["branches"]
    parents = np.append(0, np.arange(len(branches)).repeat(branches))
    sources = np.where(totals < EPSILON, parents, np.arange(len(branches)))
    plain = tree.counts[sources] / np.maximum(totals[sources, None], EPSILON)
    is_plain = np.allclose(plain[branches == 0], tree.probabilities[branches == 0], rtol=1e-12, atol=0)
    return tree if is_plain else replace(tree, probabilities=plain)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    _ = settings["binary_splits"], settings["subtree_raising"]  # scikit-learn's trees are always as -B and -S ask
    learner = steps.decision_tree(header, "J48", steps.criterion(header), steps.leaf_size(settings["min_num_obj"]))
    if not settings["unpruned"]:
        learner = PipelineStep(
            "learner",
            bundled("pruning.PrunedTree"),
            "J48",
            (
                Setting("tree", learner, "the tree before it is pruned"),
                Setting("estimate", "pessimistic", "C4.5 prunes by an upper limit on each leaf's errors"),
                Setting("confidence", settings["confidence_factor"], f"-C {settings['confidence_factor']:g}"),
            ),
        )
    method = "Splits are chosen by gain, not by gain ratio, and no subtree is raised."
    return Equivalent((steps.TREE_INDICATORS, learner), (method, *steps.tree_differences(header)))


ALGORITHM = Algorithm(
    "weka.classifiers.trees.J48",
    "C4.5 decision tree",
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
    label_margin=EPSILON,
    labeller=unsmoothed,
    equivalent=equivalent,
    reference="Quinlan, J. R. (1993). C4.5: Programs for Machine Learning. Morgan Kaufmann.",
    unpruned="-U",
    pruning_options={"-C": 1, "-N": 1, "-Q": 1, "-R": 0, "-S": 0},
)
