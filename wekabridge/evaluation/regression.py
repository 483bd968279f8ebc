"""The measures of predicted numbers. They take the rows that have both a true and a predicted value."""

import math

import numpy as np

from wekabridge.evaluation.confusion import ratio
from wekabridge.evaluation.predictions import Predictions


def _used(made: Predictions) -> np.ndarray:
    return made.is_known & ~np.isnan(made.predicted)


def total(made: Predictions) -> float:
    return float(made.weight[made.is_known].sum())


def unpredicted(made: Predictions) -> float:
    return float(made.weight[made.is_known & np.isnan(made.predicted)].sum())


def mean_error(made: Predictions, power: int, *, of_priors: bool = False) -> float:
    """The mean absolute or squared error. As in WEKA, that of the training means divides by unpredicted rows too."""
    used = _used(made)
    if not of_priors:
        estimates, weight = made.predicted, float(made.weight[used].sum())
    elif made.priors is not None:
        estimates, weight = made.priors[:, 0], total(made)
    else:
        return math.nan
    with np.errstate(over="ignore", invalid="ignore"):  # a learner that has diverged has an infinite error
        return ratio(np.abs(estimates[used] - made.actual[used]) ** power @ made.weight[used], weight)


def correlation(made: Predictions) -> float:
    """Pearson's coefficient, with weights. As in WEKA, it is 0 if either side is constant."""
    used = _used(made) & (made.weight > 0)
    if not used.any():
        return math.nan
    actual, predicted, weight = made.actual[used], made.predicted[used], made.weight[used]
    if np.ptp(actual) == 0 or np.ptp(predicted) == 0:
        return 0.0
    with np.errstate(over="ignore", invalid="ignore"):
        if not np.isfinite((weight @ predicted) ** 2):  # WEKA's variance is then infinity minus infinity
            return math.nan
        actual = actual - np.average(actual, weights=weight)
        predicted = predicted - np.average(predicted, weights=weight)
        return ratio(weight @ (actual * predicted), math.sqrt(weight @ actual**2) * math.sqrt(weight @ predicted**2))
