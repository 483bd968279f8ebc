"""Excel workbooks. What we write keeps its ARFF header on a hidden sheet."""

import errno
import io
import math
import os
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import datetime
from typing import IO, Any

import numpy as np
import pandas as pd
from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.worksheet.cell_range import CellRange

from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import relation_of
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.column import TableColumn
from wekabridge.data.tables.grid import grid_dataset
from wekabridge.data.tables.kinds import typed_columns
from wekabridge.data.tables.layout import Row
from wekabridge.data.tables.stored import StoredHeader, header_json, table_of, weighted
from wekabridge.data.tables.workbook import MAX_CELLS, MAX_ROWS, chosen_sheet, fill_merged, filled_rows, unsaved_formula
from wekabridge.errors import DataError, WekabridgeError
from wekabridge.utils.files import Source, check_unpacked_size, name_of, read_bytes
from wekabridge.utils.text import quoted

_HEADER_SHEET, _DATA_SHEET = "wekabridge header", "data"
_EXCEL_COLUMNS, _EXCEL_CHARACTERS = 16_384, 32_767
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_CALCULATE_ON_LOAD = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
_MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


def read(path: Source, options: ReadOptions) -> Dataset:
    rows, stored, _ = workbook_rows(path, options)
    if stored is None:
        return grid_dataset(rows, relation_of(path), options)
    return _with_header(rows, StoredHeader.parse(stored), options)


def workbook_rows(path: Source, options: ReadOptions) -> tuple[list[Row], str | None, Any]:
    """The rows of the chosen sheet, the ARFF header that is stored with it if there is one, and the sheet."""
    content = read_bytes(path)
    try:
        check_unpacked_size(
            sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()), name_of(path)
        )
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheet = _chosen_sheet(book, options.sheet)
            rows = _rows(sheet)
            xml = _xml_of(sheet)
            if _FORMULA.search(xml):
                formulas = load_workbook(io.BytesIO(content), read_only=True)[sheet.title]
                _check_formulas(formulas, sheet, _is_never_calculated(content))
            fill_merged(rows, [CellRange(found.decode()).bounds for found in _MERGED_RANGE.findall(xml)])
            is_ours = sheet.title == _DATA_SHEET and _HEADER_SHEET in book
            stored = "".join(cells[0][1:-1] for _, cells in _rows(book[_HEADER_SHEET])) if is_ours else None
    except WekabridgeError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise DataError(f"is not a whole xlsx workbook ({error}). Save it again as .xlsx, with no password.") from None
    return rows, stored, sheet


def number_formats(sheet: Any, line: int) -> dict[int, str]:
    """How each column shows its numbers and dates, going by the first that it has from this line on."""
    formats: dict[int, str] = {}
    for row in sheet.iter_rows(line, line + 100):
        for position, cell in enumerate(row):
            if cell.value is not None and not isinstance(cell.value, str):
                formats.setdefault(position, cell.number_format)
    return {position: shape for position, shape in formats.items() if shape != "General"}


def formats_in(sheet: Any, position: int) -> dict[int, str]:
    """How each cell of one column shows its number, by line."""
    column = sheet.iter_rows(min_col=position + 1, max_col=position + 1)
    return {cell.row: cell.number_format for (cell,) in column if cell.value is not None}


def _chosen_sheet(book: Workbook, choice: str | int | None) -> Any:
    def top_rows(title: str) -> Any:
        return book[title].iter_rows(1, 100, values_only=True) if book[title].sheet_state == "visible" else []

    return book[chosen_sheet([s.title for s in book.worksheets if s.title != _HEADER_SHEET], choice, top_rows)]


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    return filled_rows(sheet.iter_rows(values_only=True))


def _xml_of(sheet: Any) -> bytes:
    """openpyxl lists merged cells only for a workbook that it holds whole, which takes many times the memory."""
    with sheet._get_source() as xml:
        return xml.read()


def _is_never_calculated(content: bytes) -> bool:
    """A program that is not a spreadsheet asks the next one to calculate. A spreadsheet drops that wish as it saves."""
    archive = zipfile.ZipFile(io.BytesIO(content))
    return any(_CALCULATE_ON_LOAD.search(archive.read(n)) for n in archive.namelist() if n.endswith("workbook.xml"))


def _check_formulas(formulas: Any, results: Any, is_never_calculated: bool) -> None:
    """Such a program saves a formula with no result, or with 0 in its place."""
    formulas.reset_dimensions()
    for row, computed in zip(formulas.iter_rows(), results.iter_rows(), strict=True):
        for cell, result in zip(row, computed, strict=True):
            is_lacking = result.value is None and result.data_type != "str"
            if cell.data_type == "f" and (is_lacking or (is_never_calculated and result.value == 0)):
                raise unsaved_formula(cell.row, cell.column)


def _with_header(rows: list[Row], stored: StoredHeader, options: ReadOptions) -> Dataset:
    """Under its own header, a label is taken exactly as it stands."""
    names = rows[0][1] if rows else []
    if len(set(names)) < len(names) or not stored.attributes.keys() & names or "" in names:
        data = grid_dataset(rows, stored.relation, options)
        return stored.applied(replace(data, frame=pd.DataFrame({n: stored.restore(c) for n, c in data.frame.items()})))
    cells = np.array([row for _, row in rows[1:]], dtype=object).reshape(-1, len(names))
    lines, columns = [line for line, _ in rows[1:]], {}
    for position, name in enumerate(map(str, names)):
        column = cells[:, position]
        if name in stored.attributes and stored.attributes[name].kind not in ("numeric", "date"):
            column = np.where(column == "", np.array(None), column)
        else:
            column = typed_columns([TableColumn(name, column, lines)], ReadOptions(decimal=options.decimal))[0][name]
        columns[name] = stored.restore(pd.Series(column, name=name))
    return stored.applied(weighted(pd.DataFrame(columns), stored.relation))


def write(data: Dataset, file: IO[bytes]) -> None:
    write_cells(table_of(data), file, header=header_json(data))


def write_cells(
    table: pd.DataFrame, file: IO[bytes], *, header: str | None = None, formats: dict[int, str] | None = None
) -> None:
    """`header` goes on a hidden sheet. `formats` says how the columns at some positions show their numbers."""
    if len(table) >= MAX_ROWS or table.shape[1] > _EXCEL_COLUMNS or table.size > MAX_CELLS:
        raise DataError(f"{len(table):,} rows by {table.shape[1]:,} columns do not fit a sheet. Write Parquet or CSV.")
    rows = [list(table.columns), *table.astype(object).to_numpy().tolist()]
    for text in (cell for row in rows for cell in row if isinstance(cell, str)):
        if len(text) > _EXCEL_CHARACTERS or ILLEGAL_CHARACTERS_RE.search(text):
            raise DataError(f"a cell cannot hold the text {quoted(text)}. Write Parquet or ARFF instead.")
    with full_disk_as_os_error():
        _write_book(rows, file, header, formats or {})


@contextmanager
def full_disk_as_os_error() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        # Where lxml is installed, openpyxl writes through it, and a full disk comes as its own error: IO_ENOSPC.
        if str(error).startswith("IO_E") and (code := getattr(errno, str(error)[3:], None)):
            raise OSError(code, os.strerror(code)) from None
        raise


def _write_book(rows: list[list[Any]], file: IO[bytes], header: str | None, formats: dict[int, str]) -> None:
    book = Workbook(write_only=True)
    sheet = book.create_sheet(_DATA_SHEET)
    for row in rows:
        cells = [sheet_cell(sheet, value) for value in row]
        for position, shape in formats.items():
            if cells[position] is not None:
                cells[position].number_format = shape
        sheet.append(cells)
    if header is not None:
        hidden, step = book.create_sheet(_HEADER_SHEET), _EXCEL_CHARACTERS - 2
        for start in range(0, len(header), step):
            hidden.append([sheet_cell(hidden, f"|{header[start : start + step]}|")])
        hidden.sheet_state = "hidden"
    book.save(file)


def sheet_cell(sheet: Any, value: Any) -> Any:
    if pd.isna(value):
        return None
    if isinstance(value, datetime):
        return WriteOnlyCell(sheet, pd.Timestamp(value).to_pydatetime(warn=False))
    # Left to itself, openpyxl makes `=A1` a formula and rounds a number to 16 digits.
    cell = WriteOnlyCell(sheet, value if isinstance(value, str) else repr(float(value)))
    cell.data_type = "s" if isinstance(value, str) or math.isinf(value) else "n"
    return cell
