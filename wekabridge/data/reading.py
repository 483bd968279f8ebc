"""`read_data`: any supported file or frame as a `Dataset`."""

from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.choices import Choices, find_columns
from wekabridge.data.columns import nominal_column
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import format_of
from wekabridge.data.grades import graded
from wekabridge.errors import DataError, UsageError, suggestion
from wekabridge.files import located, path_of

MAX_CLASS_CODES = 50


def read_data(source: Any, **choices: Any) -> Dataset:
    """Read an ARFF, CSV, TSV, xlsx or Parquet file, or take a frame or a `Dataset`.

    The keywords are `class_name`, `nominal`, `drop`, `grades`, `sheet`, `decimal`, `encoding` and `like_weka`,
    as the command line's options.
    """
    known = [field.name for field in fields(Choices)]
    for name in choices.keys() - known:
        raise UsageError(f"There is no keyword {name!r}. {suggestion(name, known, 'Check its spelling.')}")
    chosen = Choices(**choices)
    with located(source):
        if isinstance(source, pd.DataFrame):
            return _shaped(Dataset.from_frame(source), chosen)
        if isinstance(source, Dataset):
            return _shaped(source, chosen)
        if path_of(source) is None:
            raise UsageError(f"Data is a path, a DataFrame or a Dataset, not {type(source).__name__}.")
        kind = format_of(source)
        if chosen.sheet is not None and kind.name != "xlsx":
            raise DataError("has no sheets. Leave out --sheet.")
        return _shaped(kind.read(source, chosen), chosen)


def _shaped(data: Dataset, chosen: Choices) -> Dataset:
    names = list(data.frame.columns)
    dropped = find_columns(chosen.drop, names)
    for name in find_columns(chosen.nominal, names):
        if not isinstance(data.frame[name].dtype, pd.CategoricalDtype):
            is_number = pd.api.types.is_numeric_dtype(data.frame[name].dtype)
            data = data.with_column(name, nominal_column(data.frame[name], ascending=is_number))
    if chosen.class_name is not None:
        data = data.with_class(str(chosen.class_name))
        if data.class_name in dropped:
            raise DataError("the class cannot be dropped. Change --class or --drop.")
    data = data.without(dropped) if dropped else data
    if chosen.grades is not None:
        return data.with_column(data.class_name, graded(data.y, chosen.grades))
    if data.class_name not in data.declared and _holds_codes(data.y):
        return data.with_column(data.class_name, nominal_column(data.y, ascending=True))
    return data


def _holds_codes(column: pd.Series) -> bool:
    if not pd.api.types.is_numeric_dtype(column.dtype):
        return False
    values = np.unique(column.dropna().to_numpy(dtype=float))
    return 0 < len(values) <= MAX_CLASS_CODES and bool((np.isfinite(values) & (values == values.round())).all())


def read_test_set(source: Any, train: Dataset, **choices: Any) -> Dataset:
    """Read a test set. A small table cannot show by itself which of its columns hold labels."""
    labelled = {name for name, dtype in train.X.dtypes.items() if isinstance(dtype, pd.CategoricalDtype)}
    return read_data(source, known_nominal=frozenset(labelled), **choices)
