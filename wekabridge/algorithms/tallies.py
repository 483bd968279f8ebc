"""Sums over training rows. Each runs from the first row to the last, as WEKA's do, since last bits decide ties."""

import numpy as np

from wekabridge.data.encoded import DENSE_CELLS_AT_ONCE, Encoded
from wekabridge.errors import LearnerError


def with_known_class(data: Encoded) -> Encoded:
    is_unknown = np.isnan(data.column(data.class_index))
    return data.take(np.flatnonzero(~is_unknown)) if is_unknown.any() else data


def of_known_class(data: Encoded) -> Encoded:
    """As `with_known_class`, for a learner that needs at least one such row."""
    check_known_class(data)
    return with_known_class(data)


def check_known_class(data: Encoded) -> None:
    if np.isnan(data.column(data.class_index)).all():
        raise LearnerError("There is no training row of known class. Give it some.")


def total(terms: np.ndarray, start: float = 0.0) -> float:
    return float(np.append(start, terms).cumsum()[-1])


def totals(values: np.ndarray) -> np.ndarray:
    """The sums along the first axis."""
    if values.ndim == 1 or len(values) > values[0:1].size:
        return np.cumsum(values, axis=0)[-1] if len(values) else np.zeros(values.shape[1:])
    result = values[0].copy()
    for row in values[1:]:
        result += row
    return result


def tally(places: np.ndarray, weights: np.ndarray, size: int, start: float = 0.0) -> np.ndarray:
    """The weight at each of `size` places, added to `start`."""
    counts = np.full(size, start)
    np.add.at(counts, places.astype(np.intp, copy=False), weights)
    return counts


def label_counts(data: Encoded, start: float) -> dict[int, tuple[np.ndarray, np.ndarray]]:
    """For each nominal predictor, its labels by classes, with each count begun at `start`, and each class's total.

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
        totals = running[firsts + labels - 1] - running[firsts - 1]
    else:
        weights, totals = data.weights.repeat(len(attributes)), (labels * start).repeat(size)
        counts = tally(places.ravel(), weights, cells, start).reshape(-1, size)
        np.add.at(totals, (np.arange(len(attributes)) * size + classes).ravel(), weights * (codes >= 0).ravel())
        totals = totals.reshape(-1, size)
    return {
        at: (counts[first : first + count], own)
        for at, first, count, own in zip(attributes, firsts.tolist(), labels.tolist(), totals, strict=True)
    }
