"""Saved results, for the terminal and as JSON."""

import math
import re
from collections.abc import Sequence
from typing import Any

from wekabridge.legacy.output.run import Run
from wekabridge.report.figures import figure, title_of
from wekabridge.report.scores import scores_document, show_classes
from wekabridge.report.terminal import say, show_table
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
    setup = run.setup
    size = f"{setup.folds}-fold " if setup.folds else f"{setup.percent:g}% " if setup.percent else ""
    mode = run.mode and (size if run.mode in ("folds", "split") else "") + _MODES[run.mode]
    mode = mode and mode.replace("% percentage", "%")
    mode = None if run.task == "association" else mode
    name = " with ".join(_PACKAGE.sub("", text) for text in (setup.scheme, setup.search) if text)
    name = name or run.title or (run.kind if run.predicts else run.task).capitalize()
    return "; ".join(part[:200] for part in (name, setup.relation, mode) if part)


def rounding_release(run: Run) -> str | None:
    """A release that rounds as the one that printed this run."""
    return "3.6" if run.is_legacy else None


def saved_document(results: Sequence[SavedResult], measure: str | None) -> dict[str, Any]:
    statistics = {}
    if results[0].run.kind == "experiment":
        from wekabridge.report.analysis import analysis_document

        statistics = {"statistics": [analysis_document(analysis_of(results, measure))]}
    names = ("scheme", "relation", "labels", "cost_matrix", "partial", "inconsistencies", "notes")
    return {
        "runs": [
            {name: getattr(result, name) for name in names}
            | {name: getattr(result.run, name) for name in ("kind", "line", "title", "mode")}
            | scores_document(result.scores)
            | {"task": result.task, "search": result.run.setup.search}
            | result.tables
            for result in results
        ],
        **statistics,
    }


def show_saved(results: Sequence[SavedResult], measure: str | None = None) -> None:
    if results[0].run.kind == "experiment":
        _show_experiment(results, measure)
    else:
        _show_runs(results)


def show_saved_result(result: SavedResult) -> None:
    _show_runs([result])


def _show_runs(results: Sequence[SavedResult]) -> None:
    for position, result in enumerate(results):
        scores = result.scores
        place = f" (line {result.run.line})" if len(results) > 1 else ""
        say("\n" * bool(position) + run_heading(result.run) + place, style="bold")
        if not result.run.predicts:
            _show_description(result)
            continue
        hidden = ("rae", "rrse") if result.task == "classification" else ()
        names = [n for n in _SHOWN.split() if n not in hidden and not math.isnan(scores.pooled.get(n, math.nan))]
        repeated = ("unclassified", 0), ("weka_auc", scores.pooled.get("auc"))
        names = [name for name in names if (name, scores.pooled[name]) not in repeated]
        version = rounding_release(result.run)
        if names:
            say()
            show_table(
                list(map(title_of, names)), [[figure(n, scores.pooled[n], version) for n in names]], text_columns=0
            )
        if scores.confusion and scores.confusion.total:
            say()
            show_classes(scores, version)
        say()
        _show_remarks(result)
        if result.run.figures and result.run.confusion and not result.inconsistencies:
            say("Every printed figure that the matrix determines agrees with it.")


def _show_description(result: SavedResult) -> None:
    for name, value in result.scores.pooled.items():
        say(f"{_title(name)}: {value:.10g}")
    for name, rows in result.tables.items():
        keys = list(dict.fromkeys(key for row in rows for key in row))
        cells = [[row.get(key, "") for key in keys] for row in rows]
        titles = keys if name == "centroids" else list(map(_title, keys))
        if name == "centroids":  # data has more attributes than a model has clusters
            titles, *cells = map(list, zip(["Centroid", *keys[1:]], *cells, strict=True))
        say()
        show_table(list(map(str, titles)), cells, text_columns=2 if name == "rules" else 1)
    say()
    _show_remarks(result)


def _title(name: str) -> str:
    return name.replace("_", " ").capitalize()


def _show_remarks(result: SavedResult, prefix: str = "") -> None:
    partial = ["Partial: the file lacks part of this run."] if result.partial else []
    for remark in [*partial, *result.notes, *(f"Inconsistent: {text}" for text in result.inconsistencies)]:
        say(prefix + remark)


def _show_experiment(results: Sequence[SavedResult], measure: str | None) -> None:
    from wekabridge.report.analysis import show_analysis

    show_analysis(analysis_of(results, measure))
    for result in results:
        _show_remarks(result, f"{run_heading(result.run)}: ")
