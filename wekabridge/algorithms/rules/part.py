"""PART: Frank and Witten's rules, each the best leaf of a partial C4.5 tree."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.trees.saved_nodes import c45_split, c45_tolerance
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import MAX_DEPTH, JavaObject, items_of
from wekabridge.models.condition import Condition
from wekabridge.models.rule_list import RuleList
from wekabridge.models.trees.nodes import EPSILON


def read(saved: JavaObject, header: Header) -> RuleList:
    rules = [_best_path(tree, header) for tree in items_of(saved.m_root.theRules)]
    conditions, size = tuple(path for path, _ in rules), len(header.labels)
    counts = np.array([leaf.m_perClass for _, leaf in rules], float).reshape(len(rules), size)
    answers = counts / np.array([leaf.totaL or 1 for _, leaf in rules]).reshape(-1, 1)
    return RuleList(header, "PART", conditions, answers, np.zeros(size), counts, c45_tolerance(saved))


def _best_path(node: JavaObject, header: Header) -> tuple[tuple[Condition, ...], JavaObject]:
    """Return the conditions that lead to the chosen leaf, and its distribution."""
    conditions: list[Condition] = []
    while not node.m_isLeaf:
        if len(conditions) > MAX_DEPTH:
            raise ValueError("a rule has no end")
        conditions.append(_condition(node.m_localModel, node.indeX, header))
        node = node.m_sons[node.indeX]
    return tuple(conditions), node.m_localModel.m_distribution


def _condition(split: JavaObject, branch: int, header: Header) -> Condition:
    test, attribute = c45_split(split, header)["test"], split.m_attIndex
    share = float(split.m_distribution.m_perBag[branch] / split.m_distribution.totaL)
    if test == "<=":
        return Condition(attribute, ">" if branch else "<=", split.m_splitPoint, share)
    if test == "each":
        return Condition(attribute, "in", (branch,), share)
    labels = range(len(header.attributes[attribute].labels))
    return Condition(attribute, "in", tuple(at for at in labels if (at != split.m_splitPoint) == branch), share)


ALGORITHM = Algorithm(
    "weka.classifiers.rules.PART",
    "Rule list from partial C4.5 trees",
    read=read,
    label_margin=EPSILON,
    reference="Frank, E. and Witten, I. H. (1998). Generating accurate rule sets without global optimization. "
    "Fifteenth International Conference on Machine Learning, 144-151.",
    unpruned="-U",
    pruning_options={"-C": 1, "-N": 1, "-Q": 1, "-R": 0, "-S": 0},
)
