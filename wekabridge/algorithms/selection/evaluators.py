"""The evaluators of attributes that run natively, each with its search."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from wekabridge.algorithms.algorithm import WekaClass
from wekabridge.algorithms.selection.best_first import BEST_FIRST
from wekabridge.algorithms.selection.cfs import cfs_subset
from wekabridge.algorithms.selection.consistency import consistent_subset
from wekabridge.algorithms.selection.ranking import RANKER, chi_square, gain_ratio, information_gain, ranked
from wekabridge.algorithms.selection.tables import Labelled
from wekabridge.algorithms.settings import Option, SchemeSpec
from wekabridge.data.encoded import Encoded
from wekabridge.errors import LearnerError, UsageError
from wekabridge.utils.text import join_names, quoted


@dataclass(frozen=True)
class Evaluator(WekaClass):
    search: WekaClass
    select: Callable[..., list[int]]
    """From labelled rows, and the settings of both classes as keywords, to the kept attributes in their order."""


def _evaluator(name: str, search: WekaClass, select: Callable[..., list[int]], *options: Option) -> Evaluator:
    return Evaluator(f"weka.attributeSelection.{name}", "Judges attributes", search, select, options=options)


EVALUATORS = (
    _evaluator(
        "CfsSubsetEval",
        BEST_FIRST,
        cfs_subset,
        Option("-L", "locally_predictive", True),
        Option("-P", "pool_size", 1, is_fixed=True),
        Option("-E", "num_threads", 1, is_fixed=True),
    ),
    _evaluator("ConsistencySubsetEval", BEST_FIRST, consistent_subset),
    _evaluator("ChiSquaredAttributeEval", RANKER, partial(ranked, chi_square)),
    _evaluator("GainRatioAttributeEval", RANKER, partial(ranked, gain_ratio)),
    _evaluator("InfoGainAttributeEval", RANKER, partial(ranked, information_gain)),
)


def selector(evaluator: SchemeSpec, search: SchemeSpec) -> Callable[[Encoded], list[int]]:
    """Return the function that makes a selection natively. Raise `UsageError` if there is none."""
    found = next((each for each in EVALUATORS if each.name.casefold() == evaluator.short_name.casefold()), None)
    if found is None:
        names = join_names(each.name for each in EVALUATORS)
        raise UsageError(f"There is no native evaluator {quoted(evaluator.name)}. Use one of {names}.")
    if search.short_name.casefold() != found.search.name.casefold():
        raise UsageError(f"The native {found.name} has no search {quoted(search.name)}. Use {found.search.name}.")
    settings = found.settings_in(evaluator)
    settings |= found.search.settings_in(search)

    def select(data: Encoded) -> list[int]:
        is_known = ~np.isnan(data.column(data.class_index))
        if (data.weights != 1).any():
            raise LearnerError(f"{found.name} cannot handle row weights. Remove them.")
        if not is_known.any() or (found.search is RANKER and not is_known.all()):
            raise LearnerError(f"{found.name} cannot handle rows of unknown class. Remove them.")
        return found.select(Labelled(data.take(np.flatnonzero(is_known))), **settings)

    return select
