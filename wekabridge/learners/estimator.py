"""Any scikit-learn classifier or regressor as a `Learner`."""

import inspect
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.algorithms.algorithm import Algorithm
from wekabridge.algorithms.equivalent_of import TAKE_MATRICES, equivalent_of
from wekabridge.algorithms.equivalents.description import Equivalent
from wekabridge.data.carried_weights import HEADER_KEY, without_weights
from wekabridge.data.columns import is_sparse, label_text, rows_of
from wekabridge.data.header import Header, Task
from wekabridge.errors import LearnerError, WekabridgeError
from wekabridge.evaluation.predictions import most_probable
from wekabridge.learners.base import FoldPrediction, Job
from wekabridge.learners.in_python import PythonLearner, on_threads
from wekabridge.utils.text import quoted

_HARMLESS = (
    "The least populated class",
    "Found unknown categories",
    "The model leaves",
    "Stochastic Optimizer: Max",
    "`sklearn.utils.parallel.delayed` should be used",
)
"""Warnings about what the runner handles itself, or what WEKA passes over too."""

FoldMaker = Callable[[int], tuple[Any, Any, Any]]
"""Takes the position of a split, and returns a fresh estimator, its training rows and its test rows."""


class EstimatorLearner(PythonLearner):
    """Runs the fresh estimators that `make` returns. As in WEKA, the most probable class is the prediction."""

    asks_for_labels = False
    """Whether the estimator's own `predict` gives the class, as it does for the user's estimators."""
    libraries = ("sklearn.pipeline",)

    def __init__(self, name: str, make: Callable[[], Any], note: str = "") -> None:
        self.name = name
        self.make = make
        self.note = note

    def make_for(self, header: Header) -> Any:
        """Return a fresh estimator for data with this header."""
        return self.make()

    def identity(self) -> dict[str, Any]:
        return {"name": self.name, "scikit-learn": version("scikit-learn"), "wekabridge": version("wekabridge")}

    def work_for(self, job: Job) -> Callable[[], Iterator[FoldPrediction]]:
        return partial(self._run_with, job, self._configuration())

    def _configuration(self) -> dict[str, Any]:
        """Return what `sklearn.set_config` set, for the user's own code. No other thread or process inherits it."""
        from sklearn import get_config

        return get_config() if self.asks_for_labels else {}

    def _run_with(self, job: Job, configuration: dict[str, Any]) -> Iterator[FoldPrediction]:
        from sklearn import config_context

        with config_context(**configuration):
            yield from self.run(job)

    def run_here(self, job: Job) -> Iterator[FoldPrediction]:
        from sklearn import config_context

        make_fold, configuration = self._fold_maker(job), self._configuration()

        def answer(position: int) -> FoldPrediction:
            with config_context(**configuration):
                return self._answer(job, make_fold, position)

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "|".join(_HARMLESS))
            warnings.showwarning = partial(_show_unless_harmless, warnings.showwarning)
            yield from on_threads(answer, job)

    def _fold_maker(self, job: Job) -> FoldMaker:
        predictors, header = job.data.X, job.data.header

        def make_fold(position: int) -> tuple[Any, Any, Any]:
            if job.columns is None:
                X, estimator = predictors, self.make_for(header)
            else:
                X = predictors[job.data.frame.columns[job.columns[position]]]
                X.attrs[HEADER_KEY] = X.attrs[HEADER_KEY] | {"class_index": X.shape[1]}
                estimator = self.make_for(_header_of_selection(header, X))
            split = job.splits[position]
            return estimator, rows_of(X, split.train), rows_of(X, split.test)

        return make_fold

    def _answer(self, job: Job, make_fold: FoldMaker, position: int) -> FoldPrediction:
        data, split = job.data, job.splits[position]
        try:
            estimator, train, test = make_fold(position)
            fit(estimator, train, data.y.iloc[split.train], data.weights[split.train])
            if data.task == "regression":
                return FoldPrediction(position, predicted_numbers(estimator, test), None)
            return FoldPrediction(position, *predicted_classes(estimator, test, data.labels, self.asks_for_labels))
        except WekabridgeError:
            raise
        except Exception as error:
            raise LearnerError(f"{type(error).__name__}: {' '.join(str(error).split())[:400]}") from error


class EquivalentLearner(EstimatorLearner):
    """A `sklearn:` learner. Its pipeline depends on the data's header."""

    def __init__(self, algorithm: Algorithm, options: str) -> None:
        self.algorithm, self.scheme = algorithm, f"{algorithm.name} {options}".strip()
        self.name = f"sklearn:{self.scheme}"

    def description(self, header: Header) -> Equivalent:
        return equivalent_of(self.scheme, header)

    def make_for(self, header: Header) -> Any:
        return self.description(header).estimator()

    def _fold_maker(self, job: Job) -> FoldMaker:
        """Give sparse numbers straight to a pipeline that takes a matrix, which spares it the work on each column."""
        data, types = job.data, job.data.frame.dtypes.drop(job.data.class_name)
        if job.columns is not None or data.sparse_rows is None or not all(map(is_sparse, types)):
            return super()._fold_maker(job)
        description = self.description(data.header)
        if description.steps[1].class_name not in TAKE_MATRICES:
            return super()._fold_maker(job)
        matrix = data.encode().values[:, np.arange(len(types) + 1) != data.class_index]
        matrix.eliminate_zeros()

        def make_fold(position: int) -> tuple[Any, Any, Any]:
            split = job.splits[position]
            without_reading = description.estimator()[1:]
            return without_reading, matrix[split.train], matrix[split.test]

        return make_fold

    def can_do(self, task: Task) -> bool:
        return task in self.algorithm.tasks

    def check(self, job: Job) -> None:
        with suppress(LearnerError):  # data that it cannot take fails this learner alone, when it runs
            self.description(job.data.header)


def _show_unless_harmless(show: Callable[..., None], message: Warning | str, *details: Any, **named: Any) -> None:
    """Show a warning unless it is harmless.

    A filter is not enough: scikit-learn's ensembles reset the filters, and on several threads they may lose them.
    """
    if not str(message).startswith(_HARMLESS):
        show(message, *details, **named)


def _header_of_selection(header: Header, predictors: pd.DataFrame) -> Header:
    by_name = {attribute.name: attribute for attribute in header.predictors}
    return Header(header.relation, (*(by_name[name] for name in predictors), header.target), predictors.shape[1])


def fit(estimator: Any, X: Any, y: pd.Series, weights: np.ndarray) -> Any:
    """Fit an estimator, with row weights if any differ from 1.

    Only wekabridge's own estimators get the rows of unknown class, which WEKA's learners make use of.
    """
    from sklearn import config_context, get_config
    from sklearn.utils.metadata_routing import get_routing_for_object

    is_ours = any(kind.__module__.startswith("wekabridge.estimators.") for kind in type(estimator).__mro__)
    if not is_ours and y.hasnans:
        known = y.notna().to_numpy()
        X, y, weights = X[known], y[known], weights[known]
    if (weights == 1).all():
        return estimator.fit(without_weights(X), without_weights(y))
    is_routing = get_config()["enable_metadata_routing"]
    if is_routing and get_routing_for_object(estimator).consumes("fit", ["sample_weight"]):
        return estimator.fit(X, y, sample_weight=weights)
    with config_context(enable_metadata_routing=False):
        return estimator.fit(X, y, **{_weight_keyword(estimator): weights})


def _weight_keyword(estimator: Any) -> str:
    """Return the keyword by which `fit` passes row weights to the learner at the end of any pipelines."""
    from sklearn.pipeline import Pipeline

    prefix, last = "", estimator
    while isinstance(last, Pipeline):
        for _, step in last.steps[:-1]:
            if hasattr(step, "fit_resample"):
                raise LearnerError(f"The rows have weights, which {type(step).__name__} would lose. Remove either.")
        prefix, last = f"{prefix}{last.steps[-1][0]}__", last.steps[-1][1]
    parameters = inspect.signature(last.fit).parameters.values()
    if not any(
        parameter.name == "sample_weight" or parameter.kind is parameter.VAR_KEYWORD for parameter in parameters
    ):
        raise LearnerError(f"The rows have weights, but {type(last).__name__} takes none. Use a learner that does.")
    return f"{prefix}sample_weight"


def predicted_numbers(estimator: Any, X: Any) -> np.ndarray:
    """Return a fitted regressor's predictions."""
    numbers = np.ravel(np.asarray(estimator.predict(X), dtype=float))
    if len(numbers) != np.shape(X)[0]:
        raise LearnerError(f"It answers {len(numbers)} numbers for {np.shape(X)[0]} rows. Return one for each row.")
    return numbers


def predicted_classes(
    estimator: Any, X: Any, labels: tuple[str, ...], asks_for_labels: bool
) -> tuple[np.ndarray, np.ndarray | None]:
    """Return a fitted estimator's classes, with -1 for an unclassified row, and its probabilities if it has any.

    Both follow the order of `labels`. With `asks_for_labels` the class is that of `predict`, not the most probable.
    """
    is_ours = type(estimator).__module__.startswith("wekabridge.")  # a user's subclass may have its own predict
    if is_ours and getattr(estimator, "labels_", None) == labels:
        declared = estimator.declared_proba(X)
        return most_probable(declared), declared
    if not hasattr(estimator, "predict_proba"):
        return _positions(np.ravel(estimator.predict(X)), labels), None
    probabilities = np.zeros((X.shape[0], len(labels)))
    probabilities[:, _positions(estimator.classes_, labels)] = estimator.predict_proba(X)
    predicted = _positions(np.ravel(estimator.predict(X)), labels) if asks_for_labels else most_probable(probabilities)
    return np.where(probabilities.any(axis=1), predicted, -1), probabilities


def _positions(values: Any, labels: tuple[str, ...]) -> np.ndarray:
    texts = [label_text(value) for value in values]
    positions = pd.Index(labels).get_indexer(texts)
    if (positions < 0).any():
        raise LearnerError(
            f"It answers {quoted(texts[positions.argmin()])}, which is no class. Return the labels of y."
        )
    return positions
