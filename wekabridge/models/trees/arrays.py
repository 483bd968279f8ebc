"""`TreeArrays`: a tree's data and its prediction, alone or joined with others. `Tree` adds its text, rules and file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute
from wekabridge.errors import LearnerError
from wekabridge.models.condition import OTHER
from wekabridge.models.model import Model, RuleModel
from wekabridge.models.sums import normalised
from wekabridge.models.trees.descent import Descent
from wekabridge.models.trees.nodes import EPSILON, NODE
from wekabridge.utils.text import quoted

CLASSIC_KINDS = ("J48", "NBTree", "SimpleCart", "Id3", "RandomTree", "scikit-learn")
_MOST_JOINED_CELLS = 2**22
"""Joining copies the trees, so a large forest stays as it is."""


@dataclass(frozen=True, eq=False)
class TreeArrays(RuleModel):
    kind: str
    """The learner that grew it, which decides how it is printed."""
    nodes: np.ndarray = field(repr=False)
    """Laid out as `nodes.py` says."""
    counts: np.ndarray = field(repr=False)
    """Nodes by classes: the weight of the training rows. NaN where the source does not keep it."""
    probabilities: np.ndarray = field(repr=False)
    """Nodes by classes: what a leaf predicts, unless it has a model. All zeros leave a row unclassified.

    A tree for numbers has one column here, in which NaN is no answer, and one in `counts`.
    """
    sets: np.ndarray = field(default_factory=lambda: np.zeros(0), repr=False)
    leaf_models: tuple[Model, ...] = field(default=(), repr=False)
    """Of any shape, under the same header. A leaf whose `table` is not -1 gives the answer of the model there."""
    is_pruned: bool = True
    is_binary: bool = False
    max_depth: int = 0
    """These three are options that show in WEKA's print."""
    is_rounded: bool = False
    """Whether it was read from print. Then thresholds are rounded, and a leaf's errors are spread evenly."""
    tolerance: float = 0.0
    """How far above a threshold a value may be and still go left, as in WEKA 3.6's J48."""

    def __post_init__(self) -> None:
        branches = self.nodes["branches"].astype(np.intp)
        (inner,) = branches.nonzero()
        counts, first = branches[inner], self.nodes["first"][inner]
        # Each node but the root has one parent, and stands after it. So every descent ends.
        is_wrong = (first + counts != counts.cumsum() + 1) | (counts < 0) | (first <= inner)
        if np.count_nonzero(is_wrong) or counts.sum() != len(branches) - 1:
            raise ValueError("the nodes are no tree")

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return self.header.attributes

    @property
    def class_index(self) -> int:
        return self.header.class_index

    @property
    def is_classic(self) -> bool:
        """Whether it prints as in WEKA, and can be stored in the format `wekabridge-tree`."""
        return self.kind in CLASSIC_KINDS and bool(self.labels)

    @property
    def feature_importances_(self) -> np.ndarray:
        is_leaf = self.nodes["branches"] == 0
        if self.labels:
            totals, means = self.counts.sum(axis=1), normalised(self.counts)
            # A printed leaf gives the weight of its errors, but not their classes.
            has_means = not (self.is_rounded and len(self.labels) > 2)
        else:
            totals, means = self.nodes["total"], self.probabilities
            has_means = not self.leaf_models
        weights = np.where(is_leaf, totals, 0)
        if has_means and np.isfinite(weights).all() and np.isfinite(means[weights > 0]).all():
            gains = _gains(self.nodes, weights, means, len(self.attributes))
        else:
            gains = np.bincount(self.nodes["attribute"][~is_leaf], minlength=len(self.attributes))
            if np.count_nonzero(gains) > 1:  # where one attribute alone is tested, as in a stump, it has all the gain
                name = f"printed {self.kind}" if self.is_rounded else self.kind
                raise AttributeError(
                    f"This {name} does not tell how the training rows in its leaves were made up, "
                    "so it has no feature_importances_."
                )
        return as_shares(np.delete(gains, self.class_index))

    def children(self, node: int) -> range:
        """Return the numbers of the nodes directly below a node.

        Parameters
        ----------
        node
            A node's number. The root is 0.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> len(tree.children(0))
        2
        """
        first = self.nodes["first"].item(node)
        return range(first, first + self.nodes["branches"].item(node))

    def walk(self) -> Iterator[tuple[int, int, int]]:
        """Yield each node with its parent (-1 for the root) and its depth, depth first.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> next(iter(tree.walk()))
        (0, -1, 0)
        """
        waiting = [(0, -1, 0)]
        while waiting:
            node, parent, depth = waiting.pop()
            yield node, parent, depth
            waiting += [(child, node, depth + 1) for child in reversed(self.children(node))]

    def class_of(self, node: int) -> int:
        """Return the class that WEKA prints at a leaf, or -1. J48 prefers the earlier of two nearly equal ones.

        Parameters
        ----------
        node
            A node's number. The root is 0.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> leaf = next(node for node, _, _ in tree.walk() if not len(tree.children(node)))
        >>> 0 <= tree.class_of(leaf) < len(tree.labels)
        True
        """
        if not self.labels:
            return -1
        if self.kind == "J48" and self.nodes[node]["total"] >= EPSILON:
            return int(np.argmax(self.counts[node] >= self.counts[node].max() - EPSILON))
        return int(self.probabilities[node].argmax()) if self.probabilities[node].any() else -1

    def model_at(self, leaf: int) -> Model | None:
        """Return the model in a leaf, as NBTree has them, or None.

        Parameters
        ----------
        leaf
            The leaf's number.

        Examples
        --------
        >>> from wekabridge import read_tree
        >>> tree = read_tree("arff_samples/students-j48.txt")
        >>> tree.model_at(0) is None
        True
        """
        place = self.nodes[leaf]["table"]
        return self.leaf_models[place] if place >= 0 and self.leaf_models else None

    def encode(self, X: Any) -> Encoded:
        if self.is_rounded and isinstance(X, pd.DataFrame):
            X = X.copy()
            for attribute in self.header.predictors:
                if OTHER in attribute.labels and attribute.name in X:
                    cells = X[attribute.name].astype(object)
                    X[attribute.name] = cells.where(cells.isin(attribute.labels) | cells.isna(), OTHER)
        return super().encode(X)

    @property
    def scales_leaves(self) -> bool:
        """Whether the shares of a divided row are multiplied on the way down, and not on the way back."""
        return self.kind in ("J48", "NBTree")

    @property
    def needs_all_values(self) -> bool:
        """Whether it refuses a row that lacks any value, even one that it does not test, as WEKA's Id3 does."""
        return self.kind == "Id3"

    @cached_property
    def _descent(self) -> Descent:
        return Descent(self.nodes, self.sets, self.tolerance, self.scales_leaves)

    @cached_property
    def _narrow_descent(self) -> tuple[np.ndarray, Descent]:
        """The attributes that are tested, and the descent of rows that have only those."""
        nodes = self.nodes.copy()
        tested, nodes["attribute"] = np.unique(nodes["attribute"] * (nodes["branches"] > 0), return_inverse=True)
        return tested, Descent(nodes, self.sets, self.tolerance, self.scales_leaves)

    def distributions(self, rows: Encoded) -> np.ndarray:
        if (
            self.needs_all_values
            and (lacking := np.setdiff1d(np.flatnonzero(rows.has_missing_values()), self.class_index)).size
        ):
            name = quoted(self.attributes[lacking[0]].name)
            raise LearnerError(f"{self.kind} cannot handle missing values, and a row lacks {name}. Impute them first.")
        if rows.sparse_rows is None:
            return self._of_block(rows)
        return rows.in_dense_blocks(self._of_block, len(self._narrow_descent[0]))

    def _of_block(self, rows: Encoded) -> np.ndarray:
        def leaf_answers(leaves: np.ndarray, members: np.ndarray) -> np.ndarray:
            answers = self.probabilities.take(leaves, axis=0)
            if not self.leaf_models:
                return answers
            places = self.nodes["table"][leaves]
            for place in np.unique(places[places >= 0]):
                answers[places == place] = self.leaf_models[place].distributions(rows.take(members[places == place]))
            return answers

        tested, descent = (None, self._descent) if rows.sparse_rows is None else self._narrow_descent
        return descent.answers(rows.dense(tested), leaf_answers)


def _gains(nodes: np.ndarray, weights: np.ndarray, means: np.ndarray, attribute_count: int) -> np.ndarray:
    """Return the summed gains of each attribute's tests. Of `weights` and `means`, only the leaves' rows are read.

    A test's gain is the sum over its branches of w * |m - M|^2, where w is the branch's training weight, m its class
    shares or its mean number, and M the same for all the test's rows. That is the fall in Gini impurity, or in squared
    error, times the weight of those rows: scikit-learn's mean decrease in impurity.
    """
    weights, means = weights.copy(), np.where(weights[:, None] > 0, means, 0.0)
    totals = np.zeros(attribute_count)
    inner = np.flatnonzero(nodes["branches"])[::-1]  # children stand after their parent
    for node, (attribute, first, count) in zip(
        inner, nodes[["attribute", "first", "branches"]][inner].tolist(), strict=True
    ):
        branch_weights, branch_means = weights[first : first + count], means[first : first + count]
        weights[node] = branch_weights.sum()
        means[node] = branch_weights @ branch_means / (weights[node] or 1)
        totals[attribute] += branch_weights @ ((branch_means - means[node]) ** 2).sum(axis=1)
    return totals


def as_shares(values: np.ndarray) -> np.ndarray:
    """Scale the values to add up to 1, unless all are 0."""
    return values / (values.sum() or 1)


class JoinedTrees:
    """Many trees in one set of arrays, so that a few rows descend them all at once."""

    def __init__(self, trees: Sequence[TreeArrays]) -> None:
        sizes = np.array([len(tree.nodes) for tree in trees])
        roots = np.cumsum(sizes) - sizes
        nodes = np.frombuffer(bytearray().join(tree.nodes.tobytes() for tree in trees), NODE)
        nodes["first"] += roots.repeat(sizes)
        self.descent = Descent(nodes, np.zeros(0), trees[0].tolerance, trees[0].scales_leaves, roots.tolist())
        self.probabilities = np.concatenate([tree.probabilities for tree in trees])

    def answers(self, values: np.ndarray) -> np.ndarray:
        """Return trees by rows by classes, to the last bit as each tree alone answers."""
        found = self.descent.answers(values, lambda leaves, _: self.probabilities.take(leaves, axis=0))
        return found.reshape(len(values), len(self.descent.roots), found.shape[1]).swapaxes(0, 1)


def joined_trees(models: Sequence[Model]) -> JoinedTrees | None:
    """Return the models joined, or None unless all are plain trees that descend alike and are small together."""
    trees = [model for model in models if isinstance(model, TreeArrays) and _is_plain(model)]
    if len(trees) < len(models) or len({(tree.tolerance, tree.scales_leaves) for tree in trees}) > 1:
        return None
    return JoinedTrees(trees) if sum(tree.probabilities.size for tree in trees) <= _MOST_JOINED_CELLS else None


def _is_plain(tree: TreeArrays) -> bool:
    return not (tree.leaf_models or len(tree.sets) or tree.needs_all_values) and tree.nodes.dtype == NODE
