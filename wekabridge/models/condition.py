"""`Condition`: one test of one attribute, in a rule of any kind."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.header import Attribute, Header, number_text
from wekabridge.data.time_zones import clock_times_of
from wekabridge.models.model_file import Part

OTHER = "(any other)"
"""Stands for the labels that a printed tree does not show."""

COMPARISONS = {"<=": np.less_equal, "<": np.less, ">": np.greater, ">=": np.greater_equal}


@dataclass(frozen=True)
class Condition(Part):
    """`attribute <operator> value`, where the operator is one of these.

    <=, <, >, >=
        The value is a number.
    in
        The value is a sorted tuple of label positions.
    missing
        No known value meets it. Its value is None, and its `share` is 1.
    """

    attribute: int
    operator: str
    value: Any
    share: float = 0.0
    """How much of a row that lacks the value meets it: 0 for none of it, 1 for all, and in PART a fraction."""

    def __post_init__(self) -> None:
        if self.operator not in (*COMPARISONS, "in", "missing") or not 0 <= self.share <= 1 + 1e-9:
            raise ValueError("a condition has an unknown operator, or an impossible share")

    def __repr__(self) -> str:
        """Show the attribute and its labels by position, which is all that a model's conditions know of them."""
        value = {"in": f" labels {self.value}", "missing": ""}.get(self.operator, f" {self.value}")
        return f"attribute {self.attribute} {self.operator}{value}"

    def named(self, header: Header) -> "NamedCondition":
        return NamedCondition(
            self.attribute, self.operator, self.value, self.share, about=header.attributes[self.attribute]
        )

    def holds(self, values: np.ndarray, tolerance: float = 0.0) -> np.ndarray:
        """Return for each encoded row whether all of it meets the condition."""
        column = values[:, self.attribute]
        meets = self._is_met_by(column, tolerance)
        return meets | np.isnan(column) if self.share == 1 else meets

    def shares(self, column: np.ndarray, tolerance: float = 0.0) -> np.ndarray:
        """Return for each value of the attribute how much of its row meets the condition."""
        return np.where(np.isnan(column), self.share, self._is_met_by(column, tolerance))

    def _is_met_by(self, column: np.ndarray, tolerance: float) -> np.ndarray:
        """Return which values meet it. A missing one does not."""
        if self.operator in COMPARISONS:
            return COMPARISONS[self.operator](column, self.value + tolerance)
        return np.isin(column, self.value or ())

    def text(self, attribute: Attribute) -> str:
        if self.operator == "missing":
            return f"{attribute.name} is missing"
        if self.operator == "in":
            return f"{attribute.name} {_labels_text(self.value, attribute)}"
        if self.operator == "<=" and self.value == math.inf:
            return f"{attribute.name} is known"
        return f"{attribute.name} {self.operator} {_threshold_text(self.value, attribute)}"

    def record(self, attribute: Attribute) -> dict[str, Any]:
        """Return it as plain values, with its threshold in full."""
        value = [attribute.labels[label] for label in self.value] if self.operator == "in" else self.value
        record = {"attribute": attribute.name, "operator": self.operator, "value": value}
        if self.share and self.operator != "missing":
            record["share_if_missing"] = self.share
        return record


@dataclass(frozen=True)
class NamedCondition(Condition):
    """A condition in a rule that people read, which knows its attribute's name and labels."""

    about: Attribute = field(kw_only=True, compare=False)

    def __repr__(self) -> str:
        return self.text(self.about)


def _threshold_text(threshold: float, attribute: Attribute) -> str:
    if attribute.date_pattern and math.isfinite(threshold):
        (clock_time,) = clock_times_of(np.array([threshold]), attribute.time_zone)
        return DatePattern(attribute.date_pattern).format(clock_time)
    text = f"{threshold:.7g}"
    return number_text(threshold) if "e+" in text else text


def _labels_text(positions: tuple[int, ...], attribute: Attribute) -> str:
    """Return the test of these labels. It names those that are left out if they are fewer, or to avoid `OTHER`."""
    labels = [attribute.labels[position] for position in positions]
    equals, among = "=", "in"
    if len(labels) < len(attribute.labels) < 2 * len(labels) or OTHER in labels:
        inside = set(labels)
        labels = [label for label in attribute.labels if label not in inside]
        equals, among = "!=", "not in"
    return f"{equals} {labels[0]}" if len(labels) == 1 else f"{among} {{{', '.join(labels)}}}"


def intervals(attribute: int, cuts: list[float], above: str, below: str) -> list[tuple[Condition, ...]]:
    """Return the conditions of each interval between ascending cuts, with these two operators."""
    if not cuts:
        return [(Condition(attribute, "<=", math.inf),)]
    starts = [(), *((Condition(attribute, above, cut),) for cut in cuts)]
    ends = [*((Condition(attribute, below, cut),) for cut in cuts), ()]
    return [(*start, *end) for start, end in zip(starts, ends, strict=True)]
