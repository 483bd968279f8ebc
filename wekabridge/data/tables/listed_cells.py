"""Large sparse data in a Parquet file: each row lists its cells that are not 0, as a sparse row of ARFF does."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from wekabridge.data.dataset import Dataset, decoded_columns
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute
from wekabridge.errors import DataError

INDICES, VALUES = "_sparse_indices", "_sparse_values"
_MOST_PLAIN_CELLS = 10**6
"""Up to this size each attribute keeps a column of its own, which other programs can read as it is."""


def listed_attributes(attributes: Sequence[Attribute], class_name: str) -> list[int]:
    """Return the positions of the attributes whose cells are listed. The others keep their columns."""
    return [at for at, a in enumerate(attributes) if a.kind in ("numeric", "nominal") and a.name != class_name]


def is_listed(data: Dataset) -> bool:
    """Return whether this data is written with lists."""
    if data.sparse_rows is None or INDICES in data.frame or VALUES in data.frame:
        return False
    return len(data) * len(listed_attributes(data.attributes, data.class_name)) > _MOST_PLAIN_CELLS


def lists_of(data: Encoded, listed: list[int]) -> dict[str, pa.Array]:
    """Return each row's lists of the positions in the header and the values.

    A label is its position, and missing is NaN.
    """
    matrix = data.values[:, listed].sorted_indices()
    starts, positions = matrix.indptr.astype(np.int64), np.array(listed, np.int32)[matrix.indices]
    return {
        INDICES: pa.LargeListArray.from_arrays(starts, positions),
        VALUES: pa.LargeListArray.from_arrays(starts, matrix.data),
    }


def listed_columns(lists: pa.Table, attributes: Sequence[Attribute], listed: list[int]) -> dict[str, Any]:
    """Return the columns of the listed attributes, by name. This is the inverse of `lists_of`."""
    from scipy.sparse import csr_matrix

    (starts, positions), (value_starts, cells) = _flat(lists, INDICES), _flat(lists, VALUES)
    if not listed or not np.array_equal(starts, value_starts) or not np.isin(positions, listed).all():
        raise _damaged()
    kept, columns = tuple(attributes[at] for at in listed), np.searchsorted(listed, positions)
    matrix = csr_matrix((cells.astype(float), columns, starts), shape=(len(lists), len(kept)))
    matrix.sort_indices()
    is_label = np.array([attribute.kind == "nominal" for attribute in kept])[matrix.indices] & ~np.isnan(matrix.data)
    labels, counts = matrix.data[is_label], np.array([len(a.labels) for a in kept])[matrix.indices[is_label]]
    if not matrix.has_canonical_format or not ((labels % 1 == 0) & (labels >= 0) & (labels < counts)).all():
        raise _damaged()
    return decoded_columns(Encoded("", kept, matrix, np.ones(len(lists)), sparse_rows=np.ones(len(lists), bool)))


def _flat(lists: pa.Table, name: str) -> tuple[np.ndarray, Any]:
    """Return where each row's list starts, and all lists end to end."""
    if name not in lists.column_names:
        raise _damaged()
    column = lists[name].cast(pa.large_list(pa.float64())).combine_chunks()
    if column.null_count:
        raise _damaged()
    starts = column.offsets.to_numpy()
    return starts - starts[0], column.flatten().to_numpy(zero_copy_only=False)


def _damaged() -> DataError:
    return DataError(f"its columns {INDICES} and {VALUES} do not fit its header. Convert it again from its source.")
