"""`Value`: what a run gives for a table's figure, on that figure's scale."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from wekabridge.errors import LearnerError
from wekabridge.evaluation.claims import judge
from wekabridge.evaluation.confusion import macro_average, ratio, weighted_average
from wekabridge.evaluation.measures import MEASURES, Evidence
from wekabridge.legacy.published.table import Entry
from wekabridge.utils.rounding import fixed, trimmed
from wekabridge.utils.text import join_names, quoted

_BY_CLASS = {name: name for name in ("sensitivity", "specificity", "precision", "f_measure", "mcc", "weka_auc")}
_BY_CLASS |= {"false_positive_rate": "fp_rate", "auc": "weka_auc"}
_BY_CLASS |= dict.fromkeys(("prc_area", "weka_prc_area"), "weka_prc_area")
_ALREADY_PERCENT = ("rae", "rrse")
_DECIMALS_OF_CLASS_TABLE, _DECIMALS_OF_SUMMARY = 3, 4


@dataclass(frozen=True)
class Value:
    number: float
    is_equal: bool
    """Whether it could have been printed as the figure."""
    reading: str = ""
    """What the figure was taken for, if not for the plain measure or its weighted average."""
    readings: int = 1
    """How many ways to read the figure were tried."""
    nearer: tuple[str, float] | None = None
    """Another reading with its value, if that is much nearer to the figure."""


def value_of(entry: Entry, parts: Sequence[Evidence]) -> Value:
    """Return the mean over the parts, which are folds or repeats. Raise `LearnerError` if they have no such figure."""
    each = [_readings(entry, part) for part in parts]
    means = {name: _mean([readings[name] for readings in each]) for name in each[0]}
    options = [(name, mean * factor) for name, mean in means.items() for factor in factors_of(entry)]
    options = [(name, number) for name, number in options if not math.isnan(number)]
    if not options:
        raise LearnerError(f"The measure {entry.measure} is undefined for this run.")
    for position, (name, number) in enumerate(options, 1):
        if is_printed_as(entry, number):
            return Value(number, True, name, position)
    name, number = min(options, key=lambda option: (option[0] != options[0][0], abs(option[1] - entry.claim.value)))
    nearest = min(options, key=lambda option: abs(option[1] - entry.claim.value))
    is_nearer = 2 * abs(nearest[1] - entry.claim.value) < abs(number - entry.claim.value)
    return Value(number, False, name, nearer=nearest if is_nearer else None)


def is_printed_as(entry: Entry, number: float) -> bool:
    """Return whether the number could be printed as the figure. An author rounds what WEKA has already rounded."""
    decimals = _DECIMALS_OF_CLASS_TABLE if entry.measure in _BY_CLASS else _DECIMALS_OF_SUMMARY
    if entry.scale == "percent" and entry.measure not in ("accuracy", "error", *_ALREADY_PERCENT):
        decimals -= 2
    claim = replace(entry.claim, first_decimals=entry.claim.first_decimals or decimals)
    return judge(claim, exact=[number]) != "differs"


def as_printed(entry: Entry, value: float) -> str:
    """Return a value with the figure's decimals. A short figure may have lost its trailing zeros, so it gets two."""
    decimals = min(entry.claim.decimals, 20)
    return fixed(value, decimals) if decimals >= 2 else trimmed(value, 2)


def factors_of(entry: Entry) -> list[float]:
    """Return what turns the measure into the printed figure. There are two if the table leaves its scale open."""
    unit = 0.01 if entry.measure in _ALREADY_PERCENT else 1.0
    return {"percent": [100 * unit], "fraction": [unit], "plain": [1.0], None: [unit, 100 * unit]}[entry.scale]


def _mean(numbers: list[float]) -> float:
    return float(macro_average(np.array(numbers)))


def _readings(entry: Entry, evidence: Evidence) -> dict[str, float]:
    name = entry.measure
    if not (MEASURES[name].applies_to(evidence.task) if name in MEASURES else evidence.task == "classification"):
        raise LearnerError(f"The measure {name} is not one of {evidence.task}. Check `class_name` and `task`.")
    if name in _BY_CLASS:
        return _class_readings(entry, evidence)
    if name in MEASURES:
        return {"": float(MEASURES[name].function(evidence))}
    wrong = evidence.confusion.counts.sum() - evidence.confusion.correct
    return {"": float(wrong if name == "incorrect" else ratio(wrong, evidence.confusion.total))}


def _class_readings(entry: Entry, evidence: Evidence) -> dict[str, float]:
    """Return what the figure may be. Papers often give one class's or the plain mean, and do not say so.

    Old releases print 0/0 as 0.
    """
    values, labels = evidence.per_class[_BY_CLASS[entry.measure]], evidence.confusion.labels
    filled = np.nan_to_num(values)
    if entry.class_label is not None:
        position = _position_of(entry.class_label, labels)
        return {"": float(values[position]), "0/0 taken as 0": float(filled[position])}
    average = float(weighted_average(values, evidence.confusion))
    readings = {"": float(weighted_average(filled, evidence.confusion)) if math.isnan(average) else average}
    for position in range(2 if len(labels) == 2 else 1):
        readings[f"that of the class {quoted(labels[position])}"] = float(values[position])
    return readings | {"the plain mean over the classes": float(filled.mean())}


def _position_of(label: str, labels: Sequence[str]) -> int:
    if label in labels:
        return labels.index(label)
    alike = [position for position, other in enumerate(labels) if other.casefold() == label.casefold()]
    if len(alike) != 1:
        raise LearnerError(f"The data has no class {quoted(label)}. Its classes are {join_names(labels)}.")
    return alike[0]
