"""Runs of WEKA's own learner that lead towards the port's predictions, one change at a time."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from wekabridge.algorithms.registry import algorithm_named
from wekabridge.crosschecks import wording
from wekabridge.crosschecks.precision import blurred_columns, uses_32_bits
from wekabridge.crosschecks.wording import Change
from wekabridge.data.dataset import Dataset
from wekabridge.errors import LearnerError
from wekabridge.estimators.pipeline_stages import stages, taken_apart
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
_PRECISION_PATH = (-1,)


def weka_experiments(
    problem: Problem, reference: WekaLearner, port: Any, like: Predictions, limits: Limits, progress: Progress
) -> Iterator[Experiment]:
    """WEKA's learner on the data after each of an estimator's steps, then in 32 bits and unpruned if that is so."""
    steps, last = taken_apart(port)
    unpruned = _without_pruning(reference) if _is_unpruned(last) else None
    is_rounded = uses_32_bits(last)
    changes: dict[tuple[int, ...], Change] = {}
    answers: dict[tuple[int, ...], list[np.ndarray | None]] = {}
    for position, split in enumerate(problem.splits if steps or unpruned or is_rounded else ()):
        progress("WEKA on the port's data", position / len(problem.splits))
        for path, change, distributions in _one_split(problem, split, reference, steps, is_rounded, unpruned, limits):
            answers.setdefault(path, []).append(distributions)
            if change:
                changes.setdefault(path, change)
    skipped: list[Change] = []
    for path, parts in answers.items():
        found = [part for part in parts if part is not None]
        if path in changes and len(found) < len(problem.splits):
            skipped.append(changes[path])  # WEKA's learner refuses this data, so its effect shows in the next step
        elif path in changes:
            answer = FoldPrediction.of(0, np.concatenate(found), like.task)
            change = replace(changes[path], what="; ".join(c.what for c in [*skipped, changes[path]]))
            yield change, replace(like, predicted=answer.predicted, probabilities=answer.probabilities)
            skipped = []


def _one_split(
    problem: Problem,
    split: Split,
    reference: WekaLearner,
    steps: list[Any],
    is_rounded: bool,
    unpruned: WekaLearner | None,
    limits: Limits,
) -> Iterator[tuple[tuple[int, ...], Change | None, np.ndarray | None]]:
    data = problem.data
    train = split.train[data.y.notna().to_numpy()[split.train]] if steps else split.train
    rows = data.take(np.append(train, split.test))

    def run(learner: WekaLearner, view: pd.DataFrame) -> np.ndarray | None:
        own = (Split(0, 0, *np.split(np.arange(len(rows)), [len(rows) - len(split.test)])),)
        frame = view.rename(columns={rows.class_name: f"{rows.class_name}_"}).copy()
        frame.insert(
            rows.class_index if view.shape[1] == data.frame.shape[1] - 1 else view.shape[1], rows.class_name, rows.y
        )
        try:
            (answer,) = learner.run(Job(replace(rows, frame=frame), own, None, 1, limits.timeout))
        except LearnerError:
            return None
        return answer.predicted[:, None] if data.task == "regression" else answer.probabilities

    before, y, distributions = rows.X, data.y.iloc[train], None
    for stage in stages(steps, data.X.iloc[train], data.X.iloc[split.test], y):
        change = None
        if stage.y is not y:
            change, y = wording.resampling_change(stage.step), stage.y
            rows = _with_classes(rows, pd.concat([y, data.y.iloc[split.test]], ignore_index=True))
        elif not stage.view.equals(before):
            change = wording.preparation_change(stage.step, before, stage.view)
        distributions = run(reference, stage.view) if change or distributions is None else distributions
        yield stage.path, change, distributions
        before = stage.view
    if is_rounded:
        blurred = blurred_columns(before)
        before = before.copy()
        for name, values in blurred.items():
            before[name] = values
        distributions = run(reference, before) if blurred or distributions is None else distributions
        yield _PRECISION_PATH, wording.precision_change(list(blurred)) if blurred else None, distributions
    if unpruned:
        yield (), wording.pruning_change(reference.scheme.short_name), run(unpruned, before)


def _with_classes(rows: Dataset, y: pd.Series) -> Dataset:
    """A stand-in for resampled rows, with their number and classes. The caller fills in the other columns."""
    return replace(rows.take(np.zeros(len(y), dtype=int)).with_column(rows.class_name, y), weights=np.ones(len(y)))


def _without_pruning(reference: WekaLearner) -> WekaLearner | None:
    scheme = reference.scheme
    algorithm, options = algorithm_named(scheme.class_name), list(scheme.options)
    if algorithm is None or algorithm.unpruned is None or algorithm.unpruned in options:
        return None
    for option, values in algorithm.pruning_options.items():
        if option in options:
            del options[options.index(option) : options.index(option) + 1 + values]
    return WekaLearner(
        reference.name, join_options([scheme.class_name, algorithm.unpruned, *options]), reference.release
    )


def _is_unpruned(learner: Any) -> bool:
    if isinstance(learner, TreeClassifier):
        return learner.settings().get("unpruned", False) or not learner.settings().get("use_prune", True)
    settings = learner.get_params() if hasattr(learner, "get_params") else {}
    if "ccp_alpha" in settings:
        return not any(
            settings.get(name) for name in ("ccp_alpha", "max_depth", "max_leaf_nodes", "min_impurity_decrease")
        )
    options = settings.get("options") or ""
    words = split_options(f"{settings.get('name', '')} {options}") if isinstance(options, str) else options
    return bool(settings.get("unpruned")) or "-U" in words


def unswapped(reference: Predictions, port: Predictions) -> Experiment | None:
    """If another order of the port's classes is clearly nearer to the reference, the port in that order."""
    size = len(port.labels)
    both = (reference.predicted >= 0) & (port.predicted >= 0)
    agreeing = np.bincount(port.predicted[both] * size + reference.predicted[both], minlength=size**2).reshape(
        size, size
    )
    meant = _better_order(agreeing.sum(axis=1, keepdims=True) - agreeing)
    if meant is not None:
        predicted = np.append(meant, -1)[port.predicted]
        is_better = (predicted == port.actual).sum() > (port.predicted == port.actual).sum()
        meant, port = (meant, replace(port, predicted=predicted)) if is_better else (None, port)
    columns = None
    if reference.probabilities is not None and port.probabilities is not None:
        distances = [np.abs(reference.probabilities - column[:, None]).sum(axis=0) for column in port.probabilities.T]
        if (columns := _better_order(np.array(distances))) is not None:
            port = replace(port, probabilities=port.probabilities[:, np.argsort(columns)])  # type: ignore[index]
    order = columns if meant is None else meant
    if order is None:
        return None
    moves = {port.labels[given]: port.labels[to] for given, to in enumerate(order) if given != to}
    return wording.permutation_change(moves, meant is not None), port


def _better_order(distances: np.ndarray) -> np.ndarray | None:
    rows, columns = linear_sum_assignment(distances + 1e-6 * (1 - np.eye(len(distances))))
    own = np.trace(distances)
    return columns if own >= 5 and distances[rows, columns].sum() < _CLEARLY_NEARER * own else None
