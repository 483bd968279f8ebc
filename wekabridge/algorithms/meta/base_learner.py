"""How a learner that wraps one other hands it the rows."""

from dataclasses import replace

import numpy as np

from wekabridge.algorithms.meta.members import Urn
from wekabridge.algorithms.tallies import with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.errors import LearnerError
from wekabridge.evaluation.java_random import JavaRandom


def has_even_weights(data: Encoded) -> bool:
    return bool((data.weights == data.weights[:1]).all())


def of_known_class(data: Encoded) -> Encoded:
    data = with_known_class(data)
    if not len(data.weights):
        raise LearnerError("There is no training row of known class. Give it some.")
    return data


def sample_of(data: Encoded, random: JavaRandom) -> Encoded:
    """As many rows again, drawn by their weights, for a learner that takes none."""
    count = len(data.weights)
    return replace(data.take(Urn(data.weights).draw(random, count)), weights=np.ones(count))


def random_of(data: Encoded, seed: int) -> JavaRandom:
    """The generator that WEKA seeds from the text of one row. A text is written there as a label would be."""
    from wekabridge.algorithms.kernels.row_seed import seeded_state

    attributes = (replace(a, labels=tuple(data.pools.get(at, a.labels))) for at, a in enumerate(data.attributes))
    random = JavaRandom(seed)
    random.state = seeded_state(replace(data, attributes=tuple(attributes)), np.arange(len(data.weights)), seed)
    return random
