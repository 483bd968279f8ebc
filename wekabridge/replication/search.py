"""Trying releases and seeds, likeliest first, until one gives the saved output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.errors import DataError, LearnerError, SetupError, UsageError, WekabridgeError
from wekabridge.evaluation.confusion import class_rates
from wekabridge.evaluation.measures import Evidence
from wekabridge.evaluation.predictions import Predictions, most_probable
from wekabridge.evaluation.splits import Resampling, Splits
from wekabridge.experiment.predicting import Limits, Progress
from wekabridge.jvm import runtime
from wekabridge.jvm.guard import UnsafeScheme
from wekabridge.jvm.java import reprint
from wekabridge.jvm.process import TimedOut
from wekabridge.jvm.release import BUNDLED_VERSION, REFERENCE_VERSIONS, find_release
from wekabridge.legacy.output.buffer import read_buffer
from wekabridge.legacy.output.figures import COVERAGE
from wekabridge.legacy.output.printed_costs import printed_cells, printed_cost
from wekabridge.legacy.output.run import Run
from wekabridge.replication.chance import chance_of_match
from wekabridge.replication.matching import (
    Agreement,
    Difference,
    evaluation_agreement,
    model_differences,
    model_lines,
    saved_model,
)
from wekabridge.replication.plan import Given, Plan
from wekabridge.replication.rebuilding import Lacking, plans
from wekabridge.replication.relation import steps_in
from wekabridge.replication.time_zones import differ_only_in_numbers, in_other_zones
from wekabridge.utils.files import FilePath

SEEDS = (*range(1, 11), 0, 42, 123)
OTHER_FOLDS = (5, 3, 2, 4, 20, 15, 6, 7, 8, 9)
"""After WEKA's default of 10, for a file that does not give its folds. Small data is also left out row by row."""
_MAX_LEFT_OUT_ROWS = 200

Models = tuple[list[str], list[str]]
"""The model's lines in the file and in the re-run."""


@dataclass(frozen=True, eq=False)
class Attempt:
    plan: Plan
    resampling: Resampling
    predictions: Predictions | None
    """None for an experiment, and for a task that predicts nothing."""
    agreement: Agreement
    model: list[Difference]
    models: Models
    outcome: bytes
    """Equal for two attempts that gave the same result."""

    @property
    def figures(self) -> list[Difference]:
        return self.agreement.differences

    @property
    def matches(self) -> bool:
        return not self.figures and not self.model


def likely_releases(run: Run, hinted: Sequence[str] = ()) -> tuple[list[str], str]:
    """The releases to try, and what the layout shows."""
    first, era = BUNDLED_VERSION, "3.8 or later"
    if run.has(COVERAGE):
        first, era = "3.7.13", "3.7"
    elif run.is_legacy:
        first, era = "3.6.14", "3.6 or earlier"
    elif not run.has("MCC"):
        era = "any release"
    elif run.confusion:
        rates = class_rates(run.confusion)["mcc"]
        undefined = [run.value("MCC", int(label)) for label in np.flatnonzero(np.isnan(rates))]
        if undefined:
            first, era = (first, "3.8.2 or later") if np.isnan(undefined[0]) else ("3.8.1", "3.8.0 or 3.8.1")
    fitting = [version for version in hinted if fits_era(version, era)]
    return list(dict.fromkeys([*fitting, first, *hinted, *REFERENCE_VERSIONS])), era


def fits_era(version: str, era: str) -> bool:
    if era.endswith("later"):
        return version >= era.split()[0]
    return era == "any release" or (version if era.startswith("3.8") else version[:3]) in era


@dataclass(eq=False)
class Search:
    """For one evaluation of a classifier or a regressor. Subclasses make the attempts for other kinds of run."""

    run: Run
    given: Given
    limits: Limits
    progress: Progress
    hinted_seeds: tuple[int, ...] = ()
    attempts: list[Attempt] = field(default_factory=list)
    obstacles: dict[str, WekabridgeError] = field(default_factory=dict)
    """Why a release could not run it."""
    _other_models: list[tuple[Plan, Models]] = field(default_factory=list)
    """The plans whose model of all the data is not the file's."""

    def go(self, releases: Sequence[FilePath]) -> Attempt | None:
        """Return the first full match, or else the nearest attempt."""
        for choice in releases:
            try:
                if match := self._try_release(choice):
                    return match
            except UnsafeScheme:
                raise
            except (DataError, UsageError, LearnerError, SetupError) as error:
                self.obstacles[str(choice)] = error
                if not self._may_be_mended(error):
                    break
        if self._other_models and not self.attempts:
            plan, models = min(self._other_models, key=lambda pair: _distance(*pair[1]))
            try:
                self._try_resamplings(plan, models)
            except LearnerError as error:
                self.obstacles[plan.release.version] = error
        return self.nearest()

    def nearest(self) -> Attempt | None:
        # A seed that merely comes closer is no likelier than the first, unless nearly everything matches.
        nearly = [attempt for attempt in self.attempts if len(attempt.figures) <= 2 < len(self.run.figures) / 4]
        return min(nearly, key=lambda attempt: len(attempt.figures)) if nearly else next(iter(self.attempts), None)

    @property
    def has_results(self) -> bool:
        return bool(self.run.figures or self.run.counts is not None or self.run.listing)

    def chance(self, attempt: Attempt) -> float:
        """A model's text settles the data and the options, which is all there is to find unless a seed was used."""
        if len(attempt.models[0]) > 2 and not attempt.resampling.is_random and attempt.resampling.method != "split":
            return 0.0
        keys = self.run.figures.keys() - set(attempt.agreement.unchecked)
        return chance_of_match(self.run, keys, len(attempt.predictions or ()))

    def compared(self, attempt: Attempt) -> list[str]:
        figures = len(self.run.figures) - len(attempt.agreement.unchecked)
        parts = {
            f"{figures} {'figure' if figures == 1 else 'figures'}": figures,
            "the confusion matrix": self.run.counts is not None,
            f"{len(attempt.predictions or ())} predictions": self.run.listing,
            f"{len(attempt.models[0])} lines of the model": attempt.models[0],
        }
        return [text for text, is_present in parts.items() if is_present]

    def _try_release(self, choice: FilePath) -> Attempt | None:
        failures, is_tried = [], False
        for plan in plans(self.run, self.given, find_release(choice, self.given.jars)):
            try:
                plan, models = self._in_its_time_zone(plan)
                if model_differences(*models) and not self._may_show_split_model:
                    self._other_models.append((plan, models))
                elif match := self._try_resamplings(plan, models):
                    return match
                is_tried = True
            except TimedOut:
                raise
            except LearnerError as error:  # it may run on another reading of the data
                failures.append(error)
        if not is_tried:
            raise failures[0]
        return None

    def _in_its_time_zone(self, plan: Plan) -> tuple[Plan, Models]:
        """The plan with its models, in the time zone that gives the file's model if UTC does not and another does."""
        models = self._models(plan)
        if model_differences(*models) and differ_only_in_numbers(*models):
            for other in in_other_zones(plan):
                if not model_differences(*(found := self._models(other))):
                    return other, found
        return plan, models

    def _may_be_mended(self, error: WekabridgeError) -> bool:
        """Whether another release could get past this error."""
        if isinstance(error, DataError):
            return self.given.sources.depend_on_release or bool(steps_in(self.run.setup.relation or ""))
        return not isinstance(error, Lacking | TimedOut)

    @property
    def ruled_out(self) -> list[str]:
        """The releases that gave another model of all the data than the file's."""
        return list(dict.fromkeys(plan.release.version for plan, _ in self._other_models))

    @property
    def are_folds_unknown(self) -> bool:
        return not (self.run.setup.folds or self.given.folds or self.run.listing)

    @property
    def distinct_tries(self) -> int:
        """Attempts that gave the same result had only one chance to match between them."""
        return len({attempt.outcome for attempt in self.attempts})

    @property
    def _may_show_split_model(self) -> bool:
        """Before 3.8, the command line shows the model of a split's training part, which depends on the seed."""
        return self.run.mode in ("split", "train-split") and not self.run.setup.is_model_delimited

    def _models(self, plan: Plan, rows: np.ndarray | None = None) -> Models:
        if not model_lines(self.run.setup.model):
            return [], []
        self.progress(f"WEKA {plan.release.version}, the model", 0)
        rows = np.arange(len(plan.data) - plan.test_rows) if rows is None else rows
        data = plan.data.encode()
        arguments = plan.scheme, data, rows, plan.is_row_by_row
        # An InputMappedClassifier that the user chose in the Explorer is printed before it has seen the test set.
        headers = [None] if plan.test_header is None else [plan.test_header, data.take(np.arange(0))]
        found = []
        for header in headers:
            text = runtime.call_within(self.limits.timeout, reprint.model_text, *arguments, header)
            fresh = model_lines(text.split("\n"))
            found.append((saved_model(self.run.setup, fresh), fresh))
        return min(found, key=lambda models: _distance(*models))

    def _resamplings(self, plan: Plan) -> Iterator[Resampling]:
        usual = list(dict.fromkeys([*self.hinted_seeds, *SEEDS])) if plan.resampling.is_random else [1]
        seeds = usual if self.given.seed is None else [self.given.seed]
        first = replace(plan.resampling, seed=seeds[0])
        yield first
        is_open = first.method == "folds" and self.are_folds_unknown
        if is_open:
            rows = len(plan.data)
            counts = dict.fromkeys([*OTHER_FOLDS, *[rows] * (rows <= _MAX_LEFT_OUT_ROWS)])
            yield from (replace(first, folds=folds) for folds in counts if folds <= rows and folds != first.folds)
        yield from (replace(first, seed=seed) for seed in seeds[1:])
        if is_open and OTHER_FOLDS[0] <= len(plan.data):
            yield from (replace(first, folds=OTHER_FOLDS[0], seed=seed) for seed in seeds[1:])
        if first.method == "split" and self.given.seed is None:
            yield replace(first, order="preserved")

    def _try_resamplings(self, plan: Plan, models: Models) -> Attempt | None:
        resamplings = list(self._resamplings(plan))
        for position, resampling in enumerate(resamplings):
            self.progress(f"WEKA {plan.release.version}, {resampling}", position / len(resamplings))
            attempt = self._attempt(plan, resampling, models)
            is_repeat = not position and any(attempt.outcome == earlier.outcome for earlier in self.attempts)
            self.attempts.append(attempt)
            if attempt.matches:
                return attempt
            # An earlier release has shown what the other seeds give, or only the model differs, which no seed mends.
            if is_repeat or not attempt.figures:
                break
        return None

    def _splits(self, plan: Plan, resampling: Resampling) -> Splits:
        splits = resampling.splits(plan.data.targets, len(plan.data.labels), plan.test_rows)
        return (replace(splits[0], test=splits[0].train),) if self.run.mode == "train-split" else splits

    def _arguments(self, plan: Plan, splits: Splits) -> tuple[Any, ...]:
        threads = plan.learner.runnable.threads(self.limits.threads(splits))
        return plan.scheme, plan.data.encode(), splits, plan.is_row_by_row, threads

    def _attempt(self, plan: Plan, resampling: Resampling, models: Models) -> Attempt:
        data, splits, cells = plan.data, self._splits(plan, resampling), printed_cells(self.run)
        has_costs = cells is not None and len(cells) == len(data.labels)
        arguments: Any = *self._arguments(plan, splits), cells if has_costs else None
        text, probabilities = runtime.call_within(self.limits.timeout, reprint.evaluation, *arguments)
        made = predictions_of(data, splits, probabilities)
        evidence = Evidence.of(made, printed_cost(self.run) if has_costs else None)
        found = evaluation_agreement(self.run, read_buffer(text)[0], evidence)
        if not found.differences and self._may_show_split_model and model_differences(*models):
            models = self._models(plan, splits[0].train)
        return Attempt(plan, resampling, made, found, model_differences(*models), models, probabilities.tobytes())

    def predicts_alike(self, plan: Plan, attempt: Attempt) -> bool:
        """Whether another plan gives this attempt's probabilities, for rows of the same classes and weights."""
        ours, theirs = plan.data, attempt.plan.data
        has_same_targets = np.array_equal(ours.targets, theirs.targets, equal_nan=True)
        if not (has_same_targets and np.array_equal(ours.weights, theirs.weights)):
            return False
        arguments = self._arguments(plan, self._splits(plan, attempt.resampling))
        answers = runtime.call_within(self.limits.timeout, reprint.probabilities, *arguments)
        return np.concatenate(answers).tobytes() == attempt.outcome


def _distance(saved: list[str], fresh: list[str]) -> int:
    return len(set(map(str.casefold, saved)) ^ set(map(str.casefold, fresh)))


def predictions_of(data: Dataset, splits: Splits, answers: np.ndarray) -> Predictions:
    """From what WEKA gives for each test row: the probabilities of the classes, or one number."""
    given = (most_probable(answers), answers) if data.labels else (answers[:, 0], None)
    return Predictions.of_splits(data.labels, data.targets, data.weights, splits, *given)
