"""The `Tree` that predicts as a whole model does."""

from dataclasses import replace

import numpy as np

from wekabridge.errors import UsageError
from wekabridge.models.columns import Column, Imputed
from wekabridge.models.filtered import Filtered, with_filters
from wekabridge.models.model import Model
from wekabridge.models.transform import ColumnMap, Transform, transformed
from wekabridge.models.trees.rule_set import condition_of
from wekabridge.models.trees.tree import Tree


def single_tree(model: Model) -> Tree | None:
    """Return the `Tree` that predicts as a whole model does, or None if the model is no tree.

    Raise `UsageError` if it is one that cannot do without its filters.
    """
    if not isinstance(model, Filtered):
        return model if isinstance(model, Tree) else None
    if not isinstance(tree := model.model, Tree):
        return None
    if tree.attributes != model.header.attributes or not all(map(_only_imputes, model.transforms)):
        raise UsageError(
            f"This {tree.kind} tree tests attributes that its filters make, so it cannot predict without them. "
            "Use the whole model, as train and load_model give it: it has to_rules and plot."
        )
    return _with_imputation(tree, model)


def _only_imputes(transform: Transform) -> bool:
    return isinstance(transform, ColumnMap) and all(
        type(column) in (Column, Imputed) and column.source == at for at, column in enumerate(transform.columns)
    )


def _with_imputation(tree: Tree, whole: Filtered) -> Tree:
    """Return the tree in which a missing value takes the branch of the value that its filters impute, as in LMT."""
    unknown_row = whole.encode(np.full((1, len(whole.header.predictors)), np.nan))
    filled = transformed(unknown_row, whole.transforms).dense()
    nodes = tree.nodes.copy()
    for node in np.flatnonzero(nodes["branches"]).tolist():
        if not np.isnan(filled[0, nodes["attribute"][node]]):
            for branch, child in enumerate(tree.children(node)):
                nodes["share"][child] = condition_of(tree, node, branch).holds(filled, tree.tolerance)[0]
    leaf_models = tuple(with_filters(whole.header, whole.transforms, leaf) for leaf in tree.leaf_models)
    return replace(tree, header=whole.header, nodes=nodes, leaf_models=leaf_models)
