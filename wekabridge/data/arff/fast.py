"""Reading ordinary dense rows with pyarrow.

pyarrow only cuts at commas and reads numbers. Each distinct other field goes through the one tokenizer.
Whatever is in doubt returns None, and `RowReader` then reads that block or names its fault.
"""

import re

import numpy as np
import pyarrow as pa
from pyarrow import csv

from wekabridge.data.arff.rows import Block, RowReader
from wekabridge.data.arff.tokens import quote, tokenize
from wekabridge.errors import DataError

_COMMENT_LINE = re.compile(rb"\n[ \t]*+%[^\n]*+")
_SPARSE_START = re.compile(rb"(?:\s++|%[^\n]*+)*+\{")
_MISSING = [f"{before}?{after}" for before in ("", " ", "  ", "\t") for after in ("", " ")]
_TEXT = pa.dictionary(pa.int32(), pa.string())
_MAX_COMMA_LABELS = 50


class FastReader:
    def __init__(self, reader: RowReader) -> None:
        self.reader = reader
        self.types = {str(i): pa.float64() if a.kind == "numeric" else _TEXT for i, a in enumerate(reader.attributes)}
        labels = {label for attribute in reader.attributes for label in attribute.labels if "," in label}
        self.comma_labels = [
            spelling.encode()
            for label in sorted(labels)[:_MAX_COMMA_LABELS]
            for spelling in (quote(label), f'"{quote(label)[1:-1]}"')
        ]

    def split(self, content: bytes, start: int, end: int) -> pa.Table | None:
        """Cut the lines from the line feed at `start` into columns. Safe to call on several threads."""
        if _SPARSE_START.match(content, start, end):
            return None
        lines: bytes | memoryview = memoryview(content)[start:end]
        if content.find(b"%", start, end) >= 0:
            lines = _COMMENT_LINE.sub(b"", lines)
        for label in self.comma_labels:
            lines = bytes(lines).replace(label, label.replace(b",", rb"\054"))
        try:
            return csv.read_csv(
                pa.BufferReader(pa.py_buffer(lines)),
                csv.ReadOptions(column_names=list(self.types), use_threads=False, block_size=len(lines) + 1),
                csv.ParseOptions(quote_char=False),
                csv.ConvertOptions(column_types=self.types, null_values=_MISSING, check_utf8=False),
            )
        except pa.ArrowInvalid:
            return None

    def read(self, table: pa.Table) -> Block | None:
        values = np.empty(table.shape, order="F")
        texts = {}
        for index, chunked in enumerate(table.columns):
            column = chunked.chunk(0) if chunked.num_chunks == 1 else chunked.combine_chunks()
            if column.type == _TEXT:
                tokens = [_only_token(field) for field in column.dictionary.to_pylist()]
                if None in tokens:
                    return None
                texts[index] = tokens, column.indices.to_numpy()
            else:
                values[:, index] = column.to_numpy(zero_copy_only=False)
                if np.count_nonzero(np.isnan(values[:, index])) != column.null_count:
                    return None  # pyarrow knows more spellings of NaN than ARFF does
        try:
            for index, (tokens, positions) in texts.items():
                read = self.reader.cell_readers[index]
                values[:, index] = np.array([read(token) for token in tokens if token], dtype=float)[positions]
        except DataError:
            return None
        return Block(values, np.ones(len(values)))


def _only_token(field: str) -> str | None:
    try:
        # The word at the end shows that no comment swallowed the rest of the line.
        tokens = tokenize(field + " end")
    except DataError:
        return None
    return tokens[0] if tokens[1:] == ["end"] and tokens[0] not in ("{", "}") else None
