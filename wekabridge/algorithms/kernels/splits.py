"""How RandomTree and REPTree measure a test of one attribute, for classes and for numbers."""

from typing import NamedTuple

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.algorithms.kernels.sums import copy_into, entropy, entropy_given_branch, largest, total_of
from wekabridge.algorithms.kernels.table import MISSING_RANK, TrainingTable
from wekabridge.algorithms.kernels.tallies import (
    MEAN,
    SPARE_TALLIES,
    SUM,
    WEIGHT,
    add_row,
    clear,
    cut_by_entropy,
    cut_by_error,
    error_given_branch,
    error_of,
    fill_tally,
    tally_width,
    weight_of,
)
from wekabridge.models.trees.nodes import EPSILON


class SplitTallies(NamedTuple):
    """Working space for the branches of any test."""

    tallies: np.ndarray
    """With the rows that lack the value spread in."""
    shares: np.ndarray
    spare: np.ndarray


@compiled
def empty_split(table: TrainingTable) -> SplitTallies:
    most, width = 2, tally_width(table)
    for labels in table.labels:
        most = max(most, labels)
    return SplitTallies(np.zeros((most, width)), np.zeros(most), np.zeros((SPARE_TALLIES, width)))


@inlined
def branch_count(table: TrainingTable, attribute: int) -> int:
    return table.labels[attribute] or 2


@inlined
def copy_split(target: SplitTallies, source: SplitTallies, branches: int) -> None:
    for branch in range(branches):
        target.shares[branch] = source.shares[branch]
        copy_into(target.tallies[branch], source.tallies[branch])


@inlined
def threshold_between(below: float, above: float) -> float:
    return (above + below) / 2 if (above + below) / 2 > below else above


@inlined
def measure_split(
    table: TrainingTable,
    attribute: int,
    rows: np.ndarray,
    weights: np.ndarray,
    is_random_tree: bool,
    split: SplitTallies,
    scores: np.ndarray,
) -> tuple[float, float]:
    """Fill in `split`, and return its gain and its threshold. For a numeric attribute the rows must be sorted.

    For classes, a test that divides no rows has the gain 0, and leaves `split` unfinished.

    For numbers, WEKA's RandomTree treats every row after the first that lacks a label as lacking it too, and so counts
    those rows twice.
    """
    ranks, branches = table.ranks[attribute], branch_count(table, attribute)
    tallies, shares, whole = split.tallies[:branches], split.shares[:branches], split.spare[-1]
    clear(tallies)
    known, threshold = len(rows), np.nan
    if table.labels[attribute]:
        known = _tally_by_label(table, ranks, rows, weights, tallies)
        if not table.class_count:
            _add_up(tallies, whole)
    else:
        while known and ranks[rows[known - 1]] == MISSING_RANK:
            known -= 1
        fill_tally(table, whole, rows[:known], weights[:known])
        copy_into(tallies[1], whole)
        if table.class_count:
            prior = entropy(table.x_log_x, whole)
            cut = cut_by_entropy(table, ranks, rows[:known], weights, tallies, prior, split.spare, scores)
        else:
            cut = cut_by_error(table, ranks, rows[:known], weights, tallies)
        if cut:
            threshold = threshold_between(table.columns[attribute, rows[cut - 1]], table.columns[attribute, rows[cut]])
    total = _fill_shares(table, tallies, shares, EPSILON if is_random_tree and table.class_count else 0.0)
    if table.class_count and (total == 0 or largest(shares) == 1):
        return 0.0, threshold  # all rows go the same way, so any gain would be a rounding error
    for position in range(known, len(rows)):
        if ranks[np.uint32(rows[position])] == MISSING_RANK or (is_random_tree and not table.class_count):
            if not table.class_count:
                add_row(table, whole, rows[position], weights[position], 1.0)
            for branch in range(branches):
                add_row(table, tallies[branch], rows[position], weights[position], shares[branch])
    if table.class_count:
        _add_up(tallies, whole)
        return entropy(table.x_log_x, whole) - entropy_given_branch(table.x_log_x, tallies), threshold
    for branch in range(branches):
        source = tallies[branch] if tallies[branch, WEIGHT] > 0 else whole
        tallies[branch, MEAN] = source[SUM] / source[WEIGHT]
    return error_of(whole) - error_given_branch(tallies), threshold


@inlined
def _tally_by_label(
    table: TrainingTable, ranks: np.ndarray, rows: np.ndarray, weights: np.ndarray, tallies: np.ndarray
) -> int:
    """Add each row to the tally of its label. Return how many rows come before the first that has none."""
    known = len(rows)
    for position in range(len(rows)):
        rank = ranks[np.uint32(rows[position])]
        if rank == MISSING_RANK:
            known = min(known, position)
        else:
            add_row(table, tallies[np.uint32(rank)], rows[position], weights[position], 1.0)
    return known


@inlined
def _fill_shares(table: TrainingTable, tallies: np.ndarray, shares: np.ndarray, negligible: float) -> float:
    """Fill in each branch's share of the weight, and return that weight. If it is negligible, the shares are equal."""
    for branch in range(len(shares)):
        shares[branch] = weight_of(table, tallies[branch])
    total = total_of(shares)
    for branch in range(len(shares)):
        shares[branch] = shares[branch] / total if total > negligible else 1 / len(shares)
    return total


@inlined
def _add_up(tallies: np.ndarray, whole: np.ndarray) -> None:
    for column in range(len(whole)):
        total = 0.0
        for branch in range(len(tallies)):
            total += tallies[branch, column]
        whole[column] = total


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
def narrowed_table(table: TrainingTable, rows: np.ndarray, places: np.ndarray, classes: np.ndarray) -> TrainingTable:
    """Return the table with only the classes of these rows, which `renumber_classes` writes to `places` and `classes`.

    The other classes add nothing to any sum, but every sum would pass over them.
    """
    size = renumber_classes(table.classes, rows, places, classes)
    columns, ordered, ranks, labels, _, targets, _, is_whole, logs = table
    return TrainingTable(columns, ordered, ranks, labels, classes, targets, size, is_whole, logs)


@inlined
def narrowed_split(split: SplitTallies, size: int) -> SplitTallies:
    """Return a view of the split's memory for `size` classes."""
    tallies, shares, spare = split
    return SplitTallies(
        tallies.reshape(tallies.size)[: len(tallies) * size].reshape(len(tallies), size),
        shares,
        spare.reshape(spare.size)[: len(spare) * size].reshape(len(spare), size),
    )


@inlined
def widen(split: SplitTallies, narrow: SplitTallies, branches: int, places: np.ndarray) -> None:
    """Spread out the tallies of a `narrowed_split` again. From last to first, none is overwritten before it is read."""
    for branch in range(branches - 1, -1, -1):
        for label in range(len(places) - 1, -1, -1):
            split.tallies[branch, label] = narrow.tallies[branch, places[label]] if places[label] >= 0 else 0.0
