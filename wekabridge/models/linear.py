"""The shapes `Linear` and `BoostedLines`: weighted sums of the attributes, and a link."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.coefficients import coefficient_frame
from wekabridge.models.model import Model
from wekabridge.models.sums import add_round, ordered_product, softmax

if TYPE_CHECKING:
    import pandas as pd

Link = Literal["identity", "softmax", "odds", "largest"]
_NEAR_TIE = 1e-9
_SCORES_AT_ONCE = 2**15


@dataclass(frozen=True, eq=False)
class Linear(Model):
    """Each class, or the one number, has a score: its intercept, plus each cell times its weight.

    A label counts as its position. Indicators, scaling and imputation are filters in front. The links are these.

    identity
        The score is the predicted number.
    softmax
        The softmax of the scores gives the probabilities.
    odds
        Each class's probability is 1 over the sum, for all classes, of exp(that one's score - its own). That is the
        softmax with other last bits, which decide ties.
    largest
        The first class with the largest score has probability 1.
    """

    weights: np.ndarray = field(repr=False)
    """Attributes by scores. There is a row for every attribute of the header, and that of the class holds zeros."""
    intercepts: np.ndarray = field(repr=False)
    link: Link = "identity"
    score_if_missing: float | None = None
    """For a row that lacks a cell whose weights are not all 0. NaN is no answer. If None, such a cell counts as 0."""
    adds_intercept_first: bool = False
    """Otherwise each sum ends with it. The cells are added in their order."""
    priors: np.ndarray = field(default_factory=lambda: np.zeros(0), repr=False)
    """If given, the softmax multiplies each class's exponential by its prior before it normalises them."""

    def __post_init__(self) -> None:
        shape = len(self.header.attributes), max(len(self.labels), 1)
        if self.weights.shape != shape or self.intercepts.shape != shape[1:] or self.link not in get_args(Link):
            raise ValueError("its coefficients do not fit the attributes and classes")

    @property
    def starts(self) -> np.ndarray:
        """What each sum begins with."""
        return np.where(self.adds_intercept_first, self.intercepts, 0)

    @property
    def ends(self) -> np.ndarray:
        """What each sum ends with."""
        return np.where(self.adds_intercept_first, 0, self.intercepts)

    def coefficients(self) -> "pd.DataFrame":
        intercepts = self.intercepts + (np.log(self.priors) if len(self.priors) else 0)
        return coefficient_frame(self.header, self.labels or [self.header.target.name], self.weights, intercepts)

    def distributions(self, rows: Encoded) -> np.ndarray:
        return rows.in_dense_blocks(self._of_block)

    def _of_block(self, rows: Encoded) -> np.ndarray:
        used = np.flatnonzero(self.weights.any(axis=1))
        cells = rows.dense(used)
        is_missing = np.isnan(cells)
        cells[is_missing] = 0
        scores = ordered_product(cells, self.weights[used], self.starts) + self.ends
        if self.score_if_missing is not None:
            scores[is_missing.any(axis=1)] = self.score_if_missing
        if self.link == "identity":
            return scores
        if self.link == "softmax":
            answers = softmax(scores, self.priors if len(self.priors) else 1.0)
        elif self.link == "odds":
            answers = _from_odds(scores)
        else:
            answers = np.eye(scores.shape[1])[scores.argmax(axis=1)]
        return np.where(np.isnan(scores), 0, answers)


def _from_odds(scores: np.ndarray) -> np.ndarray:
    """Apply the link "odds". It needs an exponential for each pair of classes, so only rows with a near tie get it."""
    answers = softmax(scores)
    is_tied = (np.diff(np.sort(scores)) < _NEAR_TIE).any(axis=1)
    with np.errstate(over="ignore"):
        answers[is_tied] = 1 / sum(np.exp(other[:, None] - scores[is_tied]) for other in scores[is_tied].T)
    return answers


@dataclass(frozen=True, eq=False)
class BoostedLines(Model):
    """Rounds of LogitBoost, each with a line through one attribute for each class. The softmax gives the answer.

    In each round, the classes' `intercept + slope * cell` are centred on their mean, multiplied by (K - 1) / K for K
    classes, and added to the scores. That is a linear model, but it is worked out line by line, as in WEKA. A filter in
    front has filled in missing cells.
    """

    attributes: np.ndarray = field(repr=False)
    """Rounds by classes, as are the other two. A line whose slope is 0 does not look at its attribute."""
    slopes: np.ndarray = field(repr=False)
    intercepts: np.ndarray = field(repr=False)

    def __post_init__(self) -> None:
        shapes = {table.shape for table in (self.attributes, self.slopes, self.intercepts)}
        if shapes != {(len(self.slopes), len(self.labels))}:
            raise ValueError("its lines do not fit the classes")

    def summed(self) -> Linear:
        """Return the same model with one weight for each attribute and class. Its scores are not centred."""
        size = len(self.labels)
        weights = np.zeros((len(self.header.attributes), size))
        np.add.at(weights, (self.attributes, np.arange(size)), self.slopes)
        return Linear(self.header, weights * (size - 1) / size, self.intercepts.sum(0) * (size - 1) / size, "softmax")

    def coefficients(self) -> "pd.DataFrame":
        linear = self.summed()
        weights, intercepts = (table - table.mean(-1, keepdims=True) for table in (linear.weights, linear.intercepts))
        return coefficient_frame(self.header, self.labels, weights, intercepts)

    def distributions(self, rows: Encoded) -> np.ndarray:
        return rows.in_dense_blocks(self._of_block)

    def _of_block(self, rows: Encoded) -> np.ndarray:
        cells = rows.dense()
        parts = np.array_split(cells, 1 + len(cells) * len(self.labels) // _SCORES_AT_ONCE)
        return np.concatenate([softmax(self._scores(part)) for part in parts])

    def _scores(self, cells: np.ndarray) -> np.ndarray:
        """Return the scores, rows by classes. Each class's lie side by side in memory, which triples the speed."""
        columns = np.nan_to_num(np.ascontiguousarray(cells.T))
        scores = np.zeros((len(self.labels), len(cells))).T
        for attributes, slopes, intercepts in zip(self.attributes, self.slopes, self.intercepts, strict=True):
            add_round(scores, intercepts + slopes * columns[attributes].T)
        return scores
