"""`Transform`: a fitted filter, as plain as a `Model`."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from wekabridge.data.encoded import Encoded, SparseColumns, compressed, stored_cells
from wekabridge.data.header import Header
from wekabridge.models.columns import Column
from wekabridge.models.model_file import Part


@dataclass(frozen=True, eq=False)
class Transform(Part, ABC):
    header: Header = field(repr=False)
    """The header of the rows that it gives."""

    @abstractmethod
    def apply(self, rows: Encoded) -> Encoded: ...


@dataclass(frozen=True, eq=False)
class ColumnMap(Transform):
    """Each attribute comes from one attribute of the input. Most of WEKA's filters are this shape."""

    columns: tuple[Column, ...] = field(repr=False)

    def __post_init__(self) -> None:
        if len(self.columns) != len(self.header.attributes):
            raise ValueError("a filter does not fit its own output")

    def apply(self, rows: Encoded) -> Encoded:
        source = rows.columns()
        if isinstance(source, SparseColumns):
            stored = [_stored_cells_of(column, source) for column in self.columns]
            cells = compressed(stored, len(rows.weights)).tocsr()
        else:
            cells = np.empty((len(self.columns), len(rows.weights))).T
            for position, column in enumerate(self.columns):
                cells[:, position] = column.of(source[column.source])
        pools = {at: rows.pools[c.source] for at, c in enumerate(self.columns) if c.source in rows.pools}
        header = self.header
        return Encoded(
            header.relation, header.attributes, cells, rows.weights, header.class_index, pools, rows.sparse_rows
        )


def _stored_cells_of(column: Column, source: SparseColumns) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and values that are not 0. Where 0 stays 0, only the stored cells are looked at."""
    rows, stored = source.stored(column.source)
    cells = column.of(np.append(stored, 0.0))
    if cells[-1] != 0:
        cells = column.of(source[column.source])
        rows = np.arange(len(cells))
    kept, _ = stored_cells(cells[: len(rows)])
    return rows[kept], cells[kept].astype(float)


def transformed(rows: Encoded, transforms: Sequence[Transform]) -> Encoded:
    for transform in transforms:
        rows = transform.apply(rows)
    return rows
