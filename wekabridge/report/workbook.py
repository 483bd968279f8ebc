"""Rendering tables as an Excel workbook. Figures are numbers with their printed digits, and users' text stays text."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter

from wekabridge.data.tables.excel import full_disk_as_os_error, sheet_cell
from wekabridge.report.document import Table
from wekabridge.utils.files import FilePath, atomic

_FIGURE = re.compile(r"-?\d+(?:\.(\d+))?")
_BOLD = Font(name="Calibri", size=11, bold=True)


def write_workbook(sheets: Mapping[str, Sequence[Table]], path: FilePath) -> None:
    """Write the tables of each sheet one below the other, under their captions. A sheet without any is left out."""
    with atomic(path) as temporary, full_disk_as_os_error():
        book = Workbook(write_only=True)
        for name, tables in sheets.items():
            if tables:
                _fill(book.create_sheet(name), tables)
        book.save(temporary)


def _fill(sheet: Any, tables: Sequence[Table]) -> None:
    widths: dict[int, int] = {}
    for row in (row for table in tables for row in (table.titles, *table.rows)):
        for column, text in enumerate(row, 1):
            widths[column] = max(widths.get(column, 7), len(text))
    for column, width in widths.items():
        sheet.column_dimensions[get_column_letter(column)].width = min(width, 60) + 2
    for table in tables:
        sheet.append([_text(sheet, table.caption)])
        titles = [_text(sheet, title) for title in table.titles]
        for cell in titles:
            cell.font = _BOLD
        sheet.append(titles)
        for row in table.rows:
            texts, figures = row[: table.text_columns], row[table.text_columns :]
            sheet.append([*(_text(sheet, text) for text in texts), *(_figure(sheet, text) for text in figures)])
        sheet.append([])


def _text(sheet: Any, text: str) -> Any:
    return sheet_cell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))


def _figure(sheet: Any, text: str) -> Any:
    found = _FIGURE.fullmatch(text)
    if found is None:
        return _text(sheet, text) if text else None
    if found[1] is None:
        return int(text)
    cell = sheet_cell(sheet, float(text))
    cell.number_format = "0." + "0" * len(found[1])
    return cell
