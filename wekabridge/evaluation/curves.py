"""ROC and precision-recall curves and areas, each class against the rest. Ties are exact."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from wekabridge.evaluation.confusion import macro_average, ratio
from wekabridge.evaluation.predictions import Predictions

Ties = Literal["expected", "optimistic", "pessimistic"]


@dataclass(frozen=True, eq=False)
class Ranking:
    """The weight of positive and of negative rows at each distinct score, highest score first."""

    positive: np.ndarray
    negative: np.ndarray

    def beaten(self, ties: Ties = "expected") -> np.ndarray:
        """For a negative at each score, the positive weight that counts as scored above it."""
        behind = {"optimistic": 0.0, "expected": 0.5, "pessimistic": 1.0}[ties]
        return np.cumsum(self.positive) - behind * self.positive

    def roc_area(self, ties: Ties = "expected") -> float:
        return ratio(self.beaten(ties) @ self.negative, self.positive.sum() * self.negative.sum())

    def roc_curve(self, ties: Ties = "expected") -> tuple[np.ndarray, np.ndarray]:
        """False and true positive rates. Among tied rows, the optimistic curve takes the positives first."""
        x = ratio(np.append(0, np.cumsum(self.negative)), self.negative.sum())
        y = ratio(np.append(0, np.cumsum(self.positive)), self.positive.sum())
        if ties == "expected":
            return x, y
        x, y = np.repeat(x, 2), np.repeat(y, 2)
        return (x[:-1], y[1:]) if ties == "optimistic" else (x[1:], y[:-1])

    def prc_area(self) -> float:
        found = np.cumsum(self.positive)
        steps = self.positive > 0
        precision = found[steps] / (found + np.cumsum(self.negative))[steps]
        return ratio(precision @ self.positive[steps], self.positive.sum())


def _tally(predictions: Predictions, label: int) -> tuple[np.ndarray, Ranking, np.ndarray]:
    """Return each row's place among the distinct scores, the ranking, and the weight of unknown class there."""
    assert predictions.probabilities is not None
    scores, place = np.unique(-predictions.probabilities[:, label], return_inverse=True)
    side = np.where(predictions.actual == label, 0, np.where(predictions.actual >= 0, 1, 2))
    tally = np.bincount(place * 3 + side, predictions.weight, len(scores) * 3).reshape(-1, 3)
    return place, Ranking(tally[:, 0], tally[:, 1]), tally[:, 2]


def ranking(predictions: Predictions, label: int) -> Ranking:
    return _tally(predictions, label)[1]


def class_areas(predictions: Predictions) -> dict[str, np.ndarray]:
    """All areas for each class. Those named weka_ count rows of unknown class as negatives, as WEKA does."""
    size, known = len(predictions.labels), predictions.actual >= 0
    actual, weight = predictions.actual[known], predictions.weight[known]
    totals = np.bincount(actual, weight, size)
    names = ("auc", "auc_optimistic", "auc_pessimistic", "weka_auc", "prc_area", "weka_prc_area", "auc_hand_till")
    areas = np.full((len(names), size), np.nan)
    for label in np.flatnonzero(totals):
        place, ranked, unknown = _tally(predictions, int(label))
        as_weka = Ranking(ranked.positive, ranked.negative + unknown) if unknown.any() else None
        roc, prc = ranked.roc_area(), ranked.prc_area()
        pairwise = ratio(np.bincount(actual, weight * ranked.beaten()[place[known]], size), totals[label] * totals)
        areas[:, label] = (
            roc,
            ranked.roc_area("optimistic"),
            ranked.roc_area("pessimistic"),
            as_weka.roc_area() if as_weka else roc,
            prc,
            as_weka.prc_area() if as_weka else prc,
            macro_average(np.delete(pairwise, label)),
        )
    return dict(zip(names, areas, strict=True))
