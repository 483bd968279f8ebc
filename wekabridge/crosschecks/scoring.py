"""How the port's author scores it: on which folds, and with which average."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wekabridge.errors import UsageError
from wekabridge.evaluation.confusion import macro_average
from wekabridge.evaluation.measures import Evidence, Measure
from wekabridge.evaluation.predictions import Predictions, Task
from wekabridge.evaluation.splits import Split
from wekabridge.experiment.problem import Problem
from wekabridge.learners.user import import_object
from wekabridge.utils.text import join_names, quoted

_AVERAGES = ("pooled", "fold-mean", "weighted", "macro")
_PER_CLASS = {"accuracy": "sensitivity"} | {
    n: n for n in ("sensitivity", "specificity", "precision", "f_measure", "auc")
}


@dataclass(frozen=True)
class Averaging:
    fold_mean: bool = False
    macro: bool = False

    @classmethod
    def parse(cls, text: str, measure: Measure) -> "Averaging":
        words = [word.strip().lower() for word in text.split(",")]
        if unknown := [word for word in words if word not in _AVERAGES]:
            raise UsageError(
                f"`port_average` has no {quoted(unknown[0])}. Use {join_names(_AVERAGES)}, or two with a comma."
            )
        if "macro" in words and measure.name not in _PER_CLASS:
            raise UsageError(
                f"{measure.name} has no macro average. Use `measure` with one of {join_names(_PER_CLASS)}."
            )
        return cls("fold-mean" in words, "macro" in words)

    def value(self, measure: Measure, made: Predictions, cost: np.ndarray | None) -> float:
        parts = made.by_split() if self.fold_mean else [made]
        return float(macro_average(np.array([self._of(measure, part, cost) for part in parts])))

    def _of(self, measure: Measure, made: Predictions, cost: np.ndarray | None) -> float:
        if not self.macro:
            return measure(made, cost)
        values, counts = Evidence.of(made).per_class.get(_PER_CLASS[measure.name]), made.confusion.counts
        if values is None:
            return np.nan
        # As in scikit-learn, the precision of a class that is never predicted is 0.
        is_zeroed = measure.name in ("precision", "f_measure")
        return macro_average(np.nan_to_num(values)[counts.any(axis=0) | counts.any(axis=1)] if is_zeroed else values)


def port_splitter(choice: Any, task: Task) -> Any:
    """A splitter from what `cv=` takes, or from `py:module:name`. A number means what it does in scikit-learn."""
    from sklearn.model_selection import check_cv

    if isinstance(choice, str):
        choice = int(choice) if choice.isdecimal() else import_object(choice)
    try:
        return check_cv(choice() if callable(choice) else choice, np.array([0, 1]), classifier=task == "classification")
    except (TypeError, ValueError):
        raise UsageError("`port_cv` takes a number of folds from 2 up, or py:module:name of a splitter.") from None


def on_other_folds(problem: Problem, splitter: Any) -> Problem:
    data = problem.train
    try:
        splits = tuple(Split(0, fold, *rows) for fold, rows in enumerate(splitter.split(data.X, data.targets)))
    except ValueError as error:
        raise UsageError(f"`port_cv` cannot split this data ({error}).") from None
    return replace(problem, data=data, splits=splits, test_rows=0)
