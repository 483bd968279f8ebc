"""Leaving out the classes that a node lacks. They add nothing to any sum, but every sum would pass over them."""

import numpy as np

from wekabridge.algorithms.kernels.compiler import inlined
from wekabridge.algorithms.kernels.splits import Split
from wekabridge.algorithms.kernels.table import Table


@inlined
def renumber_classes(classes: np.ndarray, rows: np.ndarray, places: np.ndarray, renumbered: np.ndarray) -> int:
    """Fill in each class's place among those of these rows, or -1, and that of each row. Return how many there are."""
    for label in range(len(places)):
        places[label] = -1
    for position in range(len(rows)):
        places[np.uint32(classes[np.uint32(rows[position])])] = 0
    size = 0
    for label in range(len(places)):
        if places[label] == 0:
            places[label], size = size, size + 1
    for position in range(len(rows)):
        row = np.uint32(rows[position])
        renumbered[row] = places[np.uint32(classes[row])]
    return size


@inlined
def narrowed_table(table: Table, rows: np.ndarray, places: np.ndarray, classes: np.ndarray) -> Table:
    """The table with only the classes of these rows, which `renumber_classes` writes to `places` and `classes`."""
    size = renumber_classes(table.classes, rows, places, classes)
    columns, ordered, ranks, labels, _, targets, _, is_whole, logs = table
    return Table(columns, ordered, ranks, labels, classes, targets, size, is_whole, logs)


@inlined
def narrowed_split(split: Split, size: int) -> Split:
    """In the same memory."""
    tallies, shares, spare = split
    return Split(
        tallies.reshape(tallies.size)[: len(tallies) * size].reshape(len(tallies), size),
        shares,
        spare.reshape(spare.size)[: len(spare) * size].reshape(len(spare), size),
    )


@inlined
def widen(split: Split, narrow: Split, branches: int, places: np.ndarray) -> None:
    """Spread out the tallies of a `narrowed_split` again. From last to first, none is overwritten before it is read."""
    for branch in range(branches - 1, -1, -1):
        for label in range(len(places) - 1, -1, -1):
            split.tallies[branch, label] = narrow.tallies[branch, places[label]] if places[label] >= 0 else 0.0
