"""`Step`: one measured change between WEKA's result and the port's."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Step:
    """One change on the way from WEKA's result to the port's."""

    kind: str
    what: str
    remedy: str
    """Empty unless following it was run, and brought the port closer."""
    value: float
    """The measure after this change."""
    gap: float
    """What this change adds to the measure. The gaps of all steps add up to the whole difference."""
    rows_changed: int | None
    """Test rows whose prediction it changes. None where the test rows or the averaging change."""
    share: float | None = None
    """The part of the disagreement that it accounts for. None where `rows_changed` is."""
    is_cause: bool = True
    """False if it lies within the spread over seeds, or changes predictions but accounts for no disagreement."""
    is_remainder: bool = False
    """It is what is left when all others are accounted for."""


def causes_among(steps: Sequence[Step]) -> list[Step]:
    """Return the steps that are causes, largest first.

    Swapped classes are a plain bug, and lead. The rest go by their shares, and the remainder comes last. A step in the
    scoring has no share. It goes before those that have one if it moves the measure more than any.
    """
    causes = [step for step in steps if step.is_cause]
    largest = max((_size(step) for step in causes if step.share is not None and not step.is_remainder), default=0)

    def rank(step: Step) -> tuple[int, float]:
        if step.kind == "swapped-classes":
            return 0, 0
        if step.is_remainder:
            return 4, 0
        if step.share is None:
            group = 1 if _size(step) > largest else 3
            return group, -_size(step)
        return 2, -step.share

    return sorted(causes, key=rank)


def _size(step: Step) -> float:
    return abs(float(np.nan_to_num(step.gap)))
