"""A `Crosscheck`, for the terminal and as JSON."""

import math
import textwrap
from dataclasses import asdict
from typing import Any

from wekabridge.crosschecks.causes import Step
from wekabridge.crosschecks.crosscheck import Crosscheck
from wekabridge.data.columns import column_texts
from wekabridge.data.spreadsheet import inert_csv
from wekabridge.evaluation.measures import MEASURES
from wekabridge.report.comparison import comparison_document, heading, show_caveats
from wekabridge.report.figures import figure, percent, title_of
from wekabridge.report.flags import where_all_are
from wekabridge.report.sentences import p_text
from wekabridge.report.strict_json import to_json
from wekabridge.report.terminal import say, show_table

_ROWS, _ATTRIBUTES = 5, 5


def _rows(found: Crosscheck, count: int | None = None) -> list[list[Any]]:
    frame = found.disagreements.iloc[:count]
    columns: list[list[Any]] = [column_texts(column) for _, column in frame.items()]
    if found.comparison.task == "regression":  # the true and the two predicted values stay numbers
        columns[:3] = frame.iloc[:, :3].to_numpy().T.tolist()
    return [list(row) for row in zip(frame.index, *columns, strict=True)]


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return "?" if math.isnan(cell) else f"{cell:.8g}"
    return "?" if cell is None else str(cell)[:14]


def crosscheck_document(found: Crosscheck) -> dict[str, Any]:
    names = list(found.disagreements.columns[3:])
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
        **comparison_document(found.comparison),
        "disagreements": [
            {
                "row": row,
                "actual": actual,
                "reference": first,
                "port": second,
                "values": dict(zip(names, rest, strict=True)),
            }
            for row, actual, first, second, *rest in _rows(found)
        ],
    }


def crosscheck_files(found: Crosscheck) -> dict[str, str]:
    """What stands beside its page."""
    rows = found.disagreements.reset_index(allow_duplicates=True)
    return {"crosscheck.json": to_json(crosscheck_document(found)), "disagreements.csv": inert_csv(rows)}


def gap_text(measure: str, gap: float) -> str:
    return "?" if math.isnan(gap) else f"{100 * gap:+.2f} points" if measure == "accuracy" else f"{gap:+.4f}"


def _unit(found: Crosscheck) -> str:
    return "predictions" if found.comparison.task == "regression" else "labels"


def _floor_lines(found: Crosscheck) -> list[str]:
    parts = []
    own = "the port, with the changes below," if found.floor.is_port_changed else "the port"
    for name, spread in (("WEKA", found.floor.reference), (own, found.floor.port)):
        if spread:
            counts = " to ".join(map(str, sorted({spread.fewest_rows, spread.most_rows})))
            parts.append(f"{name} differs from itself on {counts} {_unit(found)}")
    return ["", f"The floor: with other seeds on the same folds, {', and '.join(parts)}."] if parts else []


def _cause_text(found: Crosscheck, step: Step) -> str:
    sizes = [gap_text(found.measure, step.gap)]
    if step.share is not None:
        sizes += [f"{step.rows_changed} {_unit(found)}", f"share {step.share:.0%}"]
    return f"({', '.join(sizes)}) {'What is left: ' * step.is_remainder}{step.what}. {step.remedy}".strip()


def advice(found: Crosscheck) -> list[tuple[str, str]]:
    """Each piece of code that was found to help, after the sentence that leads to it."""
    pieces = []
    if changes := found.changes:
        result = f"With them, it agrees on {percent(changes.agreement)} of WEKA's rows"
        pieces.append((f"The changes to make, where the port is named model. {result}:", changes.code))
    if other := found.replacement:
        start = "Or replace" if changes else "Replace"
        pieces.append((f"{start} the port. This agrees on {percent(other.agreement)} of rows:", other.code))
    return pieces


def summary_lines(found: Crosscheck) -> list[str]:
    """The verdict and the causes."""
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
    if not found.steps:
        return lines
    lines += _floor_lines(found)
    start, end = reference.value(found.measure), found.steps[-1].value
    values = f"{figure(found.measure, start)} in WEKA and {figure(found.measure, end)} in the port"
    title = "Causes, largest first:" if found.causes else "No cause lies beyond the floor."
    lines += ["", f"{title_of(found.measure)} is {values}: {gap_text(found.measure, end - start)}. {title}"]
    lines += [f"{number}. {_cause_text(found, step)}" for number, step in enumerate(found.causes, 1)]
    if found.causes and (others := [step for step in found.steps if not step.is_cause]):
        gap = gap_text(found.measure, sum(step.gap for step in others))
        lines.append(f"The rest ({gap}) comes from steps that account for no more of the difference than chance does.")
    if found.seed_values:
        low, high = min(found.seed_values), max(found.seed_values)
        place = "within that noise" if low <= end <= high else "outside that noise"
        spread = f"{figure(found.measure, low)} to {figure(found.measure, high)}"
        lines += ["", f"Over seeds 1 to {len(found.seed_values)}, WEKA itself gives {spread}. The port lies {place}."]
    return lines


def show_crosscheck(found: Crosscheck) -> None:
    comparison = found.comparison
    say(f"{comparison.relation[:60]}: {heading(comparison)}", style="bold")
    say("Passed." if found.passed else "Failed.", style="green" if found.passed else "red")
    for line in summary_lines(found):
        say(line)
    if found.steps and not math.isnan(found.test.p_value):
        verdict = "significant" if found.test.is_significant else "not significant"
        say(f"On the same splits, the difference is {verdict} ({found.test.name}, {p_text(found.test.p_value)}).")
    if parting := found.parting:
        place = f"where {' and '.join(parting.path)} ({parting.rows} rows)" if parting.path else "at the root"
        say(f"Grown on all rows, the trees first part {place}: WEKA {parting.first}, and the port {parting.second}.")
    show_caveats(comparison)
    say()
    names = [name for name in MEASURES if not all(math.isnan(result.value(name)) for result in comparison.results)]
    rows = [[title_of(n), *(figure(n, r.value(n), r.weka_version) for r in comparison.results)] for n in names]
    show_table(["On the same splits", "Reference", "Port"], rows)
    if len(found.disagreements):
        say(f"\nRows that differ, numbered from 0 ({where_all_are('disagreements')} lists all, with every attribute):")
        titles = ["row", *found.disagreements.columns[: 3 + _ATTRIBUTES]]
        cells = [[_cell_text(cell) for cell in row[: len(titles)]] for row in _rows(found, _ROWS)]
        show_table([title[:14] for title in titles], cells, text_columns=0)
    for sentence, code in advice(found):
        say(f"\n{sentence}\n")
        say(textwrap.indent(code, "    "), wrap=False)
