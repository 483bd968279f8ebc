"""Measures as text."""

import math

from wekabridge.evaluation.measures import MEASURES
from wekabridge.utils.rounding import fixed, rule_of, trimmed


def title_of(measure: str) -> str:
    return MEASURES[measure].title + " %" * (MEASURES[measure].style == "percent")


def figure(measure: str, value: float, weka_version: str | None = None) -> str:
    """Print a measure with the digits and the rounding that WEKA gives it."""
    style = MEASURES[measure].style
    if math.isnan(value):
        return "?"
    if style == "table":
        return fixed(value, 3, rule_of(weka_version, class_table=True))
    spell = trimmed if style == "count" else fixed
    return spell(100 * value if style == "percent" else value, 4, rule_of(weka_version))


def percent(share: float) -> str:
    """One decimal, and never 100.0% for less than all."""
    return "?" if math.isnan(share) else f"{min(100 * share, 100 if share == 1 else 99.9):.1f}%"
