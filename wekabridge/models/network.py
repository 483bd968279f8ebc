"""The shape `Network`: layers of sigmoid units."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.model import Model
from wekabridge.models.sums import DOUBT, normalised, ordered_product

SATURATION = 45
"""WEKA's sigmoid is exactly 0 below the negative of this, and exactly 1 above it."""


@dataclass(frozen=True, eq=False)
class Network(Model):
    """Each layer gives `sigmoid(inputs @ weights + biases)`. The first takes the cells, and a missing one counts as 0.

    For a number, the last layer has one unit and no sigmoid. For classes, its outputs are normalised. A row
    for which the terms of any unit nearly cancel is worked out again in WEKA's order.
    """

    weights: tuple[np.ndarray, ...] = field(repr=False)
    """Inputs by units, for each layer. The first has a row for every attribute, and that of the class holds zeros."""
    biases: tuple[np.ndarray, ...] = field(repr=False)
    fallback: np.ndarray = field(repr=False)
    """The probabilities of a row whose outputs are all 0."""

    def __post_init__(self) -> None:
        sizes = [len(self.header.attributes), *map(len, self.biases)]
        shapes = [weights.shape for weights in self.weights]
        if shapes != list(pairwise(sizes)) or sizes[-1] != max(len(self.labels), 1):
            raise ValueError("its layers do not fit the attributes and classes")

    def distributions(self, rows: Encoded) -> np.ndarray:
        return rows.in_dense_blocks(self._of_block)

    def _of_block(self, rows: Encoded) -> np.ndarray:
        cells = rows.dense()
        cells = np.where(np.isnan(cells), 0, cells)
        sums = self._last_sums(cells, _quick_product)
        is_doubtful = np.isnan(sums).any(axis=1)
        sums[is_doubtful] = self._last_sums(cells[is_doubtful], ordered_product)
        if self.header.task == "regression":
            return sums
        outputs = sigmoid(sums)
        return np.where(outputs.any(axis=1, keepdims=True), normalised(outputs), self.fallback)

    def _last_sums(self, signals: np.ndarray, product: Callable[..., np.ndarray]) -> np.ndarray:
        """Return the sums of the last layer. `product` takes a layer's inputs, weights and biases."""
        for weights, biases in zip(self.weights[:-1], self.biases[:-1], strict=True):
            signals = sigmoid(product(signals, weights, biases))
        return product(signals, self.weights[-1], self.biases[-1])


def _quick_product(inputs: np.ndarray, weights: np.ndarray, biases: np.ndarray) -> np.ndarray:
    """Return a layer's sums in any order, with NaN for each whose terms nearly cancel. NaN reaches the last layer."""
    sums = inputs @ weights + biases
    return np.where(np.abs(sums) < DOUBT * (np.abs(inputs) @ np.abs(weights)), np.nan, sums)


def sigmoid(sums: np.ndarray) -> np.ndarray:
    return np.where(sums < -SATURATION, 0, 1 / (1 + np.exp(-np.maximum(sums, -SATURATION))))
