"""The shape `Linear`: weighted sums of the attributes, and a link."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.coefficients import coefficient_frame
from wekabridge.models.model import Model, softmax

Link = Literal["identity", "softmax", "largest"]


@dataclass(frozen=True, eq=False)
class Linear(Model):
    """Each class, or the one number, has a score: its intercept, plus each cell times its weight.

    A label counts as its position. Indicators, scaling and imputation are filters in front. The links are these.

    identity
        The score is the predicted number.
    softmax
        The softmax of the scores gives the probabilities.
    largest
        The first class with the largest score has probability 1.
    """

    weights: np.ndarray = field(repr=False)
    """Attributes by scores. There is a row for every attribute of the header, and that of the class holds zeros."""
    intercepts: np.ndarray = field(repr=False)
    link: Link = "identity"
    if_missing: float = 0.0
    """What a missing cell adds to each score, if it has any weight but 0. NaN leaves the row without an answer."""

    def __post_init__(self) -> None:
        shape = len(self.header.attributes), max(len(self.labels), 1)
        if self.weights.shape != shape or self.intercepts.shape != shape[1:] or self.link not in get_args(Link):
            raise ValueError("its coefficients do not fit the attributes and classes")

    def coefficients(self) -> Any:
        return coefficient_frame(self.header, self.labels or [self.header.target.name], self.weights, self.intercepts)

    def distributions(self, rows: Encoded) -> np.ndarray:
        return rows.in_dense_blocks(self._of_block)

    def _of_block(self, rows: Encoded) -> np.ndarray:
        used = np.flatnonzero(self.weights.any(axis=1))
        cells = rows.dense(used)
        is_missing = np.isnan(cells)
        cells[is_missing] = 0
        scores = cells @ self.weights[used] + self.intercepts
        incomplete = is_missing.any(axis=1)
        scores[incomplete] += self.if_missing * is_missing[incomplete].sum(axis=1, keepdims=True)
        if self.link == "identity":
            return scores
        answers = softmax(scores) if self.link == "softmax" else np.eye(scores.shape[1])[scores.argmax(axis=1)]
        return np.where(np.isnan(scores), 0, answers)
