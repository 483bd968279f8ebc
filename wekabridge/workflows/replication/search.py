"""Trying releases and seeds, likeliest first, until one gives the saved output."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from wekabridge.errors import DataError, LearnerError, SetupError, UsageError, WekabridgeError
from wekabridge.evaluation.confusion import accuracy, class_rates
from wekabridge.evaluation.measures import Evidence
from wekabridge.evaluation.predictions import Predictions, most_probable
from wekabridge.evaluation.splits import Resampling, Splits
from wekabridge.files import FilePath
from wekabridge.jvm import runtime
from wekabridge.jvm.guard import UnsafeScheme
from wekabridge.jvm.process import TimedOut
from wekabridge.jvm.release import BUNDLED_VERSION, REFERENCE_VERSIONS, find_release
from wekabridge.output.audit import printed_cost
from wekabridge.output.buffer import read_buffer
from wekabridge.output.figures import COVERAGE
from wekabridge.output.run import Run
from wekabridge.workflows.predicting import Limits, Progress
from wekabridge.workflows.replication.matching import (
    Difference,
    evaluation_differences,
    model_differences,
    model_lines,
    saved_model,
)
from wekabridge.workflows.replication.rebuilding import Given, Lacking, Plan, plans
from wekabridge.workflows.replication.relation import steps_in

SEEDS = (*range(1, 11), 0, 42, 123)


@dataclass(frozen=True, eq=False)
class Attempt:
    plan: Plan
    resampling: Resampling
    predictions: Predictions
    figures: list[Difference]
    model: list[Difference]
    models: tuple[list[str], list[str]]
    """The model's lines in the file and in the re-run."""

    @property
    def matches(self) -> bool:
        return not self.figures and not self.model

    @property
    def accuracy(self) -> float:
        return float(accuracy(self.predictions.confusion))


def likely_releases(run: Run) -> tuple[list[str], str]:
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
    return list(dict.fromkeys([first, *REFERENCE_VERSIONS])), era


@dataclass(eq=False)
class Search:
    run: Run
    given: Given
    limits: Limits
    progress: Progress
    seed: int | None = None
    attempts: list[Attempt] = field(default_factory=list)
    obstacles: dict[str, WekabridgeError] = field(default_factory=dict)
    """Why a release could not run it."""
    ruled_out: list[str] = field(default_factory=list)
    """The releases whose model of all the data is not the file's."""

    def go(self, releases: Sequence[FilePath]) -> Attempt | None:
        """Return the first full match, or else the nearest attempt."""
        fallback = None
        for choice in releases:
            try:
                for plan in plans(self.run, self.given, find_release(choice)):
                    models = self._models(plan)
                    if model_differences(*models) and not self._may_show_split_model:
                        self.ruled_out.append(plan.release.version)
                        fallback = min(fallback or (plan, models), (plan, models), key=lambda pair: _distance(*pair[1]))
                    elif match := self._try_seeds(plan, models):
                        return match
            except UnsafeScheme:
                raise
            except (DataError, UsageError, LearnerError, SetupError) as error:
                self.obstacles[str(choice)] = error
                is_filtered = bool(steps_in(self.run.setup.relation or ""))
                if isinstance(error, Lacking | TimedOut) or (isinstance(error, DataError) and not is_filtered):
                    break  # no release can mend that
        if fallback and not self.attempts:
            try:
                self._try_seeds(*fallback)
            except LearnerError as error:
                self.obstacles[fallback[0].release.version] = error
        # A seed that merely comes closer is no likelier than the first, unless nearly everything matches.
        nearly = [attempt for attempt in self.attempts if len(attempt.figures) <= 2]
        return min(nearly, key=lambda attempt: len(attempt.figures)) if nearly else next(iter(self.attempts), None)

    @property
    def _may_show_split_model(self) -> bool:
        """Before 3.8, the command line shows the model of a split's training part, which depends on the seed."""
        return self.run.mode in ("split", "train-split") and not self.run.setup.is_model_delimited

    def _models(self, plan: Plan, rows: np.ndarray | None = None) -> tuple[list[str], list[str]]:
        if not model_lines(self.run.setup.model):
            return [], []
        self.progress(f"WEKA {plan.release.version}, the model", 0)
        rows = np.arange(len(plan.data) - plan.test_rows) if rows is None else rows
        scheme = plan.release.scheme(plan.scheme)
        text = runtime.call("reprint:model_text", scheme, plan.data.encode(), rows, timeout=self.limits.timeout)
        fresh = model_lines(text.split("\n"))
        return saved_model(self.run.setup, fresh), fresh

    def _resamplings(self, plan: Plan) -> Iterator[Resampling]:
        seeds = [self.seed] if self.seed is not None else SEEDS if plan.resampling.is_random else [1]
        yield from (replace(plan.resampling, seed=seed) for seed in seeds)
        if plan.resampling.method == "split" and self.seed is None:
            yield replace(plan.resampling, order="preserved")

    def _try_seeds(self, plan: Plan, models: tuple[list[str], list[str]]) -> Attempt | None:
        for position, resampling in enumerate(self._resamplings(plan)):
            self.progress(f"WEKA {plan.release.version}, seed {resampling.seed}", position / len(SEEDS))
            attempt = self._attempt(plan, resampling, models)
            is_repeat = not position and any(_same(attempt, earlier) for earlier in self.attempts)
            self.attempts.append(attempt)
            if attempt.matches:
                return attempt
            if is_repeat or not attempt.figures:  # an earlier release has shown what the other seeds give
                break
        return None

    def _attempt(self, plan: Plan, resampling: Resampling, models: tuple[list[str], list[str]]) -> Attempt:
        data, cost = plan.data, printed_cost(self.run)
        splits: Splits = resampling.splits(data.classes, len(data.labels), plan.test_rows)
        if self.run.mode == "train-split":
            splits = (replace(splits[0], test=splits[0].train),)
        arguments = plan.release.scheme(plan.scheme), data.encode(), splits, cost, self.limits.threads(splits)
        text, probabilities = runtime.call("reprint:evaluation", *arguments, timeout=self.limits.timeout)
        made = Predictions.of_splits(
            data.labels, data.classes, data.weights, splits, most_probable(probabilities), probabilities
        )
        figures = evaluation_differences(self.run, read_buffer(text)[0], Evidence.of(made, cost))
        if not figures and self._may_show_split_model and model_differences(*models):
            models = self._models(plan, splits[0].train)
        return Attempt(plan, resampling, made, figures, model_differences(*models), models)


def _distance(saved: list[str], fresh: list[str]) -> int:
    return len(set(map(str.casefold, saved)) ^ set(map(str.casefold, fresh)))


def _same(first: Attempt, second: Attempt) -> bool:
    return np.array_equal(first.predictions.probabilities, second.predictions.probabilities)  # type: ignore[arg-type]
