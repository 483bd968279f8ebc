"""How far two runs lie apart, and how much of that a change of seed alone brings about."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wekabridge.evaluation.predictions import Predictions, differing

OTHER_SEEDS = (1001, 1002)
_SLIGHTEST = 1e-3
"""A smaller mean gain is not worth a user's time, unless it is half of all that there is to gain."""
_MARGIN = 1.15
"""So few seeds understate the spread."""


def distances(first: Predictions, second: Predictions, by_probability: bool = True) -> np.ndarray:
    """For each row: 1 for another label, plus the probability that moves. For numbers, the gap in deviations."""
    if first.task == "regression":
        known = first.actual[first.is_known]
        gaps = np.abs(first.predicted - second.predicted) / ((known.std() if len(known) else 0) or 1)
        return np.where(differing(first, second), np.nan_to_num(gaps, nan=1), 0)
    found = differing(first, second).astype(float)
    if by_probability and first.probabilities is not None and second.probabilities is not None:
        found += np.abs(first.probabilities - second.probabilities).sum(axis=1) / 2
    return found


def rows_apart(first: Predictions, second: Predictions) -> int:
    return int(differing(first, second).sum())


@dataclass(frozen=True)
class SeedNoise:
    """How far a random learner lies from itself with other seeds, on the same folds."""

    fewest_rows: int
    most_rows: int
    distance: float
    """The largest mean of `distances` between two seeds."""

    @classmethod
    def of(cls, runs: Sequence[Predictions]) -> "SeedNoise | None":
        """None if the seed changes no prediction."""
        rows = [rows_apart(*pair) for pair in combinations(runs, 2)]
        if not any(rows):
            return None
        return cls(min(rows), max(rows), max(float(distances(*pair).mean()) for pair in combinations(runs, 2)))

    def covers(self, first: Predictions, second: Predictions) -> bool:
        """Whether these two lie no further apart than two seeds might."""
        is_near = distances(first, second).mean() <= _MARGIN * self.distance
        return bool(is_near and rows_apart(first, second) <= self.most_rows + math.sqrt(self.most_rows))


@dataclass(frozen=True)
class SeedVariance:
    """Each is None for a learner whose seed changes nothing."""

    reference: SeedNoise | None = None
    port: SeedNoise | None = None
    is_port_changed: bool = False
    """Whether the port's spread is that after the changes that were found to help."""

    def covers(self, first: Predictions, second: Predictions) -> bool:
        return any(spread.covers(first, second) for spread in (self.reference, self.port) if spread)


@dataclass(frozen=True, eq=False)
class ImprovementTest:
    """Judges whether a change brings a run closer to a goal, by more than chance would."""

    goals: Sequence[Predictions]
    """The goal, and then the same with other seeds."""
    noise: float = 0.0
    """What a change of seed alone may gain."""

    @classmethod
    def of(cls, goals: Sequence[Predictions], seeded: Sequence[Predictions]) -> "ImprovementTest":
        """`seeded` are runs of the learner that is changed, with several seeds."""
        values = [cls(goals).distance(run) for run in seeded]
        return cls(goals, 2 * float(np.std(values, ddof=1)) if len(values) > 1 else 0.0)

    def _distances(self, run: Predictions, by_probability: bool = True) -> np.ndarray:
        return np.mean([distances(goal, run, by_probability) for goal in self.goals], axis=0)

    def distance(self, run: Predictions) -> float:
        return float(self._distances(run).mean())

    def is_closer(self, after: Predictions, before: Predictions) -> bool:
        """A change that mends 40 rows and spoils 37 has only moved the port about, so the gains must outweigh."""
        goal = self.goals[0]
        if goal.task == "classification" and rows_apart(goal, after) > rows_apart(goal, before):
            return False
        by_probability = after.probabilities is not None and before.probabilities is not None
        start = self._distances(before, by_probability)
        gains = start - self._distances(after, by_probability)
        is_random = self.noise > 0 or len(self.goals) > 1
        if gains.mean() > start.mean() / 2 + self.noise and rows_apart(goal, after) < rows_apart(goal, before):
            return True
        is_consistent = gains.sum() > (3 if is_random else 2) * np.linalg.norm(gains)
        return bool(is_consistent and gains.mean() > max(self.noise, _SLIGHTEST))
