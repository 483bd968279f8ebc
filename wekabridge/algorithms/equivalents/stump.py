"""A tree of one test, with a third branch for missing values."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy import sparse
from scipy.special import xlogy
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier


class _Stump(BaseEstimator):
    """One test, by entropy or variance. Unlike in scikit-learn's trees, missing values have a branch of their own."""

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _fit(self, X: Any, targets: np.ndarray, sample_weight: Any) -> None:
        """Find the best test. `targets` has a column for each class, or one of numbers.

        A tally holds the weighted sums of the targets, and then the weight.
        """
        weights = np.ones(len(targets)) if sample_weight is None else np.asarray(sample_weight, float)
        tallies = np.column_stack([targets, np.ones(len(targets))]) * weights[:, None]
        whole = tallies.sum(axis=0)
        X = sparse.csc_matrix(X) if sparse.issparse(X) else np.asarray(X, float)
        self.column_, self.threshold_ = 0, np.inf
        least, branches = np.inf, np.zeros((3, len(whole)))
        for column, (cells, cell_tallies) in enumerate(self._columns(X, tallies)):
            if np.isnan(cells).all():
                continue
            loss, threshold, split = self._best_cut(cells, cell_tallies)
            if loss < least:
                least, branches = loss, split
                self.column_, self.threshold_ = column, threshold
        branches = np.where(branches[:, -1:] > 0, branches, whole)  # an empty branch answers as all rows do
        self.answers_ = branches[:, :-1] / branches[:, -1:]

    def _best_cut(self, cells: np.ndarray, tallies: np.ndarray) -> tuple[float, float, np.ndarray]:
        """Return a column's least loss, its threshold, and the tallies of the lower, higher and missing values."""
        order = np.argsort(cells)[: np.count_nonzero(~np.isnan(cells))]
        # A column with one value can still set the missing ones apart.
        numbers, sums = np.append(cells[order], np.inf), np.cumsum(tallies[order], axis=0)
        ends = np.flatnonzero(np.diff(numbers))
        ends = ends[: max(len(ends) - 1, 1)]
        missing = np.tile(tallies[np.isnan(cells)].sum(axis=0), (len(ends), 1))
        splits = np.stack([sums[ends], sums[-1] - sums[ends], missing], axis=1)
        losses = self._losses(splits[..., :-1], splits[..., -1]).sum(axis=1)
        best = losses.argmin()
        return losses[best], numbers[ends[best] : ends[best] + 2].mean(), splits[best]

    def _columns(self, X: Any, tallies: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield each column's cells and their tallies.

        Where sums are exact, a sparse column's zeros count as one cell.
        """
        whole, is_merged = tallies.sum(axis=0), sparse.issparse(X) and (tallies % 1 == 0).all()
        for column in range(X.shape[1]):
            if is_merged and X.indptr[column + 1] - X.indptr[column] < len(tallies):
                span = slice(X.indptr[column], X.indptr[column + 1])
                stored = tallies[X.indices[span]]
                yield np.append(X.data[span], 0.0), np.vstack([stored, whole - stored.sum(axis=0)])
            else:
                yield self._cells(X, column), tallies

    def _losses(self, sums: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if is_classifier(self):
            return xlogy(weights, weights) - xlogy(sums, sums).sum(axis=-1)
        return -(sums[..., 0] ** 2) / np.where(weights > 0, weights, np.inf)

    def _cells(self, X: Any, column: int) -> np.ndarray:
        return X[:, [column]].toarray()[:, 0] if sparse.issparse(X) else np.asarray(X, float)[:, column]

    def _answers(self, X: Any) -> np.ndarray:
        cells = self._cells(X, self.column_)
        return self.answers_[np.where(np.isnan(cells), 2, cells > self.threshold_)]


class StumpClassifier(ClassifierMixin, _Stump):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.classes_, classes = np.unique(np.asarray(y), return_inverse=True)
        self._fit(X, np.eye(len(self.classes_))[classes], sample_weight)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        return self._answers(X)

    def predict(self, X: Any) -> np.ndarray:
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


class StumpRegressor(RegressorMixin, _Stump):
    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.mean_ = np.mean(y)  # large numbers would lose their differences in the squares
        self._fit(X, np.asarray(y, float)[:, None] - self.mean_, sample_weight)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._answers(X)[:, 0] + self.mean_
