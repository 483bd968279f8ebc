"""`Worksheet`, and the steps that all kinds of workbook share: choosing a sheet, and filling its merged cells."""

import logging
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from wekabridge.data.tables.layout import Row
from wekabridge.errors import DataError
from wekabridge.utils.text import join_names, quoted

MAX_CELLS = 50_000_000
MAX_ROWS = 1_048_576

Merged = tuple[int, int, int, int]
"""The first column, first row, last column and last row of a merged cell, counted from 1."""

_log = logging.getLogger("wekabridge")


@dataclass(frozen=True, eq=False)
class Worksheet:
    """One sheet of a workbook. Only xlsx has a stored header and number formats."""

    rows: list[Row]
    stored_header: str | None = None
    """The ARFF header that `write_data` keeps on a hidden sheet, as JSON."""
    openpyxl_sheet: Any = None
    """Where the number formats are looked up, when they are asked for."""

    def column_formats(self, line: int) -> dict[int, str]:
        """Return each column's number format, by position. It is that of its first number or date from this line on."""
        if self.openpyxl_sheet is None:
            return {}
        formats: dict[int, str] = {}
        for row in self.openpyxl_sheet.iter_rows(line, line + 100):
            for position, cell in enumerate(row):
                if cell.value is not None and not isinstance(cell.value, str):
                    formats.setdefault(position, cell.number_format)
        return {position: code for position, code in formats.items() if code != "General"}

    def cell_formats(self, position: int) -> dict[int, str]:
        """Return the number format of each cell in one column, by line."""
        if self.openpyxl_sheet is None:
            return {}
        column = self.openpyxl_sheet.iter_rows(min_col=position + 1, max_col=position + 1)
        return {cell.row: cell.number_format for (cell,) in column if cell.value is not None}


def chosen_sheet(
    titles: list[str], choice: str | int | None, top_rows: Callable[[str], Iterable[Sequence[Any]]]
) -> str:
    """Return the title of the sheet that `choice` names, or else of the first that holds a table.

    `top_rows` gives the first rows of a sheet, or none if it is hidden.
    """
    if choice is None:
        tops = {title: [set(row) - {None, ""} for row in top_rows(title)] for title in titles}
        filled = [title for title in titles if any(map(any, tops[title]))]
        tables = [title for title in filled if any(len(row) > 1 for row in tops[title])]
        first = (tables or filled or titles)[0]
        if len(filled) > 1:
            _log.info("Reading the sheet %s. Pick another with `sheet`.", quoted(first))
        return first
    named = {str(number): title for number, title in enumerate(titles, 1)} | {t.casefold(): t for t in titles}
    if str(choice).casefold() not in named:
        raise DataError(f"there is no sheet {quoted(choice)}. Use one of {join_names(titles)}.")
    return named[str(choice).casefold()]


def check_span(cells: int, line: int = 1) -> None:
    if cells > MAX_CELLS or line > MAX_ROWS:
        raise DataError(f"the sheet spans more than the limit of {MAX_CELLS:,} cells. Save it as CSV.")


def filled_rows(lines: Iterable[Iterable[Any]]) -> list[Row]:
    """Return the rows that are not empty, all padded to one width."""
    rows, width = [], 0
    for line, values in enumerate(lines, 1):
        cells = [_value(value) for value in values]
        while cells and cells[-1] == "":
            cells.pop()
        if cells:
            rows.append((line, cells))
            width = max(width, len(cells))
        check_span(len(rows) * width, line)
    return [(line, cells + [""] * (width - len(cells))) for line, cells in rows]


def _value(value: Any) -> Any:
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    return value if isinstance(value, str | int | float | datetime) else str(value)


def fill_merged(rows: list[Row], ranges: Iterable[Merged]) -> None:
    """Give each cell of a merged range its value. A title or a note, which is alone in its row, stays one cell."""
    lines = [line for line, _ in rows]
    for left, first, right, last in ranges:
        top, end = bisect_left(lines, first), bisect_left(lines, last + 1)
        columns = slice(left - 1, right)
        if top == end or lines[top] != first or not (covered := rows[top][1][columns]):
            continue
        for _, cells in rows[top:end]:
            if any(cell != "" for cell in cells[: columns.start] + cells[columns.stop :]):
                cells[columns] = covered[:1] * len(covered)


def unsaved_formula(line: int, column: int) -> DataError:
    """Return the error for a cell whose line and column are counted from 1."""
    from openpyxl.utils import get_column_letter

    cell = f"{get_column_letter(column)}{line}"
    return DataError(f"the formula in {cell} has no saved result. Open the workbook and save it.", line=line)
