"""Java's random numbers in kernels: draws, shuffles, a forest's bags and RandomTree's seed."""

import math
import re
from functools import lru_cache

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, lean
from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute
from wekabridge.evaluation.java_random import INCREMENT, MASK, MULTIPLIER, JavaRandom, java_int
from wekabridge.utils.rounding import trimmed

_ESCAPES = str.maketrans({"\n": "\\n", "\r": "\\r", "\t": "\\t", "\x1e": "\\u001E"} | {c: "\\" + c for c in "\\'\"%"})
_IS_SHORT = re.compile(r"-?[0-9]+\.[0-9]{1,6}")
"""Such a number needs no rounding."""


@lean
def draw(state: np.ndarray, bound: int) -> int:
    """Return one integer below `bound` from Java's generator, whose state is `state[0]`.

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
    """Return the positions of `rows`, shuffled and stratified as for cross-validation."""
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
    by_fold, done = np.empty(count, np.int64), 0
    for fold in range(folds):
        for position in range(fold, count, folds):
            by_fold[done] = order[position]
            done += 1
    return by_fold


@compiled
def weighted_bag(
    limits: np.ndarray, aliases: np.ndarray, classes: np.ndarray, state: int, size: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows of known class in a forest's bag, and how often each was drawn.

    The draws are those of `Urn.draw`, but are not listed.
    """
    copies = np.zeros(len(limits), np.int32)
    for _ in range(size):
        high = (state * MULTIPLIER + INCREMENT) & MASK
        state = (high * MULTIPLIER + INCREMENT) & MASK
        point = len(limits) * (((high >> 22 << 27) + (state >> 21)) / 2**53)
        slot = np.uint32(point)
        copies[slot if point < limits[slot] else np.uint32(aliases[slot])] += 1
    rows, weights, count = np.empty(len(limits), np.int32), np.empty(len(limits)), 0
    for row in range(len(limits)):
        rows[count], weights[count] = row, copies[row]
        count += (copies[row] > 0) & (classes[row] >= 0)
    return rows[:count], weights[:count]


def seeded_state(data: Encoded, rows: np.ndarray, seed: int) -> int:
    """Return the state of a generator that WEKA seeds from the ARFF text of one row.

    So renaming a label changes a RandomTree.
    """
    row = rows[draw(np.array([JavaRandom(seed).state]), len(rows))]
    cells = data.row(row)
    if data.sparse_rows is not None and data.sparse_rows[row]:
        filled = np.flatnonzero(cells).tolist()
        line = "{" + ",".join(f"{at} {_text(data.attributes[at], float(cells[at]))}" for at in filled) + "}"
    else:
        line = ",".join(map(_text, data.attributes, cells.tolist()))
    return JavaRandom(seed + java_int(_hash(np.frombuffer(line.encode("utf-16-le"), "<u2")))).state


@lean
def _hash(units: np.ndarray) -> int:
    """Return Java's hash code of a string, from its UTF-16 units."""
    code = np.int64(0)
    for position in range(len(units)):
        code = (31 * code + np.int64(units[position])) & 0xFFFFFFFF
    return int(code)


def _text(attribute: Attribute, cell: float) -> str:
    if math.isnan(cell):
        return "?"
    if attribute.kind == "numeric":
        if _IS_SHORT.fullmatch(text := repr(cell)):
            return text.removesuffix(".0")
        return trimmed(cell, 6).replace("Infinity", "\u221e")
    text = DatePattern(attribute.date_pattern).format(cell) if attribute.date_pattern else attribute.labels[int(cell)]
    return _quoted(text)


@lru_cache(4096)
def _quoted(text: str) -> str:
    escaped = text.translate(_ESCAPES)
    return f"'{escaped}'" if escaped != text or text in ("", "?") or re.search("[{}, ]", text) else text
