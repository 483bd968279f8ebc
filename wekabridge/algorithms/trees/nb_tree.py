"""NBTree: Kohavi's tree with naive Bayes in its leaves."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, Capabilities
from wekabridge.algorithms.bayes.naive_bayes import powers_of
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, bundled
from wekabridge.algorithms.settings import Settings
from wekabridge.algorithms.trees.saved_nodes import Branches, Place, c45_test, c45_tolerance, walked
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.bayes import Bayes, Counts
from wekabridge.models.sums import normalised
from wekabridge.models.trees.description import Node
from wekabridge.models.trees.nodes import EPSILON
from wekabridge.models.trees.tree import Tree


def fit(data: Encoded) -> Tree:
    from wekabridge.algorithms.kernels.branches import compacted
    from wekabridge.algorithms.kernels.nb_tree import grow, unpacked
    from wekabridge.algorithms.kernels.table import known_rows, table_of

    table, header = table_of(data), data.header
    *grown, packed = grow(table, np.require(data.dense(), float, ["C", "W"]), *known_rows(table, data))
    nodes, counts, parents = compacted(*grown)
    is_empty, is_leaf = nodes["total"] < EPSILON, nodes["branches"] == 0
    sources = np.where(is_empty, parents, np.arange(len(nodes)))
    starts, places = np.unique(nodes["table"][sources[is_leaf]], return_inverse=True)
    nodes["table"] = -1
    nodes["table"][is_leaf], nodes["share"][is_empty] = places, 0
    models = tuple(unpacked(packed[start:], header) for start in starts)
    return Tree(header, "NBTree", nodes, counts, normalised(counts[sources]), leaf_models=models, is_pruned=False)


def read(saved: JavaObject, header: Header) -> Tree:
    def read_node(place: Place) -> tuple[Node, Branches]:
        if not place.item.m_isLeaf:
            return c45_test(place.item, header)
        is_empty = place.item.m_isEmpty and place.parent is not None
        model = _leaf_model(place.parent.m_localModel.m_globalNB if is_empty else place.item.m_localModel, header)
        counts = model.class_counts - 1
        probabilities = counts / (counts.sum() or 1)
        return {"model": model, "counts": 0 * counts if is_empty else counts, "probabilities": probabilities}, ()

    nodes = walked(saved.m_root, read_node)
    return Tree.of_nodes("NBTree", header, nodes, is_pruned=False, tolerance=c45_tolerance(saved))


def _leaf_model(leaf: JavaObject, header: Header) -> Bayes:
    factors = []
    for position, estimators in enumerate(leaf.m_nb.m_Distributions):
        attribute = position + (position >= header.class_index)
        cuts = leaf.m_disc.m_CutPoints[attribute]
        counts = np.array([estimator.m_Counts for estimator in estimators], float).T
        totals = np.array([estimator.m_SumOfCounts for estimator in estimators])
        factors.append(Counts(attribute, np.array(() if cuts is None else cuts, float), counts, totals))
    prior = leaf.m_nb.m_ClassDistribution
    return Bayes(header, prior.m_Counts.astype(float), prior.m_SumOfCounts, tuple(factors), powers_of(leaf.m_nb))


def equivalent(settings: Settings, header: Header) -> Equivalent:
    method = "Splits are chosen by entropy, not by naive Bayes accuracy, and bins are made once, not in each node."
    return Equivalent((PipelineStep("learner", bundled("binned.BayesTree"), "NBTree"),), (method, steps.OTHER_BINS))


ALGORITHM = Algorithm(
    "weka.classifiers.trees.NBTree",
    "Tree with naive Bayes in its leaves",
    capabilities=Capabilities(weights_behind_filter=False),
    fit=fit,
    read=read,
    label_margin=EPSILON,
    equivalent=equivalent,
    reference="Kohavi, R. (1996). Scaling up the accuracy of naive-Bayes classifiers: a decision-tree hybrid. "
    "Second International Conference on Knowledge Discovery and Data Mining, 202-207.",
    slowness=3,
)
