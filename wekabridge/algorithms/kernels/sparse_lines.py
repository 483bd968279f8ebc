"""Sparse forms of the arrays of a `TrainingTable`. A kernel indexes them as it does those, so it is written once."""

import operator
from typing import Any, NamedTuple

import numpy as np
from numba import types
from numba.extending import overload

from wekabridge.algorithms.kernels.compiler import USES_INTERNALS, lean


class SparseLines(NamedTuple):
    """Attributes by rows, of which one line at a time is laid out in full.

    In a kernel, `lines[attribute]` and `lines[attribute, row]` work, and nothing else. A line holds only until that of
    another attribute is asked for, and each thread needs `with_new_buffer`. An index must not be a constant, or start
    as one, since Numba would take it for the position of a field.
    """

    starts: np.ndarray
    places: np.ndarray
    cells: np.ndarray
    backgrounds: np.ndarray
    """What each attribute has in all other places."""
    line: np.ndarray
    loaded: np.ndarray
    """The attribute that the line holds, or -1."""

    def __getitem__(self, index: Any) -> Any:
        """Index as a compiled kernel does, for one that runs as Python."""
        attribute, rows = index if isinstance(index, tuple) else (index, slice(None))
        if self.loaded[0] != attribute:
            _load(self, attribute)
        return self.line[rows]

    def with_new_buffer(self) -> "SparseLines":
        return self._replace(line=np.empty_like(self.line), loaded=np.array([-1]))


def sparse_lines(values: Any, labels: np.ndarray, missing_rank: int) -> tuple[SparseLines, SparseLines, SparseLines]:
    """Return the `columns`, `ordered` and `ranks` of a table, from a sparse matrix of rows by attributes."""
    matrix = values.tocsc().astype(float)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    (rows, width), filled = matrix.shape, np.diff(matrix.indptr)
    # The ranks are found for the stored cells, and for one zero of each attribute that has any.
    with_zero = np.flatnonzero(filled < rows)
    owners = np.append(np.repeat(np.arange(width), filled), with_zero)
    cells = np.append(matrix.data, np.zeros(len(with_zero)))
    known = np.flatnonzero(~np.isnan(cells))
    order = known[np.lexsort((cells[known], owners[known]))]
    is_new = np.ones(len(order), bool)
    is_new[1:] = (owners[order[1:]] != owners[order[:-1]]) | (cells[order[1:]] != cells[order[:-1]])
    distinct = order[is_new]
    firsts = np.searchsorted(owners[distinct], np.arange(width + 1))
    ranks, zero_ranks = np.full(len(cells), missing_rank, np.int32), np.zeros(width, np.int32)
    ranks[order] = np.where(labels[owners[order]] > 0, cells[order], np.cumsum(is_new) - 1 - firsts[owners[order]])
    zero_ranks[with_zero] = ranks[matrix.nnz :]

    def lines(starts: np.ndarray, places: np.ndarray, stored: np.ndarray, backgrounds: np.ndarray) -> SparseLines:
        line = np.empty(rows, stored.dtype)
        return SparseLines(starts.astype(np.int64), places.astype(np.int32), stored, backgrounds, line, np.array([-1]))

    return (
        lines(matrix.indptr, matrix.indices, matrix.data, np.zeros(width)),
        lines(firsts, ranks[distinct] * (labels[owners[distinct]] <= 0), cells[distinct], np.full(width, np.nan)),
        lines(matrix.indptr, matrix.indices, ranks[: matrix.nnz], zero_ranks),
    )


@lean
def _load(lines: SparseLines, attribute: int) -> None:
    starts, places, cells, backgrounds, line, loaded = lines
    former, background = loaded[0], backgrounds[attribute]
    if former < 0 or backgrounds[former] < background or backgrounds[former] > background:
        for place in range(len(line)):
            line[place] = background
    else:
        for at in range(starts[former], starts[former + 1]):
            line[places[at]] = background
    for at in range(starts[attribute], starts[attribute + 1]):
        line[places[at]] = cells[at]
    loaded[0] = attribute


if USES_INTERNALS:
    from wekabridge.algorithms.kernels.numba_internals import uncounted

    _INDEXING_OPTIONS: Any = {"_nrt": True, "forceinline": True}
else:
    uncounted, _INDEXING_OPTIONS = np.asarray, {}  # type: ignore[assignment]  # plain Numba has no lean kernels


@overload(operator.getitem, jit_options=_INDEXING_OPTIONS)
def _indexing(lines, index):  # type: ignore[no-untyped-def]  # Numba wants the very signature of what this returns
    def whole_line(lines, index):  # type: ignore[no-untyped-def]
        if lines.loaded[0] != index:
            _load(lines, index)
        return uncounted(lines.line)

    def one_cell(lines, index):  # type: ignore[no-untyped-def]
        return lines[index[0]][index[1]]

    if getattr(lines, "instance_class", None) is SparseLines:
        return whole_line if isinstance(index, types.Integer) else one_cell
    return None
