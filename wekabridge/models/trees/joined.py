"""`JoinedTrees`: many trees in one set of arrays, so that a few rows descend them all at once."""

from collections.abc import Sequence

import numpy as np

from wekabridge.models.model import Model
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.descent import Descent
from wekabridge.models.trees.nodes import NODE

_MOST_CELLS = 2**22
"""Joining copies the trees, so a large forest stays as it is."""


class JoinedTrees:
    def __init__(self, trees: Sequence[TreeArrays]) -> None:
        sizes = np.array([len(tree.nodes) for tree in trees])
        roots = np.cumsum(sizes) - sizes
        nodes = np.frombuffer(bytearray().join(tree.nodes.tobytes() for tree in trees), NODE)
        nodes["first"] += roots.repeat(sizes)
        self.descent = Descent(nodes, np.zeros(0), trees[0].tolerance, trees[0].scales_leaves, roots.tolist())
        self.probabilities = np.concatenate([tree.probabilities for tree in trees])

    def answers(self, values: np.ndarray) -> np.ndarray:
        """Trees by rows by classes, to the last bit as each tree alone answers."""
        found = self.descent.answers(values, lambda leaves, _: self.probabilities.take(leaves, axis=0))
        return found.reshape(len(values), len(self.descent.roots), found.shape[1]).swapaxes(0, 1)


def joined(models: Sequence[Model]) -> JoinedTrees | None:
    """None unless all are plain trees that descend alike, and are small enough together."""
    trees = [model for model in models if isinstance(model, TreeArrays) and _is_plain(model)]
    if len(trees) < len(models) or len({(tree.tolerance, tree.scales_leaves) for tree in trees}) > 1:
        return None
    return JoinedTrees(trees) if sum(tree.probabilities.size for tree in trees) <= _MOST_CELLS else None


def _is_plain(tree: TreeArrays) -> bool:
    return not (tree.leaf_models or len(tree.sets) or tree.needs_all_values) and tree.nodes.dtype == NODE
