"""ReplaceMissingValues."""

import numpy as np

from wekabridge.algorithms.algorithm import Filter
from wekabridge.algorithms.equivalents import steps
from wekabridge.algorithms.equivalents.description import Preparation
from wekabridge.algorithms.settings import Settings
from wekabridge.algorithms.tallies import total
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.columns import Column, Imputed
from wekabridge.models.transform import ColumnMap, Transform
from wekabridge.models.trees.nodes import EPSILON


def fit(data: Encoded) -> list[Transform]:
    """Return the map that fills in each attribute's mean or mode.

    WEKA takes the weight of the known values, and that of the first label, as what the others leave of the whole.
    """
    whole, fillings = total(data.weights), []
    for attribute, cells in zip(data.attributes, data.columns(), strict=True):
        is_known = ~np.isnan(cells)
        known, weights = cells[is_known], data.weights[is_known]
        if attribute.kind == "nominal":
            counts = np.bincount(known.astype(int), weights, max(1, len(attribute.labels))).astype(float)
            counts[0] = total(-data.weights[cells != 0], whole)
            fillings.append(float(counts.argmax()) if attribute.labels else np.nan)
        else:
            weight = total(-data.weights[~is_known], whole)
            fillings.append(total(known * weights) / weight if weight > EPSILON else 0.0)
    return _filling(data.header, fillings)


def read(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    return _filling(after, saved.m_ModesAndMeans.tolist())


def _filling(header: Header, fillings: list[float]) -> list[Transform]:
    columns = tuple(
        Imputed(at, value)
        if at != header.class_index and attribute.kind in ("numeric", "nominal", "date")
        else Column(at)
        for at, (attribute, value) in enumerate(zip(header.attributes, fillings, strict=True))
    )
    return [ColumnMap(header, columns)]


def equivalent(settings: Settings, header: Header) -> Preparation:
    return Preparation((steps.IMPUTATION,), header)


ALGORITHM = Filter(
    "weka.filters.unsupervised.attribute.ReplaceMissingValues",
    "Fills in means and modes",
    read=read,
    fit=fit,
    equivalent=equivalent,
)
