"""The normal distribution in doubles, which onnxruntime's `Erf` does not take."""

from typing import Any

import numpy as np

from wekabridge.exporters.onnx.graph import Value
from wekabridge.exporters.python.runtime import ERF_BELOW_1, ERFC_BELOW_8, ERFC_FROM_8, FARTHEST, times_ratio


def mass(distance: Value, width: Any, deviation: Any) -> Value:
    """As `models.bayes.mass`."""
    return cumulative((distance + width / 2) / deviation) - cumulative((distance - width / 2) / deviation)


def cumulative(deviates: Value) -> Value:
    """The standard normal distribution function, step by step as in the Python export."""
    x = deviates * np.sqrt(0.5)
    size = x.op("Abs").op("Min", FARTHEST)
    middle = times_ratio(x, x * x, ERF_BELOW_1) * 0.5 + 0.5
    near, far = (times_ratio((-size * size).op("Exp"), size, own) for own in (ERFC_BELOW_8, ERFC_FROM_8))
    tail = (size < 8.0).choose(near, far) * 0.5
    return (size < 1.0).choose(middle, (deviates > 0.0).choose(1.0 - tail, tail))
