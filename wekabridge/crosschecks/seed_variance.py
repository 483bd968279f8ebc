"""How far two runs lie apart, and how much of that a change of seed alone brings about."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from wekabridge.evaluation.predictions import Predictions, differing

OTHER_SEEDS = (1001, 1002)
_SMALLEST_GAIN = 1e-3
"""A smaller mean gain is not worth a user's time, unless it is half of all that there is to gain."""
_MARGIN = 1.15
"""The factor by which a spread is widened, since so few seeds understate it."""


def distances(first: Predictions, second: Predictions, by_probability: bool = True) -> np.ndarray:
    """Return how far two runs lie apart on each row.

    For classes that is 1 for another label, plus the probability that moves. For numbers it is their difference, in
    standard deviations of the true values.
    """
    if first.task == "regression":
        known = first.actual[first.is_known]
        deviation = known.std() if len(known) else 0
        differences = np.abs(first.predicted - second.predicted) / (deviation or 1)
        return np.where(differing(first, second), np.nan_to_num(differences, nan=1), 0)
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
        """Return the spread of these runs, or None if the seed changes no prediction."""
        rows = [rows_apart(*pair) for pair in combinations(runs, 2)]
        if not any(rows):
            return None
        return cls(min(rows), max(rows), max(float(distances(*pair).mean()) for pair in combinations(runs, 2)))

    def covers(self, first: Predictions, second: Predictions) -> bool:
        """Return whether these two lie no further apart than two seeds might."""
        is_near = distances(first, second).mean() <= _MARGIN * self.distance
        return bool(is_near and rows_apart(first, second) <= self.most_rows + math.sqrt(self.most_rows))


@dataclass(frozen=True)
class SeedVariance:
    """The spreads over seeds of the reference and of the port. Each is None if the seed changes nothing."""

    reference: SeedNoise | None = None
    port: SeedNoise | None = None
    is_port_changed: bool = False
    """Whether the port's spread is that after the changes that were found to help."""

    def reference_covers(self, first: Predictions, second: Predictions) -> bool:
        """Return whether two runs lie within the reference's spread."""
        return self.reference is not None and self.reference.covers(first, second)

    def covers(self, first: Predictions, second: Predictions) -> bool:
        """Return whether two runs lie within the spread of either learner."""
        return any(spread.covers(first, second) for spread in (self.reference, self.port) if spread)


@dataclass(frozen=True, eq=False)
class ImprovementTest:
    """Judges whether a change brings a run closer to a goal, by more than chance would."""

    goals: Sequence[Predictions]
    """The goal, and then the same with other seeds."""
    noise: float = 0.0
    """What a change of seed alone may gain."""

    @classmethod
    def of(cls, goals: Sequence[Predictions], runs: Sequence[Predictions]) -> "ImprovementTest":
        """Return the test for these goals. `runs` are those of the learner that is changed, with several seeds."""
        values = [cls(goals).distance(run) for run in runs]
        return cls(goals, 2 * float(np.std(values, ddof=1)) if len(values) > 1 else 0.0)

    def _distances(self, run: Predictions, by_probability: bool = True) -> np.ndarray:
        return np.mean([distances(goal, run, by_probability) for goal in self.goals], axis=0)

    def distance(self, run: Predictions) -> float:
        return float(self._distances(run).mean())

    def is_closer(self, after: Predictions, before: Predictions) -> bool:
        """Return whether a change halves the distance to the goal, or gains consistently over the rows.

        A change that mends 40 rows and spoils 37 has only moved the port about, so the gains must outweigh the losses.
        """
        goal = self.goals[0]
        rows_before, rows_after = rows_apart(goal, before), rows_apart(goal, after)
        if goal.task == "classification" and rows_after > rows_before:
            return False
        by_probability = after.probabilities is not None and before.probabilities is not None
        start = self._distances(before, by_probability)
        gains = start - self._distances(after, by_probability)
        if gains.mean() > start.mean() / 2 + self.noise and rows_after < rows_before:
            return True
        is_random = self.noise > 0 or len(self.goals) > 1
        deviations = 3 if is_random else 2
        # If each gain were as likely to be a loss, their norm would be the standard deviation of their sum.
        is_consistent = gains.sum() > deviations * np.linalg.norm(gains)
        return bool(is_consistent and gains.mean() > max(self.noise, _SMALLEST_GAIN))
