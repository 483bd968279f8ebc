"""`Condition`: one test of one attribute, in a rule of any kind."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.attribute import Attribute, number_text
from wekabridge.data.header import Header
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
        """A model's own conditions know their attribute and its labels only by position."""
        value = {"in": f" labels {self.value}", "missing": ""}.get(self.operator, f" {self.value}")
        return f"attribute {self.attribute} {self.operator}{value}"

    def named(self, header: Header) -> "NamedCondition":
        return NamedCondition(
            self.attribute, self.operator, self.value, self.share, about=header.attributes[self.attribute]
        )

    def holds(self, values: np.ndarray, tolerance: float = 0.0) -> np.ndarray:
        """For each encoded row, whether all of it meets the condition."""
        column = values[:, self.attribute]
        meets = self._is_met_by(column, tolerance)
        return meets | np.isnan(column) if self.share == 1 else meets

    def shares(self, column: np.ndarray, tolerance: float = 0.0) -> np.ndarray:
        """For each value of the attribute, how much of its row meets the condition."""
        return np.where(np.isnan(column), self.share, self._is_met_by(column, tolerance))

    def _is_met_by(self, column: np.ndarray, tolerance: float) -> np.ndarray:
        """False for a missing value."""
        if self.operator in COMPARISONS:
            return COMPARISONS[self.operator](column, self.value + tolerance)
        return np.isin(column, self.value or ())

    def text(self, attribute: Attribute) -> str:
        if self.operator == "missing":
            return f"{attribute.name} is missing"
        if self.operator == "<=" and self.value == math.inf:
            return f"{attribute.name} is known"
        if self.operator != "in":
            is_date = attribute.date_pattern and math.isfinite(self.value)
            number = _date_text(self.value, attribute) if is_date else f"{self.value:.7g}"
            is_large = not is_date and "e+" in number
            return f"{attribute.name} {self.operator} {number_text(self.value) if is_large else number}"
        labels, is_negated = [attribute.labels[position] for position in self.value], False
        if len(labels) < len(attribute.labels) < 2 * len(labels) or OTHER in labels:
            inside = set(labels)
            labels, is_negated = [label for label in attribute.labels if label not in inside], True
        if len(labels) == 1:
            return f"{attribute.name} {'!' * is_negated}= {labels[0]}"
        return f"{attribute.name} {'not ' * is_negated}in {{{', '.join(labels)}}}"

    def record(self, attribute: Attribute) -> dict[str, Any]:
        """As plain values, with its threshold in full."""
        value = [attribute.labels[label] for label in self.value] if self.operator == "in" else self.value
        record = {"attribute": attribute.name, "operator": self.operator, "value": value}
        return record | ({"share_if_missing": self.share} if self.share and self.operator != "missing" else {})


@dataclass(frozen=True)
class NamedCondition(Condition):
    """A condition in a rule that people read, which knows its attribute's name and labels."""

    about: Attribute = field(kw_only=True, compare=False)

    def __repr__(self) -> str:
        return self.text(self.about)


def _date_text(moment: float, attribute: Attribute) -> str:
    return DatePattern(attribute.date_pattern or "").format(clock_times_of(np.array([moment]), attribute.time_zone)[0])


def intervals(attribute: int, cuts: list[float], above: str, below: str) -> list[tuple[Condition, ...]]:
    """The conditions of each stretch between ascending cuts, with these two operators."""
    if not cuts:
        return [(Condition(attribute, "<=", math.inf),)]
    starts = [(), *((Condition(attribute, above, cut),) for cut in cuts)]
    ends = [*((Condition(attribute, below, cut),) for cut in cuts), ()]
    return [(*start, *end) for start, end in zip(starts, ends, strict=True)]
