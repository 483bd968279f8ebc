"""Sending a node's rows to its branches, and making those branches."""

import numpy as np

from wekabridge.algorithms.kernels.compiler import compiled
from wekabridge.algorithms.kernels.descent import branch_of
from wekabridge.algorithms.kernels.sums import with_room
from wekabridge.models.trees.nodes import NODE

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
    """The rows of each branch, in their order. One without a branch joins all whose share is above `least`."""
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
def seedling(size: int) -> tuple[np.ndarray, np.ndarray]:
    """The nodes and the class counts of a tree that is only a root."""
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
    nodes, counts = with_room(nodes, used + len(shares)), with_room(counts, used + len(shares))
    node = nodes[at]
    node["attribute"], node["test"], node["threshold"] = attribute, test, threshold
    node["first"], node["branches"] = used, len(shares)
    for branch in range(len(shares)):
        nodes[used + branch]["table"], nodes[used + branch]["share"] = -1, shares[branch]
    return nodes, counts


@compiled
def reachable(nodes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The nodes that pruning has left, level by level, and the new place of each one's parent."""
    kept, parents, count, done = np.zeros(len(nodes), np.int64), np.zeros(len(nodes), np.int64), 1, 0
    while done < count:
        node = nodes[kept[done]]
        for branch in range(node["branches"]):
            kept[count], parents[count] = node["first"] + branch, done
            count += 1
        done += 1
    return kept[:count], parents[:count]


def compacted(nodes: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The reachable nodes, their counts and their parents."""
    kept, parents = reachable(nodes)
    nodes = nodes[kept]
    nodes["first"] = 1 + np.cumsum(nodes["branches"]) - nodes["branches"]
    return nodes, counts[kept], parents
