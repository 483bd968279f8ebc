"""The shapes `Tree` and `RuleList` as terms."""

from collections.abc import Callable
from functools import reduce
from operator import and_

import numpy as np

from wekabridge.exporters.sql.query import Query
from wekabridge.exporters.sql.term import Term, case, term
from wekabridge.models.condition import Condition
from wekabridge.models.model import Model
from wekabridge.models.rule_list import NEGLIGIBLE, RuleList
from wekabridge.models.trees.nodes import AMONG, AT_MOST, EACH, EQUALS, MISSING_BRANCH
from wekabridge.models.trees.tree import Tree

_CONDITIONS_AT_ONCE = 40
_ZERO, _ONE = term(0), term(1)


def tree_answers(query: Query, tree: Tree, row: list[Term], answers_of: Callable[[Model], list[Term]]) -> list[Term]:
    """A node's answer is the sum over its branches. One that the row does not take adds 0, and is not looked into."""
    order = list(tree.walk())
    attributes, firsts, branches, shares = (
        tree.nodes[name].tolist() for name in ("attribute", "first", "branches", "share")
    )
    lacks = [cell.is_missing() for cell in row]
    scales = {0: _ONE}
    if tree.scales_leaves:
        for node, parent, _ in order[1:]:
            scale = scales[parent] * case([(lacks[attributes[parent]], shares[node])], _ONE)
            scales[node] = query.stored(scale) if scale.chain >= 7 else scale
    answers: dict[int, dict[int, Term]] = {}
    """By node and class. A class whose answer is 0 is left out, as most are in a tree of many classes."""
    for node, _, _ in reversed(order):
        if not branches[node]:
            model = tree.model_at(node) if tree.leaf_models else None
            given = answers_of(model) if model else tree.probabilities[node].tolist()
            own = {label: term(item) for label, item in enumerate(given) if getattr(item, "value", item) != 0}
            scale = scales.get(node, _ONE)
            scale = query.stored(scale) if len(own) > 2 else scale
            answers[node] = {label: query.bounded(scale * item) for label, item in own.items()}
            continue
        attribute, sums = attributes[node], dict[int, Term]()
        for branch, child in enumerate(range(firsts[node], firsts[node] + branches[node])):
            share = shares[child]
            passes = _passes(tree, node, branch, row[attribute])
            passes = passes if share else passes | lacks[attribute]
            part = _ONE if tree.scales_leaves or not share else case([(lacks[attribute], share)], _ONE)
            for label, answer in sorted(answers.pop(child).items()):
                if answer.value != 0:
                    sums[label] = query.bounded(sums.get(label, _ZERO) + case([(passes, _ZERO)], part * answer))
        answers[node] = sums
    found = [query.stored(answers[0].get(label, _ZERO)) for label in range(tree.probabilities.shape[1])]
    if not tree.needs_all_values:
        return found
    refusal = query.stored(query.total(cell for at, cell in enumerate(row) if at != tree.class_index)).is_missing()
    return [query.stored(case([(refusal, _ZERO)], answer)) for answer in found]


def _passes(tree: Tree, node: int, branch: int, cell: Term) -> Term:
    """Whether the value is known and takes another branch."""
    test, threshold, start = (tree.nodes[name].item(node) for name in ("test", "threshold", "table"))
    if test == EACH:
        return cell.joined("<>", branch)
    if branch == MISSING_BRANCH:
        return cell.equals(cell)
    if test == EQUALS:
        return cell.joined("=" if branch else "<>", threshold)
    if test == AMONG:
        count = len(tree.attributes[tree.nodes[node]["attribute"]].labels)
        return cell.among(np.flatnonzero(tree.sets[start : start + count] > 0), is_negated=not branch)
    threshold = -np.inf if np.isnan(threshold) else threshold
    if test == AT_MOST:
        return cell.joined("<=" if branch else ">", threshold + tree.tolerance)
    return cell.joined("<" if branch else ">=", threshold)


def rule_answers(query: Query, rules: RuleList, row: list[Term]) -> list[Term]:
    if any(condition.share not in (0, 1) for conditions in rules.conditions for condition in conditions):
        return _in_parts(query, rules, row)
    tests = [_all(query, [_meets(condition, row, rules) for condition in rule]) for rule in rules.conditions]
    first = query.stored(case([(test, position) for position, test in enumerate(tests)], -1))
    answers = []
    for values, default in zip(rules.answers.T, rules.default, strict=True):
        others = np.unique(values[values != default])
        positions = (np.flatnonzero(np.isclose(values, value, 0, 0, equal_nan=True)) for value in others)
        branches = [(first.among(places), value) for places, value in zip(positions, others, strict=True)]
        answers.append(query.stored(case(branches, default)))
    return answers


def _all(query: Query, tests: list[Term]) -> Term:
    if len(tests) <= _CONDITIONS_AT_ONCE:
        return reduce(and_, tests or [term(1).equals(1)])
    met = query.stored(case([(_all(query, tests[:_CONDITIONS_AT_ONCE]), 1)], 0))
    return _all(query, [*tests[_CONDITIONS_AT_ONCE:], met.equals(1)])


def _meets(condition: Condition, row: list[Term], rules: RuleList) -> Term:
    cell = row[condition.attribute]
    if condition.operator == "missing":
        return cell.is_missing()
    if condition.operator == "in":
        meets = cell.among(condition.value)
    else:
        meets = cell.joined(condition.operator, condition.value + rules.tolerance)
    return meets | cell.is_missing() if condition.share == 1 else meets


def _in_parts(query: Query, rules: RuleList, row: list[Term]) -> list[Term]:
    """As the docstring of `RuleList` says. What is left only shrinks, so it needs no test between the rules."""
    left, sums = term(1), [term(0)] * len(rules.default)
    for conditions, answers in zip(rules.conditions, rules.answers, strict=True):
        met = term(1)
        for condition in conditions:
            lacks = row[condition.attribute].is_missing()
            met = query.bounded(met * case([(lacks, condition.share), (_meets(condition, row, rules), 1)], 0))
        met = query.stored(met)
        met, before = query.stored(case([(met > NEGLIGIBLE, met)], 0)), query.stored(left)
        for label in np.flatnonzero(answers):
            sums[label] = query.bounded(sums[label] + case([(before > NEGLIGIBLE, before * (met * answers[label]))], 0))
        left = query.bounded(left * (term(1) - met))
    left = query.stored(left)
    rest = case([(left > NEGLIGIBLE, left)], 0)
    return [query.stored(total + rest * value) for total, value in zip(sums, rules.default, strict=True)]
