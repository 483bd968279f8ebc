"""How a fitted filter makes one column from one other. A missing value stays missing, except in `Imputed`."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from wekabridge.models.model_file import Part
from wekabridge.utils.rounding import trimmed


@dataclass(frozen=True, eq=False)
class Column(Part):
    """A copy of the attribute at `source`. Each subclass changes its cells."""

    source: int

    def of(self, cells: np.ndarray) -> np.ndarray:
        return cells


@dataclass(frozen=True, eq=False)
class Imputed(Column):
    value: float
    """A number, or a label's position."""

    def of(self, cells: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(cells), self.value, cells)


@dataclass(frozen=True, eq=False)
class Scaled(Column):
    """(x - shift) / divisor * factor + offset, in that order."""

    shift: float
    divisor: float = 1.0
    factor: float = 1.0
    offset: float = 0.0

    def of(self, cells: np.ndarray) -> np.ndarray:
        return (cells - self.shift) / self.divisor * self.factor + self.offset


@dataclass(frozen=True, eq=False)
class Binned(Column):
    """A number becomes the position of the first cut that it does not exceed."""

    cuts: np.ndarray

    def of(self, cells: np.ndarray) -> np.ndarray:
        return np.where(np.isnan(cells), np.nan, np.searchsorted(self.cuts, cells))


@dataclass(frozen=True, eq=False)
class Recoded(Column):
    """A label becomes the entry at its position, such as an indicator's 0 or 1."""

    table: np.ndarray

    def of(self, cells: np.ndarray) -> np.ndarray:
        return np.append(self.table, np.nan)[np.nan_to_num(cells, nan=-1).astype(int)]


@dataclass(frozen=True, eq=False)
class Matched(Column):
    """A number becomes the position of the interval that it lies in, and is missing if there is none."""

    lows: np.ndarray
    """In ascending order. Both ends belong to an interval, but -0 counts as a number just below 0."""
    highs: np.ndarray

    BELOW_ZERO = -1e-300

    def of(self, cells: np.ndarray) -> np.ndarray:
        cells = np.where((cells == 0) & np.signbit(cells), self.BELOW_ZERO, cells)
        places = np.searchsorted(self.highs, cells)
        return np.where(np.append(self.lows, np.nan)[places] <= cells, places, np.nan)


def bin_labels(cuts: list[float], decimals: int = 6) -> tuple[str, ...]:
    """Return WEKA's names for the bins between ascending cuts."""
    if not cuts:
        return ("'All'",)
    ends = ["-inf", *(trimmed(cut, decimals) for cut in cuts)]
    return (*(f"'({low}-{high}]'" for low, high in pairwise(ends)), f"'({ends[-1]}-inf)'")
