"""The first split at which two trees part."""

from dataclasses import dataclass

import numpy as np

from wekabridge.models.trees.arrays import TreeArrays
from wekabridge.models.trees.nodes import EACH
from wekabridge.models.trees.rule_set import condition_of
from wekabridge.models.trees.text import branch_text


@dataclass(frozen=True)
class TreeDifference:
    path: list[str]
    """The tests that lead there, which both trees share."""
    first: str
    second: str
    rows: int


def first_difference(
    first: TreeArrays, second: TreeArrays, first_rows: np.ndarray, second_rows: np.ndarray
) -> TreeDifference | None:
    """Return the highest node at which two trees split differently, or None.

    Two splits are the same if they group the same training rows alike, however each tree encodes those rows.
    """
    waiting: list[tuple[int, int, np.ndarray, list[str]]] = [(0, 0, np.arange(len(first_rows)), [])]
    for ours, theirs, rows, path in waiting:
        our_children, their_children = first.children(ours), second.children(theirs)
        if not our_children and not their_children:
            continue
        matches = None
        if our_children and their_children:
            matches = _matches(_branches(first, ours, first_rows[rows]), _branches(second, theirs, second_rows[rows]))
        if matches is None:
            return TreeDifference(path, _action(first, ours), _action(second, theirs), len(rows))
        for our_branch, their_branch, takes_it in matches:
            step = _name(first, ours) + branch_text(first, ours, our_branch)
            waiting.append((our_children[our_branch], their_children[their_branch], rows[takes_it], [*path, step]))
    return None


def _matches(ours: np.ndarray, theirs: np.ndarray) -> list[tuple[int, int, np.ndarray]] | None:
    """Return the pairs of branches that take the same rows, each with those rows. None if the rows group otherwise."""
    known = (ours >= 0) & (theirs >= 0)
    pairs = sorted(set(zip(ours[known].tolist(), theirs[known].tolist(), strict=True)))
    if not len(pairs) == len(set(ours[known])) == len(set(theirs[known])):
        return None
    return [(our_branch, their_branch, known & (ours == our_branch)) for our_branch, their_branch in pairs]


def _branches(tree: TreeArrays, node: int, values: np.ndarray) -> np.ndarray:
    """Return the branch that each row takes at an inner node, or -1 for none."""
    meets = np.array([condition_of(tree, node, branch).holds(values) for branch in range(len(tree.children(node)))])
    return np.where(meets.any(axis=0), meets.argmax(axis=0), -1)


def _name(tree: TreeArrays, node: int) -> str:
    return tree.attributes[tree.nodes[node]["attribute"]].name


def _action(tree: TreeArrays, node: int) -> str:
    if not tree.children(node):
        return "makes a leaf"
    if len(tree.children(node)) > 2 and tree.nodes[node]["test"] == EACH:
        return f"branches on each label of {_name(tree, node)}"
    return f"tests {_name(tree, node)}{branch_text(tree, node, 0)}"
