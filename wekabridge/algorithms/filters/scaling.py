"""Normalize and Standardize, which rescale numbers."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from wekabridge.algorithms.algorithm import Filter
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Preparation, Setting
from wekabridge.algorithms.filters.columns import numeric_predictors
from wekabridge.algorithms.settings import Option, Settings
from wekabridge.algorithms.tallies import running_variance, total
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.columns import Column, Scaled
from wekabridge.models.transform import ColumnMap, Transform

NORMALIZE_OPTIONS = (Option("-S", "scale", 1.0), Option("-T", "translation", 0.0))


def _mean_of(cells: np.ndarray, weights: np.ndarray) -> float:
    """Return the weighted mean of the known values, or 0 if no value is known."""
    is_known = ~np.isnan(cells)
    weight = total(weights[is_known])
    return total((cells * weights)[is_known]) / weight if weight > 0 else 0.0


def _variance_of(cells: np.ndarray, weights: np.ndarray) -> float:
    """Return the weighted variance of the known values. It is NaN unless their weights sum to more than 1."""
    is_known = ~np.isnan(cells) & (weights > 0)
    return running_variance(cells[is_known].tolist(), weights[is_known].tolist())


def _each_number(header: Header, scaled: Callable[[int], Scaled]) -> list[Transform]:
    numbers = set(numeric_predictors(header))
    columns = tuple(scaled(at) if at in numbers else Column(at) for at in range(len(header.attributes)))
    return [ColumnMap(header, columns)]


def _to_range(at: int, low: float, high: float, scale: float, translation: float) -> Scaled:
    return Scaled(at, low, high - low, scale, translation) if high > low else Scaled(at, 0, 1, 0)


def _to_deviations(at: int, mean: float, deviation: float) -> Scaled:
    return Scaled(at, mean, deviation if deviation > 0 else 1.0)


def fit_normalize(data: Encoded, scale: float = 1.0, translation: float = 0.0) -> list[Transform]:
    lows, highs = (ends.tolist() for ends in data.ranges())
    return _each_number(data.header, lambda at: _to_range(at, lows[at], highs[at], scale, translation))


def fit_standardize(data: Encoded) -> list[Transform]:
    columns = data.columns()

    def scaled(at: int) -> Scaled:
        cells = columns[at]
        return _to_deviations(at, _mean_of(cells, data.weights), math.sqrt(_variance_of(cells, data.weights)))

    return _each_number(data.header, scaled)


def read_normalize(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    def scaled(at: int) -> Scaled:
        low, high = float(saved.m_MinArray[at]), float(saved.m_MaxArray[at])
        return _to_range(at, low, high, saved.m_Scale, saved.m_Translation)

    return _each_number(after, scaled)


def read_standardize(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    return _each_number(after, lambda at: _to_deviations(at, float(saved.m_Means[at]), float(saved.m_StdDevs[at])))


def normalize_equivalent(settings: Settings, header: Header) -> Preparation:
    scale, low = settings["scale"], settings["translation"]
    if scale <= 0:
        steps.no_counterpart("Normalize", f"The option -S {scale:g}")
    ends = Setting("feature_range", (low, low + scale), f"-S {scale:g} -T {low:g}")
    return Preparation((replace(steps.NORMALIZE, stands_for="Normalize", settings=(ends,), numbers_only=True),), header)


def standardize_equivalent(settings: Settings, header: Header) -> Preparation:
    divisor = "WEKA's standard deviation divides by n - 1, and scikit-learn's by n."
    return Preparation((replace(steps.STANDARDIZE, numbers_only=True),), header, (divisor,))


NORMALIZE = Filter(
    "weka.filters.unsupervised.attribute.Normalize",
    "Scales numbers from 0 to 1",
    options=NORMALIZE_OPTIONS,
    read=read_normalize,
    fit=fit_normalize,
    equivalent=normalize_equivalent,
)
STANDARDIZE = Filter(
    "weka.filters.unsupervised.attribute.Standardize",
    "Scales numbers to mean 0 and deviation 1",
    read=read_standardize,
    fit=fit_standardize,
    equivalent=standardize_equivalent,
)
