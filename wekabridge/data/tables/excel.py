"""Excel workbooks. What we write keeps its ARFF header on a hidden sheet."""

import errno
import io
import math
import os
import posixpath
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any
from xml.etree import ElementTree

import pandas as pd
from openpyxl import Workbook, load_workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.worksheet.cell_range import CellRange

from wekabridge.data.dataset import Dataset
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.layout import Row
from wekabridge.data.tables.stored import header_json, table_of
from wekabridge.data.tables.worksheet import (
    MAX_CELLS,
    MAX_ROWS,
    chosen_sheet,
    fill_merged,
    filled_rows,
    unsaved_formula,
)
from wekabridge.errors import DataError, WekabridgeError
from wekabridge.utils.files import Source, check_unpacked_size, name_of, read_bytes
from wekabridge.utils.text import quoted

_HEADER_SHEET, _DATA_SHEET = "wekabridge header", "data"
_EXCEL_COLUMNS, _EXCEL_CHARACTERS = 16_384, 32_767
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_CALCULATE_ON_LOAD = re.compile(rb"""fullCalcOnLoad=["'](?:1|true)""")
"""A program that is not a spreadsheet asks the next one to calculate. A spreadsheet drops that wish as it saves."""
_MERGED_RANGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]+\d+:[A-Z]+\d+)""")


def workbook_rows(path: Source, options: ReadOptions) -> tuple[list[Row], str | None, Any]:
    """Return the rows of the chosen sheet, the ARFF header that is stored with it if any, and openpyxl's sheet."""
    content = read_bytes(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        check_unpacked_size(sum(part.file_size for part in archive.infolist()), name_of(path))
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which hold no data
            book = load_workbook(io.BytesIO(content), read_only=True, data_only=True)
            sheet = _chosen_sheet(book, options.sheet)
            rows = _rows(sheet)
            book_xml, sheet_xml = _xml_of(archive, sheet.title)
            if _FORMULA.search(sheet_xml):
                formulas = load_workbook(io.BytesIO(content), read_only=True)[sheet.title]
                _check_formulas(formulas, sheet, is_never_calculated=bool(_CALCULATE_ON_LOAD.search(book_xml)))
            fill_merged(rows, [CellRange(found.decode()).bounds for found in _MERGED_RANGE.findall(sheet_xml)])
            return rows, _stored_header(book, sheet.title), sheet
    except WekabridgeError:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML parsers raise
        raise DataError(f"is not a whole xlsx workbook ({error}). Save it again as .xlsx, with no password.") from None


def _chosen_sheet(book: Workbook, choice: str | int | None) -> Any:
    def top_rows(title: str) -> Any:
        return book[title].iter_rows(1, 100, values_only=True) if book[title].sheet_state == "visible" else []

    return book[chosen_sheet([s.title for s in book.worksheets if s.title != _HEADER_SHEET], choice, top_rows)]


def _rows(sheet: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs state a wrong size
    return filled_rows(sheet.iter_rows(values_only=True))


def _stored_header(book: Workbook, title: str) -> str | None:
    if title != _DATA_SHEET or _HEADER_SHEET not in book:
        return None
    return "".join(cells[0][1:-1] for _, cells in _rows(book[_HEADER_SHEET]))  # each piece stands between two bars


def _xml_of(archive: zipfile.ZipFile, title: str) -> tuple[bytes, bytes]:
    """Return the XML of the workbook and that of one sheet.

    openpyxl lists merged cells only for a workbook that it holds whole, which takes many times the memory.
    """
    book_part = _linked_part(archive, "", lambda link: link["Type"].endswith("/officeDocument"))
    book_xml = archive.read(book_part)
    sheets = {sheet.get("name"): sheet for sheet in ElementTree.fromstring(book_xml).iterfind("{*}sheets/{*}sheet")}
    (link_id,) = (value for name, value in sheets[title].items() if name.endswith("}id"))
    return book_xml, archive.read(_linked_part(archive, book_part, lambda link: link["Id"] == link_id))


def _linked_part(archive: zipfile.ZipFile, source: str, is_wanted: Callable[[dict[str, str]], bool]) -> str:
    """Return the name of the part that a relationship of `source` points to. The archive itself is the source ""."""
    folder, name = posixpath.split(source)
    links = ElementTree.fromstring(archive.read(posixpath.join(folder, "_rels", f"{name}.rels")))
    targets = [link.attrib["Target"] for link in links if is_wanted(link.attrib)]
    return posixpath.normpath(posixpath.join(folder, targets[0])).lstrip("/")


def _check_formulas(formulas: Any, results: Any, *, is_never_calculated: bool) -> None:
    """Refuse a formula with no result, or with the 0 that a program which calculates nothing saves in its place."""
    formulas.reset_dimensions()
    for row, computed in zip(formulas.iter_rows(), results.iter_rows(), strict=True):
        for cell, result in zip(row, computed, strict=True):
            is_lacking = result.value is None and result.data_type != "str"
            if cell.data_type == "f" and (is_lacking or (is_never_calculated and result.value == 0)):
                raise unsaved_formula(cell.row, cell.column)


def write(data: Dataset, file: IO[bytes]) -> None:
    write_cells(table_of(data), file, header=header_json(data))


def write_cells(
    table: pd.DataFrame, file: IO[bytes], *, header: str | None = None, formats: dict[int, str] | None = None
) -> None:
    """Write a table as a workbook.

    `header` goes on a hidden sheet. `formats` says how the columns at some positions show their numbers.
    """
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
    """Raise `OSError` for a full disk, whichever XML library openpyxl writes with."""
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
        for position, number_format in formats.items():
            if cells[position] is not None:
                cells[position].number_format = number_format
        sheet.append(cells)
    if header is not None:
        hidden, step = book.create_sheet(_HEADER_SHEET), _EXCEL_CHARACTERS - 2
        for start in range(0, len(header), step):
            hidden.append([sheet_cell(hidden, f"|{header[start : start + step]}|")])
        hidden.sheet_state = "hidden"
    book.save(file)


def sheet_cell(sheet: Any, value: Any) -> Any:
    """Return a cell for a write-only sheet that holds exactly this value, or None if it is missing."""
    if pd.isna(value):
        return None
    if isinstance(value, datetime):
        return WriteOnlyCell(sheet, pd.Timestamp(value).to_pydatetime(warn=False))
    # Left to itself, openpyxl makes `=A1` a formula and rounds a number to 16 digits.
    cell = WriteOnlyCell(sheet, value if isinstance(value, str) else repr(float(value)))
    cell.data_type = "s" if isinstance(value, str) or math.isinf(value) else "n"
    return cell
