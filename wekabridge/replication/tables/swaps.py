"""Cells that stand in each other's places, and digits that do."""

import math
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations

from wekabridge.evaluation.slips import transpositions
from wekabridge.experiment.problem import Problem
from wekabridge.replication.tables.chance_of_cause import (
    RISK_OF_CAUSE,
    as_printed,
    chance_of,
    rows_tested,
    standard_error,
)
from wekabridge.replication.tables.impossible import labelled_run, unattainable
from wekabridge.replication.tables.values import is_printed_as
from wekabridge.replication.tables.verdicts import JudgedClaim, TableAudit

_MOST_CELLS = 300
"""With more cells that differ, the table was made in another way, and is no table with a few slips."""


def slips_in(audit: TableAudit, problems: Mapping[JudgedClaim, Problem]) -> dict[JudgedClaim, str]:
    """A cause for each figure that is a slip beyond chance. `problems` has the data of each figure that differs."""
    found = {claim: claim.found for claim in problems if claim.found is not None and math.isfinite(claim.claimed)}
    if len(found) > _MOST_CELLS:
        return {}
    risk = RISK_OF_CAUSE if audit.protocol else RISK_OF_CAUSE / 10
    chances = {claim: _chance(audit, claim, value, problems[claim]) for claim, value in found.items()}
    causes = {}
    pairs = [(first, second) for first, second in combinations(found, 2) if _could_be_swapped(first, second)]
    for first, second in pairs:
        is_swap = is_printed_as(first.entry, found[second]) and is_printed_as(second.entry, found[first])
        if is_swap and chances[first] * chances[second] * len(pairs) <= risk:
            for one, other in ((first, second), (second, first)):
                causes[one] = (
                    f"It seems to be swapped with the {other.entry.claim.text} in row {other.entry.row + 1}, column "
                    f"{other.entry.column + 1}: each equals what WEKA gives for the other."
                )
    rest = [claim for claim in found if claim not in causes]
    for claim in rest:
        error = standard_error(claim, found[claim], rows_tested(claim, problems[claim]))
        reach = 2 * max(error, abs(claim.claimed - found[claim]))
        near = [other for other in transpositions(claim.entry.claim) if abs(other.value - claim.claimed) <= reach]
        is_hit = any(is_printed_as(replace(claim.entry, claim=other), found[claim]) for other in near)
        if is_hit and chances[claim] * len(near) * len(rest) <= risk:
            causes[claim] = f"Two digits seem to be transposed: WEKA gives {as_printed(claim, found[claim])}."
    return causes


def _could_be_swapped(first: JudgedClaim, second: JudgedClaim) -> bool:
    one, other = first.entry, second.entry
    return one.row == other.row or one.column == other.column or labelled_run(one) == labelled_run(other)


def _chance(audit: TableAudit, claim: JudgedClaim, found: float, problem: Problem) -> float:
    protocol = claim.protocol
    is_foreign = protocol and unattainable(
        audit.table, claim.entry, problem.train, protocol.resampling, is_mean=protocol.is_mean_of_folds
    )
    return chance_of(claim, found, rows_tested(claim, problem), is_of_rows=not is_foreign)
