"""Bagging: the mean of models on bootstrap samples."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import BOTH, Algorithm, NotModelled
from wekabridge.algorithms.equivalent_of import inner_equivalent
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting
from wekabridge.algorithms.meta.base_learner import Urn, check_as_base_learner, reseeded
from wekabridge.algorithms.registry import model_of, native_learner_of
from wekabridge.algorithms.releases import is_from_3_6
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, require
from wekabridge.algorithms.tallies import check_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import DataError
from wekabridge.evaluation.java_random import JavaRandom, java_int
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.ensemble import Ensemble
from wekabridge.models.model import Model

OPTIONS = (
    Option("-P", "bag_size_percent", 100),
    Option("-S", "seed", 1),
    Option("-I", "num_iterations", 10),
    Option("-W", "classifier", SchemeSpec("REPTree"), is_last=True),
)


def check_sizes(settings: Settings) -> None:
    require(settings["num_iterations"] >= 1, "The number of members (-I) must be at least 1")
    require(0 < settings["bag_size_percent"] <= 100, "The size of a bag (-P) must be from 1 to 100 percent")


def bag_size(data: Encoded, percent: int) -> int:
    """Return the number of rows in a bag. Rows of unknown class count, and are drawn too."""
    return int(len(data.weights) * (percent / 100))


def bag_generators(count: int, seed: int) -> Iterator[JavaRandom]:
    return (JavaRandom(java_int(seed + member)) for member in range(count))


def fit(data: Encoded, *, bag_size_percent: int, seed: int, num_iterations: int, classifier: SchemeSpec) -> Model:
    base, settings = native_learner_of(classifier)
    check_as_base_learner(classifier, data)
    check_known_class(data)
    unweighted, seeds = replace(data, weights=np.ones(len(data.weights))), JavaRandom(seed)
    urn, size = Urn(data.weights), bag_size(data, bag_size_percent)
    samples = (unweighted.take(urn.draw(random, size)) for random in bag_generators(num_iterations, seed))
    return Ensemble(data.header, tuple(base.train(sample, reseeded(base, settings, seeds)) for sample in samples))


def read(saved: JavaObject, header: Header) -> Model:
    try:
        members = tuple(model_of(member, header) for member in saved.m_Classifiers)
        return Ensemble(header, members, needed=len(members) if is_from_3_6(saved) else 0)
    except DataError:
        if saved.get("m_numExecutionSlots", 1) == 1:
            raise
        # On several threads, WEKA passes over a member's failure and saves what there is of it.
        raise NotModelled(f"A {saved.short_name} with a member that is only half trained runs only in Java.") from None


def equivalent(settings: Settings, header: Header) -> Equivalent:
    base, members, percent = settings["classifier"], settings["num_iterations"], settings["bag_size_percent"]
    member = inner_equivalent(base, header)
    preparation = member.steps[:-1]
    has_labels = any(attribute.kind == "nominal" for attribute in header.predictors)
    if has_labels and not any(step.role == "indicators" for step in preparation):  # the bagger passes on only numbers
        steps.no_counterpart("Bagging", f"With nominal attributes, the base learner {base.short_name} (-W)")
    learner = PipelineStep(
        "learner",
        steps.for_task(header, "sklearn.ensemble.Bagging"),
        "Bagging",
        (
            Setting("estimator", member.learner, f"-W {base.short_name}"),
            Setting("n_estimators", members, f"-I {members}"),
            Setting("max_samples", percent / 100, f"-P {percent}"),
            steps.seed_setting(settings["seed"]),
        ),
    )
    differences = steps.OTHER_RANDOM_NUMBERS, *steps.ensemble_differences(member)
    return Equivalent((*preparation, learner), tuple(dict.fromkeys(differences)), is_random=True)


ALGORITHM = Algorithm(
    "weka.classifiers.meta.Bagging",
    "Mean of models on bootstrap samples",
    BOTH,
    options=OPTIONS,
    check=check_sizes,
    fit=fit,
    read=read,
    equivalent=equivalent,
    reference="Breiman, L. (1996). Bagging predictors. Machine Learning, 24(2), 123-140.",
    slowness=2,
)
