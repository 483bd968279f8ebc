"""Whether another seed could give a figure that is not equal."""

import statistics
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from wekabridge.errors import WekabridgeError
from wekabridge.legacy.published.table import COUNTS, Entry
from wekabridge.replication.chance import HITS, family_of
from wekabridge.replication.recipes import Recipe
from wekabridge.replication.tables.cells import FigureCase
from wekabridge.replication.tables.reruns import Reruns
from wekabridge.replication.tables.values import factors_of
from wekabridge.replication.trials import OutOfTime
from wekabridge.replication.verdicts import Spread, reach_of_seeds
from wekabridge.utils.rounding import fixed

_SEEDS = range(1, 11)
_FEWEST_SEEDS = 4
_SHARE_OF_BUDGET = 0.85
"""The rest is for the causes."""


def compare_with_seeds(cases: Sequence[FigureCase], reruns: Reruns) -> None:
    """Set `is_within_spread` and `spread` of figures that differ from their re-runs, and add a cause that says so."""
    for case, values in _values_by_seed(cases, reruns).items():
        _compare(case, values)


def _values_by_seed(cases: Sequence[FigureCase], reruns: Reruns) -> dict[FigureCase, list[float]]:
    """Give all figures one seed before any gets the next, so that a slow learner does not take all the time."""
    values: dict[FigureCase, list[float]] = {case: [] for case in cases}
    for seed in _SEEDS:
        if reruns.trials.budget.share_spent > _SHARE_OF_BUDGET and seed > _FEWEST_SEEDS:
            break
        for case in cases:
            if case.recipe and case.recipe.resampling.is_random:
                once = replace(case.recipe, protocol=case.recipe.protocol.single_repeat(seed))
                with suppress(WekabridgeError, OutOfTime):
                    if not (value := reruns.value(case.entry, once)).reading:
                        values[case].append(value.number)
    return values


def _compare(case: FigureCase, values: list[float]) -> None:
    assert case.recipe is not None and case.found is not None
    entry, resampling, distance = case.entry, case.recipe.resampling, case.claimed - case.found
    decimals = max(entry.claim.decimals, 0) + 1 if entry.claim.decimals < 2 else entry.claim.decimals
    side = f"It lies {fixed(abs(distance), decimals)} {'above' if distance > 0 else 'below'} what WEKA gives"
    if 0 < -distance < entry.claim.last_place and entry.measure not in COUNTS:
        case.is_within_spread = True
        case.causes.append("It is what WEKA gives, with the last digits cut off and not rounded.")
    elif not resampling.is_random:
        case.causes.append(f"{side}, and no seed changes these training and test rows.")
    elif len(values) < _FEWEST_SEEDS:
        case.is_within_spread = None
        case.causes.append(f"{side}, but too few other seeds were run to judge that. Raise `budget`.")
    else:
        case.spread = spread = Spread.of(values, case.claimed, 0.0, entry.measure)
        centre = case.found if resampling.repeats > 1 else statistics.fmean(values)
        reach = reach_of_seeds(values, resampling.repeats)
        if spread.lowest < spread.highest:
            reach = max(reach, _step_of_one_row(entry, case.recipe))
        case.is_within_spread = abs(case.claimed - centre) <= reach + entry.claim.last_place / 2

        place = "outside"
        if case.is_within_spread:
            place = "within" if spread.lowest <= case.claimed <= spread.highest else "near enough to"
        seeds = f"{len(values)} seeds give {fixed(spread.lowest, decimals)} to {fixed(spread.highest, decimals)}"
        if resampling.repeats > 1:
            seeds += ", and a mean of repeats moves less"
        case.causes.append(f"{side}, {place} the spread over seeds. {seeds}.")


def _step_of_one_row(entry: Entry, recipe: Recipe) -> float:
    """Return how far one more right answer moves the figure."""
    if family_of(entry.measure) != HITS:
        return 0.0
    step = 1 if entry.measure in COUNTS else factors_of(entry)[0] / recipe.data.tested_rows(recipe.resampling)
    return step / recipe.resampling.repeats
