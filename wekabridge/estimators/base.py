"""What all estimators here share: how they take X, and how they hold a `Model`."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.data.schema import rows_to_predict
from wekabridge.errors import DataError, UsageError
from wekabridge.models.model import Model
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
        """Rows as the model sees them."""
        check_is_fitted(self)
        return rows_to_predict(self._checked(X, reset=False), self._header)

    def _checked(self, X: Any, *, reset: bool) -> Any:
        if isinstance(X, pd.DataFrame) and X.size:
            X = X if reset else self._in_training_order(X)
            return validate_data(self, X, reset=reset, skip_check_array=True)
        cells = np.asarray(X) if isinstance(X, np.ndarray | list) else None
        if cells is not None and cells.dtype.kind in "OU" and cells.ndim == 2:
            cells = np.asarray(X, dtype=object)
            if any(isinstance(cell, str) for cell in cells.flat):
                return pd.DataFrame(validate_data(self, cells, reset=reset, skip_check_array=True))
        return validate_data(self, X, reset=reset, accept_sparse="csr", dtype=float, ensure_all_finite="allow-nan")

    def _in_training_order(self, X: pd.DataFrame) -> pd.DataFrame:
        given = list(map(str, X.columns))
        names = [attribute.name for attribute in self._header.predictors]
        if given != names and sorted(given) == sorted(names):
            positions = {name: position for position, name in enumerate(given)}
            return X.iloc[:, [positions[name] for name in names]]
        if hasattr(self, "feature_names_in_") and (unshared := set(given) ^ set(names)):
            odd = join_names(name for name in names + given if name in unshared)
            raise DataError(f"X has other columns than in training: only one of them has {odd}. Give the same columns.")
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
        self.model_, names = model, [attribute.name for attribute in model.header.predictors]
        self.feature_names_in_, self.n_features_in_ = np.array(names, dtype=object), len(names)
        return self


def single_column(y: Any) -> Any:
    """A frame of one column as that column. Any other y stays as it is."""
    return y.iloc[:, 0] if isinstance(y, pd.DataFrame) and y.shape[1] == 1 else y
