"""The shape `Tree` in ONNX, as loops over its arrays.

ONNX's own tree operators send a missing value down one branch, and WEKA sends it down all. So the graph does what
`Descent` does, with its sums in the same order. A path is a row on its branch down. Each generation of paths advances
until it reaches a leaf or a missing value, where it divides into the next. Then the answers are summed back up.
"""

import numpy as np

from wekabridge.exporters.onnx.arithmetic import Answers, filled, positions_up_to
from wekabridge.exporters.onnx.graph import DOUBLE, INTEGER, Tensor, sequence_type, tensor_type
from wekabridge.models.trees.descent import Descent
from wekabridge.models.trees.nodes import AMONG, EACH, EQUALS
from wekabridge.models.trees.tree import Tree

_POSITIONS, _SHARES = tensor_type(INTEGER, 1), tensor_type(DOUBLE, 1)


def tree(model: Tree, cells: Tensor, answers: Answers) -> Tensor:
    descent = _GraphDescent(model, cells, answers)
    found = descent.summed(*descent.generations())
    if not model.needs_all_values:
        return found
    predictors = cells.columns(np.delete(np.arange(len(model.attributes)), model.class_index))
    return predictors.reduced("Sum").is_missing().choose(0.0, found)


class _GraphDescent:
    def __init__(self, model: Tree, cells: Tensor, answers: Answers) -> None:
        self.model, self.cells, self.graph = model, cells, cells.graph
        self.arrays = Descent(model.nodes, model.sets, model.tolerance, model.scales_leaves)
        self.is_inner = self.arrays.branches > 0
        self.flat_cells = cells.op("Reshape", [-1])
        self.width = model.probabilities.shape[1]
        self.of_leaf_models = [answers(leaf_model, cells) for leaf_model in model.leaf_models]

    def generations(self) -> list[Tensor]:
        """Return each generation's answers at leaves, and the parent and the factor of each path of the next."""
        graph, scales_leaves = self.graph, self.arrays.scales_leaves

        def step(_: Tensor, rows: Tensor, at: Tensor, scale: Tensor, *history: Tensor) -> list[Tensor]:
            at = self._advanced(rows, at)
            found = self._leaf_answers(rows, at)
            parents, children, shares = self._children(at)
            if scales_leaves:
                found, scale = found * scale.with_axis(1), shares * scale.take(parents)
            news = (found, parents, (shares * 0.0 + 1.0) if scales_leaves else shares)
            longer = [past.op("SequenceInsert", new) for past, new in zip(history, news, strict=True)]
            return [children.length() > 0, rows.take(parents), children, scale, *longer]

        rows = positions_up_to(self.cells.length())
        paths = [(rows, _POSITIONS), (rows * 0, _POSITIONS), (graph.op("Expand", 1.0, rows.op("Shape")), _SHARES)]
        kinds = (DOUBLE, 2), (INTEGER, 1), (DOUBLE, 1)
        history = [(graph.op("SequenceEmpty", dtype=kind), sequence_type(kind, rank)) for kind, rank in kinds]
        return graph.loop(step, paths + history)[len(paths) :]

    def summed(self, found: Tensor, parents: Tensor, factors: Tensor) -> Tensor:
        def step(turn: Tensor, below: Tensor) -> tuple[bool, Tensor]:
            generation = -2 - turn
            terms = factors.op("SequenceAt", generation).with_axis(1) * below
            places = parents.op("SequenceAt", generation).with_axis(1).op("Expand", terms.op("Shape"))
            return True, found.op("SequenceAt", generation).op("ScatterElements", places, terms, reduction="add")

        last = (found.op("SequenceAt", -1), tensor_type(DOUBLE, 2))
        return self.graph.loop(step, [last], found.op("SequenceLength") - 1)[0]

    def _advanced(self, rows: Tensor, at: Tensor) -> Tensor:
        """Return where each path stops: at a leaf, or at a test of a value that its row lacks."""
        arrays, graph = self.arrays, self.graph
        tests_label = self.is_inner & np.isin(arrays.test, (EACH, EQUALS, AMONG))
        routes, starts = self._routes(tests_label)
        row_starts = rows * len(self.model.attributes)

        def step(_: Tensor, at: Tensor) -> tuple[Tensor, Tensor]:
            def of_node(table: np.ndarray) -> Tensor:
                return graph.op("GatherElements", table, at)

            cell = self.flat_cells.op("GatherElements", row_starts + of_node(arrays.attribute * self.is_inner))
            branch = (cell > of_node(arrays.threshold)).doubles()
            if tests_label.any():
                branch = of_node(tests_label).choose(filled(cell), branch)
            route = of_node(starts) + branch.integers() - cell.is_missing().integers()
            onward = graph.op("GatherElements", routes, route)
            return (onward > at).any(), onward

        return graph.loop(step, [(at, _POSITIONS)])[0]

    def _routes(self, tests_label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return a list of next nodes, and where each node's part of it starts.

        A part has an entry for each label, or two for a number. Before it stands the node itself, for a missing value.
        """
        arrays = self.arrays
        label_counts = np.array([len(attribute.labels) for attribute in self.model.attributes])
        sizes = 1 + np.where(tests_label, label_counts[arrays.attribute * self.is_inner], 2)
        starts = np.cumsum(sizes) - sizes + 1
        node = np.repeat(np.arange(len(sizes)), sizes)
        branch = np.arange(len(node)) - starts[node]
        moves = self.is_inner[node] & (branch >= 0)
        by_label = moves & tests_label[node]
        branch[by_label] = arrays.branch_of(node[by_label], branch[by_label].astype(float))
        return np.where(moves, arrays.first[node] + branch, node), starts

    def _leaf_answers(self, rows: Tensor, at: Tensor) -> Tensor:
        """Return the answer at each node, which is zeros at an inner one. An answer that repeats is stored once."""
        constant = np.ascontiguousarray(np.where(self.is_inner[:, None], 0.0, self.model.probabilities))
        _, firsts, kinds = np.unique(constant.view(f"V{8 * self.width}")[:, 0], return_index=True, return_inverse=True)
        found = at.look_up(kinds).look_up(constant[firsts])
        if not self.of_leaf_models:
            return found
        place = at.look_up(np.where(self.is_inner, -1, self.arrays.table))
        modelled = self.graph.joined(self.of_leaf_models, axis=0).take(place * self.cells.length() + rows)
        return (place >= 0).with_axis(1).choose(modelled, found)

    def _children(self, at: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Return the branches of these nodes that have a share: each one's parent path, its node and its share."""
        counts = at.look_up(self.arrays.branches)
        ends, size = counts.op("CumSum", 0), counts.reduced("Sum", 0, keep=False)
        # A branch's parent is the number of paths whose branches all stand before it.
        zeros = self.graph.op("Expand", 0, (size + 1).with_axis(0))
        endings = zeros.op("ScatterElements", ends, ends * 0 + 1, reduction="add")
        parents = endings.op("CumSum", 0).op("Slice", [0], [-1])
        children = (at.look_up(self.arrays.first) - ends + counts).take(parents) + positions_up_to(size)
        shares = children.look_up(self.arrays.share)
        is_taken = ~shares.equals(0.0)
        return parents.kept(is_taken), children.kept(is_taken), shares.kept(is_taken)
