"""The list of measures. One entry here reaches the JSON, the frames, the rankings and the tests of a study."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Literal

import numpy as np

from wekabridge.errors import UsageError
from wekabridge.evaluation import costs, regression
from wekabridge.evaluation.confusion import (
    Confusion,
    accuracy,
    class_rates,
    kappa,
    macro_average,
    ratio,
    weighted_average,
)
from wekabridge.evaluation.curves import class_areas
from wekabridge.evaluation.predictions import Predictions, Task
from wekabridge.utils.text import join_names, quoted, suggestion


@dataclass(frozen=True, eq=False)
class Evidence:
    """What is known about a run, with the intermediate results that several measures share."""

    source: Predictions | Confusion
    predictions: Predictions | None = None
    cost: np.ndarray | None = None

    @classmethod
    def of(cls, source: Predictions | Confusion, cost: np.ndarray | None = None) -> "Evidence":
        return cls(source, source if isinstance(source, Predictions) else None, cost)

    @property
    def numbers(self) -> Predictions | None:
        """The predictions, if they are those of a regression."""
        return self.predictions if self.predictions is not None and self.predictions.task == "regression" else None

    @property
    def task(self) -> Task:
        return "classification" if self.numbers is None else "regression"

    @property
    def confusion(self) -> Confusion:
        return self.source if isinstance(self.source, Confusion) else self.source.confusion

    def total(self) -> float:
        return self.confusion.total if self.numbers is None else regression.total(self.numbers)

    def unclassified(self) -> float:
        return self.confusion.unclassified if self.numbers is None else regression.unpredicted(self.numbers)

    @cached_property
    def per_class(self) -> dict[str, np.ndarray]:
        scored = self.predictions is not None and self.predictions.probabilities is not None
        return class_rates(self.confusion) | (class_areas(self.predictions) if self.predictions and scored else {})

    def mean_error(self, power: int, *, of_priors: bool = False) -> float:
        """Return the mean absolute or squared error. Both sum over classified rows; the priors' divides by all rows."""
        if self.numbers is not None:
            return regression.mean_error(self.numbers, power, of_priors=of_priors)
        if self.predictions is None:
            return math.nan
        totals = self._errors_of_priors if of_priors else self._errors
        return ratio(totals[power - 1], self.confusion.total if of_priors else self.confusion.counts.sum())

    @cached_property
    def _errors(self) -> tuple[float, float]:
        assert self.predictions is not None
        return _summed_errors(self.predictions, self.predictions.probabilities)

    @cached_property
    def _errors_of_priors(self) -> tuple[float, float]:
        assert self.predictions is not None
        return _summed_errors(self.predictions, self.predictions.priors)


def _summed_errors(predictions: Predictions, estimates: np.ndarray | None) -> tuple[float, float]:
    """Return the absolute and the squared error of class probabilities, summed over the classified rows."""
    if estimates is None:
        return math.nan, math.nan
    used = np.flatnonzero((predictions.actual >= 0) & (predictions.predicted >= 0))
    errors, weights = estimates.take(used, axis=0), predictions.weight[used]
    errors[np.arange(len(errors)), predictions.actual[used]] -= 1
    absolute = np.abs(errors, out=errors).mean(axis=1) @ weights
    return absolute, np.square(errors, out=errors).mean(axis=1) @ weights


@dataclass(frozen=True)
class Measure:
    """A pure function of the evidence. It gives NaN where the evidence cannot support it."""

    name: str
    title: str
    direction: int
    """1 if higher is better, -1 if lower is better, 0 for a plain count."""
    function: Callable[[Evidence], float]
    style: Literal["count", "percent", "summary", "table"] = "table"
    """How WEKA prints it: with no trailing zeros, times 100, with four decimals, or with the class table's three."""
    needs_costs: bool = False
    task: Task | None = "classification"
    """None if it measures both."""

    def __call__(self, source: Predictions | Confusion, cost: np.ndarray | None = None) -> float:
        evidence = Evidence.of(source, cost)
        return float(self.function(evidence)) if self.applies_to(evidence.task) else math.nan

    def applies_to(self, task: Task) -> bool:
        return self.task in (None, task)


def _correlation(evidence: Evidence) -> float:
    return math.nan if evidence.numbers is None else regression.correlation(evidence.numbers)


def _weighted(name: str, evidence: Evidence) -> float:
    return weighted_average(evidence.per_class[name], evidence.confusion) if name in evidence.per_class else math.nan


def _macro(name: str, evidence: Evidence) -> float:
    return macro_average(evidence.per_class[name]) if name in evidence.per_class else math.nan


def _relative_error(power: int, evidence: Evidence) -> float:
    return 100 * ratio(evidence.mean_error(power), evidence.mean_error(power, of_priors=True)) ** (1 / power)


def _costed(function: Callable[[Confusion, np.ndarray], float], evidence: Evidence) -> float:
    return math.nan if evidence.cost is None else function(evidence.confusion, evidence.cost)


MEASURES = {
    measure.name: measure
    for measure in (
        Measure("total", "Total", 0, Evidence.total, "count", task=None),
        Measure("correct", "Correct", 1, lambda e: e.confusion.correct, "count"),
        Measure("unclassified", "Unclassified", -1, Evidence.unclassified, "count", task=None),
        Measure("accuracy", "Accuracy", 1, lambda e: accuracy(e.confusion), "percent"),
        Measure("kappa", "Kappa", 1, lambda e: kappa(e.confusion), "summary"),
        Measure("correlation", "Correlation", 1, _correlation, "summary", task="regression"),
        Measure("mae", "MAE", -1, lambda e: e.mean_error(1), "summary", task=None),
        Measure("rmse", "RMSE", -1, lambda e: math.sqrt(e.mean_error(2)), "summary", task=None),
        Measure("rae", "RAE %", -1, partial(_relative_error, 1), "summary", task=None),
        Measure("rrse", "RRSE %", -1, partial(_relative_error, 2), "summary", task=None),
        Measure("sensitivity", "Sensitivity", 1, partial(_weighted, "sensitivity")),
        Measure("specificity", "Specificity", 1, partial(_weighted, "specificity")),
        Measure("precision", "Precision", 1, partial(_weighted, "precision")),
        Measure("f_measure", "F", 1, partial(_weighted, "f_measure")),
        Measure("mcc", "MCC", 1, partial(_weighted, "mcc")),
        Measure("auc", "AUC", 1, partial(_weighted, "auc")),
        Measure("weka_auc", "WEKA's AUC", 1, partial(_weighted, "weka_auc")),
        Measure("auc_optimistic", "Optimistic AUC", 1, partial(_weighted, "auc_optimistic")),
        Measure("auc_pessimistic", "Pessimistic AUC", 1, partial(_weighted, "auc_pessimistic")),
        Measure("auc_macro", "Macro AUC", 1, partial(_macro, "auc")),
        Measure("auc_hand_till", "Hand-Till AUC", 1, partial(_macro, "auc_hand_till")),
        Measure("prc_area", "PRC area", 1, partial(_weighted, "prc_area")),
        Measure("weka_prc_area", "WEKA's PRC area", 1, partial(_weighted, "weka_prc_area")),
        Measure("mcm", "MCM", -1, partial(_costed, costs.mcm), "summary", needs_costs=True),
        Measure("average_cost", "Average cost", -1, partial(_costed, costs.average_cost), "summary", needs_costs=True),
        Measure("total_cost", "Total cost", -1, partial(_costed, costs.total_cost), "count", needs_costs=True),
    )
}

USUAL_MEASURE: dict[Task, str] = {"classification": "accuracy", "regression": "rmse"}
"""What is tested and explained unless the user names a measure."""


def measures_of(task: Task) -> dict[str, Measure]:
    return {name: measure for name, measure in MEASURES.items() if measure.applies_to(task)}


def find_measure(name: str) -> Measure:
    choices = [measure.name for measure in MEASURES.values() if measure.direction]
    if name.lower() not in choices:
        remedy = suggestion(name, choices, f"The measures are {join_names(choices, len(choices))}.")
        raise UsageError(f"There is no measure {quoted(name)}. {remedy}")
    return MEASURES[name.lower()]


def usable_measure(name: str | None, *, has_costs: bool, task: Task = "classification") -> Measure:
    measure = find_measure(name or USUAL_MEASURE[task])
    if not measure.applies_to(task):
        choices = [other.name for other in measures_of(task).values() if other.direction]
        raise UsageError(f"The measure {measure.name} is not one of {task}. Use one of {join_names(choices)}.")
    if measure.needs_costs and not has_costs:
        raise UsageError(f"The measure {measure.name} needs costs. Give `cost` or `ranks`.")
    return measure
