"""The measures of predicted numbers. They take the rows that have both a true and a predicted value."""

import math

import numpy as np

from wekabridge.evaluation.confusion import ratio
from wekabridge.evaluation.predictions import Predictions


def _used(predictions: Predictions) -> np.ndarray:
    return predictions.is_known & ~np.isnan(predictions.predicted)


def total(predictions: Predictions) -> float:
    return float(predictions.weight[predictions.is_known].sum())


def unpredicted(predictions: Predictions) -> float:
    return float(predictions.weight[predictions.is_known & np.isnan(predictions.predicted)].sum())


def mean_error(predictions: Predictions, power: int, *, of_priors: bool = False) -> float:
    """Return the mean absolute or squared error.

    As in WEKA, that of the training means divides by unpredicted rows too.
    """
    used = _used(predictions)
    if not of_priors:
        estimates, weight = predictions.predicted, float(predictions.weight[used].sum())
    elif predictions.priors is not None:
        estimates, weight = predictions.priors[:, 0], total(predictions)
    else:
        return math.nan
    with np.errstate(over="ignore", invalid="ignore"):  # a learner that has diverged has an infinite error
        return ratio(np.abs(estimates[used] - predictions.actual[used]) ** power @ predictions.weight[used], weight)


def correlation(predictions: Predictions) -> float:
    """Return Pearson's coefficient, with weights. As in WEKA, it is 0 if either side is constant."""
    used = _used(predictions) & (predictions.weight > 0)
    if not used.any():
        return math.nan
    actual, predicted, weight = predictions.actual[used], predictions.predicted[used], predictions.weight[used]
    if np.ptp(actual) == 0 or np.ptp(predicted) == 0:
        return 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite((weight @ predicted) ** 2):  # WEKA's variance is then infinity minus infinity
            return math.nan
        actual = actual - np.average(actual, weights=weight)
        predicted = predicted - np.average(predicted, weights=weight)
        return ratio(weight @ (actual * predicted), math.sqrt(weight @ actual**2) * math.sqrt(weight @ predicted**2))
