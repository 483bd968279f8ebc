"""Matrices of true by predicted classes, shaded for a page."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from wekabridge.evaluation.confusion import ratio
from wekabridge.experiment.results import Comparison, Result
from wekabridge.utils.rounding import trimmed


@dataclass(frozen=True)
class HeatMap:
    title: str
    rows: list[list[tuple[str, float]]]
    """Each cell's text, and its shade from 0 to 1."""
    hue: str


def _heat_map(title: str, values: np.ndarray, shades: np.ndarray, hue: str) -> HeatMap:
    shades = np.nan_to_num(shades).clip(0, 1).round(2)
    rows = [
        [(trimmed(value, 2) if value else "0", shade) for value, shade in zip(*row, strict=True)]
        for row in zip(values.tolist(), shades.tolist(), strict=True)
    ]
    return HeatMap(title, rows, hue)


def _counts_and_shares(result: Result) -> tuple[np.ndarray, np.ndarray]:
    assert result.scores is not None and result.scores.confusion is not None
    counts = result.scores.confusion.counts
    return counts, np.nan_to_num(ratio(counts, counts.sum(axis=1, keepdims=True)))


def confusion_maps(results: Sequence[Result]) -> list[HeatMap]:
    """A cell's shade is its share of its true class."""
    return [_heat_map(result.name, *_counts_and_shares(result), "blue") for result in results]


def cost_maps(comparison: Comparison) -> list[HeatMap]:
    """The cost matrix, and where the cheapest learner's cost arises."""
    cost, cheapest = comparison.cost_matrix, comparison.winners().get("mcm")
    if cost is None or not cheapest:
        return []
    maps = [_heat_map("Cost of each error", cost, ratio(cost, np.abs(cost).max()), "red")]
    result = comparison[cheapest[0]]
    if not result.value("unclassified"):  # those rows cost too, but have no cell
        incurred = _counts_and_shares(result)[1] * cost
        title = f"Where the MCM of {result.name} arises"
        maps.append(_heat_map(title, incurred, ratio(incurred, np.abs(incurred).max()), "red"))
    return maps
