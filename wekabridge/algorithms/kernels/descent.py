"""Taking rows down a tree in a compiled loop, as growing, pruning and testing do."""

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.models.trees.nodes import AT_MOST, BELOW, EACH, EQUALS


@inlined
def branch_of(test: int, threshold: float, tables: np.ndarray, table: int, value: float) -> int:
    """The branch that a value takes, or -1 if it is missing."""
    if np.isnan(value):
        return -1
    if test == EACH:
        return int(value)
    if test == AT_MOST:
        return 0 if value <= threshold else 1
    if test == BELOW:
        return 0 if value < threshold else 1
    if test == EQUALS:
        return 0 if value == threshold else 1
    return 0 if tables[table + int(value)] > 0 else 1


@compiled
def descend(
    nodes: np.ndarray, leaves: np.ndarray, tables: np.ndarray, rows: np.ndarray, scales_leaves: bool
) -> np.ndarray:
    """Each row's answer, to the last bit as `Descent` gives it, also where the row lacks a tested value."""
    size = leaves.shape[1]
    result = np.zeros((len(rows), size))
    forks, taken = np.empty(len(nodes), np.int32), np.empty(len(nodes), np.int32)
    sums, found = np.empty((len(nodes), size)), np.empty(size)
    scales = np.empty(len(nodes))
    for row in range(len(rows)):
        at, depth, scale = 0, 0, 1.0
        while at >= 0:
            node = nodes[at]
            if node["branches"] > 0:
                branch = branch_of(node["test"], node["threshold"], tables, node["table"], rows[row, node["attribute"]])
                if branch >= 0:
                    at = node["first"] + branch
                    continue
                forks[depth], taken[depth], scales[depth] = at, -1, scale
                for label in range(size):
                    sums[depth, label] = found[label] = 0.0
                depth += 1
            else:
                for label in range(size):
                    found[label] = leaves[at, label] * scale
            at = -1
            while at < 0 and depth > 0:
                top = depth - 1
                first, branches = nodes[forks[top]]["first"], nodes[forks[top]]["branches"]
                factor = 1.0 if scales_leaves or taken[top] < 0 else nodes[first + taken[top]]["share"]
                for label in range(size):
                    sums[top, label] += factor * found[label]
                taken[top] += 1
                while taken[top] < branches and nodes[first + taken[top]]["share"] == 0:
                    taken[top] += 1
                if taken[top] < branches:
                    at = first + taken[top]
                    scale = nodes[at]["share"] * scales[top] if scales_leaves else 1.0
                else:
                    for label in range(size):
                        found[label] = sums[top, label]
                    depth = top
        for label in range(size):
            result[row, label] = found[label]
    return result
