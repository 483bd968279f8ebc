"""From rows of cells, as people lay them out, to a `Dataset`."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from wekabridge.data.columns import label_text
from wekabridge.data.dataset import Dataset
from wekabridge.data.read_options import ReadOptions, find_column
from wekabridge.data.tables.column import TableColumn
from wekabridge.data.tables.kinds import typed_columns
from wekabridge.data.tables.layout import FoundTable, Row, find_table
from wekabridge.data.tables.stored import WEIGHT_COLUMN, weighted
from wekabridge.data.tables.summaries import check_no_summaries
from wekabridge.errors import DataError
from wekabridge.utils.text import quoted

_MANY_ROWS = 30
"""So many whole measurements are seldom all different."""
_FEW_CODES = 5
_log = logging.getLogger("wekabridge")


def grid_dataset(rows: Sequence[Row], relation: str, options: ReadOptions, separator: str | None = None) -> Dataset:
    """Find the table in the rows of a CSV file or a sheet, check it, and decide what each column holds."""
    table = find_table(rows, nominal=_nominal_names(options), like_weka=options.like_weka)
    columns = _columns(table)
    names = [column.name for column in columns]
    dropped = options.columns_named(options.drop, names)
    nominal = {*dropped, *options.columns_named(options.nominal, names), *options.known_nominal}
    columns = _without_margins(columns, dropped, table.header_line, is_test_set=options.training is not None)
    target = _class_column(columns, dropped, options)
    if target and not options.like_weka:
        check_no_summaries(columns, target)
        _check_class_is_filled(target)
    holds_labels = options.grades is None and not (options.training or options.like_weka or options.keeps_class_numeric)
    class_name = target.name if target and holds_labels else None
    typed, notes = typed_columns(columns, options, nominal=nominal, class_name=class_name, separator=separator)
    return replace(weighted(pd.DataFrame(typed, copy=False), relation), notes=notes)


def _columns(table: FoundTable) -> list[TableColumn]:
    names = [label_text(cell).strip() or f"Unnamed: {position}" for position, cell in enumerate(table.header)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        message = f"two columns are named {quoted(twice[0])}. Put one header row of distinct names."
        raise DataError(message, line=table.header_line)
    cells, lines = table.cells(), table.lines
    return [TableColumn(name, cells[:, position], lines) for position, name in enumerate(names)]


def _nominal_names(options: ReadOptions) -> set[str]:
    """Return the names of the columns that hold labels, as far as that is known before the header is found."""
    entries = [options.nominal] if isinstance(options.nominal, str) else options.nominal
    trained = options.training.attributes.values() if options.training else ()
    named = {part for entry in map(str, entries) for part in (entry, *entry.split(","))}
    return named | options.known_nominal | {attribute.name for attribute in trained if attribute.kind != "numeric"}


def _without_margins(
    columns: list[TableColumn], dropped: list[str], line: int, *, is_test_set: bool
) -> list[TableColumn]:
    """Leave out empty margins and the row numbers that pandas and R write. A test set's may start anywhere."""
    kept: list[TableColumn] = []
    for column in columns:
        if not column.name.startswith("Unnamed: ") or column.name in dropped:
            kept.append(column)
        elif len(column.values):
            if kept or not (is_test_set or _holds_row_numbers(column)):
                raise DataError(
                    f"a column has no name. Name it, or use `drop` '{column.name}'. If this row is a title, remove it.",
                    line=line,
                )
            _log.info("Left out the unnamed first column, which holds row numbers.")
    return kept


def _holds_row_numbers(column: TableColumn) -> bool:
    """Return whether it counts the rows, also after they were joined, shuffled or sampled.

    Whole numbers that repeat, or a few that lie far apart, may be measurements.
    """
    numbers = column.by_row(column.point, np.nan)
    if not ((numbers >= 0) & (numbers == numbers.round())).all():
        return False
    if len(column.values) < len(numbers):
        steps_up = np.diff(numbers) == 1
        return bool((steps_up | (numbers[1:] == numbers[0])).all() and steps_up.mean() > 0.5)
    return len(numbers) >= _MANY_ROWS or bool(numbers.max() < 3 * len(numbers))


def _class_column(columns: list[TableColumn], dropped: list[str], options: ReadOptions) -> TableColumn | None:
    named = {column.name: column for column in columns if column.name not in (*dropped, WEIGHT_COLUMN)}
    if options.training:
        return named.get(options.training.class_name)
    if options.class_name is None:
        return next(reversed(named.values()), None)
    return named.get(find_column(str(options.class_name), [column.name for column in columns]))


def _check_class_is_filled(target: TableColumn) -> None:
    """Refuse a class that is typed only where it changes, as merged cells become when they are saved as CSV."""
    if target.is_numeric and len(target.values) > _FEW_CODES:  # measurements change in every row
        return
    is_empty = target.cells == ""
    typed = target.codes[~is_empty]
    if len(typed) > 1 and not is_empty[0] and is_empty.sum() > len(typed) and (np.diff(typed) != 0).all():
        raise DataError(
            f"the class {quoted(target.name)} is filled only where it changes, as if its cells had been merged. "
            "Fill it in every row, with ? where it is unknown.",
            line=target.lines[int(is_empty.argmax())],
        )
