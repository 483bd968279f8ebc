"""`Sheet`: the cells of a table as its file has them, with no guess at what a column holds."""

import codecs
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from wekabridge.data.arff.tokens import ARFF_START
from wekabridge.data.columns import label_text
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import CSV, PARQUET, TSV, WORKBOOKS, format_of, relation_of
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.delimited import text_rows
from wekabridge.data.tables.layout import Row, find_table, folded_name
from wekabridge.data.tables.workbook import read_worksheet
from wekabridge.data.tables.worksheet import Worksheet
from wekabridge.errors import DataError
from wekabridge.utils.files import Source, read_bytes, read_text, source_of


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
    worksheet: Worksheet | None = None
    """The workbook's sheet, which knows how each single cell shows its number."""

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
    if kind in WORKBOOKS:
        return _of_workbook(file, expected, options)
    if options.sheet is not None:
        raise DataError("has no sheets. Leave out `sheet`.")
    if kind in (CSV, TSV) and not ARFF_START.match(text := read_text(file, options.encoding)):
        return _of_text(file, text, expected)
    if kind is PARQUET:
        from wekabridge.data.tables.parquet import foreign_frame

        if (frame := foreign_frame(file)) is not None:
            return Sheet(relation_of(file), frame)
    return _of_dataset(kind.read(file, options))


def _of_dataset(data: Dataset) -> Sheet:
    return Sheet(data.relation, data.frame.reset_index(drop=True), dataset=data)


def _of_workbook(file: Source, expected: Collection[str], options: ReadOptions) -> Sheet:
    worksheet = read_worksheet(file, options)
    sheet = _of_rows(worksheet.rows, expected, relation_of(file))
    formats = worksheet.column_formats(sheet.lines[0]) if sheet.lines else {}
    return replace(sheet, number_formats=formats, worksheet=worksheet)


def _of_text(file: Source, text: str, expected: Collection[str]) -> Sheet:
    rows, separator = text_rows(text)
    content = read_bytes(file)
    is_plain = not content.startswith(codecs.BOM_UTF8) and "\ufffd" not in content.decode(errors="replace")
    return replace(_of_rows(rows, expected, relation_of(file)), separator=separator, is_plain_utf8=is_plain)


def _of_rows(rows: list[Row], expected: Collection[str], relation: str) -> Sheet:
    table = find_table(rows, expected=expected)
    if set(map(folded_name, expected)).isdisjoint(map(folded_name, table.header)):
        # A file that lacks the names is refused for that, which says more than the length of some row.
        table = replace(table, body=[])
    cells = pd.DataFrame(table.cells(), columns=pd.Index(table.header, dtype=object), dtype=object, copy=False)
    return Sheet(relation, cells, table.lines)
