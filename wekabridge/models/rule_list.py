"""The shape `RuleList`: rules in order, of which the first that a row meets decides."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.models.condition import COMPARISONS, Condition
from wekabridge.models.first_match import FirstMatch
from wekabridge.models.model import RuleModel
from wekabridge.models.trees.rule_set import Rule, RuleSet

NEGLIGIBLE = 1e-6
"""A part of a row that is no larger than this counts as nothing."""


@dataclass(frozen=True, eq=False)
class RuleList(RuleModel):
    """A row gets the answer of the first rule whose conditions it all meets, or else `default`.

    Where a condition has a fractional `share`, a row that lacks the value meets a rule in part. In general, then:

        left, answer = 1, 0
        for each rule, while left > NEGLIGIBLE:
            met = the product of its conditions: each is 1 or 0, or its `share` if the value is missing
            if met > NEGLIGIBLE:
                answer += left * (met * the rule's answer)
                left *= 1 - met
        if left > NEGLIGIBLE:
            answer += left * default

    The answer is not normalised. A rule may have no conditions, and a list may have no rules.
    """

    kind: str
    """The learner that made it."""
    conditions: tuple[tuple[Condition, ...], ...] = field(repr=False)
    """Those of each rule."""
    answers: np.ndarray = field(repr=False)
    """Rules by classes: probabilities, or one column of numbers."""
    default: np.ndarray = field(repr=False)
    """One row like those of `answers`. All zeros leave a row unclassified."""
    counts: np.ndarray = field(default_factory=lambda: np.zeros((0, 0)), repr=False)
    """Shaped like `answers`: the weight of each rule's training rows. Empty where WEKA does not keep it."""
    tolerance: float = 0.0
    """Is added to the value of each comparison, as in WEKA 3.6's PART."""

    def __post_init__(self) -> None:
        size = len(self.labels) or 1
        if self.answers.shape != (len(self.conditions), size) or self.default.shape != (size,):
            raise ValueError("the rules have another number of classes")
        for condition in self._distinct_conditions:
            labels = len(self.header.attributes[condition.attribute].labels)
            if condition.operator == "in":
                fits = all(0 <= label < labels for label in condition.value)
            else:
                fits = not labels or condition.operator not in COMPARISONS
            if not fits or condition.attribute < 0 or condition.attribute == self.header.class_index:
                raise ValueError("a condition does not fit its attribute")

    @cached_property
    def _distinct_conditions(self) -> set[Condition]:
        return {condition for conditions in self.conditions for condition in conditions}

    @cached_property
    def _first_match(self) -> FirstMatch:
        return FirstMatch(self.conditions, self.tolerance)

    def to_rules(self) -> RuleSet:
        rules, totals = [], self.counts.sum(axis=1)
        for position, (conditions, answer) in enumerate(zip(self.conditions, self.answers, strict=True)):
            label = int(answer.argmax()) if self.labels and answer.any() else -1
            total = float(totals[position]) if len(totals) else math.nan
            confidence = float(self.counts[position, label]) / total if total > 0 and label >= 0 else math.nan
            named = tuple(condition.named(self.header) for condition in conditions)
            rules.append(Rule(self, named, position, label, total, confidence, answer))
        return RuleSet(self, tuple(rules), self.default)

    def distributions(self, rows: Encoded) -> np.ndarray:
        if not self.conditions:
            return np.tile(self.default, (len(rows.weights), 1))
        return rows.in_dense_blocks(self._of_block)

    def _of_block(self, rows: Encoded) -> np.ndarray:
        values = rows.dense()
        answers = np.vstack([self.answers, self.default])[self._first_match.positions(values)]
        shared = sorted({c.attribute for c in self._distinct_conditions if c.share not in (0, 1)})
        divided = np.flatnonzero(np.isnan(values[:, shared]).any(axis=1))
        if len(divided):
            answers[divided] = self._in_parts(values[divided])
        return answers

    def _in_parts(self, values: np.ndarray) -> np.ndarray:
        """Return the answers by the general procedure, for rows that may meet a rule in part."""
        left, answers = np.ones(len(values)), np.zeros((len(values), len(self.default)))
        for conditions, answer in zip(self.conditions, self.answers, strict=True):
            rows = np.flatnonzero(left > NEGLIGIBLE)
            met = np.ones(len(rows))
            for condition in conditions:
                met = met * condition.shares(values[rows, condition.attribute], self.tolerance)
                rows, met = rows[met > NEGLIGIBLE], met[met > NEGLIGIBLE]
            answers[rows] += left[rows, None] * (met[:, None] * answer)
            left[rows] *= 1 - met
        return answers + np.where(left > NEGLIGIBLE, left, 0)[:, None] * self.default
