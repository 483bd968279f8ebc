"""Putting a supplied test set under its training set."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wekabridge.data.attribute import Attribute
from wekabridge.data.columns import attribute_of, nominal_column
from wekabridge.data.dataset import Dataset
from wekabridge.errors import DataError, listed, shown

_REMEDY = "Give the test set the training set's header."


def with_test_rows(train: Dataset, test: Dataset) -> Dataset:
    """Two ARFF headers must be equal, as WEKA demands. A table has no header, so its labels are matched by text."""
    ours, theirs = list(train.frame.columns), list(test.frame.columns)
    strict = bool(train.declared and test.declared)
    if ours != theirs and (strict or set(ours) != set(theirs)):
        odd = [name for name in ours + theirs if (name in ours) != (name in theirs)]
        difference = f"only one of them has {listed(odd)}" if odd else "their order differs"
        raise DataError(f"the test set has other attributes than the training set: {difference}. {_REMEDY}")
    columns = {a.name: conformed(test.frame[a.name], a, strict) for a in train.attributes}
    frame = pd.concat([train.frame, pd.DataFrame(columns).astype(train.frame.dtypes.to_dict())], ignore_index=True)
    sparse_rows = None
    if train.sparse_rows is not None or test.sparse_rows is not None:
        flags = [np.zeros(len(part), bool) if part.sparse_rows is None else part.sparse_rows for part in (train, test)]
        sparse_rows = np.concatenate(flags)
    return replace(train, frame=frame, weights=np.append(train.weights, test.weights), sparse_rows=sparse_rows)


def conformed(column: pd.Series, wanted: Attribute, strict: bool = False) -> pd.Series:
    """Return a column of new rows in the form that the training data had, or refuse it."""
    found = attribute_of(column, wanted)
    if (found.kind, found.labels) == (wanted.kind, wanted.labels):
        return column
    if wanted.kind == "nominal" and not strict:
        cells = nominal_column(column)
        unseen = [label for label in cells.categories if label not in wanted.labels]
        if unseen:
            raise DataError(
                f"{shown(wanted.name)} has the label {shown(unseen[0])}, which the training data lacks. "
                "Declare it for the training data too, or make it missing."
            )
        return pd.Series(cells.set_categories(list(wanted.labels)), index=column.index)
    if not strict and (column.isna().all() or (found.kind, wanted.kind) == ("nominal", "string")):
        return column.astype(object).astype({"numeric": float, "date": "datetime64[ms]"}.get(wanted.kind, object))
    forms = [f"{{{listed(a.labels)}}}" if a.kind == "nominal" else a.kind for a in (found, wanted)]
    raise DataError(f"{shown(wanted.name)} is {forms[0]} here, but {forms[1]} in the training data. {_REMEDY}")
