"""Choosing `ccp_alpha` for a scikit-learn tree from its training rows alone."""

from typing import Any, Literal, Self

import numpy as np
from scipy.stats import beta
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.tree import DecisionTreeClassifier

_CANDIDATES = 10


def inner_folds(classes: np.ndarray, count: int = 5, seed: int = 1) -> list[tuple[np.ndarray, np.ndarray]]:
    if len(classes) < 2:
        return []
    splitter = StratifiedKFold if np.bincount(classes).max() >= count else KFold
    return list(splitter(min(count, len(classes)), shuffle=True, random_state=seed).split(classes, classes))


class PrunedTree(ClassifierMixin, BaseEstimator):
    """A tree, pruned to the `ccp_alpha` with the fewest estimated errors. Ties go to the smaller tree.

    `estimate` is "pessimistic" (C4.5's upper confidence limit on each leaf's errors) or "folds" (as in CART).
    """

    def __init__(
        self,
        tree: DecisionTreeClassifier,
        estimate: Literal["pessimistic", "folds"],
        confidence: float = 0.25,
        folds: int = 5,
        random_state: int = 1,
    ) -> None:
        self.tree = tree
        self.estimate = estimate
        self.confidence = confidence
        self.folds = folds
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        weights = np.ones(len(classes)) if sample_weight is None else sample_weight
        path = np.unique(self.tree.cost_complexity_pruning_path(X, classes, weights).ccp_alphas.clip(0))
        # One alpha inside each step of the path; of a long path, more of the steps near the root.
        between = np.append(np.sqrt(path[:-1] * path[1:]), 2 * path[-1])[::-1]
        alphas = between[np.unique(np.geomspace(1, len(between), _CANDIDATES).round().astype(int) - 1)]
        if self.estimate == "pessimistic":
            whole = clone(self.tree).fit(X, classes, weights)
            errors = _errors_when_pruned(whole, alphas, _pessimistic_errors(whole, self.confidence))
        else:
            errors = np.zeros(len(alphas))
            for train, test in inner_folds(classes, self.folds, self.random_state):
                grown = clone(self.tree).fit(X[train], classes[train], weights[train])
                errors += _errors_when_pruned(grown, alphas, _test_errors(grown, X[test], classes[test], weights[test]))
        self.pruned_ = clone(self.tree).set_params(ccp_alpha=alphas[np.argmin(errors)]).fit(X, classes, weights)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.pruned_.predict_proba(X)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.pruned_.predict(X)]


def _errors_when_pruned(grown: DecisionTreeClassifier, alphas: np.ndarray, as_leaf: np.ndarray) -> np.ndarray:
    """Return the errors of the tree that each alpha leaves, given those that each node would make as a leaf."""
    tree = grown.tree_
    risk = tree.impurity * tree.weighted_n_node_samples / tree.weighted_n_node_samples[0]
    costs, errors = risk[:, None] + alphas, np.tile(as_leaf[:, None], len(alphas))
    left, right = tree.children_left, tree.children_right
    for node in np.flatnonzero(left >= 0)[::-1]:
        below = costs[left[node]] + costs[right[node]]
        is_kept = (below < costs[node]) | (alphas == 0)
        costs[node, is_kept] = below[is_kept]
        errors[node, is_kept] = (errors[left[node]] + errors[right[node]])[is_kept]
    return errors[0]


def _pessimistic_errors(grown: DecisionTreeClassifier, confidence: float) -> np.ndarray:
    """Return the upper confidence limit on the errors that each node would make as a leaf."""
    weight = grown.tree_.weighted_n_node_samples
    wrong = weight * (1 - grown.tree_.value[:, 0].max(axis=1))
    return weight * beta.ppf(1 - confidence, wrong + 1, weight - wrong)


def _test_errors(grown: DecisionTreeClassifier, X: Any, classes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Return the weight of the test rows that each node would get wrong as a leaf."""
    rows, nodes = grown.decision_path(X).nonzero()
    is_wrong = grown.classes_[grown.tree_.value[:, 0].argmax(axis=1)][nodes] != classes[rows]
    return np.bincount(nodes, weights[rows] * is_wrong, grown.tree_.node_count)
