"""What the layout of a saved run shows of the release that printed it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.evaluation.confusion import class_rates
from wekabridge.jvm.release import BUNDLED_VERSION, REFERENCE_VERSIONS
from wekabridge.legacy.output.figures import COVERAGE
from wekabridge.legacy.output.run import Run


@dataclass(frozen=True)
class Era:
    """The releases that print alike."""

    name: str
    likeliest: str

    def has(self, version: str) -> bool:
        """Return whether the era's name covers a release, as "3.7" covers 3.7.13."""
        if self is ANY_ERA:
            return True
        if self.name.endswith("later"):
            return version >= self.name.split()[0]
        if self.name.startswith("3.8"):  # this name lists whole versions
            return version in self.name
        return version[:3] in self.name

    def releases(self, suggested: Sequence[str] = ()) -> list[str]:
        """Return all releases to try, the likeliest first."""
        return list(dict.fromkeys([*filter(self.has, suggested), self.likeliest, *suggested, *REFERENCE_VERSIONS]))


ANY_ERA = Era("any release", BUNDLED_VERSION)


def era_of(run: Run) -> Era:
    if run.has(COVERAGE):
        return Era("3.7", "3.7.13")
    if run.is_legacy:
        return Era("3.6 or earlier", "3.6.14")
    if not run.has("MCC"):
        return ANY_ERA
    undefined = np.flatnonzero(np.isnan(class_rates(run.confusion)["mcc"]) if run.confusion else [])
    if not len(undefined):
        return Era("3.8 or later", BUNDLED_VERSION)
    if np.isnan(run.value("MCC", int(undefined[0]))):
        return Era("3.8.2 or later", BUNDLED_VERSION)
    return Era("3.8.0 or 3.8.1", "3.8.1")  # these print 0/0 as 0
