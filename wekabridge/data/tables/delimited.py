"""CSV and TSV."""

import csv
import io
import math
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from typing import IO

import pandas as pd

from wekabridge.data.arff.reader import arff_dataset
from wekabridge.data.arff.tokens import ARFF_START, MAX_LINE_BYTES, unquote
from wekabridge.data.columns import column_texts, is_sparse, rows_of
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import relation_of
from wekabridge.data.header import number_text
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.spreadsheet import inert, original
from wekabridge.data.tables.grid import grid_dataset
from wekabridge.data.tables.layout import Row
from wekabridge.data.tables.stored import table_of
from wekabridge.errors import DataError
from wekabridge.utils.files import Source, read_text
from wekabridge.utils.text import quoted

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.I)
_SAMPLE_CHARACTERS = 30_000
_FIELD_LIMIT_LOCK = threading.Lock()
_ESCAPED_LINE_FEED = "\ud800"
"""Stands for `\\n` while rows are cut, so that line numbers stay true. No decoded text holds a lone surrogate."""
_FEWEST_ROWS_AT_ONCE = 512
"""With fewer, fetching the columns of a wide table would take longer than writing their cells."""
_ESCAPES = str.maketrans({"\\": r"\\", '"': r"\"", "\n": r"\n", "\r": r"\r"})
_WEKA_QUOTED = r""""(?:[^"\\\n]++|\\.)*+"|'(?:[^'\\\n]++|\\.|'')*+'"""
"""A value as WEKA's loader takes it: in either kind of quotes, with backslash escapes."""


def read(path: Source, options: ReadOptions) -> Dataset:
    return text_dataset(read_text(path, options.encoding), relation_of(path), options)


def text_dataset(text: str, relation: str, options: ReadOptions) -> Dataset:
    if ARFF_START.match(text):
        return arff_dataset(text.encode(), options.like_weka)
    rows, separator = text_rows(text)
    return grid_dataset(rows, relation, options, separator)


def text_rows(text: str) -> tuple[list[Row], str]:
    """Return the cells of each line, and what separates them."""
    if "\0" in text:
        raise DataError("is not a text file. If it is a workbook, give it the ending .xlsx.")
    separator = _separator(text)
    with _long_fields_allowed():
        return list(_rows(text, separator)), separator


@contextmanager
def _long_fields_allowed() -> Iterator[None]:
    """Lift the csv module's limit on a field for this block only, since the whole process shares that limit."""
    with _FIELD_LIMIT_LOCK:
        limit = csv.field_size_limit()
        csv.field_size_limit(max(limit, MAX_LINE_BYTES))
        try:
            yield
        finally:
            csv.field_size_limit(limit)


def _separator(text: str) -> str:
    if stated := _SEPARATOR_LINE.match(text):
        return stated[1]
    from clevercsv import Detector

    sample = text[:_SAMPLE_CHARACTERS]
    if len(sample) < len(text):
        sample = sample.rpartition("\n")[0] or sample  # whole lines, if there is one
    found = Detector().detect(sample, delimiters=list(",;\t|"), method="consistency")
    return (found and found.delimiter) or ","


def _with_standard_quotes(text: str, separator: str) -> str:
    """Rewrite as standard CSV each value that is quoted in WEKA's way, or has spaces after its closing quote."""
    if not any(sign in text for sign in ("'", "\\", '" ')):
        return text
    ends = re.escape(separator) + r"\n"
    ready = rf""" *+(?:"(?:[^"\\]++|"")*+"|(?!["'])[^{ends}]*+)[{ends}]"""
    quoted = rf""" *+(?:(?P<weka>{_WEKA_QUOTED})|(?P<standard>"(?:[^"]++|"")*+")) *+(?![^{ends}])"""
    # Each match passes over the values that need no change, and ends with one that may.
    pattern = rf"(?P<ready>(?:{ready})*+)(?:{quoted}|[^{ends}]*+)(?P<end>[{ends}]?)"

    def rewritten(match: re.Match[str]) -> str:
        value = _standard_quoted(match["weka"]) if match["weka"] else match["standard"]
        return match["ready"] + value + match["end"] if value else match[0]

    return re.sub(pattern, rewritten, text)


@lru_cache(maxsize=4096)
def _standard_quoted(value: str) -> str:
    if value[0] == "'" and "\\" not in value:
        value = "'" + value[1:-1].replace("''", "'") + "'"
    return '"' + unquote(value).replace('"', '""').replace("\n", _ESCAPED_LINE_FEED) + '"'


def _rows(text: str, separator: str) -> Iterator[Row]:
    if stated := _SEPARATOR_LINE.match(text):
        text = "\n" + text[stated.end() :]
    text = _with_standard_quotes(text, separator)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    line, has_apostrophes, has_line_feeds = 1, "'" in text, _ESCAPED_LINE_FEED in text
    try:
        for cells in reader:
            if has_line_feeds:
                cells = [cell.replace(_ESCAPED_LINE_FEED, "\n") for cell in cells]
            yield line, list(map(original, cells)) if has_apostrophes else cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise DataError(
            f"a quoted value is broken ({error}). Close it, and double each quote inside.", line=line
        ) from None


def _write(delimiter: str, data: Dataset, file: IO[bytes]) -> None:
    for attribute in data.attributes:
        if attribute.kind == "relational" or attribute.weight != 1:
            what = "is relational" if attribute.kind == "relational" else "has a weight"
            raise DataError(f"{quoted(attribute.name)} {what}, which CSV cannot hold. Write Parquet or xlsx instead.")
    table = table_of(data)
    file.write((delimiter.join(text_field(name) for name in table.columns) + "\n").encode())
    step = max(_FEWEST_ROWS_AT_ONCE, 2**20 // table.shape[1])
    for start in range(0, len(table), step):
        columns = [_fields(column) for _, column in rows_of(table, slice(start, start + step)).items()]
        # A row of empty fields would be read as no row.
        lines = (delimiter.join(row if any(row) else ["?"] * len(row)) + "\n" for row in zip(*columns, strict=True))
        file.write("".join(lines).encode())


def _fields(column: pd.Series) -> list[str]:
    if is_sparse(column.dtype):
        fields, stored = ["0"] * len(column), column.array
        for row, cell in zip(stored.sp_index.indices.tolist(), stored.sp_values.tolist(), strict=True):
            fields[row] = "" if math.isnan(cell) else number_text(cell)
        return fields
    if pd.api.types.is_numeric_dtype(column.dtype):
        return [text or "" for text in column_texts(column)]
    return ["" if text is None else text_field(text) for text in column_texts(column)]


def text_field(text: str) -> str:
    """Return a text as a field of CSV.

    Any separator is quoted, so that a reader who guesses the dialect guesses right.
    """
    text = inert(text)
    if not re.search(r"""[,;\t|"'\n\r]""", text):
        return text
    if "\\" in text:  # inside quotes it starts an escape, here and in WEKA
        return '"' + text.translate(_ESCAPES) + '"'
    return '"' + text.replace('"', '""') + '"'


write_csv = partial(_write, ",")
write_tsv = partial(_write, "\t")
