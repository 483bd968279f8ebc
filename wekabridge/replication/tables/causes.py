"""The last step of checking a table: causes for the figures that differ, and which of them are impossible."""

from collections import defaultdict
from collections.abc import Hashable, Sequence

from wekabridge.legacy.published.table import PublishedTable
from wekabridge.replication.audit import Audit, Misprint
from wekabridge.replication.tables.cells import FigureCase
from wekabridge.replication.tables.explaining import CauseSearch, FoundCause
from wekabridge.replication.tables.hypotheses import TRAINING_ROWS
from wekabridge.replication.tables.impossible import contradicted, other_row_count, unattainable
from wekabridge.replication.tables.misprints import misprints_in
from wekabridge.replication.tables.reruns import Reruns
from wekabridge.replication.tables.typos import find_typos
from wekabridge.utils.text import join_names


def add_causes(audit: Audit, table: PublishedTable, cases: Sequence[FigureCase], reruns: Reruns) -> None:
    """Add to the cases, and to the audit's `misprints` and `not_tried`. Without data, only arithmetic is done."""
    unequal = [case for case in cases if case.data and _needs_cause(case)]
    typos = find_typos(table, unequal, is_protocol_known=audit.protocol is not None)
    for case, text in typos.items():
        case.causes.append(text)

    search = CauseSearch(reruns, is_protocol_known=audit.protocol is not None)
    found = search.causes_of([case for case in unequal if case not in typos])
    for case, causes in found.items():
        case.causes += [cause.text for cause in causes]
        if case.is_within_spread is None and any(cause.is_firm for cause in causes):
            case.is_within_spread = False  # the time for other seeds ran out, but the cause settles it
    if left_out := search.lacked_time_for:
        audit.not_tried.append(f"as causes, {join_names(left_out, len(left_out))}")

    _mark_unattainable(table, cases, [case for case in unequal if not _may_be_of_other_rows(found.get(case, []))])
    audit.misprints = misprints_in(table.grid)
    _mark_contradicted(table, cases, audit.misprints)
    for case in cases:
        is_on_training_rows = case.protocol and case.protocol.resampling.method == "train"
        if case.verdict == "replicated" and is_on_training_rows and case.entry.claim.origin.mode is None:
            case.causes.append(f"It equals what {TRAINING_ROWS} gives.")


def _needs_cause(case: FigureCase) -> bool:
    if case.is_equal is None:
        return case.entry.claim.origin.mode == "test" or not case.entry.schemes
    return not case.is_equal


def _may_be_of_other_rows(causes: Sequence[FoundCause]) -> bool:
    return any(cause.is_firm or cause.hypothesis.changes_rows for cause in causes)


def _mark_unattainable(table: PublishedTable, cases: Sequence[FigureCase], suspects: Sequence[FigureCase]) -> None:
    confirmed = {(case.entry.data, case.protocol) for case in cases if case.verdict == "replicated"}
    groups: dict[Hashable, dict[FigureCase, str]] = defaultdict(dict)
    for case in suspects:
        entry, protocol = case.entry, case.protocol
        if case.data is None or case.data.problem.test_rows:
            continue
        if protocol and entry.claim.origin.mode and (entry.data, protocol) in confirmed:
            reason = unattainable(table, entry, case.data.rows, protocol.resampling, is_mean=protocol.is_mean_of_folds)
        else:
            reason = unattainable(table, entry, case.data.rows)
        if reason:
            groups[entry.data, protocol][case] = reason
    for reasons in groups.values():
        rows = other_row_count(table, [case.entry for case in reasons])
        for case, reason in reasons.items():
            if rows:
                case.causes.append(f"It fits a test on {rows} rows, as others do, so the data or the split may differ.")
            else:
                _mark_impossible(case, [reason])


def _mark_contradicted(table: PublishedTable, cases: Sequence[FigureCase], misprints: Sequence[Misprint]) -> None:
    reasons = contradicted(table, {case.entry: len(case.data.rows.labels) for case in cases if case.data})
    by_place = {place: one.reason for one in misprints for place in ((one.row, one.column), one.ranked)}
    for case in cases:
        if reason := by_place.get((case.entry.row, case.entry.column)):
            reasons.setdefault(case.entry, []).append(reason)
        if case.entry in reasons and not case.is_equal:
            _mark_impossible(case, reasons[case.entry])


def _mark_impossible(case: FigureCase, reasons: list[str]) -> None:
    case.is_impossible = True
    case.causes[:0] = reasons
