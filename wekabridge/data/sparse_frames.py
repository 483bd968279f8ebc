"""Frames with thousands of sparse columns. pandas works on each by itself, row by row, so they go through a matrix."""

from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.columns import is_sparse, sparse_column
from wekabridge.data.encoded import SparseColumns, compressed


def rows_of(frame: pd.DataFrame, rows: np.ndarray | slice) -> pd.DataFrame:
    """Return `frame.iloc[rows]`."""
    if not any(map(is_sparse, frame.dtypes.tolist())):
        return frame.iloc[rows]
    positions = np.arange(len(frame))[rows]
    if np.array_equal(positions, np.arange(len(frame))):
        return frame.copy(deep=False)
    arrays = _arrays_of(frame)
    names = [name for name, array in arrays.items() if is_sparse(array.dtype)]
    taken = _sparse_arrays(names, _matrix([arrays[name] for name in names]).tocsr()[positions])
    index = frame.index[positions]
    columns = {
        name: taken[name] if name in taken else pd.Series(array.take(positions), index, dtype=frame[name].dtype)
        for name, array in arrays.items()
    }
    part = pd.DataFrame(columns, index, copy=False)
    part.attrs = frame.attrs
    return part


def _arrays_of(frame: pd.DataFrame) -> dict[Any, Any]:
    """Return each column's array. The frame's `attrs` are set aside, since pandas would copy them for every column."""
    return {name: column.array for name, column in pd.DataFrame(frame, copy=False).items()}


def _matrix(arrays: list[pd.arrays.SparseArray]) -> Any:
    return compressed([(array.sp_index.indices, array.sp_values) for array in arrays], len(arrays[0]))


def _sparse_arrays(names: list[Any], matrix: Any) -> dict[Any, pd.arrays.SparseArray]:
    columns = SparseColumns(matrix)
    return {name: sparse_column(*columns.stored(index), matrix.shape[0]) for index, name in enumerate(names)}
