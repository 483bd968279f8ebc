"""The measures as scikit-learn scorers."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.metadata_routing import MetadataRequest

from wekabridge.data.columns import label_text
from wekabridge.data.pairs import named_numbers
from wekabridge.data.schema import hints_of
from wekabridge.errors import UsageError
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE
from wekabridge.evaluation.measures import find_measure, usable_measure
from wekabridge.evaluation.predictions import Predictions
from wekabridge.learners.estimator import answer_of
from wekabridge.workflows.costs import Costs


class Scorer:
    """A measure for `scoring=`. As is usual in scikit-learn, one for which lower is better is negated.

    The costs are those of `compare`. An array is in declared order, or that of `classes_` if nothing declares one.
    """

    def __init__(
        self,
        measure: str,
        *,
        cost: Any = None,
        ranks: Mapping[str, float] | str | None = None,
        cost_scale: float = DEFAULT_SCALE,
        cost_factor: float = DEFAULT_FACTOR,
    ) -> None:
        self.measure = usable_measure(measure, has_costs=cost is not None or ranks is not None).name
        self.costs = Costs(cost, ranks, cost_scale, cost_factor)
        if self.measure in ("rae", "rrse"):
            raise UsageError(f"{self.measure} needs the training rows, which a scorer never sees. Use compare.")

    def __repr__(self) -> str:
        return f"Scorer({self.measure!r})"

    def get_metadata_routing(self) -> MetadataRequest:
        """Ask for `sample_weight`, where scikit-learn's metadata routing is on."""
        request = MetadataRequest(type(self).__name__)
        request.score.add_request(param="sample_weight", alias=True)
        return request

    def __call__(self, estimator: Any, X: Any, y: Any, sample_weight: Any = None) -> float:
        labels = self._labels(estimator, X, y)
        actual = pd.Index(labels).get_indexer([None if pd.isna(value) else label_text(value) for value in np.ravel(y)])
        weights = None if sample_weight is None else np.asarray(sample_weight, dtype=float)
        made = Predictions.of_rows(labels, actual, *answer_of(estimator, X, labels, asks_for_labels=True), weights)
        measure = find_measure(self.measure)
        return measure.direction * measure(made, self.costs.matrix(labels))

    def _labels(self, estimator: Any, X: Any, y: Any) -> tuple[str, ...]:
        if isinstance(getattr(y, "dtype", None), pd.CategoricalDtype):
            return tuple(map(label_text, y.dtype.categories))
        # A rare class may be absent from a fold, but its rank still counts.
        ranked = [name for name, _ in named_numbers(self.costs.ranks, "ranks")] if self.costs.ranks else []
        seen = list(map(label_text, np.unique(np.concatenate([estimator.classes_, np.ravel(y)]))))
        if set(seen) <= set(declared := hints_of(X).get("labels", ())):
            return tuple(declared)
        return tuple(dict.fromkeys(seen + ranked if set(seen) <= set(ranked) else seen))
