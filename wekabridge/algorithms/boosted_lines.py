"""What LogitBoost shares with SimpleLogistic and LMT, which use it to boost lines through one attribute."""

from collections.abc import Iterable

import numpy as np

from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject


def summed_lines(lines_by_class: Iterable[list[JavaObject | None]], header: Header) -> tuple[np.ndarray, np.ndarray]:
    """The slopes, as attributes by classes, and the intercepts of the sum of each class's saved lines."""
    size = len(header.labels)
    weights, intercepts = np.zeros((len(header.attributes), size)), np.zeros(size)
    for label, lines in enumerate(lines_by_class):
        for line in filter(None, lines):
            intercepts[label] += line.m_intercept
            if line.m_slope:
                weights[line.m_attributeIndex, label] += line.m_slope
    return weights, intercepts


def damped(scores: np.ndarray, size: int) -> np.ndarray:
    """LogitBoost multiplies the scores of K classes by (K - 1) / K."""
    return scores * (size - 1) / size


def centring_matrix(size: int) -> np.ndarray:
    """The matrix that centres the scores of so many classes on their mean, and damps them."""
    return damped(np.eye(size) - 1 / size, size)
