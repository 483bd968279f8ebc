"""Clusterers as bytes: training them, and assigning rows."""

from typing import Any

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.jvm.java import loops
from wekabridge.jvm.java.instances import row_getter, to_instances
from wekabridge.jvm.java.machine import Weka, using
from wekabridge.jvm.java.models import deserialised, serialised
from wekabridge.jvm.java.objects import reachable
from wekabridge.jvm.release import Scheme


def fit(scheme: Scheme, data: Encoded) -> tuple[bytes, int, bool]:
    """Return the trained clusterer, its number of clusters, and whether it has probabilities."""
    with using(scheme.classpath) as weka:
        clusterer = weka.create(scheme)
        has_densities = any(isinstance(p, weka["weka.clusterers.DensityBasedClusterer"]) for p in reachable(clusterer))
        clusterer.buildClusterer(to_instances(weka, data))
        return serialised(weka, [clusterer]), int(clusterer.numberOfClusters()), has_densities


def assign(classpath: tuple[str, ...], content: bytes, data: Encoded) -> np.ndarray:
    with using(classpath) as weka:
        rows = row_getter(weka, to_instances(weka, data))
        return loops.integers(len(data.weights), rows, _method(weka, content, "clusterInstance"))


def distributions(classpath: tuple[str, ...], content: bytes, data: Encoded) -> np.ndarray:
    with using(classpath) as weka:
        rows = row_getter(weka, to_instances(weka, data))
        return loops.vectors(len(data.weights), rows, _method(weka, content, "distributionForInstance"))


def _method(weka: Weka, content: bytes, name: str) -> Any:
    """Return a method of a new copy, since Cobweb changes its tree as it places a row."""
    method = loops.method(weka["weka.clusterers.Clusterer"], name, weka["weka.core.Instance"])
    return method.bindTo(deserialised(weka, content))
