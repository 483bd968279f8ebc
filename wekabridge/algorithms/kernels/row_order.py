"""Sorting and shuffling a node's rows."""

from typing import NamedTuple

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined, lean
from wekabridge.algorithms.kernels.table import MISSING_RANK
from wekabridge.evaluation.java_random import INCREMENT, MASK, MULTIPLIER

_FEW = 24


class Scratch(NamedTuple):
    """Room to sort in, so that a tree need not make new arrays at each node."""

    items: np.ndarray
    """A rank in the upper half of each number, and a position in the lower."""
    spare: np.ndarray
    places: np.ndarray
    reals: np.ndarray


@compiled
def scratch_for(count: int) -> Scratch:
    places = np.empty(8 * count + 130, np.int32)
    return Scratch(np.empty(count, np.int64), np.empty(count + 128, np.int64), places, np.empty(count))


@compiled
def sort_rows(ranks: np.ndarray, rows: np.ndarray, weights: np.ndarray, is_order_free: bool) -> int:
    """Sort rows and weights in place by rank, and return how many have a value.

    Among equal values the order decides how fractions are summed, so it is WEKA's unless `is_order_free`.
    """
    return sort_rows_in(scratch_for(len(rows)), ranks, rows, weights, is_order_free)


@lean
def sort_rows_in(
    scratch: Scratch, ranks: np.ndarray, rows: np.ndarray, weights: np.ndarray, is_order_free: bool
) -> int:
    count = len(rows)
    items, moved = scratch.items[:count], scratch.reals
    known, low, high = 0, MISSING_RANK, 0
    for position in range(count):
        rank = ranks[np.uint32(rows[position])]
        items[position] = (np.int64(rank) << 32) | position
        known += rank != MISSING_RANK
        low, high = min(low, rank), max(high, rank)
    if not is_order_free or known < count:
        _quicksort(items, scratch.spare, scratch.places)
    elif low >= high:
        return known
    elif count <= _FEW:
        _sort_by_counting_smaller(items, scratch.spare)
        items = scratch.spare[:count]
    elif radix_sort(items, scratch.spare[:count], scratch.places, low, high) % 2:
        items = scratch.spare[:count]
    for position in range(count):
        source = items[position] & 0xFFFFFFFF
        moved[position], items[position] = weights[source], rows[source]
    for position in range(count):
        weights[position], rows[position] = moved[position], items[position]
    return known


@inlined
def _sort_by_counting_smaller(items: np.ndarray, result: np.ndarray) -> None:
    """For a few items this is the quickest way, since the processor has no branch to guess."""
    for position in range(len(items)):
        smaller = 0
        for other in range(len(items)):
            smaller += items[other] < items[position]
        result[smaller] = items[position]


@lean
def radix_sort(items: np.ndarray, other: np.ndarray, places: np.ndarray, low: int, high: int) -> int:
    """Each pass moves the items from one array to the other. Return the number of passes."""
    bits = 1
    while (high - low) >> bits:
        bits += 1
    passes = 1 if high - low < 4 * len(items) else (bits + 6) // 7
    width = (bits + passes - 1) // passes
    starts, mask = places[: 1 << width], (1 << width) - 1
    for shift in range(0, passes * width, width):
        for digit in range(len(starts)):
            starts[digit] = 0
        for position in range(len(items)):
            starts[np.uint32((((items[position] >> 32) - low) >> shift) & mask)] += 1
        start = 0
        for digit in range(len(starts)):
            starts[digit], start = start, start + starts[digit]
        for position in range(len(items)):
            own = np.uint32((((items[position] >> 32) - low) >> shift) & mask)
            other[np.uint32(starts[own])] = items[position]
            starts[own] += 1
        items, other = other, items
    return passes


@inlined
def _order_pair(items: np.ndarray, left: int, right: int) -> None:
    first, second = items[np.uint32(left)], items[np.uint32(right)]
    change = (first ^ second) * (first >> 32 > second >> 32)
    items[np.uint32(left)], items[np.uint32(right)] = first ^ change, second ^ change


@inlined
def _partition(items: np.ndarray, places: np.ndarray, left: int, right: int) -> int:
    """Hoare's partition around the item next to last. Return where that item belongs.

    The places at which the two scans would stop are listed first, which spares the processor a guess at each item.
    """
    pivot, rising, falling = items[right - 1] >> 32, places[: len(items)], places[len(items) :]
    ups = downs = 0
    for position in range(left + 1, right):
        rank = items[np.uint32(position)] >> 32
        rising[np.uint32(ups)] = falling[np.uint32(downs)] = position
        ups += rank >= pivot
        downs += rank <= pivot
    # The last of each list is the pivot itself.
    pair, limit = 0, right - 1
    while pair < downs - 1:
        up, down = np.uint32(rising[np.uint32(pair)]), np.uint32(falling[np.uint32(downs - 2 - pair)])
        if up >= down:
            break
        items[up], items[down] = items[down], items[up]
        pair, limit = pair + 1, int(down)
    return min(rising[pair], limit)


@lean
def _quicksort(items: np.ndarray, waiting: np.ndarray, places: np.ndarray) -> None:
    """Unstable: the median of three is parked next to last, and both scans stop at equal ranks."""
    left, right, depth = 0, len(items) - 1, 0
    while True:
        if right - left == 1:
            _order_pair(items, left, right)
        elif right - left > 1:
            middle = (left + right) // 2
            _order_pair(items, left, middle)
            _order_pair(items, left, right)
            _order_pair(items, middle, right)
        if right - left > 2:
            middle = (left + right) // 2
            items[middle], items[right - 1] = items[right - 1], items[middle]
            up = _partition(items, places, left, right)
            items[up], items[right - 1] = items[right - 1], items[up]
            # The longer side waits, which bounds the stack.
            if up - left < right - up:
                waiting[depth], waiting[depth + 1], right = up + 1, right, up - 1
            else:
                waiting[depth], waiting[depth + 1], left = left, up - 1, up + 1
            depth += 2
        elif depth:
            depth -= 2
            left, right = waiting[depth], waiting[depth + 1]
        else:
            return


@lean
def draw(state: np.ndarray, bound: int) -> int:
    """One integer below `bound` from Java's generator, whose state is `state[0]`.

    A draw is the top 31 bits of the next state. Those beyond the last whole multiple of `bound` would favour small
    results, and are passed over. The result is the remainder or, if `bound` divides 2**31, the leading bits.
    """
    while True:
        state[0] = (state[0] * MULTIPLIER + INCREMENT) & MASK
        bits = state[0] >> 17
        if not bound & (bound - 1):
            return (bits * bound) >> 31
        remainder = int(np.int64(np.uint32(bits) % np.uint32(bound)))
        if bits - remainder + bound <= 2**31:
            return remainder


@lean
def shuffle(order: np.ndarray, state: np.ndarray) -> None:
    for position in range(len(order) - 1, 0, -1):
        partner = draw(state, position + 1)
        order[position], order[partner] = order[partner], order[position]


@compiled
def stratified_order(classes: np.ndarray, rows: np.ndarray, state: np.ndarray, folds: int) -> np.ndarray:
    """The positions of `rows`, shuffled and stratified as for cross-validation."""
    count = len(rows)
    order = np.empty(count, np.int64)
    for position in range(count):
        order[position] = position
    shuffle(order, state)
    grouped = 0
    while grouped < count:
        label = classes[rows[order[grouped]]]
        for position in range(grouped, count):
            if classes[rows[order[position]]] == label:
                order[grouped], order[position] = order[position], order[grouped]
                grouped += 1
    dealt, done = np.empty(count, np.int64), 0
    for fold in range(folds):
        for position in range(fold, count, folds):
            dealt[done] = order[position]
            done += 1
    return dealt
