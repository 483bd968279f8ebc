"""`Dataset`: a pandas frame with what ARFF knows beyond it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.carried_weights import HEADER_KEY, weight_hints
from wekabridge.data.columns import (
    attribute_of,
    attributes_of,
    decode_column,
    encode_column,
    rows_of,
    sparse_column,
    typed_column,
)
from wekabridge.data.encoded import Encoded, SparseColumns, compressed, stored_cells
from wekabridge.data.header import Attribute, Header, Task
from wekabridge.data.liac import from_liac, to_liac
from wekabridge.data.read_options import Notes, find_column
from wekabridge.errors import DataError
from wekabridge.utils.display import Plotted
from wekabridge.utils.text import quoted


@dataclass(frozen=True, eq=False)
class Dataset(Plotted):
    """A table of rows to learn from.

    In `frame`, nominal columns are categoricals in declared order, dates are UTC without a zone, a relational
    cell is a frame, and the numeric columns of a sparse file are pandas sparse arrays.

    Parameters
    ----------
    relation
        The name of the data.
    frame
        All columns, the class among them.
    weights
        A weight for each row.
    class_name
        The column that is to be predicted.
    declared
        The attributes of the file's header, by name.
    sparse_rows
        Which rows are sparse, or None if none is.
    notes
        What the reader noticed in the file.

    Examples
    --------
    >>> from wekabridge import read_arff
    >>> data = read_arff("arff_samples/loans.arff")
    >>> len(data), data.class_name, data.labels
    (600, 'outcome', ('repaid', 'late'))
    """

    relation: str
    frame: pd.DataFrame
    weights: np.ndarray
    class_name: str
    declared: Mapping[str, Attribute] = field(default_factory=dict, repr=False)
    """The header, for what a frame cannot hold: date patterns, attribute weights, relational columns."""
    sparse_rows: np.ndarray | None = field(default=None, repr=False)
    notes: Notes = field(default_factory=Notes, repr=False)

    @classmethod
    def from_frame(cls, frame: pd.DataFrame, *, relation: str = "data", weights: Any = None) -> "Dataset":
        """Make a dataset of any frame. Text and booleans become labels, in order of first appearance.

        Parameters
        ----------
        frame
            The rows. The last column becomes the class.
        relation
            The name of the data.
        weights
            A weight for each row, by default 1.

        Examples
        --------
        >>> import pandas as pd
        >>> from wekabridge import Dataset
        >>> Dataset.from_frame(pd.DataFrame({"mark": [71, 35], "result": ["pass", "fail"]})).labels
        ('pass', 'fail')
        """
        names = [str(name) for name in frame.columns]
        if not names:
            raise DataError("the frame has no columns. Give it at least the class.")
        if len(set(names)) < len(names):
            twice = next(name for name in names if names.count(name) > 1)
            raise DataError(f"two columns are named {quoted(twice)}. Rename one.")
        typed = pd.DataFrame({str(name): typed_column(column) for name, column in frame.items()}, copy=False)
        if weights is None and frame.attrs.get(HEADER_KEY, {}).get("has_weights"):
            raise DataError(
                "the frame's rows have weights, which only its Dataset holds. Give that, or use from_frame."
            )
        weights = np.ones(len(typed)) if weights is None else np.array(weights, dtype=float)
        if weights.shape != (len(typed),) or not (np.isfinite(weights) & (weights >= 0)).all():
            raise DataError(f"the weights must be {len(typed)} finite numbers, none negative: one for each row.")
        sparse = any(isinstance(dtype, pd.SparseDtype) for dtype in typed.dtypes)
        return cls(relation, typed, weights, names[-1], sparse_rows=np.ones(len(typed), bool) if sparse else None)

    @classmethod
    def from_encoded(cls, encoded: Encoded) -> "Dataset":
        """Make a dataset of plain arrays. This is the inverse of `encode`.

        Parameters
        ----------
        encoded
            The rows as plain arrays.

        Examples
        --------
        >>> from wekabridge import Dataset, read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> Dataset.from_encoded(data.encode()).frame.equals(data.frame)
        True
        """
        frame = pd.DataFrame(decoded_columns(encoded), copy=False)
        if (encoded.weights != 1).any():
            frame.attrs[HEADER_KEY] = {"has_weights": True}
        return cls(
            encoded.relation,
            frame,
            encoded.weights,
            encoded.attributes[encoded.class_index].name,
            {attribute.name: attribute for attribute in encoded.attributes},
            encoded.sparse_rows,
        )

    @classmethod
    def from_liac(cls, content: Mapping[str, Any]) -> "Dataset":
        """Make a dataset of what liac-arff's `load` returns.

        Parameters
        ----------
        content
            A dictionary with "relation", "attributes" and "data".

        Examples
        --------
        >>> from wekabridge import Dataset, read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> Dataset.from_liac(data.to_liac()).labels
        ('repaid', 'late')
        """
        return cls.from_encoded(from_liac(content))

    def to_liac(self) -> dict[str, Any]:
        """Return the dictionary that liac-arff's `dump` takes. What it cannot hold is refused.

        Examples
        --------
        >>> from wekabridge import read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> data.to_liac()["relation"]
        'loans'
        """
        return to_liac(self.encode())

    def __len__(self) -> int:
        return len(self.frame)

    @property
    def X(self) -> pd.DataFrame:
        """All columns but the class."""
        predictors = self.frame.drop(columns=self.class_name)
        predictors.attrs[HEADER_KEY] = self._hints() | weight_hints(predictors, self.weights)
        return predictors

    def _hints(self) -> dict[str, Any]:
        """Return what decides WEKA's results beyond X and y.

        RandomTree, for one, seeds itself from a row's ARFF text.
        """
        hints = {"class": self.class_name, "class_index": self.class_index, "columns": self.frame.shape[1] - 1}
        hints["sparse"] = self.sparse_rows is not None and bool(self.sparse_rows.all())
        hints["strings"] = [name for name, a in self.declared.items() if a.kind == "string"]
        hints["date_patterns"] = {name: a.date_pattern for name, a in self.declared.items() if a.kind == "date"}
        if isinstance(self.y.dtype, pd.CategoricalDtype):
            hints |= {"labels": list(self.labels), "present": sorted(self.y.dropna().unique())}
        return hints

    @property
    def y(self) -> pd.Series:
        """The class column."""
        column = self.frame[self.class_name]
        if (self.weights != 1).any():
            column = column.copy(deep=False)
            column.attrs = {HEADER_KEY: weight_hints(column, self.weights)}
        return column

    @property
    def class_index(self) -> int:
        return int(self.frame.columns.get_loc(self.class_name))

    @property
    def attributes(self) -> tuple[Attribute, ...]:
        return attributes_of(self.frame, self.declared)

    @property
    def header(self) -> Header:
        return Header(self.relation, self.attributes, self.class_index)

    @property
    def labels(self) -> tuple[str, ...]:
        """The class labels, in declared order."""
        return attribute_of(self.frame[self.class_name], None).labels

    @property
    def classes(self) -> np.ndarray:
        """Each row's class as a position in `labels`, or -1 if it is unknown."""
        return self.frame[self.class_name].cat.codes.to_numpy(dtype=np.int64)

    @property
    def task(self) -> Task:
        return Header(self.relation, (attribute_of(self.frame[self.class_name], None),), 0).task

    @property
    def targets(self) -> np.ndarray:
        """What is to be predicted: the `classes`, or for regression the numbers, with NaN for an unknown one."""
        return self.classes if self.task == "classification" else self.y.to_numpy(dtype=float, na_value=np.nan)

    def with_class(self, name: str) -> "Dataset":
        """Return the same rows with another column as the class.

        Parameters
        ----------
        name
            That column.

        Examples
        --------
        >>> from wekabridge import read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> data.with_class("home").labels
        ('rent', 'own')
        """
        columns = self.frame.columns  # they are listed only if need be, since a search may try each one as the class
        return replace(self, class_name=name if name in columns else find_column(name, list(columns)))

    def with_column(self, name: str, cells: Any) -> "Dataset":
        """Return a copy in which one column is replaced or added.

        Parameters
        ----------
        name
            That column.
        cells
            Its values. Labels must be a categorical.

        Examples
        --------
        >>> from wekabridge import read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> data.with_column("debt", data.X["income"] * data.X["debt_ratio"]).X.shape
        (600, 6)
        """
        frame = self.frame.copy(deep=False)
        frame[name] = cells
        return replace(self, frame=frame)

    def take(self, rows: np.ndarray | slice) -> "Dataset":
        """Return some of the rows with their weights, numbered anew.

        Parameters
        ----------
        rows
            Their positions, or a slice.

        Examples
        --------
        >>> from wekabridge import read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> len(data.take(slice(100)))
        100
        """
        frame = rows_of(self.frame, rows)
        frame.index = pd.RangeIndex(len(frame))
        sparse_rows = None if self.sparse_rows is None else self.sparse_rows[rows]
        return replace(self, frame=frame, weights=self.weights[rows], sparse_rows=sparse_rows)

    def without(self, names: Sequence[str]) -> "Dataset":
        """Drop columns. If the class goes, the last column left becomes the class.

        Parameters
        ----------
        names
            The columns to drop.

        Examples
        --------
        >>> from wekabridge import read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> data.without(["income", "outcome"]).class_name
        'home'
        """
        frame = self.frame.drop(columns=list(names))
        if frame.shape[1] == 0:
            raise DataError("no column is left. Drop fewer columns.")
        return replace(self, frame=frame, class_name=self.class_name if self.class_name in frame else frame.columns[-1])

    def encode(self) -> Encoded:
        """Return the rows as plain arrays of floats, which learners take.

        Examples
        --------
        >>> from wekabridge import read_arff
        >>> data = read_arff("arff_samples/loans.arff")
        >>> data.encode().values.shape
        (600, 6)
        """
        attributes = self.attributes
        pools: dict[int, list[Any]] = {}
        dense = np.empty(self.frame.shape if self.sparse_rows is None else (0, 0))
        stored = []
        for index, (attribute, (_, column)) in enumerate(zip(attributes, self.frame.items(), strict=True)):
            cells, pool = encode_column(attribute, column)
            if attribute.kind == "relational":
                pools[index] = [encoded_bag(attribute, bag) for bag in pool]
            elif attribute.kind == "string":
                pools[index] = pool
            if self.sparse_rows is None:
                dense[:, index] = cells
            else:
                is_sparse = isinstance(cells, pd.arrays.SparseArray)
                stored.append((cells.sp_index.indices, cells.sp_values) if is_sparse else stored_cells(cells))
        values = dense if self.sparse_rows is None else compressed(stored, len(self)).tocsr()
        return Encoded(self.relation, attributes, values, self.weights, self.class_index, pools, self.sparse_rows)

    """Return what the frame holds for each attribute, by name."""


def decoded_columns(encoded: Encoded) -> dict[str, Any]:
    """What the frame holds for each attribute, by name."""
    cells, columns = encoded.columns(), {}
    for index, attribute in enumerate(encoded.attributes):
        pool = encoded.pools.get(index, [])
        if attribute.kind == "relational":
            pool = [bag_frame(bag) for bag in pool]
        if attribute.kind == "numeric" and isinstance(cells, SparseColumns):
            columns[attribute.name] = sparse_column(*cells.stored(index), len(encoded.weights))
        else:
            columns[attribute.name] = decode_column(attribute, cells[index], pool)
    return columns


def bag_frame(bag: Encoded) -> pd.DataFrame:
    frame = Dataset.from_encoded(bag).frame
    if (bag.weights != 1).any():
        frame.attrs = {"weights": bag.weights.tolist()}
    return frame


def encoded_bag(attribute: Attribute, bag: pd.DataFrame) -> Encoded:
    weights = np.array(bag.attrs.get("weights", np.ones(len(bag))))
    children = {child.name: child for child in attribute.children}
    return replace(Dataset(attribute.name, bag, weights, bag.columns[-1], children).encode(), class_index=-1)
