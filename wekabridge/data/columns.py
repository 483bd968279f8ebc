"""How each kind of attribute is held in a pandas column, and how such a column becomes floats."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from wekabridge.data.encoded import SparseColumns, compressed
from wekabridge.data.header import DEFAULT_DATE_PATTERN, Attribute, check_exact, number_text
from wekabridge.data.time_zones import clock_times_of, moments_of
from wekabridge.errors import DataError
from wekabridge.utils.text import quoted

MAX_CLASS_CODES = 50


def are_class_codes(numbers: np.ndarray) -> bool:
    """Return whether the numbers of a class column stand for labels: they are few and whole."""
    values = np.unique(numbers)
    return 0 < len(values) <= MAX_CLASS_CODES and bool((np.isfinite(values) & (values == values.round())).all())


def label_text(value: Any) -> str:
    return number_text(float(value)) if isinstance(value, float | np.floating) else str(value)


def column_texts(column: pd.Series) -> list[str | None]:
    """Return each cell as text that tells it from any other value, or None if it is missing."""
    if types.is_datetime64_any_dtype(column.dtype):
        return [None if pd.isna(moment) else moment.isoformat() for moment in column]
    cells = column.to_numpy(dtype=object)
    return [None if missing else _cell_text(cell) for cell, missing in zip(cells, pd.isna(cells), strict=True)]


def _cell_text(cell: Any) -> str:
    return f"{cell.to_csv(index=False)}{cell.attrs}" if isinstance(cell, pd.DataFrame) else label_text(cell)


def nominal_column(cells: Any, *, ascending: bool = False) -> pd.Categorical:
    """Turn values into labels, in order of first appearance or in ascending order."""
    codes, values = pd.factorize(np.asarray(cells, dtype=object), sort=ascending)
    return _categorical(codes, values)


def _categorical(codes: np.ndarray, values: Any) -> pd.Categorical:
    # 1 and "1" are one label.
    merged, labels = pd.factorize(np.array([label_text(value) for value in values], dtype=object))
    return pd.Categorical.from_codes(np.append(merged, -1)[codes], list(labels))


def typed_column(column: pd.Series) -> Any:
    """Return any pandas column as the array that a `Dataset` holds."""
    dtype = column.dtype
    if isinstance(dtype, pd.CategoricalDtype):
        return _categorical(column.cat.codes.to_numpy(), dtype.categories)
    if is_sparse(dtype):
        return column.array
    if isinstance(dtype, pd.SparseDtype) and types.is_numeric_dtype(dtype) and dtype.fill_value == 0:
        return column.array.astype(pd.SparseDtype(float, 0.0))
    if dtype == np.dtype(object):
        column = column.infer_objects()
    content = types.infer_dtype(column, skipna=True)
    if content in ("datetime64", "datetime", "date"):
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).array
    if content in ("floating", "integer", "mixed-integer-float", "decimal"):
        numbers = column.to_numpy(dtype=float, na_value=np.nan)
        if content != "floating":
            for cell in column[np.abs(numbers) >= 2**53]:
                check_exact(cell, str(column.name))
        return numbers
    if content in ("complex", "timedelta64", "timedelta") or not all(map(types.is_scalar, column)):
        raise DataError(f"column {quoted(column.name)} holds {content} values. Make them numbers or labels.")
    return nominal_column(column)


def is_sparse(dtype: Any) -> bool:
    """Return whether this is the type of a sparse file's numeric columns. Comparing two types takes far longer."""
    return isinstance(dtype, pd.SparseDtype) and dtype.subtype == np.float64 and dtype.fill_value == 0


def sparse_column(rows: np.ndarray, cells: np.ndarray, length: int) -> pd.arrays.SparseArray:
    """Return a numeric column that is 0 but in these rows, which ascend."""
    matrix = copy(_empty_column(length))  # SciPy takes ten times as long to make and check a new one
    matrix.data, matrix.indices, matrix.indptr = cells, rows.astype(np.int32, copy=False), np.array([0, len(rows)])
    return pd.arrays.SparseArray.from_spmatrix(matrix)


@lru_cache(4)
def _empty_column(length: int) -> Any:
    from scipy.sparse import csc_matrix

    return csc_matrix((length, 1)).sorted_indices()


def attributes_of(frame: pd.DataFrame, declared: Mapping[str, Attribute]) -> tuple[Attribute, ...]:
    """Return `attribute_of` for each column. Floats and labels are known by their type, without fetching them."""
    found = []
    for position, (name, dtype) in enumerate(zip(frame.columns.tolist(), frame.dtypes.tolist(), strict=True)):
        known = declared.get(name)
        if isinstance(dtype, pd.CategoricalDtype):
            found.append(_nominal(name, dtype, known))
        elif dtype.kind != "f":
            found.append(attribute_of(frame.iloc[:, position], known))
        elif known and known.kind == "numeric" and known.name == name:
            found.append(known)
        else:
            found.append(Attribute(str(name), weight=known.weight if known else 1.0))
    return tuple(found)


def attribute_of(column: pd.Series, declared: Attribute | None) -> Attribute:
    """Describe a column as it is now, keeping what its header declared beyond that."""
    if isinstance(column.dtype, pd.CategoricalDtype):
        return _nominal(column.name, column.dtype, declared)
    found = Attribute(str(column.name), weight=declared.weight if declared else 1.0)
    if types.is_datetime64_any_dtype(column.dtype):
        if declared and declared.date_pattern:
            return declared
        fractions = (column.dropna().dt.microsecond != 0).any()
        return replace(found, kind="date", date_pattern=DEFAULT_DATE_PATTERN + (".SSS" if fractions else ""))
    if types.is_numeric_dtype(column.dtype):
        return found
    return declared if declared and declared.kind == "relational" else replace(found, kind="string")


def _nominal(name: object, dtype: pd.CategoricalDtype, declared: Attribute | None) -> Attribute:
    labels = tuple(map(label_text, dtype.categories.tolist()))
    return Attribute(str(name), kind="nominal", labels=labels, weight=declared.weight if declared else 1.0)


def encode_column(attribute: Attribute, column: pd.Series) -> tuple[Any, list[Any]]:
    """Return a column as floats, with the pool of texts or bags that they point to."""
    if attribute.kind == "numeric":
        sparse = isinstance(column.dtype, pd.SparseDtype) and column.dtype.fill_value == 0
        return column.array if sparse else column.to_numpy(dtype=float, na_value=np.nan), []
    if attribute.kind == "date":
        times = column.to_numpy(dtype="datetime64[ms]")
        return moments_of(np.where(np.isnat(times), np.nan, times.astype(np.int64)), attribute.time_zone), []
    pool: list[Any] = []
    if attribute.kind == "nominal":
        codes = column.array.codes
    elif attribute.kind == "string":
        pool = list(dict.fromkeys(text for text in column if isinstance(text, str)))
        positions = {text: position for position, text in enumerate(pool)}
        codes = np.array([positions.get(text, -1) for text in column], dtype=int)
    else:
        present = np.array([isinstance(bag, pd.DataFrame) for bag in column], dtype=bool)
        codes, pool = np.where(present, np.cumsum(present) - 1, -1), list(column[present])
    return np.where(codes < 0, np.nan, codes), pool


def decode_column(attribute: Attribute, cells: np.ndarray, pool: list[Any]) -> Any:
    """Return floats as a pandas column. This is the inverse of `encode_column`."""
    if attribute.kind == "numeric":
        return cells
    missing = np.isnan(cells)
    if attribute.kind in ("string", "relational") and not pool:  # every sparse row omitted it
        missing[:] = True
    whole = np.where(missing, -1, clock_times_of(cells, attribute.time_zone)).astype(np.int64)
    if attribute.kind == "date":
        return np.where(missing, np.datetime64("NaT", "ms"), whole.astype("datetime64[ms]"))
    if attribute.kind == "nominal":
        return pd.Categorical.from_codes(whole, list(attribute.labels), validate=False)
    objects = np.full(len(pool) + 1, None, dtype=object)
    for position, item in enumerate(pool):
        objects[position] = item
    return pd.Series(objects[whole], dtype=object)


def rows_of(frame: pd.DataFrame, rows: np.ndarray | slice) -> pd.DataFrame:
    """Return `frame.iloc[rows]`."""
    if not any(map(is_sparse, frame.dtypes.tolist())):
        return frame.iloc[rows]
    positions = np.arange(len(frame))[rows]
    if np.array_equal(positions, np.arange(len(frame))):
        return frame.copy(deep=False)
    # pandas would work on each of thousands of sparse columns by itself, so they go through one matrix.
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
