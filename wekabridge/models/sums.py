"""Sums in WEKA's order. Their last bits decide ties, and all their digits where large terms cancel."""

from functools import reduce

import numpy as np

DOUBT = 1e-5
"""A sum that is less than this share of the size of its terms may have digits that depend on their order."""
_FEW_SUMS = 256
_SUMS_AT_ONCE = 2**15


def ordered_product(cells: np.ndarray, weights: np.ndarray, start: np.ndarray | float = 0.0) -> np.ndarray:
    """Return `start + cells @ weights`, with the terms of each sum added from the first to the last."""
    sums = np.zeros((len(cells), weights.shape[1])) + start
    if sums.size <= _FEW_SUMS:
        terms = np.concatenate([sums[None], cells.T[:, :, None] * weights[:, None]])
        return terms.cumsum(axis=0)[-1]
    step = max(_SUMS_AT_ONCE // weights.shape[1], 1)
    for first in range(0, len(cells), step):
        block = sums[first : first + step].T.copy()
        for column, weight in zip(
            np.ascontiguousarray(cells[first : first + step].T), weights[:, :, None], strict=True
        ):
            block += weight * column
        sums[first : first + step] = block.T
    return sums


def add_round(scores: np.ndarray, numbers: np.ndarray) -> None:
    """Add one round of LogitBoost to scores, both rows by K classes: centre its numbers, and take (K - 1) / K."""
    size = scores.shape[1]
    scores += (numbers - reduce(np.add, numbers.T)[:, None] / size) * (size - 1) / size


def normalised(counts: np.ndarray) -> np.ndarray:
    """Divide each row by its sum, if that is above 0. The sum goes from first to last, as in WEKA."""
    totals = np.cumsum(counts, axis=1)[:, -1:]
    return counts / np.where(totals <= 0, 1, totals)


def softmax(scores: np.ndarray, priors: np.ndarray | float = 1.0) -> np.ndarray:
    return normalised(np.exp(scores - scores.max(axis=1, keepdims=True)) * priors)
