"""LMT: Landwehr, Hall and Frank's logistic model tree."""

from wekabridge.algorithms.algorithm import Algorithm, NotModelled
from wekabridge.algorithms.boosted_lines import boosted_lines
from wekabridge.algorithms.registry import transforms_of
from wekabridge.algorithms.trees.saved_nodes import C45_TOLERANCE, Branches, Place, c45_split, c45_tolerance, walked
from wekabridge.data.header import Header
from wekabridge.legacy.saved_model import header_of
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.filtered import with_filters
from wekabridge.models.model import Model
from wekabridge.models.trees.description import Node
from wekabridge.models.trees.nodes import EPSILON
from wekabridge.models.trees.tree import Tree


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
    """WEKA 3.6 keeps the lines from the nodes above a leaf apart from its own."""
    higher = [lines[: leaf.m_numHigherRegressions] for lines in leaf.get("m_higherRegressions", ())]
    return boosted_lines(leaf, header, higher)


ALGORITHM = Algorithm(
    "weka.classifiers.trees.LMT", "Tree with logistic models in its leaves", read=read, label_margin=EPSILON, slowness=3
)
