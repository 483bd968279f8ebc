"""The last step of checking a table: causes for the figures that differ, and the verdict impossible."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from wekabridge.errors import LearnerError
from wekabridge.experiment.problem import Problem
from wekabridge.replication.tables.explaining import FoundCause, explanations_of
from wekabridge.replication.tables.impossible import contradicted, other_row_count, unattainable
from wekabridge.replication.tables.misprints import misprints_in
from wekabridge.replication.tables.other_ways import TRAINING_ROWS
from wekabridge.replication.tables.swaps import slips_in
from wekabridge.replication.tables.trials import Trials
from wekabridge.replication.tables.values import is_printed_as
from wekabridge.replication.tables.verdicts import JudgedClaim, TableAudit


def add_causes(audit: TableAudit, trials: Trials | None) -> None:
    """Add to the causes of the audit's claims, and mark the impossible ones. Without data, only arithmetic is done."""
    problems = _problems(audit, trials) if trials else {}
    unequal = {claim: problem for claim, problem in problems.items() if _is_unequal(claim)}
    slips = slips_in(audit, unequal)
    for claim, cause in slips.items():
        claim.causes.append(cause)
    rest = {claim: problem for claim, problem in unequal.items() if claim not in slips}
    explanations = explanations_of(audit, trials, rest) if trials and rest else {}
    for claim, found in explanations.items():
        claim.causes += [explanation.text for explanation in found]
        if claim.verdict == "not-run" and claim.found is not None and any(e.is_firm for e in found):
            claim.verdict = "differs"  # the time for other seeds ran out, but the cause settles it
    _mark_unattainable(audit, {c: p for c, p in unequal.items() if not _may_be_of_other_rows(explanations.get(c, []))})
    audit.misprints = misprints_in(audit.table.grid)
    _mark_contradicted(audit, problems)
    for claim in audit.claims:
        is_on_training_rows = claim.protocol and claim.protocol.resampling.method == "train"
        if claim.verdict == "replicated" and is_on_training_rows and claim.entry.claim.origin.mode is None:
            claim.causes.append(f"It equals what {TRAINING_ROWS} gives.")


def _problems(audit: TableAudit, trials: Trials) -> dict[JudgedClaim, Problem]:
    problems = {}
    for claim in audit.claims:
        try:
            problems[claim] = trials.problem(claim.entry)
        except LearnerError:  # its verdict already says what is lacking
            continue
    return problems


def _is_unequal(claim: JudgedClaim) -> bool:
    """A figure that equals its re-run needs no cause, even if chance may explain the match."""
    if claim.found is None:
        return claim.entry.claim.origin.mode == "test" or not claim.entry.schemes
    return claim.verdict != "replicated" and not is_printed_as(claim.entry, claim.found)


def _may_be_of_other_rows(explanations: Sequence[FoundCause]) -> bool:
    return any(explanation.is_firm or explanation.way.changes_rows for explanation in explanations)


def _mark_unattainable(audit: TableAudit, problems: Mapping[JudgedClaim, Problem]) -> None:
    confirmed = {(claim.entry.data, claim.protocol) for claim in audit.claims if claim.verdict == "replicated"}
    groups: dict[object, dict[JudgedClaim, str]] = defaultdict(dict)
    for claim, problem in problems.items():
        is_known = claim.entry.claim.origin.mode is not None and (claim.entry.data, claim.protocol) in confirmed
        protocol = claim.protocol if is_known else None
        known, is_mean = (protocol.resampling, protocol.is_mean_of_folds) if protocol else (None, False)
        if not problem.test_rows and (
            why := unattainable(audit.table, claim.entry, problem.data, known, is_mean=is_mean)
        ):
            groups[claim.entry.data, claim.protocol][claim] = why
    for reasons in groups.values():
        rows = other_row_count(audit.table, [claim.entry for claim in reasons])
        for claim, reason in reasons.items():
            if rows:
                claim.causes.append(
                    f"It fits a test on {rows} rows, as others do, so the data or the split may differ."
                )
            else:
                _mark(claim, [reason])


def _mark_contradicted(audit: TableAudit, problems: Mapping[JudgedClaim, Problem]) -> None:
    class_counts = {claim.entry: len(problem.data.labels) for claim, problem in problems.items()}
    reasons = contradicted(audit.table, class_counts)
    by_place = {place: m.reason for m in audit.misprints for place in ((m.row, m.column), m.ranked)}
    for claim in audit.claims:
        if reason := by_place.get((claim.entry.row, claim.entry.column)):
            reasons.setdefault(claim.entry, []).append(reason)
        is_equal = claim.found is not None and is_printed_as(claim.entry, claim.found)
        if claim.entry in reasons and claim.verdict != "replicated" and not is_equal:
            _mark(claim, reasons[claim.entry])


def _mark(claim: JudgedClaim, reasons: list[str]) -> None:
    claim.verdict = "impossible"
    claim.causes[:0] = reasons
