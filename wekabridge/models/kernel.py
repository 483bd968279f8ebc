"""The shape `Kernel`: support vector machines, one for a number or one for each pair of classes."""

from dataclasses import dataclass, field
from typing import Any, Literal, get_args

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.coefficients import coefficient_frame
from wekabridge.models.model import Model, normalised

Function = Literal["linear", "polynomial", "normalised", "rbf"]
COUPLING_TOLERANCE = 1e-3
_CELLS_AT_ONCE = 2**18
NEAR_ZERO = 1e-9


@dataclass(frozen=True, eq=False)
class Kernel(Model):
    """The machines' outputs are `features @ weights + intercepts`. A filter in front has filled in missing cells.

    For a row x, whose class counts as 0, and each support vector v, the features are these.

    linear
        x itself. There are no vectors.
    polynomial
        (x.v + offset) ** exponent
    normalised
        ((x.v + offset) / sqrt((x.x + offset) * (v.v + offset))) ** exponent, or 0 if the divisor is 0.
    rbf
        exp(-gamma * |x - v| ** 2)

    For a number, the one output is the answer. Without `calibration`, each machine votes for the second class of its
    pair if its output is above 0, and otherwise for the first. The shares of the votes are the answer. With it, each
    gives its first class a probability. That is the answer for two classes, and more are joined by `coupled`.
    """

    function: Function
    vectors: np.ndarray = field(repr=False)
    """Support vectors by all attributes, with zeros for the class."""
    weights: np.ndarray = field(repr=False)
    """Features by machines."""
    intercepts: np.ndarray = field(repr=False)
    pairs: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), int), repr=False)
    """Each machine's two classes."""
    calibration: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)), repr=False)
    """Each machine's a and b. Its first class has the probability 1 / (1 + exp(-(a * output + b)))."""
    pair_sizes: np.ndarray = field(default_factory=lambda: np.zeros(0), repr=False)
    """The weight of each machine's training rows."""
    exponent: float = 1.0
    offset: float = 0.0
    gamma: float = 0.0

    def __post_init__(self) -> None:
        width = len(self.header.attributes)
        shape = width if self.function == "linear" else len(self.vectors), len(self.intercepts)
        if self.function not in get_args(Function) or self.weights.shape != shape or self.vectors.shape[1] != width:
            raise ValueError("its machines do not fit the attributes")

    def coefficients(self) -> Any:
        if self.function != "linear":
            return super().coefficients()
        scores = [f"{self.labels[second]} over {self.labels[first]}" for first, second in self.pairs]
        return coefficient_frame(self.header, scores or [self.header.target.name], self.weights, self.intercepts)

    def distributions(self, rows: Encoded) -> np.ndarray:
        return rows.in_dense_blocks(self._of_block)

    def _of_block(self, rows: Encoded) -> np.ndarray:
        cells = rows.dense().copy()
        cells[:, self.header.class_index] = 0
        blocks = np.array_split(cells, 1 + len(cells) * max(self.weights.shape) // _CELLS_AT_ONCE)
        return np.concatenate([self._answers(self._outputs(self._features(block))) for block in blocks])

    def _features(self, cells: np.ndarray) -> np.ndarray:
        if self.function == "linear":
            return cells
        products = cells @ self.vectors.T
        if self.function == "polynomial":
            return (products + self.offset) ** self.exponent
        of_rows, of_vectors = (cells**2).sum(axis=1, keepdims=True), (self.vectors**2).sum(axis=1)
        if self.function == "rbf":
            return np.exp(self.gamma * (2 * products - of_rows - of_vectors))
        divisors = np.sqrt((of_rows + self.offset) * (of_vectors + self.offset))
        return ((products + self.offset) / np.where(divisors == 0, np.inf, divisors)) ** self.exponent

    def _outputs(self, features: np.ndarray) -> np.ndarray:
        outputs = features @ self.weights + self.intercepts
        # On the boundary the last bit decides the vote, so those sums are taken again from first to last, as in WEKA.
        for machine in np.flatnonzero((np.abs(outputs) < NEAR_ZERO).any(axis=0) & bool(len(self.weights))):
            near = np.abs(outputs[:, machine]) < NEAR_ZERO
            sums = np.cumsum(features[near] * self.weights[:, machine], axis=1)[:, -1]
            outputs[near, machine] = sums + self.intercepts[machine]
        return outputs

    def _answers(self, outputs: np.ndarray) -> np.ndarray:
        if self.header.task == "regression":
            return outputs
        if not len(self.calibration):
            firsts, seconds = np.eye(len(self.labels))[self.pairs.T]
            return normalised((outputs > 0) @ (seconds - firsts) + firsts.sum(axis=0))
        with np.errstate(over="ignore"):
            chances = 1 / (1 + np.exp(-(outputs * self.calibration[:, 0] + self.calibration[:, 1])))
        if len(self.labels) == 2:
            return np.hstack([chances, 1 - chances])
        return coupled(chances, self.pairs, self.pair_sizes, len(self.labels))


def coupled(chances: np.ndarray, pairs: np.ndarray, sizes: np.ndarray, classes: int) -> np.ndarray:
    """Hastie and Tibshirani's pairwise coupling, from equal probabilities.

    A round multiplies each class by its observed wins over those that the probabilities imply, and normalises. A row
    is finished after a round in which, before normalising, no class moved by over `COUPLING_TOLERANCE` or fell to 0.
    """
    firsts, seconds = np.eye(classes)[pairs.T] * sizes[:, None]
    observed = chances @ firsts + (1 - chances) @ seconds
    answers, going = np.full((len(chances), classes), 1 / classes), np.arange(len(chances))
    while len(going):
        before = answers[going]
        both = before[:, pairs[:, 0]] + before[:, pairs[:, 1]]
        shares = before[:, pairs[:, 0]] / np.where(both == 0, 1, both)
        implied = shares @ firsts + (1 - shares) @ seconds
        after = before * (observed[going] / np.where(implied == 0, np.inf, implied))
        answers[going] = normalised(after)
        going = going[((np.abs(after - before) > COUPLING_TOLERANCE) | ((after == 0) & (before > 0))).any(axis=1)]
    return answers
