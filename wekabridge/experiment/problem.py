"""`Problem`: data that has been checked for learning, with its splits and costs."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from wekabridge.data.columns import attribute_of
from wekabridge.data.costs import Costs
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.reading import read_data, read_test_set
from wekabridge.data.test_sets import matched, with_test_rows
from wekabridge.errors import DataError, UsageError
from wekabridge.evaluation.splits import Resampling, Splits
from wekabridge.experiment.filters import filtered, saved_filters
from wekabridge.experiment.leaks import filters_leak, held_out_rows_leak
from wekabridge.jvm.release import Scheme
from wekabridge.utils.files import located
from wekabridge.utils.options import join_options
from wekabridge.utils.text import quoted


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    """The training rows, then those of a supplied test set."""
    resampling: Resampling
    splits: Splits
    cost: np.ndarray | None
    test_rows: int = 0
    leaks: bool = False
    """Whether a filter saw the classes of the test rows, or copied rows."""
    ranks: np.ndarray | None = None
    name: str | None = None
    notes: tuple[str, ...] = ()
    """What a reader should know of the filters."""
    filters: tuple[str, ...] = ()
    """Each with its options."""
    grades: tuple[tuple[str, float], ...] = ()
    """Each grade that the class was cut into, with its lowest mark."""

    @classmethod
    def load(
        cls,
        source: Any,
        resampling: Resampling,
        *,
        test: Any = None,
        costs: Costs | None = None,
        filters: Sequence[Scheme] = (),
        reading: Mapping[str, Any] | None = None,
        allows_regression: bool = True,
    ) -> "Problem":
        """Read the data with the `read_data` options in `reading`, filter it, check it and split it."""
        unfiltered = read_data(source, **(reading or {}))
        held_out = None if test is None else _test_set(test, unfiltered, filters, reading or {})
        with located(source):
            data, held_out, leaks = _filtered_and_checked(unfiltered, held_out, filters, allows_regression)
        train_rows = len(data)
        if held_out is not None:
            with located(test):
                data = _joined(data, held_out)
        test_rows = len(data) - train_rows
        with located(source):
            splits = resampling.splits(data.targets, len(data.labels), test_rows)
        _check_costs(data, costs)
        return cls(
            data,
            resampling,
            splits,
            cost=costs.matrix(data.labels) if costs else None,
            test_rows=test_rows,
            leaks=leaks,
            ranks=costs.class_ranks(data.labels) if costs else None,
            notes=tuple(f"{scheme.short_name}: {note}." for scheme in filters for note in scheme.notes),
            filters=tuple(join_options([scheme.class_name, *scheme.options]) for scheme in filters),
            grades=tuple(unfiltered.notes.grades.items()),
        )

    def resampled(self, resampling: Resampling) -> "Problem":
        """Return the same data with other splits."""
        splits = resampling.splits(self.data.targets, len(self.data.labels), self.test_rows)
        return replace(self, resampling=resampling, splits=splits)

    @property
    def train_rows(self) -> int:
        return len(self.data) - self.test_rows

    @property
    def train(self) -> Dataset:
        """The data without a supplied test set."""
        return self.data.take(slice(self.train_rows))

    @cached_property
    def sha256(self) -> str:
        """A hash of all that a learner can see, whichever file it came from."""
        digest = hashlib.sha256(str(self.test_rows).encode())
        for part in _parts(self.data.encode()):
            digest.update(np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else repr(part).encode())
        return digest.hexdigest()


def _test_set(source: Any, train: Dataset, filters: Sequence[Scheme], reading: Mapping[str, Any]) -> Dataset:
    """Read a test set and put it under the training header, unless it was saved from after one of the filters."""
    test = read_test_set(source, train, **reading)
    with located(source):
        if not len(test):
            raise DataError("the test set has no rows. Add some, or leave out `test`.")
        check_omitted_texts(test)
        return test if saved_filters(test, train, filters) else matched(test, train)


def _filtered_and_checked(
    data: Dataset, test: Dataset | None, filters: Sequence[Scheme], allows_regression: bool
) -> tuple[Dataset, Dataset | None, bool]:
    """Return the data and the test set after the filters, and whether the filters leak."""
    check_omitted_texts(data)
    filtered_data, filtered_test = filtered(data, test, filters)
    check_class(filtered_data, allows_regression=allows_regression)
    if test is None or filtered_test is None:
        leaks = filters_leak(filters, data, filtered_data)
    else:
        leaks = held_out_rows_leak(filters, data, test, filtered_test)
    return filtered_data, filtered_test, leaks


def _joined(data: Dataset, test: Dataset) -> Dataset:
    if not len(test):
        raise DataError("the filters leave no row of the test set. Check their options.")
    data = with_test_rows(data, test)
    _check_finite(data)
    return data


def _check_costs(data: Dataset, costs: Costs | None) -> None:
    if data.task == "regression" and costs and (costs.cost is not None or costs.ranks is not None):
        raise UsageError(
            f"The class {quoted(data.class_name)} is numeric, and costs need labels. "
            "Leave out `cost` and `ranks`, or make labels with `grades` or `nominal`."
        )


def check_omitted_texts(data: Dataset) -> None:
    """Raise `DataError` if a sparse row omits a text. WEKA gives it another row's, so no reading is safe."""
    for name, line in data.notes.omitted_texts.items():
        if name in data.frame:
            raise DataError(
                f"this sparse row omits {quoted(name)}, so WEKA gives it that column's first value. "
                "Write the value, or ? if it is missing, or use `like_weka` to get WEKA's result.",
                line=line,
            )


def _parts(data: Encoded) -> list[object]:
    """Return all that makes up the rows, for their hash."""
    values = data.values
    cells = [values] if data.sparse_rows is None else [values.data, values.indices, values.indptr, data.sparse_rows]
    parts = [data.attributes, data.class_index, data.weights, *cells]
    for pool in data.pools.values():
        for item in pool:
            parts += [item] if isinstance(item, str) else _parts(item)
    return parts


def _check_finite(data: Dataset) -> None:
    if (is_infinite := np.isinf(data.targets)).any():
        count = is_infinite.sum()
        raise DataError(f"the class {quoted(data.class_name)} is infinite in {count} of its rows. Write ? there.")


def check_class(data: Dataset, *, allows_regression: bool = False) -> None:
    name, kind = quoted(data.class_name), attribute_of(data.y, data.declared.get(data.class_name)).kind
    if kind != "nominal" and not (allows_regression and kind == "numeric"):
        raise DataError(
            f"the class {name} is {kind}. Pick another with `class_name`, or make labels with `grades` or `nominal`."
        )
    if not len(data):
        raise DataError("there are no rows. Check that the file is whole.")
    if (count := data.y.nunique()) < 2:
        values = "only one value" if count else "no known value"
        raise DataError(f"the class {name} has {values}, so there is nothing to learn. Pick another with `class_name`.")
    if data.frame.shape[1] < 2:
        raise DataError(f"{name} is the only column. Add the attributes to learn from, or check the separator.")
    _check_finite(data)
