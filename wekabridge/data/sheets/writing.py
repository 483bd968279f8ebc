"""Writing a `Sheet` with columns added. A cell takes another type only where the format needs one."""

import codecs
import math
import re
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime, time
from functools import partial
from typing import IO, Any

import numpy as np
import pandas as pd
from pandas.api import types

from wekabridge.data.columns import label_text, nominal_column
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import CSV, PARQUET, TSV, XLSX, Format, written_format
from wekabridge.data.header import Attribute, number_text
from wekabridge.data.sheets.matching import MatchedSheet
from wekabridge.data.sheets.sheet import Sheet
from wekabridge.data.tables.delimited import text_field
from wekabridge.data.tables.numbers import readings
from wekabridge.data.tables.stored import WEIGHT_COLUMN, table_of
from wekabridge.data.writing import written
from wekabridge.utils.files import FilePath

_ROWS_AT_ONCE = 10_000
_LONGEST_WHOLE_NUMBER = 10**11
"""A spreadsheet shows a longer one as 1.23E+11, and keeps only 15 of its digits."""


def write_sheet(sheet: Sheet, matched: MatchedSheet, added: pd.DataFrame, path: FilePath, *, overwrite: bool) -> None:
    """Write the format that the name ends in. The columns of `added` hold labels or numbers, and have new names."""
    kind = written_format(path)
    if kind in (CSV, TSV):
        write = partial(_write_delimited, sheet, added, _separator(kind, sheet), matched.decimal)
    elif kind is XLSX:
        write = partial(_write_workbook, sheet, matched, added)
    elif kind is PARQUET and sheet.lines is None and sheet.dataset is None:
        write = partial(_write_typed_parquet, sheet, added)
    else:
        write = partial(kind.write, _dataset(sheet, matched, added))
    with written(path, write, overwrite):
        pass


def _separator(kind: Format, sheet: Sheet) -> str:
    if kind is TSV:
        return "\t"
    return ";" if sheet.separator == ";" else ","


def _table(sheet: Sheet) -> pd.DataFrame:
    return sheet.cells if sheet.dataset is None else table_of(sheet.dataset).reset_index(drop=True)


def _texts(cells: pd.Series, number_format: str = "") -> list[str]:
    """Return each cell as its owner sees it. A missing one is empty."""
    if cells.dtype == np.float64:  # Numbers repeat, so each distinct one is spelled once.
        places, distinct = pd.factorize(cells.to_numpy().view(np.int64))
        texts = _texts(pd.Series(distinct.view(np.float64), dtype=object), number_format)
        return np.array(texts, dtype=object)[places].tolist()
    values = cells.to_numpy(dtype=object, copy=True)
    values[pd.isna(values)] = ""
    digits = len(number_format) if re.fullmatch("0+", number_format) else 0
    return [value if type(value) is str else _text(value).zfill(digits) for value in values]


def _text(value: Any) -> str:
    if isinstance(value, datetime):
        return value.date().isoformat() if value.time() == time() and not value.tzinfo else value.isoformat()
    return label_text(value)


def _write_delimited(sheet: Sheet, added: pd.DataFrame, separator: str, decimal: str, file: IO[bytes]) -> None:
    table = _table(sheet)
    names = [*map(label_text, table.columns), *added.columns]
    if not sheet.is_plain_utf8:
        file.write(codecs.BOM_UTF8)
    file.write((separator.join(map(text_field, names)) + "\n").encode())
    for start in range(0, len(table), _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        given = (cells for _, cells in table.iloc[rows].items())
        columns = [_texts(cells, sheet.number_formats.get(position, "")) for position, cells in enumerate(given)]
        for _, cells in added.iloc[rows].items():
            texts = _texts(cells)
            if decimal != "." and types.is_float_dtype(cells.dtype):
                texts = [text.replace(".", decimal) for text in texts]
            columns.append(texts)
        fields = [_fields(texts, separator) for texts in columns]
        file.write("".join(separator.join(row) + "\n" for row in zip(*fields, strict=True)).encode())


def _fields(texts: list[str], separator: str) -> list[str]:
    """Return the texts as fields of CSV. A number is no formula, even if it is written -1e-5."""
    if not re.search(r"""[,;\t|"'\n\r=@]|\0\s*[+-]""", "\0" + "\0".join(texts)):
        return texts
    fields = {}
    for text in set(texts):
        if all(map(math.isnan, readings(text.strip()))):
            fields[text] = text_field(text)
        else:
            fields[text] = f'"{text}"' if separator in text else text
    return [fields[text] for text in texts]


def _exact_numbers(texts: list[str]) -> np.ndarray | None:
    """Return the column as numbers, if each would be shown as it was typed. That rules out 007, 1.50 and long IDs."""
    try:
        numbers = np.array([float(text) if text else np.nan for text in texts])
    except ValueError:
        return None
    is_exact = (
        not text or (abs(number) < _LONGEST_WHOLE_NUMBER and number_text(number) == text)
        for text, number in zip(texts, numbers.tolist(), strict=True)
    )
    return numbers if all(is_exact) else None


def _model_columns(matched: MatchedSheet) -> dict[int, Attribute]:
    return {position: matched.data.declared[name] for name, position in matched.positions.items()}


def _write_workbook(sheet: Sheet, matched: MatchedSheet, added: pd.DataFrame, file: IO[bytes]) -> None:
    from wekabridge.data.tables.excel import write_cells

    table, used, columns = _table(sheet), _model_columns(matched), []
    for position, (_, cells) in enumerate(table.items()):
        values = np.fromiter(map(_workbook_value, cells), object, len(cells))
        if sheet.separator is not None:  # CSV does not say which cells are numbers
            numbers = None
            if position not in used:
                numbers = _exact_numbers(_texts(cells))
            elif used[position].kind == "numeric":
                numbers = matched.data.frame[used[position].name].to_numpy()
            if numbers is not None:
                values = np.where(np.isnan(numbers), values, numbers)
        columns.append(pd.Series(values, dtype=object))
    whole = pd.concat([*columns, added], axis=1)
    whole.columns = [*(label_text(name) or None for name in table.columns), *added.columns]
    write_cells(whole, file, formats=sheet.number_formats)


def _workbook_value(cell: Any) -> Any:
    if isinstance(cell, str):
        return cell or None
    if types.is_scalar(cell) and pd.isna(cell):
        return None
    is_number = types.is_float(cell) or (types.is_integer(cell) and abs(cell) < 10**15)
    return cell if is_number or (isinstance(cell, datetime) and not cell.tzinfo) else _text(cell)


def _distinct_names(names: list[str], taken: Iterable[str]) -> list[str]:
    """Return the names, with empty and repeated ones replaced.

    ARFF and Parquet need a name for each column, and no name twice.
    """
    distinct: dict[str, None] = {}
    reserved = {*names, *taken}
    for position, name in enumerate(names):
        if not name or name in distinct:
            name = f"{name or 'column'}_{position + 1}"
            while name in reserved or name in distinct:
                name += "_"
        distinct[name] = None
    return list(distinct)


def _write_typed_parquet(sheet: Sheet, added: pd.DataFrame, file: IO[bytes]) -> None:
    import pyarrow as pa
    from pyarrow import parquet

    def array(cells: pd.Series) -> pa.Array:
        try:
            return pa.array(cells)
        except (pa.ArrowException, TypeError, OverflowError):  # a frame's column may mix numbers and texts
            return pa.array([text or None for text in _texts(cells)], pa.string())

    arrays = [array(cells) for frame in (sheet.cells, added) for _, cells in frame.items()]
    parquet.write_table(pa.table(arrays, names=[*_distinct_names(sheet.names, added), *added]), file)


def _dataset(sheet: Sheet, matched: MatchedSheet, added: pd.DataFrame) -> Dataset:
    """Return the sheet and the added columns as a `Dataset`, for a format that declares each column's type."""
    if sheet.dataset is not None:
        return replace(sheet.dataset, frame=pd.concat([sheet.cells, added], axis=1))
    used, columns, declared = _model_columns(matched), {}, {}
    for position, name in enumerate(_distinct_names(sheet.names, added)):
        if name == WEIGHT_COLUMN:
            continue
        texts = _texts(sheet.column(position), sheet.number_formats.get(position, ""))
        if position in used:
            declared[name] = replace(used[position], name=name)
            columns[name] = matched.data.frame[used[position].name]
            if unknown := matched.unknown_labels.get(used[position].name):
                others = nominal_column([text.strip() if text.strip() in unknown else None for text in texts])
                wider = columns[name].cat.add_categories(list(others.categories))
                columns[name] = wider.where(wider.notna(), np.asarray(others, dtype=object))
        elif (numbers := _exact_numbers(texts)) is not None:
            columns[name] = numbers
        else:
            columns[name] = pd.Series([text or None for text in texts], dtype=object)
    frame = pd.concat([pd.DataFrame(columns), added], axis=1)
    return Dataset(sheet.relation, frame, matched.data.weights, frame.columns[-1], declared)
