"""How likely it is that figures from anywhere else would match a protocol as well as the table's do."""

import math
from collections.abc import Iterable

import numpy as np

from wekabridge.legacy.published.table import COUNTS, Entry
from wekabridge.replication.tables.values import factors_of

# Figures of one run and one family follow from each other, or nearly so. Together they count once.
HITS, _CELLS = "rows that are right", "cells of the matrix"
_FAMILIES = {
    **dict.fromkeys(["accuracy", "error", "correct", "incorrect"], HITS),
    **dict.fromkeys(["mae", "rae"], "absolute errors"),
    **dict.fromkeys(["rmse", "rrse"], "squared errors"),
    **dict.fromkeys(["auc", "weka_auc", "prc_area", "weka_prc_area"], "order of the probabilities"),
    "correlation": "correlation",
}
_SHARE_OF_SEEDS = 0.4
"""Cross-validation with another seed moves a figure by about this share of its standard error."""
_CELLS_GIVEN_HITS = 0.5
_FLAWLESS = 0.4
"""What the curve gives for a run with no error. WEKA prints 100 with no decimals, which does not make it coarse."""


def measure_family(entry: Entry) -> str:
    return _FAMILIES.get(entry.measure, _CELLS)


def figure_chance(entry: Entry, rows: int, repeats: int, *, is_near: bool, has_hits: bool) -> float:
    """The gap between the values that a figure can show, times the peak of a normal curve around the true value.

    That curve is one standard error wide, or as wide as the spread over seeds if the figure `is_near`.
    `has_hits` says that the run's accuracy is counted too, which leaves its matrix little freedom.
    """
    if entry.measure in ("total", "unclassified"):
        return 1.0
    family = measure_family(entry)
    unit = rows if entry.measure in COUNTS else factors_of(entry)[0]
    value, gap = abs(entry.claim.value) / unit, entry.claim.last_place / unit
    if family == HITS and value in (0, 1):
        return _FLAWLESS
    if family in ("absolute errors", "squared errors"):
        error = max(value, gap) * 0.5 / math.sqrt(rows)
    else:
        share = (min(value, 1) * rows + 1) / (rows + 2)
        error = math.sqrt(share * (1 - share) / rows)
    if family in (HITS, _CELLS):
        gap = max(gap, 1 / (rows * repeats))
    chance = gap / (math.sqrt(2 * math.pi) * error * (_SHARE_OF_SEEDS if is_near else 1))
    return min(1.0, max(chance, _CELLS_GIVEN_HITS if has_hits and family == _CELLS else 0))


def chance_of_hits(chances: Iterable[float], hits: int) -> float:
    """The chance that at least `hits` of some independent events happen."""
    of_each_count = np.ones(1)
    for chance in chances:
        of_each_count = np.convolve(of_each_count, [1 - chance, chance])
    return min(1.0, float(of_each_count[hits:].sum()))
