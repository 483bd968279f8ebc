"""Quinlan's reduced-error pruning, on a scikit-learn tree."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone, is_classifier


class _ReducedError(BaseEstimator):
    """Grows `tree` on all folds but one, and cuts off each subtree that does no better on that one than a leaf."""

    def __init__(self, tree: Any, folds: int = 3, random_state: int = 1) -> None:
        self.tree = tree
        self.folds = folds
        self.random_state = random_state

    def _fit(self, X: Any, y: np.ndarray, targets: np.ndarray, sample_weight: Any) -> Self:
        """Grow and prune the tree. `targets` has a column for each class, or one of numbers."""
        weights = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        is_held = self._held_out(targets)
        self.grown_ = clone(self.tree).fit(X[~is_held], y[~is_held], weights[~is_held])
        leaves = self.grown_.apply(X)
        merits = self._merits(*self._node_sums(leaves, targets, weights * is_held))
        is_cut = np.zeros(len(merits), bool)
        for node, children in reversed(self._inner_nodes()):
            is_cut[node] = merits[node] >= merits[children].sum()
            merits[node] = max(merits[node], merits[children].sum())
        # In the end the leaves learn from all rows, and every node below a cut answers as the cut node does.
        self.answers_ = np.divide(*self._node_sums(leaves, targets, weights))
        for node, children in self._inner_nodes():
            if is_cut[node]:
                is_cut[children] = True
                self.answers_[children] = self.answers_[node]
        return self

    def _held_out(self, targets: np.ndarray) -> np.ndarray:
        """Return a mask of the rows for pruning: one random fold, with its share of each class."""
        order = np.random.default_rng(self.random_state).permutation(len(targets))
        order = order[np.argsort(targets[order].argmax(axis=1), kind="stable")]
        return np.isin(np.arange(len(targets)), order[self.folds - 1 :: self.folds])

    def _inner_nodes(self) -> list[tuple[int, list[int]]]:
        """Return each node that splits, with its children. Parents come first."""
        tree = self.grown_.tree_
        left, right = tree.children_left, tree.children_right
        return [(node, [left[node], right[node]]) for node in np.flatnonzero(tree.feature >= 0).tolist()]

    def _node_sums(self, leaves: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the weighted sum of the targets that reach each node, and their weight."""
        table = np.zeros((self.grown_.tree_.node_count, targets.shape[1] + 1))
        np.add.at(table, leaves, np.column_stack([targets, np.ones(len(targets))]) * weights[:, None])
        for node, children in reversed(self._inner_nodes()):
            table[node] = table[children].sum(axis=0)
        return table[:, :-1], table[:, -1:]

    def _merits(self, sums: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """Return how well each node, as a leaf, answers the rows with these sums.

        That is the weight of those that it gets right, or how far their squared error lies below that of answering 0.
        """
        answers = self.grown_.tree_.value[:, 0]
        if is_classifier(self):
            return sums[np.arange(len(sums)), self.grown_.classes_[answers.argmax(axis=1)]]
        return (2 * answers * sums - answers**2 * weights)[:, 0]


class ReducedErrorClassifier(ClassifierMixin, _ReducedError):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        self._fit(X, classes, np.eye(len(self.classes_))[classes], sample_weight)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.answers_[self.grown_.apply(X)]

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class ReducedErrorRegressor(RegressorMixin, _ReducedError):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        numbers = np.asarray(y, float)
        return self._fit(X, numbers, numbers[:, None], sample_weight)

    def predict(self, X: Any) -> np.ndarray:
        return self.answers_[self.grown_.apply(X), 0]
