"""How the port's own script scores it: after which sampler, on which folds, and with which average."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import check_cv

from wekabridge.algorithms.settings import SchemeSpec
from wekabridge.crosschecks.causes import FOLD_MEAN, MACRO, Change, Step, folds_change
from wekabridge.crosschecks.edits import Edit, PrependStep, SetParameter, code_of, source_of
from wekabridge.crosschecks.pair import ROUNDING_ERROR, Pair, Phase
from wekabridge.crosschecks.reference import ReferencePipeline, as_transformer, role_of
from wekabridge.errors import UsageError
from wekabridge.estimators.pipelines import layout_of
from wekabridge.evaluation.confusion import macro_average
from wekabridge.evaluation.measures import Evidence, Measure
from wekabridge.evaluation.predictions import Predictions, Task
from wekabridge.evaluation.splits import Split
from wekabridge.experiment.problem import Problem
from wekabridge.learners.user import import_object
from wekabridge.utils.text import join_names, quoted

_AVERAGES = ("pooled", "fold-mean", "weighted", "macro")
_PER_CLASS = {
    "accuracy": "sensitivity",
    "sensitivity": "sensitivity",
    "specificity": "specificity",
    "precision": "precision",
    "f_measure": "f_measure",
    "auc": "auc",
}
"""For each measure that has a macro average, the figure of each class that is averaged."""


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

    def value(self, measure: Measure, run: Predictions, cost: np.ndarray | None) -> float:
        parts = run.by_split() if self.fold_mean else [run]
        return float(macro_average(np.array([self._of(measure, part, cost) for part in parts])))

    def _of(self, measure: Measure, run: Predictions, cost: np.ndarray | None) -> float:
        if not self.macro:
            return measure(run, cost)
        values, counts = Evidence.of(run).per_class.get(_PER_CLASS[measure.name]), run.confusion.counts
        if values is None:
            return np.nan
        if measure.name in ("precision", "f_measure"):
            # As in scikit-learn, the precision of a class that is never predicted is 0.
            occurs = counts.any(axis=0) | counts.any(axis=1)
            values = np.nan_to_num(values)[occurs]
        return macro_average(values)


@dataclass(frozen=True, eq=False)
class PortScoring:
    """What the port's own script does around its estimator."""

    splitter: Any
    """None if it uses WEKA's splits."""
    averaging: Averaging
    sampler: Any
    """The sampler that it applies to all rows before it splits them, or None."""

    @classmethod
    def of(cls, cv: Any, average: str | None, sampler: Any, measure: Measure, task: Task) -> "PortScoring":
        default = "pooled" if cv is None else "fold-mean"
        averaging = Averaging.parse(average or default, measure)
        return cls(None if cv is None else _port_splitter(cv, task), averaging, sampler)


def _port_splitter(choice: Any, task: Task) -> Any:
    """Return a splitter for what `cv=` takes, or for `py:module:name`. A number means what it does in scikit-learn."""
    if isinstance(choice, str):
        choice = int(choice) if choice.isdecimal() else import_object(choice)
    try:
        return check_cv(choice() if callable(choice) else choice, np.array([0, 1]), classifier=task == "classification")
    except (TypeError, ValueError):
        raise UsageError("`port_cv` takes a number of folds from 2 up, or py:module:name of a splitter.") from None


def _on_other_folds(problem: Problem, splitter: Any) -> Problem:
    data = problem.train
    try:
        splits = tuple(Split(0, fold, *rows) for fold, rows in enumerate(splitter.split(data.X, data.targets)))
    except ValueError as error:
        raise UsageError(f"`port_cv` cannot split this data ({error}).") from None
    return replace(problem, data=data, splits=splits, test_rows=0)


@dataclass(frozen=True, eq=False)
class SamplerDifference:
    """A sampler that WEKA and the port apply in different places, and how to resample where WEKA does."""

    change: Change
    edits: tuple[Edit, ...]
    code: str
    script_problem: Problem
    """The rows that the port's own script splits."""


def port_sampler_of(choice: Any) -> Any:
    sampler = import_object(choice) if isinstance(choice, str) else choice
    if isinstance(sampler, type):
        sampler = sampler()
    if not hasattr(sampler, "fit_resample"):
        raise UsageError("`port_sampler` takes a sampler with fit_resample, or py:module:name of one.")
    return sampler


def sampler_difference(
    model: Any,
    weka: ReferencePipeline,
    weka_samplers: Sequence[SchemeSpec],
    port_sampler: Any,
    load_unsampled: Callable[[], Problem],
) -> SamplerDifference | None:
    """Return how the two differ in resampling before the folds, or None if they do not.

    `weka_samplers` and `port_sampler` are applied to all rows, and `load_unsampled` gives rows that passed neither.
    """
    if model is None or not (weka_samplers or port_sampler):
        return None
    problem, fold_sampler = load_unsampled(), weka.filter_for("resampling")
    if port_sampler is not None:
        return _port_resamples_first(port_sampler, weka_samplers, fold_sampler, problem)
    transformers = layout_of(model, problem.data.X).transformers
    samplers = [part for part in transformers if role_of(part.estimator) == "resampling"]
    if not samplers or fold_sampler is not None:
        return None
    names = " and ".join(scheme.short_name for scheme in weka_samplers)
    what = f"WEKA applied {names} to all rows before the folds, but the port applies {samplers[0].name} inside them"
    remedy = (
        "To get WEKA's figure, resample first. The port's own is the sounder one, since its test rows are untouched."
    )
    removals = tuple(SetParameter(part.path, "passthrough") for part in samplers)
    code = f"{code_of(removals)}\n{_resampling_code(weka_samplers)}"
    return SamplerDifference(Change("resampling", what, remedy), removals, code, problem)


def _port_resamples_first(
    sampler: Any, weka_samplers: Sequence[SchemeSpec], fold_sampler: SchemeSpec | None, unsampled: Problem
) -> SamplerDifference:
    """Compare the port's sampler of all rows with WEKA's: those of all rows, the one inside each fold, or none."""
    problem, name = _resampled(unsampled, sampler), type(sampler).__name__
    if weka_samplers:
        names = " and ".join(scheme.short_name for scheme in weka_samplers)
        what = f"The port resamples all rows with {name}, and WEKA with {names}"
        change = Change("resampling", what, "Use WEKA's filter in its place.")
        return SamplerDifference(change, (), _resampling_code(weka_samplers), problem)
    leak = f"The port applies {name} to all rows before the folds, so copies or blends of test rows are trained on"
    reminder = f"# Do not apply {name} to X and y."
    if fold_sampler is None:
        change = Change("resampling", f"{leak}, but WEKA does not resample", "Leave it out.")
        return SamplerDifference(change, (), reminder, problem)
    what = f"{leak}, but WEKA applies {fold_sampler.short_name} inside each training fold"
    change, edits = Change("resampling", what, "Move it into the pipeline."), (PrependStep(sampler),)
    return SamplerDifference(change, edits, f"{code_of(edits)}\n{reminder}", problem)


def _resampling_code(samplers: Sequence[SchemeSpec]) -> str:
    """Return Python code that passes X and y through WEKA's samplers."""
    imports: set[str] = set()
    lines = [f"X, y = {source_of(as_transformer(scheme), imports)}.fit_resample(X, y)" for scheme in samplers]
    return "\n".join([*sorted(imports), *lines])


def _resampled(problem: Problem, sampler: Any) -> Problem:
    """Return the problem with all its rows passed through the sampler, and split anew."""
    data = problem.train.take(np.flatnonzero(problem.train.y.notna()))
    if problem.test_rows:
        raise UsageError("With `test` there are no folds to resample before. Put the sampler into the port's pipeline.")
    sampler = clone(sampler, safe=False)
    if getattr(sampler, "random_state", 0) is None:
        sampler.random_state = 1
    try:
        X, y = sampler.fit_resample(data.X, data.y)
        frame = pd.DataFrame(X, columns=data.X.columns).reset_index(drop=True)
        frame[data.class_name] = np.asarray(y)
        frame = frame[data.frame.columns].astype(data.frame.dtypes)
    except Exception as error:
        raise UsageError(f"`port_sampler` fails on this data ({' '.join(str(error).split())[:200]}).") from None
    rows = replace(data.take(np.zeros(len(frame), dtype=int)), frame=frame, weights=np.ones(len(frame)))
    return replace(problem, data=rows).resampled(problem.resampling)


@dataclass(eq=False)
class ScoringTrail:
    """The steps from the port's result on WEKA's rows and folds to the figure that its own script prints."""

    pair: Pair
    goal: float
    """WEKA's figure."""
    value: float
    """The port's figure after the steps so far."""
    steps: list[Step] = field(default_factory=list)
    code: list[str] = field(default_factory=list)
    """The code that undoes each step which leads away from WEKA's figure."""

    def follow(self, run: Predictions, sampling: SamplerDifference | None, scoring: PortScoring) -> None:
        """Add a step for the script's sampler, its folds and its averages, in that order."""
        pair, problem = self.pair, self.pair.port_problem
        if sampling:
            problem = sampling.script_problem
            run = pair.predict(pair.port, Phase.SCORING, problem)
            self._add(sampling.change, pair.value(run), "")
        if scoring.splitter is not None:
            other = pair.predict(pair.port, Phase.SCORING, _on_other_folds(problem, scoring.splitter))
            if not np.array_equal(other.row, run.row) or pair.differ(other, run):
                self._add_folds(scoring.splitter, pair.value(other))
            run = other
        over_folds = replace(scoring.averaging, macro=False)
        self._add_average(FOLD_MEAN, over_folds, run, "# Score all the rows of cross_val_predict at once.")
        self._add_average(MACRO, scoring.averaging, run, 'average = "weighted"')

    def _add_folds(self, splitter: Any, after: float) -> None:
        change, resampling = folds_change(splitter), self.pair.problem.resampling
        if resampling.method == "folds" and resampling.repeats == 1:
            code = f"from wekabridge import WekaKFold\ncv = WekaKFold({resampling.folds}, seed={resampling.seed})"
            self._add(change, after, code)
        else:
            self._add(replace(change, remedy="Score it on WEKA's splits, as `compare` does."), after, "")

    def _add_average(self, change: Change, averaging: Averaging, run: Predictions, code: str) -> None:
        if averaging == Averaging():  # WEKA's own
            return
        after = averaging.value(self.pair.measure, run, self.pair.problem.cost)
        if not math.isnan(after) and not math.isclose(after, self.value, abs_tol=ROUNDING_ERROR):
            self._add(change, after, code)

    def _add(self, change: Change, after: float, code: str) -> None:
        undoing_helps = abs(self.value - self.goal) < abs(after - self.goal)
        remedy = change.remedy if undoing_helps else ""
        self.steps.append(Step(change.kind, change.what, remedy, after, after - self.value, None))
        if code and undoing_helps:
            self.code.append(code)
        self.value = after
