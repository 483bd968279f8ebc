"""`ModelClassifier`: the scikit-learn side of every classifier here."""

import warnings
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import validate_data

from wekabridge.data.schema import declared_classes, hints_of, training_rows, with_target
from wekabridge.errors import DataError
from wekabridge.estimators.base import ModelEstimator, is_categorical, scoring_weights, single_column, training_weights
from wekabridge.evaluation.predictions import most_probable
from wekabridge.models.model import Model, answers_of
from wekabridge.utils.text import join_names


class ModelClassifier(ClassifierMixin, ModelEstimator):
    """Shows scikit-learn sorted classes, while the `Model` inside, `model_`, sees the labels as they were declared."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on numbers, labels, booleans, dates and NaN. A categorical y may have unknown classes.

        Without `sample_weight`, the rows of a weighted `Dataset` bring their own weights. A `sample_weight` that
        sums to 1, as boosting gives it, is scaled to an average of 1, since WEKA reads a weight as a count of rows.
        """
        weights, name = training_weights(X, y, sample_weight), getattr(y, "name", None)
        y = single_column(y)
        if not is_categorical(y):
            y = validate_data(self, y=y)
            check_classification_targets(y)
        X = self._checked(X, reset=True)
        check_consistent_length(X, y, weights)
        values, labels, classes = declared_classes(y, hints_of(X))
        data = with_target(training_rows(X, weights), hints_of(X), name, classes, labels)
        weights = data.weights
        totals = np.bincount(classes[classes >= 0], weights[classes >= 0], len(labels))
        if not totals.any():
            raise DataError("every row has an unknown class or a weight of zero. Give some rows a class and a weight.")
        self.model_ = self._train(data)
        self._set_classes(values, np.unique(classes[classes >= 0]), int(totals.argmax()))
        return self

    def _set_classes(self, values: np.ndarray, present: np.ndarray, majority: int) -> None:
        """Set `classes_` to the sorted classes that training had.

        `values` has the user's value for each declared label. `present` and `majority` are positions in it.
        """
        self._values, self._majority = values, majority
        self._columns = present[np.argsort(values[present], kind="stable")]
        self.classes_ = values[self._columns]
        self.labels_ = self.model_.labels

    def adopt(self, model: Model) -> Self:
        """Become fitted with a model that was trained elsewhere."""
        super().adopt(model)
        self._set_classes(np.array(model.labels, dtype=object), np.arange(len(model.labels)), 0)
        return self

    def declared_proba(self, X: Any) -> np.ndarray:
        """Return the model's own probabilities, with a column for each of `labels_`, unused ones too."""
        rows = self.encode(X)
        return answers_of(self.model_, rows)

    def predict_proba(self, X: Any) -> np.ndarray:
        """Return probabilities for `classes_`. A row that WEKA leaves unclassified is all zeros."""
        declared = self.declared_proba(X)
        probabilities = declared[:, self._columns]
        # Smoothing gives a share to labels that were declared but never seen.
        shared = np.delete(declared, self._columns, axis=1).any(axis=1) & probabilities.any(axis=1)
        probabilities[shared] /= probabilities[shared].sum(axis=1, keepdims=True)
        return probabilities

    def predict(self, X: Any) -> np.ndarray:
        """Return the most probable class. As in WEKA, a tie goes to the class that was declared first."""
        chosen = self._class_positions(X)
        if count := np.count_nonzero(chosen < 0):
            message = f"The model leaves {count} rows unclassified, which WEKA counts as not correct."
            warnings.warn(f"{message} They get the most frequent class here.", UserWarning, stacklevel=2)
        return self._values[np.where(chosen < 0, self._majority, chosen)]

    def _class_positions(self, X: Any) -> np.ndarray:
        """Return each row's class as a position in `labels_`, or -1 if it is left unclassified."""
        declared = self.declared_proba(X)
        return most_probable(declared * np.isin(np.arange(declared.shape[1]), self._columns))

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return accuracy as WEKA counts it: an unclassified row is not correct, and one of unknown class is left out.

        Without `sample_weight`, the rows of a weighted `Dataset` bring their own weights.
        """
        weights = scoring_weights(X, y, sample_weight)
        chosen, actual = self._class_positions(X), column_or_1d(np.asarray(y))
        check_consistent_length(chosen, actual, weights)
        is_predict_overridden = type(self).predict is not ModelClassifier.predict
        predicted = np.asarray(self.predict(X)) if is_predict_overridden else self._values[chosen]
        known = ~pd.isna(actual)
        if not known.any():
            raise DataError("no row has a known class, so there is nothing to score. Give the true classes as y.")
        if isinstance(actual[known][0], str) != isinstance(self.classes_[0], str):
            raise DataError(
                f"y holds other values than the classes {join_names(self.classes_)}. Give it as in training."
            )
        is_correct = (predicted[known] == actual[known]) & (chosen[known] >= 0)
        return float(np.average(is_correct, weights=None if weights is None else weights[known]))
