"""The shape `CostSensitive`: the class of least expected cost under another model's probabilities."""

from dataclasses import dataclass, field, replace

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.model import Model


@dataclass(frozen=True, eq=False)
class CostSensitive(Model):
    """The answer is the class of least expected cost under another model's probabilities."""

    model: Model
    costs: np.ndarray = field(repr=False)
    """True classes are in rows."""

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.model.feature_importances_

    def after_predicting(self, rows: Encoded) -> Model:
        return replace(self, model=self.model.after_predicting(rows))

    def distributions(self, rows: Encoded) -> np.ndarray:
        """Give probability 1 to the cheapest class, or to the first of equally cheap ones, as WEKA does."""
        probabilities = self.model.distributions(rows)
        expected = np.zeros_like(probabilities)
        for actual, costs in enumerate(self.costs):
            expected += probabilities[:, actual, None] * costs
        return np.eye(len(self.costs))[expected.argmin(axis=1)]
