"""Whether chance explains a match: the strength of the evidence, set against the number of tries."""

import math
from collections.abc import Iterable

import numpy as np

from wekabridge.legacy.output.figures import (
    CORRECT,
    CORRELATION,
    INCORRECT,
    RELATIVE_ERRORS,
    is_percentage,
    second_title,
)
from wekabridge.legacy.output.run import Key, Run
from wekabridge.legacy.output.run_claims import FIGURE, claim_of

ACCEPTED_RISK = 0.01

# Figures of one family follow from each other, or nearly so. Only the most exact of them counts as evidence.
_HITS, _CELLS = "rows that are right", "cells of the matrix"
_FAMILIES = {
    **dict.fromkeys([CORRECT, INCORRECT, second_title(CORRECT), second_title(INCORRECT)], _HITS),
    **dict.fromkeys(["Kappa statistic", "TP Rate", "FP Rate", "Precision", "Recall", "F-Measure", "MCC"], _CELLS),
    **dict.fromkeys(["Mean absolute error", "Relative absolute error"], "absolute errors"),
    **dict.fromkeys(["Root mean squared error", "Root relative squared error"], "squared errors"),
    **dict.fromkeys(["ROC Area", "PRC Area"], "order of the probabilities"),
    CORRELATION: "correlation",
}


def is_beyond_chance(chance: float, tries: int) -> bool:
    """The first try is a prediction, made with WEKA's defaults and what was given. Each later one is a search."""
    return tries == 1 or chance * tries <= ACCEPTED_RISK


def chance_of_match(run: Run, keys: Iterable[Key], rows: int) -> float:
    """Roughly how often a like run, with another seed or other options, would print the same figures and tables."""
    chances: dict[str, float] = {}
    for key in keys:
        if family := _FAMILIES.get(key[0]):
            chances[family] = min(chances.get(family, 1.0), _figure_chance(run, key, family, rows))
    chance = math.prod(chances.values())
    if run.counts is not None:
        errors = run.counts[~np.eye(len(run.counts), dtype=bool)]
        of_counts = chances.get(_HITS, 1.0) * chances.get(_CELLS, 1.0)
        chance *= min(1.0, float(np.prod(1 / (1 + np.sqrt(errors)))) / of_counts)
    if run.listing:  # the order of the true classes alone gives away the folds
        chance *= 0.5 ** min(len(run.listing.predictions), 100)
    return chance


def chance_of_text(lines: Iterable[str]) -> float:
    """The same for lines with figures of no known kind. One or two whole numbers say less than a fraction or a row."""
    each = (FIGURE.findall(line) for line in set(lines))
    chances = (0.1 if len(figures) > 2 or "." in "".join(figures) else 0.5 for figures in each if figures)
    return max(math.prod(chances), 1e-300)


def _figure_chance(run: Run, key: Key, family: str, rows: int) -> float:
    """The gap between the values that a figure can show, as a share of the range in which like runs fall.

    Like runs share their rows, so they lie within one standard error of a share, which is 0.5 / sqrt(rows) at most.
    Errors of probabilities move about a fifth as far.
    """
    gap = claim_of(key, run.figures[key]).last_place / (100 if is_percentage(key[0]) else 1)
    spread = 0.5 / math.sqrt(rows)
    if key[0] in RELATIVE_ERRORS and (run.task == "regression" or run.may_be_regression):
        gap /= run.value(*key) or gap  # these errors are in the class's own units
    if family in (_HITS, _CELLS):
        return min(1.0, max(gap if key[0] not in (CORRECT, INCORRECT) else 0, 1 / rows) / spread)
    return min(1.0, gap / (spread / 5))
