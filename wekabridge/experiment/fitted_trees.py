"""A tree or a rule list from any learner that makes one."""

import math
from dataclasses import dataclass

from wekabridge.algorithms.algorithm import NotModelled
from wekabridge.data.dataset import Dataset
from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.experiment.filters import filter_schemes, filtered
from wekabridge.experiment.problem import Problem
from wekabridge.learners.base import Learner
from wekabridge.learners.estimator import EstimatorLearner
from wekabridge.learners.native import NativeLearner
from wekabridge.learners.weka import WekaLearner
from wekabridge.models.filtered import Filtered
from wekabridge.models.model import Model
from wekabridge.models.transform import transformed
from wekabridge.models.trees.rule_set import RuleSet, has_rules
from wekabridge.models.trees.simplified_rules import measured, simplified
from wekabridge.models.trees.tree import Tree
from wekabridge.utils.options import join_options


@dataclass(frozen=True, eq=False)
class Fitted:
    model: Model
    """A tree or a rule list, perhaps behind filters."""
    train: Encoded
    test: Encoded
    """The rows as the model sees them, after any filters or transformers."""

    @property
    def tree(self) -> Tree:
        assert isinstance(self.model, Tree)
        return self.model


def fitted_tree(learner: Learner, train: Dataset, test: Dataset, timeout: float | None = None) -> Fitted:
    """Train a learner and return its tree. Raise `UsageError` if it grows no single tree."""
    fitted = _fitted(learner, train, test, timeout)
    if not isinstance(fitted.model, Tree):
        raise UsageError(f"{learner.name} grows no single tree. Name a tree, such as weka:J48.")
    return fitted


def _fitted(learner: Learner, train: Dataset, test: Dataset, timeout: float | None) -> Fitted:
    if isinstance(learner, WekaLearner):
        return _weka_tree(learner, train, test, timeout)
    if isinstance(learner, EstimatorLearner):
        from wekabridge.estimators.tree_extraction import estimator_tree

        return Fitted(*estimator_tree(learner, train, test))
    if isinstance(learner, NativeLearner):
        return _native_tree(learner, train, test, timeout)
    return _checked(learner, None, train, test)


def _native_tree(learner: NativeLearner, train: Dataset, test: Dataset, timeout: float | None) -> Fitted:
    fitted = _checked(learner, learner.fit(train, timeout), train, test)
    if learner.algorithm.name != "FilteredClassifier" or not isinstance(fitted.model, Filtered):
        return fitted
    transforms = fitted.model.transforms
    return Fitted(fitted.model.model, transformed(fitted.train, transforms), transformed(fitted.test, transforms))


def grown_rules(problem: Problem, learner: Learner, simplify: bool = False, timeout: float | None = None) -> RuleSet:
    """Train a learner on all training rows, and return its rules."""
    data = problem.train
    fitted = _fitted(learner, data, data.take(slice(1)), timeout)
    rules = fitted.model.to_rules()
    if simplify:
        return simplified(rules, fitted.train)
    lacks_counts = rules.model.labels and rules.rules and math.isnan(rules.rules[0].coverage)
    return measured(rules, fitted.train) if lacks_counts and rules.whole is None else rules


def _checked(learner: Learner, model: Model | None, train: Dataset, test: Dataset) -> Fitted:
    if model is None or not has_rules(model):
        raise UsageError(f"{learner.name} grows no single tree or rule list. Name one, such as weka:J48 or weka:JRip.")
    return Fitted(model, train.encode(), test.encode())


def _weka_tree(learner: WekaLearner, train: Dataset, test: Dataset, timeout: float | None) -> Fitted:
    scheme, release = learner.scheme, learner.runnable.release
    if scheme.short_name == "FilteredClassifier" and {"-F", "-W"} <= set(scheme.options):
        words = [*scheme.options, "--"]
        step, base = (words[words.index(flag) + 1] for flag in ("-F", "-W"))
        train, held_out = filtered(train, test, filter_schemes(step, release))
        inner = WekaLearner(learner.name, f"{base} {join_options(words[words.index('--') + 1 : -1])}", release)
        return _weka_tree(inner, train, held_out or test, timeout)
    try:
        model = learner.fit(train, timeout).without_java()
    except NotModelled:
        model = None
    return _checked(learner, model, train, test)
