"""Excel's old .xls and OpenDocument's .ods, which are read but not written."""

import io
import zipfile
from datetime import date, datetime
from typing import Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import relation_of
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.grid import grid_dataset
from wekabridge.data.tables.layout import Row
from wekabridge.data.tables.open_document import Outline, outlines
from wekabridge.data.tables.workbook import check_span, chosen_sheet, fill_merged, filled_rows
from wekabridge.data.tables.xls_formulas import check_formulas
from wekabridge.errors import DataError, WekabridgeError
from wekabridge.utils.files import Source, check_unpacked_size, name_of, read_bytes


def read(path: Source, options: ReadOptions) -> Dataset:
    return grid_dataset(sheet_rows(path, options), relation_of(path), options)


def sheet_rows(path: Source, options: ReadOptions) -> list[Row]:
    content = read_bytes(path)
    if not content.startswith((b"PK", b"\xd0\xcf\x11\xe0")):
        raise DataError("is not a workbook. If it is text, give it the ending .csv. If not, save it again as .xlsx.")
    try:
        return _rows(content, _outlines(content, name_of(path)), options.sheet)
    except (WekabridgeError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in calamine's Rust is no Exception
        raise DataError(f"is not a whole workbook ({error}). Save it again as .xlsx, with no password.") from None


def _outlines(content: bytes, name: str | None) -> dict[str, Outline]:
    if not content.startswith(b"PK"):
        return {}
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_unpacked_size(sum(part.file_size for part in archive.infolist()), name)
    if "content.xml" not in archive.namelist():
        raise DataError("is neither .xls nor .ods. If a newer Excel saved it, give it the ending .xlsx.")
    return outlines(archive.read("content.xml").decode())


def _rows(content: bytes, outline_of: dict[str, Outline], choice: str | int | None) -> list[Row]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    states = {sheet.name: sheet.visible for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}

    def top_rows(title: str) -> list[Any]:
        is_visible = states[title] == SheetVisibleEnum.Visible
        return book.get_sheet_by_name(title, load_merged_cells=False).to_python(nrows=100) if is_visible else []

    title = chosen_sheet(list(states), choice, top_rows)
    sheet, outline = book.get_sheet_by_name(title, load_merged_cells=not outline_of), outline_of.get(title)
    check_span(sheet.total_height * sheet.total_width)
    if outline and outline.unsaved_formula:
        raise DataError("a formula has no saved result. Open the workbook and save it.", line=outline.unsaved_formula)
    if not outline_of:
        check_formulas(content, book.sheet_names.index(title))
    rows = filled_rows(map(_value, row) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True))
    if outline:
        fill_merged(rows, outline.merged)
    else:
        corners = sheet.merged_cell_ranges
        fill_merged(rows, [(left + 1, top + 1, right + 1, bottom + 1) for (top, left), (bottom, right) in corners])
    return rows


def _value(value: Any) -> Any:
    """A cell as the reader of xlsx gives it."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    if isinstance(value, date) and not isinstance(value, datetime):
        return datetime(value.year, value.month, value.day)
    return value.value if isinstance(value, CellError) else value
