"""`Pair`: a reference and its port, and how to run them."""

import math
from dataclasses import dataclass, replace

import numpy as np

from wekabridge.crosschecks.seed_variance import OTHER_SEEDS, rows_apart
from wekabridge.errors import LearnerError, UsageError
from wekabridge.evaluation.measures import Measure
from wekabridge.evaluation.predictions import Predictions, agreement
from wekabridge.experiment.fitted_trees import fitted_tree
from wekabridge.experiment.predicting import Limits, Progress, part_of, predict
from wekabridge.experiment.problem import Problem
from wekabridge.learners.base import Learner
from wekabridge.learners.listed import ListedLearner
from wekabridge.learners.weka import WekaLearner
from wekabridge.models.trees.first_difference import TreeDifference, first_difference

PARTS = 6
"""Of the progress: the reference, the port, the trials, WEKA on the port's data, the scoring, and other folds."""
NOISE = 1e-9
_SEEDS = 10


@dataclass(frozen=True, eq=False)
class Pair:
    problem: Problem
    reference: Learner
    port: Learner
    measure: Measure
    limits: Limits
    progress: Progress
    are_folds_certain: bool = True
    """False for a listing that may have been made with another seed."""
    unfiltered: Problem | None = None
    """The same rows and splits before WEKA's filters, for a port that does their work itself."""

    @property
    def port_problem(self) -> Problem:
        return self.unfiltered or self.problem

    def predict(self, learner: Learner, part: int, problem: Problem | None = None) -> Predictions:
        try:
            return predict(problem or self.problem, learner, self.limits, part_of(self.progress, part, PARTS))
        except LearnerError as error:
            raise LearnerError(f"{learner.name} failed. {error}") from None

    def value(self, made: Predictions) -> float:
        return self.measure(made, self.problem.cost)

    def differ(self, first: Predictions, second: Predictions) -> bool:
        tolerance = 0.5 * 10**-self.reference.listing.decimals if isinstance(self.reference, ListedLearner) else 0
        return agreement(first, second) < 1 or probability_difference(first, second) > tolerance + NOISE

    def reference_with_other_seeds(self, ours: Predictions) -> list[Predictions]:
        """The run `ours`, and then the same on the same folds with other seeds, if they change anything."""
        runs = [ours]
        if not isinstance(self.reference, WekaLearner):
            return runs
        for learner in filter(None, map(self.reference.reseeded, OTHER_SEEDS)):
            try:
                run = self.predict(learner, 2)
            except LearnerError:
                break
            if len(runs) == 1 and not rows_apart(ours, run):
                break
            runs.append(run)
        return runs

    def parting(self) -> TreeDifference | None:
        data, timeout = self.problem.train, self.limits.timeout
        try:
            ours, theirs = (fitted_tree(x, data, data.take(slice(1)), timeout) for x in (self.reference, self.port))
        except (UsageError, LearnerError):  # one of them is no tree
            return None
        if len(ours.train.weights) != len(theirs.train.weights):
            return None
        return first_difference(ours.tree, theirs.tree, ours.train.dense(), theirs.train.dense())

    def seed_values(self) -> list[float]:
        if not (isinstance(self.reference, WekaLearner) and self.problem.resampling.is_random):
            return []
        problem = self.problem.resampled(replace(self.problem.resampling, seed=1, repeats=_SEEDS))
        made = self.predict(self.reference, 5, problem)
        return [self.measure(made.take(made.repeat == repeat), problem.cost) for repeat in range(_SEEDS)]


def probability_difference(first: Predictions, second: Predictions) -> float:
    if first.probabilities is None or second.probabilities is None:
        return math.nan
    return float(np.abs(first.probabilities - second.probabilities).max())
