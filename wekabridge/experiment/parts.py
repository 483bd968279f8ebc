"""Dividing a cell's splits among the workers of a cluster, so that one long cell does not leave the others idle."""

import math
from collections.abc import Sequence
from dataclasses import replace

from wekabridge.evaluation.predictions import Predictions
from wekabridge.experiment.problem import Problem
from wekabridge.experiment.results import Result
from wekabridge.learners.base import Learner

_LEAST_VALUES = 50_000
"""A part trains on at least this many values over all its splits. Less would not repay sending the data."""

Columns = Sequence[list[int]] | None


def divided(problem: Problem, learner: Learner, columns: Columns, most: int) -> list[tuple[Problem, Learner, Columns]]:
    """The arguments of `train_and_test` for each of at most so many parts, in the order of the splits."""
    splits = problem.splits
    worthwhile = problem.data.frame.size * len(splits) // _LEAST_VALUES if learner.has_independent_splits else 1
    size = math.ceil(len(splits) / max(1, min(most, worthwhile)))
    spans = [slice(start, start + size) for start in range(0, len(splits), size)]
    return [(replace(problem, splits=splits[span]), learner, columns and columns[span]) for span in spans]


def joined(parts: Sequence[Result]) -> Result:
    return replace(
        parts[0],
        source=Predictions.joined([part.predictions for part in parts]),
        seconds=sum(part.seconds for part in parts),
        files={path: digest for part in parts for path, digest in part.files.items()},
    )
