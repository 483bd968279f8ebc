"""Sums, variances and entropies of training rows.

Each sum runs from the first term to the last, as WEKA's do, since last bits decide ties.
"""

import math
from collections.abc import Sequence
from functools import cache

import numpy as np

from wekabridge.data.encoded import DENSE_CELLS_AT_ONCE, Encoded
from wekabridge.errors import LearnerError
from wekabridge.models.trees.nodes import EPSILON

LN_2 = math.log(2)
_LARGEST_TABLE = 2**22


def with_known_class(data: Encoded) -> Encoded:
    is_unknown = np.isnan(data.column(data.class_index))
    return data.take(np.flatnonzero(~is_unknown)) if is_unknown.any() else data


def of_known_class(data: Encoded) -> Encoded:
    """Return the rows of known class. Raise `LearnerError` if there is none."""
    check_known_class(data)
    return with_known_class(data)


def check_known_class(data: Encoded) -> None:
    if np.isnan(data.column(data.class_index)).all():
        raise LearnerError("There is no training row of known class. Give it some.")


def total(terms: np.ndarray, start: float = 0.0) -> float:
    return float(np.append(start, terms).cumsum()[-1])


def totals(values: np.ndarray) -> np.ndarray:
    """Return the sums along the first axis."""
    if values.ndim == 1 or len(values) > values[0:1].size:
        return np.cumsum(values, axis=0)[-1] if len(values) else np.zeros(values.shape[1:])
    result = values[0].copy()
    for row in values[1:]:
        result += row
    return result


def tally(places: np.ndarray, weights: np.ndarray, size: int, start: float = 0.0) -> np.ndarray:
    """Return the weight at each of `size` places, added to `start`."""
    counts = np.full(size, start)
    np.add.at(counts, places.astype(np.intp, copy=False), weights)
    return counts


def label_counts(data: Encoded, start: float) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """Return each nominal predictor's labels by classes, with each count begun at `start`, and each class's total.

    Every class is known. Missing cells are passed over.
    """
    attributes = [at for at, attribute in enumerate(data.attributes) if attribute.labels and at != data.class_index]
    step = max(DENSE_CELLS_AT_ONCE // max(len(data.weights), 1), 1)
    blocks = (attributes[first : first + step] for first in range(0, len(attributes), step))
    return {at: counts for block in blocks for at, counts in _label_counts(data, block, start).items()}


def _label_counts(data: Encoded, attributes: list[int], start: float) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    labels, size = np.array([len(data.attributes[at].labels) for at in attributes], int), len(data.header.labels)
    # One table holds them all. Each attribute has a line for missing cells, and then one for each label.
    firsts = np.cumsum(labels + 1) - labels
    codes = np.fmax(data.dense(attributes), -1).astype(np.intp)
    classes, cells = data.column(data.class_index).astype(np.intp)[:, None], (labels + 1).sum() * size
    places = (codes + firsts) * size + classes
    if start % 1 == 0 and (data.weights == 1).all():  # whole numbers give the same sum in any order
        counts = (np.bincount(places.ravel("K"), minlength=cells) + float(start)).reshape(-1, size)
        running = counts.cumsum(axis=0)
        class_totals = running[firsts + labels - 1] - running[firsts - 1]
    else:
        weights, class_totals = data.weights.repeat(len(attributes)), (labels * start).repeat(size)
        counts = tally(places.ravel(), weights, cells, start).reshape(-1, size)
        np.add.at(class_totals, (np.arange(len(attributes)) * size + classes).ravel(), weights * (codes >= 0).ravel())
        class_totals = class_totals.reshape(-1, size)
    return {
        at: (counts[first : first + count], of_classes)
        for at, first, count, of_classes in zip(attributes, firsts.tolist(), labels.tolist(), class_totals, strict=True)
    }


def running_variance(values: Sequence[float], weights: Sequence[float]) -> float:
    """Return the sample variance by West's updating formula (1979), whose last bits are WEKA's.

    It is NaN unless the weights sum to more than 1. This plain loop runs as Python for the filters, and compiled for
    the learners.
    """
    mean = squares = total = 0.0
    for row in range(len(values)):
        value, weight, is_first = values[row], weights[row], total == 0
        total += weight
        if is_first:
            mean = value
        else:
            step = weight * (value - mean)
            mean += step / total
            squares += step * (value - mean)
    return max(squares, 0.0) / (total - 1) if total > 1 else math.nan


def as_counts(weights: np.ndarray) -> np.ndarray:
    """Return the weights as integers if they are whole. Sums of these are exact, and their logarithms are kept."""
    return weights.astype(np.int64) if (weights % 1 == 0).all() and weights.sum() < _LARGEST_TABLE else weights


@cache
def _x_log_x_table(bits: int) -> np.ndarray:
    return np.array([0.0, *(x * math.log(x) for x in range(1, 2**bits))])


def x_log_x(counts: np.ndarray) -> np.ndarray:
    """Return x ln x of each count, with the C library's logarithm.

    On some processors NumPy's own differs from it in the last bit.
    """
    if counts.dtype.kind == "i":
        return _x_log_x_table(max(10, int(counts.max(initial=0)).bit_length()))[counts]
    from scipy.special import xlogy

    positive = np.maximum(counts, 0)
    return xlogy(positive, positive)


def entropy_given_branch(counts: np.ndarray) -> np.ndarray:
    """Return the mean entropy of the branches, in bits. `counts` is branches by classes by tables."""
    nats, weight = np.zeros(counts.shape[2:]), np.zeros(counts.shape[2:])
    for branch in counts:
        for term in x_log_x(branch):
            nats -= term
        size = totals(branch)
        nats += x_log_x(size)
        weight += size
    return np.divide(nats, weight * LN_2, out=np.zeros_like(nats), where=np.abs(weight) >= EPSILON)


def entropy(counts: np.ndarray) -> np.ndarray:
    """Return the entropy in bits. `counts` is classes by tables."""
    return entropy_given_branch(counts[None])
