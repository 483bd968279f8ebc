"""Equivalents that, like their WEKA models, learn from discretised data."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.naive_bayes import CategoricalNB
from sklearn.tree import DecisionTreeClassifier

from wekabridge.algorithms.equivalents.encoding import Bins, one_hot
from wekabridge.algorithms.equivalents.pruning import inner_folds


class _OnBins(ClassifierMixin, BaseEstimator):
    def _prepare(self, X: pd.DataFrame, y: Any, sample_weight: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Fit the bins, and return the rows' codes, classes and weights."""
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        self.bins_ = Bins().fit(X, classes, sample_weight)
        weights = np.ones(len(classes)) if sample_weight is None else sample_weight
        return self.bins_.transform(X), classes, weights

    def predict(self, X: pd.DataFrame) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class BinnedTree(_OnBins):
    """An unpruned entropy tree on indicators of labels and bins."""

    def fit(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> Self:
        codes, classes, weights = self._prepare(X, y, sample_weight)
        tree = DecisionTreeClassifier(criterion="entropy", random_state=1)
        self.tree_ = tree.fit(one_hot(codes, self.bins_.counts_), classes, weights)
        return self

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        return self.tree_.predict_proba(one_hot(self.bins_.transform(X), self.bins_.counts_))


class BayesTree(_OnBins):
    """An entropy tree with `CategoricalNB` in its leaves, which hold at least 30 rows.

    The number of leaves doubles, up to `max_leaves`, while that cuts the cross-validated error by 5%.
    """

    def __init__(self, max_leaves: int = 32, alpha: float = 1.0) -> None:
        self.max_leaves = max_leaves
        self.alpha = alpha

    def fit(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> Self:
        codes, classes, weights = self._prepare(X, y, sample_weight)
        rows = codes, one_hot(codes, self.bins_.counts_), classes, weights
        leaves = 1
        errors = self._errors(leaves, rows) if self.max_leaves > 1 else 0
        while 2 * leaves <= self.max_leaves:
            new_errors = self._errors(2 * leaves, rows)
            if not new_errors < 0.95 * errors:
                break
            leaves, errors = 2 * leaves, new_errors
        self.model_ = self._grow(leaves, *rows)
        return self

    def _errors(self, leaves: int, rows: tuple[np.ndarray, ...]) -> float:
        """Return the weight of the rows that a tree with so many leaves gets wrong in cross-validation."""
        codes, indicators, classes, weights = rows
        errors = 0.0
        for train, test in inner_folds(classes):
            model = self._grow(leaves, *(part[train] for part in rows))
            predicted = self._probabilities(model, codes[test], indicators[test]).argmax(axis=1)
            errors += weights[test] @ (predicted != classes[test])
        return errors

    def _grow(self, leaves: int, *rows: np.ndarray) -> tuple[DecisionTreeClassifier, dict[int, CategoricalNB]]:
        codes, indicators, classes, weights = rows
        tree = DecisionTreeClassifier(
            criterion="entropy",
            max_leaf_nodes=max(leaves, 2),
            min_samples_leaf=30 if leaves > 1 else len(codes),
            random_state=1,
        )
        reached = tree.fit(indicators, classes, weights).apply(indicators)
        models = {}
        for leaf in np.unique(reached):
            inside = reached == leaf
            prior = np.bincount(classes[inside], weights[inside], len(self.classes_)) + self.alpha
            bayes = CategoricalNB(alpha=self.alpha, min_categories=self.bins_.counts_, class_prior=prior / prior.sum())
            models[leaf] = bayes.partial_fit(codes[inside], classes[inside], np.arange(len(prior)), weights[inside])
        return tree, models

    def _probabilities(self, model: Any, codes: np.ndarray, indicators: np.ndarray) -> np.ndarray:
        tree, models = model
        reached = tree.apply(indicators)
        probabilities = np.empty((len(codes), len(self.classes_)))
        for leaf in np.unique(reached):
            probabilities[reached == leaf] = models[leaf].predict_proba(codes[reached == leaf])
        return probabilities

    def predict_proba(self, X: pd.DataFrame) -> np.ndarray:
        codes = self.bins_.transform(X)
        return self._probabilities(self.model_, codes, one_hot(codes, self.bins_.counts_))
