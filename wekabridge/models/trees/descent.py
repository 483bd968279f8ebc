"""Taking rows down a tree, all rows one level at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from wekabridge.models.trees.nodes import AMONG, AT_MOST, BELOW, EACH, EQUALS

_ROWS_AT_ONCE = 2**14
_LEVELS_AT_ONCE = 3
"""Rows that have stopped are sorted out only this often, since that costs as much as a step."""
_MOST_PATHS = 2**20
"""Rows that lack values multiply as they descend. Past this many paths, half as many rows go at once."""

LeafAnswers = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""From leaves and the rows that reached them to one answer for each."""


class Descent:
    """A row that lacks a tested value takes every branch, with that branch's share.

    J48 and NBTree multiply the shares on the way down (`scales_leaves`), and the others on the way back. The last bit
    decides ties between rows in a ROC curve, so the sums keep that order.
    """

    def __init__(
        self, nodes: np.ndarray, sets: np.ndarray, tolerance: float, scales_leaves: bool, roots: Sequence[int] = (0,)
    ) -> None:
        self.roots = np.array(roots, np.int64)
        columns = (nodes[name].astype(np.intp) for name in ("attribute", "test", "first", "branches", "table"))
        self.attribute, self.test, self.first, self.branches, self.table = columns
        self.share, self.sets, self.scales_leaves = nodes["share"], sets, scales_leaves
        # Then every test of a number is value <= threshold.
        self.threshold = np.where(self.test == BELOW, np.nextafter(nodes["threshold"], -np.inf), nodes["threshold"])
        self.threshold[self.test == AT_MOST] += tolerance
        self.threshold[np.isnan(self.threshold)] = -np.inf
        # A leaf is a test that every value passes, and that leads back to the leaf.
        leaves = np.flatnonzero(self.branches == 0)
        self.first[leaves], self.attribute[leaves] = leaves, 0
        self.test[leaves], self.threshold[leaves] = AT_MOST, np.inf
        self.label_tests = [test for test in (EACH, EQUALS, AMONG) if (self.test == test).any()]
        self.tested = np.flatnonzero(np.bincount(self.attribute[self.branches > 0]))
        self.levels_at_once = min(_LEVELS_AT_ONCE, max(len(nodes) - len(leaves), 1))

    def answers(self, values: np.ndarray, leaf_answers: LeafAnswers) -> np.ndarray:
        """Return the answer from each root, for each row in turn."""
        parts: list[np.ndarray] = []
        start, step = 0, max(_ROWS_AT_ONCE // len(self.roots), 1)
        while start < len(values) or not parts:
            found = self._answers(np.ascontiguousarray(values[start : start + step]), start, leaf_answers)
            if found is None:
                step //= 2
            else:
                parts.append(found)
                start += step
        return parts[0] if len(parts) == 1 else np.concatenate(parts)

    def _answers(self, values: np.ndarray, start: int, leaf_answers: LeafAnswers) -> np.ndarray | None:
        """Return the answers for a block of rows from `start`, or None if they take too many paths.

        A path is a row on its way down. Each generation of paths advances to a leaf or to a missing value, where it
        divides into the next. Then the answers are summed back up.
        """
        rows, at = np.arange(len(values)).repeat(len(self.roots)), np.tile(self.roots, len(values))
        has_missing = np.isnan(values.take(self.tested, axis=1)).any()
        scale, may_give_up = np.ones(len(rows)), len(values) > 1
        generations: list[tuple[np.ndarray, np.ndarray, np.ndarray]] = []
        paths = 0
        while True:
            at = self._advanced(values, rows, at, bool(has_missing))
            is_leaf = self.branches[at] == 0
            reached = leaf_answers(at[is_leaf], start + rows[is_leaf])
            if is_leaf.all():
                below = reached * scale[:, None] if generations else reached
                break
            found = np.zeros((len(at), reached.shape[1]))
            found[is_leaf] = reached * scale[is_leaf, None]
            parents, at = self._children(at)
            generations.append((found, parents, at))
            rows, paths = rows[parents], paths + len(at)
            scale = self.share[at] * scale[parents] if self.scales_leaves else np.ones(len(at))
            if paths > _MOST_PATHS and may_give_up:
                return None
        for found, parents, children in reversed(generations):
            np.add.at(found, parents, below if self.scales_leaves else self.share[children, None] * below)
            below = found
        return below

    def _children(self, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the branches of these nodes that have a share, each with the position of its node."""
        counts = self.branches[at]
        parents = np.repeat(np.arange(len(at)), counts)
        children = (self.first[at] - np.cumsum(counts) + counts)[parents] + np.arange(len(parents))
        taken = self.share[children] != 0
        return parents[taken], children[taken]

    def _advanced(self, values: np.ndarray, rows: np.ndarray, at: np.ndarray, has_missing: bool) -> np.ndarray:
        """Return where each row stops: at a leaf, or at a test of a value that it lacks."""
        stops, moving, starts = at.copy(), np.arange(len(at)), rows * values.shape[1]
        while len(moving):
            for _ in range(self.levels_at_once):
                cells = values.take(starts + self.attribute.take(at))
                if has_missing:
                    is_missing = np.isnan(cells)
                    cells[is_missing] = 0
                below = self.first.take(at) + self.branch_of(at, cells)
                at = np.where(is_missing, at, below) if has_missing else below
            stops[moving], goes_on = at, self.branches.take(at) > 0
            kept = np.flatnonzero(goes_on & ~is_missing if has_missing else goes_on)
            moving, starts, at = moving.take(kept), starts.take(kept), at.take(kept)
        return stops

    def branch_of(self, node: np.ndarray, cells: np.ndarray) -> np.ndarray:
        branch = cells > self.threshold.take(node)
        if self.label_tests:
            branch = branch.astype(np.intp)
        for test in self.label_tests:
            here = np.flatnonzero(self.test[node] == test)
            labels = cells[here].astype(np.int64)
            if test == EACH:
                branch[here] = labels
            elif test == EQUALS:
                branch[here] = labels != self.threshold[node[here]]
            else:
                branch[here] = self.sets[self.table[node[here]] + labels] <= 0
        return branch
