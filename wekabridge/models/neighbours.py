"""The shape `Neighbours`: the training rows, of which the nearest vote."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Literal, get_args

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.models.distances import Distances
from wekabridge.models.model import Model
from wekabridge.utils.text import quoted

Weighting = Literal["equal", "inverse", "similarity"]
_CELLS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Neighbours(Model):
    """The `k` nearest rows vote, and so does each row exactly as far as the last. `Distances` says what is near.

    With d = sqrt(squared distance / `attribute_count`), a vote is the row's weight times 1 (equal), 1 / (d + 0.001)
    (inverse) or 1 - d (similarity). Each class starts with 1 / the number of training rows. The answer is each class's
    share of the votes, or the weighted mean of the numbers.

    As in WEKA, each new row first widens `lows` and `highs`, for itself and for the later rows of the same call.
    """

    cells: np.ndarray = field(repr=False)
    """Training rows by `attributes`."""
    attributes: np.ndarray = field(repr=False)
    """The positions of the numeric and nominal attributes that count in the distance."""
    targets: np.ndarray = field(repr=False)
    weights: np.ndarray = field(repr=False)
    lows: np.ndarray = field(repr=False)
    """For each of `attributes`. One that has had no value has infinity here, and minus infinity in `highs`."""
    highs: np.ndarray = field(repr=False)
    attribute_count: float
    k: int = 1
    weighting: Weighting = "equal"
    is_scaled: bool = True
    skips_last_zeros: bool = False
    """Whether the zeros at the end of a sparse row, and after its class, do not widen the ranges, as since 3.8.3."""

    def __post_init__(self) -> None:
        shape = len(self.targets), len(self.attributes)
        if self.cells.shape != shape or self.k < 1 or self.weighting not in get_args(Weighting):
            raise ValueError("its training rows do not fit the attributes")

    @property
    def starts(self) -> tuple[float, float]:
        """The votes that each class has before any neighbour's, and their total."""
        return (1 / len(self.targets), len(self.labels) / len(self.targets)) if self.labels else (0.0, 0.0)

    def distributions(self, rows: Encoded) -> np.ndarray:
        answers = [np.zeros((0, max(len(self.labels), 1)))]
        for cells, lows, highs in self._runs(rows):
            self._check_ranges(cells, highs < lows)
            distances = self.distances(lows, highs)
            for block in self.blocks(len(cells)):
                answers.append(self.votes(len(block), *distances.nearest(cells[block], self.k)))
        return np.concatenate(answers)

    def after_predicting(self, rows: Encoded) -> "Neighbours":
        model = self
        for _, lows, highs in self._runs(rows):
            model = replace(self, lows=lows, highs=highs)
        return model

    def distances(self, lows: np.ndarray, highs: np.ndarray) -> Distances:
        is_nominal = np.array([self.header.attributes[at].kind == "nominal" for at in self.attributes], bool)
        return Distances(self.cells, is_nominal, lows, highs, self.is_scaled)

    def blocks(self, count: int) -> list[np.ndarray]:
        """Return row numbers, in groups whose distances to all training rows take little memory."""
        step = max(1, _CELLS_AT_ONCE // max(self.cells.shape))
        return np.split(np.arange(count), range(step, count, step))

    def votes(self, count: int, rows: np.ndarray, neighbours: np.ndarray, squares: np.ndarray) -> np.ndarray:
        """Return the answers for `count` rows, from what `Distances.nearest` found for them."""
        votes, distances = self.weights[neighbours], self.mean_distances(squares)
        if self.weighting == "inverse":
            votes = votes * (1 / (distances + 0.001))
        elif self.weighting == "similarity":
            votes = votes * (1 - distances)
        start, total = self.starts
        sums, totals = np.full((count, max(len(self.labels), 1)), start), np.full(count, total)
        np.add.at(totals, rows, votes)
        if self.labels:
            np.add.at(sums, (rows, self.targets[neighbours].astype(int)), votes)
        else:
            np.add.at(sums[:, 0], rows, self.targets[neighbours] * votes)
        return sums / np.where(totals > 0, totals, 1)[:, None]

    def mean_distances(self, squares: np.ndarray) -> np.ndarray:
        # The root is squared again, as in WEKA, since the last bit can decide a tie.
        return np.sqrt(np.sqrt(squares) ** 2 / max(self.attribute_count, 1))

    def _check_ranges(self, cells: np.ndarray, is_empty: np.ndarray) -> None:
        """Raise `UsageError` if a skipped zero meets a range that is still empty. WEKA's distance is then NaN."""
        for at in self.attributes[is_empty & (cells == 0).any(axis=0)]:
            if (attribute := self.header.attributes[at]).kind == "numeric":
                raise UsageError(
                    f"IBk has no range for {quoted(attribute.name)}, so only Java can predict a sparse row that leaves "
                    "it out. Drop that attribute, or use `engine` java."
                )

    def _runs(self, rows: Encoded) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """Yield successive rows for which the ranges are the same, with those ranges."""
        lows, highs = self.lows[None], self.highs[None]
        step = max(1, _CELLS_AT_ONCE // len(rows.attributes))
        for start in range(0, len(rows.weights), step):
            block = rows.take(np.arange(start, min(start + step, len(rows.weights))))
            cells = seen = block.dense(self.attributes)
            if self.skips_last_zeros and block.sparse_rows is not None:
                seen = np.where(self.attributes > np.maximum(last_stored(block), block.class_index), np.nan, cells)
            lows = np.fmin.accumulate(np.vstack([lows[-1], seen]))
            highs = np.fmax.accumulate(np.vstack([highs[-1], seen]))
            changes = np.flatnonzero(((lows[2:] != lows[1:-1]) | (highs[2:] != highs[1:-1])).any(axis=1)) + 1
            for first, run in zip([0, *changes], np.split(cells, changes), strict=True):
                yield run, lows[first + 1], highs[first + 1]


def last_stored(rows: Encoded) -> np.ndarray:
    """Return a column of each row's last position that is not 0, or of its very last if the row is dense."""
    last = np.full(len(rows.weights), len(rows.attributes) - 1)
    if rows.sparse_rows is not None:
        last[rows.sparse_rows] = -1
        np.maximum.at(last, *rows.values.nonzero())
    return last[:, None]


def has_neighbours(part: object) -> bool:
    """Return whether a model is or holds `Neighbours`. Its answer for a row then depends on all rows before it."""
    if isinstance(part, Model):
        return isinstance(part, Neighbours) or any(has_neighbours(getattr(part, one.name)) for one in fields(part))
    return isinstance(part, tuple) and any(map(has_neighbours, part))
