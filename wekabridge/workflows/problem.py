"""`Problem`: data that has been checked for classification, with its splits and costs."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.data.joining import with_test_rows
from wekabridge.data.reading import path_of, read_data, read_test_set
from wekabridge.errors import DataError, shown
from wekabridge.evaluation.splits import Resampling, Splits
from wekabridge.workflows.costs import Costs


@dataclass(frozen=True, eq=False)
class Problem:
    data: Dataset
    """The training rows, then those of a supplied test set."""
    resampling: Resampling
    splits: Splits
    cost: np.ndarray | None
    test_rows: int = 0

    @classmethod
    def load(
        cls,
        source: Any,
        resampling: Resampling,
        *,
        test: Any = None,
        costs: Costs | None = None,
        reading: Mapping[str, Any] | None = None,
    ) -> "Problem":
        """Read the data with the `read_data` options in `reading`, check it and split it."""
        data = read_data(source, **(reading or {}))
        rows = len(data)
        try:
            check_class(data)
        except DataError as error:
            raise error.at(path_of(source)) from None
        if test is not None:
            try:
                data = with_test_rows(data, read_test_set(test, data, **(reading or {})))
                if len(data) == rows:
                    raise DataError("the test set has no rows. Add some, or leave out --test.")
            except DataError as error:
                raise error.at(path_of(test)) from None
        try:
            splits = resampling.splits(data.classes, len(data.labels), len(data) - rows)
        except DataError as error:
            raise error.at(path_of(source)) from None
        return cls(data, resampling, splits, costs.matrix(data.labels) if costs else None, len(data) - rows)

    @property
    def train_rows(self) -> int:
        return len(self.data) - self.test_rows

    @cached_property
    def sha256(self) -> str:
        """A hash of all that a learner can see, whichever file it came from."""
        digest = hashlib.sha256(str(self.test_rows).encode())
        for part in _parts(self.data.encode()):
            digest.update(np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else repr(part).encode())
        return digest.hexdigest()


def _parts(data: Encoded) -> Sequence[Any]:
    values = data.values
    cells = [values] if data.sparse_rows is None else [values.data, values.indices, values.indptr, data.sparse_rows]
    pooled = [part for pool in data.pools.values() for i in pool for part in ([i] if isinstance(i, str) else _parts(i))]
    return [data.attributes, data.class_index, data.weights, *cells, *pooled]


def check_class(data: Dataset) -> None:
    name = shown(data.class_name)
    if not isinstance(data.y.dtype, pd.CategoricalDtype):
        kind = data.attributes[data.class_index].kind
        raise DataError(
            f"the class {name} is {kind}. Pick another with --class, or make labels with --grades or --nominal."
        )
    if not len(data):
        raise DataError("there are no rows. Check that the file is whole.")
    if (count := data.y.nunique()) < 2:
        values = "only one value" if count else "no known value"
        raise DataError(f"the class {name} has {values}, so there is nothing to learn. Pick another with --class.")
    if data.frame.shape[1] < 2:
        raise DataError(f"{name} is the only column. Add the attributes to learn from, or check the separator.")
