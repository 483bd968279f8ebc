"""CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterator
from functools import partial
from typing import IO, Any

import pandas as pd

from wekabridge.data.arff.reader import arff_dataset
from wekabridge.data.arff.tokens import ARFF_START, MAX_LINE_BYTES
from wekabridge.data.choices import Choices
from wekabridge.data.columns import column_texts
from wekabridge.data.dataset import Dataset
from wekabridge.data.formats import relation_of
from wekabridge.data.spreadsheet import inert, original
from wekabridge.data.tables.grid import Row, grid_dataset
from wekabridge.data.tables.stored import table_of
from wekabridge.errors import DataError, shown
from wekabridge.files import FilePath, read_text

_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\n', re.I)
_SAMPLE_CHARACTERS = 30_000


def read(path: FilePath, choices: Choices) -> Dataset:
    return text_dataset(read_text(path, choices.encoding), relation_of(path), choices)


def text_dataset(text: str, relation: str, choices: Choices) -> Dataset:
    if ARFF_START.match(text):
        return arff_dataset(text.encode(), choices.like_weka)
    if "\0" in text:
        raise DataError("is not a text file. If it is a workbook, give it the ending .xlsx.")
    dialect = _dialect(text)
    # Countries that separate with semicolons do so because their decimal mark is the comma.
    return grid_dataset(list(_rows(text, dialect)), relation, choices, ".," if dialect["delimiter"] == ";" else ".")


def _dialect(text: str) -> dict[str, Any]:
    from clevercsv import Detector

    sample = text[:_SAMPLE_CHARACTERS]
    sample = sample if sample == text else sample.rpartition("\n")[0] or sample
    stated = _SEPARATOR_LINE.match(text)
    found = Detector().detect(sample, delimiters=list(stated[1] if stated else ",;\t|"), method="consistency")
    delimiter = stated[1] if stated else (found and found.delimiter) or ","
    if found and found.quotechar == "'":  # as WEKA saves CSV
        return {"delimiter": delimiter, "quotechar": "'", "escapechar": "\\"}
    return {"delimiter": delimiter}


def _rows(text: str, dialect: dict[str, Any]) -> Iterator[Row]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_BYTES))
    text = _SEPARATOR_LINE.sub("\n", text, 1) if _SEPARATOR_LINE.match(text) else text
    quote, delimiter = dialect.get("quotechar", '"'), re.escape(dialect["delimiter"])
    # Spaces after a closing quote are harmless, but the strict reader, which finds unclosed quotes, minds them.
    field = rf"(?:^|(?<={delimiter}))( *+{quote}(?:[^{quote}]++|{quote}{quote})*+{quote}) *+(?={delimiter}|$)"
    text = re.sub(field, r"\1", text, flags=re.M) if f"{quote} " in text else text
    reader = csv.reader(io.StringIO(text), skipinitialspace=True, strict=True, **dialect)
    line, has_apostrophes = 1, "'" in text
    try:
        for cells in reader:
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
            raise DataError(f"{shown(attribute.name)} {what}, which CSV cannot hold. Write Parquet or xlsx instead.")
    table = table_of(data)
    file.write((delimiter.join(_field(name) for name in table.columns) + "\n").encode())
    step = max(1, 2**20 // table.shape[1])
    for start in range(0, len(table), step):
        columns = [_fields(column) for _, column in table.iloc[start : start + step].items()]
        lines = (delimiter.join(row if any(row) else "?" * len(row)) + "\n" for row in zip(*columns, strict=True))
        file.write("".join(lines).encode())


def _fields(column: pd.Series) -> list[str]:
    if pd.api.types.is_numeric_dtype(column.dtype):
        return [text or "" for text in column_texts(column)]
    return ["" if text is None else _field(text) for text in column_texts(column)]


def _field(text: str) -> str:
    """Any separator is quoted, so that a reader who guesses the dialect guesses right."""
    text = inert(text)
    return '"' + text.replace('"', '""') + '"' if re.search(r"""[,;\t|"'\n\r\\]""", text) else text


write_csv = partial(_write, ",")
write_tsv = partial(_write, "\t")
