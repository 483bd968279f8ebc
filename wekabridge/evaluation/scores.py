"""All measures of one run, pooled and fold by fold, and rankings of runs."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.evaluation.confusion import Confusion, macro_average
from wekabridge.evaluation.measures import Evidence, measures_of
from wekabridge.evaluation.predictions import Predictions


@dataclass(frozen=True, eq=False)
class Scores:
    confusion: Confusion | None
    """None for regression, and for a saved output that has no matrix."""
    pooled: dict[str, float]
    per_class: dict[str, np.ndarray]
    by_fold: dict[str, np.ndarray]
    """One value for each split. Empty if only a confusion matrix is known."""

    def fold_mean(self, name: str) -> float:
        return float(macro_average(self.by_fold[name]))

    def fold_std(self, name: str) -> float:
        values = self.by_fold[name][np.isfinite(self.by_fold[name])]
        return float(values.std(ddof=1)) if len(values) > 1 else np.nan


def _measured(evidence: Evidence) -> dict[str, float]:
    return {name: float(measure.function(evidence)) for name, measure in measures_of(evidence.task).items()}


def score(source: Predictions | Confusion, cost: np.ndarray | None = None) -> Scores:
    evidence = Evidence.of(source, cost)
    pooled, by_fold = _measured(evidence), {}
    if isinstance(source, Predictions):
        folds = [
            pooled if len(part) == len(source) else _measured(Evidence.of(part, cost)) for part in source.by_split()
        ]
        by_fold = {name: np.array([fold[name] for fold in folds]) for name in measures_of(evidence.task)}
    if evidence.task == "regression":
        return Scores(None, pooled, {}, by_fold)
    return Scores(evidence.confusion, pooled, evidence.per_class, by_fold)


def dense_ranks(values: Sequence[float], direction: int) -> list[int | None]:
    """Rank from 1, best first. Ties share a rank and leave no gap; an undefined value has no rank."""
    keys = np.round(-direction * np.array(values, dtype=float), 10)  # rounding noise is no difference
    distinct = np.unique(keys[~np.isnan(keys)])
    return [None if np.isnan(key) else int(np.searchsorted(distinct, key)) + 1 for key in keys]
