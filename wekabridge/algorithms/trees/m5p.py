"""M5P: Quinlan's model tree, as Wang and Witten rebuilt it."""

import numpy as np

from wekabridge.algorithms.algorithm import NUMBERS, Algorithm
from wekabridge.algorithms.registry import transforms_of
from wekabridge.algorithms.trees.saved_nodes import Branches, Place, walked
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject, items_of
from wekabridge.models.filtered import with_filters
from wekabridge.models.linear import Linear
from wekabridge.models.model import Model
from wekabridge.models.trees.description import Node
from wekabridge.models.trees.tree import Tree


def read(saved: JavaObject, header: Header) -> Model:
    filters = saved.m_replaceMissing, saved.m_nominalToBinary, saved.m_removeUseless
    transforms = [transform for step in filters for transform in transforms_of(step)]
    inner = transforms[-1].header

    def read_node(place: Place) -> tuple[Node, Branches]:
        item = place.item
        if not item.m_isLeaf:
            test = {"attribute": item.m_splitAtt, "test": "<=", "threshold": item.m_splitValue}
            return test, [(item.m_left, 0), (item.m_right, 0)]
        # WEKA has already smoothed each leaf's model with those above it.
        weights, intercept = item.m_nodeModel.m_coefficients.astype(float), np.array([item.m_nodeModel.m_intercept])
        weights[inner.class_index] = 0
        answer = (
            {"model": Linear(inner, weights[:, None], intercept)} if weights.any() else {"probabilities": intercept}
        )
        return {"counts": [item.m_numInstances], **answer}, ()

    (rule,) = items_of(saved.m_ruleSet)
    tree = Tree.of_nodes("M5P", inner, walked(rule.m_topOfTree, read_node), is_pruned=not saved.m_useUnpruned)
    return with_filters(header, transforms, tree)


ALGORITHM = Algorithm(
    "weka.classifiers.trees.M5P",
    "Tree with linear models in its leaves",
    NUMBERS,
    read=read,
    reference="Quinlan, J. R. (1992). Learning with continuous classes. Fifth Australian Joint Conference on "
    "Artificial Intelligence, 343-348.",
    unpruned="-N",
)
