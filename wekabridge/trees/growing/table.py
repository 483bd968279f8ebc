"""The training rows, laid out for growing."""

from functools import cache
from typing import NamedTuple

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.trees.compiling import compiled
from wekabridge.trees.growing.sums import x_log_x_table
from wekabridge.trees.tree import label_counts

MISSING_RANK = 2**31 - 1


class Table(NamedTuple):
    columns: np.ndarray
    """Attributes by rows, the class among them."""
    ranks: np.ndarray
    """Each number's place among the distinct values of its column, or each label's position."""
    labels: np.ndarray
    """Each attribute's number of labels: 0 if it is numeric, and -1 for the class."""
    classes: np.ndarray
    size: int
    """The number of declared classes."""
    is_whole: bool
    """Whether every weight is and stays a whole number. Then sums are exact, and the order of rows is free."""
    x_log_x: np.ndarray


def table_of(data: Encoded) -> Table:
    columns, labels = np.array(data.dense().T, dtype=float, order="C"), label_counts(data.attributes, data.class_index)
    missing = np.isnan(columns)
    classes = np.where(missing[data.class_index], -1, columns[data.class_index]).astype(np.int32)
    missing[data.class_index] = False
    is_whole = bool(not missing.any() and (data.weights % 1 == 0).all() and data.weights.sum() < 2**40)
    numeric = np.flatnonzero(labels == 0)
    # NumPy sorts much faster without NaN.
    order = np.argsort(np.where(missing[numeric], np.inf, columns[numeric]), axis=1)
    size = len(data.attributes[data.class_index].labels)
    return Table(columns, _ranks(columns, numeric, order), labels, classes, size, is_whole, _x_log_x())


def known_rows(table: Table, data: Encoded) -> tuple[np.ndarray, np.ndarray]:
    """The rows of known class, and their weights."""
    rows = np.flatnonzero(table.classes >= 0).astype(np.int32)
    return rows, data.weights[rows].astype(float)


@cache
def _x_log_x() -> np.ndarray:
    return x_log_x_table(2**16)


@compiled
def _ranks(columns: np.ndarray, numeric: np.ndarray, order: np.ndarray) -> np.ndarray:
    ranks = np.empty(columns.shape, np.int32)
    position = 0
    for attribute in range(len(columns)):
        column = columns[attribute]
        if position < len(numeric) and numeric[position] == attribute:
            rank, previous = -1, np.nan
            for row in order[position]:
                if not np.isnan(column[row]) and column[row] != previous:
                    rank, previous = rank + 1, column[row]
                ranks[attribute, row] = MISSING_RANK if np.isnan(column[row]) else rank
            position += 1
        else:
            for row in range(len(column)):
                ranks[attribute, row] = MISSING_RANK if np.isnan(column[row]) else int(column[row])
    return ranks
