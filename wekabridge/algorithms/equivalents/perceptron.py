"""A multilayer perceptron whose shape depends on its inputs, as WEKA's does."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.compose import TransformedTargetRegressor
from sklearn.neural_network import MLPClassifier, MLPRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MaxAbsScaler, MinMaxScaler


class _Perceptron(BaseEstimator):
    """Sigmoid layers on inputs from -1 to 1. A layer's size is a number, or one of WEKA's letters a, i, o and t."""

    def __init__(
        self,
        hidden_layer_sizes: Any = ("a",),
        learning_rate_init: float = 0.3,
        momentum: float = 0.2,
        max_iter: int = 500,
        random_state: int = 1,
    ) -> None:
        self.hidden_layer_sizes = hidden_layer_sizes
        self.learning_rate_init = learning_rate_init
        self.momentum = momentum
        self.max_iter = max_iter
        self.random_state = random_state

    def _network(self, network_class: Any, X: Any, outputs: int) -> Any:
        rows, inputs = X.shape
        sizes = {"a": max((inputs + outputs) // 2, 1), "i": inputs, "o": outputs, "t": inputs + outputs}
        network = network_class(
            **self.get_params(), activation="logistic", solver="sgd", alpha=0, nesterovs_momentum=False
        )
        layers = [sizes.get(size, size) for size in self.hidden_layer_sizes]
        return network.set_params(hidden_layer_sizes=layers, batch_size=min(32, rows))

    def _fit(self, network: Any, X: Any, y: Any, sample_weight: Any) -> Self:
        self.model_ = make_pipeline(MaxAbsScaler() if sparse.issparse(X) else MinMaxScaler((-1, 1)), network)
        weights = {} if sample_weight is None else {f"{self.model_.steps[-1][0]}__sample_weight": sample_weight}
        self.model_.fit(X, np.asarray(y), **weights)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self.model_.predict(X)


class PerceptronClassifier(ClassifierMixin, _Perceptron):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_ = np.unique(np.asarray(y))
        return self._fit(self._network(MLPClassifier, X, len(self.classes_)), X, y, sample_weight)

    def predict_proba(self, X: Any) -> np.ndarray:
        return self.model_.predict_proba(X)


class PerceptronRegressor(RegressorMixin, _Perceptron):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        # The loss of a scaled class is so small that the usual test of convergence would stop at once.
        network = self._network(MLPRegressor, X, 1).set_params(n_iter_no_change=self.max_iter)
        return self._fit(TransformedTargetRegressor(network, transformer=MinMaxScaler((-1, 1))), X, y, sample_weight)
