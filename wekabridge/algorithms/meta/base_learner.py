"""How a learner that wraps others hands them their rows: checks, samples and seeds."""

from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.registry import native_learner_of
from wekabridge.algorithms.settings import SchemeSpec, Settings
from wekabridge.data.encoded import Encoded
from wekabridge.errors import LearnerError
from wekabridge.evaluation.java_random import JavaRandom


def check_as_base_learner(classifier: SchemeSpec, data: Encoded, is_behind_filter: bool = False) -> None:
    """Refuse the rows that the learner inside a wrapper would, even those that the wrapper does not hand on.

    Behind a filter, that holds only for their classes.
    """
    base, settings = native_learner_of(classifier)
    base.check_classes(data)
    if not is_behind_filter:
        base.check_rows(data)
    if "classifier" in settings:
        check_as_base_learner(settings["classifier"], data, is_behind_filter or "filter" in settings)


def has_even_weights(data: Encoded) -> bool:
    return bool((data.weights == data.weights[:1]).all())


def sample_of(data: Encoded, random: JavaRandom) -> Encoded:
    """Return as many rows again, drawn by their weights, for a learner that takes none."""
    count = len(data.weights)
    return replace(data.take(Urn(data.weights).draw(random, count)), weights=np.ones(count))


def random_of(data: Encoded, seed: int) -> JavaRandom:
    """Return the generator that WEKA seeds from the text of one row. A text is written there as a label would be."""
    from wekabridge.algorithms.kernels.sampling import seeded_state

    attributes = (replace(a, labels=tuple(data.pools.get(at, a.labels))) for at, a in enumerate(data.attributes))
    random = JavaRandom(seed)
    random.state = seeded_state(replace(data, attributes=tuple(attributes)), np.arange(len(data.weights)), seed)
    return random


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
        for row in queue[:-1]:
            if not len(light) or donor == count:
                break
            alias = aliases[row] = queue[donor]
            kept[alias] += kept[row] - 1
            if kept[alias] < 1:
                donor += 1
        self.aliases, self.limits = np.array(aliases), np.array(kept) + np.arange(count)

    def draw(self, random: JavaRandom, count: int) -> np.ndarray:
        points = len(self.limits) * random.reals(count)
        slots = points.astype(np.intp)
        return np.where(points < self.limits[slots], slots, self.aliases[slots])


def reseeded(base: Algorithm, settings: Settings, random: JavaRandom) -> Settings:
    """Return a member's settings. If it takes a seed, it gets the ensemble's next one, whatever its options say."""
    option = next((option for option in base.options if (option.flag, option.name) == ("-S", "seed")), None)
    if option is None or "seed" not in settings:
        return settings
    seed = random.any_integer()
    return settings | {"seed": seed} if seed >= option.least else settings
