"""A growing tree's nodes: making branches, sending rows down them, and giving the arrays of a `Tree` at the end."""

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.algorithms.kernels.sums import with_capacity
from wekabridge.algorithms.kernels.table import TrainingTable
from wekabridge.algorithms.kernels.tallies import MEAN, has_answer, weight_of
from wekabridge.models.trees.nodes import AT_MOST, BELOW, EACH, EPSILON, EQUALS, NODE

Rows = tuple[np.ndarray, np.ndarray]
"""Row numbers and their weights."""


@compiled
def branches_of(
    column: np.ndarray, rows: np.ndarray, test: int, threshold: float, tables: np.ndarray, table: int
) -> np.ndarray:
    branches = np.empty(len(rows), np.int32)
    for position in range(len(rows)):
        branches[position] = branch_of(test, threshold, tables, table, column[np.uint32(rows[position])])
    return branches


@compiled
def divided(
    rows: np.ndarray, weights: np.ndarray, branches: np.ndarray, shares: np.ndarray, least: float
) -> list[Rows]:
    """Return the rows of each branch, in their order. One without a branch joins all whose share is above `least`."""
    ends = np.zeros(len(shares) + 1, np.int64)
    for position in range(len(branches)):
        ends[np.uint32(branches[position] + 1)] += 1
    missing, total = ends[0], 0
    for branch in range(len(shares)):
        ends[branch], total = total, total + ends[branch + 1] + (missing if shares[branch] > least else 0)
    all_rows, all_weights = np.empty(total, np.int32), np.empty(total)
    for position in range(len(rows)):
        branch = branches[position]
        if branch >= 0:
            end = np.uint64(ends[np.uint32(branch)])
            all_rows[end], all_weights[end] = rows[position], weights[position]
            ends[np.uint32(branch)] += 1
            continue
        for other in range(len(shares)):
            if shares[other] > least:
                all_rows[ends[other]], all_weights[ends[other]] = rows[position], shares[other] * weights[position]
                ends[other] += 1
    parts, start = [], 0
    for branch in range(len(shares)):
        parts.append((all_rows[start : ends[branch]], all_weights[start : ends[branch]]))
        start = ends[branch]
    return parts


@compiled
def root_only(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes and the class counts of a tree that is only a root."""
    nodes = np.zeros(64, NODE)
    nodes[0]["table"], nodes[0]["share"] = -1, 1.0
    return nodes, np.zeros((64, size))


@compiled
def branched(
    nodes: np.ndarray,
    counts: np.ndarray,
    at: int,
    used: int,
    attribute: int,
    test: int,
    threshold: float,
    shares: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Give node `at` a test, and a leaf for each share after the `used` nodes."""
    nodes, counts = with_capacity(nodes, used + len(shares)), with_capacity(counts, used + len(shares))
    node = nodes[at]
    node["attribute"], node["test"], node["threshold"] = attribute, test, threshold
    node["first"], node["branches"] = used, len(shares)
    for branch in range(len(shares)):
        nodes[used + branch]["table"], nodes[used + branch]["share"] = -1, shares[branch]
    return nodes, counts


@compiled
def reachable(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the nodes that pruning has left, level by level, and the new place of each one's parent."""
    kept, parents, count, done = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64), 1, 0
    while done < count:
        node = nodes[kept[done]]
        for branch in range(node["branches"]):
            kept[count], parents[count] = node["first"] + branch, done
            count += 1
        done += 1
    return kept[:count], parents[:count]


def compacted(nodes: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the reachable nodes, their counts and their parents."""
    kept, parents = reachable(nodes)
    nodes = nodes[kept]
    nodes["first"] = 1 + np.cumsum(nodes["branches"]) - nodes["branches"]
    return nodes, counts[kept], parents


@compiled
def shares_of(bags: np.ndarray, total: float) -> np.ndarray:
    shares = np.empty(len(bags))
    for branch in range(len(bags)):
        shares[branch] = 1 / len(bags) if abs(total) < EPSILON else bags[branch] / total
    return shares


@inlined
def branch_of(test: int, threshold: float, tables: np.ndarray, table: int, value: float) -> int:
    """Return the branch that a value takes, or -1 if it is missing."""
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
    """Return each row's answer, to the last bit as `Descent` gives it, also where the row lacks a tested value."""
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


@compiled
def tree_arrays(
    table: TrainingTable, nodes: np.ndarray, tallies: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the nodes, counts and answers of a `Tree`. A branch that no row reached gives its parent's answer."""
    kept, parents = reachable(nodes)
    width, first = table.class_count or 1, 1
    result, counts, answers = np.empty(len(kept), NODE), np.empty((len(kept), width)), np.zeros((len(kept), width))
    for at in range(len(kept)):
        tally = tallies[kept[at]]
        total = weight_of(table, tally)
        result[at] = nodes[kept[at]]
        result[at]["first"], result[at]["total"] = first, total
        first += result[at]["branches"]
        for column in range(width):
            counts[at, column] = tally[column] if table.class_count else total
            if not has_answer(table, tally) and (at or table.class_count):
                answers[at, column] = answers[parents[at], column]
            else:
                answers[at, column] = tally[column] / total if table.class_count else tally[MEAN]
    return result, counts, answers
