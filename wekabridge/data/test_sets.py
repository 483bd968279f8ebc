"""Putting a supplied test set under its training set."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wekabridge.data.columns import attribute_of, is_sparse, nominal_column
from wekabridge.data.dataset import Dataset
from wekabridge.data.header import Attribute
from wekabridge.errors import DataError
from wekabridge.utils.text import join_names, quoted


def matched(test: Dataset, train: Dataset) -> Dataset:
    """Return a test set under the training header. Columns are matched by name and labels by text."""
    _check_same_columns(list(test.frame.columns), train)
    columns = {}
    for attribute, dtype in zip(train.attributes, train.frame.dtypes.tolist(), strict=True):
        cells = test.frame[attribute.name]
        fits = is_sparse(dtype) and is_sparse(cells.dtype)
        columns[attribute.name] = cells if fits else conformed(cells, attribute).astype(dtype)
    frame = pd.DataFrame(columns)
    sparse_rows = test.sparse_rows
    if sparse_rows is None and train.sparse_rows is not None:
        sparse_rows = np.zeros(len(test), bool)
    return replace(test, frame=frame, class_name=train.class_name, declared=train.declared, sparse_rows=sparse_rows)


def _check_same_columns(names: list[str], train: Dataset) -> None:
    present = set(names)
    lacking = [name for name in train.frame.columns if name not in present]
    surplus = [name for name in names if name not in train.frame]
    if lacking == [train.class_name] and not surplus:
        raise DataError(
            f"the test set lacks the class {quoted(train.class_name)}, which scoring needs. Add that column."
        )
    faults = []
    if lacking:
        faults.append(f"lacks {join_names(lacking)}")
    if surplus:
        faults.append(f"also has {join_names(surplus)}")
    if faults:
        raise DataError(
            f"the test set has other attributes than the training set: it {', and '.join(faults)}. "
            "Give both the same names, in any order."
        )


def with_test_rows(train: Dataset, test: Dataset) -> Dataset:
    """Return the training rows, then the test rows."""
    frame = pd.concat([train.frame, matched(test, train).frame], ignore_index=True)
    sparse_rows = None
    if train.sparse_rows is not None or test.sparse_rows is not None:
        flags = [np.zeros(len(part), bool) if part.sparse_rows is None else part.sparse_rows for part in (train, test)]
        sparse_rows = np.concatenate(flags)
    return replace(train, frame=frame, weights=np.append(train.weights, test.weights), sparse_rows=sparse_rows)


def conformed(column: pd.Series, wanted: Attribute) -> pd.Series:
    """Return a column of new rows in the form that the training data had, or refuse it."""
    found = attribute_of(column, wanted)
    if (found.kind, found.labels) == (wanted.kind, wanted.labels):
        return column
    if wanted.kind == "nominal":
        cells = nominal_column(column)
        unseen = [label for label in cells.categories if label not in wanted.labels]
        if unseen:
            raise DataError(
                f"{quoted(wanted.name)} has the label {quoted(unseen[0])}, which the training data lacks. "
                "Declare it for the training data too, or make it missing."
            )
        return pd.Series(cells.set_categories(list(wanted.labels)), index=column.index)
    if column.isna().all() or (found.kind, wanted.kind) == ("nominal", "string"):
        return column.astype(object).astype({"numeric": float, "date": "datetime64[ms]"}.get(wanted.kind, object))
    raise DataError(
        f"{quoted(wanted.name)} is {found.kind} here, but {wanted.kind} in the training data. "
        "Give it the same type in both."
    )
