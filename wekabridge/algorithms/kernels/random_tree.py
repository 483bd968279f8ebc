"""Growing RandomTree's tree. A forest grows many, so no array is made on the way from node to node."""

import numpy as np
from numpy import uint32

from wekabridge.algorithms.kernels.branches import tree_arrays
from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.algorithms.kernels.row_order import Scratch, scratch_for, sort_rows_in
from wekabridge.algorithms.kernels.sampling import draw
from wekabridge.algorithms.kernels.splits import (
    SplitTallies,
    branch_count,
    copy_split,
    empty_split,
    measure_split,
    narrowed_split,
    narrowed_table,
    threshold_between,
    widen,
)
from wekabridge.algorithms.kernels.sums import copy_into, total_of
from wekabridge.algorithms.kernels.table import MISSING_RANK, TrainingTable
from wekabridge.algorithms.kernels.tallies import (
    WEIGHT,
    clear,
    error_of,
    fill_tally,
    is_pure,
    mark_unreached,
    tally_width,
    weight_of,
)
from wekabridge.algorithms.kernels.whole_splits import (
    Counted,
    best_cut,
    count_cells,
    counted_for,
    entropy_of_cells,
    sorted_items,
    tag_rows,
    weight_and_entropy,
)
from wekabridge.models.trees.nodes import BELOW, EACH, EPSILON, NODE

_FEW_CLASSES = 4
Limits = tuple[int, float, float, int]
"""The attributes to try, the least weight of a leaf, the least share of the variance, and the greatest depth."""


@compiled
def grow(
    table: TrainingTable, rows: np.ndarray, weights: np.ndarray, seed: int, limits: Limits, countable: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the nodes, counts and answers of a `Tree`. `seed` is the state of the generator.

    Where all rows of a node are `countable`, its splits are those of `whole_splits.py`. A tree that outgrows its arrays
    starts again in larger ones.
    """
    trial, best, scratch = empty_split(table), empty_split(table), scratch_for(len(rows))
    counted = counted_for(len(rows), table.class_count, len(best.shares))
    renumbered = np.empty(table.class_count, np.int32), np.empty(len(table.classes), np.int32)
    capacity = 4 * len(rows) + 8 * len(best.shares)
    while True:
        nodes, tallies = np.empty(capacity, NODE), np.empty((capacity, tally_width(table)))
        pool = np.empty(capacity, np.int32), np.empty(capacity)
        copy_into(pool[0], rows)
        copy_into(pool[1], weights)
        draws = _draws_of(table.labels, seed)
        work = (
            scratch,
            counted,
            trial,
            best,
            np.empty((capacity, 4), np.int64),
            np.empty(len(best.shares) + 1, np.int64),
        )
        used = _grow_in(table, nodes, tallies, pool, len(rows), draws, limits, countable, work, renumbered)
        if used > 0:
            break
        capacity *= 4
    return tree_arrays(table, nodes[:used], tallies)


@compiled
def _draws_of(labels: np.ndarray, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the state of the generator, and an urn with every attribute but the class."""
    state, urn, count = np.empty(1, np.int64), np.empty(len(labels), np.int64), 0
    state[0] = seed
    for attribute in range(len(labels)):
        urn[count] = attribute
        count += labels[attribute] >= 0
    return state, urn[:count]


@lean
def _grow_in(
    table: TrainingTable,
    nodes: np.ndarray,
    tallies: np.ndarray,
    pool: tuple[np.ndarray, np.ndarray],
    count: int,
    draws: tuple[np.ndarray, np.ndarray],
    limits: Limits,
    countable: np.ndarray,
    work: tuple[Scratch, Counted, SplitTallies, SplitTallies, np.ndarray, np.ndarray],
    renumbered: tuple[np.ndarray, np.ndarray],
) -> int:
    """Return the number of nodes, or 0 if the arrays are too small. They grow depth first, since all share the `draws`.

    The pool holds the rows and weights of the waiting nodes, with the next one's last.
    """
    tries, least, least_variance, max_depth = limits
    scratch, counted, trial, best, waiting, ends = work
    fill_tally(table, tallies[0], pool[0][:count], pool[1][:count])
    if not table.class_count:
        least_variance *= error_of(tallies[0]) / tallies[0, WEIGHT]
    _make_leaf(nodes, 0, 1.0)
    waiting[0, 0], waiting[0, 1], waiting[0, 2], waiting[0, 3] = 0, 0, 0, count
    top = used = 1
    is_all_countable = _are_all(countable, pool[0][:count])
    while top:
        top -= 1
        at, depth, start, end = waiting[top, 0], waiting[top, 1], waiting[top, 2], waiting[top, 3]
        rows, weights, tally = pool[0][start:end], pool[1][start:end], tallies[at]
        if weight_of(table, tally) < 2 * least or 0 < max_depth <= depth:
            continue
        if is_pure(table, tally, rows, weights, least_variance, trial.spare[0]):
            continue
        if is_all_countable or _are_all(countable, rows):
            if not is_all_countable:  # the tally can hold a trace of the fractions that went to another branch
                tally = trial.spare[0]
                fill_tally(table, tally, rows, weights)
            attribute, cut = _choose_by_counting(table, tally, rows, weights, draws, tries, scratch, counted)
            threshold = _fill_split(table, attribute, cut, rows, weights, best) if attribute >= 0 else 0.0
        elif table.class_count > _FEW_CLASSES:
            narrow = narrowed_table(table, rows, renumbered[0], renumbered[1])
            narrow_trial, narrow_best = (
                narrowed_split(trial, narrow.class_count),
                narrowed_split(best, narrow.class_count),
            )
            attribute, threshold = _choose(narrow, rows, weights, draws, tries, scratch, narrow_trial, narrow_best)
            if attribute >= 0:
                widen(best, narrow_best, branch_count(table, attribute), renumbered[0])
        else:
            attribute, threshold = _choose(table, rows, weights, draws, tries, scratch, trial, best)
        if attribute < 0:
            continue
        shares = best.shares[: branch_count(table, attribute)]
        if used + len(shares) > len(nodes):
            return 0
        if not _divide(table, attribute, threshold, shares, pool, start, end, scratch, ends):
            return 0
        node = nodes[at]
        node["attribute"], node["test"] = attribute, EACH if table.labels[attribute] else BELOW
        node["threshold"], node["first"], node["branches"] = threshold, used, len(shares)
        for branch in range(len(shares) - 1, -1, -1):
            _make_leaf(nodes, used + branch, shares[branch])
            copy_into(tallies[used + branch], best.tallies[branch])
            if ends[branch] > start:
                waiting[top, 0], waiting[top, 1] = used + branch, depth + 1
                waiting[top, 2], waiting[top, 3] = start, ends[branch]
                top, start = top + 1, ends[branch]
            else:
                mark_unreached(table, tallies[used + branch])
        used += len(shares)
    return used


@inlined
def _are_all(flags: np.ndarray, rows: np.ndarray) -> bool:
    position = 0
    while position < len(rows) and flags[uint32(rows[position])]:
        position += 1
    return position == len(rows)


@inlined
def _make_leaf(nodes: np.ndarray, at: int, share: float) -> None:
    node = nodes[at]
    node["attribute"] = node["test"] = node["branches"] = 0
    node["threshold"], node["table"], node["share"] = 0.0, -1, share


@inlined
def _drawn(draws: tuple[np.ndarray, np.ndarray], left: int) -> int:
    """Return one of the first `left` attributes in the urn, which then changes places with the last of them."""
    state, urn = draws
    chosen = draw(state, left)
    urn[chosen], urn[left - 1] = urn[left - 1], urn[chosen]
    return urn[left - 1]


@lean
def _choose(
    table: TrainingTable,
    rows: np.ndarray,
    weights: np.ndarray,
    draws: tuple[np.ndarray, np.ndarray],
    tries: int,
    scratch: Scratch,
    trial: SplitTallies,
    best: SplitTallies,
) -> tuple[int, float]:
    """Fill in the best split of those drawn, and return its attribute and threshold. The attribute -1 is none."""
    best_gain, best_attribute, best_threshold, attributes = -np.inf, 0, 0.0, len(draws[1])
    for tried in range(attributes):
        if tried >= tries and best_gain > EPSILON:
            break
        attribute = _drawn(draws, attributes - tried)
        if not table.labels[attribute]:
            sort_rows_in(scratch, table.ranks[attribute], rows, weights, table.is_whole)
        gain, threshold = measure_split(table, attribute, rows, weights, True, trial, scratch.reals)
        if gain > best_gain or (gain == best_gain and attribute < best_attribute):
            best_gain, best_attribute, best_threshold = gain, attribute, threshold
            copy_split(best, trial, branch_count(table, attribute))
    return best_attribute if best_gain > EPSILON else -1, best_threshold


@lean
def _choose_by_counting(
    table: TrainingTable,
    tally: np.ndarray,
    rows: np.ndarray,
    weights: np.ndarray,
    draws: tuple[np.ndarray, np.ndarray],
    tries: int,
    scratch: Scratch,
    counted: Counted,
) -> tuple[int, int]:
    """Return the attribute that `_choose` would take, and the least rank above its cut."""
    logs, best_gain, best_attribute, best_rank, attributes = table.x_log_x, EPSILON, -1, 0, len(draws[1])
    size = tag_rows(counted, table.classes, tally, rows, weights)
    total, prior = weight_and_entropy(counted, logs, size)
    for tried in range(attributes):
        if tried >= tries and best_attribute >= 0:
            break
        attribute = _drawn(draws, attributes - tried)
        ranks, labels = table.ranks[attribute], table.labels[attribute]
        if labels:
            count_cells(counted, ranks, rows, labels, size)
            gain, rank = prior - entropy_of_cells(counted.cells, logs, labels, size, total), 0
        else:
            items, has_lower = sorted_items(counted, ranks, rows, size, scratch.items, scratch.spare, scratch.places)
            if not len(items):
                continue
            gain, rank = best_cut(counted, logs, items, has_lower, size, total, prior, best_gain, scratch.reals)
        if gain > best_gain or (gain == best_gain and attribute < best_attribute):
            best_gain, best_attribute, best_rank = gain, attribute, rank
    return best_attribute, best_rank


@inlined
def _fill_split(
    table: TrainingTable, attribute: int, cut: int, rows: np.ndarray, weights: np.ndarray, split: SplitTallies
) -> float:
    """Fill in a split that was chosen by counting, and return its threshold."""
    ranks, branches, is_nominal = table.ranks[attribute], branch_count(table, attribute), table.labels[attribute] > 0
    clear(split.tallies[:branches])
    # A row's distance from the cut stands above its number, so the least of each side is the nearest row.
    below = above = np.uint64(2**64 - 1)
    for position in range(len(rows)):
        row = uint32(rows[position])
        rank = np.int64(ranks[row])
        split.tallies[uint32(rank if is_nominal else rank >= cut), uint32(table.classes[row])] += weights[position]
        below = min(below, np.uint64((cut - 1 - rank) << 32 | row))
        above = min(above, np.uint64((rank - cut) << 32 | row))
    shares = split.shares[:branches]
    for branch in range(branches):
        shares[branch] = total_of(split.tallies[branch])
    total = total_of(shares)
    for branch in range(branches):
        shares[branch] /= total
    column = table.columns[attribute]
    return np.nan if is_nominal else threshold_between(column[uint32(below)], column[uint32(above)])


@inlined
def _divide(
    table: TrainingTable,
    attribute: int,
    threshold: float,
    shares: np.ndarray,
    pool: tuple[np.ndarray, np.ndarray],
    start: int,
    end: int,
    scratch: Scratch,
    ends: np.ndarray,
) -> bool:
    """Put each branch's rows in the place of their parent's, the last branch first, and fill in where each ends.

    A row that lacks the value joins every branch that has a share. Return False if the arrays are too small.
    """
    ranks, column, is_nominal = table.ranks[attribute], table.columns[attribute], table.labels[attribute] > 0
    (rows, weights), lacking = pool, len(shares)
    for branch in range(lacking + 1):
        ends[branch] = 0
    for position in range(end - start):
        row = uint32(rows[uint32(start + position)])
        branch = ranks[row] if is_nominal else np.int32(not column[row] < threshold)  # type: ignore[assignment]
        branch = lacking if ranks[row] == MISSING_RANK else branch
        scratch.items[position], scratch.reals[position] = (
            np.int64(branch) << 32 | row,
            weights[uint32(start + position)],
        )
        ends[uint32(branch)] += 1
    top = start
    for branch in range(lacking - 1, -1, -1):
        ends[branch], top = top, top + ends[branch] + ends[lacking] * (shares[branch] > 0)
    if top > len(rows):
        return False
    for position in range(end - start):
        item, weight = scratch.items[position], scratch.reals[position]
        row, taken = uint32(item), uint32(item >> 32)
        if taken < lacking:
            rows[uint32(ends[taken])], weights[uint32(ends[taken])] = row, weight
            ends[taken] += 1
            continue
        for branch in range(lacking):
            if shares[branch] > 0:
                rows[ends[branch]], weights[ends[branch]] = row, shares[branch] * weight
                ends[branch] += 1
    return True
