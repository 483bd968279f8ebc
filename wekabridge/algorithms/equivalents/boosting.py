"""Freund and Schapire's AdaBoost.M1."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin, clone


class BoostM1(ClassifierMixin, BaseEstimator):
    """AdaBoost.M1. `AdaBoostClassifier` is another method for more than two classes, and takes no missing values."""

    def __init__(self, estimator: Any, n_estimators: int = 10) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        weights = np.ones(len(classes)) if sample_weight is None else np.asarray(sample_weight, float)
        self.members_: list[tuple[Any, float]] = []
        for _ in range(self.n_estimators):
            member = clone(self.estimator).fit(X, classes, sample_weight=weights)
            is_wrong = member.predict(X) != classes
            error = np.average(is_wrong, weights=weights)
            if not 1e-6 < error < 0.5 - 1e-6:  # such a member ends the boosting, and counts only if it is the first
                self.members_ = self.members_ or [(member, 1.0)]
                break
            self.members_.append((member, np.log((1 - error) / error)))
            weights = weights / np.where(is_wrong, 2 * error, 2 * (1 - error))
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        first = self.members_[0][0]
        if len(self.members_) == 1 and hasattr(first, "predict_proba"):
            return first.predict_proba(X)
        votes = sum(weight * np.eye(len(self.classes_))[member.predict(X)] for member, weight in self.members_)
        return softmax(votes, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
