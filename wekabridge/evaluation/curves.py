"""ROC and precision-recall curves and areas, each class against the rest. Ties are exact."""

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
    def _found(self) -> np.ndarray:
        return self.positive.cumsum(axis=-1)

    def beaten(self, ties: Ties = "expected") -> np.ndarray:
        """For a negative at each score, the positive weight that counts as scored above it."""
        behind = {"optimistic": 0.0, "expected": 0.5, "pessimistic": 1.0}[ties]
        return self._found - behind * self.positive

    def roc_area(self, ties: Ties = "expected") -> Any:
        pairs = self.positive.sum(axis=-1) * self.negative.sum(axis=-1)
        return ratio(np.vecdot(self.beaten(ties), self.negative), pairs)

    def roc_curve(self, ties: Ties = "expected") -> tuple[np.ndarray, np.ndarray]:
        """False and true positive rates. Among tied rows, the optimistic curve takes the positives first."""
        x = ratio(np.append(0, np.cumsum(self.negative)), self.negative.sum())
        y = ratio(np.append(0, np.cumsum(self.positive)), self.positive.sum())
        if ties == "expected":
            return x, y
        x, y = np.repeat(x, 2), np.repeat(y, 2)
        return (x[:-1], y[1:]) if ties == "optimistic" else (x[1:], y[:-1])

    def prc_area(self) -> Any:
        precision = np.where(self.positive > 0, ratio(self._found, self._found + self.negative.cumsum(axis=-1)), 0)
        return ratio(np.vecdot(precision, self.positive), self.positive.sum(axis=-1))


def _tally(predictions: Predictions, labels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each of these classes: each row's place in its ranking, and the weights there, as three arrays.

    They are the weights of positives, of negatives and of rows of unknown class. Only the positives' scores need be
    sorted: the odd places are those scores, and each even place holds all rows that lie between two of them.
    """
    assert predictions.probabilities is not None
    scores, is_positive = -predictions.probabilities.T[labels], predictions.actual == labels[:, None]
    places = np.empty(scores.shape, dtype=np.intp)
    for place, own, is_own in zip(places, scores, is_positive, strict=True):
        levels = np.append(np.unique(own[is_own]), np.inf)
        above = levels.searchsorted(own).clip(max=len(levels) - 1)
        np.add(2 * above, levels[above] == own, out=place)
    width = int(places.max(initial=0)) + 1
    places += width * np.arange(len(labels))[:, None]
    side = np.where(predictions.actual >= 0, 1, 2) - is_positive
    cells, weights = places + len(labels) * width * side, np.tile(predictions.weight, len(labels))
    return places, np.bincount(cells.ravel(), weights, 3 * len(labels) * width).reshape(3, len(labels), width)


def ranking(predictions: Predictions, label: int) -> Ranking:
    positive, negative, _ = _tally(predictions, np.array([label]))[1][:, 0]
    is_used = (positive != 0) | (negative != 0)
    return Ranking(positive[is_used], negative[is_used])


def class_areas(predictions: Predictions) -> dict[str, np.ndarray]:
    """All areas for each class. Those named weka_ count rows of unknown class as negatives, as WEKA does."""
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
            _mean_pairwise_areas(predictions, labels, ranked.beaten().ravel()[places], totals),
        )
    return dict(zip(names, areas, strict=True))


def _mean_pairwise_areas(made: Predictions, labels: np.ndarray, beaten: np.ndarray, totals: np.ndarray) -> np.ndarray:
    """Each class against each other class alone. `beaten` is classes by rows."""
    own, width = np.arange(len(labels)), len(totals) + 1
    cells = width * own[:, None] + (made.actual + 1)
    won = np.bincount(cells.ravel(), (beaten * made.weight).ravel(), width * len(labels)).reshape(-1, width)[:, 1:]
    pairwise = ratio(won, totals[labels, None] * totals)
    pairwise[own, labels] = np.nan
    return ratio(np.nansum(pairwise, axis=1), (~np.isnan(pairwise)).sum(axis=1))
