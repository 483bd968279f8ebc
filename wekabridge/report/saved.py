"""What was read from a saved output, as a document and as JSON."""

import math
import re
from collections.abc import Sequence
from typing import Any

from wekabridge.legacy.output.run import Run
from wekabridge.report.document import BlankLine, Document, Heading, Paragraph, Table
from wekabridge.report.scores import classes_document, pooled_table, scores_json
from wekabridge.workflows.read import SavedResult, analysis_of

_SHOWN = (
    "total correct unclassified accuracy kappa correlation mae rmse rae rrse auc weka_auc mcm average_cost total_cost"
)
_PACKAGE = re.compile(r"^weka\.(?:classifiers|clusterers|associations|attributeSelection)\.")
_MODES = {
    "folds": "cross-validation",
    "split": "percentage split",
    "test": "test set",
    "train": "training set",
    "train-split": "training part of a split",
}


def run_heading(run: Run) -> str:
    """Return the run's scheme, its relation and its test mode, as far as they are known."""
    setup = run.setup
    name = " with ".join(_PACKAGE.sub("", text) for text in (setup.scheme, setup.search) if text)
    name = name or run.title or (run.kind if run.predicts else run.task).capitalize()
    return "; ".join(part[:200] for part in (name, setup.relation, _mode_text(run)) if part)


def _mode_text(run: Run) -> str | None:
    if not run.mode or run.task == "association":
        return None
    if run.mode == "folds" and run.setup.folds:
        return f"{run.setup.folds}-fold cross-validation"
    if run.mode == "split" and run.setup.percent:
        return f"{run.setup.percent:g}% split"
    return _MODES[run.mode]


def rounding_release(run: Run) -> str | None:
    """Return a release that rounds as the one that printed this run."""
    return "3.6" if run.is_legacy else None


def saved_json(results: Sequence[SavedResult], measure: str | None) -> dict[str, Any]:
    statistics = {}
    if results[0].run.kind == "experiment":
        from wekabridge.report.study import analysis_json

        statistics = {"statistics": [analysis_json(analysis_of(results, measure))]}
    names = ("scheme", "relation", "labels", "cost_matrix", "partial", "inconsistencies", "notes")
    return {
        "runs": [
            {name: getattr(result, name) for name in names}
            | {name: getattr(result.run, name) for name in ("kind", "line", "title", "mode")}
            | scores_json(result.scores)
            | {"task": result.task, "search": result.run.setup.search}
            | result.tables
            for result in results
        ],
        **statistics,
    }


def saved_document(results: Sequence[SavedResult], measure: str | None = None) -> Document:
    if results[0].run.kind == "experiment":
        yield from _experiment(results, measure)
    elif len(results) == 1:
        yield from saved_run_document(results[0])
    else:
        for position, result in enumerate(results):
            if position:
                yield BlankLine()
            yield from saved_run_document(result, place=f" (line {result.run.line})")


def saved_run_document(result: SavedResult, place: str = "") -> Document:
    run = result.run
    yield Heading(run_heading(run) + place)
    yield from _evaluation(result) if run.predicts else _description(result)
    yield BlankLine()
    yield from map(Paragraph, _remarks(result))
    if run.predicts and run.figures and run.confusion and not result.inconsistencies:
        yield Paragraph("Every printed figure that the matrix determines agrees with it.")


def _evaluation(result: SavedResult) -> Document:
    scores, version = result.scores, rounding_release(result.run)
    if measures := _shown_measures(result):
        yield BlankLine()
        yield pooled_table(scores, measures, version)
    if scores.confusion and scores.confusion.total:
        yield BlankLine()
        yield from classes_document(scores, version)


def _shown_measures(result: SavedResult) -> list[str]:
    """Return the measures that the run has, without those that would add nothing."""
    pooled = result.scores.pooled
    hidden = {"rae", "rrse"} if result.task == "classification" else set()
    if pooled.get("unclassified") == 0:
        hidden.add("unclassified")
    if pooled.get("weka_auc") == pooled.get("auc"):
        hidden.add("weka_auc")
    return [name for name in _SHOWN.split() if name not in hidden and not math.isnan(pooled.get(name, math.nan))]


def _description(result: SavedResult) -> Document:
    """Yield what a run found that predicts nothing: its clusters, its association rules or its ranking."""
    for name, value in result.scores.pooled.items():
        yield Paragraph(f"{_title(name)}: {value:.10g}")
    for name, records in result.tables.items():
        keys = list(dict.fromkeys(key for record in records for key in record))
        rows = [[str(record.get(key, "")) for key in keys] for record in records]
        if name == "centroids":  # transposed, since data has more attributes than a model has clusters
            titles, *rows = map(list, zip(["Centroid", *keys[1:]], *rows, strict=True))
        else:
            titles = list(map(_title, keys))
        yield BlankLine()
        yield Table(titles, rows, text_columns=2 if name == "rules" else 1)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _remarks(result: SavedResult) -> list[str]:
    partial = ["Partial: the file lacks part of this run."] if result.partial else []
    return [*partial, *result.notes, *(f"Inconsistent: {text}" for text in result.inconsistencies)]


def _experiment(results: Sequence[SavedResult], measure: str | None) -> Document:
    from wekabridge.report.study import analysis_document

    yield from analysis_document(analysis_of(results, measure))
    for result in results:
        for remark in _remarks(result):
            yield Paragraph(f"{run_heading(result.run)}: {remark}")
