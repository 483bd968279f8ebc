"""Putting the rows of a `Sheet` under a model's header. Columns are matched by name, and labels by text."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
from pandas.api import types

from wekabridge.data.arff.cells import parse_number
from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.columns import decode_column, label_text, typed_column
from wekabridge.data.dataset import Dataset
from wekabridge.data.header import DEFAULT_DATE_PATTERN, Attribute, Header
from wekabridge.data.read_options import Notes, ReadOptions, Training
from wekabridge.data.sheets.sheet import Sheet
from wekabridge.data.tables.column import TableColumn
from wekabridge.data.tables.kinds import folded_label, typed_columns
from wekabridge.data.tables.layout import folded_name
from wekabridge.data.tables.stored import WEIGHT_COLUMN, StoredHeader, weighted
from wekabridge.data.tables.summaries import check_no_summaries
from wekabridge.data.time_zones import moments_of
from wekabridge.errors import DataError
from wekabridge.utils.text import join_names, quoted, suggestion


@dataclass(frozen=True, eq=False)
class MatchedSheet:
    data: Dataset
    """The model's attributes, in its order. The class is missing where the sheet does not give it."""
    positions: dict[str, int]
    """Where the sheet has each attribute."""
    unknown_labels: dict[str, dict[str, int]]
    """By attribute, the labels that the model does not know, each with its number of rows. They became missing."""
    decimal: str
    """The decimal mark of the sheet's numbers."""


def match_sheet(sheet: Sheet, header: Header, options: ReadOptions) -> MatchedSheet:
    """Return the sheet's rows under a model's header. Raise `DataError` for a lacking column or an unfit cell."""
    positions, decimal = _positions(sheet.names, header), options.decimal
    attributes = {attribute.name: attribute for attribute in header.attributes}
    given = {name: sheet.column(position) for name, position in positions.items()}
    if WEIGHT_COLUMN in sheet.names:
        given[WEIGHT_COLUMN] = sheet.column(sheet.names.index(WEIGHT_COLUMN))
    lines = sheet.lines or range(1, len(sheet) + 1)
    typed_in = {name: TableColumn(name, _objects(given[name]), lines) for name in positions} if sheet.lines else {}
    if typed_in and not options.like_weka:
        _check_no_summaries(sheet, positions, typed_in, header.target.name)
    as_trained = ReadOptions(decimal=decimal, training=Training(attributes, header.target.name, Notes()))
    numeric = {name: cells for name, cells in given.items() if attributes.get(name, Attribute(name)).kind == "numeric"}
    columns, notes = _numbers(numeric, typed_in, lines, as_trained, sheet.separator)
    unknown = {}
    for name, attribute in attributes.items():
        if name not in given:
            columns[name] = decode_column(attribute, np.full(len(sheet), np.nan), [])
        elif attribute.kind == "nominal":
            cells = _numbers_as_labels(sheet, positions[name], attribute)
            columns[name], unknown[name] = _labels(cells, attribute, lines, as_trained)
        elif attribute.kind == "date":
            columns[name] = _dates(given[name], attribute, lines)
        elif attribute.kind != "numeric":
            columns[name] = _texts_or_bags(given[name], attribute, is_typed_in=sheet.lines is not None)
    data = weighted(pd.DataFrame(columns, copy=False), header.relation)
    data = replace(data, frame=data.frame[list(attributes)], class_name=header.target.name, declared=attributes)
    if sheet.dataset is not None:
        data = replace(data, weights=sheet.dataset.weights, sparse_rows=sheet.dataset.sparse_rows)
    unknown = {name: counts for name, counts in unknown.items() if counts}
    return MatchedSheet(data, positions, unknown, decimal or notes.decimal or ".")


def _positions(names: list[str], header: Header) -> dict[str, int]:
    """Return each attribute's column.

    A name is found as it is spelt or, failing that, in another letter case, as InputMappedClassifier does.
    """
    needed = {attribute.name for attribute in header.attributes}
    exact, folded = defaultdict(list), defaultdict(list)
    for position, name in enumerate(names):
        exact[name].append(position)
        if name not in needed:
            folded[folded_name(name)].append(position)
    positions: dict[str, int] = {}
    for attribute in header.attributes:
        found = exact.get(attribute.name) or folded.pop(folded_name(attribute.name), [])
        if len(found) > 1:
            raise DataError(f"two columns are named {quoted(attribute.name)}, which the model needs. Rename one.")
        if found:
            positions[attribute.name] = found[0]
    if lacking := [attribute.name for attribute in header.predictors if attribute.name not in positions]:
        spare = [name for name in names if name not in needed]
        remedy = f"{suggestion(lacking[0], spare)} Rename or add what is lacking, with empty cells if need be."
        what = "a column" if len(lacking) == 1 else f"{len(lacking)} columns"
        raise DataError(f"the model needs {what} that the data lacks: {join_names(lacking, 20)}. {remedy.strip()}")
    return positions


def _check_no_summaries(
    sheet: Sheet, positions: Mapping[str, int], typed_in: Mapping[str, TableColumn], class_name: str
) -> None:
    """Refuse a row of totals.

    A total would be predicted, and scored if the class is a number. Its caption may be in a column of IDs.
    """
    columns = [typed_in[name] for name in sorted(positions, key=positions.__getitem__)]
    lines = columns[0].lines
    if 0 not in positions.values():
        columns.insert(0, TableColumn(sheet.names[0], _objects(sheet.column(0)), lines))
    check_no_summaries(columns, typed_in.get(class_name) or TableColumn(class_name, np.full(len(sheet), None), lines))


def _objects(cells: pd.Series) -> np.ndarray:
    """Return the cells as texts, numbers and dates, as a workbook gives them, with None for what is missing."""
    values = cells.to_numpy(dtype=object, copy=True)
    values[pd.isna(values)] = None
    if types.infer_dtype(values, skipna=True) == "string":
        return values
    return np.fromiter(map(_plain, values), object, len(values))


def _plain(cell: Any) -> Any:
    cell = cell.item() if isinstance(cell, np.number | np.bool_) else cell
    if cell is None or isinstance(cell, datetime) or type(cell) in (str, int, float):
        return cell
    if isinstance(cell, date):
        return datetime(cell.year, cell.month, cell.day)
    return float(cell) if isinstance(cell, Decimal) else str(cell)


def _numbers(
    given: Mapping[str, pd.Series],
    typed_in: Mapping[str, TableColumn],
    lines: Sequence[int],
    options: ReadOptions,
    separator: str | None,
) -> tuple[dict[str, Any], Notes]:
    """Return the numeric columns, and what they showed of the decimal mark.

    They are read together, since one column may show the decimal mark of another.
    """
    ready, columns = {}, []
    for name, cells in given.items():
        if isinstance(cells.dtype, pd.SparseDtype):
            ready[name] = typed_column(cells)
        elif types.is_numeric_dtype(cells.dtype):
            ready[name] = cells.to_numpy(dtype=float, na_value=np.nan)
        else:
            column = typed_in.get(name) or TableColumn(name, _objects(cells), lines)
            if column.is_text.any():
                raise column.fault(column.is_text, "is not a number, as the model needs. Mend it, or leave it empty.")
            columns.append(column)
    read, notes = typed_columns(columns, options, separator=separator)
    return ready | read, notes


def _numbers_as_labels(sheet: Sheet, position: int, attribute: Attribute) -> pd.Series:
    """Return a nominal column with a workbook's numbers as labels.

    A workbook keeps the number 1.1 for a cell that shows 1.10. Such a cell becomes the label that has its value.
    """
    cells, by_value = sheet.column(position), defaultdict(list)
    for label in attribute.labels:
        if (value := parse_number(label)) is not None:
            by_value[value].append(label)
    if sheet.lines is None or not by_value:
        return cells
    values = cells.to_numpy(dtype=object, copy=True)
    rows = [row for row, value in enumerate(values) if type(value) in (int, float) and value in by_value]
    is_ambiguous = any(len(by_value[values[row]]) > 1 for row in rows)
    formats = sheet.worksheet.cell_formats(position) if is_ambiguous and sheet.worksheet else {}
    for row in rows:
        labels, line = by_value[values[row]], sheet.lines[row]
        text = labels[0] if len(labels) == 1 else _shown_number(values[row], formats.get(line, ""))
        if text not in labels:
            raise DataError(
                f"the number {values[row]} in {quoted(attribute.name)} could be any of the labels "
                f"{join_names(labels)}. Type the cells of that column as text.",
                line=line,
            )
        values[row] = text
    return pd.Series(values, dtype=object)


def _shown_number(value: float, number_format: str) -> str | None:
    """Return a number as a workbook shows it, or None unless the format is General or one such as 000 or 0.00."""
    if number_format == "General":
        return label_text(value)
    if not re.fullmatch(r"0+(\.0+)?", number_format):
        return None
    width = len(number_format) + 1 if value < 0 else len(number_format)
    decimals = len(number_format.partition(".")[2])
    return f"{value:0{width}.{decimals}f}"


def _labels(
    cells: pd.Series, attribute: Attribute, lines: Sequence[int], options: ReadOptions
) -> tuple[pd.Categorical, dict[str, int]]:
    """Return the column with the attribute's labels, and how often each other label stands in it."""
    values, labels = _objects(cells), pd.Index(attribute.labels, dtype=object)
    codes = labels.get_indexer(pd.Index(values, dtype=object))
    others = np.flatnonzero(codes < 0)
    typed, _ = typed_columns([TableColumn(attribute.name, values[others], lines)], options)
    read = typed[attribute.name]
    spellings = Counter(map(_spelling, labels))
    known = {_spelling(label): code for code, label in enumerate(labels) if spellings[_spelling(label)] == 1}
    found = [labels.get_loc(text) if text in labels else known.get(_spelling(text), -1) for text in read.categories]
    codes[others] = np.array([*found, -1])[read.codes]
    unknown = Counter(read[(codes[others] < 0) & (read.codes >= 0)])
    return pd.Categorical.from_codes(codes, list(labels)), dict(unknown.most_common())


def _spelling(label: str) -> str:
    """Return the form in which labels are compared.

    People type a label in several ways, a spreadsheet writes 1.0 as 1, and a table's reader strips spaces.
    """
    text = folded_label(label.strip())
    return text.removesuffix(".0") if text.removesuffix(".0").lstrip("-").isdecimal() else text


def _dates(cells: pd.Series, attribute: Attribute, lines: Sequence[int]) -> np.ndarray:
    column = TableColumn(attribute.name, _objects(cells), lines)
    pattern = DatePattern(attribute.date_pattern or DEFAULT_DATE_PATTERN)
    is_short = np.array([isinstance(value, str) and pattern.lacks_century(value) for value in column.values], bool)
    if is_short.any():
        raise column.fault(is_short, f"has a year of two digits. Write it in full, as in {quoted(pattern.pattern)}.")
    milliseconds = np.array(
        [_milliseconds(value, pattern, attribute.time_zone) for value in column.values], dtype=float
    )
    if (faulty := np.isnan(milliseconds) & ~column.is_mark).any():
        raise column.fault(faulty, f"is no date. Write it as {quoted(pattern.pattern)}, or as in 2020-12-31.")
    return decode_column(attribute, column.by_row(milliseconds, np.nan), [])


def _milliseconds(value: Any, pattern: DatePattern, zone: str) -> float:
    """Return the milliseconds since 1970, by the model's own pattern or else by ISO 8601. NaN if it is neither.

    A date that names no time zone is taken to be in the model's.
    """
    if not isinstance(value, datetime):
        try:
            return moments_of(np.array([pattern.parse(label_text(value))]), zone)[0]
        except (ValueError, OverflowError):
            try:
                value = datetime.fromisoformat(label_text(value))
            except ValueError:
                return np.nan
    time = np.array([pd.Timestamp(value).to_datetime64().astype("datetime64[ms]").astype(np.int64)], float)
    return (time if value.tzinfo else moments_of(time, zone))[0]


def _texts_or_bags(cells: pd.Series, attribute: Attribute, *, is_typed_in: bool) -> pd.Series:
    if any(isinstance(cell, pd.DataFrame) for cell in cells):
        return cells
    missing = (None, "", "?") if is_typed_in else (None,)
    texts = [None if cell in missing else label_text(cell) for cell in _objects(cells)]
    header = StoredHeader("", {attribute.name: attribute}, "", None)
    return header.restore(pd.Series(texts, dtype=object, name=attribute.name))
