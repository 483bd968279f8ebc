"""A table as claims and clues: one `ClaimSet` for each learner, and what is stated of each figure."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

from wekabridge.algorithms.registry import algorithm_named
from wekabridge.errors import WekabridgeError
from wekabridge.evaluation.claims import Origin
from wekabridge.legacy.published.table import COUNTS, Entry
from wekabridge.replication import chance
from wekabridge.replication.chance import Observation
from wekabridge.replication.clues import Clues, Request
from wekabridge.replication.recipes import PreparedData, Protocol, Recipe
from wekabridge.replication.search import Attempt, Check, ClaimSet
from wekabridge.replication.tables.reruns import Reruns
from wekabridge.replication.tables.values import Value, factors_of, is_printed_as

_SLOWNESS_OF_UNKNOWN = 2


@dataclass(frozen=True, eq=False)
class FigureCheck(Check):
    subject: Entry
    scheme: str
    value: Value | None
    """None if no run was needed to see that these test rows cannot give the figure."""


def run_of(entry: Entry) -> Hashable:
    """Return something that is equal for the figures that one evaluation prints."""
    return entry.data, entry.schemes, entry.condition, replace(entry.claim.origin, learner=None)


def slowness_of(scheme: str) -> int:
    algorithm = algorithm_named(scheme.split()[0].rpartition(".")[2])
    return algorithm.slowness if algorithm else _SLOWNESS_OF_UNKNOWN


def claim_sets(entries: Sequence[Entry], reruns: Reruns) -> list["LearnerClaims"]:
    origins = [entry.claim.origin for entry in entries]
    has_several_modes = len({(origin.mode, origin.folds, origin.percent) for origin in origins}) > 1
    by_learner: dict[tuple[str, ...], dict[Entry, Clues]] = defaultdict(dict)
    for entry in entries:
        by_learner[entry.schemes][entry] = _clues(entry.claim.origin, reruns.request, has_several_modes)
    return [LearnerClaims(clues, reruns) for clues in by_learner.values()]


def _clues(stated: Origin, request: Request, has_several_modes: bool) -> Clues:
    """Let the options overrule the table, unless its cells differ in their test mode. Then they only fill gaps."""
    is_mode_open = stated.mode in (None, "test", request.mode) and not (stated.folds or stated.percent)
    if request.mode and (is_mode_open or not has_several_modes):
        stated = replace(stated, mode=request.mode, folds=request.folds, percent=request.split)
    return Clues.certain(
        "the table and the options",
        {
            "mode": stated.mode,
            "folds": stated.folds,
            "percent": stated.percent,
            "seed": stated.seed if request.seed is None else request.seed,
            "repeats": stated.repeats,
            "results": stated.results,
            "is_mean_of_folds": stated.is_mean_of_folds,
        },
    )


class LearnerClaims(ClaimSet[FigureCheck]):
    """The figures of one learner. Its name stands for one scheme throughout the table."""

    is_scheme_certain = False
    subjects: list[Entry]

    def __init__(self, clues: dict[Entry, Clues], reruns: Reruns) -> None:
        self.clues, self.reruns, self.subjects = clues, reruns, list(clues)
        self.name, self.schemes = self.subjects[0].learner, self.subjects[0].schemes
        self.slowness = slowness_of(self.schemes[0])

    def effect_of(self, protocol: Protocol) -> Hashable:
        return tuple(self._under(clues, protocol) for clues in dict.fromkeys(self.clues.values()))

    def attempts(
        self, protocol: Protocol, skipped: Collection[Hashable], *, is_complete: bool
    ) -> Iterator[Attempt[FigureCheck]]:
        for scheme in self.schemes:
            checks, failures = [], dict[Hashable, str]()
            for entry in (entry for entry in self.subjects if entry not in skipped):
                try:
                    checks.append(self._check(entry, scheme, protocol, is_complete))
                except WekabridgeError as error:
                    failures[entry] = str(error)
            yield Attempt(checks, protocol, failures)

    def runs_ruled_out(self, protocol: Protocol, skipped: Collection[Hashable]) -> set[Hashable]:
        return {run_of(entry) for entry in self.subjects if entry not in skipped and not self.may_give(entry, protocol)}

    def may_give(self, entry: Entry, protocol: Protocol) -> bool:
        """Return False if no number of right answers among the protocol's test rows gives this accuracy."""
        protocol, data = self._under(self.clues[entry], protocol), self.reruns.data(entry)
        is_pooled = protocol.resampling.repeats == 1 and not protocol.is_mean_of_folds
        if entry.measure not in ("accuracy", "error") or not is_pooled or not math.isfinite(entry.claim.value):
            return True
        if not self.reruns.trials.once(("counts rows", data), lambda: _counts_each_row_once(data)):
            return True
        rows = data.tested_rows(protocol.resampling)
        nearest = (round(entry.claim.value / factor * rows) / rows * factor for factor in factors_of(entry))
        return any(is_printed_as(entry, number) for number in nearest)

    def _under(self, clues: Clues, protocol: Protocol) -> Protocol:
        return protocol.under(clues, has_test_set=self.reruns.request.test is not None)

    def _check(self, entry: Entry, scheme: str, protocol: Protocol, is_complete: bool) -> FigureCheck:
        recipe = self.reruns.recipe(entry, scheme, self._under(self.clues[entry], protocol))
        value = self.reruns.value(entry, recipe) if is_complete or self.may_give(entry, protocol) else None
        choices = (self.schemes.index(scheme) + 1) * (value.readings if value else 1)
        is_equal, observations = bool(value and value.is_equal), [_observation(entry, recipe, choices)]
        return FigureCheck(
            entry, run_of(entry), (entry.data, entry.condition), recipe, is_equal, observations, scheme, value
        )


def _counts_each_row_once(data: PreparedData) -> bool:
    return bool((data.rows.weights == 1).all() and data.rows.y.notna().all())


def _observation(entry: Entry, recipe: Recipe, choices: int) -> Observation:
    if recipe.scheme.short_name == "ZeroR":  # its figure follows from the class counts, whatever the protocol
        return Observation.with_chance(chance.family_of(entry.measure), 1.0)
    rows = recipe.data.tested_rows(recipe.resampling)
    whole = rows if entry.measure in COUNTS else factors_of(entry)[0]
    value, step = abs(entry.claim.value) / whole, entry.claim.last_place / whole
    return chance.of_figure(entry.measure, value, step, rows, recipe.resampling.repeats, choices)
