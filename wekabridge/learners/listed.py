"""A saved prediction listing as a `Learner`: it answers with what WEKA answered then."""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from wekabridge.errors import DataError
from wekabridge.learners.base import FoldPrediction, Job, Learner
from wekabridge.legacy.output.reader import read_runs
from wekabridge.utils.files import read_bytes
from wekabridge.utils.text import join_names

_REMEDY = "Give the data, `folds` or `split`, and `seed` that made it."


class ListedLearner(Learner):
    note = "from a listing whose true classes line up with these folds; its probabilities are rounded"

    has_independent_splits = False

    def __init__(self, path: str) -> None:
        self.name, self.path = f"file:{path}", path
        listings = [run.listing for run in read_runs(path) if run.listing]
        if len(listings) != 1:
            raise DataError(f"holds {len(listings)} prediction listings. Save a file with exactly one.", path)
        self.listing = listings[0]
        if self.listing.predictions.task == "regression":
            raise DataError("lists predicted numbers, but only classes can be lined up with folds. Use `read`.", path)

    def check(self, job: Job) -> None:
        self._classes(job)

    def _classes(self, job: Job) -> np.ndarray:
        """Return where each of the listing's classes stands among the data's, with -1 at the end for no class.

        Raise `DataError` if its classes or its rows do not line up with the job's.
        """
        saved, labels = self.listing.predictions, job.data.labels
        positions = [_position(name, place, labels) for place, name in enumerate(saved.labels)]
        if None in positions or len(set(positions)) < len(positions):
            raise DataError(
                f"has the classes {join_names(saved.labels)}, but the data has {join_names(labels)}. {_REMEDY}",
                self.path,
            )
        classes = np.array([*positions, -1], dtype=int)
        expected = np.concatenate([job.data.classes[split.test] for split in job.splits])
        if len(expected) != len(saved):
            raise DataError(f"lists {len(saved)} rows, but these splits test {len(expected)}. {_REMEDY}", self.path)
        if len(wrong := np.flatnonzero(classes[saved.actual] != expected)):
            line = self.listing.lines[wrong[0]] if self.listing.lines else None
            raise DataError(
                f"the true class of prediction {wrong[0] + 1} is not that of these folds. {_REMEDY}", self.path, line
            )
        return classes

    def run(self, job: Job) -> Iterator[FoldPrediction]:
        saved, classes = self.listing.predictions, self._classes(job)
        probabilities = None
        if saved.probabilities is not None and len(saved.labels) == len(job.data.labels):
            probabilities = saved.probabilities[:, np.argsort(classes[:-1])]
        ends = np.cumsum([len(split.test) for split in job.splits])
        for position, rows in enumerate(np.split(np.arange(len(saved)), ends[:-1])):
            yield FoldPrediction(
                position, classes[saved.predicted[rows]], None if probabilities is None else probabilities[rows]
            )

    def identity(self) -> dict[str, Any]:
        return {"listing_sha256": hashlib.sha256(read_bytes(self.path)).hexdigest()}


def _position(name: str, place: int, labels: tuple[str, ...]) -> int | None:
    """Return the position among `labels` of the class that a listing has at `place`, or None if it is not there.

    WEKA 3.6 cuts labels short, and a class that never occurs is known only by its number.
    """
    if name in labels:
        return labels.index(name)
    if place < len(labels) and (labels[place].startswith(name) or name == f"class {place + 1}"):
        return place
    return None
