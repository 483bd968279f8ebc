"""Cutting numbers into bins. Unlike in `KBinsDiscretizer`, a bin holds its upper end, and missing stays missing."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.special import xlogy
from sklearn.base import BaseEstimator, TransformerMixin


class _Binning(TransformerMixin, BaseEstimator):
    """Makes categorical columns of the numeric ones, but for those in `spared`. A bin holds its upper end."""

    spared: Any
    cuts_: dict[str, Any]

    def _numbers(self, X: Any) -> Iterator[tuple[str, np.ndarray]]:
        """Yield the numeric columns one at a time, so that sparse data is never dense as a whole."""
        chosen = pd.DataFrame(X).select_dtypes("number").items()
        return ((name, cells.to_numpy(float)) for name, cells in chosen if name not in self.spared)

    def transform(self, X: Any) -> pd.DataFrame:
        columns = dict(pd.DataFrame(X).items())
        types = {count: pd.CategoricalDtype(range(count + 1)) for count in set(map(len, self.cuts_.values()))}
        for name, cuts in self.cuts_.items():
            numbers = columns[name].to_numpy(float)
            codes = np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers))
            columns[name] = pd.Categorical.from_codes(codes, dtype=types[len(cuts)])
        return pd.DataFrame(columns, index=getattr(X, "index", None))


class EqualBins(_Binning):
    """Bins of equal width ("uniform") or count ("quantile"). Unlike `KBinsDiscretizer`, it takes missing values."""

    def __init__(self, n_bins: int = 10, strategy: str = "uniform", spared: Any = ()) -> None:
        self.n_bins = n_bins
        self.strategy = strategy
        self.spared = spared

    def fit(self, X: Any, y: Any = None) -> Self:
        self.cuts_ = {name: self._cuts(cells[~np.isnan(cells)]) for name, cells in self._numbers(X)}
        return self

    def _cuts(self, numbers: np.ndarray) -> np.ndarray:
        distinct, counts = np.unique(numbers, return_counts=True)
        places = np.arange(1, self.n_bins)
        if len(distinct) < 2:
            return np.empty(0)
        if self.strategy == "uniform":
            return distinct[0] + np.ptp(distinct) / self.n_bins * places
        misses = np.abs(np.cumsum(counts)[:-1, None] - len(numbers) / self.n_bins * places)
        return ((distinct[:-1] + distinct[1:]) / 2)[np.unique(misses.argmin(axis=0))]


class EntropyBins(_Binning):
    """Fayyad and Irani's bins: cut where the class's entropy falls most, while the cut pays for its description."""

    def __init__(self, spared: Any = ()) -> None:
        self.spared = spared

    def fit(self, X: Any, y: Any) -> Self:
        self.cuts_ = {}
        classes = pd.get_dummies(np.asarray(y)).to_numpy(float)
        whole = classes.sum(axis=0)
        for name, numbers in self._numbers(X):
            nonzero = np.flatnonzero(numbers != 0)
            values, counts = numbers[nonzero], classes[nonzero]
            if len(nonzero) < len(numbers):  # all zeros count as one value
                values, counts = np.append(values, 0), np.vstack([counts, whole - counts.sum(axis=0)])
            order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
            self.cuts_[name] = self._cuts(values[order], counts[order])
        return self

    def _cuts(self, numbers: np.ndarray, classes: np.ndarray) -> list[float]:
        """Return the cuts of sorted numbers. `classes` has the count of each class for each number."""

        def bits(counts: np.ndarray) -> np.ndarray:
            return (xlogy(counts.sum(-1), counts.sum(-1)) - xlogy(counts, counts).sum(-1)) / np.log(2)

        ends, whole = np.flatnonzero(np.diff(numbers)) + 1, classes.sum(axis=0)
        if not len(ends):
            return []
        below = np.cumsum(classes, axis=0)[ends - 1]
        gains = bits(whole) - bits(below) - bits(whole - below)
        best = gains.argmax()
        parts = whole, below[best], whole - below[best]
        before, left, right = (np.count_nonzero(part) * bits(part) / part.sum() for part in parts)
        description = np.log2((whole.sum() - 1) * (3.0 ** np.count_nonzero(whole) - 2)) - before + left + right
        if gains[best] <= description:
            return []
        end = ends[best]
        cut = (numbers[end - 1] + numbers[end]) / 2
        return [*self._cuts(numbers[:end], classes[:end]), cut, *self._cuts(numbers[end:], classes[end:])]
