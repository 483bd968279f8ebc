"""Testing a model that has just been trained. Numba is then at hand, so its trees can descend in a compiled loop."""

from dataclasses import dataclass, replace

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.model import Model
from wekabridge.models.trees.tree import Tree


def tested_on(rows: Encoded, model: Model) -> np.ndarray:
    """Return `model.distributions(rows)`, to the last bit.

    Sparse rows are left to the model, which keeps them small.
    """
    return (_with_compiled_descent(model) if rows.sparse_rows is None else model).distributions(rows)


def _with_compiled_descent(model: Model) -> Model:
    if isinstance(model, Ensemble):
        return replace(model, members=tuple(map(_with_compiled_descent, model.members)))
    if isinstance(model, Tree) and not (model.leaf_models or model.tolerance or model.needs_all_values):
        return _CompiledTree(model.header, model)
    return model


@dataclass(frozen=True, eq=False)
class _CompiledTree(Model):
    tree: Tree

    def distributions(self, rows: Encoded) -> np.ndarray:
        from wekabridge.algorithms.kernels.branches import descend

        tree, values = self.tree, np.require(rows.values, float, ["C", "W"])
        return descend(tree.nodes, tree.probabilities, tree.sets, values, tree.scales_leaves)
