"""Nearest neighbours with WEKA's distance, and its treatment of ties."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin


class _Neighbours(BaseEstimator):
    """Unlike in scikit-learn's, all rows that tie for the last place vote, and a missing value is far from any."""

    def __init__(self, n_neighbors: int = 1, weights: str = "uniform", p: int = 2) -> None:
        self.n_neighbors = n_neighbors
        self.weights = weights
        self.p = p

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.rows_, self.is_nominal_ = self._cells(X), (pd.DataFrame(X).dtypes == "category").to_numpy()
        self.targets_ = np.asarray(y)
        self.row_weights_ = np.ones(len(y)) if sample_weight is None else np.asarray(sample_weight)
        return self

    def _cells(self, X: Any) -> np.ndarray:
        columns = (c.cat.codes.where(c.notna()) if c.dtype == "category" else c for _, c in pd.DataFrame(X).items())
        return np.column_stack(list(columns)).astype(float)

    def _votes(self, row: np.ndarray) -> np.ndarray:
        """Return the weight of each training row in the answer for this one."""
        differences = np.abs(self.rows_ - row)
        # The numbers lie from 0 to 1. A missing one is as far from the other as it can be, and two are 1 apart.
        known = np.fmax(self.rows_, row)
        furthest = np.nan_to_num(np.maximum(known, 1 - known), nan=1)
        differences = np.where(np.isnan(differences), furthest, differences)
        sums = (np.where(self.is_nominal_, self.rows_ != row, differences) ** self.p).sum(axis=1)
        is_neighbour = sums <= np.sort(sums)[: self.n_neighbors][-1]
        distances = np.sqrt(sums ** (2 / self.p) / len(row))
        weightings = {"uniform": 1, "distance": 1 / (distances + 0.001), "similarity": 1 - distances}
        return is_neighbour * weightings[self.weights] * self.row_weights_


class NeighboursClassifier(ClassifierMixin, _Neighbours):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        declared = list(pd.Series(y).astype("category").cat.categories)
        self.order_ = np.argsort([declared.index(label) for label in self.classes_])
        return super().fit(X, classes, sample_weight)

    def predict_proba(self, X: Any) -> np.ndarray:
        votes = np.array([np.bincount(self.targets_, self._votes(row)) for row in self._cells(X)])
        votes = votes + 1 / len(self.rows_)
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable classes. A tie goes to the first category of `y`."""
        return self.classes_[self.order_[self.predict_proba(X)[:, self.order_].argmax(axis=1)]]


class NeighboursRegressor(RegressorMixin, _Neighbours):
    def predict(self, X: Any) -> np.ndarray:
        return np.array([np.average(self.targets_, weights=self._votes(row)) for row in self._cells(X)])
