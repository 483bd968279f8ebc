"""`Learner`: what the runner needs from anything that can be compared."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wekabridge.data.dataset import Dataset
from wekabridge.data.header import Task
from wekabridge.errors import UsageError
from wekabridge.evaluation.predictions import most_probable
from wekabridge.evaluation.splits import Splits
from wekabridge.models.model import Model


@dataclass(frozen=True, eq=False)
class FoldPrediction:
    """A learner's output for the test rows of one split. Columns and classes are in declared order.

    For regression, `predicted` holds the numbers and there are no probabilities.
    """

    position: int
    """The place of the split among those of the job."""
    predicted: np.ndarray
    probabilities: np.ndarray | None
    files: dict[str, str | None] = field(default_factory=dict)
    """The user's files that the learner read as it ran, with their checksums."""

    @classmethod
    def of(cls, position: int, distributions: np.ndarray, task: Task) -> "FoldPrediction":
        """Make one from what a `Model` or WEKA gives: a column for each class, or one column of numbers."""
        if task == "regression":
            return cls(position, distributions[:, 0], None)
        return cls(position, most_probable(distributions), distributions)


@dataclass(frozen=True, eq=False)
class Job:
    """What a learner is asked to do. It learns nothing of costs, scores or the store."""

    data: Dataset
    splits: Splits
    columns: Sequence[list[int]] | None = None
    """For each split, the predictors that attribute selection kept."""
    jobs: int = 1
    timeout: float | None = None


class Learner(ABC):
    name: str
    note: str = ""
    """What a reader of its results should know, such as preparation that was added."""
    weka_version: str | None = None
    has_independent_splits = True
    """Whether it can answer for some of the splits alone."""

    def can_do(self, task: Task) -> bool:
        """Return whether it takes a class of this kind: nominal for classification, numeric for regression."""
        return task == "classification"

    def java_version(self) -> str | None:
        """Return the version of the Java that runs it, if any does."""
        return None

    def add_ons(self) -> dict[str, str]:
        """Return the version of each WEKA package that it needs."""
        return {}

    def check(self, job: Job) -> None:  # noqa: B027
        """Raise `UsageError` or `DataError` now if the learner could never run, before others have spent time."""

    @abstractmethod
    def run(self, job: Job) -> Iterator[FoldPrediction]:
        """Train and test on every split, in any order. Raise `LearnerError` on failure."""

    def fit(self, data: Dataset, timeout: float | None = None) -> Model:
        """Train one model on all the rows."""
        raise UsageError(f"{self.name} makes no model that can be saved. Name a weka: or a native: learner.")

    @abstractmethod
    def identity(self) -> dict[str, Any]:
        """Return as JSON all that decides its predictions besides the data.

        A stored result is reused only if this is equal.
        """
