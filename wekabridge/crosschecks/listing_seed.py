"""Which seed made a prediction listing.

A listing does not name its rows, and stratified folds list the same true classes for many seeds. But two learners
tend to get the same rows wrong, and that shows only when the listing is laid over the folds that made it.
"""

from dataclasses import replace

import numpy as np
from scipy.stats import hypergeom

from wekabridge.crosschecks.pair import Pair, Phase
from wekabridge.errors import DataError
from wekabridge.evaluation.predictions import Predictions
from wekabridge.experiment.predicting import check_learners
from wekabridge.experiment.problem import Problem
from wekabridge.learners.base import Job
from wekabridge.learners.listed import ListedLearner

_USUAL_SEEDS = (*range(101), 123, 1000, 1234, 12345)
_BEYOND_CHANCE = 1e-6
"""With about a hundred seeds to try, chance names a wrong one once in ten thousand times."""


def depends_on_seed(problem: Problem) -> bool:
    return problem.resampling.is_random and problem.resampling.repeats == 1


def run_on_listings_folds(pair: Pair, listing: ListedLearner) -> tuple[Pair, Predictions, Predictions]:
    """Return the pair with the seed that made the listing, as far as that can be told, and the predictions of both."""
    check_learners(pair.problem, [pair.port])
    port_run = pair.predict(pair.port, Phase.REFERENCE)  # this run serves to find the reference's folds
    seed = _seed_of(listing, pair.problem, port_run)
    if seed is None:
        pair = replace(pair, are_folds_certain=False)
    elif seed != pair.problem.resampling.seed:
        pair = replace(pair, problem=_with_seed(pair.problem, seed))
        port_run = pair.predict(pair.port, Phase.PORT)
    return pair, pair.predict(listing, Phase.PORT), port_run


def _with_seed(problem: Problem, seed: int) -> Problem:
    return problem.resampled(replace(problem.resampling, seed=seed))


def _seed_of(listing: ListedLearner, problem: Problem, port: Predictions) -> int | None:
    """Return the seed that made the listing, or None if nothing shows it.

    `port` was run on the problem's own splits.
    """
    port_is_wrong = np.zeros(len(problem.data), dtype=bool)
    port_is_wrong[port.row] = port.predicted != port.actual
    saved = listing.listing.predictions
    for seed in dict.fromkeys((problem.resampling.seed, *_USUAL_SEEDS)):
        splits = _with_seed(problem, seed).splits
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
    """Return the chance that two sets of rows share as many as these do, if one is shuffled within each class."""
    chances, fewest = np.ones(1), 0  # chances[k] is that of sharing fewest + k rows
    for label in np.unique(classes[classes >= 0]):
        members = classes == label
        sizes = first[members].sum(), second[members].sum()
        in_class = np.exp(hypergeom.logpmf(np.arange(min(sizes) + 1), members.sum(), *sizes))
        # With many rows most counts have a chance of exactly 0, and to convolve them would take quadratic time.
        (possible,) = in_class.nonzero()
        chances = np.convolve(chances, in_class[possible[0] : possible[-1] + 1])
        fewest += possible[0]
    shared = np.count_nonzero(first & second & (classes >= 0))
    return float(chances[max(shared - fewest, 0) :].sum())
