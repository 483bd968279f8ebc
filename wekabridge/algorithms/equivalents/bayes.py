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

    Unlike in `GaussianNB`, numbers are rounded to the mean gap between a column's values, and the likelihood of one
    is the area under the normal curve over that gap. Sparse columns are taken together, and their zeros
    are only counted.
    """

    def __init__(self, alpha: float = 1.0) -> None:
        self.alpha = alpha

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        weights = np.ones(len(classes)) if sample_weight is None else np.asarray(sample_weight)
        by_class = np.eye(len(self.classes_))[classes] * weights[:, None]
        self.log_prior_, self.columns_ = np.log(by_class.sum(axis=0) + self.alpha), {}
        types = () if sparse.issparse(X) else pd.DataFrame(X).dtypes.items()
        self.sparse_ = [name for name, dtype in types if isinstance(dtype, pd.SparseDtype)]
        columns, matrix = self._parts(X)
        if matrix is not None:
            self.sparse_curves_ = self._sparse_curves(matrix, by_class)
        for name, cells in columns.items():
            learn = self._shares if isinstance(cells.dtype, pd.CategoricalDtype) else self._curves
            is_known = ~np.asarray(cells.array.isna())
            self.columns_[name] = learn(cells.array[is_known], by_class.compress(is_known, axis=0))
        return self

    def _parts(self, X: Any) -> tuple[dict[Any, pd.Series], Any]:
        """The plain columns by name, and the sparse ones as a COO matrix, or None."""
        if sparse.issparse(X):
            return {}, X.tocoo()
        columns = dict(pd.DataFrame(X).items())
        return columns, sparse_matrix([columns.pop(name) for name in self.sparse_]).tocoo() if self.sparse_ else None

    def _shares(self, cells: pd.Categorical, by_class: np.ndarray) -> np.ndarray:
        counts = np.full((len(cells.categories), len(self.classes_)), float(self.alpha))
        for own, weights in zip(counts.T, by_class.T, strict=True):
            np.add.at(own, cells.codes, weights)
        return counts / counts.sum(axis=0)

    def _curves(self, cells: Any, by_class: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        numbers = np.asarray(cells, float)
        gaps = np.diff(np.unique(numbers))
        gap = np.cumsum(gaps)[-1] / len(gaps) if len(gaps) else 0.01
        rounded, totals = np.rint(numbers / gap) * gap, np.maximum(by_class.sum(axis=0), 1e-300)
        means = rounded @ by_class / totals
        variances = ((rounded[:, None] - means) ** 2 * by_class).sum(axis=0) / totals
        return gap, means, np.maximum(np.sqrt(variances), gap / 6)

    def _sparse_curves(self, matrix: Any, by_class: np.ndarray) -> tuple[np.ndarray, ...]:
        """The same for all columns at once. Each of the three has a row for each column."""
        rows, width = matrix.shape

        def sums(columns: np.ndarray, terms: np.ndarray) -> np.ndarray:
            return np.column_stack([np.bincount(columns, own, width) for own in terms.T])

        is_known = ~np.isnan(matrix.data)
        columns, numbers, weights = matrix.col[is_known], matrix.data[is_known], by_class[matrix.row[is_known]]
        with_zero = np.flatnonzero(np.bincount(matrix.col, minlength=width) < rows)
        owners, values = np.append(columns, with_zero), np.append(numbers, np.zeros(len(with_zero)))
        order = np.lexsort((values, owners))
        owners, steps = owners[order], np.diff(values[order])
        is_gap = (owners[1:] == owners[:-1]) & (steps > 0)
        spans, counts = sums(owners[1:][is_gap], np.column_stack([steps, is_gap])[is_gap]).T
        gap = np.where(counts > 0, spans / np.maximum(counts, 1), 0.01)[:, None]
        zeros = np.zeros((width, by_class.shape[1]))
        zeros[with_zero] = np.maximum(by_class.sum(axis=0) - sums(matrix.col, by_class[matrix.row])[with_zero], 0)
        totals = np.maximum(zeros + sums(columns, weights), 1e-300)
        rounded = np.rint(numbers[:, None] / gap[columns]) * gap[columns]
        means = sums(columns, rounded * weights) / totals
        variances = (sums(columns, (rounded - means[columns]) ** 2 * weights) + zeros * means**2) / totals
        return gap, means, np.maximum(np.sqrt(variances), gap / 6)

    def _log_areas(self, numbers: np.ndarray, gap: Any, means: np.ndarray, deviations: np.ndarray) -> np.ndarray:
        offsets = np.rint(numbers[:, None] / gap) * gap - means
        areas = ndtr((offsets + gap / 2) / deviations) - ndtr((offsets - gap / 2) / deviations)
        return np.log(np.maximum(areas, 1e-75))

    def predict_proba(self, X: Any) -> np.ndarray:
        logs = np.tile(self.log_prior_, (np.shape(X)[0], 1))
        columns, matrix = self._parts(X)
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
