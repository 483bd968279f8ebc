"""The training rows, laid out for growing."""

from functools import cache
from typing import NamedTuple

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.algorithms.kernels.sums import x_log_x_table
from wekabridge.data.encoded import Encoded

MISSING_RANK = 2**31 - 1


class Table(NamedTuple):
    columns: np.ndarray
    """Attributes by rows, the class among them."""
    ordered: np.ndarray
    """Each numeric column's distinct values in rising order, and then NaN."""
    ranks: np.ndarray
    """Each number's place among the distinct values of its column, or each label's position."""
    labels: np.ndarray
    """Each attribute's number of labels: 0 if it is numeric, and -1 for the class."""
    classes: np.ndarray
    """Each row's label, or 0 for a number. It is -1 where the class is unknown."""
    targets: np.ndarray
    """The class column."""
    size: int
    """The number of declared classes, which is 0 for a numeric class."""
    is_whole: bool
    """Whether every weight is and stays a whole number. Then sums are exact, and the order of rows is free."""
    x_log_x: np.ndarray


def table_of(data: Encoded) -> Table:
    columns = np.array(data.dense().T, dtype=float, order="C")
    labels = np.array([len(attribute.labels) for attribute in data.attributes], dtype=np.int64)
    labels[data.class_index] = -1
    missing = np.isnan(columns)
    targets, size = columns[data.class_index], len(data.attributes[data.class_index].labels)
    classes = np.where(missing[data.class_index], -1, targets if size else 0).astype(np.int32)
    missing[data.class_index] = False
    is_whole = bool(size and not missing.any() and (data.weights % 1 == 0).all() and data.weights.sum() < 2**40)
    ordered = np.sort(columns, axis=1)
    ranks = _ranks(columns, ordered, labels)
    return Table(columns, ordered, ranks, labels, classes, targets, size, is_whole, _x_log_x())


def known_rows(table: Table, data: Encoded) -> tuple[np.ndarray, np.ndarray]:
    """The rows of known class, and their weights."""
    rows = np.flatnonzero(table.classes >= 0).astype(np.int32)
    return rows, data.weights[rows].astype(float)


@cache
def _x_log_x() -> np.ndarray:
    return x_log_x_table(2**16)


@inlined
def last_at_most(ordered: np.ndarray, count: int, value: float) -> int:
    """The position of the last of the first `count` values that is not above `value`."""
    low = 0
    while count > 1:
        half = count // 2
        low += half * (ordered[low + half] <= value)
        count -= half
    return low


@compiled
def _ranks(columns: np.ndarray, ordered: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Through a hash table of each column's distinct values, which is several times quicker than an argsort."""
    count, bits = columns.shape[1], 1
    while 1 << bits < 2 * count:
        bits += 1
    ranks, keys, found = np.empty(columns.shape, np.int32), np.empty(1 << bits), np.empty(1 << bits, np.int32)
    for attribute in range(len(columns)):
        if not labels[attribute]:
            keys.fill(np.nan)
            rank = 0
            for row in range(count):
                value, ordered[attribute, row] = ordered[attribute, row], np.nan
                if not row or value > ordered[attribute, rank - 1]:
                    slot = _slot(keys, bits, value)
                    keys[slot], found[slot], ordered[attribute, rank], rank = value, rank, value, rank + 1
        for row in range(count):
            value = columns[attribute, row]
            if np.isnan(value):
                ranks[attribute, row] = MISSING_RANK
            else:
                ranks[attribute, row] = int(value) if labels[attribute] else found[_slot(keys, bits, value)]
    return ranks


@inlined
def _slot(keys: np.ndarray, bits: int, value: float) -> int:
    pattern = np.float64(value + 0.0).view(np.int64)  # adding 0 turns -0 into 0
    slot = int((pattern ^ pattern >> 32) * 0x2545F4914F6CDD1D >> (64 - bits)) & (len(keys) - 1)
    while keys[slot] != value and not np.isnan(keys[slot]):
        slot = (slot + 1) & (len(keys) - 1)
    return slot
