"""WEKA's folds as a scikit-learn splitter."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import BaseCrossValidator
from sklearn.utils import check_consistent_length

from wekabridge.data.header import Task
from wekabridge.data.schema import hints_of, task_of
from wekabridge.errors import UsageError
from wekabridge.evaluation.splits import Resampling


class WekaKFold(BaseCrossValidator):
    """WEKA's folds, row for row and in training order. They are stratified unless the class is numeric.

    Parameters
    ----------
    n_splits : int, default=10
        The number of folds.
    seed : int, default=1
        Repeat r, counted from 0, uses the seed `seed + r`.
    repeats : int, default=1
        How often the cross-validation is repeated.
    task : {"classification", "regression"}, optional
        By default, numbers in `y` are labels if they are few and whole, or are the integers 0, 1, 2 and so on.
        The numeric class of a `Dataset` is always taken as numeric.

    Examples
    --------
    >>> [len(test) for _, test in WekaKFold(2).split([[1], [2], [3]], [0.5, 1.5, 4.0])]
    [2, 1]
    """

    def __init__(self, n_splits: int = 10, *, seed: int = 1, repeats: int = 1, task: Task | None = None) -> None:
        self.n_splits = n_splits
        self.seed = seed
        self.repeats = repeats
        self.task = task

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        return self.n_splits * self.repeats

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        if self.task not in (None, "classification", "regression"):
            raise UsageError(f"`task` is classification or regression, not {self.task!r}.")
        if y is None and self.task != "regression":
            raise UsageError("WEKA's folds are stratified, so they need y. Pass it.")
        check_consistent_length(X, y)
        if (self.task or task_of(hints_of(X), y)) == "regression":
            row_count = np.shape(X if y is None else y)[0]
            classes, labels = np.zeros(row_count), ()
        else:
            classes, labels = pd.factorize(np.asarray(y).ravel())
        resampling = Resampling("folds", self.n_splits, seed=self.seed, repeats=self.repeats)
        for split in resampling.splits(classes, len(labels)):
            yield split.train, split.test
