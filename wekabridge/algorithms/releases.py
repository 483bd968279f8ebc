"""Saved models whose answers depend on the release that runs them, although their files are the same."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from wekabridge.legacy.saved_model import objects_in
from wekabridge.legacy.serialised import JavaObject


@dataclass(frozen=True)
class ReleaseChange:
    """A change in how some classes predict, which left their saved fields as they were."""

    classes: tuple[str, ...]
    since: int
    """The last number of the first release that has it, in the series 3.8 and 3.9."""
    sign: str = ""
    """A class without which a model's answers are the same before and after."""

    def is_in(self, version: str) -> bool:
        series, last = [*map(int, re.findall(r"\d+", version)), 0, 0, 0][1:3]
        return series > 9 or (series >= 8 and last >= self.since)

    def concerns(self, content: bytes) -> bool:
        return any(name.encode() in content for name in self.classes)

    def applies_to(self, part: JavaObject) -> bool:
        """Return whether an object of one of its classes has the change. `as_run_by` must have marked it."""
        return self.is_in(part.fields[_VERSION]) and not is_from_3_6(part)


DENSITIES = ReleaseChange(("weka.estimators.NormalEstimator", "weka.estimators.KernelEstimator"), 5)
"""NaiveBayes's estimators give a density, where they gave the probability of an interval."""
SPARSE_RANGES = ReleaseChange(("weka.classifiers.lazy.IBk",), 3, sign="SparseInstance")
"""The zeros at the end of a sparse row no longer widen IBk's ranges."""
_CHANGES = (DENSITIES, SPARSE_RANGES)
_VERSION = "run by"


def is_from_3_6(part: JavaObject) -> bool:
    """Return whether WEKA 3.6 saved this learner, filter or estimator. Later releases give each of those this field."""
    return "m_DoNotCheckCapabilities" not in part.fields


def depends_on_release(content: bytes) -> bool:
    return any(change.concerns(content) for change in _CHANGES)


def one_of_each_kind(versions: Iterable[str], content: bytes) -> list[str]:
    """Return the first of these releases for each set of answers that they give with a saved model."""
    changes = [change for change in _CHANGES if change.concerns(content) and change.sign.encode() in content]
    found: dict[tuple[bool, ...], str] = {}
    for version in versions:
        found.setdefault(tuple(change.is_in(version) for change in changes), version)
    return list(found.values())


def as_run_by(item: JavaObject, version: str) -> JavaObject:
    """Return the object, with that release marked on its parts for their readers."""
    for part in objects_in(item):
        if any(part.class_name in change.classes for change in _CHANGES):
            part.fields[_VERSION] = version
    return item
