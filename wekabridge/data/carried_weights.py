"""Row weights that travel in the `attrs` of `Dataset.X` and `Dataset.y`, and so survive scikit-learn's slicing.

A row finds its weight by its index. Since an index can be renumbered, a one-byte hash of the cells in some columns
travels too, and shows whether these are still the same rows. Arrays are kept as text, because pandas copies and
compares `attrs` in most operations, and writes them to Parquet files as JSON.
"""

from base64 import b64decode, b64encode
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.errors import DataError
from wekabridge.utils.text import quoted

HEADER_KEY = "wekabridge"
"""The key in `Dataset.X.attrs`."""

_CHECKED_COLUMNS = 16
_REMEDY = "Keep the rows' index and values as the Dataset gave them, or pass the weights as sample_weight."


def weight_hints(rows: pd.DataFrame | pd.Series, weights: np.ndarray) -> dict[str, Any]:
    """Return what to keep under `HEADER_KEY`, so that `carried_weights` finds these weights."""
    if (weights == 1).all():
        return {"has_weights": False}
    frame = _as_frame(rows)
    names = [name for name, dtype in frame.dtypes.items() if not pd.api.types.is_object_dtype(dtype)]
    checked = names[:: len(names) // _CHECKED_COLUMNS + 1]
    hashes = {name: _packed(_hashes(frame[name])) for name in checked}
    return {"has_weights": True, "weights": _packed(weights.astype("<f8")), "cell_hashes": hashes}


def carried_weights(X: Any, y: Any) -> np.ndarray | None:
    """Return the weights of these rows, or None if they have none. Raise `DataError` if they can no longer be told.

    X decides. Where a transformer has made a new X, y still knows the rows.
    """
    if _hints(X).get("has_weights") is False:
        return None
    for rows in (X, y):
        if "weights" in _hints(rows) and (weights := _looked_up(_as_frame(rows), _hints(rows))) is not None:
            return weights
    if _hints(X).get("has_weights"):
        raise DataError(
            "these rows have weights, but do not carry them. Use the Dataset's X and y, or pass sample_weight."
        )
    return None


def without_weights(rows: Any) -> Any:
    """Return the same frame or column, carrying no weights."""
    if not _hints(rows).get("has_weights"):
        return rows
    kept = {key: hint for key, hint in _hints(rows).items() if key not in ("weights", "cell_hashes")}
    rows = rows.copy(deep=False)
    rows.attrs = {**rows.attrs, HEADER_KEY: kept | {"has_weights": False}}
    return rows


def _looked_up(frame: pd.DataFrame, hints: dict[str, Any]) -> np.ndarray | None:
    """Return the weights of these rows, or None if no column is left by which to recognise the rows."""
    names = [name for name in hints["cell_hashes"] if name in frame]
    if not names:
        return None
    weights, rows = np.frombuffer(b64decode(hints["weights"]), "<f8"), frame.index.to_numpy()
    if rows.dtype.kind not in "iu" or ((rows < 0) | (rows >= len(weights))).any():
        raise DataError(f"these rows have weights, but their index no longer says which row is which. {_REMEDY}")
    for name in names:
        expected = np.frombuffer(b64decode(hints["cell_hashes"][name]), np.uint8)[rows]
        if not np.array_equal(_hashes(frame[name]), expected):
            column = quoted(name) if name else "y"
            raise DataError(f"these rows have weights, but {column} was changed or the rows renumbered. {_REMEDY}")
    return weights[rows]


def _hints(rows: Any) -> dict[str, Any]:
    return rows.attrs.get(HEADER_KEY, {}) if isinstance(rows, pd.DataFrame | pd.Series) else {}


def _as_frame(rows: pd.DataFrame | pd.Series) -> pd.DataFrame:
    return rows.to_frame("") if isinstance(rows, pd.Series) else rows


def _hashes(column: pd.Series) -> np.ndarray:
    cells = column.sparse.to_dense() if isinstance(column.dtype, pd.SparseDtype) else column
    return pd.util.hash_pandas_object(cells, index=False).to_numpy().astype(np.uint8)


def _packed(array: np.ndarray) -> str:
    return b64encode(array.tobytes()).decode("ascii")
