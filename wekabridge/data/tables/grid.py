"""From rows of cells, as people lay them out, to a `Dataset`."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.arff.header import check_attribute_count
from wekabridge.data.choices import Choices, find_columns
from wekabridge.data.columns import label_text
from wekabridge.data.dataset import Dataset
from wekabridge.data.tables.kinds import Column, typed_columns
from wekabridge.data.tables.numbers import readings
from wekabridge.data.tables.stored import weighted
from wekabridge.errors import DataError, shown

Row = tuple[int, list[Any]]
"""A line number and its cells. An empty cell is the empty text."""

_log = logging.getLogger("wekabridge")
_TITLE_ROWS = 30
_SUMMARIES = ("total", "totals", "grand total", "sum", "average", "mean")


def _is_filled(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _is_number(cell: Any) -> bool:
    return not all(map(math.isnan, readings(cell.strip() if isinstance(cell, str) else cell)))


def grid_dataset(rows: Sequence[Row], relation: str, choices: Choices, usual_decimal: str = ".") -> Dataset:
    rows = [row for row in rows if any(map(_is_filled, row[1]))]
    if not rows:
        raise DataError("there is no table in it. Give it a header row and rows of values.")
    check_attribute_count(max(len(cells) for _, cells in rows))
    start = _header_position(rows)
    line, header = rows[start]
    body = [row for row in rows[start + 1 :] if row[1] != header]  # files joined end to end repeat it
    if body and _is_rule(body[0][1]):
        del body[0]
    cells = _rectangle(header, body)
    lines = [number for number, _ in body]
    names = [label_text(cell).strip() for cell in header]
    names = [name or f"Unnamed: {position}" for position, name in enumerate(names)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise DataError(f"two columns are named {shown(twice[0])}. Put one header row of distinct names.", line=line)
    dropped = find_columns(choices.drop, names)
    columns = _named([Column(name, cells[:, i], lines) for i, name in enumerate(names)], dropped, line)
    _check_last_row(columns)
    nominal = {*dropped, *find_columns(choices.nominal, names), *choices.known_nominal}
    frame = pd.DataFrame(typed_columns(columns, nominal, choices.decimal, usual_decimal), copy=False)
    return weighted(frame, relation)


def _is_rule(cells: list[Any]) -> bool:
    """Dashes under the header. A row of single dashes in every cell may be labels."""
    texts = {str(cell).strip() for cell in cells}
    return texts != {"-"} and not "".join(texts).strip("-=")


def _header_position(rows: Sequence[Row]) -> int:
    """The first row that names every column in use. Only the first, an index, may lack a name."""
    sample = rows[: 5 * _TITLE_ROWS]
    filled = [{position for position, cell in enumerate(cells) if _is_filled(cell)} for _, cells in sample]
    uses = Counter(position for positions in filled for position in positions)
    used = sorted(position for position, count in uses.items() if count > min(1, len(sample) - 2, len(sample) // 4))
    used = [position for position in used if 2 * uses[position] > len(sample)] or used
    needed = set(used[1:] if len(used) > 2 else used[-1:])
    for position, positions in enumerate(filled[:_TITLE_ROWS]):
        if not needed <= positions:
            continue
        if not _looks_like_data(sample[position][1], [cells for _, cells in rows[position + 1 : position + 1000]]):
            return position
        if position and 2 * len(filled[position - 1]) > len(used):
            return position - 1
        raise DataError("this row holds values, not names. Put a header row above it.", line=sample[position][0])
    return 0


def _looks_like_data(row: list[Any], below: list[list[Any]]) -> bool:
    cells = [(position, cell) for position, cell in enumerate(row) if _is_filled(cell) and cell != "?"]
    texts = [label_text(cell).strip() for _, cell in cells]
    if not below or texts == [str(number) for number in range(len(texts))]:  # pandas' names for an array
        return False
    others = [other for other in below if other != row] or below
    recurs = [any(other[position : position + 1] == [cell] for other in others) for position, cell in cells]
    numbers = [_is_number(cell) for _, cell in cells]
    if all(again or number for again, number in zip(recurs, numbers, strict=True)):
        return True
    # A name column beside measurements. Years, as names, neither recur nor have fractions.
    return (
        2 * sum(recurs) > len(cells)
        or sum(n and not t.isdigit() for n, t in zip(numbers, texts, strict=True)) > len(cells) / 2
    )


def _rectangle(header: list[Any], body: Sequence[Row]) -> np.ndarray:
    named = 1 + max(position for position, cell in enumerate(header) if _is_filled(cell))
    cells = np.full((len(body), len(header)), "", dtype=object)
    for position, (line, row) in enumerate(body):
        if len(row) < named or any(map(_is_filled, row[len(header) :])):
            raise DataError(
                f"expected {named} values, as in the header, but found {len(row)}. "
                "Quote values that hold the separator, and remove notes below the table.",
                line=line,
            )
        cells[position, : len(row)] = row[: len(header)]
    return cells


def _named(columns: list[Column], dropped: list[str], line: int) -> list[Column]:
    """Leave out empty margins and the row numbers that pandas and R write."""
    kept: list[Column] = []
    for column in columns:
        if not column.name.startswith("Unnamed: ") or column.name in dropped:
            kept.append(column)
        elif len(column.values):
            if kept or not (column.point == np.round(column.point)).all():
                raise DataError(f"a column has no name. Name it, or use --drop '{column.name}'.", line=line)
            _log.info("Left out the unnamed first column, which holds row numbers.")
    return kept


def _check_last_row(columns: list[Column]) -> None:
    if len(columns) < 3 or len(columns[0].codes) < 3:
        return
    first, last = columns[0], columns[0].codes[-1]
    if last >= 0 and first.is_text[last] and first.counts[last] == 1:
        is_summary = str(first.values[last]).lower().rstrip(":") in _SUMMARIES
        if is_summary or all(column.codes[-1] < 0 for column in columns[1:]):
            raise first.fault(
                np.arange(len(first.values)) == last, "starts a total or a note, not data. Remove that row."
            )
