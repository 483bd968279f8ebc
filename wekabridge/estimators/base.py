"""What all estimators here share: how they take X and weights, hold a `Model`, and name a WEKA class."""

import math
from contextlib import suppress
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from wekabridge.data.carried_weights import carried_weights
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.data.schema import rows_to_predict
from wekabridge.errors import DataError, UsageError
from wekabridge.models.model import Model
from wekabridge.utils.options import join_options
from wekabridge.utils.text import join_names


class TableEstimator(BaseEstimator):
    """Takes arrays, sparse matrices and frames of numbers, labels, booleans, dates and NaN."""

    @property
    def _header(self) -> Header:
        """The header of the training rows."""
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def encode(self, X: Any) -> Encoded:
        """Return rows as the model sees them."""
        check_is_fitted(self)
        return rows_to_predict(self._checked(X, reset=False), self._header)

    def _checked(self, X: Any, *, reset: bool) -> Any:
        """Return X after scikit-learn's checks. A frame stays one, and an array that holds strings becomes one."""
        if isinstance(X, pd.DataFrame) and X.size:
            if not reset:
                X = self._in_training_order(X)
            return validate_data(self, X, reset=reset, skip_check_array=True)
        if _is_table_with_strings(X):
            return pd.DataFrame(validate_data(self, np.asarray(X, dtype=object), reset=reset, skip_check_array=True))
        return validate_data(self, X, reset=reset, accept_sparse="csr", dtype=float, ensure_all_finite="allow-nan")

    def _in_training_order(self, X: pd.DataFrame) -> pd.DataFrame:
        given = list(map(str, X.columns))
        names = [attribute.name for attribute in self._header.predictors]
        if given != names and sorted(given) == sorted(names):
            positions = {name: position for position, name in enumerate(given)}
            return X.iloc[:, [positions[name] for name in names]]
        if hasattr(self, "feature_names_in_") and (unshared := set(given) ^ set(names)):
            listed = join_names(name for name in names + given if name in unshared)
            raise DataError(
                f"X has other columns than in training: only one of them has {listed}. Give the same columns."
            )
        return X


class ModelEstimator(TableEstimator):
    """Holds a `Model` in `model_`. A subclass that can train one supplies `_train`."""

    model_: Model

    @property
    def _header(self) -> Header:
        return self.model_.header

    @property
    def feature_importances_(self) -> np.ndarray:
        """For a tree or a forest, each column's share in the fall of impurity. Other learners lack the attribute."""
        check_is_fitted(self)
        return self.model_.feature_importances_

    def _train(self, data: Encoded) -> Model:
        raise UsageError("This model was trained elsewhere, and cannot be fitted again.")

    def adopt(self, model: Model) -> Self:
        """Become fitted with a model that was trained elsewhere."""
        self.model_ = model
        names = [attribute.name for attribute in model.header.predictors]
        self.feature_names_in_, self.n_features_in_ = np.array(names, dtype=object), len(names)
        return self


class NamedEstimator(BaseEstimator):
    """An estimator that is given by a WEKA class's name, its options, and single options as further parameters."""

    _prefix = "weka:"

    def __init__(self, name: str, options: Any = "", **properties: Any) -> None:
        self.name = name
        self.options = options
        self._properties = properties

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return super().get_params(deep) | self._properties

    def set_params(self, **params: Any) -> Self:
        declared = {name: params.pop(name) for name in super().get_params(deep=False) if name in params}
        self._properties = self._properties | params
        return super().set_params(**declared)

    def _scheme_text(self) -> str:
        options = self.options if isinstance(self.options, str) else join_options(map(str, self.options or ()))
        return f"{self.name.removeprefix(self._prefix)} {options}"

    def _plain_properties(self) -> tuple[tuple[str, object], ...]:
        """Return the single options as pairs, with NumPy's scalars as Python's."""
        return tuple((k, v.item() if isinstance(v, np.generic) else v) for k, v in self._properties.items())


def _is_table_with_strings(X: Any) -> bool:
    if not isinstance(X, np.ndarray | list):
        return False
    cells = np.asarray(X)
    return cells.dtype.kind in "OU" and cells.ndim == 2 and any(isinstance(cell, str) for cell in cells.flat)


def is_categorical(y: Any) -> bool:
    return isinstance(getattr(y, "dtype", None), pd.CategoricalDtype)


def single_column(y: Any) -> Any:
    """Return a frame of one column as that column. Any other y stays as it is."""
    return y.iloc[:, 0] if isinstance(y, pd.DataFrame) and y.shape[1] == 1 else y


def training_weights(X: Any, y: Any, sample_weight: Any) -> np.ndarray | None:
    """Return `sample_weight` as counts of rows, or else the weights that the rows carry, if any."""
    if sample_weight is None:
        return carried_weights(X, y)
    weights = _checked_weights(sample_weight)
    if not weights.any():
        raise DataError("every sample_weight is zero. Give some rows a weight.")
    return _as_counts(weights, X, y)


def scoring_weights(X: Any, y: Any, sample_weight: Any) -> np.ndarray | None:
    """Return `sample_weight` as it is, or else the weights that the rows carry, if any."""
    return carried_weights(X, y) if sample_weight is None else _checked_weights(sample_weight)


def _as_counts(weights: np.ndarray, X: Any, y: Any) -> np.ndarray:
    """Scale weights that sum to 1 to an average of 1. A data set's own stay as they are, since WEKA uses them so."""
    if not math.isclose(weights.sum(), 1, rel_tol=1e-6):
        return weights
    with suppress(DataError):
        if (carried := carried_weights(X, y)) is not None and np.array_equal(carried, weights):
            return weights
    relative = weights / weights.max()  # so that equal shares become exactly 1
    return relative * (np.count_nonzero(weights) / relative.sum())


def _checked_weights(sample_weight: Any) -> np.ndarray:
    weights = column_or_1d(
        check_array(sample_weight, ensure_2d=False, dtype=float, copy=True, input_name="sample_weight")
    )
    if (weights < 0).any():
        raise DataError("a sample_weight is negative. Give weights from 0 up.")
    return weights
