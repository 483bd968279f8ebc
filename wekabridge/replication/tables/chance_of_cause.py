"""How much it says that a figure equals some value other than its own re-run."""

import math

from wekabridge.evaluation.measures import MEASURES
from wekabridge.evaluation.slips import chance_of_hit
from wekabridge.experiment.problem import Problem
from wekabridge.legacy.published.table import COUNTS
from wekabridge.replication.tables.values import factors_of
from wekabridge.replication.tables.verdicts import JudgedClaim
from wekabridge.utils.rounding import fixed, trimmed

RISK_OF_CAUSE = 0.05
"""A cause changes no verdict to replicated, so it needs less evidence than a protocol."""
_UNBOUNDED = ("mae", "rmse", "rae", "rrse", "mcm", "average_cost", "total_cost")
_SPREAD_OF_UNBOUNDED = 0.04
_USUAL_TEST_SHARE = 0.2


def direction_of(claim: JudgedClaim) -> int:
    """1 if a higher figure is a better one, and -1 if a lower one is."""
    return MEASURES[claim.measure].direction if claim.measure in MEASURES else -1


def as_printed(claim: JudgedClaim, value: float) -> str:
    """With the figure's decimals. A short figure may have lost its trailing zeros, so it gets at least two."""
    decimals = min(claim.entry.claim.decimals, 20)
    return fixed(value, decimals) if decimals >= 2 else trimmed(value, 2)


def rows_tested(claim: JudgedClaim, problem: Problem) -> int:
    """How many different rows one repeat tests."""
    resampling = claim.protocol.resampling if claim.protocol else None
    if problem.test_rows:
        return problem.test_rows
    if resampling and resampling.method == "split":
        return max(round(problem.train_rows * (1 - resampling.percent / 100)), 1)
    share = _USUAL_TEST_SHARE if claim.entry.claim.origin.mode == "test" else 1
    return max(round(problem.train_rows * share), 1)


def _whole(claim: JudgedClaim, rows: int) -> float:
    """The figure that stands for all the rows."""
    return rows if claim.measure in COUNTS else max(factors_of(claim.entry))


def standard_error(claim: JudgedClaim, value: float, rows: int) -> float:
    """Roughly, for a figure of this value on so many test rows."""
    if claim.measure in _UNBOUNDED:
        return abs(value) * _SPREAD_OF_UNBOUNDED
    whole = _whole(claim, rows)
    share = min(max(abs(value) / whole, 0.5 / rows), 1 - 0.5 / rows)
    return whole * math.sqrt(share * (1 - share) / rows)


def chance_of(claim: JudgedClaim, own: float, rows: int, *, is_of_rows: bool = True) -> float:
    """How often the figure would equal one given value by chance, if `own` is what its re-run gives.

    A figure that counts rows moves in steps of one row, unless it is known not to be of these rows.
    """
    gap = claim.entry.claim.last_place
    if is_of_rows and claim.measure not in _UNBOUNDED:
        repeats = claim.protocol.resampling.repeats if claim.protocol else 1
        gap = max(gap, _whole(claim, rows) / rows / repeats)
    return chance_of_hit(gap, standard_error(claim, own, rows), abs(claim.claimed - own))
