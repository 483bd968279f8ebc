"""liac-arff's dictionary, for code that is built on that library."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.columns import label_text
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute
from wekabridge.errors import DataError
from wekabridge.utils.text import quoted


def to_liac(data: Encoded) -> dict[str, Any]:
    if (data.weights != 1).any():
        raise DataError("liac-arff has no row weights. Move them into a column first.")
    attributes = []
    for a in data.attributes:
        if a.kind in ("date", "relational") or a.weight != 1:
            what = f"{a.kind} attributes" if a.weight == 1 else "attribute weights"
            raise DataError(f"liac-arff has no {what}, as {quoted(a.name)} needs. Convert or drop that column first.")
        attributes.append((a.name, list(a.labels) if a.kind == "nominal" else a.kind.upper()))
    texts = [data.pools.get(i, a.labels) if a.kind != "numeric" else None for i, a in enumerate(data.attributes)]

    def value(column: int, cell: float) -> Any:
        if np.isnan(cell):
            return None
        labels = texts[column]
        return cell if labels is None else labels[int(cell)]

    if data.sparse_rows is None:
        rows: list[Any] = [[value(*cell) for cell in enumerate(row)] for row in data.values.tolist()]
    else:
        stored = (dict(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in data.values)
        rows = [{i: value(i, row.get(i, 0.0)) for i in sorted({*row, *data.pools})} for row in stored]
    return {"description": "", "relation": data.relation, "attributes": attributes, "data": rows}


def from_liac(content: Mapping[str, Any]) -> Encoded:
    """Take rows as lists, as dictionaries or in coordinate form, with labels as text or as positions."""
    attributes = tuple(_attribute(name, kind) for name, kind in content["attributes"])
    rows = _rows(content["data"])
    pools: dict[int, list[Any]] = {i: [] for i, a in enumerate(attributes) if a.kind == "string"}
    positions = [{label: float(i) for i, label in enumerate(a.labels)} for a in attributes]

    def number(column: int, value: Any) -> float:
        if pd.isna(value):
            return np.nan
        if column in pools:
            pools[column].append(label_text(value))
            return len(pools[column]) - 1
        attribute = attributes[column]
        if attribute.kind == "numeric":
            return float(value)
        if isinstance(value, str):
            return positions[column][value]
        return range(len(attribute.labels))[int(value)]  # IndexError if there is no such label

    from scipy.sparse import csr_matrix

    cells: list[float] = []
    columns, ends = [], [0]
    for position, row in enumerate(rows, 1):
        try:
            if isinstance(row, dict):
                pairs = sorted((dict.fromkeys(pools) | row).items())  # an omitted string is missing
            else:
                pairs = list(zip(range(len(attributes)), row, strict=True))
            for column, value in pairs:
                cells.append(number(column, value))
                columns.append(column)
        except (KeyError, IndexError, ValueError, TypeError):
            raise DataError(
                f"row {position} does not fit the attributes. Give each a declared value or None."
            ) from None
        ends.append(len(cells))
    is_sparse = np.array([isinstance(row, dict) for row in rows], dtype=bool)
    shape = len(rows), len(attributes)
    values = csr_matrix((cells, columns, ends), shape, float) if is_sparse.any() else np.array(cells).reshape(shape)
    sparse_rows = is_sparse if is_sparse.any() else None
    return Encoded(content["relation"], attributes, values, np.ones(len(rows)), -1, pools, sparse_rows)


def _attribute(name: str, kind: Any) -> Attribute:
    if not isinstance(kind, str):
        return Attribute(name, "nominal", tuple("?" if label is None else label_text(label) for label in kind))
    if kind.upper() not in ("NUMERIC", "REAL", "INTEGER", "STRING"):
        raise DataError(f"{quoted(kind)} is not a type of liac-arff. Use NUMERIC, STRING or a list of labels.")
    return Attribute(name, "string" if kind.upper() == "STRING" else "numeric")


def _rows(data: Any) -> list[Any]:
    if hasattr(data, "tocoo"):
        matrix = data.tocoo()
        cells, count = (matrix.data, matrix.row, matrix.col), matrix.shape[0]
    elif isinstance(data, tuple):
        cells, count = data, max(data[1], default=-1) + 1
    else:
        return list(data)
    rows: list[dict[int, Any]] = [{} for _ in range(count)]
    for value, row, column in zip(*cells, strict=True):
        rows[row][int(column)] = value
    return rows
