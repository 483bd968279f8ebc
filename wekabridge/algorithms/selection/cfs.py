"""Hall's correlation-based selection (1999): attributes that tell much of the class, and little of each other."""

from functools import cache

import numpy as np

from wekabridge.algorithms.selection.best_first import Subset, best_first
from wekabridge.algorithms.selection.tables import Labelled
from wekabridge.algorithms.tallies import totals, x_log_x
from wekabridge.models.trees.nodes import EPSILON


def symmetrical_uncertainty(tables: np.ndarray) -> np.ndarray:
    rows, columns = totals(tables.swapaxes(0, 1)), totals(tables)
    whole = x_log_x(totals(rows))
    of_rows, of_columns = whole - totals(x_log_x(rows)), whole - totals(x_log_x(columns))
    shared = of_rows + of_columns - (whole - x_log_x(tables).sum(axis=(0, 1)))
    both_vary = (of_rows >= EPSILON) & (of_columns >= EPSILON)
    return np.divide(2 * shared, of_rows + of_columns, out=np.zeros_like(shared), where=both_vary)


def cfs_subset(data: Labelled, search_termination: int = 5, locally_predictive: bool = True) -> list[int]:
    @cache
    def correlations(attribute: int) -> np.ndarray:
        """Return an attribute's correlation with each other one, in 32 bits.

        Two predictors with no correlation at all count as copies of each other.
        """
        found = data.measured(symmetrical_uncertainty, attribute)
        return np.where(np.abs(found) < EPSILON, attribute != data.class_index, found).astype(np.float32).astype(float)

    relevance = correlations(data.class_index)

    def merits_with(subset: Subset, others: list[int]) -> list[float]:
        among = np.array([correlations(attribute) for attribute in subset]).reshape(len(subset), len(relevance))
        redundancy = np.triu(among[:, list(subset)], 1).sum() + among[:, others].sum(axis=0)
        useful = relevance[list(subset)].sum() + relevance[others]
        return np.abs(useful / np.sqrt(len(subset) + 1 + 2 * redundancy)).tolist()

    kept = list(best_first(data.predictors, 0.0, merits_with, search_termination))
    if locally_predictive:
        # An attribute joins them if it is nearer to the class than to any of them.
        for attribute in sorted(sorted({*data.predictors} - {*kept}), key=lambda other: -relevance[other]):
            if all(correlations(other)[attribute] <= relevance[attribute] for other in kept):
                kept.append(attribute)
    return sorted(kept)
