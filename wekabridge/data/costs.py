"""`Costs`: a user's choice of cost matrix, before the class labels are known."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.matrices import in_label_order, label_positions, read_cost_matrix
from wekabridge.data.pairs import named_numbers
from wekabridge.errors import DataError, UsageError
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE, cost_from_ranks


@dataclass(frozen=True, eq=False)
class Costs:
    cost: Any = None
    """A file, a labelled frame, or an array in declared label order. True classes are in rows."""
    ranks: Mapping[str, float] | str | None = None
    cost_scale: float = DEFAULT_SCALE
    cost_factor: float = DEFAULT_FACTOR

    def __post_init__(self) -> None:
        if self.cost is not None and self.ranks is not None:
            raise UsageError("Give either `cost` or `ranks`, not both.")
        if self.ranks is None and (self.cost_scale, self.cost_factor) != (DEFAULT_SCALE, DEFAULT_FACTOR):
            raise UsageError("`cost_scale` and `cost_factor` shape the matrix of `ranks`. Add `ranks`, or drop them.")

    def class_ranks(self, labels: Sequence[str]) -> np.ndarray | None:
        if self.ranks is None:
            return None
        pairs = named_numbers(self.ranks, "`ranks`")
        order = label_positions([name for name, _ in pairs], labels, "`ranks` names")
        return np.array([rank for _, rank in pairs])[order]

    def matrix(self, labels: Sequence[str]) -> np.ndarray | None:
        if (ranks := self.class_ranks(labels)) is not None:
            return cost_from_ranks(ranks.tolist(), self.cost_scale, self.cost_factor)
        if self.cost is None:
            return None
        if isinstance(self.cost, str | os.PathLike):
            return read_cost_matrix(self.cost, labels)
        labelled = hasattr(self.cost, "columns")
        try:
            matrix = np.array(self.cost.loc[self.cost.columns] if labelled else self.cost, dtype=float)
        except (KeyError, ValueError, TypeError):
            matrix = np.empty(0)
        if matrix.shape != (len(labels), len(labels)) or not np.isfinite(matrix).all():
            raise DataError(f"the cost matrix must hold {len(labels)} x {len(labels)} numbers, a row for each class.")
        return in_label_order(list(map(str, self.cost.columns)), matrix, labels) if labelled else matrix
