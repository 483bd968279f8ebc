"""A dataset as plain arrays: the form that crosses to the worker and enters the native trees."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from wekabridge.data.header import Attribute, Header

DENSE_CELLS_AT_ONCE = 2**20
"""Work that needs sparse data as an array takes about this many cells at a time."""


@dataclass(frozen=True, eq=False)
class Encoded:
    """Every cell is a float: a number, a label's position, milliseconds since 1970, or NaN for missing."""

    relation: str
    attributes: tuple[Attribute, ...]
    values: Any
    """An array of rows by attributes, or a SciPy CSR matrix if any row is sparse."""
    weights: np.ndarray
    class_index: int = -1
    """-1 if there is no class."""
    pools: dict[int, list[Any]] = field(default_factory=dict)
    """For each string or relational column, the texts or `Encoded` bags that its cells point to."""
    sparse_rows: np.ndarray | None = None
    """Which rows are sparse. WEKA's RandomTree seeds itself from a row's text, so this changes results."""

    @classmethod
    def empty(cls, header: Header) -> "Encoded":
        values = np.empty((0, len(header.attributes)))
        return cls(header.relation, header.attributes, values, np.ones(0), header.class_index)

    @property
    def header(self) -> Header:
        return Header(self.relation, self.attributes, self.class_index)

    def column(self, index: int) -> np.ndarray:
        return self.values[:, index] if self.sparse_rows is None else self.values[:, index].toarray()[:, 0]

    def row(self, index: int) -> np.ndarray:
        """Return one row's cells. Unlike SciPy's `toarray`, this keeps the sign of -0, which shows in a row's text."""
        if self.sparse_rows is None:
            return self.values[index]
        cells, span = np.zeros(len(self.attributes)), slice(*self.values.indptr[index : index + 2])
        cells[self.values.indices[span]] = self.values.data[span]
        return cells

    def columns(self) -> "np.ndarray | SparseColumns":
        """Return each attribute's cells, by its position. Sparse data is made dense one column at a time."""
        return self.values.T if self.sparse_rows is None else SparseColumns(self.values)

    def dense(self, columns: Sequence[int] | np.ndarray | None = None) -> np.ndarray:
        """Return all cells as an array, or those of some attributes."""
        values = self.values if columns is None else self.values[:, columns]
        return values if self.sparse_rows is None else values.toarray()

    def in_dense_blocks(self, answer: Callable[["Encoded"], np.ndarray], width: int | None = None) -> np.ndarray:
        """Return the answers for all rows, from a function that makes all their attributes dense, or `width` of them.

        It gets sparse rows a few at a time.
        """
        count, step = len(self.weights), max(DENSE_CELLS_AT_ONCE // (width or len(self.attributes)), 1)
        if self.sparse_rows is None or count <= step:
            return answer(self)
        blocks = np.split(np.arange(count), range(step, count, step))
        return np.concatenate([answer(self.take(rows)) for rows in blocks])

    def ranges(self) -> tuple[np.ndarray, np.ndarray]:
        """Return each attribute's least and greatest value. One that has no value has infinity and minus infinity."""
        if self.sparse_rows is None:
            return np.fmin.reduce(self.values, initial=np.inf), np.fmax.reduce(self.values, initial=-np.inf)
        lows, highs = np.full(len(self.attributes), np.inf), np.full(len(self.attributes), -np.inf)
        has_zero = np.bincount(self.values.indices, minlength=len(lows)) < len(self.weights)
        lows[has_zero] = highs[has_zero] = 0
        np.fmin.at(lows, self.values.indices, self.values.data + 0.0)  # adding 0 turns -0 into 0
        np.fmax.at(highs, self.values.indices, self.values.data + 0.0)
        return lows, highs

    def has_missing_values(self, axis: int = 0) -> np.ndarray:
        """Return whether each attribute has a missing value in any row. Along axis 1, whether each row does."""
        if self.sparse_rows is None:
            return np.isnan(self.values).any(axis=axis)
        cells = self.values.tocoo()
        positions = cells.row if axis else cells.col
        return np.bincount(positions[np.isnan(cells.data)], minlength=cells.shape[1 - axis]) > 0

    def take(self, rows: np.ndarray) -> "Encoded":
        sparse_rows = None if self.sparse_rows is None else self.sparse_rows[rows]
        is_by_number = sparse_rows is None and isinstance(rows, np.ndarray) and rows.dtype.kind == "i"
        values = self.values.take(rows, axis=0) if is_by_number else self.values[rows]  # take is twice as quick
        return replace(self, values=values, weights=self.weights[rows], sparse_rows=sparse_rows)

    def select(self, columns: list[int]) -> "Encoded":
        """Keep these predictors, in this order, and the class after them."""
        kept = [*columns, self.class_index]
        values = self.values[:, kept]
        return replace(
            self,
            attributes=tuple(self.attributes[column] for column in kept),
            values=values if self.sparse_rows is None else values.sorted_indices(),
            class_index=len(columns),
            pools={new: self.pools[old] for new, old in enumerate(kept) if old in self.pools},
        )


class SparseColumns:
    """The columns of a sparse matrix, each of which is made dense when it is asked for."""

    def __init__(self, values: Any) -> None:
        self._matrix = values.tocsc()
        self._matrix.sum_duplicates()
        self._starts = self._matrix.indptr.tolist()

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __iter__(self) -> Iterator[np.ndarray]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> np.ndarray:
        rows, stored = self.stored(index)
        cells = np.zeros(self._matrix.shape[0])
        cells[rows] = stored
        return cells

    def stored(self, index: int) -> tuple[np.ndarray, np.ndarray]:
        """Return the rows and the values that the matrix holds of one column."""
        index %= len(self)
        span = slice(self._starts[index], self._starts[index + 1])
        return self._matrix.indices[span], self._matrix.data[span]


def stored_cells(cells: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and values of a column that a sparse matrix must hold."""
    rows = np.flatnonzero((cells != 0) | np.signbit(cells))
    return rows, cells[rows]


def compressed(columns: list[tuple[np.ndarray, np.ndarray]], rows: int) -> Any:
    """Return a CSC matrix of the `stored_cells` of each column."""
    from scipy.sparse import csc_matrix

    starts = np.cumsum([0] + [len(positions) for positions, _ in columns])
    nothing = np.zeros(0, np.int32), np.zeros(0)
    positions, cells = (np.concatenate(part) for part in zip(nothing, *columns, strict=True))
    return csc_matrix((cells, positions, starts), shape=(rows, len(columns)))
