"""Reading ARFF rows of every form, token by token."""

import math
from array import array
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.arff.cells import cell_reader, parse_weight
from wekabridge.data.arff.tokens import tokenize, unquote
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute
from wekabridge.errors import DataError
from wekabridge.utils.text import quoted


@dataclass(frozen=True)
class Block:
    """Consecutive rows: an array, or a CSR matrix if any of them is sparse."""

    values: Any
    weights: np.ndarray
    sparse_rows: np.ndarray | None = None


class RowReader:
    """Reads the rows under one header, block by block."""

    def __init__(self, attributes: tuple[Attribute, ...], like_weka: bool) -> None:
        self.attributes = attributes
        self.like_weka = like_weka
        self.pools: dict[int, list[Any]] = {
            index: [] for index, attribute in enumerate(attributes) if attribute.kind in ("string", "relational")
        }
        self.cell_readers = [
            cell_reader(attribute, self.pools.get(index, []), read_bag, like_weka)
            for index, attribute in enumerate(attributes)
        ]
        self.omitted_texts: dict[str, int] = {}
        """For each attribute with a pool, the first line whose sparse row omits it."""
        self._without_labels = [index for index, a in enumerate(attributes) if a.kind == "nominal" and not a.labels]

    def read(self, text: str, first_line: int = 1) -> Block:
        """Read lines of rows, of which the first has the number `first_line`."""
        cells, columns, weights = array("d"), array("i"), array("d")
        ends, sparse = [0], []
        for number, line in enumerate(text.split("\n"), first_line):
            try:
                tokens = tokenize(line, self.like_weka)
                while tokens and not self._is_end_marker(tokens):
                    sparse.append(tokens[0] == "{")
                    if sparse[-1]:
                        tokens = self._sparse_row(tokens, cells, columns, number)
                    else:
                        tokens = self._dense_row(tokens, cells)
                    weight, tokens = self._weight(tokens)
                    weights.append(weight)
                    ends.append(len(cells))
            except DataError as error:
                raise error.at(None, number) from None
        width = len(self.attributes)
        if not any(sparse):
            return Block(np.array(cells).reshape(-1, width), np.array(weights))
        from scipy.sparse import csr_matrix

        sparse_rows = np.array(sparse)
        in_sparse_row = np.repeat(sparse_rows, np.diff(ends))
        positions = np.empty(len(cells), dtype=np.int32)
        positions[in_sparse_row] = columns
        positions[~in_sparse_row] = np.tile(np.arange(width), sparse.count(False))
        return Block(csr_matrix((cells, positions, ends), shape=(len(sparse), width)), np.array(weights), sparse_rows)

    def _is_end_marker(self, tokens: list[str]) -> bool:
        return len(tokens) == 1 and tokens[0].lower() == "@end" and len(self.attributes) > 1

    def _dense_row(self, tokens: list[str], cells: "array[float]") -> list[str]:
        width = len(self.attributes)
        if len(tokens) < width:
            raise DataError(
                f"expected {width} values, found {len(tokens)}. Keep a row on one line, separate its values "
                "with commas, and write ? for a missing value: an empty field counts as nothing."
            )
        cells.extend([read(token) for read, token in zip(self.cell_readers, tokens, strict=False)])
        return tokens[width:]

    def _sparse_row(self, tokens: list[str], cells: "array[float]", columns: "array[int]", line: int) -> list[str]:
        close = tokens.index("}") if "}" in tokens else 0
        if close % 2 == 0:
            raise DataError("a sparse row holds pairs of index and value in braces, as in {0 1.5, 3 yes}.")
        row: dict[int, float] = {}
        previous = -1
        for token, value in zip(tokens[1:close:2], tokens[2:close:2], strict=True):
            text = unquote(token)
            index = int(text) if text.isascii() and text.isdigit() and len(text) < 12 else -1
            if not previous < index < len(self.attributes):
                last = len(self.attributes) - 1
                raise DataError(f"{quoted(text)} cannot be the next index. Indices must rise, from 0 to {last}.")
            row[index] = self.cell_readers[index](value) + 0.0  # WEKA keeps no zero here, so no -0 either
            previous = index
        # An omitted text has no zero. WEKA takes the first text of the column; here it is missing.
        if not self.like_weka:
            for index in self.pools:
                if index not in row:
                    row[index] = math.nan
                    self.omitted_texts.setdefault(self.attributes[index].name, line)
        for index in self._without_labels:
            row.setdefault(index, math.nan)
        order = sorted(row)
        columns.extend(order)
        cells.extend([row[index] for index in order])
        return tokens[close + 1 :]

    def _weight(self, rest: list[str]) -> tuple[float, list[str]]:
        """Read what follows a row's values. Return its weight and the tokens that start another row."""
        if not rest:
            return 1.0, []
        if rest[0] == "{":
            return (parse_weight(rest[:3]), rest[3:]) if self.like_weka else (parse_weight(rest), [])
        if self.like_weka:
            return 1.0, rest[1:]
        raise DataError(
            f"found {quoted(unquote(rest[0]))} after the {len(self.attributes)} values of a row. Look for a decimal "
            "comma or an unquoted space, or drop the surplus as WEKA does with `like_weka`."
        )


def read_bag(attribute: Attribute, text: str, like_weka: bool) -> Encoded:
    """Read the rows inside one cell of a relational attribute."""
    reader = RowReader(attribute.children, like_weka)
    try:
        block = reader.read(text)
    except DataError as error:
        raise DataError(f"in row {error.line} inside {quoted(attribute.name)}: {error.message}") from None
    values = block.values if block.sparse_rows is None else block.values.toarray()
    return Encoded(attribute.name, attribute.children, values, block.weights, pools=reader.pools)
