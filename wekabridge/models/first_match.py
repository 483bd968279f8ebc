"""Finding the first of many rules that each row meets, without trying them one by one."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wekabridge.models.condition import COMPARISONS, Condition

_RULES_AT_ONCE = 1024
_ROWS_AT_ONCE = 2**13


class FirstMatch:
    """The values that conditions name cut an attribute into cells, and each cell has one bit for each rule.

    A row meets the rules whose bits are set in all of its cells. A fraction of a row counts as no match.
    """

    def __init__(self, rules: Sequence[Sequence[Condition]], tolerance: float) -> None:
        starts = range(0, len(rules), _RULES_AT_ONCE)
        self.groups = [(start, _Group(rules[start : start + _RULES_AT_ONCE], tolerance)) for start in starts]

    def positions(self, values: np.ndarray) -> np.ndarray:
        """Return the position of each row's rule, or -1."""
        found = np.full(len(values), -1)
        for first in range(0, len(values), _ROWS_AT_ONCE):
            left = np.arange(first, min(first + _ROWS_AT_ONCE, len(values)))
            for start, group in self.groups:
                bits = group.bits(values, left)
                is_met = bits.any(axis=1)
                bits = bits[is_met]
                byte = (bits != 0).argmax(axis=1)
                bit = np.unpackbits(bits[np.arange(len(bits)), byte][:, None], axis=1).argmax(axis=1)
                found[left[is_met]], left = start + 8 * byte + bit, left[~is_met]
        return found


class _Group:
    def __init__(self, rules: Sequence[Sequence[Condition]], tolerance: float) -> None:
        places: dict[int, dict[Condition, list[int]]] = defaultdict(lambda: defaultdict(list))
        for position, conditions in enumerate(rules):
            for condition in conditions:
                places[condition.attribute][condition].append(position)
        self.every_rule = np.packbits(np.ones(len(rules), bool))
        self.tables = []
        for attribute, conditions_of in places.items():
            cells = _highest_of_cells(list(conditions_of), tolerance)
            meets = np.ones((len(rules), len(cells)), bool)
            for condition, positions in conditions_of.items():
                meets[positions] &= condition.shares(cells, tolerance) == 1
            self.tables.append((attribute, cells, np.packbits(meets.T, axis=1)))

    def bits(self, values: np.ndarray, rows: np.ndarray) -> np.ndarray:
        bits = np.tile(self.every_rule, (len(rows), 1))
        for attribute, cells, table in self.tables:
            bits &= table[np.searchsorted(cells, values[rows, attribute])]
        return bits


def _highest_of_cells(conditions: list[Condition], tolerance: float) -> np.ndarray:
    """Return the highest value of each cell, in ascending order.

    Each value that a condition names is a cell, and so is each interval between two. The last is for a missing value.
    """
    named: list[float] = []
    for condition in conditions:
        if condition.operator in COMPARISONS:
            named.append(condition.value + tolerance)
        elif condition.operator == "in":
            named += condition.value
    return np.unique([*named, *np.nextafter(named, -np.inf), np.inf, np.nan])
