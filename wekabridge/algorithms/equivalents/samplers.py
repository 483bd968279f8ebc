"""Steps of an imbalanced-learn pipeline that change the training rows, by amounts that are given as in WEKA."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator


class Smote(BaseEstimator):
    """imbalanced-learn's SMOTE for these kinds of column, which adds a percentage to one class or the rarest."""

    def __init__(self, percentage: float = 100, label: Any = None, k_neighbors: int = 5, random_state: int = 1) -> None:
        self.percentage = percentage
        self.label = label
        self.k_neighbors = k_neighbors
        self.random_state = random_state

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        from imblearn.over_sampling import SMOTE, SMOTEN, SMOTENC

        counts, is_nominal = pd.Series(np.asarray(y)).value_counts(), pd.DataFrame(X).dtypes == "category"
        label = counts.idxmin() if self.label is None else self.label
        settings = {
            "sampling_strategy": {label: int(counts[label] * (1 + self.percentage / 100))},
            "k_neighbors": min(self.k_neighbors, int(counts[label]) - 1),
            "random_state": self.random_state,
        }
        if not is_nominal.any():
            return SMOTE(**settings).fit_resample(X, y)
        if is_nominal.all():
            return SMOTEN(**settings).fit_resample(X, y)
        return SMOTENC("auto", **settings).fit_resample(X, y)


class ClassSample(BaseEstimator):
    """Draws rows class by class. `bias` moves the classes' shares from their own (0) to equal ones (1)."""

    def __init__(self, percentage: float = 100, bias: float = 0, replace: bool = True, random_state: int = 1) -> None:
        self.percentage = percentage
        self.bias = bias
        self.replace = replace
        self.random_state = random_state

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        counts = np.unique(np.asarray(y), return_counts=True)[1]
        sizes = self.percentage / 100 * ((1 - self.bias) * counts + self.bias * counts.mean())
        return _drawn(X, y, sizes if self.replace else np.minimum(sizes, counts), self.replace, self.random_state)


class LimitedSpread(BaseEstimator):
    """Drops rows until no class has more than `spread` times the rarest's, or more than `most`. 0 is no limit."""

    def __init__(self, spread: float = 0, most: float = 0, random_state: int = 1) -> None:
        self.spread = spread
        self.most = most
        self.random_state = random_state

    def fit_resample(self, X: Any, y: Any) -> tuple[Any, Any]:
        counts = np.unique(np.asarray(y), return_counts=True)[1]
        limit = min(self.spread * counts.min() or np.inf, self.most or np.inf)
        return _drawn(X, y, np.minimum(counts, limit), False, self.random_state)


def _drawn(X: Any, y: Any, sizes: np.ndarray, replace: bool, seed: int) -> tuple[Any, Any]:
    """Return a random sample with the given size for each class."""
    classes, random = np.unique(np.asarray(y), return_inverse=True)[1], np.random.default_rng(seed)
    by_class = [random.choice(np.flatnonzero(classes == at), int(size), replace) for at, size in enumerate(sizes)]
    rows = np.concatenate(by_class)
    return pd.DataFrame(X).iloc[rows].reset_index(drop=True), pd.Series(y).iloc[rows].reset_index(drop=True)
