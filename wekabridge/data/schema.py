"""From scikit-learn's X and y to `Encoded`, with the labels in WEKA's order and spelling."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.carried_weights import HEADER_KEY
from wekabridge.data.columns import are_class_codes, label_text, nominal_column, typed_column
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute, Header, Task
from wekabridge.data.test_sets import conformed
from wekabridge.data.time_zones import zone_named
from wekabridge.errors import DataError
from wekabridge.utils.text import join_names, quoted, suggestion


def declared_classes(y: Any, hints: dict[str, Any]) -> tuple[np.ndarray, tuple[str, ...], np.ndarray]:
    """Return the user's value for each label (any, for a label that y lacks), the labels, and each row's position."""
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
        cells = pd.Categorical(y)
        return cells.categories.to_numpy(), tuple(map(label_text, cells.categories)), cells.codes.astype(int)
    values, codes = np.unique(y, return_inverse=True)
    texts, declared, present = list(map(label_text, values)), hints.get("labels", []), hints.get("present", [])
    # For probabilities, cross_val_predict replaces the labels with their places in sorted order.
    is_encoded = (
        y.dtype == np.intp and set(values) <= set(range(len(present))) and (len(values) > 2 or len(present) == 2)
    )
    if is_encoded and not set(texts) <= set(declared):
        texts = [present[value] for value in values]
    if not set(texts) <= set(declared):
        return values, tuple(texts), codes
    positions = pd.Index(declared).get_indexer(texts)
    spread = np.repeat(values[:1], len(declared))
    spread[positions] = values
    return spread, tuple(declared), positions[codes]


def training_rows(X: Any, weights: np.ndarray | None) -> Encoded:
    """Encode X under a header of its own, with no class."""
    hints = hints_of(X)
    if isinstance(X, pd.DataFrame):
        rows = _encoded_frame(_typed(X, hints), hints)
    else:
        rows = _encoded_array(X, tuple(Attribute(f"x{column}") for column in range(X.shape[1])))
    return rows if weights is None else replace(rows, weights=weights)


def with_target(
    rows: Encoded, hints: dict[str, Any], name: Any, targets: np.ndarray, labels: tuple[str, ...] | None = None
) -> Encoded:
    """Add the class where its file had it, or else last. `targets` are numbers, or positions in `labels` (or -1)."""
    name = hints.get("class") or (name if isinstance(name, str) else "class")
    while name in (attribute.name for attribute in rows.attributes):
        name += "_"
    width = len(rows.attributes)
    position = hints.get("class_index", width) if hints.get("columns") == width else width
    if labels is None:
        return _with_class(rows, Attribute(name), position, targets)
    return _with_class(rows, Attribute(name, "nominal", labels), position, np.where(targets < 0, np.nan, targets))


def predictors_of(X: Any, header: Header) -> Any:
    """Return the columns of new rows that a model needs, in its order.

    Those of a frame or a `Dataset` are found by name.
    """
    names = [attribute.name for attribute in header.predictors]
    if isinstance(X, Dataset):
        X = X.frame
    if isinstance(X, pd.DataFrame) and not isinstance(X.columns, pd.RangeIndex):
        X = X.rename(columns=str)
        if lacking := [name for name in names if name not in X]:
            remedy = suggestion(lacking[0], X.columns.difference(names), "Add them, with empty cells if need be.")
            raise DataError(f"the model needs columns that the data lacks: {join_names(lacking)}. {remedy}")
        if twice := sorted(set(X.columns[X.columns.duplicated()]) & set(names)):
            raise DataError(f"two columns are named {quoted(twice[0])}. Rename one.")
        return X[names]
    if not (is_sparse_matrix(X) or isinstance(X, pd.DataFrame | np.ndarray)):
        X = np.array(X, dtype=object)
    if X.ndim != 2 or X.shape[1] != len(names):
        raise DataError(f"the model takes rows of {len(names)} values, not the shape {X.shape}. Give those.")
    return X


def rows_to_predict(X: Any, header: Header) -> Encoded:
    """Encode rows under the header of the training rows. Columns and labels are matched by name."""
    position, attributes = header.class_index, header.predictors
    if not isinstance(X, pd.DataFrame) and all(attribute.kind == "numeric" for attribute in attributes):
        predictors = _encoded_array(X, attributes)
    else:
        frame = pd.DataFrame(X.toarray() if is_sparse_matrix(X) else X)
        columns = {a.name: _conformed(frame.iloc[:, i].reset_index(drop=True), a) for i, a in enumerate(attributes)}
        declared = {attribute.name: attribute for attribute in attributes}
        predictors = _encoded_frame(Dataset("", pd.DataFrame(columns), np.ones(len(frame)), "", declared), hints_of(X))
    rows = replace(predictors, attributes=attributes)
    return rows if position < 0 else _with_class(rows, header.target, position, np.full(len(rows.weights), np.nan))


def task_of(hints: dict[str, Any], y: Any) -> Task:
    """Return the task that y sets.

    Numbers stand for labels if they are few and whole, as in a table, unless X's `Dataset` knows better.
    """
    values = np.asarray(y).ravel()
    if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype) or values.dtype.kind not in "iuf":
        return "classification"
    if values.dtype.kind == "f" and "labels" not in hints and hints.get("class", "") == getattr(y, "name", None):
        return "regression"
    distinct = np.unique(values[~np.isnan(values)])
    are_encoded_labels = values.dtype.kind != "f" and np.array_equal(distinct, np.arange(len(distinct)))
    return "classification" if are_encoded_labels or are_class_codes(distinct.astype(float)) else "regression"


def is_sparse_matrix(X: Any) -> bool:
    """Return whether this is one of SciPy's, without the time that importing SciPy takes."""
    return hasattr(type(X), "tocsr")


def hints_of(X: Any) -> dict[str, Any]:
    return X.attrs.get(HEADER_KEY, {}) if isinstance(X, pd.DataFrame) else {}


def _typed(X: pd.DataFrame, hints: dict[str, Any]) -> Dataset:
    data = Dataset.from_frame(X, weights=np.ones(len(X)))
    for name in set(hints.get("strings", ())) & set(X.columns):
        if not isinstance(X[name].dtype, pd.CategoricalDtype) and pd.api.types.is_string_dtype(X[name].dropna()):
            data = data.with_column(name, pd.Series(X[name].to_numpy(dtype=object), dtype=object))
    patterns = hints.get("date_patterns", {})
    return replace(data, declared={name: Attribute(name, "date", date_pattern=p) for name, p in patterns.items()})


def _conformed(column: pd.Series, wanted: Attribute) -> pd.Series:
    if isinstance(column.dtype, pd.DatetimeTZDtype):
        column = column.dt.tz_convert(zone_named(wanted.time_zone)).dt.tz_localize(None)
    if wanted.kind != "nominal":
        return conformed(pd.Series(typed_column(column), name=wanted.name), wanted)
    cells = typed_column(column) if isinstance(column.dtype, pd.CategoricalDtype) else nominal_column(column)
    if unseen := [label for label in cells.remove_unused_categories().categories if label not in wanted.labels]:
        if pd.api.types.is_numeric_dtype(column.dtype) and not any(label[:1].isdigit() for label in wanted.labels):
            raise DataError(f"{quoted(wanted.name)} held labels in training, but holds numbers now. Give the labels.")
        message = (
            f"{quoted(wanted.name)} has labels that training did not: {join_names(unseen)}. They count as missing."
        )
        warnings.warn(message, UserWarning, stacklevel=2)
    return pd.Series(cells.set_categories(list(wanted.labels)))


def _encoded_frame(data: Dataset, hints: dict[str, Any]) -> Encoded:
    is_sparse = hints.get("sparse") or any(isinstance(dtype, pd.SparseDtype) for dtype in data.frame.dtypes)
    sparse_rows = np.ones(len(data), bool) if is_sparse else None
    encoded = replace(data, class_name=data.frame.columns[-1], sparse_rows=sparse_rows).encode()
    return replace(encoded, class_index=-1)


def _encoded_array(X: Any, attributes: tuple[Attribute, ...]) -> Encoded:
    rows = X.shape[0]
    if not is_sparse_matrix(X):
        return Encoded("data", attributes, np.asarray(X, dtype=float), np.ones(rows))
    from scipy import sparse

    return Encoded(
        "data", attributes, sparse.csr_matrix(X, dtype=float), np.ones(rows), sparse_rows=np.ones(rows, bool)
    )


def _with_class(data: Encoded, attribute: Attribute, position: int, column: np.ndarray) -> Encoded:
    if data.sparse_rows is None:
        values = np.insert(data.values, position, column, axis=1)
    else:
        from scipy import sparse

        parts = [data.values[:, :position], sparse.csr_matrix(column[:, None]), data.values[:, position:]]
        values = sparse.hstack(parts, format="csr")
        values.sum_duplicates()
    attributes = (*data.attributes[:position], attribute, *data.attributes[position:])
    pools = {index + 1 if index >= position else index: pool for index, pool in data.pools.items()}
    return replace(data, attributes=attributes, values=values, class_index=position, pools=pools)
