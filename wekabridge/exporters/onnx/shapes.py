"""The table from each shape to the function that writes it in ONNX."""

from collections.abc import Callable
from typing import Any

from wekabridge.exporters.exporter import entry_for
from wekabridge.exporters.onnx.arithmetic import Answers
from wekabridge.exporters.onnx.bayes import bayes
from wekabridge.exporters.onnx.ensemble import cost_sensitive, ensemble
from wekabridge.exporters.onnx.filtered import filtered
from wekabridge.exporters.onnx.functions import boosted_lines, linear, network
from wekabridge.exporters.onnx.graph import Tensor
from wekabridge.exporters.onnx.kernel import kernel
from wekabridge.exporters.onnx.neighbours import neighbours
from wekabridge.exporters.onnx.rule_list import rule_list
from wekabridge.exporters.onnx.tree import tree
from wekabridge.models.bayes import Bayes
from wekabridge.models.ensemble import CostSensitive, Ensemble
from wekabridge.models.filtered import Filtered
from wekabridge.models.kernel import Kernel
from wekabridge.models.linear import BoostedLines, Linear
from wekabridge.models.model import Model
from wekabridge.models.neighbours import Neighbours
from wekabridge.models.network import Network
from wekabridge.models.rule_list import RuleList
from wekabridge.models.trees.tree import Tree

SHAPES: dict[type, Callable[[Any, Tensor, Answers], Tensor]] = {
    Tree: tree,
    RuleList: rule_list,
    Linear: linear,
    BoostedLines: boosted_lines,
    Bayes: bayes,
    Kernel: kernel,
    Neighbours: neighbours,
    Network: network,
    Ensemble: ensemble,
    Filtered: filtered,
    CostSensitive: cost_sensitive,
}


def answers(model: Model, cells: Tensor) -> Tensor:
    """Return what the model's `distributions` gives for these cells, which are encoded as in `Encoded`."""
    return entry_for(model, SHAPES, "ONNX")(model, cells, answers)
