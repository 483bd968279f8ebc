"""Liu and Setiono's consistency (1996): the share of rows that have the commonest class of those that look alike."""

import numpy as np

from wekabridge.algorithms.selection.best_first import Subset, best_first
from wekabridge.algorithms.selection.tables import Labelled


def consistent_subset(data: Labelled, search_termination: int = 5) -> list[int]:
    classes, size, count = data.codes[data.class_index].astype(int), data.sizes[data.class_index], data.count

    def divided(groups: np.ndarray, attribute: int) -> np.ndarray:
        """Return the groups, divided by an attribute's labels. A missing value is a label of its own."""
        groups = groups * (data.sizes[attribute] + 1) + data.codes[attribute] + 1
        return groups if groups.max() < count else np.unique(groups, return_inverse=True)[1]

    def merit(groups: np.ndarray) -> float:
        width = groups.max() + 1
        counts = np.bincount(classes * width + groups, minlength=size * width).reshape(size, width)
        return 1 - (count - int(counts.max(axis=0).sum())) / count

    def merits_with(subset: Subset, others: list[int]) -> list[float]:
        groups = np.zeros(count, int)
        for attribute in subset:
            groups = divided(groups, attribute)
        return [merit(divided(groups, attribute)) for attribute in others]

    return list(best_first(data.predictors, merit(np.zeros(count, int)), merits_with, search_termination))
