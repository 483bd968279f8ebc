"""Finding DecisionStump's test. Its three branches are for rows that pass, rows that fail and rows with no value."""

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.algorithms.kernels.row_order import scratch_for, sort_rows_in
from wekabridge.algorithms.kernels.sums import copy_into, entropy_given_branch
from wekabridge.algorithms.kernels.table import MISSING_RANK, TrainingTable
from wekabridge.algorithms.kernels.tallies import (
    SPARE_TALLIES,
    add_row,
    clear,
    cut_by_entropy,
    cut_by_error,
    error_given_branch,
    fill_tally,
    tally_width,
)
from wekabridge.models.trees.nodes import MISSING_BRANCH


@compiled
def best_test(table: TrainingTable, rows: np.ndarray, weights: np.ndarray) -> tuple[int, float, np.ndarray]:
    """Return the attribute, its label or threshold, and four tallies: one for each branch, and one for all rows.

    The threshold is NaN if no attribute has a test.
    """
    width, scratch = tally_width(table), scratch_for(len(rows))
    best, trial, spare = np.zeros((4, width)), np.zeros((4, width)), np.zeros((SPARE_TALLIES, width))
    split, least, best_attribute, best_point = trial[:3], np.inf, -1, np.nan
    for attribute in range(len(table.labels)):
        labels, ranks, point, cut = table.labels[attribute], table.ranks[attribute], np.nan, 0
        if labels < 0:
            continue
        clear(split)
        if not (labels and table.class_count):  # otherwise `_best_label` fills it
            fill_tally(table, trial[3], rows, weights)
        if labels:
            point = _best_label(table, ranks, rows, weights, split, np.zeros((labels + 1, width)), trial[3])
        else:
            for position in range(len(rows)):
                branch = MISSING_BRANCH if ranks[rows[position]] == MISSING_RANK else 1
                add_row(table, split[branch], rows[position], weights[position], 1.0)
            known = rows[: sort_rows_in(scratch, ranks, rows, weights, table.is_whole)]
            if table.class_count:
                cut = cut_by_entropy(table, ranks, known, weights, split, 0.0, spare, scratch.reals)
            else:
                cut = cut_by_error(table, ranks, known, weights, split)
            if cut:
                point = (table.columns[attribute, rows[cut - 1]] + table.columns[attribute, rows[cut]]) / 2
        loss = _loss(table, split) if labels or cut else np.inf
        if loss < least or best_attribute < 0:
            least, best_attribute, best_point = loss, attribute, point
            best, trial = trial, best
            split = trial[:3]
    return best_attribute, best_point, best


@inlined
def _loss(table: TrainingTable, split: np.ndarray) -> float:
    return entropy_given_branch(table.x_log_x, split) if table.class_count else error_given_branch(split)


@lean
def _best_label(
    table: TrainingTable,
    ranks: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    split: np.ndarray,
    zeros: np.ndarray,
    whole: np.ndarray,
) -> float:
    """Return the label that is best set against all others. The classes of `whole` are summed again, label by label."""
    by_label, known = zeros[:-1], zeros[-1]
    for position in range(len(rows)):
        rank = ranks[rows[position]]
        tally = split[MISSING_BRANCH] if rank == MISSING_RANK else by_label[rank]
        add_row(table, tally, rows[position], weights[position], 1.0)
    for label in range(len(by_label)):
        for column in range(len(known)):
            known[column] += by_label[label, column]
    if table.class_count:
        copy_into(whole, known)
    least, best = np.inf, 0
    for label in range(len(by_label)):
        _set_apart(split, by_label[label], known)
        loss = _loss(table, split)
        if loss < least:
            least, best = loss, label
    _set_apart(split, by_label[best], known)
    return float(best)


@inlined
def _set_apart(split: np.ndarray, of_label: np.ndarray, known: np.ndarray) -> None:
    copy_into(split[0], of_label)
    for column in range(len(known)):
        split[1, column] = known[column] - of_label[column]
