"""Le Cessie and van Houwelingen's ridge logistic regression."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from wekabridge.algorithms.equivalents.quasi_newton import minimised


class RidgeLogistic(ClassifierMixin, BaseEstimator):
    """Logistic regression by BFGS. Where a plane separates the classes, the optimiser's path decides the model.

    Unlike in `LogisticRegression`, the last of `labels` has no coefficients, and one without rows takes part too.
    """

    def __init__(self, C: float = 5e7, labels: Any = (), max_iter: int = 10000, tol: float = 1e-8) -> None:
        self.C = C
        self.labels = labels
        self.max_iter = max_iter
        self.tol = tol

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        names = [str(name) for name in self.classes_]
        order = list(self.labels) if set(names) <= set(self.labels) else names  # an ensemble passes on only numbers
        places = np.array([order.index(name) for name in names])
        X, targets = np.asarray(X, float), np.eye(len(order))[places[classes]]
        weights = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight, float)
        # WEKA's deviations are those of a weighted sample, which divides by n - 1.
        means = np.average(X, axis=0, weights=weights)
        degrees_of_freedom = weights.sum() - 1 if weights.sum() > 1 else np.inf
        deviations = np.sqrt(weights @ (X - means) ** 2 / degrees_of_freedom)
        scales = np.where(deviations > 1e-12, deviations, np.inf)
        inputs = np.column_stack([np.ones(len(X)), (X - means) / scales])
        ridge = np.append(0, np.full(X.shape[1], 1 / self.C))
        table = np.zeros((len(order), len(ridge)))  # for each class, its intercept and then its coefficients

        def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
            table[:-1] = flat.reshape(-1, len(ridge))
            scores = inputs @ table.T
            logs = scores - np.logaddexp.reduce(scores, axis=1, keepdims=True)
            gradient = ((np.exp(logs) - targets).T * weights) @ inputs + ridge * table
            return (ridge * table**2).sum() / 2 - weights @ (targets * logs).sum(axis=1), gradient[:-1].ravel()

        counts = targets.sum(axis=0) + 1
        table[:, 0] = np.log(counts / counts[-1])
        best = minimised(loss_and_gradient, table[:-1].flatten(), self.max_iter, self.tol)
        table[:-1] = best.reshape(-1, len(ridge))
        self.coef_ = table[places, 1:] / scales
        self.intercept_ = table[places, 0] - self.coef_ @ means
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return softmax(np.asarray(X, float) @ self.coef_.T + self.intercept_, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]
