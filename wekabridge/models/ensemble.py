"""The shapes `Ensemble` and `CostSensitive`: those that answer from other models' answers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property, reduce
from typing import Literal, get_args

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.models.model import Model
from wekabridge.models.sums import add_round, normalised, softmax
from wekabridge.models.trees.arrays import JoinedTrees, as_shares, joined_trees

CombinationRule = Literal["mean", "product", "least", "most", "median", "votes", "scores"]
_ROWS_AT_ONCE = 2**13
"""Few enough to stay in the processor's cache while every member sees them."""
_FEW_ROWS = 512
_FEW_ANSWERS = 2**22
"""Up to these sizes, trees answer together. Starting a descent then costs more than the rows do."""


@dataclass(frozen=True, eq=False)
class Ensemble(Model):
    """The rules are these.

    mean, product, least, most, median
        Of the members' probabilities, class by class and then normalised. Or of their numbers, but for missing ones.
    votes
        Each member adds its weight to the class that it chooses. The softmax of those sums is the answer.
    scores
        The members come in rounds of `round_size`, and predict a number for each class in turn, times their weight.
        Any other class gets 0. A round's numbers are centred on their mean, multiplied by (K - 1) / K for K classes,
        and added to `start`. The softmax of those sums is the answer.
    """

    members: tuple[Model, ...] = field(repr=False)
    rule: CombinationRule = "mean"
    weights: np.ndarray = field(default_factory=lambda: np.zeros(0), repr=False)
    start: np.ndarray = field(default_factory=lambda: np.zeros(0), repr=False)
    margin: float = 0.0
    """For votes: by how much a later class must lead an earlier one to be a member's choice."""
    round_size: int = 1
    divisor: float = 1.0
    """Combined probabilities are divided by this, and normalised once or twice. Only last bits, and ties, change."""
    is_normalised_twice: bool = False
    needed: int = 0
    """A combined number is missing if that of any of the first so many members is, as in WEKA 3.6."""

    def __post_init__(self) -> None:
        if not self.members or self.rule not in get_args(CombinationRule):
            raise ValueError("an ensemble has no members, or an unknown rule")

    def distributions(self, rows: Encoded) -> np.ndarray:
        count, model = len(rows.weights), self
        answers = np.empty((count, len(self.labels) or 1))
        for start in range(0, count, _ROWS_AT_ONCE):
            end = min(start + _ROWS_AT_ONCE, count)
            block = rows.take(np.arange(start, end))
            answers[start:end] = model._combined(block)
            if end < count:
                model = model.after_predicting(block)
        return answers

    def after_predicting(self, rows: Encoded) -> "Ensemble":
        members = tuple(member.after_predicting(rows) for member in self.members)
        return self if members == self.members else replace(self, members=members)

    @property
    def feature_importances_(self) -> np.ndarray:
        """The mean over the members, each with the weight of its vote."""
        if self.rule == "scores":
            raise AttributeError("Members that add up scores, as LogitBoost's do, give no feature_importances_.")
        of_members = np.array([member.feature_importances_ for member in self.members])
        return as_shares(self.weights @ of_members if self.rule == "votes" else of_members.sum(axis=0))

    @cached_property
    def _joined(self) -> JoinedTrees | None:
        return joined_trees(self.members)

    def _answers(self, rows: Encoded) -> Iterator[np.ndarray]:
        count = len(rows.weights)
        is_small = count <= _FEW_ROWS and count * len(self.members) * len(self.labels) <= _FEW_ANSWERS
        if is_small and rows.sparse_rows is None and self._joined:
            return iter(self._joined.answers(rows.dense()))
        return (member.distributions(rows) for member in self.members)

    def _combined(self, rows: Encoded) -> np.ndarray:
        answers = self._answers(rows)
        if self.rule == "votes":
            return softmax(self._summed_votes(answers, len(rows.weights)))
        if self.rule == "scores":
            return softmax(self._summed_scores(answers, len(rows.weights)))
        if self.header.task == "regression":
            return self._of_numbers(answers)
        combine = {"mean": np.add, "product": np.multiply, "least": np.minimum, "most": np.maximum}[self.rule]
        found = normalised(reduce(combine, answers) / self.divisor)
        return normalised(found) if self.is_normalised_twice else found

    def _summed_votes(self, answers: Iterator[np.ndarray], count: int) -> np.ndarray:
        sums = self._starting_sums(count)
        for answer, weight in zip(answers, self.weights, strict=True):
            sums[np.arange(count), choices(answer, self.margin)] += weight
        return sums

    def _summed_scores(self, answers: Iterator[np.ndarray], count: int) -> np.ndarray:
        sums = self._starting_sums(count)
        numbers = np.zeros_like(sums)
        for position, (answer, weight) in enumerate(zip(answers, self.weights, strict=True)):
            numbers[:, position % self.round_size] = answer[:, 0] * weight
            if (position + 1) % self.round_size == 0:
                add_round(sums, numbers)
        return sums

    def _starting_sums(self, count: int) -> np.ndarray:
        return np.zeros((count, len(self.labels))) + (self.start if len(self.start) else 0)

    def _of_numbers(self, answers: Iterator[np.ndarray]) -> np.ndarray:
        numbers = np.hstack(list(answers))
        is_missing = np.isnan(numbers[:, : self.needed]).any(axis=1)
        if self.rule == "median" and not np.isnan(numbers[is_missing]).all():
            raise UsageError(
                "A member of this Vote gives no number for a row, and only Java has WEKA 3.6's median of such numbers. "
                "Use `engine` java."
            )
        numbers[is_missing] = np.nan
        count = (~np.isnan(numbers)).sum(axis=1, keepdims=True)
        if self.rule == "mean":
            return np.nancumsum(numbers, axis=1)[:, -1:] / np.where(count, count, np.nan)
        # The median of an even number is the lower of the two in the middle.
        place = {"least": np.zeros_like(count), "most": count - 1, "median": np.maximum(count // 2 - 1, 0)}[self.rule]
        return np.take_along_axis(np.sort(numbers, axis=1), place, axis=1)


def choices(probabilities: np.ndarray, margin: float) -> np.ndarray:
    """Return each row's class. In their order, a class replaces the choice so far if it leads by over `margin`."""
    if not margin:
        return probabilities.argmax(axis=1)
    chosen, best = np.zeros(len(probabilities), int), probabilities[:, 0]
    for label in range(1, probabilities.shape[1]):
        leads = probabilities[:, label] - best > margin
        chosen, best = np.where(leads, label, chosen), np.where(leads, probabilities[:, label], best)
    return chosen


@dataclass(frozen=True, eq=False)
class CostSensitive(Model):
    """The answer is the class of least expected cost under another model's probabilities."""

    model: Model
    costs: np.ndarray = field(repr=False)
    """True classes are in rows."""

    @property
    def feature_importances_(self) -> np.ndarray:
        return self.model.feature_importances_

    def after_predicting(self, rows: Encoded) -> Model:
        return replace(self, model=self.model.after_predicting(rows))

    def distributions(self, rows: Encoded) -> np.ndarray:
        """Give probability 1 to the cheapest class, or to the first of equally cheap ones, as WEKA does."""
        probabilities = self.model.distributions(rows)
        expected = np.zeros_like(probabilities)
        for actual, costs in enumerate(self.costs):
            expected += probabilities[:, actual, None] * costs
        return np.eye(len(self.costs))[expected.argmin(axis=1)]
