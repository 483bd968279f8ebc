"""Rules to read: those of a rule list, or one for each leaf of a tree, with its conditions merged."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.models.condition import Condition
from wekabridge.models.filtered import Filtered
from wekabridge.models.first_match import FirstMatch
from wekabridge.models.model import Model, RuleModel, labels_or_numbers
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.description import OPERATORS, set_of
from wekabridge.models.trees.nodes import AMONG, EACH, MISSING_BRANCH
from wekabridge.models.trees.text import formulas_of, formulas_text
from wekabridge.utils.display import Displayed, Plotted


@dataclass(frozen=True, eq=False)
class Rule(Displayed):
    model: RuleModel
    conditions: tuple[Condition, ...]
    leaf: int
    label: int
    """-1 where it gives a number, leaves the class to a linear model, or gives no class."""
    coverage: float
    """The weight of the training rows that it covers."""
    confidence: float
    """The share of those that have its class."""
    probabilities: np.ndarray

    @property
    def leaf_model(self) -> Model | None:
        return self.model.model_at(self.leaf) if isinstance(self.model, TreeArrays) else None

    def to_record(self) -> dict[str, Any]:
        """Return it as plain values, with its numbers in full."""
        labels, attributes = self.model.labels, self.model.header.attributes
        text = " and ".join(condition.text(attributes[condition.attribute]) for condition in self.conditions)
        record = {
            "if": text or "always",
            "class": labels[self.label] if self.label >= 0 else None,
            "coverage": self.coverage,
            "confidence": self.confidence,
            "naive_bayes": self.model.kind == "NBTree",
            "conditions": [condition.record(attributes[condition.attribute]) for condition in self.conditions],
        }
        if formulas := formulas_of(self.leaf_model):
            return record | {"formulas": formulas}
        if not labels:
            return record | {"value": float(self.probabilities[0])}
        return record if record["naive_bayes"] else record | {"probabilities": self.probabilities.tolist()}

    def to_text(self) -> str:
        record = self.to_record()
        if "formulas" in record:
            result = formulas_text(record["formulas"])
        elif record["naive_bayes"]:
            result = f"a naive Bayes model decides, mostly for {_answer_text(record['class'])}"
        else:
            result = _answer_text(record.get("value", record["class"]))
        facts = []
        if not math.isnan(self.coverage):
            facts.append(f"covers {round(self.coverage, 2):g}")
        if not math.isnan(self.confidence):
            facts.append(f"confidence {100 * self.confidence:.1f}%")
        text = f"IF {record['if']} THEN {result}"
        return f"{text} ({', '.join(facts)})" if facts else text


@dataclass(frozen=True, eq=False)
class RuleSet(Plotted):
    """The first rule that a row meets decides. A tree's own rules never overlap."""

    model: RuleModel = field(repr=False)
    rules: tuple[Rule, ...]
    default: np.ndarray
    """The probabilities for a row that meets none."""
    is_simplified: bool = False
    whole: Model | None = field(default=None, repr=False)
    """The model with its filters, if the rules are about the attributes that those give."""

    @property
    def tree(self) -> TreeArrays:
        if not isinstance(self.model, TreeArrays):
            raise UsageError(f"These rules are {self.model.kind}'s own, and come from no tree. Use `model`.")
        return self.model

    @property
    def is_rounded(self) -> bool:
        return isinstance(self.model, TreeArrays) and self.model.is_rounded

    @property
    def otherwise(self) -> str | float | None:
        """The label or number for a row that meets no rule."""
        if not self.model.labels:
            return None if np.isnan(self.default[0]) else float(self.default[0])
        return self.model.labels[int(self.default.argmax())] if self.default.any() else None

    def __getitem__(self, position: int) -> Rule:
        return self.rules[position]

    def __len__(self) -> int:
        return len(self.rules)

    def answers(self, rule: Rule, rows: Encoded) -> np.ndarray:
        """Return a rule's probabilities for these rows. NBTree's rule leaves them to its leaf's model."""
        if model := rule.leaf_model:
            return model.distributions(rows)
        return np.broadcast_to(rule.probabilities, (len(rows.weights), len(self.default)))

    def distributions(self, rows: Encoded) -> np.ndarray:
        if not isinstance(self.model, TreeArrays):
            return self.model.distributions(rows)
        positions = self._first_match.positions(rows.dense())
        result = np.array([*(rule.probabilities for rule in self.rules), self.default])[positions]
        if self.model.leaf_models:
            for position, rule in enumerate(self.rules):
                if len(members := np.flatnonzero(positions == position)):
                    result[members] = self.answers(rule, rows.take(members))
        return result

    @cached_property
    def _first_match(self) -> FirstMatch:
        return FirstMatch([rule.conditions for rule in self.rules], self.model.tolerance)

    def predict(self, X: Any) -> np.ndarray:
        """Return each row's label or number. A row that is left unclassified gets None, or NaN."""
        if self.whole is not None:
            return self.whole.predict(X)
        return labels_or_numbers(self.distributions(self.model.encode(X)), self.model.labels)

    def to_records(self) -> list[dict[str, Any]]:
        """Return each rule as plain values, with its numbers in full."""
        return [rule.to_record() for rule in self.rules]

    def to_frame(self) -> pd.DataFrame:
        records = self.to_records()
        columns = ["class", "coverage", "confidence", "naive_bayes"] if self.model.labels else ["value", "coverage"]
        if any("formulas" in record for record in records):
            columns.append("formulas")
        return pd.DataFrame(records, columns=["if", *columns])

    def to_text(self) -> str:
        lines = [f"{number}. {rule.to_text()}" for number, rule in enumerate(self.rules, 1)]
        has_default = not isinstance(self.model, TreeArrays) and all(rule.conditions for rule in self.rules)
        if self.is_simplified or has_default:
            lines.append(f"OTHERWISE {_answer_text(self.otherwise)}")
        return "\n".join(lines)

    __str__ = to_text


def _answer_text(answer: str | float | None) -> str:
    if isinstance(answer, str):
        return answer
    return "unclassified" if answer is None or math.isnan(answer) else f"{answer:.7g}"


def has_rules(model: Model | None) -> bool:
    return isinstance(model.model if isinstance(model, Filtered) else model, RuleModel)


def leaf_rules(tree: TreeArrays) -> RuleSet:
    """Return a rule for each leaf. On complete rows, they predict as the tree does."""
    rules = []
    paths: dict[int, Mapping[tuple[int, str], Condition]] = {0: {}}
    for node, parent, _ in tree.walk():
        if parent >= 0:
            branch = condition_of(tree, parent, node - tree.nodes[parent]["first"])
            paths[node] = _narrowed(paths[parent], branch.named(tree.header))
        if not tree.nodes[node]["branches"]:
            label, total = tree.class_of(node), float(tree.nodes[node]["total"])
            confidence = float(tree.counts[node, label]) / total if total > 0 and tree.labels else math.nan
            conditions = _in_reading_order(list(paths.pop(node).values()))
            rules.append(Rule(tree, conditions, node, label, total, confidence, tree.probabilities[node]))
    if not tree.labels:
        return RuleSet(tree, tuple(rules), np.array([np.nan]))
    counts = np.nan_to_num(tree.counts[0]) if tree.counts[0].sum() > 0 else tree.probabilities.sum(axis=0)
    return RuleSet(tree, tuple(rules), counts / (counts.sum() or 1))


def _in_reading_order(conditions: list[Condition]) -> tuple[Condition, ...]:
    """Group the conditions by attribute, in the order of the first test of each, with a lower bound first."""
    order = list(dict.fromkeys(condition.attribute for condition in conditions))
    return tuple(sorted(conditions, key=lambda one: (order.index(one.attribute), one.operator not in (">", ">="))))


def condition_of(tree: TreeArrays, node: int, branch: int) -> Condition:
    attribute, test, threshold = (tree.nodes[node][name].item() for name in ("attribute", "test", "threshold"))
    if test != EACH and branch == MISSING_BRANCH:
        return Condition(attribute, "missing", None, 1.0)
    if test in OPERATORS:
        return Condition(attribute, OPERATORS[test][branch], threshold)
    if test == EACH:
        return Condition(attribute, "in", (int(branch),))
    first = set(np.flatnonzero(set_of(tree, node)).tolist() if test == AMONG else [int(threshold)])
    labels = set(range(len(tree.attributes[attribute].labels))) - first if branch else first
    return Condition(attribute, "in", tuple(sorted(labels)))


def _narrowed(path: Mapping[tuple[int, str], Condition], new: Condition) -> dict[tuple[int, str], Condition]:
    """Return the path with one more condition, merged with any that has the same attribute and operator."""
    key = new.attribute, new.operator
    if (old := path.get(key)) and new.operator == "in":
        new = replace(new, value=tuple(sorted(set(old.value) & set(new.value))))
    elif old and new.operator != "missing":
        stricter = min if new.operator in ("<", "<=") else max
        new = replace(new, value=stricter(old.value, new.value))
    return {**path, key: new}
