"""Best-first search over subsets of attributes (Kohavi and John, 1997), forwards from the empty set."""

from bisect import insort
from collections.abc import Callable, Iterable, Sequence

from wekabridge.algorithms.algorithm import WekaClass
from wekabridge.algorithms.settings import Option, Settings, require

Subset = tuple[int, ...]
"""Attributes, in ascending order."""

LEAST_IMPROVEMENT = 1e-5


def best_first(
    attributes: Sequence[int],
    merit_of_none: float,
    merits_with: Callable[[Subset, list[int]], Iterable[float]],
    search_termination: int = 5,
) -> Subset:
    """Return the best subset found.

    `merits_with(subset, others)` gives the subset's merit with each of the others added.

    The search ends when `search_termination` subsets in a row have led to nothing better. Only that many wait their
    turn, the older of two equal ones first, and a subset that is reached twice waits twice.
    """
    best: Subset = ()
    best_merit, fruitless = merit_of_none, 0
    waiting = [(merit_of_none, best)]
    while waiting and fruitless < search_termination:
        _, subset = waiting.pop(0)
        others = [attribute for attribute in attributes if attribute not in subset]
        fruitless += 1
        if not others:
            continue
        for attribute, merit in zip(others, merits_with(subset, others), strict=True):
            is_better = merit - best_merit > LEAST_IMPROVEMENT
            if is_better or len(waiting) < search_termination or merit > waiting[-1][0]:
                larger = tuple(sorted((*subset, attribute)))
                insort(waiting, (merit, larger), key=lambda entry: -entry[0])
                del waiting[search_termination:]
                if is_better:
                    best, best_merit, fruitless = larger, merit, 0
    return best


def _check(settings: Settings) -> None:
    require(settings["search_termination"] > 0, "BestFirst's -N must be at least 1")


BEST_FIRST = WekaClass(
    "weka.attributeSelection.BestFirst",
    "Searches subsets, with backtracking",
    options=(
        Option("-D", "direction", 1, is_fixed=True),
        Option("-N", "search_termination", 5),
        Option("-S", "lookup_cache_size", 1, is_fixed=True),
    ),
    check=_check,
)
