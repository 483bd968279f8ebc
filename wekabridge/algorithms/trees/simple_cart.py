"""SimpleCart: Breiman's CART, with binary splits and pruning by cost and complexity."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, Capabilities
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.settings import Option, Settings, require
from wekabridge.algorithms.trees.saved_nodes import Branches, Place, walked
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.sums import normalised
from wekabridge.models.trees.description import Node
from wekabridge.models.trees.tree import Tree

OPTIONS = (
    Option("-M", "min_num_obj", 2.0),
    Option("-N", "num_folds_pruning", 5),
    Option("-S", "seed", 1),
    Option("-U", "use_prune", True),
    Option("-A", "use_one_se", False),
    Option("-C", "size_per", 1.0, is_fixed=True),
)


def check(settings: Settings) -> None:
    if settings["use_prune"]:
        require(settings["num_folds_pruning"] >= 2, "SimpleCart's num_folds_pruning (-N) is at least 2")


def fit(
    data: Encoded, *, min_num_obj: float, num_folds_pruning: int, seed: int, use_prune: bool, use_one_se: bool
) -> Tree:
    from wekabridge.algorithms.kernels.branches import compacted
    from wekabridge.algorithms.kernels.cart import confused_labels, grow, pruned
    from wekabridge.algorithms.kernels.table import table_of

    table, confusions, rows = table_of(data), confused_labels(data.attributes), len(data.weights)
    if use_prune and rows <= num_folds_pruning:
        raise LearnerError(
            f"SimpleCart needs more rows than its {num_folds_pruning} folds, but n_samples={rows}. Give it more."
        )
    if use_prune:
        values = np.require(data.dense(), float, ["C", "W"])
        nodes, counts, sets = pruned(table, values, min_num_obj, confusions, num_folds_pruning, seed, use_one_se)
    else:
        nodes, counts, sets, _ = grow(table, np.arange(rows, dtype=np.int32), min_num_obj, confusions)
    nodes, counts, _ = compacted(nodes, counts)
    return Tree(data.header, "SimpleCart", nodes, counts, normalised(counts), sets, is_pruned=use_prune)


def read(saved: JavaObject, header: Header) -> Tree:
    def read_node(place: Place) -> tuple[Node, Branches]:
        item = place.item
        node: Node = {"counts": item.m_Distribution, "probabilities": item.m_ClassProbs}
        if item.m_isLeaf:
            return node, ()
        attribute = item.m_Attribute.m_Index
        node |= {"attribute": attribute, "test": "<", "threshold": item.m_SplitValue}
        if labels := header.attributes[attribute].labels:
            node |= _label_test(f"|{item.m_SplitString}|", labels)
        return node, zip(item.m_Successors, item.m_Props, strict=True)

    return Tree.of_nodes("SimpleCart", header, walked(saved, read_node), is_pruned=saved.m_Prune)


def _label_test(text: str, labels: tuple[str, ...]) -> Node:
    """Return wEKA keeps the set as text, such as (a)|(b), and looks for a label anywhere in it."""
    places = {position: text.find(f"|({label})|") for position, label in enumerate(labels)}
    listed = sorted((position for position, place in places.items() if place >= 0), key=places.__getitem__)
    return {"test": "in", "labels": listed, "also": [p for p, label in enumerate(labels) if f"({label})" in text]}


def equivalent(settings: Settings, header: Header) -> Equivalent:
    gini = Setting("criterion", "gini", "splits by the Gini index")
    learner = steps.decision_tree(header, "SimpleCart", gini, steps.leaf_size(settings["min_num_obj"]))
    folds, seed = settings["num_folds_pruning"], steps.seed_setting(settings["seed"])
    if not settings["use_prune"]:
        return Equivalent((steps.TREE_INDICATORS, learner), steps.tree_differences(header))
    pruned = PipelineStep(
        "learner",
        bundled("pruning.PrunedTree"),
        "SimpleCart",
        (
            Setting("tree", learner, "the tree before it is pruned"),
            Setting("estimate", "folds", "CART prunes by cross-validation"),
            Setting("folds", folds, f"-N {folds}"),
            seed,
        ),
    )
    differences = "The inner folds hold other rows.", *steps.tree_differences(header)
    return Equivalent((steps.TREE_INDICATORS, pruned), differences, is_random=True)


ALGORITHM = Algorithm(
    "weka.classifiers.trees.SimpleCart",
    "CART decision tree",
    options=OPTIONS,
    check=check,
    capabilities=Capabilities(("numeric", "nominal"), unknown_classes=False, weights=False),
    fit=fit,
    read=read,
    lends_answers=True,
    equivalent=equivalent,
    reference="Breiman, L., Friedman, J. H., Olshen, R. A. and Stone, C. J. (1984). Classification and Regression "
    "Trees. Wadsworth.",
    unpruned="-U",
)
