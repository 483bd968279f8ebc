"""The figures that WEKA prints, and what the evaluation layer gives for each."""

import math

import numpy as np

from wekabridge.evaluation.confusion import ratio, weighted_average
from wekabridge.evaluation.measures import MEASURES, Evidence
from wekabridge.legacy.output.run import Key

CORRECT = "Correctly Classified Instances"
INCORRECT = "Incorrectly Classified Instances"
UNCLASSIFIED = "UnClassified Instances"
TOTAL = "Total Number of Instances"
IGNORED = "Ignored Class Unknown Instances"
TOTAL_COST = "Total Cost"
AVERAGE_COST = "Average Cost"
CORRELATION = "Correlation coefficient"
COVERAGE = "Coverage of cases (0.95 level)"

RELATIVE_ERRORS = {
    "Mean absolute error": "Relative absolute error",
    "Root mean squared error": "Root relative squared error",
}

SUMMARY = {
    CORRELATION: "correlation",
    CORRECT: "correct",
    INCORRECT: None,
    "Kappa statistic": "kappa",
    TOTAL_COST: "total_cost",
    AVERAGE_COST: "average_cost",
    "K&B Relative Info Score": None,
    "K&B Information Score": None,
    "Class complexity | order 0": None,
    "Class complexity | scheme": None,
    "Complexity improvement (Sf)": None,
    "Mean absolute error": "mae",
    "Root mean squared error": "rmse",
    "Relative absolute error": "rae",
    "Root relative squared error": "rrse",
    COVERAGE: None,
    "Mean rel. region size (0.95 level)": None,
    UNCLASSIFIED: "unclassified",
    TOTAL: "total",
    IGNORED: None,
}
"""The lines of a summary, in WEKA's order, with the measure that each shows."""

COLUMNS = {
    "TP Rate": "sensitivity",
    "FP Rate": "fp_rate",
    "Precision": "precision",
    "Recall": "sensitivity",
    "F-Measure": "f_measure",
    "MCC": "mcc",
    "ROC Area": "weka_auc",
    "PRC Area": "weka_prc_area",
}


def is_percentage(title: str) -> bool:
    return title.endswith((" %", "level)")) or title in ("Relative absolute error", "Root relative squared error")


def second_title(title: str) -> str:
    """Return the title of the second figure on a summary line."""
    return f"{title} %" if title in (CORRECT, INCORRECT, UNCLASSIFIED) else f"{title} per instance"


def recomputed(key: Key, evidence: Evidence) -> list[float]:
    """Return the values that a WEKA release may print for a figure, or none if the evidence does not determine it.

    Up to 3.8.1, 0/0 is 0, and an undefined area adds nothing to the average. Later, both are undefined.
    """
    title, label = key
    if evidence.task == "regression":
        measure = MEASURES.get(SUMMARY.get(title) or "")
        return [float(measure.function(evidence))] if measure and measure.applies_to("regression") else []
    confusion = evidence.confusion
    if title in COLUMNS:
        values = evidence.per_class.get(COLUMNS[title])
        if values is None or (label or 0) >= len(values):
            return []
        forms = [values, np.nan_to_num(values)]
        if label is not None:
            return [float(form[label]) for form in (forms[:1] if "Area" in title else forms)]
        return [float(weighted_average(form, confusion)) for form in forms]
    counts = {
        CORRECT: confusion.correct,
        INCORRECT: confusion.counts.sum() - confusion.correct,
        UNCLASSIFIED: confusion.unclassified,
    }
    if title.removesuffix(" %") in counts:
        return [float(counts[title] if title in counts else ratio(100 * counts[title[:-2]], confusion.total))]
    value = MEASURES[name].function(evidence) if (name := SUMMARY.get(title)) else math.nan
    return [] if math.isnan(value) else [float(value)]
