"""`crosscheck`."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.errors import LearnerError, UsageError
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE
from wekabridge.evaluation.measures import Measure, usable_measure
from wekabridge.evaluation.predictions import Predictions, agreement
from wekabridge.evaluation.scores import score
from wekabridge.evaluation.significance import PairedTest, mcnemar_test
from wekabridge.evaluation.splits import Resampling
from wekabridge.files import FilePath
from wekabridge.jvm.release import find_release
from wekabridge.learners.base import Learner
from wekabridge.learners.listed import ListedLearner
from wekabridge.learners.lookup import find_learner
from wekabridge.learners.weka import WekaLearner
from wekabridge.trees.parting import Parting, first_parting
from wekabridge.workflows.costs import Costs
from wekabridge.workflows.crosschecking import wording
from wekabridge.workflows.crosschecking.experiments import parts_of, unswapped, weka_experiments
from wekabridge.workflows.crosschecking.scoring import Averaging, on_other_folds, port_splitter
from wekabridge.workflows.crosschecking.wording import Change
from wekabridge.workflows.filtering import filter_schemes
from wekabridge.workflows.findings import paired_test
from wekabridge.workflows.fitted_trees import fitted_tree
from wekabridge.workflows.problem import Problem
from wekabridge.workflows.results import Comparison, Result
from wekabridge.workflows.runner import Limits, Progress, check_learners, part_of, predict, silent

_SEEDS = 10
_NOISE = 1e-9


@dataclass(frozen=True)
class Step:
    """One change on the way from WEKA's result to the port's."""

    kind: str
    what: str
    remedy: str
    value: float
    """The measure after this change."""
    gap: float
    """What this change adds to the measure. The gaps of all steps add up to the whole difference."""
    rows_changed: int | None
    """Test rows whose label it changes. None where the folds or the averaging change."""


@dataclass(frozen=True, eq=False)
class Crosscheck:
    comparison: Comparison = field(repr=False)
    """The reference and the port, on the same splits."""
    agreement: float
    passed: bool
    probability_difference: float
    test: PairedTest
    measure: str
    steps: list[Step]
    """Those that changed anything, in the order in which they were run."""
    seed_values: list[float]
    """WEKA's own result for ten seeds, which shows the noise. Empty if there is nothing to explain."""
    disagreements: pd.DataFrame = field(repr=False)
    parting: Parting | None = None
    """Where the two trees first part, if both learners are trees. They are grown on all training rows."""

    @property
    def causes(self) -> list[Step]:
        """The steps, largest first. Swapped classes are a plain bug, and lead even if this measure misses them."""
        return sorted(
            self.steps, key=lambda s: (s.kind != "swapped-classes", -abs(np.nan_to_num(s.gap)), -(s.rows_changed or 0))
        )


def crosscheck(
    data: Any,
    reference: Any,
    port: Any,
    *,
    min_agreement: float = 1.0,
    measure: str = "accuracy",
    port_cv: Any = None,
    port_average: str | None = None,
    filters: Sequence[str] = (),
    folds: int | None = None,
    split: float | None = None,
    split_order: Any = "shuffled",
    test: Any = None,
    on_train: bool = False,
    seed: int = 1,
    repeats: int = 1,
    cost: Any = None,
    ranks: Mapping[str, float] | str | None = None,
    cost_scale: float = DEFAULT_SCALE,
    cost_factor: float = DEFAULT_FACTOR,
    weka: FilePath | None = None,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: Progress = silent,
    **reading: Any,
) -> Crosscheck:
    """Run a WEKA learner or a saved listing, and a port of it, on the same splits, and explain their gap in `measure`.

    `port_cv` is the `cv=` that the port's own script uses. `port_average` is "pooled" or "fold-mean" (the default
    with `port_cv`, as in `cross_val_score`), and "weighted" or "macro". The rest is as in `compare`.
    """
    if not 0 <= min_agreement <= 1:
        raise UsageError(f"--min-agreement is a share from 0 to 1, such as 0.95, not {min_agreement:g}.")
    resampling = Resampling.choose(folds, split, test is not None, on_train, seed, repeats, split_order)
    release, costs = find_release(weka), Costs(cost, ranks, cost_scale, cost_factor)
    problem = Problem.load(
        data, resampling, test=test, costs=costs, filters=filter_schemes(filters, release), reading=reading
    )
    chosen = usable_measure(measure, has_costs=problem.cost is not None)
    averaging = Averaging.parse(port_average or ("pooled" if port_cv is None else "fold-mean"), chosen)
    splitter = None if port_cv is None else port_splitter(port_cv)
    first, second = find_learner(reference, release), find_learner(port, release)
    if not isinstance(first, WekaLearner | ListedLearner):
        raise UsageError(f"The reference is a weka: learner or a listing, not {first.name}. Give the port last.")
    second.name += " (port)" * (second.name == first.name)
    check_learners(problem, [first, second])
    run = _Run(problem, first, second, chosen, Limits(jobs, timeout), progress)
    ours, theirs = run.predict(first, 0), run.predict(second, 1)
    for learner, made in ((first, ours), (second, theirs)):
        if made.probabilities is None and math.isnan(chosen(made, problem.cost)):
            raise UsageError(
                f"{learner.name} gives no probabilities, so it has no {chosen.name}. Choose another --measure."
            )
    steps = run.steps(ours, theirs, splitter, averaging)
    results = [
        Result(x.name, score(p, problem.cost), p, None, x.note, x.weka_version)
        for x, p in ((first, ours), (second, theirs))
    ]
    share, comparison = agreement(ours, theirs), Comparison.of(problem, release.version, results)
    return Crosscheck(
        comparison,
        share,
        share >= min_agreement,
        _probability_difference(ours, theirs),
        paired_test(comparison, chosen.name, *results) or mcnemar_test(ours, theirs),
        chosen.name,
        steps,
        run.seed_values() if steps else [],
        _disagreements(problem, ours, theirs),
        run.parting() if share < 1 else None,
    )


@dataclass(frozen=True, eq=False)
class _Run:
    problem: Problem
    reference: Learner
    port: Learner
    measure: Measure
    limits: Limits
    progress: Progress

    def predict(self, learner: Learner, part: int, problem: Problem | None = None) -> Predictions:
        try:
            return predict(problem or self.problem, learner, self.limits, part_of(self.progress, part, 5))
        except LearnerError as error:
            raise LearnerError(f"{learner.name} failed. {error}") from None

    def _experiments(self, ours: Predictions, theirs: Predictions) -> Iterator[tuple[Change, Predictions]]:
        if isinstance(self.reference, WekaLearner):
            yield from weka_experiments(
                self.problem, self.reference, self.port, ours, self.limits, part_of(self.progress, 2, 5)
            )
        last = parts_of(self.port)[1]
        # A search or a calibration around a pipeline hides its steps.
        hides_steps = any(hasattr(part, "transform") for part in getattr(last, "get_params", dict)().values())
        is_input_equal = isinstance(self.reference, WekaLearner) and not hides_steps
        learner = wording.learner_change(
            last.name if isinstance(last, Learner) else type(last).__name__, is_input_equal
        )
        if swap := unswapped(ours, theirs):
            yield learner, swap[1]
        yield swap[0] if swap else learner, theirs

    def steps(self, ours: Predictions, theirs: Predictions, splitter: Any, averaging: Averaging) -> list[Step]:
        cost, found = self.problem.cost, []
        before, value = ours, self.measure(ours, cost)
        tolerance = 0.5 * 10**-self.reference.listing.decimals if isinstance(self.reference, ListedLearner) else 0

        def add(change: Change, after: float, rows: int | None) -> None:
            nonlocal value
            found.append(Step(change.kind, change.what, change.remedy, after, after - value, rows))
            value = after

        def differ(first: Predictions, second: Predictions) -> bool:
            return agreement(first, second) < 1 or _probability_difference(first, second) > tolerance + _NOISE

        for change, made in self._experiments(ours, theirs) if differ(ours, theirs) else ():
            if differ(before, made):
                add(change, self.measure(made, cost), int((before.predicted != made.predicted).sum()))
                before = made
        if splitter is not None:
            other = self.predict(self.port, 3, on_other_folds(self.problem, splitter))
            if not np.array_equal(other.row, theirs.row) or differ(other, theirs):
                add(wording.folds_change(splitter), self.measure(other, cost), None)
            theirs = other
        for change, form in ((wording.FOLD_MEAN, replace(averaging, macro=False)), (wording.MACRO, averaging)):
            after = form.value(self.measure, theirs, cost)
            if form != Averaging() and not math.isclose(after, value, abs_tol=_NOISE) and not math.isnan(after):
                add(change, after, None)
        return found

    def parting(self) -> Parting | None:
        data = self.problem.data.take(slice(self.problem.train_rows))
        try:
            pair = [fitted_tree(x, data, data.take(slice(1)), self.limits.timeout) for x in (self.reference, self.port)]
        except (UsageError, LearnerError):  # one of them is no tree
            return None
        if len(pair[0].train.weights) != len(pair[1].train.weights):
            return None
        return first_parting(pair[0].tree, pair[1].tree, pair[0].train.dense(), pair[1].train.dense())

    def seed_values(self) -> list[float]:
        if not (isinstance(self.reference, WekaLearner) and self.problem.resampling.is_random):
            return []
        data, resampling = self.problem.data, replace(self.problem.resampling, seed=1, repeats=_SEEDS)
        problem = replace(self.problem, resampling=resampling, splits=resampling.splits(data.classes, len(data.labels)))
        made = self.predict(self.reference, 4, problem)
        return [self.measure(made.take(made.repeat == repeat), problem.cost) for repeat in range(_SEEDS)]


def _probability_difference(first: Predictions, second: Predictions) -> float:
    if first.probabilities is None or second.probabilities is None:
        return math.nan
    return float(np.abs(first.probabilities - second.probabilities).max())


def _disagreements(problem: Problem, ours: Predictions, theirs: Predictions) -> pd.DataFrame:
    """The rows, numbered from 0, that get different labels, with their attribute values."""
    entries, labels = np.flatnonzero(ours.predicted != theirs.predicted), list(ours.labels)
    classes = {"actual": ours.actual, "reference": ours.predicted, "port": theirs.predicted}
    found = pd.DataFrame({name: pd.Categorical.from_codes(codes[entries], labels) for name, codes in classes.items()})
    values = problem.data.X.iloc[ours.row[entries] + (problem.train_rows if problem.test_rows else 0)]
    joined = pd.concat([found, values.reset_index(drop=True)], axis=1)
    return joined.set_index(pd.Index(ours.row[entries], name="row")).sort_index(kind="stable")
