"""The shapes `Tree` and `RuleList` as terms."""

from collections.abc import Callable, Sequence
from functools import reduce
from operator import and_

import numpy as np

from wekabridge.exporters.sql.query import Query
from wekabridge.exporters.sql.term import Term, case, term
from wekabridge.models.condition import Condition
from wekabridge.models.model import Model
from wekabridge.models.rule_list import NEGLIGIBLE, RuleList
from wekabridge.models.trees.description import set_of
from wekabridge.models.trees.nodes import AMONG, AT_MOST, EACH, EQUALS, MISSING_BRANCH
from wekabridge.models.trees.tree import Tree

_CONDITIONS_AT_ONCE = 40
_ZERO, _ONE = term(0), term(1)

_Answer = dict[int, Term]
"""A node's answer by class. A class whose answer is 0 is left out, as most are in a tree of many classes."""


def tree_answers(query: Query, tree: Tree, row: list[Term], answers_of: Callable[[Model], list[Term]]) -> list[Term]:
    """Return the root's answer. A node's is the sum over its branches, where one that the row does not take adds 0."""
    order = list(tree.walk())
    is_missing = [cell.is_missing() for cell in row]
    scales = _scales(query, tree, order, is_missing) if tree.scales_leaves else {}
    answers: dict[int, _Answer] = {}
    for node, _, _ in reversed(order):
        if children := tree.children(node):
            attribute = tree.nodes["attribute"].item(node)
            below = {child: answers.pop(child) for child in children}
            answers[node] = _inner_answer(query, tree, node, below, row[attribute], is_missing[attribute])
        else:
            model = tree.model_at(node) if tree.leaf_models else None
            given = answers_of(model) if model else tree.probabilities[node].tolist()
            answers[node] = _leaf_answer(query, given, scales.get(node, _ONE))
    found = [query.stored(answers[0].get(label, _ZERO)) for label in range(tree.probabilities.shape[1])]
    if not tree.needs_all_values:
        return found
    refusal = query.stored(query.total(cell for at, cell in enumerate(row) if at != tree.class_index)).is_missing()
    return [query.stored(case([(refusal, _ZERO)], answer)) for answer in found]


def _scales(query: Query, tree: Tree, order: list[tuple[int, int, int]], is_missing: list[Term]) -> dict[int, Term]:
    """Return for each node the product of the shares that missing values give a row on its way there."""
    attributes, shares = tree.nodes["attribute"].tolist(), tree.nodes["share"].tolist()
    scales = {0: _ONE}
    for node, parent, _ in order[1:]:
        scale = scales[parent] * case([(is_missing[attributes[parent]], shares[node])], _ONE)
        scales[node] = query.stored(scale) if scale.chain >= 7 else scale
    return scales


def _leaf_answer(query: Query, given: Sequence[Term | float], scale: Term) -> _Answer:
    answer = {label: term(item) for label, item in enumerate(given) if getattr(item, "value", item) != 0}
    if len(answer) > 2:
        scale = query.stored(scale)
    return {label: query.bounded(scale * item) for label, item in answer.items()}


def _inner_answer(
    query: Query, tree: Tree, node: int, below: dict[int, _Answer], cell: Term, is_missing: Term
) -> _Answer:
    """Return the sum of the children's answers. The database does not look into a branch that the row skips."""
    sums: _Answer = {}
    for branch, (child, answer) in enumerate(below.items()):
        share = tree.nodes["share"].item(child)
        skips, part = _takes_another(tree, node, branch, cell), _ONE
        if not share:
            skips = skips | is_missing
        elif not tree.scales_leaves:
            part = case([(is_missing, share)], _ONE)
        for label, item in sorted(answer.items()):
            if item.value != 0:
                sums[label] = query.bounded(sums.get(label, _ZERO) + case([(skips, _ZERO)], part * item))
    return sums


def _takes_another(tree: Tree, node: int, branch: int, cell: Term) -> Term:
    """Return the test of whether the value is known and takes another branch."""
    test, threshold = tree.nodes["test"].item(node), tree.nodes["threshold"].item(node)
    if test == EACH:
        return cell.joined("<>", branch)
    if branch == MISSING_BRANCH:
        return cell.equals(cell)
    if test == EQUALS:
        return cell.joined("=" if branch else "<>", threshold)
    if test == AMONG:
        return cell.among(np.flatnonzero(set_of(tree, node) > 0), is_negated=not branch)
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
    """Follow the general procedure of `RuleList`. What is left only shrinks, so no test stands between the rules."""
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
