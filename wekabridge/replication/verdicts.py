"""The one function that gives a verdict, and the spread over seeds that it may rest on."""

import math
import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

Verdict = Literal["replicated", "inconclusive", "plausible", "differs", "impossible", "not-run"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
"""From the best outcome of a search to the worst, which is to have no run."""
_BY_GRAVITY: tuple[Verdict, ...] = ("replicated", "inconclusive", "plausible", "not-run", "differs", "impossible")

_QUANTILE = 0.9925
"""Of Student's t. It is three standard deviations for ten seeds, and more for fewer."""


def verdict_of(
    *,
    is_equal: bool | None,
    is_beyond_chance: bool = False,
    is_within_spread: bool | None = False,
    is_equal_elsewhere: bool = False,
    is_impossible: bool = False,
) -> Verdict:
    """Return the verdict on a saved run, or on a figure of a table.

    Parameters
    ----------
    is_equal
        Whether the re-run gives it. None if there is no re-run.
    is_beyond_chance
        Whether the match that it is part of is too good to be chance.
    is_within_spread
        Whether another seed could give it. None if too few were run to tell. A saved run must be equal as a whole, so
        this is False for it.
    is_equal_elsewhere
        Whether it is equal under a protocol that does not explain the other figures.
    is_impossible
        Whether arithmetic shows that no run on these rows gives it.
    """
    if is_equal:
        return "replicated" if is_beyond_chance else "inconclusive"
    if is_impossible:
        return "impossible"
    if is_equal is None:
        return "not-run"
    if is_within_spread:
        return "plausible"
    if is_equal_elsewhere:
        return "inconclusive"
    return "not-run" if is_within_spread is None else "differs"


def gravest(verdicts: Iterable[Verdict]) -> Verdict:
    """Return the verdict that stands for several. One that speaks against a figure outweighs a lack of a run."""
    return max(verdicts, key=_BY_GRAVITY.index)


@dataclass(frozen=True)
class Spread:
    """A measure over the seeds that were tried, beside the figure that was printed."""

    seeds: int
    lowest: float
    highest: float
    saved: float
    rounding: float = 0.0
    """How far the printed figure may be off."""
    measure: str = "accuracy"

    @classmethod
    def of(cls, values: Sequence[float], saved: float, rounding: float, measure: str) -> "Spread":
        return cls(len(values), min(values), max(values), saved, rounding, measure)

    @property
    def is_within(self) -> bool:
        return self.lowest - self.rounding - 1e-6 <= self.saved <= self.highest + self.rounding + 1e-6


def reach_of_seeds(values: Sequence[float], repeats: int) -> float:
    """Return how far from the mean of these values another seed may lie, or the mean of so many repeats."""
    from scipy.special import stdtrit

    # A mean of repeats moves less than one repeat does. Both that mean and the mean of the values have an error.
    deviation = statistics.stdev(values) * math.sqrt(1 / repeats + 1 / len(values))
    return float(stdtrit(len(values) - 1, _QUANTILE)) * deviation
