"""Reading a workbook of any kind. openpyxl parses xlsx, since calamine, which parses xls and ods, has no formats."""

from dataclasses import replace

import numpy as np
import pandas as pd

from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import XLSX, format_of, relation_of
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.tables.column import TableColumn
from wekabridge.data.tables.grid import grid_dataset
from wekabridge.data.tables.kinds import typed_columns
from wekabridge.data.tables.layout import Row
from wekabridge.data.tables.stored import StoredHeader, weighted
from wekabridge.data.tables.worksheet import Worksheet
from wekabridge.utils.files import Source


def read_worksheet(path: Source, options: ReadOptions) -> Worksheet:
    """Return the sheet that `options` names, or else the first that holds a table."""
    if format_of(path) is XLSX:
        from wekabridge.data.tables.excel import workbook_rows

        return Worksheet(*workbook_rows(path, options))
    from wekabridge.data.tables.other_workbooks import sheet_rows

    return Worksheet(sheet_rows(path, options))


def read(path: Source, options: ReadOptions) -> Dataset:
    sheet = read_worksheet(path, options)
    if sheet.stored_header is None:
        return grid_dataset(sheet.rows, relation_of(path), options)
    stored = StoredHeader.parse(sheet.stored_header)
    if _starts_with_stored_names(sheet.rows, stored):
        return stored.applied(_as_declared(sheet.rows, stored, options))
    data = grid_dataset(sheet.rows, stored.relation, options)
    frame = pd.DataFrame({name: stored.restore(column) for name, column in data.frame.items()})
    return stored.applied(replace(data, frame=frame))


def _starts_with_stored_names(rows: list[Row], stored: StoredHeader) -> bool:
    """Return whether the first row still names the columns. Somebody may have put a title above it."""
    names = rows[0][1] if rows else []
    return len(set(names)) == len(names) and "" not in names and bool(stored.attributes.keys() & names)


def _as_declared(rows: list[Row], stored: StoredHeader, options: ReadOptions) -> Dataset:
    """Type the columns by the stored header, under which a label is taken exactly as it stands."""
    (_, names), *body = rows
    cells = np.array([row for _, row in body], dtype=object).reshape(-1, len(names))
    lines, columns = [line for line, _ in body], {}
    for position, name in enumerate(map(str, names)):
        column = cells[:, position]
        if name in stored.attributes and stored.attributes[name].kind not in ("numeric", "date"):
            column = np.where(column == "", np.array(None), column)
        else:
            typed, _ = typed_columns([TableColumn(name, column, lines)], ReadOptions(decimal=options.decimal))
            column = typed[name]
        columns[name] = stored.restore(pd.Series(column, name=name))
    return weighted(pd.DataFrame(columns), stored.relation)
