"""Parquet. What we write keeps its ARFF header in the file's metadata."""

from collections.abc import Iterator
from typing import IO, Any

import pandas as pd
import pyarrow as pa
from pyarrow import parquet

from wekabridge.data.arff.header import check_attribute_count
from wekabridge.data.columns import nominal_column, typed_column
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import relation_of
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.listed_cells import INDICES, VALUES, is_listed, listed_attributes, listed_columns, lists_of
from wekabridge.data.tables.stored import LISTED_VERSION, StoredHeader, header_json, table_of, weighted
from wekabridge.errors import DataError
from wekabridge.utils.files import Source, read_bytes
from wekabridge.utils.text import quoted

MAX_CELLS = 2_000_000_000
MAX_UNPACKED_BYTES = 2**34
_KEY = b"wekabridge"
_CELLS_AT_ONCE = 2**24
"""Sparse data is dense only this many cells at a time."""


def read(path: Source, options: ReadOptions) -> Dataset:
    try:
        file = parquet.ParquetFile(pa.BufferReader(read_bytes(path)))
        _check_size(file.metadata)
        text = (file.schema_arrow.metadata or {}).get(_KEY)
        stored = StoredHeader.parse(text) if text else None
        as_text = options.columns_named(options.drop, file.schema_arrow.names)
        has_lists = stored is not None and stored.version == LISTED_VERSION
        columns = {}
        for column in _columns(file, (INDICES, VALUES) if has_lists else ()):
            if column.name in as_text:
                columns[column.name] = nominal_column(column.astype(str))
            else:
                columns[column.name] = stored.restore(column) if stored else typed_column(column)
        if stored and has_lists:
            columns = _with_listed(columns, file, stored)
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"is not a whole Parquet file ({quoted(error, 100)}). Write or fetch it again.") from None
    data = weighted(pd.DataFrame(columns, copy=False), relation_of(path))
    return stored.applied(data) if stored else data


def _with_listed(columns: dict[str, Any], file: parquet.ParquetFile, stored: StoredHeader) -> dict[str, Any]:
    """Return all columns in the order of the header, and then those that it does not declare."""
    attributes = list(stored.attributes.values())
    listed = listed_attributes(attributes, stored.class_name)
    found = listed_columns(file.read(columns=[INDICES, VALUES]), attributes, listed) | columns
    return {name: found[name] for name in stored.attributes if name in found} | found


def foreign_frame(path: Source) -> pd.DataFrame | None:
    """Return the columns with the types that the file gives them. None if it has our header, or is not whole."""
    try:
        file = parquet.ParquetFile(pa.BufferReader(read_bytes(path)))
        _check_size(file.metadata)
        if _KEY in (file.schema_arrow.metadata or {}):
            return None
        return pd.concat(_columns(file, types_mapper=pd.ArrowDtype), axis=1)
    except (pa.ArrowException, OSError):
        return None


def _check_size(metadata: parquet.FileMetaData) -> None:
    check_attribute_count(metadata.num_columns)
    size = sum(metadata.row_group(group).total_byte_size for group in range(metadata.num_row_groups))
    if metadata.num_rows * metadata.num_columns > MAX_CELLS or size > MAX_UNPACKED_BYTES:
        limit = f"{MAX_CELLS:,} cells or {MAX_UNPACKED_BYTES // 2**30} GiB"
        raise DataError(f"unpacks to more than the limit of {limit}. Take a sample of it.")


def _columns(file: parquet.ParquetFile, skipped: tuple[str, ...] = (), **conversion: Any) -> Iterator[pd.Series]:
    schema = file.schema_arrow
    if len(set(schema.names)) < len(schema.names):
        raise DataError("two columns have one name. Rename one.")
    # pandas stores its index after the columns. One with a name is data, and goes first, where pandas shows it.
    index = [name for name in (schema.pandas_metadata or {}).get("index_columns", []) if name in schema.names]
    names = [name for name in dict.fromkeys(index + schema.names) if not name.startswith("__index_level_")]
    names = [name for name in names if name not in skipped]
    step = max(1, _CELLS_AT_ONCE // max(file.metadata.num_rows, 1))
    for start in range(0, len(names), step):
        table = file.read(columns=names[start : start + step])
        for name in names[start : start + step]:
            yield table[name].to_pandas(**conversion).rename(name)


def write(data: Dataset, file: IO[bytes]) -> None:
    attributes, lists = data.attributes, {}
    if is_listed(data):
        listed = listed_attributes(attributes, data.class_name)
        header, lists = header_json(data, LISTED_VERSION), lists_of(data.encode(), listed)
        table = table_of(data, without=[attributes[at].name for at in listed])
    else:
        header, table = header_json(data), table_of(data)
    types = {"nominal": pa.dictionary(pa.int32(), pa.string()), "string": pa.string(), "relational": pa.string()}
    declared = {attribute.name: types.get(attribute.kind) for attribute in attributes if attribute.name in table}
    step = max(1, _CELLS_AT_ONCE // table.shape[1])

    def batch(start: int) -> pa.Table:
        part = table.iloc[start : start + step]
        arrays = {name: cells[start : start + step] for name, cells in lists.items()}
        arrays |= {name: _array(column, declared.get(name)) for name, column in part.items()}
        return pa.table(arrays, metadata={_KEY: header})

    first = batch(0)
    # Dictionary encoding takes 0 and -0 for one number, so only labels get it.
    labelled = [name for name, kind in declared.items() if kind]
    with parquet.ParquetWriter(file, first.schema, use_dictionary=labelled, compression="zstd") as writer:
        writer.write_table(first)
        for start in range(step, len(table), step):
            writer.write_table(batch(start))


def _array(column: pd.Series, kind: pa.DataType | None) -> pa.Array:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = column.cat.codes.to_numpy(dtype="int32")
        return pa.DictionaryArray.from_arrays(codes, pa.array(list(column.cat.categories), pa.string()), mask=codes < 0)
    return pa.array(column.to_numpy(), kind, from_pandas=True)
