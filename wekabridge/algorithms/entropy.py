"""Entropies of many tables of counts at once. The terms are added in WEKA's order, since ties hang on last bits."""

import math
from functools import cache

import numpy as np

from wekabridge.algorithms.tallies import totals
from wekabridge.models.trees.nodes import EPSILON

LN_2 = math.log(2)
_LARGEST_TABLE = 2**22


def as_counts(weights: np.ndarray) -> np.ndarray:
    """The weights as integers if they are whole. Sums of these are exact, and their logarithms are kept."""
    return weights.astype(np.int64) if (weights % 1 == 0).all() and weights.sum() < _LARGEST_TABLE else weights


@cache
def _x_log_x_table(bits: int) -> np.ndarray:
    return np.array([0.0, *(x * math.log(x) for x in range(1, 2**bits))])


def x_log_x(counts: np.ndarray) -> np.ndarray:
    """With the C library's logarithm. On some processors NumPy's own differs from it in the last bit."""
    if counts.dtype.kind == "i":
        return _x_log_x_table(max(10, int(counts.max(initial=0)).bit_length()))[counts]
    from scipy.special import xlogy

    positive = np.maximum(counts, 0)
    return xlogy(positive, positive)


def entropy_given_branch(counts: np.ndarray) -> np.ndarray:
    """The mean entropy of the branches, in bits. `counts` is branches by classes by tables."""
    nats, weight = np.zeros(counts.shape[2:]), np.zeros(counts.shape[2:])
    for branch in counts:
        for term in x_log_x(branch):
            nats -= term
        size = totals(branch)
        nats += x_log_x(size)
        weight += size
    return np.divide(nats, weight * LN_2, out=np.zeros_like(nats), where=np.abs(weight) >= EPSILON)


def entropy(counts: np.ndarray) -> np.ndarray:
    """The entropy in bits. `counts` is classes by tables."""
    return entropy_given_branch(counts[None])
