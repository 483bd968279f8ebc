"""From the best match to a verdict on each figure, with the spread over seeds for those that are not equal."""

import math
import statistics
from collections.abc import Sequence
from contextlib import suppress

from wekabridge.errors import LearnerError
from wekabridge.legacy.published.table import COUNTS
from wekabridge.replication.tables.chance_of_protocol import HITS, measure_family
from wekabridge.replication.tables.match import FigureFinding, Match
from wekabridge.replication.tables.protocol import Protocol
from wekabridge.replication.tables.search import ProtocolSearch
from wekabridge.replication.tables.trials import NOT_RUN_IN_TIME, OutOfTime, Trials
from wekabridge.replication.tables.values import factors_of, value_of
from wekabridge.replication.tables.verdicts import JudgedClaim
from wekabridge.utils.rounding import fixed
from wekabridge.utils.text import join_names, quoted

_SEEDS = range(1, 11)
_FEWEST_SEEDS = 4
_QUANTILE = 0.9925
"""Of Student's t. It is three standard deviations for ten seeds, and more for fewer."""
_SHARE_OF_BUDGET = 0.85
"""The rest is for the causes."""


def judge_claims(claims: Sequence[JudgedClaim], search: ProtocolSearch, match: Match) -> None:
    explained = match.explained()
    unequal: dict[JudgedClaim, FigureFinding] = {}
    for claim in claims:
        finding = match.findings.get(claim.entry)
        if finding is None:
            claim.causes.append(match.failures[claim.entry])
            continue
        claim.scheme, claim.protocol = finding.scheme, finding.protocol
        try:
            value = finding.value or search.trials.value(claim.entry, finding.scheme, finding.protocol)
        except (LearnerError, OutOfTime) as error:
            claim.causes.append(str(error) or NOT_RUN_IN_TIME)
            continue
        claim.found = value.number
        if len(claim.entry.schemes) > 1:
            others = join_names(scheme for scheme in claim.entry.schemes if scheme != finding.scheme)
            claim.causes.append(f"{quoted(claim.learner)} was taken for {finding.scheme}, and could also be {others}.")
        if value.reading:
            claim.causes.append(f"The figure was read as {value.reading}.")
        if value.nearer:
            name, number = value.nearer
            claim.causes.append(f"It was read as the weighted average, but is nearer to {name}, {fixed(number, 3)}.")
        if value.is_equal and not value.reading:
            _compare_deviation(claim, finding, search.trials)
        if not value.is_equal:
            unequal[claim] = finding
        elif claim.entry in explained:
            claim.verdict = "replicated"
        else:
            claim.verdict = "plausible"
            claim.causes.append("It is equal, but the table's equal figures are few enough for chance to explain.")
    by_seed = _values_by_seed(unequal, search.trials)
    has_conditions = len({claim.entry.condition for claim in claims}) > 1
    for claim, finding in unequal.items():
        _judge_by_spread(claim, finding, by_seed[claim])
        _add_other_match(claim, search.equal_elsewhere.get(claim.entry, []), is_explained=claim.entry in explained)
        if claim.verdict != "plausible" and claim.entry.condition and has_conditions:
            claim.causes.append(
                f"The table marks it {quoted(claim.entry.condition)}, and nothing was done to the data for that. "
                "If something should be, give the prepared data, `filters` or `drop`."
            )
    if any(claim.verdict == "not-run" for claim in unequal):
        search.not_tried.append("Other seeds for some figures, for lack of time. Raise `budget`.")


def _compare_deviation(claim: JudgedClaim, finding: FigureFinding, trials: Trials) -> None:
    """The verdict is on the mean alone, since a table seldom says what stands after its ±."""
    entry, printed = claim.entry, claim.entry.spread
    if printed is None:
        return
    outcomes = trials.outcomes(trials.problem(entry), finding.scheme, finding.protocol)
    values = []
    for fold in (fold for outcome in outcomes for fold in outcome.by_fold):
        with suppress(LearnerError):
            value = value_of(entry, [fold])
            values += [] if value.reading else [value.number]
    if len(values) > 1 and not printed.admits(deviation := statistics.stdev(values)):
        found = fixed(deviation, max(printed.decimals, 0))
        claim.causes.append(f"Its spread, {printed.text}, is not the standard deviation over the splits, {found}.")


def _values_by_seed(unequal: dict[JudgedClaim, FigureFinding], trials: Trials) -> dict[JudgedClaim, list[float]]:
    """All figures get one seed before any gets the next, so that a slow learner does not take all the time."""
    values: dict[JudgedClaim, list[float]] = {claim: [] for claim in unequal}
    for seed in _SEEDS:
        if trials.share_spent > _SHARE_OF_BUDGET and seed > _FEWEST_SEEDS:
            break
        for claim, finding in unequal.items():
            if finding.protocol.resampling.is_random:
                once = next(finding.protocol.each_repeat()).with_seed(seed)
                with suppress(LearnerError, OutOfTime):
                    value = trials.value(claim.entry, finding.scheme, once)
                    values[claim] += [value.number] * (not value.reading)
    return values


def _judge_by_spread(claim: JudgedClaim, finding: FigureFinding, values: list[float]) -> None:
    entry, resampling = claim.entry, finding.protocol.resampling
    found, distance = claim.found or 0.0, claim.distance or 0.0
    decimals = min(max(entry.claim.decimals, 0) + 1, 6) if entry.claim.decimals < 2 else entry.claim.decimals
    side = f"It lies {fixed(abs(distance), decimals)} {'above' if distance > 0 else 'below'} what WEKA gives"
    if 0 < -distance < entry.claim.last_place and entry.measure not in COUNTS:
        claim.verdict = "plausible"
        claim.causes.append("It is what WEKA gives, with the last digits cut off and not rounded.")
    elif not resampling.is_random:
        claim.verdict = "differs"
        claim.causes.append(f"{side}, and no seed changes these training and test rows.")
    elif len(values) < _FEWEST_SEEDS:
        claim.causes.append(f"{side}, but too few other seeds were run to judge that. Raise `budget`.")
    else:
        claim.seed_range = low, high = min(values), max(values)
        # A mean of repeats moves less than one repeat does. Both the table's and ours have that error.
        deviation = statistics.stdev(values) * math.sqrt(1 / resampling.repeats + 1 / len(values))
        centre = found if resampling.repeats > 1 else statistics.fmean(values)
        reach = (
            max(_deviations_for(len(values)) * deviation, _one_row(finding) if low < high else 0)
            + entry.claim.last_place / 2
        )
        is_within = abs(claim.claimed - centre) <= reach
        claim.verdict = "plausible" if is_within else "differs"
        seeds = f"{len(values)} seeds give {fixed(low, decimals)} to {fixed(high, decimals)}"
        seeds += ", and a mean of repeats moves less" * (resampling.repeats > 1)
        place = "outside" if not is_within else "within" if low <= claim.claimed <= high else "near enough to"
        claim.causes.append(f"{side}, {place} the spread over seeds. {seeds}.")


def _deviations_for(seeds: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(seeds - 1, _QUANTILE))


def _one_row(finding: FigureFinding) -> float:
    """How far one more right answer moves the figure."""
    entry = finding.entry
    if measure_family(entry) != HITS:
        return 0.0
    step = 1 if entry.measure in COUNTS else factors_of(entry)[0] / finding.test_rows
    return step / finding.protocol.resampling.repeats


def _add_other_match(claim: JudgedClaim, matches: Sequence[FigureFinding], *, is_explained: bool) -> None:
    """Where the table has a protocol, only another release counts. Scores on the training rows are causes' work."""
    own = claim.protocol or Protocol()
    for other in matches:
        is_same_way = other.protocol.resampling == own.resampling
        if is_same_way or (not is_explained and other.protocol.resampling.method != "train"):
            claim.verdict = "plausible"
            claim.causes.append(
                f"{other.scheme} gives it under {other.protocol}. That does not explain the table, so it may be chance."
            )
            return
