"""A `Crosscheck`, as a document and as JSON."""

import math
import textwrap
from dataclasses import asdict
from typing import Any

from wekabridge.crosschecks.causes import Step
from wekabridge.crosschecks.crosscheck import Crosscheck
from wekabridge.data.columns import column_texts
from wekabridge.data.spreadsheet import inert_csv
from wekabridge.evaluation.measures import MEASURES
from wekabridge.report.comparison import caveats, comparison_heading, comparison_json
from wekabridge.report.document import BlankLine, Document, Paragraph, Preformatted, Table
from wekabridge.report.scores import figure, p_text, percent, title_of
from wekabridge.report.strict_json import to_json

_SHOWN_ROWS = 5
_SHOWN_ATTRIBUTES = 5
_CELL_WIDTH = 14
_ANSWERS = 3
"""The first columns of the disagreements: the true value, WEKA's prediction and the port's."""


def _differing_rows(found: Crosscheck, count: int | None = None) -> list[list[Any]]:
    """Return the first rows that differ, each after its number."""
    frame = found.disagreements.iloc[:count]
    columns: list[list[Any]] = [column_texts(column) for _, column in frame.items()]
    if found.comparison.task == "regression":  # the true and the two predicted values stay numbers
        columns[:_ANSWERS] = frame.iloc[:, :_ANSWERS].to_numpy().T.tolist()
    return [list(row) for row in zip(frame.index, *columns, strict=True)]


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return "?" if math.isnan(cell) else f"{cell:.8g}"
    return "?" if cell is None else str(cell)[:_CELL_WIDTH]


def crosscheck_json(found: Crosscheck) -> dict[str, Any]:
    names = list(found.disagreements.columns[_ANSWERS:])
    return {
        **{name: getattr(found, name) for name in ("agreement", "passed", "probability_difference", "measure")},
        "prediction_difference": found.prediction_difference,
        "causes": [asdict(step) for step in found.causes],
        "steps": [asdict(step) for step in found.steps],
        "floor": asdict(found.floor),
        "changes": found.changes and asdict(found.changes),
        "replacement": found.replacement and asdict(found.replacement),
        "listing_seed": found.listing_seed,
        "seed_values": found.seed_values,
        "test": asdict(found.test),
        "parting": found.parting and asdict(found.parting),
        **comparison_json(found.comparison),
        "disagreements": [
            {
                "row": row,
                "actual": actual,
                "reference": first,
                "port": second,
                "values": dict(zip(names, rest, strict=True)),
            }
            for row, actual, first, second, *rest in _differing_rows(found)
        ],
    }


def crosscheck_files(found: Crosscheck) -> dict[str, str]:
    """Return the text of each file that is written beside the page, by its name."""
    rows = found.disagreements.reset_index(allow_duplicates=True)
    return {"crosscheck.json": to_json(crosscheck_json(found)), "disagreements.csv": inert_csv(rows)}


def difference_text(measure: str, difference: float) -> str:
    if math.isnan(difference):
        return "?"
    return f"{100 * difference:+.2f} points" if measure == "accuracy" else f"{difference:+.4f}"


def _unit(found: Crosscheck) -> str:
    return "predictions" if found.comparison.task == "regression" else "labels"


def _seed_variance_lines(found: Crosscheck) -> list[str]:
    parts = []
    port = "the port, with the changes below," if found.floor.is_port_changed else "the port"
    for name, spread in (("WEKA", found.floor.reference), (port, found.floor.port)):
        if spread:
            counts = " to ".join(map(str, sorted({spread.fewest_rows, spread.most_rows})))
            parts.append(f"{name} differs from itself on {counts} {_unit(found)}")
    return ["", f"The floor: with other seeds on the same folds, {', and '.join(parts)}."] if parts else []


def _cause_text(found: Crosscheck, step: Step) -> str:
    sizes = [difference_text(found.measure, step.gap)]
    if step.share is not None:
        sizes += [f"{step.rows_changed} {_unit(found)}", f"share {step.share:.0%}"]
    what = f"What is left: {step.what}" if step.is_remainder else step.what
    return f"({', '.join(sizes)}) {what}. {step.remedy}".strip()


def advice(found: Crosscheck) -> list[tuple[str, str]]:
    """Return each piece of code that was found to help, after the sentence that leads to it."""
    pieces = []
    if changes := found.changes:
        result = f"With them, it agrees on {percent(changes.agreement)} of WEKA's rows"
        pieces.append((f"The changes to make, where the port is named model. {result}:", changes.code))
    if other := found.replacement:
        start = "Or replace" if changes else "Replace"
        pieces.append((f"{start} the port. This agrees on {percent(other.agreement)} of rows:", other.code))
    return pieces


def summary_lines(found: Crosscheck) -> list[str]:
    """Return the verdict and the causes."""
    reference, port = found.comparison.results
    count, rows = len(found.disagreements), len(reference.predictions)
    lines = [
        f"{port.name} agrees with {reference.name} on {percent(found.agreement)} of rows ({count} of {rows} differ)."
    ]
    if found.listing_seed is not None:
        lines.insert(0, f"The listing was made with seed {found.listing_seed}, so the port was run with that seed too.")
    if not math.isnan(found.probability_difference):
        lines.append(f"The largest difference in a probability is {found.probability_difference:.3g}.")
    if not math.isnan(found.prediction_difference):
        lines.append(f"The largest difference in a prediction is {found.prediction_difference:.3g}.")
    if found.steps:
        lines += _seed_variance_lines(found) + _cause_lines(found)
    return lines


def _cause_lines(found: Crosscheck) -> list[str]:
    start, end = found.comparison.results[0].value(found.measure), found.steps[-1].value
    values = f"{figure(found.measure, start)} in WEKA and {figure(found.measure, end)} in the port"
    title = "Causes, largest first:" if found.causes else "No cause lies beyond the floor."
    lines = ["", f"{title_of(found.measure)} is {values}: {difference_text(found.measure, end - start)}. {title}"]
    lines += [f"{number}. {_cause_text(found, step)}" for number, step in enumerate(found.causes, 1)]
    if found.causes and (others := [step for step in found.steps if not step.is_cause]):
        rest = difference_text(found.measure, sum(step.gap for step in others))
        lines.append(f"The rest ({rest}) comes from steps that account for no more of the difference than chance does.")
    if found.seed_values:
        low, high = min(found.seed_values), max(found.seed_values)
        place = "within that noise" if low <= end <= high else "outside that noise"
        spread = f"{figure(found.measure, low)} to {figure(found.measure, high)}"
        lines += ["", f"Over seeds 1 to {len(found.seed_values)}, WEKA itself gives {spread}. The port lies {place}."]
    return lines


def crosscheck_document(found: Crosscheck) -> Document:
    yield comparison_heading(found.comparison)
    yield Paragraph("Passed.", "good") if found.passed else Paragraph("Failed.", "bad")
    for line in summary_lines(found):
        yield Paragraph(line) if line else BlankLine()
    if found.steps and not math.isnan(found.test.p_value):
        verdict = "significant" if found.test.is_significant else "not significant"
        test = f"{found.test.name}, {p_text(found.test.p_value)}"
        yield Paragraph(f"On the same splits, the difference is {verdict} ({test}).")
    if parting := found.parting:
        place = f"where {' and '.join(parting.path)} ({parting.rows} rows)" if parting.path else "at the root"
        yield Paragraph(
            f"Grown on all rows, the trees first part {place}: WEKA {parting.first}, and the port {parting.second}."
        )
    yield from map(Paragraph, caveats(found.comparison))
    yield BlankLine()
    yield _measures_table(found)
    if len(found.disagreements):
        yield from _disagreements(found)
    for sentence, code in advice(found):
        yield BlankLine()
        yield Paragraph(sentence)
        yield BlankLine()
        yield Preformatted(textwrap.indent(code, "    "))


def _measures_table(found: Crosscheck) -> Table:
    results = found.comparison.results
    rows = [
        [title_of(name), *(figure(name, result.value(name), result.weka_version) for result in results)]
        for name in MEASURES
        if not all(math.isnan(result.value(name)) for result in results)
    ]
    return Table(["On the same splits", "Reference", "Port"], rows)


def _disagreements(found: Crosscheck) -> Document:
    lead = "Rows that differ, numbered from 0 ({} lists all, with every attribute):"
    titles = ["row", *found.disagreements.columns[: _ANSWERS + _SHOWN_ATTRIBUTES]]
    rows = [list(map(_cell_text, row[: len(titles)])) for row in _differing_rows(found, _SHOWN_ROWS)]
    yield BlankLine()
    yield Paragraph(lead.format(".disagreements"), on_command_line=lead.format("--json"))
    yield Table([title[:_CELL_WIDTH] for title in titles], rows, text_columns=0)
