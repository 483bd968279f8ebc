"""RandomForest: bagging of random trees."""

from dataclasses import replace
from typing import Any

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting
from wekabridge.algorithms.meta import bagging
from wekabridge.algorithms.meta.base_learner import Urn
from wekabridge.algorithms.settings import Option, Settings
from wekabridge.algorithms.trees import random_tree
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.model import Model

OPTIONS = (
    Option("-P", "bag_size_percent", 100),
    Option("-I", "num_iterations", 100),
    Option("-K", "num_features", 0),
    Option("-M", "min_num", 1.0),
    Option("-V", "min_variance_prop", 0.001),
    Option("-S", "seed", 1),
    Option("-depth", "max_depth", 0),
)


def fit(
    data: Encoded, *, bag_size_percent: int, num_iterations: int, num_features: int, seed: int, **tree_settings: Any
) -> Model:
    """Grow the forest. A row that a bag holds several times is one row with that weight."""
    from wekabridge.algorithms.kernels.sampling import weighted_bag
    from wekabridge.algorithms.kernels.table import small_table_of

    unweighted, seeds, trees = replace(data, weights=np.ones(len(data.weights))), JavaRandom(seed), []
    table = small_table_of(unweighted)
    urn, size = Urn(data.weights), bagging.bag_size(data, bag_size_percent)
    grown = random_tree.grower(unweighted, table, size, k_value=num_features, **tree_settings)
    for random in bagging.bag_generators(num_iterations, seed):
        rows, weights = weighted_bag(urn.limits, urn.aliases, table.classes, random.state, size)
        trees.append(grown(rows, weights, seeds.any_integer()))
    return Ensemble(data.header, tuple(trees))


def read(saved: JavaObject, header: Header) -> Model:
    """Read a saved forest. Before WEKA 3.8 it holds its bagger, and from then on it is one."""
    return bagging.read(saved.get("m_bagger", saved), header)


def equivalent(settings: Settings, header: Header) -> Equivalent:
    trees, percent = settings["num_iterations"], settings["bag_size_percent"]
    chosen = [
        Setting("n_estimators", trees, f"-I {trees}"),
        *steps.random_tree_settings(header, settings["num_features"], settings["min_num"], settings["max_depth"]),
        steps.seed_setting(settings["seed"]),
    ]
    if percent != 100:
        chosen.append(Setting("max_samples", percent / 100, f"-P {percent}"))
    learner = PipelineStep(
        "learner", steps.for_task(header, "sklearn.ensemble.RandomForest"), "RandomForest", tuple(chosen)
    )
    differences = steps.OTHER_RANDOM_NUMBERS, *steps.tree_differences(header)
    return Equivalent((steps.TREE_INDICATORS, learner), differences, is_random=True)


ALGORITHM = Algorithm(
    "weka.classifiers.trees.RandomForest",
    "Forest of random trees",
    BOTH,
    options=OPTIONS,
    check=bagging.check_sizes,
    fit=fit,
    read=read,
    equivalent=equivalent,
    reference="Breiman, L. (2001). Random forests. Machine Learning, 45(1), 5-32.",
    slowness=2,
)
