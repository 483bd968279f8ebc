"""A `PredictedTable`, for the terminal and as JSON."""

import math
from pathlib import Path
from typing import Any

from wekabridge.report.scores import scores_document, show_scores
from wekabridge.report.terminal import say, show_table
from wekabridge.report.training import purpose
from wekabridge.utils.rounding import fixed
from wekabridge.utils.text import join_names, quoted
from wekabridge.workflows.predict import PredictedTable

_SHOWN_ROWS = 20


def prediction_document(found: PredictedTable) -> dict[str, Any]:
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
        **(scores_document(found.scores, found.model.header.task) if found.scores else {}),
    }


def _rows(count: int) -> str:
    return f"{count} row{'s' * (count != 1)}"


def cautions(found: PredictedTable) -> list[str]:
    """What a user should know before trusting the predictions."""
    lines = []
    for name, counts in found.unknown_labels.items():
        is_class = name == found.model.header.target.name
        effect = "Such rows are not scored." if is_class else "It counts as missing there."
        rows = _rows(sum(counts.values()))
        lines.append(
            f"In {rows}, {quoted(name)} has a label that the model does not know: {join_names(counts)}. {effect}"
        )
    if found.unclassified:
        lines.append(f"The model gives no prediction for {_rows(found.unclassified)}.")
    return lines


def show_prediction(found: PredictedTable, out: Path | None = None) -> None:
    say(f"{_rows(len(found.added))}; {purpose(found.model)}; predicted in {found.engine.title()}", style="bold")
    for line in filter(None, [found.reason, *cautions(found)]):
        say(line)
    if out is None:
        say()
        _show_first_rows(found)
    if found.scores:
        say()
        show_scores(found.scores)
    if out is not None:
        say(f"\nWrote {out}, with the added columns {join_names(found.added.columns, 2)}.", wrap=False)


def _show_first_rows(found: PredictedTable) -> None:
    rows = []
    for number, (answer, *shares) in enumerate(found.added.head(_SHOWN_ROWS).itertuples(index=False), 1):
        if found.labels:
            rows.append([number, answer, fixed(max(shares), 3)] if isinstance(answer, str) else [number, "?", "?"])
        else:
            rows.append([number, "?" if math.isnan(answer) else fixed(answer, 3)])
    show_table(["Row", "Predicted", *["Probability"] * bool(found.labels)], rows, text_columns=1 + bool(found.labels))
    if len(found.added) > _SHOWN_ROWS:
        say(f"These are the first {_SHOWN_ROWS}. Name a file with `out` to get all, beside the table's own columns.")
