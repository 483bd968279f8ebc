"""J48's choice of a split. Where `whole_splits.py` can count a node's rows, they are neither sorted nor moved."""

from typing import NamedTuple

import numpy as np
from numpy import uint32

from wekabridge.algorithms.kernels.compiler import inlined, lean
from wekabridge.algorithms.kernels.gain import (
    FIRST_LABEL,
    KNOWN,
    SortedColumn,
    count_by_label,
    least_side,
    line_up,
    split_by_label,
    split_by_value,
    split_off_label,
)
from wekabridge.algorithms.kernels.row_order import Scratch, sort_rows_in
from wekabridge.algorithms.kernels.splits import renumber_classes
from wekabridge.algorithms.kernels.sums import fill
from wekabridge.algorithms.kernels.table import TrainingTable
from wekabridge.algorithms.kernels.whole_splits import (
    Counted,
    count_cells,
    label_of,
    sorted_items,
    tag_rows,
    weight_in,
)
from wekabridge.data.encoded import Encoded
from wekabridge.models.trees.nodes import EPSILON

GAIN, RATIO, THRESHOLD, KNOWN_WEIGHT = range(4)


class CandidateSplits(NamedTuple):
    """What each attribute's best split gave at one node."""

    found: np.ndarray
    """Attributes by the four numbers of a `Candidate`."""
    bags: np.ndarray
    """The weight of each branch, one attribute after another. Each has a pair, and then one for each label."""
    starts: np.ndarray
    """Where each attribute's bags start."""
    kept: np.ndarray
    """Attributes by the node's classes: the counts of the rows that have a value."""
    places: np.ndarray
    """Each class's place among those of the node, or -1."""
    classes: np.ndarray
    """That place for each row."""
    counts: np.ndarray
    row_starts: np.ndarray
    stored: np.ndarray
    """Row by row, the attributes whose cells a sparse table stores. Both are empty if no attribute may be skipped."""
    filled: np.ndarray
    """For each attribute, at least the weight of the node's rows that are not 0."""


def candidates_for(table: TrainingTable, data: Encoded) -> CandidateSplits:
    # Unless sums are exact, even an attribute that cannot split is sorted, which decides the order of later sums.
    may_skip = data.sparse_rows is not None and table.is_whole
    widths, attributes = np.maximum(table.labels, 0) + 2, len(table.labels)
    return CandidateSplits(
        found=np.empty((attributes, 4)),
        bags=np.empty(widths.sum()),
        starts=np.cumsum(widths) - widths,
        kept=np.empty((attributes, table.class_count)),
        places=np.empty(table.class_count, np.int32),
        classes=np.empty(len(table.classes), np.int32),
        counts=np.empty((FIRST_LABEL + widths.max(), table.class_count)),
        row_starts=np.array(data.values.indptr if may_skip else [], np.int64),
        stored=np.array(data.values.indices if may_skip else [], np.int32),
        filled=np.full(attributes, np.inf),
    )


@lean
def try_attributes(
    table: TrainingTable,
    rows: np.ndarray,
    weights: np.ndarray,
    tally: np.ndarray,
    total: float,
    options: tuple[int, bool, bool, bool],
    workspace: tuple[CandidateSplits, SortedColumn, Scratch, Counted],
) -> None:
    """Fill in the candidates. Unless they are counted, the rows are left sorted by the last numeric attribute.

    The options are the least weight of a branch, and whether splits are binary, pay for their cuts, and are counted.
    """
    least, is_binary, has_mdl, is_counted = options
    candidates, line, scratch, counted = workspace
    logs, classes, counts, found = table.x_log_x, candidates.classes, candidates.counts, candidates.found
    if is_counted:
        size = tag_rows(counted, table.classes, tally, rows, weights)
    else:
        size = renumber_classes(table.classes, rows, candidates.places, classes)
    _weigh_filled(candidates.row_starts, candidates.stored, rows, weights, candidates.filled)
    side = least_side(total, table.class_count, least)
    for attribute in range(len(table.labels)):
        labels, start = table.labels[attribute], candidates.starts[attribute]
        # The zeros all take one branch, so the other rows must be enough for a second.
        if labels < 0 or (least if labels else side) - candidates.filled[attribute] >= EPSILON:
            found[attribute, GAIN] = -1.0
            continue
        ranks = table.ranks[attribute]
        pair, bags = candidates.bags[start : start + 2], candidates.bags[start + 2 : start + 2 + labels]
        if labels:
            _clear(counts, size, bags)
            if is_counted:
                count_cells(counted, ranks, rows, labels, size)
                known = _counts_of_cells(counted, size, counts, bags)
            else:
                known = count_by_label(ranks, classes, rows, weights, counts, bags)
            if is_binary:
                candidate = split_off_label(logs, counts, size, bags, known, total, least, pair)
            else:
                candidate = split_by_label(logs, counts, size, bags, known, total, least)
        else:
            if is_counted:
                items, has_lower = sorted_items(
                    counted, ranks, rows, size, scratch.items, scratch.spare, scratch.places
                )
                length = _line_of_items(line, table.ordered[attribute], counted, items, has_lower, size)
                count = len(rows)
            else:
                length = count = sort_rows_in(scratch, ranks, rows, weights, table.is_whole)
                line_up(line, table.columns[attribute], classes, rows, weights, count)
            candidate = split_by_value(logs, counts, size, line, length, count, total, least, has_mdl, pair)
        for column in range(len(candidate)):
            found[attribute, column] = candidate[column]
        for label in range(size):
            candidates.kept[attribute, label] = counts[KNOWN, label]


@inlined
def _weigh_filled(
    starts: np.ndarray, stored: np.ndarray, rows: np.ndarray, weights: np.ndarray, filled: np.ndarray
) -> None:
    if len(starts):
        fill(filled, 0.0)
        for position in range(len(rows)):
            for at in range(starts[rows[position]], starts[rows[position] + 1]):
                filled[stored[at]] += weights[position]


@inlined
def _clear(counts: np.ndarray, size: int, bags: np.ndarray) -> None:
    for row_class in range(size):
        counts[KNOWN, row_class] = 0.0
    for label in range(len(bags)):
        bags[label] = 0.0
        for row_class in range(size):
            counts[FIRST_LABEL + label, row_class] = 0.0


@inlined
def _counts_of_cells(counted: Counted, size: int, counts: np.ndarray, bags: np.ndarray) -> float:
    """Return what `count_by_label` would give."""
    known = 0.0
    for label in range(len(bags)):
        for row_class in range(size):
            weight = counts[FIRST_LABEL + label, row_class] = counted.cells[uint32(label * size + row_class)]
            counts[KNOWN, row_class] += weight
            bags[label] += weight
        known += bags[label]
    return known


@inlined
def _line_of_items(
    line: SortedColumn, ordered: np.ndarray, counted: Counted, items: np.ndarray, has_lower: bool, size: int
) -> int:
    """Return the line's length. The rows of rank 0, which are not among the items, come first as one for each class."""
    values, classes, weights = line
    first, above = size if has_lower else 0, counted.above
    for row_class in range(size):
        above[row_class] = 0
    for position in range(len(items)):
        item, at = items[position], uint32(first + position)
        values[at], classes[at], weights[at] = ordered[uint32(item >> 32)], label_of(item), weight_in(item)
        above[label_of(item)] += weight_in(item)
    for row_class in range(first):
        values[row_class], classes[row_class], weights[row_class] = (
            ordered[0],
            row_class,
            counted.totals[row_class] - above[row_class],
        )
    return first + len(items)


@lean
def best_attribute(labels: np.ndarray, found: np.ndarray, rows: int) -> int:
    """Return the attribute of the best gain ratio among those whose gain is at least average, or -1.

    The table has so many `rows`.
    """
    many, all_have_many = 0.3 * rows, True
    for attribute in range(len(labels)):
        count = labels[attribute]
        all_have_many &= count < 0 or (count > 0 and many - count <= EPSILON)
    gains, averaged = 0.0, 0
    for attribute in range(len(labels)):
        count = labels[attribute]
        if count >= 0 and found[attribute, GAIN] > -1 and (count == 0 or all_have_many or many - count > EPSILON):
            gains, averaged = gains + found[attribute, GAIN], averaged + 1
    if not averaged:
        return -1
    best, best_ratio = -1, 0.0
    for attribute in range(len(labels)):
        gain, ratio = found[attribute, GAIN], found[attribute, RATIO]
        if labels[attribute] >= 0 and gain > -1 and gain >= gains / averaged - 1e-3 and ratio - best_ratio > EPSILON:
            best, best_ratio = attribute, ratio
    return best
