"""The shape `Kernel`: support vector machines, one for a number or one for each pair of classes."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import TYPE_CHECKING, Literal, get_args

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.coefficients import coefficient_frame
from wekabridge.models.model import Model
from wekabridge.models.sums import DOUBT, normalised, ordered_product

if TYPE_CHECKING:
    import pandas as pd

Function = Literal["linear", "polynomial", "normalised", "normalised powers", "rbf"]
COUPLING_TOLERANCE = 1e-3
LOST_DISTANCE = 1e12
"""Where gamma times the square of a row is more, rounding decides its distances, and even which features are 0."""
_CELLS_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class Kernel(Model):
    """Each machine's output is its intercept plus some features, each times a factor. A filter fills in missing cells.

    For a row x, whose class counts as 0, and each support vector v, the features are these.

    linear
        x itself. There are no vectors.
    polynomial
        (x.v + offset) ** exponent
    normalised
        ((x.v + offset) / sqrt((x.x + offset) * (v.v + offset))) ** exponent, or 0 if the divisor is 0.
    normalised powers
        The same, but the exponent goes on each of the three brackets. That changes last bits, and so ties.
    rbf
        exp(-gamma * |x - v| ** 2)

    For a number, the one output is the answer. Without `calibration`, each machine votes for the second class of its
    pair if its output is above 0, and otherwise for the first. The shares of the votes are the answer. With it, each
    gives its first class a probability. That is the answer for two classes, and more are joined by `coupled`.
    """

    function: Function
    vectors: np.ndarray = field(repr=False)
    """Support vectors by all attributes, with zeros for the class."""
    terms: np.ndarray = field(repr=False)
    """Machines by terms: the positions of each one's features, in the order in which WEKA adds them."""
    factors: np.ndarray = field(repr=False)
    """Shaped like `terms`. A machine with fewer terms than another is filled up with zeros."""
    intercepts: np.ndarray = field(repr=False)
    pairs: np.ndarray = field(default_factory=lambda: np.zeros((0, 2), int), repr=False)
    """Each machine's two classes."""
    calibration: np.ndarray = field(default_factory=lambda: np.zeros((0, 2)), repr=False)
    """Each machine's a and b. Its first class has the probability 1 / (1 + exp(-(a * output + b)))."""
    mean_outputs: np.ndarray = field(default_factory=lambda: np.full(1, np.nan), repr=False)
    """What each machine's calibration takes in place of an output that is no number."""
    pair_sizes: np.ndarray = field(default_factory=lambda: np.zeros(0), repr=False)
    """The weight of each machine's training rows."""
    exponent: float = 1.0
    offset: float = 0.0
    gamma: float = 0.0

    def __post_init__(self) -> None:
        width = len(self.header.attributes)
        has_terms = self.terms.shape == self.factors.shape and len(self.terms) == len(self.intercepts)
        if self.function not in get_args(Function) or not has_terms or self.vectors.shape[1] != width:
            raise ValueError("its machines do not fit the attributes")

    @cached_property
    def weights(self) -> np.ndarray:
        """Features by machines: the sum of each one's factors."""
        count = len(self.header.attributes) if self.function == "linear" else len(self.vectors)
        weights = np.zeros((count, len(self.intercepts)))
        np.add.at(weights, (self.terms, np.arange(len(self.terms))[:, None]), self.factors)
        return weights

    @property
    def starts(self) -> np.ndarray:
        """What each machine's sum begins with: the intercept for a number, and otherwise 0."""
        return np.where(self.header.task == "regression", self.intercepts, 0)

    @property
    def ends(self) -> np.ndarray:
        """What each machine's sum ends with: the intercept for classes, and otherwise 0."""
        return np.where(self.header.task == "regression", 0, self.intercepts)

    @property
    def doubt(self) -> float:
        """An output that is less than this share of the size of its terms depends on the order of adding them."""
        return 1e-12 if self.labels and not len(self.calibration) else DOUBT

    @property
    def exponents(self) -> tuple[float, float]:
        """The exponents before and after normalising."""
        return (float(self.exponent), 1.0) if self.function == "normalised powers" else (1.0, float(self.exponent))

    @cached_property
    def squares(self) -> np.ndarray:
        """Each vector's product with itself."""
        return _squares(self.vectors)[:, 0]

    def coefficients(self) -> "pd.DataFrame":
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
        with np.errstate(invalid="ignore", over="ignore"):  # as in WEKA, a feature may be infinite, or no number
            return np.concatenate([self._answers(self._outputs(block)) for block in blocks])

    def _features(self, cells: np.ndarray, *, is_exact: bool) -> np.ndarray:
        if self.function == "linear":
            return cells
        multiply, power = (ordered_product, rounded_power) if is_exact else (np.matmul, operator.pow)
        products = multiply(cells, self.vectors.T)
        if self.function == "polynomial":
            return power(products + self.offset, self.exponent)
        if self.function == "rbf":
            return np.exp(self.gamma * (2 * products - _squares(cells) - self.squares))
        before, after = self.exponents
        divisors = np.sqrt(power(_squares(cells) + self.offset, before) * power(self.squares + self.offset, before))
        return power(power(products + self.offset, before) / np.where(divisors == 0, np.inf, divisors), after)

    def _outputs(self, cells: np.ndarray) -> np.ndarray:
        """Return the machines' outputs by quick products of matrices, but in WEKA's order where that may matter."""
        features = self._features(cells, is_exact=False)
        outputs, sizes = features @ self.weights + self.intercepts, np.abs(features) @ np.abs(self.weights)
        if self.function == "rbf":
            reach = self.gamma * _squares(cells)
            sizes = np.where(reach > LOST_DISTANCE, np.nan, sizes * (1 + reach))
        doubtful = np.flatnonzero(~(np.abs(outputs) >= self.doubt * sizes).all(axis=1))
        if len(doubtful):
            outputs[doubtful] = self._ordered_outputs(cells[doubtful])
        return outputs

    def _ordered_outputs(self, cells: np.ndarray) -> np.ndarray:
        features = self._features(cells, is_exact=True)
        outputs = np.empty((len(cells), len(self.intercepts)))
        for machine, (start, end) in enumerate(zip(self.starts, self.ends, strict=True)):
            used = self.factors[machine] != 0  # another machine's feature may be no number
            sums = ordered_product(features[:, self.terms[machine, used]], self.factors[machine, used, None], start)
            outputs[:, machine] = sums[:, 0] + end
        return outputs

    def _answers(self, outputs: np.ndarray) -> np.ndarray:
        if self.header.task == "regression":
            return outputs
        if not len(self.calibration):
            firsts, seconds = np.eye(len(self.labels))[self.pairs.T]
            return normalised((outputs > 0) @ (seconds - firsts) + firsts.sum(axis=0))
        outputs = np.where(np.isnan(outputs), self.mean_outputs, outputs)
        chances = 1 / (1 + np.exp(-(outputs * self.calibration[:, 0] + self.calibration[:, 1])))
        if len(self.labels) == 2:
            return np.hstack([chances, 1 - chances])
        return coupled(chances, self.pairs, self.pair_sizes, len(self.labels))


def rounded_power(bases: np.ndarray, exponent: float) -> np.ndarray:
    """Return powers by the C library, which has Java's last bit 999 times in 1,000.

    NumPy's `**` may miss it once in 20. For squares and roots, both Java and `**` are exact.
    """
    return bases**exponent if exponent in (0.5, 2) else np.float_power(bases, exponent)


def _squares(rows: np.ndarray) -> np.ndarray:
    return np.cumsum(rows * rows, axis=1)[:, -1:]


def padded(rows: Sequence[np.ndarray], dtype: type) -> np.ndarray:
    """Return rows of any lengths as one table, filled up with zeros."""
    table: np.ndarray = np.zeros((len(rows), max(map(len, rows), default=0)), dtype)
    for line, row in zip(table, rows, strict=True):
        line[: len(row)] = row
    return table


def contests(pairs: np.ndarray, sizes: np.ndarray, classes: int) -> tuple[np.ndarray, np.ndarray]:
    """Return two tables of classes by their pairs, in the machines' order: each one's place, and the size of its pair.

    The places count through the first classes of all pairs, and then through the second ones.
    """
    found = [np.nonzero(pairs == label) for label in range(classes)]
    places = padded([machines + sides * len(pairs) for machines, sides in found], int)
    return places, padded([sizes[machines] for machines, _ in found], float)


def coupled(chances: np.ndarray, pairs: np.ndarray, sizes: np.ndarray, classes: int) -> np.ndarray:
    """Return class probabilities by Hastie and Tibshirani's pairwise coupling, starting from equal ones.

    A round multiplies each class by its observed wins over those that the probabilities imply, and normalises. A row
    is finished after a round in which, before normalising, no class moved by over `COUPLING_TOLERANCE` or fell to 0.
    """
    places, weights = contests(pairs, sizes, classes)

    def wins(shares: np.ndarray) -> np.ndarray:
        of_both = np.vstack([shares.T, 1 - shares.T])
        return reduce(np.add, of_both[places.T] * weights.T[:, :, None]).T

    observed = wins(chances)
    answers, active = np.full((len(chances), classes), 1 / classes), np.arange(len(chances))
    while len(active):
        before = answers[active]
        both = before[:, pairs[:, 0]] + before[:, pairs[:, 1]]
        implied = wins(before[:, pairs[:, 0]] / np.where(both == 0, 1, both))
        after = before * (observed[active] / np.where(implied == 0, np.inf, implied))
        answers[active] = normalised(after)
        active = active[((np.abs(after - before) > COUPLING_TOLERANCE) | ((after == 0) & (before > 0))).any(axis=1)]
    return answers
