"""From a dataset's frame to the numbers that scikit-learn's learners take."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import OneHotEncoder
from sklearn.tree import DecisionTreeClassifier

MAX_DENSE_CELLS = 2**22
"""Sparse data up to this size is made dense, since scikit-learn's trees take no missing values in a sparse matrix."""


def sparse_matrix(columns: list[pd.Series]) -> Any:
    """Return a CSC matrix of these columns, in which a label is its position."""
    rows, cells = [], []
    for column in columns:
        if isinstance(column.dtype, pd.SparseDtype) and column.dtype.fill_value == 0:
            places, numbers = column.array.sp_index.indices, column.array.sp_values
        else:
            places, numbers = np.arange(len(column)), _numbers(column)
        rows.append(places[numbers != 0])
        cells.append(numbers[numbers != 0])
    parts = np.concatenate(cells), np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    return sparse.csc_matrix(parts, shape=(len(columns[0]), len(columns)), dtype=float)


def _numbers(column: pd.Series) -> np.ndarray:
    if column.dtype == "category":
        return np.where(column.array.codes < 0, np.nan, column.array.codes)
    return np.asarray(column, float)


class FrameEncoder(TransformerMixin, BaseEstimator):
    """Takes a frame, or a sparse matrix of numbers."""

    def learn_columns(self, X: Any) -> Any:
        """Note which columns are nominal, and whether the data is to stay sparse. Return its `values`."""
        self.dtypes_ = pd.Series([pd.SparseDtype(float, 0.0)] * X.shape[1]) if sparse.issparse(X) else X.dtypes
        self.label_counts_ = np.array([len(getattr(dtype, "categories", ())) for dtype in self.dtypes_], dtype=int)
        self.nominal_ = np.flatnonzero(self.label_counts_)
        self.numeric_ = np.flatnonzero(self.label_counts_ == 0)
        is_large = X.shape[0] * X.shape[1] > MAX_DENSE_CELLS
        self.is_sparse_ = is_large and any(isinstance(dtype, pd.SparseDtype) for dtype in self.dtypes_)
        return self.values(X)

    def values(self, X: Any) -> Any:
        """Return the cells as an array or a CSR matrix, in which a label is its position."""
        if sparse.issparse(X):
            return X.tocsr() if self.is_sparse_ else X.toarray()
        if self.is_sparse_:
            return sparse_matrix([column for _, column in X.items()]).tocsr()
        return np.column_stack([_numbers(column) for _, column in X.items()])

    def _imputers(self, values: Any) -> list[tuple[np.ndarray, SimpleImputer]]:
        """Return imputers of modes and of means, as in WEKA's ReplaceMissingValues, each with its columns."""
        return [
            (columns, SimpleImputer(strategy=strategy, keep_empty_features=True).fit(values[:, columns]))
            for columns, strategy in ((self.nominal_, "most_frequent"), (self.numeric_, "mean"))
            if len(columns)
        ]


class Indicators(FrameEncoder):
    """Numbers as they are, and one indicator for each label (one in all for a pair of labels).

    A missing label makes all its indicators NaN, which scikit-learn's trees route by themselves.
    With `impute`, and always for large sparse data, modes and means fill in instead.
    """

    def __init__(self, impute: bool = False) -> None:
        self.impute = impute

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        values = self.learn_columns(X)
        self.imputers_ = self._imputers(values) if self.impute or sparse.issparse(values) else []
        return self

    def features(self) -> list[tuple[int, int | None]]:
        """Return, for each output column, its input column, and its label if it is an indicator."""
        features: list[tuple[int, int | None]] = []
        for column in self.nominal_:
            count = self.label_counts_[column]
            labels = [1] if count == 2 else range(count)
            features += [(int(column), label) for label in labels]
        return features + [(int(column), None) for column in self.numeric_]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        names, dtypes = self.dtypes_.index, self.dtypes_.tolist()
        names_out = [
            names[column] if label is None else f"{names[column]}={dtypes[column].categories[label]}"
            for column, label in self.features()
        ]
        return np.array(names_out, dtype=object)

    def transform(self, X: pd.DataFrame) -> Any:
        values = self.values(X)
        # The nominal columns, if there are any, are the first part.
        if self.imputers_:
            parts = [imputer.transform(values[:, columns]) for columns, imputer in self.imputers_]
        else:
            parts = [values[:, columns] for columns in (self.nominal_, self.numeric_) if len(columns)]
        if len(self.nominal_) and sparse.issparse(values):
            parts[0] = self._sparse_indicators(parts[0])
        elif len(self.nominal_):
            codes = parts[0]
            parts[0] = one_hot(np.nan_to_num(codes), self.label_counts_[self.nominal_])
            if not self.imputers_:
                widths = np.where(self.label_counts_ == 2, 1, self.label_counts_)[self.nominal_]
                parts[0][np.repeat(np.isnan(codes), widths, axis=1)] = np.nan
        return sparse.hstack(parts, format="csr") if sparse.issparse(values) else np.hstack(parts)

    def _sparse_indicators(self, codes: Any) -> Any:
        """Return the indicators of sparse codes. The position of one of a pair of labels is its indicator already."""
        counts = self.label_counts_[self.nominal_]
        pairs, others = np.flatnonzero(counts == 2), np.flatnonzero(counts != 2)
        parts = [codes[:, pairs]]
        if len(others):
            parts.append(one_hot(codes[:, others].toarray(), counts[others], as_sparse=True))
        input_columns = np.append(pairs, np.repeat(others, counts[others]))
        return sparse.hstack(parts, format="csc")[:, np.argsort(input_columns, kind="stable")]


def one_hot(codes: np.ndarray, counts: np.ndarray, as_sparse: bool = False) -> Any:
    categories = [np.arange(count, dtype=float) for count in counts]
    encoder = OneHotEncoder(categories=categories, drop="if_binary", sparse_output=as_sparse, dtype=np.float32)
    return encoder.fit_transform(codes.astype(float))


class Bins(FrameEncoder):
    """Imputes, then turns each number into the bin of a small entropy tree on that column alone."""

    def fit(self, X: pd.DataFrame, y: Any, sample_weight: Any = None) -> Self:
        values = self.learn_columns(X)
        self.imputers_ = self._imputers(values)
        values, classes = self._filled(values), pd.factorize(y)[0]
        # In place of Fayyad and Irani's test, a cut must save the bits that it takes to describe it.
        bits = np.log2(len(values)) + np.log2(3.0 ** min(classes.max() + 1, 4))
        cutter = DecisionTreeClassifier(criterion="entropy", min_impurity_decrease=bits / len(values), random_state=1)
        self.cuts_ = {}
        for column in self.numeric_:
            tree = cutter.fit(values[:, [column]], classes, sample_weight).tree_
            self.cuts_[column] = np.sort(tree.threshold[tree.feature >= 0])
        self.counts_ = self.label_counts_.copy()
        self.counts_[self.numeric_] = [len(cuts) + 1 for cuts in self.cuts_.values()]
        return self

    def _filled(self, values: Any) -> np.ndarray:
        values = values.toarray() if sparse.issparse(values) else values
        for columns, imputer in self.imputers_:
            values[:, columns] = imputer.transform(values[:, columns])
        return values

    def transform(self, X: pd.DataFrame) -> np.ndarray:
        values = self._filled(self.values(X))
        for column, cuts in self.cuts_.items():
            values[:, column] = np.searchsorted(cuts, values[:, column])
        return values.astype(int)
