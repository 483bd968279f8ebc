"""The training rows, laid out for growing."""

from functools import cache
from typing import NamedTuple, cast

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.algorithms.kernels.sums import fill, x_log_x_table
from wekabridge.data.encoded import Encoded

MISSING_RANK = 2**31 - 1
MOST_DENSE_CELLS = 2**22
"""Up to this size a dense table is small, and spares a second compilation of the learner."""
_MOST_FILLED = 0.2


class TrainingTable(NamedTuple):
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
    class_count: int
    """The number of declared classes, which is 0 for a numeric class."""
    is_whole: bool
    """Whether every weight is and stays a whole number. Then sums are exact, and the order of rows is free."""
    x_log_x: np.ndarray


def table_of(data: Encoded) -> TrainingTable:
    columns = np.array(data.dense().T, dtype=float, order="C")
    labels = np.array([len(attribute.labels) for attribute in data.attributes], dtype=np.int64)
    labels[data.class_index] = -1
    missing = np.isnan(columns)
    targets, size = columns[data.class_index], len(data.attributes[data.class_index].labels)
    classes = np.where(missing[data.class_index], -1, targets if size else 0).astype(np.int32)
    missing[data.class_index] = False
    is_whole = bool(
        size and not missing.any() and (np.floor(data.weights) == data.weights).all() and data.weights.sum() < 2**40
    )
    ordered, ranks = _ranked(columns, labels)
    return TrainingTable(columns, ordered, ranks, labels, classes, targets, size, is_whole, _x_log_x())


def small_table_of(data: Encoded) -> TrainingTable:
    """Return what `table_of` does, except that large sparse data stays sparse.

    It is for kernels that keep to the rules of `SparseLines`.
    """
    cells = len(data.weights) * len(data.attributes)
    if data.sparse_rows is None or cells <= MOST_DENSE_CELLS or data.values.nnz > _MOST_FILLED * cells:
        return table_of(data)
    from wekabridge.algorithms.kernels.sparse_lines import sparse_lines

    of_class = table_of(data.select([]))
    labels = np.array([len(attribute.labels) for attribute in data.attributes], dtype=np.int64)
    labels[data.class_index] = -1
    is_whole = of_class.is_whole and not np.delete(data.has_missing_values(), data.class_index).any()
    columns, ordered, ranks = cast(tuple[np.ndarray, ...], sparse_lines(data.values, labels, MISSING_RANK))
    return of_class._replace(columns=columns, ordered=ordered, ranks=ranks, labels=labels, is_whole=is_whole)


def for_one_thread(table: TrainingTable) -> TrainingTable:
    """Return a table that no other thread writes to. Indexing a sparse one does so."""
    if isinstance(table.columns, np.ndarray):
        return table
    return table._replace(**{name: getattr(table, name).with_new_buffer() for name in ("columns", "ordered", "ranks")})


def known_rows(table: TrainingTable, data: Encoded) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of known class, and their weights."""
    rows = np.flatnonzero(table.classes >= 0).astype(np.int32)
    return rows, data.weights[rows].astype(float)


@cache
def _x_log_x() -> np.ndarray:
    return x_log_x_table(2**16)


@inlined
def last_at_most(ordered: np.ndarray, count: int, value: float) -> int:
    """Return the position of the last of the first `count` values that is not above `value`."""
    low = 0
    while count > 1:
        half = count // 2
        low += half * (ordered[low + half] <= value)
        count -= half
    return low


def _ranked(columns: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the table's `ordered` and `ranks`. Only the distinct values are sorted, which are often few."""
    ordered, ranks, counts = _distinct_values(columns, labels)
    places = np.full(columns.shape[1] + 1, MISSING_RANK, np.int32)  # clipping takes a missing value to the last
    for attribute in np.flatnonzero(labels == 0).tolist():
        distinct = ordered[attribute, : counts[attribute]]
        order = distinct.argsort()
        distinct[:], places[order] = distinct.take(order), np.arange(len(order))
        ranks[attribute] = places.take(ranks[attribute], mode="clip")
    return ordered, ranks


@compiled
def _distinct_values(columns: np.ndarray, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return each numeric column's values as they first occur, each cell's place among them, and how many they are."""
    count, bits = columns.shape[1], 1
    while 1 << bits < 2 * count:
        bits += 1
    distinct, places, counts = (
        np.empty(columns.shape),
        np.empty(columns.shape, np.int32),
        np.empty(len(labels), np.int32),
    )
    slots = np.empty(1 << bits, np.int32)
    for attribute in range(len(columns)):
        column, seen, is_numeric, found = columns[attribute], distinct[attribute], labels[attribute] == 0, 0
        if is_numeric:
            fill(seen, np.nan)
            fill(slots, -1)
        for row in range(count):
            value = column[row]
            if np.isnan(value):
                places[attribute, row] = MISSING_RANK
            elif is_numeric:
                slot = _slot(slots, seen, bits, value)
                if slots[slot] < 0:
                    slots[slot], seen[found], found = found, value, found + 1
                places[attribute, row] = slots[slot]
            else:
                places[attribute, row] = int(value)
        counts[attribute] = found
    return distinct, places, counts


@inlined
def _slot(slots: np.ndarray, distinct: np.ndarray, bits: int, value: float) -> np.uint32:
    """Return the slot of a hash table that holds the value's place among the distinct ones, or else -1."""
    pattern = np.float64(value + 0.0).view(np.int64)  # adding 0 turns -0 into 0
    slot = np.uint32((pattern ^ pattern >> 32) * 0x2545F4914F6CDD1D >> (64 - bits) & (len(slots) - 1))
    while slots[slot] >= 0 and distinct[np.uint32(slots[slot])] != value:
        slot = np.uint32((slot + 1) & (len(slots) - 1))
    return slot
