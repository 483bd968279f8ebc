"""Dropping the conditions, and then the rules, that do not lower the pessimistic error on the training rows."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from wekabridge.data.encoded import Encoded
from wekabridge.errors import UsageError
from wekabridge.models.condition import Condition
from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.error_estimate import DEFAULT_CONFIDENCE, pessimistic_errors, z_of
from wekabridge.models.trees.rule_set import Rule, RuleSet

_Z = z_of(DEFAULT_CONFIDENCE)
_KEPT_CONDITIONS = 128


def _errors(total: float, wrong: float) -> float:
    return pessimistic_errors(float(total), max(float(wrong), 0.0), DEFAULT_CONFIDENCE, _Z) if total > 1e-9 else 0.0


def _error_rate(total: float, wrong: float) -> float:
    return _errors(total, wrong) / (total or 1)


class _Rows:
    """The training rows of known class, and how the rules of one model meet them."""

    def __init__(self, rules: RuleSet, data: Encoded) -> None:
        self.rules, self.rows = rules, data.take(np.flatnonzero(~np.isnan(data.column(data.class_index))))
        self.values, self.weights = np.asfortranarray(self.rows.dense()), self.rows.weights
        self.classes = self.values[:, data.class_index].astype(int)
        self.size = len(data.attributes[data.class_index].labels)
        # The rules of neighbouring leaves share most of their conditions.
        self.failing = lru_cache(_KEPT_CONDITIONS)(self._failing)

    def _failing(self, condition: Condition) -> np.ndarray:
        return ~condition.holds(self.values, self.rules.model.tolerance)

    def covered(self, rule: Rule) -> np.ndarray:
        """Return the numbers of the rows that meet it."""
        fails = np.zeros(len(self.classes), bool)
        for condition in rule.conditions:
            fails |= self.failing(condition)
        return np.flatnonzero(~fails)

    def counts(self, members: np.ndarray | slice) -> np.ndarray:
        return np.bincount(self.classes[members], self.weights[members], self.size)

    def mistakes(self, rule: Rule, members: np.ndarray) -> np.ndarray:
        """Return the weight of each of these rows that a rule would get wrong, if it covered it."""
        answers: int | np.ndarray = rule.label
        if self.rules.tree.kind == "NBTree" and len(members):
            answers = self.rules.answers(rule, self.rows.take(members)).argmax(axis=1)
        return self.weights[members] * (answers != self.classes[members])


def measured(rules: RuleSet, data: Encoded) -> RuleSet:
    """Return the rules with coverage and confidence counted on these rows, for a tree that does not keep them."""
    rows = _Rows(rules, data)
    return replace(rules, rules=tuple(_measured(rule, rows.counts(rows.covered(rule))) for rule in rules.rules))


def _measured(rule: Rule, counts: np.ndarray) -> Rule:
    total = float(counts.sum())
    return replace(rule, coverage=total, confidence=float(counts[rule.label]) / total if total else math.nan)


def simplified(rules: RuleSet, data: Encoded) -> RuleSet:
    """Return a tree's rules, shortened and ordered by pessimistic error, without those that are not needed."""
    if not isinstance(rules.model, TreeArrays) or rules.whole is not None or not rules.model.labels:
        raise UsageError(f"The rules of {rules.model.kind} cannot be simplified. Leave out `simplify`.")
    rows, shortened = _Rows(rules, data), {}
    for rule in rules.rules:
        if rule.label >= 0 and len(rows.covered(rule)):
            short, rate = _shortened(rule, rows)
            answer = rule.leaf if rules.tree.kind == "NBTree" else rule.label
            shortened[frozenset(short.conditions), answer] = rate, short
    ordered = [rule for _, rule in sorted(shortened.values(), key=lambda pair: pair[0])]
    kept, default = _needed(ordered, rows)
    finished = []
    for rule in kept:
        counts = rows.counts(rows.covered(rule))
        label = rule.label if rules.tree.kind == "NBTree" else int(counts.argmax())
        finished.append(_measured(replace(rule, label=label, probabilities=counts / counts.sum()), counts))
    return RuleSet(rules.tree, tuple(finished), default, is_simplified=True)


def _shortened(rule: Rule, rows: _Rows) -> tuple[Rule, float]:
    """Drop, one by one, the condition without which the pessimistic error rate is lowest, while that is no higher."""
    conditions, fails = list(rule.conditions), list(map(rows.failing, rule.conditions))
    failures = np.zeros(len(rows.classes), np.min_scalar_type(len(fails)))
    for fail in fails:
        failures += fail.view(np.uint8)
    while True:
        # A row that fails one condition is near: dropping that condition would cover it.
        close = np.flatnonzero(failures <= 1)
        weights, mistakes, is_near = rows.weights[close], rows.mistakes(rule, close), failures[close] == 1
        total, wrong = weights[~is_near].sum(), mistakes[~is_near].sum()
        near, weights, mistakes = close[is_near], weights[is_near], mistakes[is_near]
        rate, rates = _error_rate(total, wrong), []
        for fail in fails:
            freed = fail[near]
            rates.append(_error_rate(total + weights @ freed, wrong + mistakes @ freed))
        if len(conditions) < 2 or min(rates) > rate:
            return replace(rule, conditions=tuple(conditions)), rate
        position = int(np.argmin(rates))
        del conditions[position]
        failures -= fails.pop(position).view(np.uint8)


def _needed(ordered: list[Rule], rows: _Rows) -> tuple[list[Rule], np.ndarray]:
    """Drop, from the last, each rule whose rows the later rules and the default take over at no greater error."""
    count = len(ordered)
    # For each row, the first rule that covers it, or `count` for the default, and the weight that this gets wrong.
    deciding, mistakes = np.full(len(rows.classes), count), np.zeros(len(rows.classes))
    for position, rule in enumerate(ordered):
        covered = rows.covered(rule)
        members = covered[deciding[covered] == count]
        deciding[members], mistakes[members] = position, rows.mistakes(rule, members)
    left = rows.counts(deciding == count)
    fallback = int((left if left.any() else rows.counts(slice(None))).argmax())
    # For each row, the first rule after the present one that is kept and covers it, and the weight that it gets wrong.
    next_rule, next_mistakes = np.full(len(deciding), count), rows.weights * (rows.classes != fallback)

    def tally(positions: np.ndarray, weights: np.ndarray, wrong: np.ndarray) -> np.ndarray:
        return np.array([np.bincount(positions, part, count + 1) for part in (weights, wrong)], float)

    current, kept = tally(deciding, rows.weights, np.where(deciding == count, next_mistakes, mistakes)), []
    for position, rule in reversed(list(enumerate(ordered))):
        members = np.flatnonzero(deciding == position)
        after = current + tally(next_rule[members], rows.weights[members], next_mistakes[members])
        after[:, position] = 0
        change = sum(_errors(*after[:, i]) - _errors(*current[:, i]) for i in {position, *next_rule[members].tolist()})
        if change <= 1e-9:
            deciding[members], current = next_rule[members], after
        else:
            kept.append(rule)
            covered = rows.covered(rule)
            next_rule[covered], next_mistakes[covered] = position, rows.mistakes(rule, covered)
    default = rows.counts(deciding == count) + 1e-6 * (np.arange(rows.size) == fallback)
    return kept[::-1], default / default.sum()
