"""`PortTrials`: runs of a port with changes, each made once, and only so many."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sklearn.svm import SVC, SVR, NuSVC, NuSVR

from wekabridge.crosschecks.edits import edited
from wekabridge.crosschecks.native import native_estimator
from wekabridge.crosschecks.proposal import Proposal
from wekabridge.crosschecks.seed_variance import OTHER_SEEDS, rows_apart
from wekabridge.errors import WekabridgeError
from wekabridge.estimators.weka_classifier import WekaClassifier
from wekabridge.estimators.weka_regressor import WekaRegressor
from wekabridge.evaluation.predictions import Predictions, Task
from wekabridge.experiment.predicting import Limits, Progress, predict
from wekabridge.experiment.problem import Problem
from wekabridge.learners.base import Learner
from wekabridge.learners.estimator import EstimatorLearner
from wekabridge.learners.native import NativeLearner
from wekabridge.learners.user import UserLearner
from wekabridge.learners.weka import WekaLearner
from wekabridge.utils.options import join_options

MOST_TRIALS = 40
_STEPS_PER_ROW = 500
"""A support vector machine on unscaled numbers may take hours. A trial that needs more steps than this is given up."""


def changeable_port(port: Learner, problem: Problem) -> Any:
    """The port as an estimator that can be changed. None for a listing."""
    task: Task = problem.data.task
    if isinstance(port, WekaLearner):
        kind = WekaRegressor if task == "regression" else WekaClassifier
        release = port.release
        if release.own:
            return None
        version = None if release.is_default else release.jars[0]
        name = port.text.partition(" ")[0]
        return kind(name, join_options(port.scheme.options), version and str(version))
    if isinstance(port, NativeLearner):
        return native_estimator(port.algorithm.name, port.options, task)
    return port.make_for(problem.data.header) if isinstance(port, EstimatorLearner) else None


@dataclass(eq=False)
class PortTrials:
    problem: Problem
    model: Any
    limits: Limits
    progress: Progress
    runs: dict[frozenset[Proposal], Predictions | None] = field(default_factory=dict)
    mended: Callable[[Predictions], Predictions] | None = None
    """Takes a known fault, such as swapped classes, out of every run."""

    def changed(self, proposals: Iterable[Proposal]) -> Any:
        return edited(self.model, (edit for proposal in proposals for edit in proposal.edits))

    def run(self, proposals: Sequence[Proposal]) -> Predictions | None:
        """The port with these changes. None if it fails, or if the trials are used up."""
        key = frozenset(proposals)
        if key not in self.runs and len(self.runs) <= MOST_TRIALS:
            self.progress("Trying changes to the port", len(self.runs) / (MOST_TRIALS + 1))
            self.runs[key] = self._attempt(lambda: self.changed(proposals), self.problem)
        return self.runs.get(key)

    def works(self, proposals: Sequence[Proposal]) -> bool:
        """Whether the port runs with these changes, on one split."""
        first = replace(self.problem, splits=self.problem.splits[:1])
        return self._attempt(lambda: self.changed(proposals), first) is not None

    def run_instead(self, model: Any) -> Predictions | None:
        return self._attempt(lambda: model, self.problem)

    def with_other_seeds(self, proposals: Sequence[Proposal], own: Predictions) -> list[Predictions]:
        """The run `own`, and then the same with other seeds if they change anything."""
        model, runs = self.changed(proposals), [own]
        keys = [key for key in getattr(model, "get_params", dict)() if key.split("__")[-1] == "random_state"]
        for seed in OTHER_SEEDS if keys else ():
            run = self.run_instead(model.set_params(**dict.fromkeys(keys, seed)))
            if run is None or (len(runs) == 1 and not rows_apart(own, run)):
                break
            runs.append(run)
        return runs

    def _attempt(self, make: Callable[[], Any], problem: Problem) -> Predictions | None:
        try:
            model = edited(make(), ())
        except (ImportError, ValueError, TypeError, KeyError, AttributeError):  # it does not take the edit
            return None
        most_steps = _STEPS_PER_ROW * max(len(problem.data), 1000)
        if self.limits.timeout is None:
            _limit_steps(model, most_steps)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            warnings.filterwarnings("error", rf"Solver terminated early \(max_iter={most_steps}\)")
            try:
                made = predict(problem, UserLearner("the changed port", model), self.limits)
            except WekabridgeError:
                return None
        return self.mended(made) if self.mended and problem is self.problem else made


def _limit_steps(model: Any, most: int) -> None:
    for part in [model, *getattr(model, "get_params", dict)().values()]:
        if isinstance(part, SVC | SVR | NuSVC | NuSVR) and part.max_iter == -1:
            part.max_iter = most
