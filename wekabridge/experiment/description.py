"""`Description`: what a report says of a data set, which stays after the rows are dropped from memory."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from wekabridge.data.header import Attribute
from wekabridge.experiment.problem import Problem

MAX_COLUMNS = 100
"""Of wider data, the attributes are only counted."""


@dataclass(frozen=True)
class AttributeSummary:
    attribute: Attribute
    missing: int
    low: float = np.nan
    mean: float = np.nan
    high: float = np.nan
    """These three are of a numeric attribute, and take no account of row weights."""


@dataclass(frozen=True, eq=False)
class Description:
    """A summary of the rows after any filters, and without a supplied test set."""

    kinds: dict[str, int]
    """How many attributes there are of each kind, apart from the class."""
    columns: tuple[AttributeSummary, ...]
    """Those attributes, or none if they are more than `MAX_COLUMNS`."""
    target: AttributeSummary
    class_counts: tuple[int, ...]
    test_counts: tuple[int, ...]
    """The same for a supplied test set. Both are empty for regression."""
    test_rows: int
    has_weights: bool
    filters: tuple[str, ...]
    grades: tuple[tuple[str, float], ...]


def described(problem: Problem) -> Description:
    data, rows = problem.data, problem.train_rows
    header = data.header
    predictors = header.predictors if len(header.predictors) <= MAX_COLUMNS else ()

    def counted(classes: np.ndarray) -> tuple[int, ...]:
        if not header.labels:
            return ()
        return tuple(np.bincount(classes[classes >= 0], minlength=len(header.labels)).tolist())

    return Description(
        dict(Counter(attribute.kind for attribute in header.predictors)),
        tuple(_column(attribute, data.frame[attribute.name], rows) for attribute in predictors),
        _column(header.target, data.frame[data.class_name], rows),
        counted(data.targets[:rows]),
        counted(data.targets[rows:]),
        problem.test_rows,
        bool((data.weights != 1).any()),
        problem.filters,
        problem.grades,
    )


def _column(attribute: Attribute, cells: pd.Series, rows: int) -> AttributeSummary:
    if attribute.kind != "numeric":
        return AttributeSummary(attribute, int(np.asarray(cells.array.isna())[:rows].sum()))
    values = cells.to_numpy(dtype=float, na_value=np.nan)[:rows]
    known = values[~np.isnan(values)]
    if not len(known):
        return AttributeSummary(attribute, rows)
    with np.errstate(over="ignore", invalid="ignore"):
        return AttributeSummary(
            attribute, rows - len(known), float(known.min()), float(known.mean()), float(known.max())
        )
