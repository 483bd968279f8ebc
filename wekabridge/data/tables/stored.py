"""What ARFF knows beyond a table's cells: row weights, kept in a column, and the header, kept beside the table."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.arff.header import read_header
from wekabridge.data.arff.rows import read_bag
from wekabridge.data.arff.text import header_lines, row_lines
from wekabridge.data.columns import decode_column, nominal_column, sparse_column, typed_column
from wekabridge.data.dataset import Dataset, bag_frame, encoded_bag
from wekabridge.data.encoded import stored_cells
from wekabridge.data.header import Attribute
from wekabridge.errors import DataError

WEIGHT_COLUMN = "_row_weight"
VERSION = 1
LISTED_VERSION = 2
"""The version of a Parquet file whose rows list their cells."""


def weighted(frame: pd.DataFrame, relation: str) -> Dataset:
    """Make a dataset of typed columns, of which one may hold the weights."""
    weights = frame.pop(WEIGHT_COLUMN).to_numpy() if WEIGHT_COLUMN in frame else np.ones(len(frame))
    if weights.dtype.kind not in "fi" or not (np.isfinite(weights) & (weights >= 0)).all():
        raise DataError(f"the column {WEIGHT_COLUMN} holds the rows' weights. Give each a number from 0 up.")
    if not frame.shape[1]:
        raise DataError("the table has no named column. Add a header row.")
    return Dataset(relation, frame, weights.astype(float), frame.columns[-1])


def table_of(data: Dataset, without: Sequence[str] = ()) -> pd.DataFrame:
    """Return the frame to write: weights first, if there are any, and each relational cell as its ARFF rows."""
    frame = data.frame.drop(columns=without) if without else data.frame.copy(deep=False)
    if WEIGHT_COLUMN in data.frame:
        raise DataError(f"in a table, the column name {WEIGHT_COLUMN} stands for row weights. Rename that attribute.")
    for attribute in data.attributes:
        if attribute.kind == "relational":
            frame[attribute.name] = pd.Series(
                [_bag_text(attribute, bag) for bag in frame[attribute.name]], dtype=object
            )
    if (data.weights != 1).any():
        frame = pd.concat([pd.Series(data.weights, frame.index, name=WEIGHT_COLUMN), frame], axis=1)
    return frame


def _bag_text(attribute: Attribute, bag: Any) -> str | None:
    return "\n".join(row_lines(encoded_bag(attribute, bag))) if isinstance(bag, pd.DataFrame) else None


def header_json(data: Dataset, version: int = VERSION) -> str:
    dense_rows = None if data.sparse_rows is None else np.flatnonzero(~data.sparse_rows).tolist()
    header = "\n".join(header_lines(data.relation, data.attributes))
    return json.dumps({"version": version, "header": header, "class": data.class_name, "dense_rows": dense_rows})


@dataclass(frozen=True)
class StoredHeader:
    """The table may have been edited since, so each declaration holds only where its column still fits it."""

    relation: str
    attributes: dict[str, Attribute]
    class_name: str
    dense_rows: list[int] | None
    """None unless the data is sparse."""
    version: int = VERSION

    @classmethod
    def parse(cls, text: str | bytes) -> "StoredHeader":
        try:
            stored = json.loads(text)
            if stored["version"] not in (VERSION, LISTED_VERSION):
                raise DataError(f"its ARFF header is stored in format version {stored['version']}. Upgrade wekabridge.")
            header = read_header(stored["header"].encode(), like_weka=False)
            dense_rows = None if stored["dense_rows"] is None else [int(row) for row in stored["dense_rows"]]
            attributes = {attribute.name: attribute for attribute in header.attributes}
            return cls(header.relation, attributes, str(stored["class"]), dense_rows, stored["version"])
        except (json.JSONDecodeError, KeyError, TypeError, AttributeError):
            raise DataError("the ARFF header stored in it is damaged. Convert it again from its source.") from None

    def restore(self, column: pd.Series) -> Any:
        """Return a column in the form that its declaration gives it, with any new labels after the declared ones."""
        attribute = self.attributes.get(str(column.name), Attribute(""))
        if attribute.kind == "nominal":
            cells = nominal_column(column)
            return cells.set_categories(list(dict.fromkeys([*attribute.labels, *cells.categories])))
        if attribute.kind in ("string", "relational"):
            texts = [None if pd.isna(text) else str(text) for text in column]
            if attribute.kind == "string":
                return pd.Series(texts, dtype=object)
            bags = [bag_frame(read_bag(attribute, text, False)) for text in texts if text is not None]
            present = np.array([text is not None for text in texts], dtype=bool)
            return decode_column(attribute, np.where(present, np.cumsum(present) - 1, np.nan), bags)
        if column.isna().all():
            column = column.astype(object).astype("datetime64[ms]" if attribute.kind == "date" else float)
        cells = typed_column(column)
        if self.dense_rows is not None and attribute.name and cells.dtype == float:
            return sparse_column(*stored_cells(cells), len(cells))
        return cells

    def applied(self, data: Dataset) -> Dataset:
        """Return the data with the stored relation name, class, declarations and sparse rows."""
        sparse_rows = None if self.dense_rows is None else ~np.isin(np.arange(len(data)), self.dense_rows)
        class_name = self.class_name if self.class_name in data.frame else data.class_name
        return replace(
            data, relation=self.relation, class_name=class_name, declared=self.attributes, sparse_rows=sparse_rows
        )
