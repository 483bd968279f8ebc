"""NaiveBayes's estimates for each attribute and class (John and Langley, 1995)."""

import numpy as np

from wekabridge.algorithms.tallies import label_counts, tally, total
from wekabridge.data.encoded import Encoded
from wekabridge.models.bayes import Bayes, Counts, KernelDensity, Normal

_LEAST_KERNEL_PRECISION = 1e-6


def estimated(data: Encoded, use_kernels: bool) -> Bayes:
    """For rows of known class."""
    header = data.header
    if any(attribute.kind == "numeric" for attribute in header.predictors):
        from wekabridge.algorithms.kernels.normal_bayes import normals_of, precisions_of
        from wekabridge.algorithms.kernels.table import known_rows, small_table_of

        table = small_table_of(data)
        rows, weights = known_rows(table, data)
        precisions = precisions_of(table, rows, weights)
        means, deviations = normals_of(table, rows, weights, precisions)
        data = data.take(rows)
    columns, weights, size = data.columns(), data.weights, len(header.labels)
    classes, counts = columns[data.class_index], label_counts(data, 1.0)
    factors: list[Counts | Normal | KernelDensity] = []
    for at, attribute in enumerate(data.attributes):
        if at == data.class_index:
            continue
        if attribute.labels:
            factors.append(Counts(at, np.zeros(0), *counts[at]))
        elif use_kernels:
            factors.append(_density(at, columns[at], classes, weights, size, float(precisions[at])))
        else:
            factors.append(Normal(at, float(precisions[at]), means[at], deviations[at], float(precisions[at])))
    return Bayes(header, tally(classes, weights, size, 1.0), total(weights, size), tuple(factors))


def _density(
    attribute: int, cells: np.ndarray, classes: np.ndarray, weights: np.ndarray, size: int, precision: float
) -> KernelDensity:
    """A kernel stands on each rounded number. Its deviation is the class's range over the root of its weight."""
    precision = max(precision, _LEAST_KERNEL_PRECISION)
    counted = ~np.isnan(cells) & (weights != 0)
    classes, weights = classes[counted], weights[counted]
    numbers, places = np.unique(np.rint(cells[counted] / precision) * precision, return_inverse=True)
    table = tally(classes * len(numbers) + places, weights, size * len(numbers)).reshape(size, len(numbers))
    centres, totals = tuple(numbers[row != 0] for row in table), tally(classes, weights, size)
    ranges = np.array([own[-1] - own[0] if len(own) else 0.0 for own in centres])
    deviations = np.maximum(ranges / np.sqrt(np.where(totals > 0, totals, 1)), precision / 6)
    own_weights = tuple(row[row != 0] for row in table)
    return KernelDensity(attribute, precision, centres, own_weights, totals, deviations, True, precision)
