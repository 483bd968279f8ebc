"""`Pair`: a reference and its port, and how to run them."""

import math
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Any

import numpy as np

from wekabridge.crosschecks.reference import native_estimator
from wekabridge.crosschecks.seed_variance import OTHER_SEEDS, rows_apart
from wekabridge.errors import LearnerError, UsageError
from wekabridge.estimators.weka import WekaClassifier, WekaRegressor
from wekabridge.evaluation.measures import Measure
from wekabridge.evaluation.predictions import Predictions, agreement
from wekabridge.experiment.fitted_trees import fitted_tree
from wekabridge.experiment.predicting import Limits, Progress, part_of, predict
from wekabridge.experiment.problem import Problem
from wekabridge.learners.base import Learner
from wekabridge.learners.estimator import EstimatorLearner
from wekabridge.learners.listed import ListedLearner
from wekabridge.learners.native import NativeLearner
from wekabridge.learners.weka import WekaLearner
from wekabridge.models.trees.first_difference import TreeDifference, first_difference
from wekabridge.utils.options import join_options

ROUNDING_ERROR = 1e-9
_SEEDS = 10


class Phase(IntEnum):
    """The parts of a crosscheck. Each has an equal share of the progress."""

    REFERENCE = 0
    PORT = 1
    TRIALS = 2
    WEKA_EXPERIMENTS = 3
    SCORING = 4
    OTHER_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Pair:
    problem: Problem
    reference: Learner
    port: Learner
    measure: Measure
    limits: Limits
    progress: Progress
    are_folds_certain: bool = True
    """False for a listing that may have been run with another seed."""
    unfiltered: Problem | None = None
    """The same rows and splits before WEKA's filters, for a port that does their work itself."""

    @property
    def port_problem(self) -> Problem:
        return self.unfiltered or self.problem

    def progress_in(self, phase: Phase) -> Progress:
        return part_of(self.progress, phase, len(Phase))

    def predict(self, learner: Learner, phase: Phase, problem: Problem | None = None) -> Predictions:
        try:
            return predict(problem or self.problem, learner, self.limits, self.progress_in(phase))
        except LearnerError as error:
            raise LearnerError(f"{learner.name} failed. {error}") from None

    def value(self, run: Predictions) -> float:
        return self.measure(run, self.problem.cost)

    def differ(self, first: Predictions, second: Predictions) -> bool:
        """Return whether any prediction differs, or any probability by more than a listing's rounding."""
        tolerance = 0.0
        if isinstance(self.reference, ListedLearner):
            tolerance = 0.5 * 10**-self.reference.listing.decimals
        return agreement(first, second) < 1 or probability_difference(first, second) > tolerance + ROUNDING_ERROR

    def reference_with_other_seeds(self, reference_run: Predictions) -> list[Predictions]:
        """Return the given run, and then the same on the same folds with other seeds, if they change anything."""
        runs = [reference_run]
        if not isinstance(self.reference, WekaLearner):
            return runs
        for learner in filter(None, map(self.reference.reseeded, OTHER_SEEDS)):
            try:
                run = self.predict(learner, Phase.TRIALS)
            except LearnerError:
                break
            if len(runs) == 1 and not rows_apart(reference_run, run):
                break
            runs.append(run)
        return runs

    def tree_difference(self) -> TreeDifference | None:
        """Return where the two trees, grown on all training rows, first differ. None if they cannot be compared."""
        if self.problem.data.task != "classification" or self.unfiltered:
            return None
        data, timeout = self.problem.train, self.limits.timeout
        try:
            reference = fitted_tree(self.reference, data, data.take(slice(1)), timeout)
            port = fitted_tree(self.port, data, data.take(slice(1)), timeout)
        except (UsageError, LearnerError):  # one of them is no tree
            return None
        if len(reference.train.weights) != len(port.train.weights):
            return None
        return first_difference(reference.tree, port.tree, reference.train.dense(), port.train.dense())

    def seed_values(self) -> list[float]:
        """Return WEKA's measure on the splits of each of ten seeds, or nothing if no seed decides the splits."""
        if not (isinstance(self.reference, WekaLearner) and self.problem.resampling.is_random):
            return []
        problem = self.problem.resampled(replace(self.problem.resampling, seed=1, repeats=_SEEDS))
        run = self.predict(self.reference, Phase.OTHER_FOLDS, problem)
        return [self.measure(run.take(run.repeat == repeat), problem.cost) for repeat in range(_SEEDS)]


def probability_difference(first: Predictions, second: Predictions) -> float:
    """Return the largest difference between two probabilities, or NaN if either run has none."""
    if first.probabilities is None or second.probabilities is None:
        return math.nan
    return float(np.abs(first.probabilities - second.probabilities).max())


def prediction_difference(first: Predictions, second: Predictions) -> float:
    """Return the largest difference between two predicted numbers, or NaN for classes."""
    if first.task != "regression":
        return math.nan
    return float(np.fmax.reduce(np.abs(first.predicted - second.predicted)))


def port_as_estimator(port: Learner, problem: Problem) -> Any:
    """Return the port as an estimator that can be edited, or None for a listing or a learner from the user's jars."""
    task = problem.data.task
    if isinstance(port, WekaLearner):
        if port.release.own:
            return None
        estimator_class = WekaRegressor if task == "regression" else WekaClassifier
        jar = None if port.release.is_default else str(port.release.jars[0])
        return estimator_class(port.text.partition(" ")[0], join_options(port.scheme.options), jar)
    if isinstance(port, NativeLearner):
        return native_estimator(port.algorithm.name, port.options, task)
    if isinstance(port, EstimatorLearner):
        return port.make_for(problem.data.header)
    return None
