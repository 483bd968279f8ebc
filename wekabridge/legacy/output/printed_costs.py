"""The cost matrix that WEKA prints: rounded to two decimals at most, and perhaps with expressions for cells."""

import math
import re

import numpy as np

from wekabridge.evaluation.confusion import Confusion
from wekabridge.evaluation.costs import total_cost
from wekabridge.legacy.output.figures import AVERAGE_COST, TOTAL_COST
from wekabridge.legacy.output.run import Key, Run
from wekabridge.legacy.output.run_claims import claim_of
from wekabridge.legacy.output.sections import NUMBER

COST_KEYS: tuple[Key, ...] = ((TOTAL_COST, None), (AVERAGE_COST, None))

_CELL = r"(?:[^\s\d=]*+\d\S*+|[-+*/^()]++|NaN|Infinity)"
ROW = re.compile(rf"{_CELL}(?:\s++{_CELL})++")


def cells(row: str) -> list[float | str]:
    return [float(cell.replace(",", ".")) if re.fullmatch(NUMBER, cell) else cell for cell in row.split()]


def printed_cells(run: Run) -> list[list[float | str]] | None:
    """Return the matrix, if it has a cell for each pair of the run's classes."""
    cost = run.setup.cost
    size = len(run.labels or cost)
    return cost if size and [len(row) for row in cost] == [size] * size else None


def printed_cost(run: Run) -> np.ndarray | None:
    """Return the matrix, if it is whole and all its cells are numbers."""
    cost = printed_cells(run)
    return None if cost is None or any(isinstance(cell, str) for row in cost for cell in row) else np.array(cost)


def cost_slack(run: Run, key: Key, confusion: Confusion) -> float:
    """Return how far the rounding of the printed matrix can move a figure."""
    cost = printed_cells(run)
    if key not in COST_KEYS or cost is None or not confusion.total:
        return 0.0
    # WEKA prints two decimals, or none if every cell is within 0.01 of a whole number.
    has_decimals = any(not isinstance(cell, str) and cell % 1 for row in cost for cell in row)
    is_free = np.array([[cell == 0 for cell in row] for row in cost]) & np.eye(len(cost), dtype=bool)
    paying = confusion.counts[~is_free].sum() + confusion.unclassified
    slack = (0.005 if has_decimals else 0.01) * paying
    return float(slack if key[0] == TOTAL_COST else slack / confusion.total)


def is_visibly_rounded(run: Run) -> bool:
    """Return whether the printed total shows that the run had other digits in its matrix than were printed."""
    cost, confusion, key = printed_cost(run), run.confusion, COST_KEYS[0]
    if cost is None or confusion is None or key not in run.figures or (confusion.counts % 1).any():
        return False
    total = total_cost(confusion, cost)
    return not math.isnan(total) and not claim_of(key, run.figures[key]).admits(total)
