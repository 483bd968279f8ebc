"""Steps that take a frame and give a frame, in which nominal columns are categorical and the others are numbers."""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.compose import ColumnTransformer, make_column_selector


class Declared(TransformerMixin, BaseEstimator):
    """Makes the columns in `labels` categorical, in WEKA's order of labels, and all others numbers."""

    def __init__(self, labels: dict[str, list[str]], keep_sparse: bool = False) -> None:
        self.labels = labels
        self.keep_sparse = keep_sparse

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.columns_ = list(X.columns)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        X = pd.DataFrame(X)  # without its attrs, which pandas would copy for every column
        return pd.DataFrame({name: self._typed(X[name]) for name in self.columns_})

    def _typed(self, cells: pd.Series) -> pd.Series:
        if cells.name in self.labels:
            labels = self.labels[cells.name]
            if cells.dtype == "category" and cells.dtype.categories.tolist() == labels and not cells.dtype.ordered:
                return cells
            if unknown := set(cells.dropna().unique()) - set(labels):
                raise ValueError(f"{cells.name!r} holds {unknown.pop()!r}, but its labels are the texts {labels}.")
            return cells.astype("category").cat.set_categories(labels).cat.as_unordered()
        if pd.api.types.is_datetime64_any_dtype(cells):
            return (pd.to_datetime(cells, utc=True) - pd.Timestamp(0, tz="UTC")) / pd.Timedelta(milliseconds=1)
        if isinstance(cells.dtype, pd.SparseDtype):
            return cells if self.keep_sparse else cells.sparse.to_dense()
        return cells.astype(float)


class ModesAndMeans(TransformerMixin, BaseEstimator):
    """Fills in the mean or the commonest label. Unlike in `SimpleImputer`, a tie goes to the label declared first."""

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        modes = {name: self._mode(cells.array) for name, cells in X.select_dtypes("category").items()}
        self.fill_ = modes | X.select_dtypes("number").mean().fillna(0).to_dict()
        return self

    def _mode(self, cells: pd.Categorical) -> Any:
        return cells.categories[np.bincount(cells.codes[cells.codes >= 0], minlength=1).argmax()]

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X.fillna({name: self.fill_[name] for name, cells in X.items() if cells.hasnans})


class LabelIndicators(TransformerMixin, BaseEstimator):
    """One indicator for each declared label, or one in all for a pair. Those of a missing label are missing."""

    def __init__(self, one_for_a_pair: bool = True) -> None:
        self.one_for_a_pair = one_for_a_pair

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.nominal_ = list(X.select_dtypes("category"))
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        columns = dict(X.items())
        for name in self.nominal_:
            cells = columns.pop(name)
            labels = cells.cat.categories
            if self.one_for_a_pair and len(labels) == 2:
                labels = labels[1:]
            for label in labels:
                key = f"{name}={label}"
                if key in X or key in columns:
                    key += "_"
                columns[key] = np.where(cells.isna(), np.nan, cells == label)
        return pd.DataFrame(columns, index=X.index)


def on_numbers(transformer: Any) -> ColumnTransformer:
    """Apply a transformer to the numeric columns, and pass the nominal ones on."""
    parts = [("numbers", transformer, make_column_selector(dtype_include="number"))]
    both = ColumnTransformer(parts, remainder="passthrough", verbose_feature_names_out=False)
    return both.set_output(transform="pandas")


class Without(TransformerMixin, BaseEstimator):
    """Drops the named columns, and leaves the others their types and their order."""

    def __init__(self, columns: list[str]) -> None:
        self.columns = columns

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        self.kept_ = X.columns.drop(self.columns)
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X[self.kept_]


class WithoutIdentifiers(TransformerMixin, BaseEstimator):
    """Drops each nominal column in which more than 99% of the values are different ones."""

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        nominal = X.select_dtypes("category").items()
        self.dropped_ = [name for name, cells in nominal if cells.nunique() > 0.99 * cells.count()]
        return self

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        return X.drop(columns=self.dropped_)
