"""C4.5's pessimistic estimate of errors, which prunes J48 and simplifies rules."""

import math
from statistics import NormalDist

DEFAULT_CONFIDENCE = 0.25


def z_of(confidence: float) -> float:
    return NormalDist().inv_cdf(1 - confidence)


def pessimistic_errors(total: float, wrong: float, confidence: float, z: float) -> float:
    """Return the upper confidence limit on the errors among rows of this total weight."""
    if confidence > 0.5:
        return wrong
    counted = max(wrong, 1.0)
    if counted + 0.5 >= total:
        extra = max(total - counted, 0.0)
    else:
        f = (counted + 0.5) / total
        root = math.sqrt(f / total - f * f / total + z * z / (4 * total * total))
        extra = (f + z * z / (2 * total) + z * root) / (1 + z * z / total) * total - counted
    if wrong < 1:
        flawless = total * (1 - confidence ** (1 / total))
        extra = flawless + wrong * (extra - flawless)
    return wrong + extra
