"""How much each attribute's tests lower the impurity of a tree's training rows.

A test's gain is the sum over its branches of w * |m - M|^2, where w is the branch's training weight, m its class
shares or its mean number, and M the same for all the test's rows. That is the fall in Gini impurity, or in squared
error, times the weight of those rows: scikit-learn's mean decrease in impurity.
"""

import numpy as np


def gains(nodes: np.ndarray, weights: np.ndarray, means: np.ndarray, attribute_count: int) -> np.ndarray:
    """The summed gains of each attribute. Of `weights` and `means`, only the leaves' rows are read."""
    weights, means = weights.copy(), np.where(weights[:, None] > 0, means, 0.0)
    totals = np.zeros(attribute_count)
    inner = np.flatnonzero(nodes["branches"])[::-1]  # children stand after their parent
    for node, (attribute, first, count) in zip(
        inner, nodes[["attribute", "first", "branches"]][inner].tolist(), strict=True
    ):
        branch_weights, branch_means = weights[first : first + count], means[first : first + count]
        weights[node] = branch_weights.sum()
        means[node] = branch_weights @ branch_means / (weights[node] or 1)
        totals[attribute] += branch_weights @ ((branch_means - means[node]) ** 2).sum(axis=1)
    return totals


def as_shares(values: np.ndarray) -> np.ndarray:
    """They add up to 1, unless all are 0."""
    return values / (values.sum() or 1)
