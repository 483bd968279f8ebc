"""How a published table was understood, as a document and as JSON."""

from dataclasses import asdict
from typing import Any

from wekabridge.evaluation.claims import Origin
from wekabridge.legacy.published.claims_file import record_of
from wekabridge.legacy.published.table import Entry, PublishedTable
from wekabridge.report.document import BlankLine, Document, Paragraph, Table
from wekabridge.utils.text import counted, quoted

_MODES = {"folds": "cross-validation", "split": "a split", "train": "the training set", "test": "a test set"}


def understanding_json(table: PublishedTable) -> dict[str, Any]:
    return {
        "caption": table.caption,
        "claims": [record_of(entry) | {"row": entry.row, "column": entry.column} for entry in table.entries],
        "not_understood": [asdict(item) for item in table.not_understood],
        "notes": list(table.notes),
    }


def understanding_document(table: PublishedTable, *, each_figure: bool = False) -> Document:
    """Yield what the labels were taken for, and what was not understood."""
    entries = table.entries
    yield Paragraph(f"Read {counted(len(entries), 'figure')} from the table.")
    facts: dict[str, list[str | None]] = {
        "Data": [entry.data for entry in entries],
        "Measures": [measure_text(entry) for entry in entries],
        "Stated protocol": [stated_text(entry.claim.origin) for entry in entries],
        "Conditions": [entry.condition for entry in entries],
    }
    for title, texts in facts.items():
        if any(texts):
            yield Paragraph(f"{title}: {'; '.join(text for text in dict.fromkeys(texts) if text)}")
    if learners := {entry.learner: " or ".join(entry.schemes) or "?" for entry in entries}:
        yield BlankLine()
        yield Table(["Learner", "Read as"], list(learners.items()), text_columns=2)
    if each_figure and entries:
        varying = {title: texts for title, texts in facts.items() if len(set(texts)) > 1}
        rows = [
            [entry.learner, *(texts[position] or "" for texts in varying.values()), _figure(entry)]
            for position, entry in enumerate(entries)
        ]
        yield BlankLine()
        yield Table(["Learner", *varying, "Claimed"], rows, text_columns=len(varying) + 1)
    for note in table.notes:
        yield BlankLine()
        yield Paragraph(note)
    if table.not_understood:
        yield from _not_understood(table)


def _not_understood(table: PublishedTable) -> Document:
    yield BlankLine()
    yield Paragraph("Not understood:")
    for item in table.not_understood:
        yield Paragraph(f"- {quoted(item.text)}: {item.reason}" if item.text else f"- {item.reason}")
    yield Paragraph(
        "To correct that, edit the file that 'wekabridge convert TABLE claims.csv' writes, and give it instead."
    )


def measure_text(entry: Entry) -> str:
    scale = {"percent": " in %", None: " (percent or fraction)"}.get(entry.scale, "")
    measure = f"{entry.measure} of {entry.class_label}" if entry.class_label else entry.measure
    return measure + scale


def _figure(entry: Entry) -> str:
    spread = f" ± {entry.spread.text}" if entry.spread else ""
    return f"{entry.claim.text}{spread} {entry.mark or ''}".strip()


def stated_text(origin: Origin) -> str:
    parts = [
        f"{origin.folds} folds" if origin.folds else None,
        f"a {origin.percent:g}% split" if origin.percent else None,
        None if origin.folds or origin.percent else _MODES.get(origin.mode or ""),
        f"{origin.repeats} repeats" if origin.repeats else None,
        None if origin.seed is None else f"seed {origin.seed}",
        f"the mean of {origin.results} results" if origin.results else None,
        "a mean of folds" if origin.is_mean_of_folds and not origin.results else None,
        *origin.filters,
    ]
    return ", ".join(filter(None, parts))
