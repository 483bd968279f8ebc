"""Finding a table's header among the titles and notes above it.

Where the names of the columns are known, as for a model, the header is the row that has most of them. Otherwise a row
is judged by comparing its cells with the columns below it, never by its words.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from math import inf, isnan
from typing import Any

import numpy as np

from wekabridge.data.arff.header import check_attribute_count
from wekabridge.data.columns import label_text
from wekabridge.data.tables.numbers import has_unit, is_missing_mark, readings
from wekabridge.errors import DataError
from wekabridge.utils.text import join_names

Row = tuple[int, list[Any]]
"""A line number and its cells. An empty cell is the empty text."""

_TITLE_ROWS = 30
_ROWS_SEARCHED_FOR_NAMES = 100
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 1000, 200
_BRACKETED = re.compile(r"\(.*\)|\[.*\]")


@dataclass(frozen=True, eq=False)
class FoundTable:
    """A header and the rows of values under it, with every cell as it was typed."""

    header_line: int
    header: list[Any]
    body: list[Row]

    @property
    def lines(self) -> list[int]:
        return [line for line, _ in self.body]

    def cells(self) -> np.ndarray:
        """Return the body as an array as wide as the header. Raise `DataError` for a row that does not fit."""
        width = len(self.header)
        named = 1 + max(position for position, cell in enumerate(self.header) if is_filled(cell))
        cells = np.full((len(self.body), width), "", dtype=object)
        for position, (line, row) in enumerate(self.body):
            if len(row) < named or any(map(is_filled, row[width:])):
                raise DataError(
                    f"expected {named} values, as in the header, but found {len(row)}. "
                    "Quote values that hold the separator, and remove notes below the table.",
                    line=line,
                )
            cells[position, : len(row)] = row[:width]
        return cells


def find_table(
    rows: Sequence[Row], *, expected: Collection[str] = (), nominal: Collection[str] = (), like_weka: bool = False
) -> FoundTable:
    """Return the table in the rows of a file, without titles, empty rows and repeats of its header.

    `expected` holds names that the header should have. If no row has any, the layout decides, and a second row of
    names or units is refused unless `like_weka`. `nominal` names the columns that are known to hold labels.
    """
    rows = [row for row in rows if any(map(is_filled, row[1]))]
    if not rows:
        raise DataError("there is no table in it. Give it a header row and rows of values.")
    check_attribute_count(max(len(cells) for _, cells in rows))
    start = _row_with_most_names(rows, expected)
    if start is None:
        sample = _Sample(rows)
        start = _first_header(sample)
        if not like_weka:
            start = _only_header(sample, start, nominal)
    line, header = rows[start]
    body = [row for row in rows[start + 1 :] if row[1] != header]  # files joined end to end repeat the header
    if body and _is_rule(body[0][1]):
        del body[0]
    return FoundTable(line, header, body)


def folded_name(name: Any) -> str:
    """Return what is left of a column's name if letter case and outer spaces do not count."""
    return label_text(name).strip().casefold()


def _row_with_most_names(rows: Sequence[Row], names: Collection[str]) -> int | None:
    if not names:
        return None
    wanted = set(map(folded_name, names))
    counts = [len(wanted & set(map(folded_name, cells))) for _, cells in rows[:_ROWS_SEARCHED_FOR_NAMES]]
    return counts.index(max(counts)) if any(counts) else None


def is_filled(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(cell.strip())


def _is_rule(cells: Iterable[Any]) -> bool:
    """Return whether a row is a line of dashes, as under the header.

    A row of single dashes in every cell may be labels.
    """
    texts = {str(cell).strip() for cell in cells}
    return texts != {"-"} and not "".join(texts).strip("-=")


def _is_number(cell: Any) -> bool:
    return not all(map(isnan, readings(cell)))


def _is_quantity(cell: Any) -> bool:
    return isinstance(cell, datetime) or _is_number(cell) or has_unit(cell)


class _Sample:
    """The first rows of a table. Each is held as its filled cells, by column."""

    def __init__(self, rows: Sequence[Row]) -> None:
        self.lines = [line for line, _ in rows[:_SAMPLE_ROWS]]
        self.rows = [
            {
                column: cell.strip() if isinstance(cell, str) else cell
                for column, cell in enumerate(cells[:_SAMPLE_COLUMNS])
                if is_filled(cell)
            }
            for _, cells in rows[:_SAMPLE_ROWS]
        ]
        top = self.rows[: 5 * _TITLE_ROWS]
        uses = Counter(column for row in top for column in row)
        stray_cells = min(1, len(top) - 2, len(top) // 4)  # one cell makes no column, except in a very short table
        used = sorted(column for column, count in uses.items() if count > stray_cells)
        self.used = [column for column in used if 2 * uses[column] > len(top)] or used
        """The columns that the table occupies."""
        self.nominal: Collection[int] = ()
        """The columns known to hold labels, in which a word among numbers shows nothing."""

    def _below(self, position: int, column: int) -> list[Any]:
        """Return the known values of a column below a row, except in a few copies of that row, as joined files have."""
        rows = self.rows[position + 1 :]
        others = [row for row in rows if row != self.rows[position]]
        kept = others if 4 * len(others) >= 3 * len(rows) else rows
        return [row[column] for row in kept if row.get(column, "?") != "?"]

    def _known(self, position: int) -> dict[int, Any]:
        return {column: cell for column, cell in self.rows[position].items() if cell != "?"}

    def _is_numeric(self, position: int, column: int) -> bool:
        cells = [cell for cell in self._below(position, column)[:50] if not is_missing_mark(cell)]
        return 2 * sum(map(_is_quantity, cells)) > len(cells)

    def follows_empty_row(self, position: int) -> bool:
        return position > 0 and self.lines[position] > self.lines[position - 1] + 1

    def is_complete(self, position: int) -> bool:
        """Return whether a row could name every column. Only the first, an index, may lack a name."""
        return set(self.used[1:] if len(self.used) > 2 else self.used[-1:]) <= self.rows[position].keys()

    def is_wide(self, position: int) -> bool:
        """Return whether a row has too many cells for a title: it fills most columns, or reaches across them."""
        row = self.rows[position]
        return len(row) > 1 and (2 * len(row) > len(self.used) or max(row) >= max(self.used, default=0))

    def holds_values(self, position: int) -> bool:
        """Return whether a row is like the data below it."""
        cells = self._known(position)
        texts = [label_text(cell) for cell in cells.values()]
        if position + 1 == len(self.rows) or texts == list(map(str, range(len(texts)))):  # pandas' names for an array
            return False
        recurs = [cell in self._below(position, column) for column, cell in cells.items()]
        numbers = [_is_number(cell) for cell in cells.values()]
        if all(again or number for again, number in zip(recurs, numbers, strict=True)):
            return True
        words = [column for column, number in zip(cells, numbers, strict=True) if not number]
        has_label = any(again and not number for again, number in zip(recurs, numbers, strict=True))
        if has_label and any(numbers) and not any(self._is_numeric(position, column) for column in words):
            return True
        # A name column beside measurements. Years, as names, neither recur nor have fractions.
        fractions = sum(number and not text.isdigit() for number, text in zip(numbers, texts, strict=True))
        return 2 * max(sum(recurs), fractions) > len(cells)

    def shares_values(self, position: int, header: int) -> bool:
        """Return whether any cell of a row would fit into its column below the row `header`."""
        return any(
            self._is_numeric(header, column)
            if _is_quantity(cell)
            else not is_missing_mark(cell) and cell in self._below(header, column)
            for column, cell in self._known(position).items()
        )

    def holds_names(self, position: int, *, label_columns: float = 2) -> bool:
        """Return whether a row is unlike the data below it.

        None of its cells fits its column, and that cannot be chance: a word stands above numbers, every cell is in
        brackets, or `label_columns` columns repeat a few labels, of which the row has none.
        """
        if position + 2 >= len(self.rows) or self.shares_values(position, position):
            return False
        words = {
            c: cell for c, cell in self._known(position).items() if c not in self.nominal and not is_missing_mark(cell)
        }
        if any(self._is_numeric(position, column) for column in words):
            return True
        below = [self._below(position, column) for column in words]
        if words and all(_BRACKETED.fullmatch(str(cell)) for cell in words.values()):
            return not any(_BRACKETED.fullmatch(str(cell)) for cells in below for cell in cells)
        return sum(0 < 2 * len(set(cells)) <= len(cells) for cells in below) >= label_columns


def _only_header(sample: _Sample, header: int, nominal: Collection[str]) -> int:
    """Return the header's position, which is further down if that row was a note. Refuse a second row of names."""
    sample.nominal = {column for column, name in sample.rows[header].items() if name in nominal}
    second = None
    for position in range(header + 1, min(len(sample.rows), _TITLE_ROWS)):
        cells = sample.rows[position]
        if cells == sample.rows[header] or _is_rule(cells.values()):  # files joined end to end repeat the header
            continue
        if sample.follows_empty_row(position) and sample.is_complete(position):
            # What stood above the empty row was notes, such as the course and the year, if none of it fits the columns.
            are_notes_above = not any(sample.shares_values(above, position) for above in range(header, position))
            if are_notes_above and sample.holds_names(position):
                header, second = position, None
            elif position > header + 1 and sample.holds_names(position, label_columns=1 if are_notes_above else 2):
                second = second or position
        elif position == header + 1 and sample.rows.count(cells) == 1:
            # Where the header lacks a name, that is a surer fault than rare labels below it.
            label_columns = 2 if sample.is_complete(header) else inf
            if sample.holds_names(position, label_columns=label_columns):
                second = position
    if second:
        raise DataError(
            f"this row ({join_names(sample.rows[second].values(), 4)}) holds names, units or notes, as line "
            f"{sample.lines[header]} does. Keep one header row, with only values below it.",
            line=sample.lines[second],
        )
    return header


def _first_header(sample: _Sample) -> int:
    """Return the first row that names every column, unless the rows just above it are a header that lacks a name."""
    top = range(min(len(sample.rows), _TITLE_ROWS))
    complete = [position for position in top if sample.is_complete(position)]
    if not complete:
        return next(filter(sample.is_wide, top), 0)
    first = complete[0]
    has_groups = len(set(sample.rows[first].values())) < len(sample.rows[first])  # a name merged over several columns
    if has_groups and first + 1 in complete and sample.holds_names(first + 1):
        return first + 1
    holds_values = sample.holds_values(first)
    # Rare labels alone do not make this row the header, since the row above may be one.
    if not holds_values and (
        not first or sample.follows_empty_row(first) or sample.holds_names(first, label_columns=inf)
    ):
        return first
    start = first
    while start and (start == first or not sample.follows_empty_row(start)):
        if not (sample.is_wide(start - 1) or (holds_values and len(sample.rows[start - 1]) > 1)):
            break
        start -= 1
    if start == first and holds_values:
        raise DataError("this row holds values, not names. Put a header row above it.", line=sample.lines[first])
    return start
