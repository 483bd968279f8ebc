"""Trying the other ways on the figures that differ, and keeping the matches that chance does not explain."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from wekabridge.errors import LearnerError
from wekabridge.experiment.problem import Problem
from wekabridge.legacy.published.vocabulary import CONDITIONS, SAMPLING, folded, words
from wekabridge.replication.tables.chance_of_cause import (
    RISK_OF_CAUSE,
    as_printed,
    chance_of,
    direction_of,
    rows_tested,
    standard_error,
)
from wekabridge.replication.tables.impossible import labelled_run
from wekabridge.replication.tables.other_ways import TRAINING_ROWS, Way, ways
from wekabridge.replication.tables.protocol import Protocol
from wekabridge.replication.tables.trials import OutOfTime, Trials
from wekabridge.replication.tables.values import Value
from wekabridge.replication.tables.verdicts import JudgedClaim, TableAudit
from wekabridge.utils.text import join_names

_SCOUTS = 2
"""So many of the cheapest runs try each way. The others follow if these match, or if they stand out themselves."""
_FAR = 2.0
"""In standard errors."""
_NEAR = 4.0
"""Two draws of rows that are copies of each other differ by about two standard errors, and seldom by twice that."""


@dataclass(frozen=True)
class FoundCause:
    way: Way
    text: str
    is_firm: bool = False
    """Whether the figure equals what the way gives, beyond chance."""


@dataclass(frozen=True, eq=False)
class _Open:
    """A figure that is to be explained."""

    claim: JudgedClaim
    scheme: str
    protocol: Protocol
    own: float
    rows: int
    seconds: float
    explanations: list[FoundCause] = field(default_factory=list)

    @property
    def lead(self) -> float:
        """By how many standard errors it is better than its re-run."""
        return self.lead_of(self.claim.claimed)

    def lead_of(self, value: float) -> float:
        error = standard_error(self.claim, self.own, self.rows) or self.claim.entry.claim.last_place
        return direction_of(self.claim) * (value - self.own) / error

    @property
    def is_too_good(self) -> bool:
        return self.lead > 0 and (self.claim.verdict == "differs" or self.lead > _FAR)

    @property
    def is_explained(self) -> bool:
        return any(explanation.is_firm for explanation in self.explanations)


def explanations_of(
    audit: TableAudit, trials: Trials, problems: Mapping[JudgedClaim, Problem]
) -> dict[JudgedClaim, list[FoundCause]]:
    """`problems` has the data of each figure to explain. What the budget leaves out goes into `audit.not_tried`."""
    groups: dict[object, list[_Open]] = defaultdict(list)
    for claim, problem in problems.items():
        if cell := _opened(claim, problem, trials):
            groups[id(problem), claim.entry.condition, cell.protocol].append(cell)
    left_out = []
    for position, way in enumerate(ways(), 1):
        try:
            for group in groups.values():
                _try(way, position, group, trials, is_protocol_known=audit.protocol is not None)
        except OutOfTime:
            left_out.append(way.name)
    if left_out:
        audit.not_tried.append(f"as causes, {join_names(left_out, len(left_out))}")
    cells = [cell for group in groups.values() for cell in group]
    return {cell.claim: [e for e in cell.explanations if e.is_firm or not cell.is_explained] for cell in cells}


def _opened(claim: JudgedClaim, problem: Problem, trials: Trials) -> _Open | None:
    """A figure on a test set that is not at hand is set beside cross-validation."""
    scheme = claim.scheme or next(iter(claim.entry.schemes), None)
    protocol = claim.protocol or Protocol(weka=trials.weka)
    if scheme is None or not direction_of(claim) or not math.isfinite(claim.claimed):
        return None
    try:
        own = trials.value(claim.entry, scheme, protocol).number if claim.found is None else claim.found
        seconds = sum(outcome.seconds for outcome in trials.outcomes(problem, scheme, protocol))
    except (LearnerError, OutOfTime):
        return None
    return _Open(claim, scheme, protocol, own, rows_tested(claim, problem), seconds)


def _try(way: Way, position: int, group: Sequence[_Open], trials: Trials, *, is_protocol_known: bool) -> None:
    cells = sorted((cell for cell in group if not cell.is_explained), key=lambda cell: cell.seconds)
    if way.flatters:
        if not any(cell.lead > 0 and cell.protocol.resampling.method != "train" for cell in cells):
            return
    else:
        cells = [cell for cell in cells if cell.claim.found is not None]
    values: dict[_Open, Value] = {}
    try:
        for cell in cells:
            runs = {labelled_run(other.claim.entry) for other in values}
            is_scout = len(runs) < _SCOUTS or labelled_run(cell.claim.entry) in runs
            stands_out = cell.is_too_good if way.flatters else is_protocol_known
            is_worth_a_run = is_scout or stands_out or any(value.is_equal for value in values.values())
            if is_worth_a_run and (value := way.value(trials, cell.claim.entry, cell.scheme, cell.protocol)):
                values[cell] = value
    finally:  # what was run before the time ran out still counts
        _weigh(way, position, values, is_protocol_known)


def _weigh(way: Way, position: int, values: Mapping[_Open, Value], is_protocol_known: bool) -> None:
    """The later a way is tried, the more evidence it needs. The figures of one run count as one."""
    chances: dict[object, float] = {}
    for cell, value in values.items():
        if value.is_equal and value.number != cell.own:
            chance = min(1.0, chance_of(cell.claim, cell.own, cell.rows) * value.readings)
            run = labelled_run(cell.claim.entry)
            chances[run] = min(chance, chances.get(run, 1.0))
    runs = len({labelled_run(cell.claim.entry) for cell in values})
    is_firm = math.prod(chances.values()) * math.comb(runs, len(chances)) * position <= RISK_OF_CAUSE
    for cell, value in values.items():
        is_equal = value.is_equal and value.number != cell.own
        if is_equal and is_firm:
            cell.explanations.append(FoundCause(way, f"It equals what {way.name} gives.{_remark(way, cell)}", True))
        elif is_equal and (cell.is_too_good and cell.lead > _FAR if way.flatters else is_protocol_known):
            text = f"It equals what {way.name} gives, though chance could explain that."
            cell.explanations.append(FoundCause(way, text + way.remark.replace("seem not to be", "may not have been")))
        elif way.is_one_of_many and not _has_other_preparation(cell) and _is_near(cell, value.number):
            text = f"It is within what {way.name} gives (about {as_printed(cell.claim, value.number)})."
            cell.explanations.append(FoundCause(way, text))


def _remark(way: Way, cell: _Open) -> str:
    is_on_test_set = cell.claim.entry.claim.origin.mode == "test"
    if way.name == TRAINING_ROWS and is_on_test_set:
        return " A test set inside the training set would give that."
    return way.remark


def _has_other_preparation(cell: _Open) -> bool:
    """Whether the table says that something but sampling was done to the data, which may well explain a gap."""
    condition = folded(cell.claim.entry.condition or "")
    return bool(words(CONDITIONS).search(condition)) and not words(SAMPLING).search(condition)


def _is_near(cell: _Open, value: float) -> bool:
    """The figure and the way's value both lie clearly above the re-run, and nearer to each other than to it."""
    reach = _NEAR * standard_error(cell.claim, value, cell.rows) + cell.claim.entry.claim.last_place / 2
    reach = min(reach, abs(cell.claim.claimed - cell.own) / 2)
    return cell.lead > _FAR and cell.lead_of(value) > _FAR and abs(cell.claim.claimed - value) <= reach
