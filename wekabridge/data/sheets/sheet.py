"""`Sheet`: the cells of a table as its file has them, with no guess at what a column holds."""

import codecs
import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import pandas as pd

from wekabridge.data.arff.header import check_attribute_count
from wekabridge.data.arff.tokens import ARFF_START
from wekabridge.data.columns import label_text
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import CSV, PARQUET, TSV, WORKBOOKS, XLSX, format_of, relation_of
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.delimited import text_rows
from wekabridge.data.tables.grid import rectangle, rows_below
from wekabridge.data.tables.layout import Row, is_filled
from wekabridge.errors import DataError
from wekabridge.utils.files import Source, read_bytes, read_text, source_of

_SEARCHED_ROWS = 100


@dataclass(frozen=True, eq=False)
class Sheet:
    relation: str
    cells: pd.DataFrame
    """Its names may be empty or repeated."""
    lines: Sequence[int] | None = None
    """Each row's line, if the cells were typed into CSV or a workbook. Otherwise each column has its own type."""
    dataset: Dataset | None = None
    """The same rows with their header and weights, if the file is ARFF or keeps an ARFF header."""
    separator: str | None = None
    is_plain_utf8: bool = True
    """If not, a spreadsheet probably saved it, and needs a byte order mark to read UTF-8."""
    number_formats: dict[int, str] = field(default_factory=dict)
    """How a workbook shows the columns at these positions."""
    formats_in: Callable[[int], dict[int, str]] | None = None
    """For an xlsx workbook: from a column's position to how the cell on each line shows its number."""

    def __len__(self) -> int:
        return len(self.cells)

    @property
    def names(self) -> list[str]:
        return [label_text(name) for name in self.cells.columns]

    def column(self, position: int) -> pd.Series:
        return self.cells.iloc[:, position]


def read_sheet(source: Any, expected: Collection[str], options: ReadOptions) -> Sheet:
    """Read a file, or take a frame or a `Dataset`. The header is the row that has most of the `expected` names."""
    if isinstance(source, pd.DataFrame):
        return Sheet("data", source.reset_index(drop=not any(source.index.names), allow_duplicates=True))
    if isinstance(source, Dataset):
        return _of_dataset(source)
    file = source_of(source)
    kind = format_of(file)
    if kind is XLSX:
        return _of_workbook(file, expected, options)
    if kind in WORKBOOKS:
        from wekabridge.data.tables.other_workbooks import sheet_rows

        return _of_rows(sheet_rows(file, options), expected, relation_of(file))
    if options.sheet is not None:
        raise DataError("has no sheets. Leave out `sheet`.")
    if kind in (CSV, TSV) and not ARFF_START.match(text := read_text(file, options.encoding)):
        rows, separator = text_rows(text)
        content = read_bytes(file)
        is_plain = not content.startswith(codecs.BOM_UTF8) and "\ufffd" not in content.decode(errors="replace")
        return replace(_of_rows(rows, expected, relation_of(file)), separator=separator, is_plain_utf8=is_plain)
    if kind is PARQUET:
        from wekabridge.data.tables.parquet import foreign_frame

        if (frame := foreign_frame(file)) is not None:
            return Sheet(relation_of(file), frame)
    return _of_dataset(kind.read(file, options))


def _of_dataset(data: Dataset) -> Sheet:
    return Sheet(data.relation, data.frame.reset_index(drop=True), dataset=data)


def _of_workbook(file: Source, expected: Collection[str], options: ReadOptions) -> Sheet:
    from wekabridge.data.tables.excel import formats_in, number_formats, workbook_rows

    rows, _, page = workbook_rows(file, options)
    sheet = replace(_of_rows(rows, expected, relation_of(file)), formats_in=partial(formats_in, page))
    return replace(sheet, number_formats=number_formats(page, sheet.lines[0])) if sheet.lines else sheet


def _of_rows(rows: list[Row], expected: Collection[str], relation: str) -> Sheet:
    rows = [row for row in rows if any(map(is_filled, row[1]))]
    if not rows:
        raise DataError("there is no table in it. Give it a header row and rows of values.")
    wanted = set(map(folded_name, expected))
    found = [len(wanted & set(map(folded_name, cells))) for _, cells in rows[:_SEARCHED_ROWS]]
    start = found.index(max(found))
    header, body = rows[start][1], rows_below(rows, start)
    check_attribute_count(len(header))
    # A file that lacks the names is refused for that, which says more than the length of some row.
    body = body if max(found) else []
    cells = pd.DataFrame(rectangle(header, body), columns=pd.Index(header, dtype=object), dtype=object, copy=False)
    return Sheet(relation, cells, [line for line, _ in body])


def shown_number(value: float, number_format: str) -> str | None:
    """A number as a workbook shows it. None unless the format is the general one, or one such as 000 or 0.00."""
    if number_format == "General":
        return label_text(value)
    if not re.fullmatch(r"0+(\.0+)?", number_format):
        return None
    return f"{value:0{len(number_format) + (value < 0)}.{len(number_format.partition('.')[2])}f}"


def folded_name(name: Any) -> str:
    """What is left of a column's name if letter case and outer spaces do not count."""
    return label_text(name).strip().casefold()
