"""A `PredictedTable`, as a document and as JSON."""

import math
from pathlib import Path
from typing import Any

from wekabridge.report.document import BlankLine, Document, Heading, Paragraph, Preformatted, Table
from wekabridge.report.model import task_text
from wekabridge.report.scores import scores_document, scores_json
from wekabridge.utils.rounding import fixed
from wekabridge.utils.text import counted, join_names, quoted
from wekabridge.workflows.predict import PredictedTable

_SHOWN_ROWS = 20


def prediction_json(found: PredictedTable) -> dict[str, Any]:
    return {
        "engine": found.engine,
        "reason": found.reason,
        "task": found.model.header.task,
        "class": found.model.header.target.name,
        "rows": len(found.added),
        "labels": found.labels,
        "predicted": found.predicted,
        "probabilities": found.probabilities,
        "columns": list(found.added.columns),
        "unclassified_rows": found.unclassified,
        "unknown_labels": [
            {"attribute": name, "label": label, "rows": rows}
            for name, counts in found.unknown_labels.items()
            for label, rows in counts.items()
        ],
        "cost_matrix": found.cost_matrix,
        **(scores_json(found.scores, found.model.header.task) if found.scores else {}),
    }


def cautions(found: PredictedTable) -> list[str]:
    """Return what a user should know before trusting the predictions."""
    lines = []
    for name, counts in found.unknown_labels.items():
        is_class = name == found.model.header.target.name
        effect = "Such rows are not scored." if is_class else "It counts as missing there."
        rows = counted(sum(counts.values()), "row")
        lines.append(
            f"In {rows}, {quoted(name)} has a label that the model does not know: {join_names(counts)}. {effect}"
        )
    if found.unclassified:
        lines.append(f"The model gives no prediction for {counted(found.unclassified, 'row')}.")
    return lines


def prediction_document(found: PredictedTable, out: Path | None = None) -> Document:
    yield Heading(f"{counted(len(found.added), 'row')}; {task_text(found.model)}; predicted in {found.engine.title()}")
    if found.reason:
        yield Paragraph(found.reason)
    yield from map(Paragraph, cautions(found))
    if out is None:
        yield BlankLine()
        yield _first_rows(found)
        if len(found.added) > _SHOWN_ROWS:
            yield Paragraph(
                f"These are the first {_SHOWN_ROWS}. Name a file with `out` to get all, beside the table's own columns."
            )
    if found.scores:
        yield BlankLine()
        yield from scores_document(found.scores)
    if out is not None:
        yield BlankLine()
        yield Preformatted(f"Wrote {out}, with the added columns {join_names(found.added.columns, 2)}.")


def _first_rows(found: PredictedTable) -> Table:
    numbered = enumerate(found.added.head(_SHOWN_ROWS).itertuples(index=False), 1)
    if not found.labels:
        rows = [[str(number), "?" if math.isnan(value) else fixed(value, 3)] for number, (value, *_) in numbered]
        return Table(["Row", "Predicted"], rows)
    rows = []
    for number, (label, *probabilities) in numbered:
        if isinstance(label, str):
            rows.append([str(number), label, fixed(max(probabilities), 3)])
        else:
            rows.append([str(number), "?", "?"])
    return Table(["Row", "Predicted", "Probability"], rows, text_columns=2)
