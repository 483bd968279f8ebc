"""`FilterEstimator`: the scikit-learn side of every filter here."""

from dataclasses import replace
from typing import Any, Protocol, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import TransformerMixin
from sklearn.utils import check_consistent_length, column_or_1d
from sklearn.utils.validation import check_is_fitted

from wekabridge.data.carried_weights import HEADER_KEY, carried_weights, weight_hints
from wekabridge.data.columns import label_text
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.data.schema import declared_classes, hints_of, task_of, training_rows, with_target
from wekabridge.errors import DataError, UsageError
from wekabridge.estimators.base import TableEstimator, is_categorical, single_column, training_weights
from wekabridge.estimators.regressor import numeric_targets
from wekabridge.utils.text import join_names

_CLASS_IS_A_COLUMN = "The class counts as a column, last or where its file had it. Name only the columns of X."
_WEIGHT_HINTS = ("has_weights", "weights", "cell_hashes")


class FittedFilter(Protocol):
    """A filter that Java or its native form has fitted. `header` is that of the rows that it takes."""

    @property
    def header(self) -> Header: ...

    def apply(self, rows: Encoded) -> Encoded: ...


class OtherKindOfFilter(UsageError, AttributeError):
    """As an `AttributeError`, it tells a pipeline that the method is not there."""


class FilterEstimator(TransformerMixin, TableEstimator):
    """Holds a fitted filter in `filter_`. A subclass supplies `_train`, and says whether it changes the rows."""

    def _train(self, data: Encoded) -> tuple[FittedFilter, Encoded]:
        """Return the fitted filter, and what it made of the training rows."""
        raise NotImplementedError

    def _changes_rows(self) -> bool:
        """Return whether it chooses, reorders or reweights rows."""
        return False

    def _takes_texts(self) -> bool:
        """Return whether a column of plain strings holds texts for it, and not labels."""
        return False

    def __getattribute__(self, name: str) -> Any:
        # Pipelines tell a transformer from a sampler by its methods. `available_if` cannot hide `transform`, since
        # scikit-learn wraps that method anew for `set_output`.
        if name in ("transform", "fit_transform") and self._changes_rows():
            raise OtherKindOfFilter(
                "This filter changes the rows, so X would no longer match y. "
                "Use fit_resample, or a Pipeline of imbalanced-learn."
            )
        if name == "fit_resample" and not self._changes_rows():
            raise OtherKindOfFilter("This filter changes columns, not rows. Use fit_transform.")
        return super().__getattribute__(name)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.transformer_tags.preserves_dtype = []
        return tags

    @property
    def _header(self) -> Header:
        return self.filter_.header

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        """Fit on the training rows. A supervised filter needs y. Weights are taken as by the classifiers."""
        self._fit_and_filter(X, y, sample_weight)
        return self

    def fit_transform(self, X: Any, y: Any = None, sample_weight: Any = None) -> pd.DataFrame:
        """Fit, and return the filtered training rows. As in WEKA, AddNoise and its like change only these."""
        return self._frame(self._fit_and_filter(X, y, sample_weight), X)

    def transform(self, X: Any) -> pd.DataFrame:
        """Pass new rows through the fitted filter, and return them as a frame with the index of X."""
        rows = self.encode(X)
        output = self.filter_.apply(rows)
        _check_row_count(rows, output)
        return self._frame(output, X)

    def fit_resample(self, X: Any, y: Any, sample_weight: Any = None) -> tuple[Any, Any]:
        """Fit, and return the rows that the filter makes, as X and y. They carry their weights as a `Dataset`'s do."""
        if y is None:
            raise UsageError("fit_resample needs y, which it keeps beside X. Pass it.")
        data = Dataset.from_encoded(self._fit_and_filter(X, y, sample_weight))
        given = [column for _, column in X.items()] if isinstance(X, pd.DataFrame) else []
        for name, original in zip(data.frame.columns.drop(data.class_name), given, strict=False):
            data = data.with_column(name, _with_users_labels(data.frame[name], original))
        data = data.with_column(data.class_name, _with_users_labels(data.y, pd.Series(np.ravel(y))))
        new_X, new_y = data.X, data.y
        is_numeric_column = isinstance(y, pd.Series) and data.header.task == "regression"
        if not (is_categorical(y) or is_numeric_column):
            new_y = np.asarray(new_y)
        if isinstance(X, pd.DataFrame) or (data.weights != 1).any():  # only a frame can carry weights
            return new_X, new_y
        if sparse.issparse(X):
            return sparse.csr_matrix(new_X.to_numpy()), new_y
        return new_X.to_numpy(), new_y

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Return the names that WEKA gives the new columns. `input_features` may only repeat those of training."""
        check_is_fitted(self)
        if input_features is not None:
            if len(input_features) != self.n_features_in_:
                raise UsageError(f"input_features should have length equal to {self.n_features_in_}, as in training.")
            if list(input_features) != list(getattr(self, "feature_names_in_", input_features)):
                names = join_names(self.feature_names_in_)
                raise UsageError(f"input_features is not equal to feature_names_in_, which are {names}.")
        return np.array(self._names_out, dtype=object)

    def _fit_and_filter(self, X: Any, y: Any, sample_weight: Any) -> Encoded:
        """Fit the filter, and return what it makes of the training rows."""
        weights = training_weights(X, y, sample_weight)
        X = self._checked(X, reset=True)
        check_consistent_length(X, weights)
        rows = training_rows(_with_texts(X) if self._takes_texts() else X, weights)
        if y is not None:
            rows = _with_any_target(rows, hints_of(X), y)
        fitted, output = self._train(rows)
        if y is not None and output.class_index < 0:
            raise UsageError(f"The filter removes or renames the class. {_CLASS_IS_A_COLUMN}")
        if not self._changes_rows():
            _check_row_count(rows, output)
            if y is not None and not _same_targets(rows, output):
                raise UsageError(f"The filter changes the class, but y must stay as it is. {_CLASS_IS_A_COLUMN}")
        self.filter_, self._names_out = fitted, [attribute.name for attribute in output.header.predictors]
        self._hints_out = _hints_for_next_step(output, hints_of(X))
        return output

    def _frame(self, output: Encoded, X: Any) -> pd.DataFrame:
        frame = Dataset.from_encoded(output).frame[self._names_out]
        if isinstance(X, pd.DataFrame):
            frame.index = X.index
        frame.attrs = {HEADER_KEY: self._hints_out | _handed_on_weights(X, frame)}
        return frame


def _with_any_target(rows: Encoded, hints: dict[str, Any], y: Any) -> Encoded:
    """Return the rows with y as their class, which may be nominal or numeric."""
    name = getattr(y, "name", None)
    y = single_column(y)
    if not isinstance(y, pd.Series | pd.Categorical):
        y = column_or_1d(y)
    cells = y if isinstance(y, pd.Series) else pd.Series(y)
    check_consistent_length(rows.weights, cells)
    cells = cells.infer_objects()
    if task_of(hints, cells.rename(name)) == "regression":
        return with_target(rows, hints, name, numeric_targets(cells))
    is_plain = not isinstance(cells.dtype, pd.CategoricalDtype) and cells.notna().all()
    _, labels, classes = declared_classes(cells.to_numpy() if is_plain else cells.astype("category"), hints)
    return with_target(rows, hints, name, classes, labels)


def _with_texts(X: Any) -> Any:
    """Return X with the hint that its columns of plain strings hold texts, and not labels."""
    if not isinstance(X, pd.DataFrame):
        return X
    X = X.rename(columns=str)
    X.attrs = {HEADER_KEY: hints_of(X) | {"strings": list(X.columns)}}
    return X


def _check_row_count(rows: Encoded, output: Encoded) -> None:
    if len(output.weights) != len(rows.weights):
        raise DataError(
            f"the filter made {len(output.weights)} rows of {len(rows.weights)}, so X would no longer match y. "
            "Choose options that keep every row, or filter the data beforehand."
        )


def _same_targets(rows: Encoded, output: Encoded) -> bool:
    before, after = rows.column(rows.class_index), output.column(output.class_index)
    return rows.header.labels == output.header.labels and np.array_equal(before, after, equal_nan=True)


def _hints_for_next_step(output: Encoded, given: dict[str, Any]) -> dict[str, Any]:
    """Return what WEKA's next step would know of the rows beyond their cells, such as the place of the class."""
    hints = hints_of(Dataset.from_encoded(replace(output, weights=np.ones(len(output.weights)))).X)
    of_class = ("class", "labels", "present")
    left_out = [*_WEIGHT_HINTS, *of_class]
    if output.class_index < 0:
        left_out += ["class_index", "columns"]
    kept = {key: hint for key, hint in hints.items() if key not in left_out}
    return kept | {key: given[key] for key in of_class if key in given}


def _handed_on_weights(X: Any, frame: pd.DataFrame) -> dict[str, Any]:
    """Return the hints by which the filtered rows carry the weights of X."""
    try:
        weights = carried_weights(X, None)
    except DataError:  # only a later step that needs the weights should refuse these rows
        weights = None
    if weights is None:
        return {key: hint for key, hint in hints_of(X).items() if key == "has_weights"}
    row_at_index = np.zeros(frame.index.max() + 1, dtype=int)
    row_at_index[frame.index] = np.arange(len(frame))
    return weight_hints(frame.iloc[row_at_index], weights[row_at_index])


def _with_users_labels(column: pd.Series, original: pd.Series) -> pd.Series:
    """Return the column with the booleans or numbers that WEKA's labels, which are texts, stand for."""
    if not isinstance(column.dtype, pd.CategoricalDtype):
        return column
    values = {label_text(value): value for value in original.astype("category").cat.categories}
    return column.cat.rename_categories([values.get(label, label) for label in column.cat.categories])
