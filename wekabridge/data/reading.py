"""`read_data`: any supported file or frame as a `Dataset`."""

from collections.abc import Mapping
from dataclasses import fields, replace
from typing import Any

import pandas as pd

from wekabridge.data.columns import are_class_codes, attribute_of, nominal_column
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import WORKBOOKS, format_of
from wekabridge.data.grades import graded
from wekabridge.data.header import Attribute
from wekabridge.data.read_options import ReadOptions, Training
from wekabridge.errors import DataError, UsageError
from wekabridge.utils.files import located, source_of
from wekabridge.utils.text import quoted, suggestion


def read_data(source: Any, **keywords: Any) -> Dataset:
    """Read an ARFF, CSV, TSV, xlsx, Parquet, XRFF, C4.5, xls or ods file, or take a frame or a `Dataset`.

    A file is a path, or is open for reading as text or as bytes.
    The keywords are `class_name`, `nominal`, `drop`, `grades`, `task`, `sheet`, `decimal`, `encoding` and
    `like_weka`, as the command line's options.

    Parameters
    ----------
    source
        A file, a frame or a `Dataset`.
    **keywords
        The keywords above.

    Returns
    -------
    Dataset
        The rows with their header.

    Examples
    --------
    >>> from wekabridge import read_data
    >>> read_data("arff_samples/loans.arff", drop=["income", "home"]).X.columns.tolist()
    ['debt_ratio', 'years_employed', 'purpose']
    """
    options = _options_of(keywords)
    with located(source):
        data = _with_columns_chosen(_read(source, options), options)
        if options.grades is not None:
            return _with_grades(data, options.grades)
        return _with_task(data, options)


def read_test_set(source: Any, train: Dataset, **keywords: Any) -> Dataset:
    """Read a test set with the `keywords` that `train` was read with.

    The class, each column's kind and the decimal mark follow the training data, since a small table cannot show
    them. Columns that the training data lacks, or has in another order, stay as they are: see `matched`.
    """
    options = _options_of(keywords)
    attributes = {attribute.name: attribute for attribute in train.attributes}
    if options.grades is not None:
        attributes[train.class_name] = Attribute(train.class_name)  # the file holds the marks
    options = replace(options, class_name=None, training=Training(attributes, train.class_name, train.notes))
    with located(source):
        test = _with_columns_chosen(_read(source, options), options)
        if train.class_name not in test.frame:
            return test
        test = test.with_class(train.class_name)
        return test if options.grades is None else _with_grades(test, options.grades)


def _options_of(keywords: dict[str, Any]) -> ReadOptions:
    known = [field.name for field in fields(ReadOptions)]
    if unknown := [name for name in keywords if name not in known]:
        name = unknown[0]
        raise UsageError(f"There is no keyword {name!r}. {suggestion(name, known, 'Check its spelling.')}")
    return ReadOptions(**keywords)


def _read(source: Any, options: ReadOptions) -> Dataset:
    if isinstance(source, pd.DataFrame):
        return Dataset.from_frame(source)
    if isinstance(source, Dataset):
        return source
    file = source_of(source)
    kind = format_of(file)
    if options.sheet is not None and kind not in WORKBOOKS and options.training is None:
        raise DataError("has no sheets. Leave out `sheet`.")
    return kind.read(file, options)


def _with_columns_chosen(data: Dataset, options: ReadOptions) -> Dataset:
    names = list(data.frame.columns)
    dropped = options.columns_named(options.drop, names)
    for name in options.columns_named(options.nominal, names):
        if not isinstance(data.frame[name].dtype, pd.CategoricalDtype):
            is_number = pd.api.types.is_numeric_dtype(data.frame[name].dtype)
            data = data.with_column(name, nominal_column(data.frame[name], ascending=is_number))
    if options.class_name is not None:
        data = data.with_class(str(options.class_name))
        if data.class_name in dropped:
            raise DataError("the class cannot be dropped. Change `class_name` or `drop`.")
    return data.without(dropped) if dropped else data


def _with_task(data: Dataset, options: ReadOptions) -> Dataset:
    """Settle whether the class holds labels or quantities."""
    name = data.class_name
    if options.task == "regression" and data.task == "classification":
        numbers = pd.to_numeric(pd.Series(data.labels, dtype=object), errors="coerce")
        if numbers.isna().any():
            word = quoted(data.labels[numbers.isna().argmax()])
            raise DataError(
                f"the class {quoted(name)} holds {word}, which is no number. Change `class_name` or `task`."
            )
        data = data.with_column(name, numbers.astype(float).reindex(data.classes).to_numpy())
    if not pd.api.types.is_numeric_dtype(data.y.dtype):
        return data
    if options.keeps_class_numeric:  # once declared, it stays numeric when this dataset is read again
        return replace(data, declared={**data.declared, name: attribute_of(data.y, data.declared.get(name))})
    if options.task == "classification" or (name not in data.declared and _holds_codes(data.y)):
        return data.with_column(name, nominal_column(data.y, ascending=True))
    return data


def _with_grades(data: Dataset, grades: Mapping[str, float] | float | str) -> Dataset:
    labels, lowest_marks = graded(data.y, grades)
    return replace(data.with_column(data.class_name, labels), notes=replace(data.notes, grades=lowest_marks))


def _holds_codes(column: pd.Series) -> bool:
    return are_class_codes(column.dropna().to_numpy(dtype=float))
