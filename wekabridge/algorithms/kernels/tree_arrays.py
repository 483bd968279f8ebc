"""From the nodes and tallies that RandomTree and REPTree grow to the arrays of a `Tree`."""

import numpy as np

from wekabridge.algorithms.kernels.branches import reachable
from wekabridge.algorithms.kernels.compiler import compiled
from wekabridge.algorithms.kernels.table import Table
from wekabridge.algorithms.kernels.tallies import MEAN, has_answer, weight_of
from wekabridge.models.trees.nodes import NODE


@compiled
def tree_arrays(table: Table, nodes: np.ndarray, tallies: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The nodes, counts and answers of a `Tree`. A branch that no row reached gives its parent's answer."""
    kept, parents = reachable(nodes)
    width, first = table.size or 1, 1
    result, counts, answers = np.empty(len(kept), NODE), np.empty((len(kept), width)), np.zeros((len(kept), width))
    for at in range(len(kept)):
        tally = tallies[kept[at]]
        total = weight_of(table, tally)
        result[at] = nodes[kept[at]]
        result[at]["first"], result[at]["total"] = first, total
        first += result[at]["branches"]
        for column in range(width):
            counts[at, column] = tally[column] if table.size else total
            if not has_answer(table, tally) and (at or table.size):
                answers[at, column] = answers[parents[at], column]
            else:
                answers[at, column] = tally[column] / total if table.size else tally[MEAN]
    return result, counts, answers
