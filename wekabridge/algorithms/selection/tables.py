"""Attributes as labels, and their tables of counts against one another."""

from collections.abc import Callable

import numpy as np

from wekabridge.algorithms.filters.columns import numeric_predictors
from wekabridge.algorithms.filters.mdl_cuts import mdl_cuts
from wekabridge.algorithms.tallies import totals
from wekabridge.data.encoded import Encoded

_CELLS_AT_ONCE = 2**21


class Labelled:
    """Rows of weight 1, their numbers binned by Fayyad and Irani's rule. A missing value is the label -1."""

    def __init__(self, data: Encoded) -> None:
        columns, numeric = data.columns(), numeric_predictors(data.header)
        self.sizes = np.array([len(attribute.labels) for attribute in data.attributes])
        all_cuts = dict(zip(numeric, mdl_cuts(data, numeric, use_better_encoding=True), strict=True))
        self.sizes[numeric] = [len(cuts) + 1 for cuts in all_cuts.values()]
        self.codes = np.empty((len(columns), len(data.weights)), np.min_scalar_type(-1 - self.sizes.max()))
        for at, cells in enumerate(columns):
            self.codes[at] = np.where(
                ~np.isnan(cells), np.searchsorted(all_cuts[at], cells) if at in all_cuts else cells, -1
            )
        self.count, self.class_index = len(data.weights), data.class_index
        self.predictors = [at for at in range(len(columns)) if at != data.class_index]

    def measured(self, measure: Callable[[np.ndarray], np.ndarray], against: int) -> np.ndarray:
        """Return the measure of each attribute's table against one attribute, with missing values spread over labels.

        The measure gets an array of an attribute's labels by those of `against` by tables.
        """
        found, width = np.zeros(len(self.sizes)), self.sizes[against] + 1
        others = self.codes[against].astype(int) % width
        # Tables of a like height are counted together, with empty rows to spare.
        scales = np.log2(np.maximum(self.sizes, 8) - 1).astype(int)
        for scale in np.unique(scales):
            alike = np.flatnonzero(scales == scale)
            height = self.sizes[alike].max() + 1
            step = max(1, _CELLS_AT_ONCE // max(height * width, self.count))
            for first in range(0, len(alike), step):
                chosen = alike[first : first + step]
                cells = (self.codes[chosen].astype(int) % height * width + others) * len(chosen)
                cells += np.arange(len(chosen))[:, None]
                counts = np.bincount(cells.ravel(), minlength=height * width * len(chosen))
                found[chosen] = measure(_spread(counts.reshape(height, width, len(chosen))))
        return found


def _spread(counts: np.ndarray) -> np.ndarray:
    """Share out the last row and column, which count missing values, in proportion to the known ones."""
    if not counts[-1].any() and not counts[:, -1].any():
        return counts[:-1, :-1]
    known, rows, columns = counts[:-1, :-1], totals(counts.swapaxes(0, 1))[:-1], totals(counts)[:-1]
    spread = np.zeros(counts.shape)
    spread[:-1, :-1] = known + _shares(rows)[:, None] * counts[-1, :-1] + _shares(columns) * counts[:-1, -1:]
    spread[:-1, :-1] += _shares(known.reshape(-1, counts.shape[2])).reshape(known.shape) * counts[-1, -1]
    spread[-1, -1] = np.where(known.any(axis=(0, 1)), 0, counts[-1, -1])
    return np.where(rows.any(axis=0) & columns.any(axis=0), spread, counts)


def _shares(counts: np.ndarray) -> np.ndarray:
    whole = totals(counts)
    return counts / np.where(whole > 0, whole, 1)
