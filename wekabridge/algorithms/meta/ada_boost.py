"""AdaBoostM1: Freund and Schapire's boosting."""

import math
from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.equivalent_of import inner_equivalent
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Equivalent, PipelineStep, Setting, bundled
from wekabridge.algorithms.inner_schemes import fitted_fallback
from wekabridge.algorithms.meta.base_learner import check_as_base_learner, reseeded, sample_of
from wekabridge.algorithms.meta.input_mapped_classifier import unwrapped
from wekabridge.algorithms.registry import algorithm_with, model_of, native_learner_of
from wekabridge.algorithms.settings import Option, SchemeSpec, Settings, require
from wekabridge.algorithms.tallies import total, with_known_class
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.evaluation.java_random import JavaRandom
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.ensemble import Ensemble, choices
from wekabridge.models.model import Model
from wekabridge.models.trees.nodes import EPSILON

OPTIONS = (
    Option("-P", "weight_threshold", 100),
    Option("-S", "seed", 1),
    Option("-I", "num_iterations", 10),
    Option("-Q", "use_resampling", False),
    Option("-W", "classifier", SchemeSpec("DecisionStump"), is_last=True),
)

_MOST_SAMPLES = 10
"""A member that makes no error is trained again on another sample, up to this many in all."""


def check(settings: Settings) -> None:
    require(settings["num_iterations"] >= 1, "The number of members (-I) must be at least 1")


def fit(
    data: Encoded,
    *,
    weight_threshold: int,
    seed: int,
    num_iterations: int,
    use_resampling: bool,
    classifier: SchemeSpec,
) -> Model:
    base, settings = native_learner_of(classifier)
    check_as_base_learner(classifier, data)
    data = with_known_class(data)
    if len(data.attributes) == 1:
        return fitted_fallback(data)
    if not data.weights.sum() > 0:
        raise LearnerError("AdaBoostM1 has no training row of known class with a weight above 0. Give it some.")
    resamples, random = use_resampling or not base.capabilities.weights, JavaRandom(seed)
    if resamples:
        data = replace(data, weights=data.weights / total(data.weights))
    only_weights_change = not resamples and weight_threshold >= 100
    refit = base.refitter(data) if only_weights_change and base.refitter else None
    members, votes = [], []
    for _ in range(num_iterations):
        chosen = data if weight_threshold >= 100 else data.take(_heaviest(data.weights, weight_threshold / 100))
        for _ in range(_MOST_SAMPLES if resamples else 1):
            if resamples:
                member = base.train(sample_of(chosen, random), settings)
            elif refit:
                member = refit(chosen)
            else:
                member = base.train(chosen, reseeded(base, settings, random))
            member, error, is_wrong = _tried(member, data, base)
            if error >= EPSILON:
                break
        if error < EPSILON or 0.5 - error < EPSILON:
            break
        odds = (1 - error) / error
        members.append(member)
        votes.append(math.log(odds))
        raised = np.where(is_wrong, data.weights * odds, data.weights)
        data = replace(data, weights=raised * total(data.weights) / total(raised))
    if len(members) < 2:
        return members[0] if members else member
    return _voting(data.header, base, members, np.array(votes))


def _voting(header: Header, base: Algorithm, members: list[Model], weights: np.ndarray) -> Ensemble:
    """Return the ensemble. Each member votes for its own label, which is not always its most probable class."""
    voters = tuple(map(base.labeller, members) if base.labeller else members)
    return Ensemble(header, voters, "votes", weights, margin=base.label_margin)


def _heaviest(weights: np.ndarray, share: float) -> np.ndarray:
    """Return the heaviest rows, in falling order, until they pass this share of all weight, with any ties."""
    from wekabridge.algorithms.kernels.row_order import sort_rows

    rows, rising = np.arange(len(weights), dtype=np.int32), weights.astype(float)
    sort_rows(np.unique(weights, return_inverse=True)[1].astype(np.int32), rows, rising, False)
    falling = rising[::-1]
    may_end = (np.cumsum(falling) > total(weights) * share)[:-1] & (falling[:-1] != falling[1:])
    return rows[::-1][: np.append(may_end, True).argmax() + 1]


def _tried(member: Model, data: Encoded, base: Algorithm) -> tuple[Model, float, np.ndarray]:
    """Return the member after it has seen the training rows, its weighted error, and the rows that gain weight.

    A row that it leaves unclassified is no error, but gains weight.
    """
    truth, answers = data.column(data.class_index), member.distributions(data)
    is_other, is_classified = answers.argmax(axis=1) != truth, answers.any(axis=1)
    error = total(data.weights * (is_other & is_classified)) / total(data.weights)
    later = member.after_predicting(data)
    voter = base.labeller(later) if base.labeller else later
    if voter is not member:
        answers = voter.distributions(data)
    return later, error, (choices(answers, base.label_margin) != truth) | ~answers.any(axis=1)


def read(saved: JavaObject, header: Header) -> Model:
    count = saved.m_NumIterationsPerformed
    if count == 0:
        return model_of(saved.m_ZeroR, header)
    members = [model_of(member, header) for member in saved.m_Classifiers[:count]]
    if count == 1:
        return members[0]
    base = algorithm_with("read", unwrapped(saved.m_Classifiers[0]).class_name)
    return _voting(header, base, members, saved.m_Betas[:count].astype(float))


def equivalent(settings: Settings, header: Header) -> Equivalent:
    base, rounds = settings["classifier"], settings["num_iterations"]
    _ = settings["seed"]  # it acts only under -Q, which is refused
    member = inner_equivalent(base, header)
    learner = PipelineStep(
        "learner",
        bundled("boosting.BoostM1"),
        "AdaBoostM1",
        (
            Setting("estimator", member.learner, f"-W {base.short_name}"),
            Setting("n_estimators", rounds, f"-I {rounds}"),
        ),
        like="sklearn.ensemble.AdaBoostClassifier",
    )
    return Equivalent((*member.steps[:-1], learner), steps.ensemble_differences(member), member.is_random)


ALGORITHM = Algorithm(
    "weka.classifiers.meta.AdaBoostM1",
    "Boosting by weighted votes",
    options=OPTIONS,
    check=check,
    fit=fit,
    read=read,
    equivalent=equivalent,
    reference="Freund, Y. and Schapire, R. E. (1996). Experiments with a new boosting algorithm. Thirteenth "
    "International Conference on Machine Learning, 148-156.",
    slowness=2,
)
