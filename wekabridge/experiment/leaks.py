"""Ways in which the test rows' classes can reach a learner: filters that ran before the split, and ID columns."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.errors import DataError
from wekabridge.experiment.filters import encoded_through, filtered
from wekabridge.jvm.release import Scheme
from wekabridge.utils.text import join_names

LEAK = "A filter saw the test rows' classes, or copied rows. That leak flatters every learner."

_ALWAYS_LEAK = re.compile(
    r"filters\.supervised\.\w++\.(?!ClassOrder|StratifiedRemoveFolds)|\.RemoveMisclassified|"
    r"unsupervised\.instance\.Resample(?!(?:(?!weka\.).)*-no-replacement)"
)
_FEWEST_ROWS = 20
_TELL_NOTHING = ("ClassOrder", "StratifiedRemoveFolds", "RemoveDuplicates")
"""These read the class, but only to order labels, to draw a fair sample or to find copies."""


def names_leak(text: str) -> bool:
    """Return whether a relation's name, or a filter with its options, shows a filter that leaks on any data."""
    return bool(_ALWAYS_LEAK.search(text))


def filters_leak(filters: Sequence[Scheme], before: Dataset, after: Dataset) -> bool:
    """Return whether filtering all rows before they are split tells a learner of the test rows' classes.

    The filters run again with the classes shuffled, to see if that matters. Those that the data had passed when WEKA
    saved it can only be judged by their names.
    """
    if names_leak(before.relation) or any(names_leak(" ".join([s.class_name, *s.options])) for s in filters):
        return True
    if not filters or not _depend_on_classes(filters, before, after):
        return False
    for scheme in filters:
        output = after if len(filters) == 1 else filtered(before, None, [scheme])[0]
        is_excused = scheme.short_name in _TELL_NOTHING or _removes_whole_classes(before, output)
        if not is_excused and (len(filters) == 1 or _depend_on_classes([scheme], before, output)):
            return True
        before = output
    return False


def held_out_rows_leak(filters: Sequence[Scheme], train: Dataset, before: Dataset, after: Dataset) -> bool:
    """Return whether filters that were fitted on `train` treat a supplied test set according to its classes."""
    if not filters or _removes_whole_classes(before, after):
        return False
    other = filtered(train, _with_shuffled_classes(before), filters)[1]
    return other is None or not _have_equal_predictors(after.encode(), other.encode())


def _depend_on_classes(filters: Sequence[Scheme], before: Dataset, after: Dataset) -> bool:
    try:
        (other,) = encoded_through(filters, _with_shuffled_classes(before))
    except DataError:  # it worked with the true classes
        return True
    return not _have_equal_predictors(after.encode(), other)


def _with_shuffled_classes(data: Dataset) -> Dataset:
    return data.with_column(data.class_name, data.y.array.take(np.random.default_rng(1).permutation(len(data))))


def _removes_whole_classes(before: Dataset, after: Dataset) -> bool:
    """Return whether only whole classes are gone. That chooses the task, and tells nothing of the rows left."""
    if before.task == "regression":
        return False
    if before.class_name != after.class_name or len(after) >= len(before):
        return False
    return len(after) == before.y.isin(after.y.unique()).sum()


def _have_equal_predictors(first: Encoded, second: Encoded) -> bool:
    """Return whether all but the classes is equal.

    The order of the attributes counts too, since it decides ties. StringToWordVector lists words class by class.
    """
    if first.values.shape != second.values.shape or first.class_index != second.class_index:
        return False
    positions = [position for position in range(len(first.attributes)) if position != first.class_index]
    ours, theirs = (data.select(positions) for data in (first, second))
    if ours.attributes[:-1] != theirs.attributes[:-1] or not np.array_equal(ours.weights, theirs.weights):
        return False
    return all(np.array_equal(a, b, equal_nan=True) for a, b in zip(_cells(ours), _cells(theirs), strict=False))


def _cells(data: Encoded) -> list[np.ndarray]:
    values = data.values[:, :-1]
    return [values] if data.sparse_rows is None else [values.indptr, values.indices, values.data]


def identifier_notes(data: Dataset) -> list[str]:
    """Return a sentence on the columns that only name their rows, if there are any."""
    names = [str(name) for name, column in data.frame.items() if name != data.class_name and _names_rows(column)]
    if not names:
        return []
    return [
        f"These look like ID columns, with another value in each row: {join_names(names, 5)}. A learner can tell the "
        "classes of a sorted file from an ID, or learn nothing else. Drop them unless they are measurements."
    ]


def _names_rows(column: pd.Series) -> bool:
    """Return whether labels hardly repeat, or whole numbers count the rows or rise through all of them."""
    if len(column) < _FEWEST_ROWS or isinstance(column.dtype, pd.SparseDtype):
        return False
    if isinstance(column.dtype, pd.CategoricalDtype):
        least = 0.9 * len(column)
        return len(column.dtype.categories) >= least and column.nunique() >= least
    if not pd.api.types.is_numeric_dtype(column.dtype) or (column.iloc[:_FEWEST_ROWS] % 1 != 0).any():
        return False
    is_counting = column.is_monotonic_increasing or column.max() - column.min() < 1.2 * len(column)
    return bool(is_counting and column.is_unique and (column % 1 == 0).all())
