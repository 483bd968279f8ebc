"""One run's scores, for the terminal and as JSON."""

import math
from typing import Any

from wekabridge.evaluation.measures import measures_of
from wekabridge.evaluation.predictions import Task
from wekabridge.evaluation.scores import Scores
from wekabridge.report.figures import figure, title_of
from wekabridge.report.terminal import say, show_table
from wekabridge.utils.rounding import trimmed

_MEASURES = ("total", "correct", "accuracy", "kappa", "correlation", "mae", "rmse", "auc", "mcm", "average_cost")
_PER_CLASS = ("sensitivity", "specificity", "precision", "f_measure", "mcc", "auc", "prc_area")


def scores_document(scores: Scores | None, task: Task = "classification") -> dict[str, Any]:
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


def show_scores(scores: Scores, weka_version: str | None = None) -> None:
    names = [name for name in _MEASURES if not math.isnan(scores.pooled.get(name, math.nan))]
    show_table(
        list(map(title_of, names)),
        [[figure(name, scores.pooled[name], weka_version) for name in names]],
        text_columns=0,
    )
    if scores.confusion is not None:
        say()
        show_classes(scores, weka_version)


def show_classes(scores: Scores, weka_version: str | None = None) -> None:
    """Print the measures of each class, then the confusion matrix."""
    assert scores.confusion is not None
    labels, names = scores.confusion.labels, [name for name in _PER_CLASS if name in scores.per_class]
    rows = [
        [label, *(figure(n, scores.per_class[n][i], weka_version) for n in names)] for i, label in enumerate(labels)
    ]
    rows.append(["Weighted average", *(figure(name, scores.pooled[name], weka_version) for name in names)])
    show_table(["Class", *map(title_of, names)], rows)
    say()
    short = sum(len(label) + 2 for label in labels) < 75
    heads = list(labels) if short else [str(number) for number in range(1, len(labels) + 1)]
    counts = zip(heads, labels, scores.confusion.counts, strict=True)
    rows = [
        [label if short else f"{head} {label}", *(trimmed(count, 2) for count in row)] for head, label, row in counts
    ]
    show_table(["True \\ predicted", *heads], rows)
