"""The confusion matrix and the measures that it determines. 0/0 is NaN throughout."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Confusion:
    """Weights of classified rows, with true classes in rows."""

    labels: tuple[str, ...]
    counts: np.ndarray
    unclassified: float = 0.0
    unclassified_by_class: np.ndarray | None = None
    """None if the source gives only their sum, as WEKA's printed output does."""

    @property
    def total(self) -> float:
        return float(self.counts.sum()) + self.unclassified

    @property
    def correct(self) -> float:
        return float(np.trace(self.counts))


def ratio(numerator: Any, denominator: Any) -> Any:
    """Divide as Java does: by 0, the result is NaN or infinite, with no error or warning."""
    if isinstance(denominator, float) and denominator:  # most calls, and several times quicker
        return numerator / denominator
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.true_divide(numerator, denominator)


def accuracy(confusion: Confusion) -> float:
    return ratio(confusion.correct, confusion.total)


def kappa(confusion: Confusion) -> float:
    if not confusion.total:
        return np.nan
    counts = confusion.counts
    chance = ratio(counts.sum(axis=1) @ counts.sum(axis=0), counts.sum() ** 2)
    return (ratio(confusion.correct, counts.sum()) - chance) / (1 - chance) if chance < 1 else 1.0


def class_rates(confusion: Confusion) -> dict[str, np.ndarray]:
    """Return the rates of each class against the rest."""
    counts = confusion.counts
    tp = np.diag(counts)
    wrong = counts - np.diag(tp)
    fn, fp = wrong.sum(axis=1), wrong.sum(axis=0)
    # Summed without subtraction, so that an empty cell is exactly 0 whatever the weights.
    others = 1 - np.eye(len(counts))
    tn = ((others @ counts) * others).sum(axis=1)
    sensitivity, precision = ratio(tp, tp + fn), ratio(tp, tp + fp)
    return {
        "sensitivity": sensitivity,
        "specificity": ratio(tn, tn + fp),
        "fp_rate": ratio(fp, tn + fp),
        "precision": precision,
        "f_measure": np.where(
            precision + sensitivity == 0, 0, ratio(2 * precision * sensitivity, precision + sensitivity)
        ),
        "mcc": ratio(tp * tn - fp * fn, np.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
    }


def weighted_average(values: np.ndarray, confusion: Confusion) -> float:
    """Average per-class values by the classified weight of each true class, as WEKA does."""
    totals = confusion.counts.sum(axis=1)
    return ratio((values[totals > 0] * totals[totals > 0]).sum(), totals.sum())


def macro_average(values: np.ndarray) -> float:
    """Average the values that are defined."""
    defined = values[~np.isnan(values)]
    return ratio(defined.sum(), len(defined))


def never_predicted(confusion: Confusion) -> list[str]:
    """Return the classes that have test rows but no predictions."""
    missed = (confusion.counts.sum(axis=1) > 0) & (confusion.counts.sum(axis=0) == 0)
    return [label for label, is_missed in zip(confusion.labels, missed, strict=True) if is_missed]
