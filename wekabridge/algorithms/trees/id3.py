"""Id3: Quinlan's unpruned tree, for labels only."""

from wekabridge.algorithms.algorithm import Algorithm, Capabilities
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, bundled
from wekabridge.algorithms.settings import Settings
from wekabridge.algorithms.trees.saved_nodes import Branches, Place, walked
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.sums import normalised
from wekabridge.models.trees.description import Node
from wekabridge.models.trees.tree import Tree


def fit(data: Encoded) -> Tree:
    from wekabridge.algorithms.kernels.branches import compacted
    from wekabridge.algorithms.kernels.id3 import grow
    from wekabridge.algorithms.kernels.table import known_rows, small_table_of

    table = small_table_of(data)
    nodes, counts, _ = compacted(*grow(table, *known_rows(table, data)))
    return Tree(data.header, "Id3", nodes, counts, normalised(counts), is_pruned=False)


def read(saved: JavaObject, header: Header) -> Tree:
    return Tree.of_nodes("Id3", header, walked(saved, _read_node), is_pruned=False)


def _read_node(place: Place) -> tuple[Node, Branches]:
    item = place.item
    if item.m_Attribute is None:
        return {"probabilities": item.m_Distribution}, ()
    return {"attribute": item.m_Attribute.m_Index, "test": "each"}, [(child, 0) for child in item.m_Successors]


def equivalent(settings: Settings, header: Header) -> Equivalent:
    learner = PipelineStep("learner", bundled("binned.BinnedTree"), "Id3, on imputed and discretised data")
    return Equivalent((learner,), (steps.OTHER_BINS, steps.ONE_LABEL_A_SPLIT, "It never leaves a row unclassified."))


ALGORITHM = Algorithm(
    "weka.classifiers.trees.Id3",
    "Unpruned tree on labels",
    capabilities=Capabilities(("nominal",), missing_values=False, weights=False),
    fit=fit,
    read=read,
    lends_answers=True,
    equivalent=equivalent,
    reference="Quinlan, J. R. (1986). Induction of decision trees. Machine Learning, 1(1), 81-106.",
)
