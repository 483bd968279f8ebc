"""The shape `Filtered`: a model behind fitted filters."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.models.coefficients import traced
from wekabridge.models.model import Model
from wekabridge.models.neighbours import has_neighbours
from wekabridge.models.transform import ColumnMap, Transform, transformed

if TYPE_CHECKING:
    import pandas as pd

_CELLS_AT_ONCE = 2**22


@dataclass(frozen=True, eq=False)
class Filtered(Model):
    transforms: tuple[Transform, ...] = field(repr=False)
    model: Model

    def distributions(self, rows: Encoded) -> np.ndarray:
        # Indicators and words make a table far wider than it was.
        step = max(1, _CELLS_AT_ONCE // max(len(transform.header.attributes) for transform in self.transforms))
        count, model, answers = len(rows.weights), self.model, []
        for start in range(0, max(count, 1), step):
            block = transformed(rows.take(np.arange(start, min(start + step, count))), self.transforms)
            answers.append(model.distributions(block))
            if start + step < count:
                model = model.after_predicting(block)
        return np.concatenate(answers)

    def after_predicting(self, rows: Encoded) -> Model:
        if not has_neighbours(self.model):  # nothing would change, so the rows need not be filtered again
            return self
        return replace(self, model=self.model.after_predicting(transformed(rows, self.transforms)))

    def to_rules(self) -> Any:
        return replace(self.model.to_rules(), whole=self)

    @property
    def feature_importances_(self) -> np.ndarray:
        """For each attribute, the summed shares of all the columns that the filters make of it."""
        shares = np.insert(self.model.feature_importances_, self.model.header.class_index, 0)
        inputs = [self.header, *(transform.header for transform in self.transforms[:-1])]
        for header, transform in reversed(list(zip(inputs, self.transforms, strict=True))):
            if not isinstance(transform, ColumnMap):
                raise AttributeError("A model behind a filter that counts words has no feature_importances_.")
            shares = np.bincount([column.source for column in transform.columns], shares, len(header.attributes))
        return np.delete(shares, self.header.class_index)

    def coefficients(self) -> "pd.DataFrame":
        return traced(self.model.coefficients(), self.header, self.transforms)


def with_filters(header: Header, transforms: Sequence[Transform], model: Model) -> Model:
    """Return the model behind these transforms, as one chain."""
    if not transforms:
        return model
    if isinstance(model, Filtered):
        return Filtered(header, (*transforms, *model.transforms), model.model)
    return Filtered(header, tuple(transforms), model)
