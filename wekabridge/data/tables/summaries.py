"""Refusing rows that are about the data instead of part of it: totals, averages, headings and notes."""

import re
from collections.abc import Sequence

import numpy as np

from wekabridge.data.tables.column import TableColumn
from wekabridge.errors import DataError
from wekabridge.utils.text import join_names

_SUMMARY_WORD = re.compile(
    r"(?:grand |sub-?)?totals?(?: .*)?|sum|(?:class |overall )?(?:average|avg\.?|mean)(?: marks?| scores?)?", re.I
)
_CHANCE_SUM = 10
"""Small counts and row numbers add up by chance, as in 1, 2, 3."""


def check_no_summaries(columns: Sequence[TableColumn], target: TableColumn) -> None:
    """Raise `DataError` for the first row that is a total, an average or a note.

    A summary is known by its arithmetic in any language, and by its first cell where no arithmetic shows it.
    """
    rows = len(target.codes)
    if len(columns) < 2 or rows < 3:
        return
    is_unknown = target.codes < 0
    lacks_class = is_unknown & (2 * is_unknown.sum() < rows)
    has_unique_class = target.by_row(target.counts == 1, False) & (2 * (target.counts > 1).sum() >= len(target.values))
    is_odd = lacks_class | (has_unique_class & target.by_row(target.is_text, False))
    found = _adds_up(columns, is_odd) | _is_captioned(columns, target, lacks_class)
    found |= _is_captioned_further_right(columns, target)
    if found.any():
        row = int(found.argmax())
        cells = join_names((column.cells[row] for column in columns if column.codes[row] >= 0), 4)
        raise DataError(
            f"this row ({cells}) is a total or a note, not data. Remove it, or keep it with `like_weka`.",
            line=target.lines[row],
        )


def _adds_up(columns: Sequence[TableColumn], is_odd: np.ndarray) -> np.ndarray:
    """Return which rows hold the sums of the rows above, or, at either end, the sums or means of all other rows.

    Only the first subtotal is found, which is enough to refuse. Where the row's class is no sign that it is a
    summary, the arithmetic must be beyond chance.
    """
    rows = len(is_odd)
    filled, sums, long_sums, means = np.zeros((4, rows), int)
    for column in columns:
        if not column.is_numeric:
            continue
        values = column.by_row(column.numbers("," if column.decimal_marks == {","} else "."), np.nan)
        is_filled = np.isfinite(values)
        numbers = np.where(is_filled, values, 0)
        with np.errstate(all="ignore"):
            others, terms = np.cumsum(numbers) - numbers, np.cumsum(numbers != 0) - 1
            others[0], terms[0] = numbers[1:].sum(), terms[-1]
            is_sum = (np.abs(numbers - others) <= 1e-9 * np.abs(numbers)) & (numbers != 0) & (terms >= 2)
            is_sum &= (np.abs(numbers) >= _CHANCE_SUM) | (numbers != numbers.round()) | (terms >= 4)
            mean = others[-1] / is_filled[:-1].sum()
            is_mean = np.isclose(values[-1], [mean, mean.round(1), mean.round(2)], rtol=1e-6, atol=0).any()
        filled += is_filled
        sums += is_sum
        long_sums += is_sum & (terms >= 3)
        # A mean that is also one of the values, as in a column of few codes, is no sign.
        means[-1] += bool(is_mean and column.counts[column.codes[-1]] == 1)
    is_last = np.arange(rows) == rows - 1
    has_mostly_long_sums = (2 * long_sums > filled) & ((long_sums >= 2) | (is_last & (rows > 4)))
    has_only_sums = (sums >= 3) & (sums == filled)
    is_half_summary = (filled > 0) & (2 * (sums + means) >= filled)
    return has_mostly_long_sums | has_only_sums | (is_odd & is_half_summary)


def _is_captioned(columns: Sequence[TableColumn], target: TableColumn, lacks_class: np.ndarray) -> np.ndarray:
    """Return which rows start with a text that no row of data has, and are called a total or hold nothing else."""
    first = columns[0]
    is_last = np.arange(len(lacks_class)) == len(lacks_class) - 1
    is_suspect = lacks_class | is_last
    is_caption = first.is_text.copy()
    is_caption[first.codes[~is_suspect & (first.codes >= 0)]] = False
    is_summary = _summary_words(first, is_caption)
    is_alone = np.full(len(is_last), len(columns) > 2)
    for column in columns[1:]:
        is_alone &= column.codes < 0
    # Among names, a row with nothing else is someone without results, unless it ends the table.
    is_note = first.by_row(is_caption, False) & is_alone & (is_last | first.is_repetitive)
    # With a class of its own kind, a last row such as `average` is data, unless the word stands among names.
    is_among_names = first is not target and not first.is_repetitive
    return is_note | (first.by_row(is_summary, False) & (lacks_class | is_among_names))


def _is_captioned_further_right(columns: Sequence[TableColumn], target: TableColumn) -> np.ndarray:
    """Return which rows lack the number or the name that the others start with, and have a word such as `Average`."""
    first = columns[0]
    found = np.zeros(len(first.codes), bool)
    is_empty_so_far = first.codes < 0
    if first.is_repetitive or 2 * is_empty_so_far.sum() >= len(found):
        return found
    for column in columns[1:]:
        if not is_empty_so_far.any():
            break
        if column is not target:
            is_caption = column.is_text.copy()
            is_caption[column.codes[~is_empty_so_far & (column.codes >= 0)]] = False
            found |= column.by_row(_summary_words(column, is_caption), False)
        is_empty_so_far &= column.codes < 0
    return found


def _summary_words(column: TableColumn, is_caption: np.ndarray) -> np.ndarray:
    """Return which of a column's captions call their row a total or an average."""
    is_summary = is_caption.copy()
    is_summary[is_caption] = [bool(_SUMMARY_WORD.fullmatch(str(v).rstrip(": "))) for v in column.values[is_caption]]
    return is_summary
