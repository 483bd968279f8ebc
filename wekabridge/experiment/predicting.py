"""Running one learner on one problem: the step that every workflow is built from."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

import numpy as np

from wekabridge.errors import LearnerError, SetupError, UsageError, WekabridgeError, shortages_named
from wekabridge.evaluation.predictions import Predictions
from wekabridge.evaluation.splits import Splits
from wekabridge.experiment.problem import Problem
from wekabridge.experiment.results import Result
from wekabridge.learners.base import FoldPrediction, Job, Learner
from wekabridge.learners.selection import Selection
from wekabridge.utils.provenance import library_versions
from wekabridge.utils.text import quoted
from wekabridge.utils.threads import core_count

ROWS_AT_ONCE = 1_500_000
"""Each split in training takes the memory of a whole run of WEKA, so large data gets fewer threads."""

Progress = Callable[[str, float], None]
"""Called with what is running and the share of all work that is done."""


def silent(label: str, share: float) -> None:
    """Show no progress."""


def part_of(progress: Progress, done: int, count: int) -> Progress:
    """Return the progress function for one of `count` equal parts, of which `done` are finished."""
    return lambda label, share: progress(label, (done + share) / count)


@dataclass(frozen=True)
class Limits:
    jobs: int | None = None
    """Threads, or -1 for one on each core. That is also the default, as far as `ROWS_AT_ONCE` allows."""
    timeout: float | None = None
    """Seconds for one learner on all splits of one data set."""

    def __post_init__(self) -> None:
        if self.jobs is not None and self.jobs < 1 and self.jobs != -1:
            raise UsageError(f"`jobs` must be at least 1, not {self.jobs}.")
        if self.timeout is not None and not 0 < self.timeout < 1e6:
            raise UsageError(f"`timeout` is a number of seconds from above 0 to a million, not {self.timeout:g}.")

    def threads(self, splits: Splits) -> int:
        if self.jobs is not None and self.jobs > 0:
            return self.jobs
        cores = core_count()
        return cores if self.jobs == -1 else max(1, min(cores, ROWS_AT_ONCE // len(splits[0].train)))

    def job(self, problem: Problem, columns: Sequence[list[int]] | None = None) -> Job:
        return Job(problem.data, problem.splits, columns, self.threads(problem.splits), self.timeout)


def check_learners(problem: Problem, learners: Sequence[Learner]) -> None:
    """Refuse unknown learners and options before any work. A missing jar fails only its own learner, later."""
    names, refusals = [learner.name for learner in learners], []
    for learner in learners:
        if names.count(learner.name) > 1:
            raise UsageError(f"{learner.name} is named twice. Remove one, or give it another name.")
        try:
            if _takes_only_labels(problem, learner):
                refusals.append(_needs_labels(problem, learner))
            else:
                learner.check(Job(problem.data, problem.splits))
        except SetupError:
            continue
    if refusals and len(refusals) == len(learners):
        raise UsageError(refusals[0])


def _takes_only_labels(problem: Problem, learner: Learner) -> bool:
    return problem.data.task == "regression" and not learner.can_do("regression")


def _needs_labels(problem: Problem, learner: Learner) -> str:
    return (
        f"The class {quoted(problem.data.class_name)} is numeric, but {learner.name} predicts only labels. Name a "
        "learner such as weka:M5P, pick another class with `class_name`, or make labels with `grades` or `nominal`."
    )


def predict(problem: Problem, learner: Learner, limits: Limits, progress: Progress = silent) -> Predictions:
    """Train and test on every split."""
    return _predictions(problem, _answers(problem, learner, None, limits, progress))


def train_and_test(
    problem: Problem, learner: Learner, columns: Sequence[list[int]] | None, limits: Limits, progress: Progress = silent
) -> Result:
    """Return the predictions, with all that the store keeps beside them. Any failure is a `LearnerError`."""
    start = time.perf_counter()
    with _failing_one_cell():
        answers = _answers(problem, learner, columns, limits, progress)
        made, seconds = _predictions(problem, answers), time.perf_counter() - start
    versions = {"weka": learner.weka_version, "java": learner.java_version(), **learner.add_ons(), **library_versions()}
    files = {path: digest for answer in answers for path, digest in answer.files.items()}
    return Result.of(problem, learner, made, seconds=seconds, versions=versions, files=files)


def select_columns(
    problem: Problem, selection: Selection, limits: Limits, progress: Progress = silent
) -> list[list[int]]:
    """Return the attributes that are kept in each split. Any failure is a `LearnerError`."""
    progress(f"selecting by {selection.name}", 0)
    with _failing_one_cell():
        return selection.columns(limits.job(problem))


@contextmanager
def _failing_one_cell() -> Iterator[None]:
    """Raise a missing jar or a lack of memory as `LearnerError`, which ends this cell but not the run."""
    try:
        with shortages_named():
            yield
    except WekabridgeError as error:
        raise LearnerError(str(error)) from None


def _answers(
    problem: Problem, learner: Learner, columns: Sequence[list[int]] | None, limits: Limits, progress: Progress
) -> list[FoldPrediction]:
    if _takes_only_labels(problem, learner):
        raise LearnerError(_needs_labels(problem, learner))
    answers = []
    progress(learner.name, 0)
    for answer in learner.run(limits.job(problem, columns)):
        answers.append(answer)
        progress(learner.name, len(answers) / len(problem.splits))
    return sorted(answers, key=lambda answer: answer.position)


def _predictions(problem: Problem, answers: list[FoldPrediction]) -> Predictions:
    data, predicted = problem.data, np.concatenate([answer.predicted for answer in answers])
    if np.isinf(predicted).any():
        raise LearnerError("Some of its predictions are infinite. Look for infinite or huge values in the data.")
    made = Predictions.of_splits(data.labels, data.targets, data.weights, problem.splits, predicted, _stacked(answers))
    # The rows of a supplied test set are numbered within that set.
    return replace(made, row=made.row - problem.train_rows) if problem.test_rows else made


def _stacked(answers: list[FoldPrediction]) -> np.ndarray | None:
    parts = [answer.probabilities for answer in answers if answer.probabilities is not None]
    if len(parts) < len(answers):
        return None
    probabilities = np.concatenate(parts)
    if not np.isfinite(probabilities).all():
        raise LearnerError("Some of its probabilities are not numbers. Look for infinite values in the data.")
    return probabilities
