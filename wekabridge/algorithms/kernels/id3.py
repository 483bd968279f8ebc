"""Growing Id3's tree."""

import math

import numpy as np

from wekabridge.algorithms.kernels.branches import branched, branches_of, divided, root_only
from wekabridge.algorithms.kernels.compiler import compiled, inlined
from wekabridge.algorithms.kernels.sums import LN_2, class_counts, largest, total_of
from wekabridge.algorithms.kernels.table import TrainingTable
from wekabridge.algorithms.kernels.tallies import clear
from wekabridge.models.trees.nodes import EACH, EPSILON


@compiled
def grow(table: TrainingTable, rows: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    nodes, counts = root_only(table.class_count)
    logs = np.zeros(len(rows) + 1)
    for count in range(1, len(logs)):
        logs[count] = math.log(count) / LN_2
    split, no_sets = np.zeros((int(largest(table.labels)), table.class_count)), np.zeros(0)
    waiting, used = [(0, (rows, weights))], 1
    while waiting:
        at, (rows, weights) = waiting.pop()
        total = nodes[at]["total"] = class_counts(table.classes, rows, weights, counts[at])
        if total == largest(counts[at]):
            continue
        before = _entropy(logs, counts[at], total)
        best_gain, best = 0.0, np.int64(-1)  # a plain -1 would index the fields of a sparse table
        for attribute in range(len(table.labels)):
            count, ranks, gain = table.labels[attribute], table.ranks[attribute], before
            if count <= 0:
                continue
            clear(split[:count])
            for position in range(len(rows)):
                row = np.uint32(rows[position])
                split[np.uint32(ranks[row]), np.uint32(table.classes[row])] += 1
            for label in range(count):
                size = total_of(split[label])
                if size:
                    gain -= size / total * _entropy(logs, split[label], size)
            if gain > best_gain:
                best_gain, best = gain, np.int64(attribute)
        if best_gain < EPSILON:
            continue
        shares = np.zeros(table.labels[best])
        nodes, counts = branched(nodes, counts, at, used, best, EACH, 0.0, shares)
        branches = branches_of(table.columns[best], rows, EACH, 0.0, no_sets, 0)
        for part in divided(rows, weights, branches, shares, 0.0):
            waiting.append((used, part))
            used += 1
    return nodes, counts


@inlined
def _entropy(logs: np.ndarray, counts: np.ndarray, total: float) -> float:
    terms = 0.0
    for label in range(len(counts)):
        terms -= counts[label] * logs[int(counts[label])]
    return terms / total + logs[int(total)]
