"""`Tree`: one type for WEKA's trees and scikit-learn's."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge.data.header import Header
from wekabridge.errors import DataError, UsageError
from wekabridge.models.columns import Column, Imputed
from wekabridge.models.filtered import Filtered, with_filters
from wekabridge.models.model import Model
from wekabridge.models.model_file import TREE_FORMAT, VERSION, restored_model, stored_document
from wekabridge.models.transform import ColumnMap, Transform, transformed
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.description import Node, restored_tree_fields, tree_fields, write_tree
from wekabridge.models.trees.from_sklearn import sklearn_tree_fields
from wekabridge.models.trees.rule_set import RuleSet, condition_of, leaf_rules
from wekabridge.models.trees.text import as_dot, as_text
from wekabridge.utils.files import FilePath


@dataclass(frozen=True, eq=False)
class Tree(TreeArrays):
    """A decision tree, which predicts with NumPy alone.

    `read_tree`, `Tree.from_sklearn` and the classifiers' `tree_` give one.

    Examples
    --------
    >>> from wekabridge import read_tree
    >>> tree = read_tree("arff_samples/students-j48.txt")
    >>> tree.kind, tree.labels[0]
    ('J48', 'excellent')
    """

    @staticmethod
    def of_nodes(kind: str, header: Header, nodes: Sequence[Node], **facts: Any) -> "Tree":
        """Return the tree of these nodes. Raise `ValueError`, `TypeError` or `LookupError` if they are none.

        Parameters
        ----------
        kind
            The learner that grew it.
        header
            The attributes.
        nodes
            The root, then the nodes below it.
        **facts
            Further fields of the tree.

        Examples
        --------
        >>> from wekabridge import read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> from wekabridge.trees import Tree
        >>> leaf = {"counts": [1, 3], "probabilities": [0.25, 0.75]}
        >>> Tree.of_nodes("J48", data.header, [leaf]).predict(data.X[:1]).tolist()
        ['late']
        """
        return Tree(**tree_fields(kind, header, nodes), **facts)

    @staticmethod
    def from_sklearn(estimator: Any) -> "Tree":
        """Return the tree of a fitted `DecisionTreeClassifier`.

        Parameters
        ----------
        estimator
            That classifier.

        Examples
        --------
        >>> from sklearn.tree import DecisionTreeClassifier
        >>> from wekabridge.trees import Tree
        >>> fitted = DecisionTreeClassifier().fit([[35], [71]], ["fail", "pass"])
        >>> Tree.from_sklearn(fitted).predict([[80]]).tolist()
        ['pass']
        """
        return Tree(**sklearn_tree_fields(estimator))

    @staticmethod
    def load(path: FilePath) -> "Tree":
        """Open what `save` wrote.

        Parameters
        ----------
        path
            The file.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> tree.save("tree.json")
        >>> tree.load("tree.json").to_text() == tree.to_text()
        True
        """
        with stored_document(path) as document:
            if document["format"] == TREE_FORMAT:
                return Tree(**restored_tree_fields(document))
            # A later version is refused as such, whatever it calls its parts.
            if document["version"] <= VERSION and document["model"]["part"] != "Tree":
                raise DataError("holds no single tree. Open it with load_model.", path)
            return restored_model(document)

    def save(self, path: FilePath, *, overwrite: bool = False) -> None:
        """Write versioned JSON, which loads without Java and without pickle.

        Parameters
        ----------
        path
            The file.
        overwrite
            Replace the file if it exists.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> tree.save("tree.json")
        >>> read_tree("tree.json").kind
        'J48'
        """
        if self.is_classic and all(one.time_zone == "UTC" and one.weight == 1 for one in self.attributes):
            write_tree(self, path, overwrite)
        else:
            super().save(path, overwrite=overwrite)

    def to_classifier(self) -> Any:
        """Return a fitted scikit-learn classifier, as `to_estimator` gives.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> tree.to_classifier().classes_.tolist()
        ['excellent', 'fail', 'fair', 'good', 'very-good']
        """
        return self.to_estimator()

    def to_text(self) -> str:
        """Return the text that WEKA prints for the five classic trees. Any other has its numbers in full.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> print(tree.to_text())
        J48 pruned tree
        ...
        """
        return as_text(self)

    __str__ = to_text

    def to_rules(self) -> RuleSet:
        """Return one rule for each leaf.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> "previous_mark" in tree.to_rules().to_text()
        True
        """
        return leaf_rules(self)

    def to_dot(self) -> str:
        """Return the tree for Graphviz.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> print(tree.to_dot())
        digraph ...
        """
        return as_dot(self)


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
