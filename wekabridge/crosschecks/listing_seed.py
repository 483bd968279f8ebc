"""Which seed made a prediction listing.

A listing does not name its rows, and stratified folds list the same true classes for many seeds. But two learners
tend to get the same rows wrong, and that shows only when the listing is laid over the folds that made it.
"""

from dataclasses import replace

import numpy as np
from scipy.stats import hypergeom

from wekabridge.errors import DataError
from wekabridge.evaluation.predictions import Predictions
from wekabridge.experiment.problem import Problem
from wekabridge.learners.base import Job
from wekabridge.learners.listed import ListedLearner

_USUAL_SEEDS = (*range(101), 123, 1000, 1234, 12345)
_BEYOND_CHANCE = 1e-6
"""With about a hundred seeds to try, chance names a wrong one once in ten thousand times."""


def depends_on_seed(problem: Problem) -> bool:
    return problem.resampling.is_random and problem.resampling.repeats == 1


def with_seed(problem: Problem, seed: int) -> Problem:
    return problem.resampled(replace(problem.resampling, seed=seed))


def seed_of(listing: ListedLearner, problem: Problem, port: Predictions) -> int | None:
    """The seed that made the listing, or None if nothing shows it. `port` was run on the problem's own splits."""
    port_is_wrong = np.zeros(len(problem.data), dtype=bool)
    port_is_wrong[port.row] = port.predicted != port.actual
    saved = listing.listing.predictions
    for seed in dict.fromkeys((problem.resampling.seed, *_USUAL_SEEDS)):
        splits = with_seed(problem, seed).splits
        try:
            listing.check(Job(problem.data, splits))
        except DataError:
            continue
        if problem.resampling.method == "split":  # the order of its true classes is evidence enough
            return seed
        rows = np.concatenate([split.test for split in splits])
        if _chance_of_overlap(saved.predicted != saved.actual, port_is_wrong[rows], saved.actual) < _BEYOND_CHANCE:
            return seed
    return None


def _chance_of_overlap(first: np.ndarray, second: np.ndarray, classes: np.ndarray) -> float:
    """How likely two sets of rows are to share as many as these do, if one is shuffled within each class."""
    chances, fewest = np.ones(1), 0
    for label in np.unique(classes[classes >= 0]):
        members = classes == label
        sizes = first[members].sum(), second[members].sum()
        own = np.exp(hypergeom.logpmf(np.arange(min(sizes) + 1), members.sum(), *sizes))
        # With many rows most counts have a chance of exactly 0, and to convolve them would take quadratic time.
        (possible,) = own.nonzero()
        chances, fewest = np.convolve(chances, own[possible[0] : possible[-1] + 1]), fewest + possible[0]
    return float(chances[max(np.count_nonzero(first & second & (classes >= 0)) - fewest, 0) :].sum())
