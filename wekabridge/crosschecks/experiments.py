"""Runs of WEKA's own learner that lead towards the port's predictions, one change at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment
from sklearn import ensemble
from sklearn.tree import BaseDecisionTree

from wekabridge.algorithms.equivalents.binned import BayesTree, BinnedTree
from wekabridge.algorithms.registry import algorithm_named
from wekabridge.crosschecks.causes import (
    Change,
    permutation_change,
    precision_change,
    preparation_change,
    pruning_change,
    resampling_change,
)
from wekabridge.data.dataset import Dataset
from wekabridge.errors import LearnerError
from wekabridge.estimators.pipelines import parameters_of, stages, transformers_and_learner
from wekabridge.estimators.trees import TreeClassifier
from wekabridge.evaluation.predictions import Predictions
from wekabridge.evaluation.splits import Split
from wekabridge.experiment.predicting import Limits, Progress
from wekabridge.experiment.problem import Problem
from wekabridge.learners.base import FoldPrediction, Job
from wekabridge.learners.weka import WekaLearner
from wekabridge.utils.options import join_options, split_options

Experiment = tuple[Change, Predictions]

_CLEARLY_NEARER = 0.6
"""Another order of the classes counts if it leaves less than this share of the distance."""
_SMALLEST_DISTANCE = 5
"""In rows. A smaller distance says nothing about the order of the classes."""

_StagePath = tuple[int, ...]
"""Names an experiment in every fold: the path of a pipeline's `Stage`, or one of the two below."""
_PRECISION_PATH = (-1,)
_PRUNING_PATH = ()

_MADE_OF_TREES = (
    BaseDecisionTree,
    ensemble.RandomForestClassifier,
    ensemble.ExtraTreesClassifier,
    ensemble.GradientBoostingClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesRegressor,
    ensemble.GradientBoostingRegressor,
    BayesTree,
    BinnedTree,
)
_TREES_BY_DEFAULT = (
    ensemble.AdaBoostClassifier,
    ensemble.BaggingClassifier,
    ensemble.AdaBoostRegressor,
    ensemble.BaggingRegressor,
)


def weka_experiments(
    problem: Problem, reference: WekaLearner, port: Any, template: Predictions, limits: Limits, progress: Progress
) -> Iterator[Experiment]:
    """Yield WEKA's predictions on the data after each of the port's steps, then in 32 bits, and then unpruned.

    The last two are run only if the port's learner is so. `template` gives the rows and their true classes.
    """
    steps, learner = transformers_and_learner(port)
    unpruned = _without_pruning(reference) if _is_unpruned(learner) else None
    is_rounded = uses_32_bits(learner)
    if not (steps or unpruned or is_rounded):
        return
    changes: dict[_StagePath, Change] = {}
    answers: dict[_StagePath, list[np.ndarray | None]] = {}
    for position, split in enumerate(problem.splits):
        progress("WEKA on the port's data", position / len(problem.splits))
        for path, change, distributions in _one_split(problem, split, reference, steps, is_rounded, unpruned, limits):
            answers.setdefault(path, []).append(distributions)
            if change:
                changes.setdefault(path, change)
    pending: list[Change] = []
    for path, by_split in answers.items():
        if path not in changes:
            continue
        pending.append(changes[path])
        answered = [distributions for distributions in by_split if distributions is not None]
        if len(answered) < len(problem.splits):
            continue  # WEKA's learner refuses this data, so the change shows in the next experiment
        answer = FoldPrediction.of(0, np.concatenate(answered), template.task)
        change = replace(changes[path], what="; ".join(change.what for change in pending))
        yield change, replace(template, predicted=answer.predicted, probabilities=answer.probabilities)
        pending = []


def _one_split(
    problem: Problem,
    split: Split,
    reference: WekaLearner,
    steps: list[Any],
    is_rounded: bool,
    unpruned: WekaLearner | None,
    limits: Limits,
) -> Iterator[tuple[_StagePath, Change | None, np.ndarray | None]]:
    """Yield each experiment's path, what it changes on this split if anything, and WEKA's answers if it gave any."""
    data, train = problem.data, split.train
    if steps:  # scikit-learn's transformers take no rows of unknown class
        train = train[data.y.notna().to_numpy()[train]]
    rows = data.take(np.append(train, split.test))

    def run(learner: WekaLearner, view: pd.DataFrame) -> np.ndarray | None:
        return _weka_answers(learner, _with_predictors(rows, view), len(split.test), limits.timeout)

    view, y, distributions = rows.X, data.y.iloc[train], None
    for stage in stages(steps, data.X.iloc[train], data.X.iloc[split.test], y):
        change = None
        if stage.y is not y:
            change, y = resampling_change(stage.step), stage.y
            rows = _with_classes(rows, pd.concat([y, data.y.iloc[split.test]], ignore_index=True))
        elif not stage.view.equals(view):
            change = preparation_change(stage.step, view, stage.view)
        view = stage.view
        if change or distributions is None:
            distributions = run(reference, view)
        yield stage.path, change, distributions
    if is_rounded:
        rounded = columns_with_lost_precision(view)
        view = view.copy()
        for name, values in rounded.items():
            view[name] = values
        change = precision_change(list(rounded)) if rounded else None
        if change or distributions is None:
            distributions = run(reference, view)
        yield _PRECISION_PATH, change, distributions
    if unpruned:
        yield _PRUNING_PATH, pruning_change(reference.scheme.short_name), run(unpruned, view)


def _weka_answers(learner: WekaLearner, rows: Dataset, test_size: int, timeout: float | None) -> np.ndarray | None:
    """Train on the first rows, and return the distributions for the last `test_size`. None if the learner fails."""
    train, test = np.split(np.arange(len(rows)), [len(rows) - test_size])
    try:
        (answer,) = learner.run(Job(rows, (Split(0, 0, train, test),), timeout=timeout))
    except LearnerError:
        return None
    return answer.predicted[:, None] if rows.task == "regression" else answer.probabilities


def _with_predictors(rows: Dataset, predictors: pd.DataFrame) -> Dataset:
    """Return the rows with other predictors. The class keeps its place if they are as many, and else comes last."""
    frame = predictors.rename(columns={rows.class_name: f"{rows.class_name}_"}).copy()
    width = predictors.shape[1]
    frame.insert(rows.class_index if width == rows.frame.shape[1] - 1 else width, rows.class_name, rows.y)
    return replace(rows, frame=frame)


def _with_classes(rows: Dataset, y: pd.Series) -> Dataset:
    """Return a placeholder for resampled rows, with their number and classes. The caller fills in the predictors."""
    return replace(rows.take(np.zeros(len(y), dtype=int)).with_column(rows.class_name, y), weights=np.ones(len(y)))


def _without_pruning(reference: WekaLearner) -> WekaLearner | None:
    """Return WEKA's learner with its pruning turned off, or None if it does not prune."""
    scheme = reference.scheme
    algorithm, options = algorithm_named(scheme.class_name), list(scheme.options)
    if algorithm is None or algorithm.unpruned is None or algorithm.unpruned in options:
        return None
    for option, value_count in algorithm.pruning_options.items():
        if option in options:
            start = options.index(option)
            del options[start : start + 1 + value_count]
    return WekaLearner(
        reference.name, join_options([scheme.class_name, algorithm.unpruned, *options]), reference.release
    )


def _is_unpruned(learner: Any) -> bool:
    if isinstance(learner, TreeClassifier):
        return learner.settings().get("unpruned", False) or not learner.settings().get("use_prune", True)
    settings = parameters_of(learner, deep=True)
    if "ccp_alpha" in settings:
        return not any(
            settings.get(name) for name in ("ccp_alpha", "max_depth", "max_leaf_nodes", "min_impurity_decrease")
        )
    options = settings.get("options") or ""
    words = split_options(f"{settings.get('name', '')} {options}") if isinstance(options, str) else options
    return bool(settings.get("unpruned")) or "-U" in words


def with_classes_unswapped(reference: Predictions, port: Predictions) -> Experiment | None:
    """Return the port's run with its classes in another order, if that is clearly nearer to the reference.

    Its labels and its columns of probabilities may each be swapped without the other.
    """
    label_order = _label_order(reference, port)
    if label_order is not None:
        port = replace(port, predicted=_relabelled(port.predicted, label_order))
    column_order = None
    if reference.probabilities is not None and port.probabilities is not None:
        distances = [np.abs(reference.probabilities - column[:, None]).sum(axis=0) for column in port.probabilities.T]
        column_order = _better_order(np.array(distances))
        if column_order is not None:
            port = replace(port, probabilities=port.probabilities[:, np.argsort(column_order)])
    order = column_order if label_order is None else label_order
    if order is None:
        return None
    moves = {port.labels[given]: port.labels[meant] for given, meant in enumerate(order) if given != meant}
    return permutation_change(moves, in_labels=label_order is not None), port


def _label_order(reference: Predictions, port: Predictions) -> np.ndarray | None:
    """Return the class that the port means by each of its labels, if that agrees better and is more accurate too."""
    size = len(port.labels)
    both = (reference.predicted >= 0) & (port.predicted >= 0)
    cells = port.predicted[both] * size + reference.predicted[both]
    confusion = np.bincount(cells, minlength=size**2).reshape(size, size)
    order = _better_order(confusion.sum(axis=1, keepdims=True) - confusion)
    if order is None:
        return None
    is_more_accurate = (_relabelled(port.predicted, order) == port.actual).sum() > (port.predicted == port.actual).sum()
    return order if is_more_accurate else None


def _relabelled(predicted: np.ndarray, order: np.ndarray) -> np.ndarray:
    return np.append(order, -1)[predicted]  # -1, for an unclassified row, stays -1


def _better_order(distances: np.ndarray) -> np.ndarray | None:
    """Return the column that best matches each row of `distances`, or None if the diagonal does nearly as well."""
    rows, columns = linear_sum_assignment(distances + 1e-6 * (1 - np.eye(len(distances))))  # ties keep their place
    as_given = np.trace(distances)
    if as_given >= _SMALLEST_DISTANCE and distances[rows, columns].sum() < _CLEARLY_NEARER * as_given:
        return columns
    return None


def uses_32_bits(learner: Any) -> bool:
    """Return whether this estimator is one of scikit-learn's trees, or holds one."""
    parts = [learner, *parameters_of(learner, deep=True).values()]
    return any(
        isinstance(part, _MADE_OF_TREES) or (isinstance(part, _TREES_BY_DEFAULT) and part.estimator is None)
        for part in parts
    )


def columns_with_lost_precision(view: pd.DataFrame) -> dict[str, np.ndarray]:
    """Return the columns in which different numbers become equal in 32 bits, with the values that they then have."""
    lossy = {}
    for name, column in view.items():
        if pd.api.types.is_numeric_dtype(column.dtype):
            exact = column.to_numpy(dtype=float, na_value=np.nan)
            with np.errstate(over="ignore"):
                rounded = exact.astype(np.float32).astype(float)
            if len(np.unique(rounded)) < len(np.unique(exact)):
                lossy[name] = rounded
    return lossy
