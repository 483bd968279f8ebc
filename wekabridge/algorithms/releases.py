"""Saved models whose answers depend on the release that runs them, although their files are the same."""

from wekabridge.legacy.saved_model import objects_in
from wekabridge.legacy.serialised import JavaObject

_ESTIMATORS = ("weka.estimators.NormalEstimator", "weka.estimators.KernelEstimator")
_BEFORE_DENSITIES = ("3.6.", "3.7.", *(f"3.{series}.{last}" for series in (8, 9) for last in range(5)))
_MARK = "gives densities"


def depends_on_release(content: bytes) -> bool:
    return any(name.encode() in content for name in _ESTIMATORS)


def is_before_densities(version: str) -> bool:
    """Whether NaiveBayes's estimators give the probability of an interval, as they did before WEKA 3.8.5."""
    return version.startswith(_BEFORE_DENSITIES)


def as_run_by(item: JavaObject, version: str) -> JavaObject:
    """The object, marked for its readers with that release's behaviour."""
    for part in objects_in(item):
        if part.class_name in _ESTIMATORS:
            part.fields[_MARK] = not is_before_densities(version) and "m_DoNotCheckCapabilities" in part.fields
    return item


def gives_densities(estimator: JavaObject) -> bool:
    """For an estimator inside an object that `as_run_by` has marked."""
    return estimator.fields[_MARK]
