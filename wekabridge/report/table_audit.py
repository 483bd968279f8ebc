"""The verdicts on a published table, for the terminal and as JSON."""

from dataclasses import asdict
from typing import Any

from wekabridge.jvm.release import BUNDLED_VERSION
from wekabridge.replication.audit import Audit, JudgedClaim
from wekabridge.replication.recipes import Protocol
from wekabridge.report.flags import with_flags
from wekabridge.report.terminal import say, show_table
from wekabridge.report.understanding import measure_text, show_understanding, stated_text
from wekabridge.utils.rounding import fixed


def show_table_audit(audit: Audit) -> None:
    show_understanding(audit.table)
    say()
    labels = _labels(audit.claims)
    rows = [
        [*(column[position] for column in labels.values()), claim.verdict, claim.entry.claim.text, _found(claim)]
        for position, claim in enumerate(audit.claims)
    ]
    show_table([*labels, "Verdict", "Claimed", "Found"], rows, text_columns=len(labels) + 1)
    say()
    names_by_cause: dict[str, dict[str, None]] = {}
    for position, claim in enumerate(audit.claims):
        for cause in claim.causes:
            names_by_cause.setdefault(cause, {})[", ".join(filter(None, (c[position] for c in labels.values())))] = None
    for cause, names in names_by_cause.items():
        say(f"{'; '.join(names) if len(names) <= 3 else f'{len(names)} figures'}: {cause}")
    for misprint in audit.misprints:
        say(f"Row {misprint.row + 1}, column {misprint.column + 1} is impossible. {misprint.reason}")
    for line in [*audit.notes, *(f"Not tried: {what}" for what in audit.not_tried), *_conclusion(audit)]:
        say(line)


def show_claim(claim: JudgedClaim) -> None:
    found = "" if claim.found is None else f", found {_found(claim)}"
    subject = ", ".join(filter(None, [claim.data, claim.learner, claim.entry.condition, measure_text(claim.entry)]))
    say(" ".join([f"{subject}: {claim.verdict} (claimed {claim.entry.claim.text}{found}).", *claim.causes]))


def protocol_text(audit: Audit) -> str | None:
    """Return the protocol in words, or each of them if the table's cells state different ones."""
    used = dict.fromkeys(str(claim.protocol) for claim in audit.claims if claim.protocol)
    return " | ".join(used) if audit.protocol else None


def _conclusion(audit: Audit) -> list[str]:
    tries = f"{audit.tries} {'try' if audit.tries == 1 else 'tries'}"
    lines = []
    if audit.protocol:
        lines = [f"Protocol: {protocol_text(audit)}.", f"So good a match has {_odds(audit.chance)}, in {tries}."]
    elif used := dict.fromkeys(str(claim.protocol) for claim in audit.claims if claim.protocol):
        odds = f" The best match has {_odds(audit.chance)}." if audit.chance is not None and audit.chance < 1 else ""
        lines = [f"No protocol explains the table beyond chance, in {tries}.{odds}"]
        lines.append(f"The figures found are those of {' | '.join(used)}.")
    counts = [f"{count} {verdict}" for verdict, count in audit.counts.items()]
    if misprints := len(audit.misprints):
        counts.append(f"{misprints} impossible {'rank or rate' if misprints == 1 else 'ranks or rates'}")
    return [*lines, f"{', '.join(counts) or 'No figure was checked'}."]


def _odds(chance: float | None) -> str:
    if not chance or chance < 1e-6:
        return "a chance of less than 1 in a million"
    return f"a chance of about 1 in {float(f'{1 / chance:.2g}'):,.7g}"


def _labels(claims: list[JudgedClaim]) -> dict[str, list[str]]:
    """The learner, and whatever else tells the figures apart."""
    columns = {
        "Data": [claim.data or "" for claim in claims],
        "Learner": [claim.learner for claim in claims],
        "Label": [claim.entry.condition or "" for claim in claims],
        "Test mode": [stated_text(claim.entry.claim.origin) for claim in claims],
        "Measure": [measure_text(claim.entry) for claim in claims],
    }
    return {title: column for title, column in columns.items() if title == "Learner" or len(set(column)) > 1}


def _found(claim: JudgedClaim) -> str:
    return "" if claim.found is None else fixed(claim.found, min(max(claim.entry.claim.decimals, 0), 12))


def table_audit_document(audit: Audit) -> dict[str, Any]:
    return {
        "file": str(audit.roots[0]),
        "protocol": protocol_text(audit),
        "protocol_details": _protocol_document(audit.protocol),
        "chance": audit.chance,
        "tries": audit.tries,
        "counts": audit.counts,
        "claims": list(map(_claim_document, audit.claims)),
        "misprints": [{"row": m.row, "column": m.column, "reason": m.reason} for m in audit.misprints],
        "not_understood": list(map(asdict, audit.table.not_understood)),
        "not_tried": list(map(with_flags, audit.not_tried)),
        "notes": [*audit.table.notes, *audit.notes],
    }


def _protocol_document(protocol: Protocol | None) -> dict[str, Any] | None:
    if protocol is None:
        return None
    way = protocol.resampling
    return {
        "method": way.method,
        "folds": way.folds if way.method == "folds" else None,
        "percent": way.percent if way.method == "split" else None,
        "order": way.order if way.method == "split" else None,
        "seed": way.seed if way.is_random else None,
        "repeats": way.repeats,
        "mean_of_folds": protocol.is_mean_of_folds,
        "weka": protocol.weka or BUNDLED_VERSION,
    }


def _claim_document(claim: JudgedClaim) -> dict[str, Any]:
    entry = claim.entry
    return {
        "data": claim.data,
        "learner": claim.learner,
        "measure": claim.measure,
        "claimed": claim.claimed,
        "found": claim.found,
        "verdict": claim.verdict,
        "causes": claim.causes,
        "printed": entry.claim.text,
        "class": entry.class_label,
        "condition": entry.condition,
        "scheme": claim.scheme,
        "protocol": claim.protocol and str(claim.protocol),
        "file": claim.file and str(claim.file),
        "distance": claim.distance,
        "seed_range": claim.spread and (claim.spread.lowest, claim.spread.highest),
        "row": entry.row,
        "column": entry.column,
    }
