"""WEKA's order of numbers, equal ones included.

The sort is the textbook's: Hoare's quicksort, with Sedgewick's median of three. It is unstable, and the order in
which it leaves equal values decides the last bits of sums. It runs as Python on lists for the filters, which need no
Numba, and `kernels/row_order.py` compiles it for the learners.

An item is an integer with a rank in its upper 32 bits and a position in its lower ones. Only ranks are compared.
"""

import numpy as np

Integers = list[int] | np.ndarray

POSITION_MASK = 2**32 - 1
STACK_SIZE = 128
"""Enough for any number of items, since the longer side of each partition is the one that waits."""


def weka_order(values: np.ndarray) -> np.ndarray:
    """Return the positions of the values from least to greatest, with the missing ones last."""
    values = np.where(np.isnan(values), np.finfo(float).max, values)
    order, count = np.argsort(values), len(values)
    rises = values[order[1:]] > values[order[:-1]]
    if rises.all():
        return order
    ranks = np.zeros(count, np.int64)
    ranks[order[1:]] = np.cumsum(rises)
    items = (ranks << 32 | np.arange(count)).tolist()
    quicksort(items, [0] * STACK_SIZE, [0] * count, [0] * count)
    return np.array(items) & POSITION_MASK


def quicksort(items: Integers, stack: Integers, rising: Integers, falling: Integers) -> None:
    """Sort the items in place. The rest is working space: `STACK_SIZE` numbers, and two lists as long as `items`."""
    left, right, depth = 0, len(items) - 1, 0
    while True:
        middle = (left + right) // 2
        if right - left == 1:
            order_pair(items, left, right)
        elif right - left > 1:
            order_pair(items, left, middle)
            order_pair(items, left, right)
            order_pair(items, middle, right)
        if right - left > 2:
            items[middle], items[right - 1] = items[right - 1], items[middle]
            border = partition(items, left, right, rising, falling)
            items[border], items[right - 1] = items[right - 1], items[border]
            if border - left < right - border:
                stack[depth], stack[depth + 1], right = border + 1, right, border - 1
            else:
                stack[depth], stack[depth + 1], left = left, border - 1, border + 1
            depth += 2
        elif depth:
            depth -= 2
            left, right = stack[depth], stack[depth + 1]
        else:
            return


def order_pair(items: Integers, left: int, right: int) -> None:
    """Swap two items if the left one has the higher rank. Both are always written, so compiled code need not branch."""
    first, second = items[left], items[right]
    if first > second | POSITION_MASK:
        first, second = second, first
    items[left], items[right] = first, second


def partition(items: Integers, left: int, right: int, rising: Integers, falling: Integers) -> int:
    """Make Hoare's partition around the item next to last, and return where that item belongs.

    Both scans stop at a rank that equals the pivot's. The places at which they would stop are listed first, which
    spares the processor a guess at each item.
    """
    highest_equal = items[right - 1] | POSITION_MASK
    lowest_equal = highest_equal - POSITION_MASK
    ups = downs = 0
    for position in range(left + 1, right):
        item = items[position]
        rising[ups] = falling[downs] = position
        ups += item >= lowest_equal
        downs += item <= highest_equal
    # The last of each list is the pivot itself.
    pair, limit = 0, right - 1
    while pair < downs - 1:
        up, down = rising[pair], falling[downs - 2 - pair]
        if up >= down:
            break
        items[up], items[down] = items[down], items[up]
        pair, limit = pair + 1, down
    return min(rising[pair], limit)
