"""Excel's old .xls and OpenDocument's .ods, which are read but not written."""

import io
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

import olefile
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.layout import Row
from wekabridge.data.tables.worksheet import Merged, check_span, chosen_sheet, fill_merged, filled_rows, unsaved_formula
from wekabridge.data.xml_tree import scan_xml
from wekabridge.errors import DataError, WekabridgeError
from wekabridge.utils.files import Source, check_unpacked_size, name_of, read_bytes

_FORMULA, _END, _SHEET, _CALCULATED_BY = 0x0006, 0x000A, 0x0085, 0x01C1
"""Kinds of record in an xls file, as [MS-XLS] numbers them."""
_PLACEHOLDERS = (bytes(8), b"\x03\x00\x00\x00\x00\x00\xff\xff")
"""The number 0 and the empty text, which programs write in place of a result."""
_ODS_CELLS = ("table:table-cell", "table:covered-table-cell")


def sheet_rows(path: Source, options: ReadOptions) -> list[Row]:
    content = read_bytes(path)
    if not content.startswith((b"PK", b"\xd0\xcf\x11\xe0")):
        raise DataError("is not a workbook. If it is text, give it the ending .csv. If not, save it again as .xlsx.")
    try:
        return _rows(content, _ods_outlines(content, name_of(path)), options.sheet)
    except (WekabridgeError, KeyboardInterrupt, SystemExit, MemoryError):
        raise
    except BaseException as error:  # a panic in calamine's Rust is no Exception
        raise DataError(f"is not a whole workbook ({error}). Save it again as .xlsx, with no password.") from None


def _ods_outlines(content: bytes, name: str | None) -> dict[str, "_OdsOutline"]:
    """Return the outline of each sheet by name, or nothing for xls.

    A cell may stand for any number of equal ones, so the size is checked here, before calamine reads it.
    """
    if not content.startswith(b"PK"):
        return {}
    archive = zipfile.ZipFile(io.BytesIO(content))
    check_unpacked_size(sum(part.file_size for part in archive.infolist()), name)
    if "content.xml" not in archive.namelist():
        raise DataError("is neither .xls nor .ods. If a newer Excel saved it, give it the ending .xlsx.")
    scan = _OdsScan()
    scan_xml(archive.read("content.xml").decode(), scan.start, scan.end)
    return scan.sheets


def _rows(content: bytes, ods_outlines: dict[str, "_OdsOutline"], choice: str | int | None) -> list[Row]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    states = {sheet.name: sheet.visible for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet}

    def top_rows(title: str) -> list[Any]:
        is_visible = states[title] == SheetVisibleEnum.Visible
        return book.get_sheet_by_name(title, load_merged_cells=False).to_python(nrows=100) if is_visible else []

    title = chosen_sheet(list(states), choice, top_rows)
    sheet, outline = book.get_sheet_by_name(title, load_merged_cells=not ods_outlines), ods_outlines.get(title)
    check_span(sheet.total_height * sheet.total_width)
    if outline and outline.unsaved_formula:
        raise DataError("a formula has no saved result. Open the workbook and save it.", line=outline.unsaved_formula)
    if not ods_outlines:
        _check_xls_formulas(content, book.sheet_names.index(title))
    rows = filled_rows(map(_value, row) for row in sheet.to_python(skip_empty_area=False, preserve_errors=True))
    if outline:
        fill_merged(rows, outline.merged)
    else:
        corners = sheet.merged_cell_ranges
        fill_merged(rows, [(left + 1, top + 1, right + 1, bottom + 1) for (top, left), (bottom, right) in corners])
    return rows


def _value(value: Any) -> Any:
    """Return a cell as the reader of xlsx gives it."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return int(value)
    if isinstance(value, date) and not isinstance(value, datetime):
        return datetime(value.year, value.month, value.day)
    return value.value if isinstance(value, CellError) else value


def _check_xls_formulas(content: bytes, sheet: int) -> None:
    """Raise `DataError` if the sheet at this position has formulas, and all of them have a placeholder.

    A spreadsheet notes its own version in a workbook that it has calculated, and other programs do not.
    """
    with olefile.OleFileIO(content) as container:
        stream = container.openstream("Workbook").read() if container.exists("Workbook") else b""
    records = list(_xls_records(stream, 0))
    starts = [int.from_bytes(data[:4], "little") for kind, data in records if kind == _SHEET]
    if not starts or any(kind == _CALCULATED_BY and any(data[4:]) for kind, data in records):
        return
    formulas = [data for kind, data in _xls_records(stream, starts[sheet]) if kind == _FORMULA]
    if formulas and all(data[6:14] in _PLACEHOLDERS for data in formulas):
        row, column = struct.unpack_from("<HH", formulas[0])
        raise unsaved_formula(row + 1, column + 1)


def _xls_records(stream: bytes, start: int) -> Iterator[tuple[int, bytes]]:
    """Yield the kind and the data of each record of one part: a sheet, or that for the whole workbook."""
    while start + 4 <= len(stream):
        kind, size = struct.unpack_from("<HH", stream, start)
        if kind == _END:
            return
        yield kind, stream[start + 4 : start + 4 + size]
        start += 4 + size


@dataclass
class _OdsOutline:
    """What the XML of an ods sheet shows besides its values: its size, merged cells and unsaved formulas."""

    merged: list[Merged] = field(default_factory=list)
    unsaved_formula: int | None = None
    """The first row with a formula that has no result."""
    rows: int = 0
    columns: int = 0


class _OdsScan:
    """Builds the outline of each sheet from the tags of content.xml."""

    def __init__(self) -> None:
        self.sheets: dict[str, _OdsOutline] = {}
        self.sheet = _OdsOutline()
        self.row = self.column = self.earlier_cells = 0
        self.height = self.width = 1
        self.formula_lacks_result = False

    def start(self, tag: str, attributes: dict[str, str], line: int) -> None:
        def count(name: str) -> int:
            return max(1, int(attributes.get(f"table:number-{name}", 1)))

        if tag == "table:table":
            self.earlier_cells += self.sheet.rows * self.sheet.columns
            self.sheet = self.sheets[attributes.get("table:name", "")] = _OdsOutline()
            self.row = 0
        elif tag == "table:table-row":
            self.column, self.height = 0, count("rows-repeated")
        elif tag in _ODS_CELLS:
            self.width = count("columns-repeated")
            has_value = any(name.startswith("office:") for name in attributes)
            self.formula_lacks_result = "table:formula" in attributes and not has_value
            if has_value:
                self._fill()
            if (right := count("columns-spanned")) * (down := count("rows-spanned")) > 1:
                self.sheet.merged.append((self.column + 1, self.row + 1, self.column + right, self.row + down))
        elif tag == "text:p":
            self.formula_lacks_result = False
            self._fill()

    def end(self, tag: str) -> None:
        if tag == "table:table-row":
            self.row += self.height
        elif tag in _ODS_CELLS:
            self.column += self.width
            if self.formula_lacks_result:
                self.sheet.unsaved_formula = self.sheet.unsaved_formula or self.row + 1

    def _fill(self) -> None:
        self.sheet.rows, self.sheet.columns = self.row + self.height, max(self.sheet.columns, self.column + self.width)
        check_span(self.earlier_cells + self.sheet.rows * self.sheet.columns)
