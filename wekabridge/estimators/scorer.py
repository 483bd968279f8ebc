"""The measures as scikit-learn scorers."""

import math
import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.metadata_routing import MetadataRequest

from wekabridge.data.carried_weights import carried_weights
from wekabridge.data.columns import label_text
from wekabridge.data.costs import Costs
from wekabridge.data.schema import hints_of
from wekabridge.data.tables.numbers import named_numbers
from wekabridge.errors import UsageError
from wekabridge.estimators.base import is_categorical
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE
from wekabridge.evaluation.measures import find_measure, usable_measure
from wekabridge.evaluation.predictions import Predictions
from wekabridge.learners.estimator import predicted_classes, predicted_numbers


class Scorer:
    """A measure for `scoring=`. As is usual in scikit-learn, one for which lower is better is negated.

    The costs are those of `compare`. An array is in declared order, or that of `classes_` if nothing declares one.
    Without `sample_weight`, the rows of a weighted `Dataset` bring their own weights.
    A regressor can be scored by "correlation", "mae" and "rmse".

    Parameters
    ----------
    measure
        Its name, such as "kappa" or "average_cost".
    cost
        A cost matrix with the true classes in its rows: an array, a WEKA cost file or a CSV file.
    ranks
        A rank for each class, from which the cost matrix is predictions.
    cost_scale
        The scale of the costs from `ranks`.
    cost_factor
        Their factor for predicting too high a rank.

    Examples
    --------
    >>> from wekabridge import Scorer, WekaClassifier, read_arff
    >>> data = read_arff("arff_samples/loans.arff")
    >>> model = WekaClassifier("ZeroR").fit(data.X, data.y)
    >>> Scorer("kappa")(model, data.X, data.y) == 0
    True
    """

    def __init__(
        self,
        measure: str,
        *,
        cost: Any = None,
        ranks: Mapping[str, float] | str | None = None,
        cost_scale: float = DEFAULT_SCALE,
        cost_factor: float = DEFAULT_FACTOR,
    ) -> None:
        task = find_measure(measure).task or "classification"
        self.measure = usable_measure(measure, has_costs=cost is not None or ranks is not None, task=task).name
        self.costs = Costs(cost, ranks, cost_scale, cost_factor)
        if self.measure in ("rae", "rrse"):
            raise UsageError(f"{self.measure} needs the training rows, which a scorer never sees. Use compare.")

    def __repr__(self) -> str:
        return f"Scorer({self.measure!r})"

    def get_metadata_routing(self) -> MetadataRequest:
        """Ask for `sample_weight`, where scikit-learn's metadata routing is on."""
        request = MetadataRequest(type(self).__name__)
        request.score.add_request(param="sample_weight", alias=True)
        return request

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        if not hasattr(estimator, "classes_"):
            measure = usable_measure(self.measure, has_costs=False, task="regression")
            actual = np.ravel(np.asarray(y, dtype=float))
            predictions = Predictions.of_rows(
                (), actual, predicted_numbers(estimator, X), None, _weights(X, y, sample_weight)
            )
            return measure.direction * measure(predictions)
        measure = usable_measure(self.measure, has_costs=True)
        labels = self._labels(estimator.classes_, X, y)
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "The model leaves")  # here such rows do count as unclassified
            answer = predicted_classes(estimator, X, labels, asks_for_labels=True)
        predictions = Predictions.of_rows(labels, _positions(y, labels), *answer, _weights(X, y, sample_weight))
        return measure.direction * measure(predictions, self.costs.matrix(labels))

    # scikit-learn's searches and TunedThresholdClassifierCV expect these four private names of any scorer.

    def _accept_sample_weight(self) -> bool:
        return True

    @property
    def _sign(self) -> int:
        return find_measure(self.measure).direction

    @property
    def _kwargs(self) -> dict[str, Any]:
        return {}

    def _score_func(self, y_true: Any, y_pred: Any, sample_weight: Any = None) -> float:
        """Return the measure of the labels that one threshold gives."""
        labels, measure = self._labels(y_pred, None, y_true), find_measure(self.measure)
        cost, each_class = self.costs.matrix(labels), np.arange(len(labels))
        if len(labels) > 1 and math.isnan(measure(Predictions.of_rows(labels, each_class, each_class), cost)):
            raise UsageError(f"{self.measure} needs probabilities, so no threshold changes it. Choose another measure.")
        if cost is not None and not is_categorical(y_true):
            backwards = self.costs.matrix(labels[::-1])
            if not np.array_equal(np.flip(cost), np.asarray(backwards)):
                raise UsageError("Only y can tell the order of the cost array's classes here. Give a categorical y.")
        weights = _weights(None, y_true, sample_weight)
        predictions = Predictions.of_rows(labels, _positions(y_true, labels), _positions(y_pred, labels), None, weights)
        value = measure(predictions, cost)
        # Precision is undefined at a threshold where a class is never predicted, and a NaN would win the search.
        return 0.0 if math.isnan(value) and measure.direction > 0 else value

    def _labels(self, classes: Any, X: Any, y: Any) -> tuple[str, ...]:
        """Return the labels in declared order if y or X declares one, and else sorted."""
        if is_categorical(y):
            return tuple(map(label_text, y.dtype.categories))
        ranked = [name for name, _ in named_numbers(self.costs.ranks, "ranks")] if self.costs.ranks else []
        values = np.concatenate([classes, np.ravel(y)])
        seen = list(map(label_text, np.unique(values[~pd.isna(values)])))
        if set(seen) <= set(declared := hints_of(X).get("labels", ())):
            return tuple(declared)
        if set(seen) <= set(ranked):  # a rare class may be absent from a fold, but its rank still counts
            seen += ranked
        return tuple(dict.fromkeys(seen))


def _positions(values: Any, labels: tuple[str, ...]) -> np.ndarray:
    return pd.Index(labels).get_indexer([None if pd.isna(value) else label_text(value) for value in np.ravel(values)])


def _weights(X: Any, y: Any, sample_weight: Any) -> np.ndarray | None:
    return carried_weights(X, y) if sample_weight is None else np.asarray(sample_weight, dtype=float)
