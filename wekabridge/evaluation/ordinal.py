"""The volume under the ROC surface, for classes that have an order."""

import math

import numpy as np

from wekabridge.evaluation.predictions import Predictions


def volume_under_surface(predictions: Predictions, ranks: np.ndarray) -> float:
    """Return the chance that one row drawn from each rank is put in the right order by its expected rank.

    Ties are broken at random. With two ranks this is the AUC, and guessing among K gives 1 / K!.
    """
    known = (predictions.actual >= 0) & (predictions.weight > 0)
    levels, level = np.unique(ranks[predictions.actual[known]], return_inverse=True)
    if predictions.probabilities is None or len(levels) < 2:
        return math.nan
    expected = np.where(predictions.predicted >= 0, predictions.probabilities @ ranks, ranks.mean())
    scores, place = np.unique(expected[known].round(12), return_inverse=True)
    shares = np.bincount(level * len(scores) + place, predictions.weight[known], len(levels) * len(scores)).reshape(
        len(levels), -1
    )
    shares = shares / shares.sum(axis=1, keepdims=True)
    # below[k][s]: the chance that the first k levels are in order, all scored below s.
    below = [np.ones(len(scores))]
    for top in range(len(levels)):
        ending, tied = np.zeros(len(scores)), np.ones(len(scores))
        for start in range(top, -1, -1):
            tied = tied * shares[start] / (top - start + 1)
            ending += below[start] * tied
        below.append(np.cumsum(ending) - ending)
    return float(ending.sum())
