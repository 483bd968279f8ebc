"""What the readers of saved trees share: the walk over their objects."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

import numpy as np

from wekabridge.data.header import Header
from wekabridge.legacy.packed_trees import PackedTree
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.trees.description import Node, linked_nodes
from wekabridge.models.trees.nodes import BELOW, EACH

C45_TOLERANCE = 0.999999e-6


class Place(NamedTuple):
    item: JavaObject
    parent: Any
    """None at the root."""
    branch: int


Branches = Iterable[tuple[JavaObject, float]]
"""Each child's object and share."""


def walked(root: JavaObject, read_node: Callable[[Place], tuple[Node, Branches]]) -> list[Node]:
    """Return the nodes of a saved tree, level by level. A node's "share" overrules the one that its parent gives it."""
    waiting, seen = [(Place(root, None, 0), 1.0)], set()
    nodes: list[Node] = []
    for place, share in waiting:
        if place.item in seen:
            raise ValueError("a node has two parents")
        seen.add(place.item)
        node, branches = read_node(place)
        node.setdefault("share", share)
        if branches:
            first = len(waiting)
            for number, (child, part) in enumerate(branches):
                waiting.append((Place(child, place.item, number), part))
            node["children"] = range(first, len(waiting))
        nodes.append(node)
    return nodes


class ObjectTree:
    """The objects of a RandomTree or a REPTree, with the methods of a `PackedTree`."""

    def __init__(self, root: JavaObject) -> None:
        self.items: list[JavaObject] = []
        self.branches = np.array([len(node.get("children", ())) for node in walked(root, self._listed)])

    def _listed(self, place: Place) -> tuple[Node, Branches]:
        self.items.append(place.item)
        return {}, [(child, 0) for child in place.item.m_Successors] if place.item.m_Attribute >= 0 else ()

    def numbers(self, name: str) -> np.ndarray:
        return np.array([getattr(item, name) for item in self.items])

    def lengths(self, name: str) -> np.ndarray:
        return np.array([-1 if (cells := getattr(item, name)) is None else len(cells) for item in self.items])

    def cells(self, name: str, nodes: np.ndarray) -> np.ndarray:
        return np.concatenate([np.zeros(0), *(self.items[node].fields[name] for node in nodes.tolist())])


SavedTree = ObjectTree | PackedTree


def saved_tree(root: JavaObject | PackedTree) -> SavedTree:
    return root if isinstance(root, PackedTree) else ObjectTree(root)


def tested_nodes(tree: SavedTree, header: Header) -> np.ndarray:
    """Return the nodes of a RandomTree or a REPTree, with their tests and shares."""
    nodes, attributes, inner = linked_nodes(tree.branches), tree.numbers("m_Attribute"), np.flatnonzero(tree.branches)
    if (attributes[inner] < 0).any() or (tree.lengths("m_Prop") != tree.branches)[inner].any():
        raise ValueError("wrong branches")
    is_nominal = np.array([attribute.kind == "nominal" for attribute in header.attributes])
    nodes["attribute"][inner] = attributes[inner]
    nodes["test"][inner] = np.where(is_nominal[attributes[inner]], EACH, BELOW)
    nodes["threshold"][inner] = tree.numbers("m_SplitPoint")[inner]
    nodes["share"] = np.append(1.0, tree.cells("m_Prop", inner))
    return nodes


def dead_ends(tree: SavedTree, header: Header) -> np.ndarray:
    """Return the nodes that test an attribute with no labels. They have no branch, and WEKA answers 0 there."""
    attributes = tree.numbers("m_Attribute")
    nodes = np.flatnonzero((attributes >= 0) & (tree.branches == 0))
    if any(header.attributes[at].kind != "nominal" or header.attributes[at].labels for at in attributes[nodes]):
        raise ValueError("wrong branches")
    return nodes


def table_of_field(tree: SavedTree, name: str, nodes: np.ndarray, size: int) -> np.ndarray:
    """Return a row for each of these nodes, which is NaN if it has no such array."""
    lengths, table = tree.lengths(name)[nodes], np.full((len(nodes), size), np.nan)
    has_array = lengths >= 0
    if (lengths[has_array] != size).any():
        raise ValueError("it has another number of classes")
    table[has_array] = tree.cells(name, nodes[has_array]).reshape(-1, size)
    return table


def leaves_of(tree: SavedTree, name: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the leaves that have this array, and those that lack it since no training row reached them."""
    leaves = np.flatnonzero(tree.numbers("m_Attribute") < 0)
    is_empty = tree.lengths(name)[leaves] < 0
    return leaves[~is_empty], leaves[is_empty]


def parents_of(tree: SavedTree, nodes: np.ndarray) -> np.ndarray:
    if 0 in nodes:
        raise ValueError("its root is empty")
    return np.arange(len(tree.branches)).repeat(tree.branches)[nodes - 1]


def c45_split(split: JavaObject, header: Header) -> Node:
    """Return the test of a node in J48, NBTree, LMT or PART."""
    attribute = header.attributes[split.m_attIndex]
    test = "<="
    if attribute.kind == "nominal":
        test = "=" if split.short_name == "BinC45Split" else "each"
    if split.m_numSubsets != (len(attribute.labels) if test == "each" else 2):
        raise ValueError("wrong branches")
    return {"attribute": split.m_attIndex, "test": test, "threshold": split.m_splitPoint}


def c45_test(item: JavaObject, header: Header) -> tuple[Node, Branches]:
    """Return an inner node of J48 or NBTree."""
    split = item.m_localModel.get("m_c45S", item.m_localModel)
    bags = split.m_distribution
    shares = [0 if son.m_isEmpty else bag / bags.totaL for son, bag in zip(item.m_sons, bags.m_perBag, strict=True)]
    return c45_split(split, header), zip(item.m_sons, shares, strict=True)


def c45_tolerance(learner: JavaObject) -> float:
    """Return how far above a threshold a value still goes left.

    Up to WEKA 3.6, where Classifier is a class and not an interface, a value just above a threshold goes left.
    """
    return C45_TOLERANCE if learner.is_a("weka.classifiers.Classifier") else 0.0
