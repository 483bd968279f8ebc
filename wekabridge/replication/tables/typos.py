"""Typos in a table: cells that stand in each other's places, and digits that do."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations, pairwise

from wekabridge.evaluation.claims import Claim
from wekabridge.legacy.published.table import Entry, PublishedTable
from wekabridge.replication.chance import RISK_OF_CAUSE
from wekabridge.replication.tables.cells import FigureCase
from wekabridge.replication.tables.impossible import labelled_run, unattainable
from wekabridge.replication.tables.values import as_printed, is_printed_as

_MOST_CELLS = 300
"""With more cells that differ, the table was made in another way, and is no table with a few typos."""


def find_typos(table: PublishedTable, cases: Sequence[FigureCase], *, is_protocol_known: bool) -> dict[FigureCase, str]:
    """Return a cause for each of these unequal figures that looks like a typo beyond chance."""
    found = {case: case.found for case in cases if case.found is not None and math.isfinite(case.claimed)}
    if len(found) > _MOST_CELLS:
        return {}
    risk = RISK_OF_CAUSE if is_protocol_known else RISK_OF_CAUSE / 10
    chances = {case: _chance(table, case, value) for case, value in found.items()}

    causes = {}
    pairs = [(first, second) for first, second in combinations(found, 2) if _may_be_swapped(first.entry, second.entry)]
    for first, second in pairs:
        is_swap = is_printed_as(first.entry, found[second]) and is_printed_as(second.entry, found[first])
        if is_swap and chances[first] * chances[second] * len(pairs) <= risk:
            causes[first], causes[second] = _swapped_with(second.entry), _swapped_with(first.entry)

    rest = [case for case in found if case not in causes]
    for case in rest:
        reach = 2 * max(case.standard_error(found[case]), abs(case.claimed - found[case]))
        near = [other for other in transpositions(case.entry.claim) if abs(other.value - case.claimed) <= reach]
        is_hit = any(is_printed_as(replace(case.entry, claim=other), found[case]) for other in near)
        if is_hit and chances[case] * len(near) * len(rest) <= risk:
            causes[case] = f"Two digits seem to be transposed: WEKA gives {as_printed(case.entry, found[case])}."
    return causes


def transpositions(claim: Claim) -> list[Claim]:
    """Return the figure with each pair of neighbouring digits exchanged. The decimal point stays in its place."""
    text = claim.text
    if "e" in text.lower():
        return []
    places = [place for place, character in enumerate(text) if character.isdigit()]
    found = []
    for left, right in pairwise(places):
        if text[left] != text[right]:
            characters = list(text)
            characters[left], characters[right] = text[right], text[left]
            found.append(replace(claim, text="".join(characters)))
    return found


def _may_be_swapped(one: Entry, other: Entry) -> bool:
    return one.row == other.row or one.column == other.column or labelled_run(one) == labelled_run(other)


def _swapped_with(other: Entry) -> str:
    return (
        f"It seems to be swapped with the {other.claim.text} in row {other.row + 1}, column {other.column + 1}: "
        "each equals what WEKA gives for the other."
    )


def _chance(table: PublishedTable, case: FigureCase, found: float) -> float:
    assert case.recipe is not None
    rows, protocol = case.recipe.data.problem.train, case.recipe.protocol
    why_not = unattainable(table, case.entry, rows, protocol.resampling, is_mean=protocol.is_mean_of_folds)
    return case.chance_of_equal(found, is_of_these_rows=why_not is None)
