"""The gain of a test where all weights are whole numbers and no value is missing, as in most bags of a forest.

Sums are then exact in any order. So rows are counted and never moved, and classes that a node lacks are left out.
An item holds a rank in its upper 32 bits. Its lower bits are a tag: a class of the node, and below that a weight.
"""

from typing import NamedTuple

import numpy as np
from numpy import uint32

from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.algorithms.kernels.row_order import radix_sort
from wekabridge.algorithms.kernels.sums import LN_2
from wekabridge.algorithms.kernels.tallies import ROUNDING

_WEIGHT_BITS = 22
_WEIGHT_MASK = 2**_WEIGHT_BITS - 1
_LABEL_MASK = 2 ** (32 - _WEIGHT_BITS) - 1
_FEW = 40


class Counted(NamedTuple):
    """A node's rows as tags, and working space to count them in."""

    tags: np.ndarray
    totals: np.ndarray
    """The weight of each class that the node has."""
    above: np.ndarray
    terms: np.ndarray
    cells: np.ndarray


def can_count(classes: int, rows: int, weight: float) -> bool:
    """Return whether all fits into the bits of an item."""
    return classes <= _LABEL_MASK and max(rows, weight) <= _WEIGHT_MASK


@compiled
def counted_for(rows: int, classes: int, labels: int) -> Counted:
    totals, above = np.empty(classes, np.uint32), np.empty(classes, np.uint32)
    cells = np.empty(max(rows, labels * classes), np.uint32)
    return Counted(np.empty(rows, np.uint32), totals, above, np.empty(classes), cells)


@inlined
def label_of(item: int) -> np.uint32:
    return uint32((item >> _WEIGHT_BITS) & _LABEL_MASK)


@inlined
def weight_in(item: int) -> np.uint32:
    return uint32(item & _WEIGHT_MASK)


@inlined
def tag_rows(counted: Counted, classes: np.ndarray, tally: np.ndarray, rows: np.ndarray, weights: np.ndarray) -> int:
    """Return the node's number of classes."""
    size, places = 0, counted.above
    for label in range(len(tally)):
        weight = uint32(tally[label])
        places[label], counted.totals[uint32(size)] = size, weight
        size += weight > 0  # type: ignore[assignment]
    for position in range(len(rows)):
        place = places[uint32(classes[uint32(rows[position])])]
        counted.tags[position] = place << _WEIGHT_BITS | uint32(weights[position])
    return size


@inlined
def weight_and_entropy(counted: Counted, logs: np.ndarray, size: int) -> tuple[int, float]:
    total, nats = 0, 0.0
    for label in range(size):
        total, nats = total + counted.totals[label], nats - logs[counted.totals[label]]
    return total, (nats + logs[total]) / (total * LN_2)


@inlined
def count_cells(counted: Counted, ranks: np.ndarray, rows: np.ndarray, labels: int, size: int) -> None:
    """Fill in the weight of each label and class."""
    cells, tags = counted.cells, counted.tags
    for cell in range(labels * size):
        cells[cell] = 0
    for position in range(len(rows)):
        cells[uint32(ranks[uint32(rows[position])] * size + label_of(tags[position]))] += weight_in(tags[position])


@inlined
def entropy_of_cells(cells: np.ndarray, logs: np.ndarray, labels: int, size: int, total: int) -> float:
    nats = 0.0
    for branch in range(labels):
        weight = 0
        for label in range(size):
            count = cells[uint32(branch * size + label)]
            nats, weight = nats - logs[count], weight + count
        nats += logs[uint32(weight)]
    return nats / (total * LN_2)


@inlined
def sorted_items(
    counted: Counted,
    ranks: np.ndarray,
    rows: np.ndarray,
    size: int,
    items: np.ndarray,
    other: np.ndarray,
    places: np.ndarray,
) -> tuple[np.ndarray, bool]:
    """Return the items in rising order, and whether rows of rank 0 were left out. Those are below every cut."""
    count, below_low, high = 0, uint32(2**32 - 1), uint32(0)
    for position in range(len(rows)):
        rank = uint32(ranks[uint32(rows[position])])
        items[uint32(count)] = np.int64(rank) << 32 | np.int64(counted.tags[position])
        count += rank > 0  # type: ignore[assignment]
        below_low, high = min(below_low, uint32(rank - 1)), max(high, rank)
    low, has_lower = np.int64(below_low) + 1, count < len(rows)
    if not count or (low == high and not has_lower):
        return items[:0], False
    span = np.int64(high) - low + 1
    if span * size <= count:
        return items[: _merged(counted.cells, items[:count], low, span, size)], has_lower
    if count <= _FEW:
        _place_few(items[:count], other, places)
        return other[:count], has_lower
    if span > 1 and radix_sort(items[:count], other[:count], places, low, np.int64(high)) % 2:
        return other[:count], has_lower
    return items[:count], has_lower


@inlined
def _merged(cells: np.ndarray, items: np.ndarray, low: int, span: int, size: int) -> int:
    """Make one item of all those that share a rank and a class. Return how many there then are."""
    for cell in range(span * size):
        cells[cell] = 0
    for position in range(len(items)):
        item = items[position]
        cells[uint32(((item >> 32) - low) * size + label_of(item))] += weight_in(item)
    count = 0
    for rank in range(span):
        for label in range(size):
            weight = np.int64(cells[uint32(rank * size + label)])
            items[uint32(count)] = (rank + low) << 32 | label << _WEIGHT_BITS | weight
            count += weight > 0  # type: ignore[assignment]
    return count


@inlined
def _place_few(items: np.ndarray, result: np.ndarray, keys: np.ndarray) -> None:
    """Sort a few items into `result`.

    Each item's place is the number of smaller ones, which the processor counts eight at a time.
    """
    count = len(items)
    blocks = (count + 7) // 8
    for position in range(count):
        keys[position] = (items[position] >> 32) << 6 | position
    for position in range(8):
        keys[uint32(count + position)] = 2**31 - 1
    for position in range(count):
        key, smaller = keys[position], 0
        for block in range(blocks):
            for step in range(8):
                smaller += keys[np.uint64(8 * block + step)] < key
        result[uint32(smaller)] = items[position]


@lean
def best_cut(
    counted: Counted,
    logs: np.ndarray,
    items: np.ndarray,
    has_lower: bool,
    size: int,
    total: int,
    prior: float,
    to_beat: float,
    scores: np.ndarray,
) -> tuple[float, int]:
    """Return the best gain, and the least rank above its cut. A gain that is clearly below `to_beat` is given as -inf.

    The items move above the cut from last to first. As in `cut_by_entropy`, a rough score leaves few cuts in doubt.
    """
    totals, above, terms, count = counted.totals, counted.above, counted.terms, len(items)
    inside = 0.0
    for label in range(size):
        above[label], terms[label] = 0, logs[totals[label]]
        inside += terms[label]
    least, moved = np.inf, 0
    for step in range(count):
        position = uint32(count - 1 - step)
        item = items[position]
        label = label_of(item)
        weight_above, moved = uint32(above[label] + weight_in(item)), moved + weight_in(item)
        term = logs[weight_above] + logs[uint32(totals[label] - weight_above)]
        inside += term - terms[label]
        above[label], terms[label] = weight_above, term
        is_cut = items[uint32(position - 1)] >> 32 != item >> 32 if position else has_lower
        score = logs[uint32(moved)] + logs[uint32(total - moved)] - inside + (not is_cut) * 1e300
        scores[position], least = score, min(least, score)
    doubt = ROUNDING * (1 + logs[uint32(total)])
    if prior - (least - doubt) / (total * LN_2) < to_beat:
        return -np.inf, 0
    best_gain, best_rank = -np.inf, 0
    for position in range(count):  # type: ignore[assignment]
        item = items[position]
        if scores[position] <= least + doubt:
            gain = prior - _nats_of_cut(logs, totals, above, size, total, moved) / (total * LN_2)
            if gain > best_gain:
                best_gain, best_rank = gain, item >> 32
        above[label_of(item)] -= weight_in(item)
        moved -= weight_in(item)
    return best_gain, best_rank


@inlined
def _nats_of_cut(logs: np.ndarray, totals: np.ndarray, above: np.ndarray, size: int, total: int, moved: int) -> float:
    """Return the information that a cut leaves, with the terms in the order of `entropy_given_branch`."""
    nats = 0.0
    for label in range(size):
        nats -= logs[uint32(totals[label] - above[label])]
    nats += logs[uint32(total - moved)]
    for label in range(size):
        nats -= logs[above[label]]
    return nats + logs[uint32(moved)]
