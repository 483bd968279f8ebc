"""LMT: Landwehr, Hall and Frank's logistic model tree.

Its leaves hold lines through one attribute, which LogitBoost has added up. SimpleLogistic is one such leaf.
"""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm, NotModelled
from wekabridge.algorithms.registry import transforms_of
from wekabridge.algorithms.trees.saved_nodes import C45_TOLERANCE, Branches, Place, c45_split, c45_tolerance, walked
from wekabridge.data.header import Header
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.linear import BoostedLines
from wekabridge.models.model import Model
from wekabridge.models.trees.description import Node
from wekabridge.models.trees.nodes import EPSILON
from wekabridge.models.trees.tree import Tree


def boosted_lines(booster: JavaObject, header: Header, first: list[list[JavaObject]] | None = None) -> BoostedLines:
    """Return the model of a saved LogisticBase. `first` holds each class's lines that are added before its own.

    Early releases keep a line for each round, and later ones the sum of the lines of each attribute.
    """
    by_class = booster.m_regressions
    if any(line is not None and line.class_name.startswith("weka.classifiers.functions") for line in by_class[0]):
        by_class = [lines[: booster.m_numRegressions] for lines in by_class]
    if first:
        by_class = [earlier + lines for earlier, lines in zip(first, by_class, strict=True)]
    table = np.array([list(map(_numbers, lines)) for lines in by_class], float).reshape(len(header.labels), -1, 3)
    attributes, slopes, intercepts = table[:, table[:, :, 1:].any(axis=(0, 2))].T
    return BoostedLines(header, attributes.astype(int), slopes, intercepts)


def _numbers(line: JavaObject | None) -> tuple[int, float, float]:
    if line is None:
        return 0, 0.0, 0.0
    return line.m_attributeIndex if line.m_slope else 0, line.m_slope, line.m_intercept


def read(saved: JavaObject, header: Header) -> Model:
    transforms = transforms_of(saved.m_replaceMissing)
    if saved.m_convertNominal:
        transforms += transforms_of(saved.m_nominalToBinary)
    inner = transforms[-1].header

    def read_node(place: Place) -> tuple[Node, Branches]:
        item = place.item
        if not item.m_isLeaf:
            return c45_split(item.m_localModel, inner), [(son, 0) for son in item.m_sons]
        if header_of(item.m_nominalToBinary.m_InputFormat).attributes != inner.attributes:
            raise NotModelled("From WEKA 3.8 on, an LMT with -B on nominal attributes runs only in Java.")
        indicators = transforms_of(item.m_nominalToBinary)
        model = with_filters(inner, indicators, _leaf_model(item, indicators[-1].header))
        return {"model": model, "weight": item.m_numInstances}, ()

    tolerance = C45_TOLERANCE if saved.m_splitOnResiduals else c45_tolerance(saved)
    tree = Tree.of_nodes("LMT", inner, walked(saved.m_tree, read_node), tolerance=tolerance)
    return with_filters(header, transforms, tree)


def _leaf_model(leaf: JavaObject, header: Header) -> Model:
    """Return a leaf's model. WEKA 3.6 keeps the lines from the nodes above a leaf apart from its own."""
    higher = [lines[: leaf.m_numHigherRegressions] for lines in leaf.get("m_higherRegressions", ())]
    return boosted_lines(leaf, header, higher)


ALGORITHM = Algorithm(
    "weka.classifiers.trees.LMT", "Tree with logistic models in its leaves", read=read, label_margin=EPSILON, slowness=3
)
