"""`ModelRegressor`: the scikit-learn side of every regressor here."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import RegressorMixin
from sklearn.metrics import r2_score
from sklearn.utils import check_array, check_consistent_length, column_or_1d

from wekabridge.data.schema import hints_of, training_rows, with_target
from wekabridge.errors import DataError
from wekabridge.estimators.base import ModelEstimator, scoring_weights, single_column, training_weights
from wekabridge.models.model import answers_of


class ModelRegressor(RegressorMixin, ModelEstimator):
    """Predicts numbers with the `Model` in `model_`."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        """Fit on numbers, labels, booleans, dates and NaN. A y that is a pandas column may have unknown targets.

        Weights are taken as by the classifiers.
        """
        weights, targets = training_weights(X, y, sample_weight), numeric_targets(y)
        X = self._checked(X, reset=True)
        check_consistent_length(X, targets, weights)
        data = with_target(training_rows(X, weights), hints_of(X), getattr(y, "name", None), targets)
        if not data.weights[~np.isnan(targets)].any():
            raise DataError("every row has an unknown target or a weight of zero. Give some rows both.")
        self.model_ = self._train(data)
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's number, or NaN where WEKA predicts none."""
        rows = self.encode(X)
        return answers_of(self.model_, rows)[:, 0]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return R², as usual in scikit-learn, on the rows whose target is known.

        Without `sample_weight`, the rows of a weighted `Dataset` bring their own weights.
        """
        weights, predicted, actual = scoring_weights(X, y, sample_weight), self.predict(X), numeric_targets(y)
        check_consistent_length(predicted, actual, weights)
        known = ~np.isnan(actual)
        if not known.any():
            raise DataError("no row has a known target, so there is nothing to score. Give the true numbers as y.")
        known_weights = None if weights is None else weights[known]
        return float(r2_score(actual[known], predicted[known], sample_weight=known_weights))


def numeric_targets(y: Any) -> np.ndarray:
    """Return y as floats.

    Only a pandas column may have unknown ones, since scikit-learn expects an array's to be refused.
    """
    if y is None:
        raise DataError("a regressor requires y to be passed, but the target y is None. Give the numbers.")
    y = single_column(y)
    is_column = isinstance(y, pd.Series)
    cells = y if is_column else np.asarray(y)
    content = pd.api.types.infer_dtype(cells if is_column else cells.ravel(), skipna=True)
    if content in ("categorical", "string") or content.startswith(("date", "time")):
        raise DataError(f"y holds {content} values. Use a classifier, or give numbers, as with y.astype(float).")
    if is_column:
        cells = y.to_numpy(dtype=float, na_value=np.nan)
    finite = "allow-nan" if is_column else True
    numbers = check_array(cells, ensure_2d=False, dtype=float, ensure_all_finite=finite, input_name="y")
    return column_or_1d(numbers, warn=True)
