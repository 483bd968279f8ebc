"""The shape `CostSensitive`: the class of least expected cost under another model's probabilities."""

from dataclasses import dataclass, field, replace

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.model import Model


@dataclass(frozen=True, eq=False)
class CostSensitive(Model):
    model: Model
    costs: np.ndarray = field(repr=False)
    """True classes are in rows."""

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.model.feature_importances_

    def after_predicting(self, rows: Encoded) -> Model:
        return replace(self, model=self.model.after_predicting(rows))

    def distributions(self, rows: Encoded) -> np.ndarray:
        """As in WEKA, the cheapest class gets probability 1, and the first of equally cheap ones."""
        probabilities = self.model.distributions(rows)
        expected = np.zeros_like(probabilities)
        for actual, costs in enumerate(self.costs):
            expected += probabilities[:, actual, None] * costs
        return np.eye(len(self.costs))[expected.argmin(axis=1)]
