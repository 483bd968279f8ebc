"""What Bagging, RandomForest and AdaBoostM1 share in training their members: samples and seeds."""

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.settings import Settings
from wekabridge.errors import LearnerError
from wekabridge.evaluation.java_random import JavaRandom


class Urn:
    """Draws rows with replacement and in proportion to their weights, by Walker's method of aliases.

    Each row has a slot of width 1. It keeps a part of that slot, and leaves the rest to one heavier row, its alias.
    """

    def __init__(self, weights: np.ndarray) -> None:
        if not weights.sum() > 0:
            raise LearnerError("There is no training row with a weight above 0 to draw a sample from. Give it some.")
        count = len(weights)
        widths = count * (weights / np.cumsum(weights)[-1])
        light, heavy = np.flatnonzero(widths < 1), np.flatnonzero(widths >= 1)[::-1]
        aliases, kept = [0] * count, widths.tolist()
        # A heavy row that has filled others' slots until it is light itself is next in the queue.
        queue, donor = [*light.tolist(), *heavy.tolist()], len(light)
        for row in queue[:-1] if len(light) else ():
            if donor == count:
                break
            alias = aliases[row] = queue[donor]
            kept[alias] += kept[row] - 1
            donor += kept[alias] < 1
        self.aliases, self.limits = np.array(aliases), np.array(kept) + np.arange(count)

    def draw(self, random: JavaRandom, count: int) -> np.ndarray:
        points = len(self.limits) * random.reals(count)
        slots = points.astype(np.intp)
        return np.where(points < self.limits[slots], slots, self.aliases[slots])


def reseeded(base: Algorithm, settings: Settings, random: JavaRandom) -> Settings:
    """A member that takes a seed gets the next one from its ensemble, whatever its own options say."""
    option = next((option for option in base.options if (option.flag, option.name) == ("-S", "seed")), None)
    if option is None or "seed" not in settings:
        return settings
    seed = random.any_integer()
    return settings | {"seed": seed} if seed >= option.least else settings
