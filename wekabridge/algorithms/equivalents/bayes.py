"""Naive Bayes over numbers and labels together."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr, softmax
from sklearn.base import BaseEstimator, ClassifierMixin

from wekabridge.algorithms.equivalents.encoding import sparse_matrix


class MixedBayes(ClassifierMixin, BaseEstimator):
    """Naive Bayes on categorical and numeric columns together, which skips a missing value.

    Unlike in `GaussianNB`, numbers are rounded to a column's precision, which is the mean difference between its
    neighbouring values. The likelihood of a number is the area under the normal curve over that width. Sparse columns
    are taken together, and their zeros are only counted.
    """

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        weights = np.ones(len(classes)) if sample_weight is None else np.asarray(sample_weight)
        by_class = np.eye(len(self.classes_))[classes] * weights[:, None]
        self.log_prior_ = np.log(by_class.sum(axis=0) + self.alpha)
        self.columns_ = {}
        self.sparse_ = []
        if not sparse.issparse(X):
            self.sparse_ = [name for name, dtype in pd.DataFrame(X).dtypes.items() if isinstance(dtype, pd.SparseDtype)]
        columns, matrix = self._plain_and_sparse(X)
        if matrix is not None:
            self.sparse_curves_ = self._sparse_curves(matrix, by_class)
        for name, cells in columns.items():
            learn = self._label_shares if isinstance(cells.dtype, pd.CategoricalDtype) else self._normal_curves
            is_known = ~np.asarray(cells.array.isna())
            self.columns_[name] = learn(cells.array[is_known], by_class.compress(is_known, axis=0))
        return self

    def _plain_and_sparse(self, X: Any) -> tuple[dict[Any, pd.Series], Any]:
        """Return the plain columns by name, and the sparse ones as a COO matrix, or None."""
        if sparse.issparse(X):
            return {}, X.tocoo()
        columns = dict(pd.DataFrame(X).items())
        if not self.sparse_:
            return columns, None
        matrix = sparse_matrix([columns.pop(name) for name in self.sparse_])
        return columns, matrix.tocoo()

    def _label_shares(self, cells: pd.Categorical, by_class: np.ndarray) -> np.ndarray:
        counts = np.full((len(cells.categories), len(self.classes_)), float(self.alpha))
        for class_counts, weights in zip(counts.T, by_class.T, strict=True):
            np.add.at(class_counts, cells.codes, weights)
        return counts / counts.sum(axis=0)

    def _normal_curves(self, cells: Any, by_class: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """Return a column's precision, and its mean and standard deviation in each class."""
        numbers = np.asarray(cells, float)
        differences = np.diff(np.unique(numbers))
        precision = np.cumsum(differences)[-1] / len(differences) if len(differences) else 0.01
        rounded, totals = np.rint(numbers / precision) * precision, np.maximum(by_class.sum(axis=0), 1e-300)
        means = rounded @ by_class / totals
        variances = ((rounded[:, None] - means) ** 2 * by_class).sum(axis=0) / totals
        return precision, means, np.maximum(np.sqrt(variances), precision / 6)

    def _sparse_curves(self, matrix: Any, by_class: np.ndarray) -> tuple[np.ndarray, ...]:
        """Return what `_normal_curves` does for all columns at once, with a row for each column."""
        height, width = matrix.shape
        is_known = ~np.isnan(matrix.data)
        columns, numbers, weights = matrix.col[is_known], matrix.data[is_known], by_class[matrix.row[is_known]]
        with_zero = np.flatnonzero(np.bincount(matrix.col, minlength=width) < height)
        precision = _precisions(np.append(columns, with_zero), np.append(numbers, np.zeros(len(with_zero))), width)

        stored = _column_sums(matrix.col, by_class[matrix.row], width)
        zeros = np.zeros_like(stored, dtype=float)  # the weight of each column's zeros in each class
        zeros[with_zero] = np.maximum(by_class.sum(axis=0) - stored[with_zero], 0)
        totals = np.maximum(zeros + _column_sums(columns, weights, width), 1e-300)
        rounded = np.rint(numbers[:, None] / precision[columns]) * precision[columns]
        means = _column_sums(columns, rounded * weights, width) / totals
        squares = _column_sums(columns, (rounded - means[columns]) ** 2 * weights, width) + zeros * means**2
        return precision, means, np.maximum(np.sqrt(squares / totals), precision / 6)

    def _log_areas(self, numbers: np.ndarray, precision: Any, means: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        offsets = np.rint(numbers[:, None] / precision) * precision - means
        areas = ndtr((offsets + precision / 2) / deviations) - ndtr((offsets - precision / 2) / deviations)
        return np.log(np.maximum(areas, 1e-75))

    def predict_proba(self, X: Any) -> np.ndarray:
        logs = np.tile(self.log_prior_, (np.shape(X)[0], 1))
        columns, matrix = self._plain_and_sparse(X)
        for name, cells in columns.items():
            is_known = ~np.asarray(cells.array.isna())
            if isinstance(cells.dtype, pd.CategoricalDtype):
                terms = np.log(np.maximum(self.columns_[name][cells.array.codes[is_known]], 1e-75))
            else:
                terms = self._log_areas(np.asarray(cells.array[is_known], float), *self.columns_[name])
            logs[is_known] += terms
        if matrix is not None:
            of_zero = self._log_areas(np.zeros(matrix.shape[1]), *self.sparse_curves_)
            of_stored = self._log_areas(matrix.data, *(part[matrix.col] for part in self.sparse_curves_))
            of_stored[np.isnan(matrix.data)] = 0
            logs += of_zero.sum(axis=0)
            np.add.at(logs, matrix.row, of_stored - of_zero[matrix.col])
        return softmax(logs, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def _column_sums(columns: np.ndarray, terms: np.ndarray, width: int) -> np.ndarray:
    """Return, for each column of a sparse matrix, the sum of the rows of `terms` that belong to its cells."""
    return np.column_stack([np.bincount(columns, term, width) for term in terms.T])


def _precisions(columns: np.ndarray, values: np.ndarray, width: int) -> np.ndarray:
    """Return the mean difference between the neighbouring values of each column, given each cell's column."""
    order = np.lexsort((values, columns))
    columns, differences = columns[order], np.diff(values[order])
    is_step = (columns[1:] == columns[:-1]) & (differences > 0)
    spans, counts = _column_sums(columns[1:][is_step], np.column_stack([differences, is_step])[is_step], width).T
    return np.where(counts > 0, spans / np.maximum(counts, 1), 0.01)[:, None]
