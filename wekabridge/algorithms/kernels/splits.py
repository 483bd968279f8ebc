"""How RandomTree and REPTree measure a test of one attribute, for classes and for numbers."""

from typing import NamedTuple

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.algorithms.kernels.cuts import SPARE_TALLIES, cut_by_entropy, cut_by_error
from wekabridge.algorithms.kernels.sums import copy_into, entropy, entropy_given_branch, largest, total_of
from wekabridge.algorithms.kernels.table import MISSING_RANK, Table
from wekabridge.algorithms.kernels.tallies import (
    MEAN,
    SUM,
    WEIGHT,
    add_row,
    clear,
    error_given_branch,
    error_of,
    fill_tally,
    tally_width,
    weight_of,
)
from wekabridge.models.trees.nodes import EPSILON


class Split(NamedTuple):
    """Room for the branches of any test."""

    tallies: np.ndarray
    """With the rows that lack the value spread in."""
    shares: np.ndarray
    spare: np.ndarray


@compiled
def empty_split(table: Table) -> Split:
    most, width = 2, tally_width(table)
    for labels in table.labels:
        most = max(most, labels)
    return Split(np.zeros((most, width)), np.zeros(most), np.zeros((SPARE_TALLIES, width)))


@inlined
def branch_count(table: Table, attribute: int) -> int:
    return table.labels[attribute] or 2


@inlined
def copy_split(target: Split, source: Split, branches: int) -> None:
    for branch in range(branches):
        target.shares[branch] = source.shares[branch]
        copy_into(target.tallies[branch], source.tallies[branch])


@inlined
def threshold_between(below: float, above: float) -> float:
    return (above + below) / 2 if (above + below) / 2 > below else above


@inlined
def measure_split(
    table: Table,
    attribute: int,
    rows: np.ndarray,
    weights: np.ndarray,
    is_random_tree: bool,
    split: Split,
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
        for position in range(len(rows)):
            rank = ranks[np.uint32(rows[position])]
            if rank == MISSING_RANK:
                known = min(known, position)
            else:
                add_row(table, tallies[np.uint32(rank)], rows[position], weights[position], 1.0)
        if not table.size:
            _add_up(tallies, whole)
    else:
        while known and ranks[rows[known - 1]] == MISSING_RANK:
            known -= 1
        fill_tally(table, whole, rows[:known], weights[:known])
        copy_into(tallies[1], whole)
        if table.size:
            prior = entropy(table.x_log_x, whole)
            cut = cut_by_entropy(table, ranks, rows[:known], weights, tallies, prior, split.spare, scores)
        else:
            cut = cut_by_error(table, ranks, rows[:known], weights, tallies)
        if cut:
            threshold = threshold_between(table.columns[attribute, rows[cut - 1]], table.columns[attribute, rows[cut]])
    for branch in range(branches):
        shares[branch] = weight_of(table, tallies[branch])
    total, negligible = total_of(shares), EPSILON if is_random_tree and table.size else 0.0
    for branch in range(branches):
        shares[branch] = shares[branch] / total if total > negligible else 1 / branches
    if table.size and (total == 0 or largest(shares) == 1):
        return 0.0, threshold  # all rows go the same way, so any gain would be a rounding error
    for position in range(known, len(rows)):
        if ranks[np.uint32(rows[position])] == MISSING_RANK or (is_random_tree and not table.size):
            if not table.size:
                add_row(table, whole, rows[position], weights[position], 1.0)
            for branch in range(branches):
                add_row(table, tallies[branch], rows[position], weights[position], shares[branch])
    if table.size:
        _add_up(tallies, whole)
        return entropy(table.x_log_x, whole) - entropy_given_branch(table.x_log_x, tallies), threshold
    for branch in range(branches):
        source = tallies[branch] if tallies[branch, WEIGHT] > 0 else whole
        tallies[branch, MEAN] = source[SUM] / source[WEIGHT]
    return error_of(whole) - error_given_branch(tallies), threshold


@inlined
def _add_up(tallies: np.ndarray, whole: np.ndarray) -> None:
    for column in range(len(whole)):
        total = 0.0
        for branch in range(len(tallies)):
            total += tallies[branch, column]
        whole[column] = total
