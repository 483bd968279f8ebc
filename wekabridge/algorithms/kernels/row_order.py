"""Sorting a node's rows by an attribute's ranks."""

from typing import NamedTuple

import numpy as np

from wekabridge.algorithms.kernels.compiler import allow_in_kernels, compiled, inlined, lean
from wekabridge.algorithms.kernels.table import MISSING_RANK
from wekabridge.algorithms.sorting import POSITION_MASK, STACK_SIZE, order_pair, partition, quicksort

_FEW = 24

allow_in_kernels(order_pair)
allow_in_kernels(partition)
_quicksort = lean(quicksort)


class Scratch(NamedTuple):
    """Working space for sorting, so that a tree need not make new arrays at each node."""

    items: np.ndarray
    """A rank in the upper half of each number, and a position in the lower."""
    spare: np.ndarray
    places: np.ndarray
    reals: np.ndarray


@compiled
def scratch_for(count: int) -> Scratch:
    places = np.empty(8 * count + 130, np.int32)
    return Scratch(np.empty(count, np.int64), np.empty(count + STACK_SIZE, np.int64), places, np.empty(count))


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
        _quicksort(items, scratch.spare, scratch.places[:count], scratch.places[count:])
    elif low >= high:
        return known
    elif count <= _FEW:
        _sort_by_counting_smaller(items, scratch.spare)
        items = scratch.spare[:count]
    elif radix_sort(items, scratch.spare[:count], scratch.places, low, high) % 2:
        items = scratch.spare[:count]
    for position in range(count):
        source = items[position] & POSITION_MASK
        moved[position], items[position] = weights[source], rows[source]
    for position in range(count):
        weights[position], rows[position] = moved[position], items[position]
    return known


@inlined
def _sort_by_counting_smaller(items: np.ndarray, result: np.ndarray) -> None:
    """Put each item after all the smaller ones.

    For a few items this is the quickest sort, since the processor has no branch to guess.
    """
    for position in range(len(items)):
        smaller = 0
        for other in range(len(items)):
            smaller += items[other] < items[position]
        result[smaller] = items[position]


@lean
def radix_sort(items: np.ndarray, other: np.ndarray, places: np.ndarray, low: int, high: int) -> int:
    """Sort the items by ranks from `low` to `high`.

    Each pass moves the items from one array to the other. Return the number of passes.
    """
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
            bucket = np.uint32((((items[position] >> 32) - low) >> shift) & mask)
            other[np.uint32(starts[bucket])] = items[position]
            starts[bucket] += 1
        items, other = other, items
    return passes
