"""How a learner that wraps one other hands it the rows."""

from dataclasses import replace

import numpy as np

from wekabridge.algorithms.meta.members import Urn
from wekabridge.algorithms.registry import native_learner_of
from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.data.encoded import Encoded
from wekabridge.evaluation.java_random import JavaRandom


def check_as_base_learner(classifier: SchemeSpec, data: Encoded, is_behind_filter: bool = False) -> None:
    """A wrapper refuses the rows that the learner inside it would, even those that it does not hand on.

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
