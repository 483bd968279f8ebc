"""ROC and precision-recall curves and areas, each class against the rest, and the volume under the ROC surface.

Ties are exact.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from wekabridge.evaluation.confusion import ratio
from wekabridge.evaluation.predictions import Predictions

Ties = Literal["expected", "optimistic", "pessimistic"]

_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class Ranking:
    """The weight of positive and of negative rows at each distinct score, highest score first.

    For the areas, the arrays may have a row for each of several classes.
    """

    positive: np.ndarray
    negative: np.ndarray

    @cached_property
    def _true_positives(self) -> np.ndarray:
        return self.positive.cumsum(axis=-1)

    def positives_above(self, ties: Ties = "expected") -> np.ndarray:
        """Return, for a negative at each score, the positive weight that counts as scored above it."""
        tied_share_below = {"optimistic": 0.0, "expected": 0.5, "pessimistic": 1.0}[ties]
        return self._true_positives - tied_share_below * self.positive

    def roc_area(self, ties: Ties = "expected") -> Any:
        pairs = self.positive.sum(axis=-1) * self.negative.sum(axis=-1)
        return ratio(np.vecdot(self.positives_above(ties), self.negative), pairs)

    def roc_curve(self, ties: Ties = "expected") -> tuple[np.ndarray, np.ndarray]:
        """Return the false and true positive rates. Among tied rows, the optimistic curve takes the positives first."""
        x = ratio(np.append(0, np.cumsum(self.negative)), self.negative.sum())
        y = ratio(np.append(0, np.cumsum(self.positive)), self.positive.sum())
        if ties == "expected":
            return x, y
        x, y = np.repeat(x, 2), np.repeat(y, 2)
        return (x[:-1], y[1:]) if ties == "optimistic" else (x[1:], y[:-1])

    def prc_area(self) -> Any:
        predicted_positive = self._true_positives + self.negative.cumsum(axis=-1)
        precision = np.where(self.positive > 0, ratio(self._true_positives, predicted_positive), 0)
        return ratio(np.vecdot(precision, self.positive), self.positive.sum(axis=-1))


def _tally(predictions: Predictions, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return, for each of these classes, each row's place in its ranking, and the weights there, as three arrays.

    They are the weights of positives, of negatives and of rows of unknown class. Only the positives' scores need be
    sorted: the odd places are those scores, and each even place holds all rows that lie between two of them.
    """
    assert predictions.probabilities is not None
    scores, is_positive = -predictions.probabilities.T[labels], predictions.actual == labels[:, None]
    places = np.empty(scores.shape, dtype=np.intp)
    for place, class_scores, is_member in zip(places, scores, is_positive, strict=True):
        levels = np.append(np.unique(class_scores[is_member]), np.inf)
        above = levels.searchsorted(class_scores).clip(max=len(levels) - 1)
        np.add(2 * above, levels[above] == class_scores, out=place)
    width = int(places.max(initial=0)) + 1
    places += width * np.arange(len(labels))[:, None]
    side = np.where(predictions.actual >= 0, 1, 2) - is_positive  # 0 is positive, 1 negative and 2 unknown
    cells, weights = places + len(labels) * width * side, np.tile(predictions.weight, len(labels))
    return places, np.bincount(cells.ravel(), weights, 3 * len(labels) * width).reshape(3, len(labels), width)


def ranking(predictions: Predictions, label: int) -> Ranking:
    _, weights = _tally(predictions, np.array([label]))
    positive, negative, _ = weights[:, 0]
    is_used = (positive != 0) | (negative != 0)
    return Ranking(positive[is_used], negative[is_used])


def class_areas(predictions: Predictions) -> dict[str, np.ndarray]:
    """Return all areas for each class. Those named weka_ count rows of unknown class as negatives, as WEKA does."""
    size, known = len(predictions.labels), predictions.actual >= 0
    totals = np.bincount(predictions.actual[known], predictions.weight[known], size)
    names = ("auc", "auc_optimistic", "auc_pessimistic", "weka_auc", "prc_area", "weka_prc_area", "auc_hand_till")
    areas = np.full((len(names), size), np.nan)
    present, at_once = np.flatnonzero(totals), 1 + _CELLS_AT_ONCE // max(len(predictions), 1)
    for start in range(0, len(present), at_once):
        labels = present[start : start + at_once]
        places, (positive, negative, unknown) = _tally(predictions, labels)
        ranked = Ranking(positive, negative)
        as_weka = Ranking(positive, negative + unknown) if unknown.any() else None
        roc, prc = ranked.roc_area(), ranked.prc_area()
        areas[:, labels] = (
            roc,
            ranked.roc_area("optimistic"),
            ranked.roc_area("pessimistic"),
            as_weka.roc_area() if as_weka else roc,
            prc,
            as_weka.prc_area() if as_weka else prc,
            _mean_pairwise_areas(predictions, labels, ranked.positives_above().ravel()[places], totals),
        )
    return dict(zip(names, areas, strict=True))


def _mean_pairwise_areas(
    predictions: Predictions, labels: np.ndarray, positives_above: np.ndarray, totals: np.ndarray
) -> np.ndarray:
    """Return the mean AUC of each class against each other class alone. `positives_above` is classes by rows."""
    positions, width = np.arange(len(labels)), len(totals) + 1
    cells = width * positions[:, None] + (predictions.actual + 1)
    pair_weights = (positives_above * predictions.weight).ravel()
    won = np.bincount(cells.ravel(), pair_weights, width * len(labels)).reshape(-1, width)[:, 1:]
    pairwise = ratio(won, totals[labels, None] * totals)
    pairwise[positions, labels] = np.nan
    return ratio(np.nansum(pairwise, axis=1), (~np.isnan(pairwise)).sum(axis=1))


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
