"""How LinearRegression codes nominal attributes, and chooses its terms."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin, TransformerMixin
from sklearn.linear_model import Ridge


class OrderedIndicators(TransformerMixin, BaseEstimator):
    """Orders each column's labels by the mean of `y`. Each indicator says whether a label is past a place in that."""

    def fit(self, X: pd.DataFrame, y: Any) -> Self:
        self.orders_ = {}
        numbers = pd.Series(np.asarray(y, float), X.index)
        for name, cells in X.select_dtypes("category").items():
            means = numbers.groupby(cells, observed=False).mean().fillna(numbers[cells.notna()].mean())
            self.orders_[name] = list(means.sort_values(kind="stable").index)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        columns = dict(X.items())
        for name, order in self.orders_.items():
            cells = columns.pop(name)
            for place in range(1, len(order)):
                columns[f"{name}>={place}"] = np.where(cells.isna(), np.nan, cells.isin(order[place:]))
        return pd.DataFrame(columns, index=X.index)


class SelectiveRidge(RegressorMixin, BaseEstimator):
    """`Ridge` on standardised columns, which drops collinear terms, and weak ones while Akaike's criterion improves."""

    def __init__(self, alpha: float = 1e-8, drop_collinear: bool = True, drop_weak: bool = True) -> None:
        self.alpha = alpha
        self.drop_collinear = drop_collinear
        self.drop_weak = drop_weak

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = np.asarray(X, float), np.asarray(y, float)
        self.scales_ = np.where(np.ptp(X, axis=0) > 0, X.std(axis=0, ddof=1), np.inf)
        scaled = X / self.scales_

        def fitted(kept: np.ndarray) -> tuple[Ridge, np.ndarray, float]:
            """Return the ridge on the kept columns, the sizes of its coefficients, and its squared error."""
            ridge = Ridge(self.alpha, solver="svd").fit(scaled * kept, y, sample_weight)
            return ridge, np.abs(ridge.coef_) * kept, ((ridge.predict(scaled * kept) - y) ** 2).sum()

        kept, places = np.isfinite(self.scales_), np.arange(X.shape[1])
        ridge, sizes, error = fitted(kept)
        while self.drop_collinear and sizes.max() > 1.5 * y.std(ddof=1) > 0:
            kept = kept & (places != sizes.argmax())
            ridge, sizes, error = fitted(kept)
        variance = error / max(len(y) - kept.sum() - 1, 1)
        while self.drop_weak and kept.any():
            fewer = kept & (places != np.where(kept, sizes, np.inf).argmin())
            new_ridge, new_sizes, new_error = fitted(fewer)
            if new_error - error >= 2 * variance:  # a term costs 2 in the criterion
                break
            kept, ridge, sizes, error = fewer, new_ridge, new_sizes, new_error
        self.coef_, self.intercept_ = ridge.coef_ * kept / self.scales_, ridge.intercept_
        return self

    def predict(self, X: Any) -> np.ndarray:
        return np.asarray(X, float) @ self.coef_ + self.intercept_
