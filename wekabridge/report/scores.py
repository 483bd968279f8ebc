"""Measures as text, and the scores of one run as a document and as JSON."""

import math
from collections.abc import Sequence
from typing import Any

from wekabridge.evaluation.confusion import Confusion
from wekabridge.evaluation.measures import MEASURES, measures_of
from wekabridge.evaluation.predictions import Task
from wekabridge.evaluation.scores import Scores
from wekabridge.report.document import BlankLine, Document, Table
from wekabridge.utils.rounding import fixed, rule_of, trimmed

_MEASURES = ("total", "correct", "accuracy", "kappa", "correlation", "mae", "rmse", "auc", "mcm", "average_cost")
_MAX_LABELS_WIDTH = 75
"""Beyond this, the columns of a confusion matrix have numbers in place of labels."""
_PER_CLASS = ("sensitivity", "specificity", "precision", "f_measure", "mcc", "auc", "prc_area")


def title_of(measure: str) -> str:
    title = MEASURES[measure].title
    return f"{title} %" if MEASURES[measure].style == "percent" else title


def figure(measure: str, value: float, weka_version: str | None = None) -> str:
    """Return a measure with the digits and the rounding that WEKA gives it."""
    style = MEASURES[measure].style
    if math.isnan(value):
        return "?"
    if style == "table":
        return fixed(value, 3, rule_of(weka_version, class_table=True))
    spell = trimmed if style == "count" else fixed
    return spell(100 * value if style == "percent" else value, 4, rule_of(weka_version))


def percent(share: float) -> str:
    """Return a share with one decimal, and never as 100.0% if it is less than all."""
    if math.isnan(share):
        return "?"
    highest = 100 if share == 1 else 99.9
    return f"{min(100 * share, highest):.1f}%"


def p_text(p_value: float) -> str:
    return "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"


def scores_json(scores: Scores | None, task: Task = "classification") -> dict[str, Any]:
    if scores is None:
        return {"task": task} | dict.fromkeys([*measures_of(task), "confusion", "per_class", "fold_mean", "fold_std"])
    return {
        "task": task,
        **scores.pooled,
        "confusion": scores.confusion and scores.confusion.counts,
        "per_class": scores.per_class,
        "fold_mean": {name: scores.fold_mean(name) for name in scores.by_fold} or None,
        "fold_std": {name: scores.fold_std(name) for name in scores.by_fold} or None,
    }


def scores_document(scores: Scores, weka_version: str | None = None) -> Document:
    names = [name for name in _MEASURES if not math.isnan(scores.pooled.get(name, math.nan))]
    yield pooled_table(scores, names, weka_version)
    if scores.confusion is not None:
        yield BlankLine()
        yield from classes_document(scores, weka_version)


def pooled_table(scores: Scores, measures: Sequence[str], weka_version: str | None) -> Table:
    figures = [figure(name, scores.pooled[name], weka_version) for name in measures]
    return Table(list(map(title_of, measures)), [figures], text_columns=0)


def classes_document(scores: Scores, weka_version: str | None = None) -> Document:
    """Yield the measures of each class, then the confusion matrix."""
    assert scores.confusion is not None
    names = [name for name in _PER_CLASS if name in scores.per_class]
    rows = [
        [label, *(figure(name, scores.per_class[name][position], weka_version) for name in names)]
        for position, label in enumerate(scores.confusion.labels)
    ]
    rows.append(["Weighted average", *(figure(name, scores.pooled[name], weka_version) for name in names)])
    yield Table(["Class", *map(title_of, names)], rows)
    yield BlankLine()
    yield _confusion_table(scores.confusion)


def _confusion_table(confusion: Confusion) -> Table:
    column_titles = row_titles = list(confusion.labels)
    if sum(len(label) + 2 for label in confusion.labels) >= _MAX_LABELS_WIDTH:
        column_titles = [str(number) for number in range(1, len(confusion.labels) + 1)]
        row_titles = [f"{number} {label}" for number, label in enumerate(confusion.labels, 1)]
    rows = [
        [title, *(trimmed(count, 2) for count in counts)]
        for title, counts in zip(row_titles, confusion.counts, strict=True)
    ]
    return Table(["True \\ predicted", *column_titles], rows)
