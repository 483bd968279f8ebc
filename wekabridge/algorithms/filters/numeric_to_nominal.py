"""NumericToNominal, which takes each number that it has seen as a label."""

import math

import numpy as np

from wekabridge.algorithms.algorithm import Filter, NotModelled
from wekabridge.algorithms.releases import is_from_3_6
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.columns import Column, Matched
from wekabridge.models.transform import ColumnMap, Transform
from wekabridge.utils.rounding import Rule, fixed


def read(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    rule: Rule = "scaled" if is_from_3_6(saved) else "exact"
    columns: list[Column] = []
    for at, (old, new) in enumerate(zip(before.attributes, after.attributes, strict=True)):
        if old.kind == new.kind:
            columns.append(Column(at))
        elif old.kind == "numeric":
            columns.append(_matched(at, new.labels, rule))
        else:
            raise NotModelled("NumericToNominal on a date runs only in Java.")
    return [ColumnMap(after, tuple(columns))]


def _matched(attribute: int, labels: tuple[str, ...], rule: Rule) -> Matched:
    """Return the column that matches each number to its label.

    WEKA prints a new number with six decimals, and looks that text up among the labels.
    """
    lows, highs = ([_end(float(label), direction, rule) for label in labels] for direction in (-1, 1))
    return Matched(attribute, np.array(lows), np.array(highs))


def _end(value: float, direction: int, rule: Rule) -> float:
    """Return the least (-1) or the greatest (1) number that is printed as this value is."""
    if value == 0 and rule == "exact" and math.copysign(1, value) != direction:  # -0 is a label of its own
        return 0.0 if direction < 0 else Matched.BELOW_ZERO

    def beyond(number: float) -> bool:
        return (float(fixed(number, 6, rule)) - value) * direction > 0

    end = value + direction * 5e-7
    while math.isfinite(end) and not beyond(end):
        end = math.nextafter(end, direction * math.inf)
    while math.isfinite(value) and beyond(end):
        end = math.nextafter(end, -direction * math.inf)
    return end


ALGORITHM = Filter("weka.filters.unsupervised.attribute.NumericToNominal", "Takes numbers as labels", read=read)
