"""Whether any count of rows gives a printed share, such as an accuracy."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.evaluation.claims import Claim

_NOISE = 1e-9
_ROUNDED_TWICE = 0.556
"""How far rounding can raise a value, in units of the last place, if it is done a digit at a time."""
USUAL_REPEATS = (*range(1, 11), 20, 30)


@dataclass(frozen=True)
class Span:
    """All the values that a printed figure may stand for."""

    low: float
    high: float

    @classmethod
    def of(cls, claim: Claim, scale: float = 1) -> "Span":
        """Return the span of a printed figure.

        The figure may have been rounded, rounded twice or cut off. `scale` is 100 for a percentage.
        """
        size, unit = abs(claim.value), claim.last_place
        low, high = (size - _ROUNDED_TWICE * unit) / scale, (size + unit) / scale - 2 * _NOISE
        if claim.value < 0:
            return cls(-high, -low)
        return cls(-high, high) if size == 0 else cls(low, high)

    @property
    def complement(self) -> "Span":
        return Span(1 - self.high, 1 - self.low)

    def meets(self, other: "Span") -> bool:
        return not self.is_above(other.high) and not self.is_below(other.low)

    def is_above(self, bound: float) -> bool:
        return self.low > bound + _NOISE

    def is_below(self, bound: float) -> bool:
        return self.high < bound - _NOISE

    """Return whether a whole number, divided by one of the denominators, lies in the span."""


def is_attainable(share: Span, denominators: Iterable[int]) -> bool:
    """Whether a whole number, divided by one of the denominators, lies in the span."""
    totals = np.fromiter(denominators, dtype=float)
    totals = totals[totals > 0]
    low, high = max(share.low - _NOISE, 0), min(share.high + _NOISE, 1)
    return bool((np.ceil(low * totals) <= np.floor(high * totals)).any())
    """Return the denominator of the mean of the shares of test sets of these sizes."""


def denominator_of_mean(sizes: Sequence[int]) -> int:
    """The mean of the shares of test sets of these sizes is a whole number divided by this."""
    sizes = [size for size in sizes if size]
    return min(math.lcm(*sizes) * len(sizes), 2**53)
    """Return the denominators for cross-validation, once or repeated, with the folds pooled or averaged."""


def denominators_of_folds(rows: int, folds: int) -> list[int]:
    """For cross-validation, once or repeated, with the folds pooled or averaged."""
    size, larger_folds = divmod(rows, folds)
    sizes = [size + 1 if fold < larger_folds else size for fold in range(min(folds, rows))]
    return [each * repeats for each in (rows, denominator_of_mean(sizes)) for repeats in USUAL_REPEATS]
    """Return the denominators for a split, once or repeated.

    The percentage may be that of either side, and each class may be split apart.
    """


def denominators_of_split(class_sizes: Sequence[int], percent: float) -> list[int]:
    """For a split, once or repeated. The percentage may be that of either side, and each class may be split apart."""
    found = []
    for share in (percent / 100, 1 - percent / 100):
        whole = round(sum(class_sizes) * share, 9)
        parts = [round(size * share, 9) for size in class_sizes]
        drawn = range(sum(map(math.floor, parts)), sum(map(math.ceil, parts)) + 1)
        sizes = {math.floor(whole), math.ceil(whole), *drawn}
        found += [size * repeats for size in sizes for repeats in USUAL_REPEATS]
        found.append(10 * denominator_of_mean(drawn) // len(drawn))  # each repeat may draw another number of rows
    return found
