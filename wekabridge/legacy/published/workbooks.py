"""The sheets of a workbook, with each number as the sheet shows it."""

import io
import re
from typing import Any

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.workbook import read_worksheet
from wekabridge.legacy.published.printed import PrintedTable, check_cells, printed_table
from wekabridge.utils.files import FilePath, read_bytes
from wekabridge.utils.rounding import fixed

_FIXED = re.compile(r"[#,]*0(?:\.(0+))?\s?(%?)")


def workbook_tables(path: FilePath) -> list[PrintedTable]:
    first = _table(path, None)  # it names the fault of a broken file
    sheets = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path))).sheets_metadata
    names = [s.name for s in sheets if s.typ == SheetTypeEnum.WorkSheet and s.visible == SheetVisibleEnum.Visible]
    return [_table(path, name) for name in names] if len(names) > 1 else [first]


def _table(path: FilePath, name: str | None) -> PrintedTable:
    sheet, formats = read_worksheet(path, ReadOptions(sheet=name)), {}
    if sheet.openpyxl_sheet is not None:
        check_cells(sum(len(cells) for _, cells in sheet.rows))
        formats = {
            (cell.row, cell.column): cell.number_format
            for row in sheet.openpyxl_sheet.iter_rows()
            for cell in row
            if isinstance(cell.value, int | float)
        }
    texts = [
        (line, [_shown(cell, formats.get((line, column), "")) for column, cell in enumerate(cells, 1)])
        for line, cells in sheet.rows
    ]
    return printed_table(texts, name or "")


def _shown(value: Any, number_format: str) -> str:
    if not isinstance(value, int | float):
        return str(value)
    if shape := _FIXED.match(number_format):
        return fixed(value * (100 if shape[2] else 1), len(shape[1] or "")) + shape[2]
    return f"{value:.10g}"
