"""Deciding what each column of a typed-in table holds: numbers, dates or labels."""

import unicodedata
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.attribute import check_exact
from wekabridge.data.columns import label_text, nominal_column
from wekabridge.data.tables.numbers import has_unit, is_missing_mark, readings
from wekabridge.errors import DataError, shown

_FEW_LABELS = 50


class Column:
    """The cells under one name. All work is done on its distinct values."""

    def __init__(self, name: str, cells: np.ndarray, lines: Sequence[int]) -> None:
        self.name, self.lines = name, lines
        codes, raw = pd.factorize(cells)
        stripped = [cell.strip() if isinstance(cell, str) else cell for cell in raw]
        merged, self.values = pd.factorize(np.array([None if c in ("", "?") else c for c in stripped], dtype=object))
        self.codes = np.append(merged, -1)[codes]
        self.counts = np.bincount(self.codes[self.codes >= 0], minlength=len(self.values))
        self.point, self.comma = np.array([readings(value) for value in self.values], dtype=float).reshape(-1, 2).T
        self.is_number = ~(np.isnan(self.point) & np.isnan(self.comma))
        self.is_mark = np.zeros(len(self.values), bool)
        self.is_mark[~self.is_number] = [is_missing_mark(value) for value in self.values[~self.is_number]]
        self.is_text = ~self.is_number & ~self.is_mark

    def fault(self, which: np.ndarray, message: str) -> DataError:
        """An error about the first of the values that `which` selects."""
        first = int(which.argmax())
        line = self.lines[int((self.codes == first).argmax())]
        return DataError(f"{shown(self.values[first])} in column {shown(self.name)} {message}", line=line)

    @property
    def is_numeric(self) -> bool:
        """Few codes beside a frequent text, such as 2, 3, 4 and `more`, are labels. Other texts are strays."""
        numbers, texts = self.counts[self.is_number].sum(), self.counts[self.is_text].sum()
        if not texts:
            return bool(numbers) or not len(self.values)
        return numbers > texts and (texts <= 2 or texts < 0.15 * numbers or self.is_number.sum() > 10)

    @property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that its unambiguous numbers show."""
        others = {".": self.comma, ",": self.point}
        return {mark for mark, other in others.items() if (self.is_number & np.isnan(other)).any()}

    def numbers(self, marks: Collection[str]) -> np.ndarray:
        if self.is_text.any():
            raise self.fault(self.is_text, "is not a number. Mend it, leave it empty, or use --nominal or --drop.")
        unsure = (self.point < self.comma) | (self.point > self.comma)
        if len(marks) != 1 and unsure.any():
            raise self.fault(unsure, "may have a decimal mark or a thousands mark. Use --decimal . or --decimal ,")
        for value in self.values[np.abs(self.point) >= 2**53]:
            check_exact(value, self.name)
        first, second = (self.comma, self.point) if set(marks) == {","} else (self.point, self.comma)
        return np.append(np.where(np.isnan(first), second, first), np.nan)[self.codes]

    def labels(self, *, forced: bool) -> Any:
        values = self.values.copy()
        is_date = np.array([isinstance(value, datetime) for value in values], dtype=bool)
        if self.is_numeric or is_date.any():
            values[self.is_mark] = None
        cells = np.append(values, np.array([None]))[self.codes]
        if forced:
            return nominal_column(cells)
        if is_date.any():
            if (odd := ~is_date & ~self.is_mark).any():
                fewer = odd if self.counts[odd].sum() <= self.counts[is_date].sum() else is_date
                raise self.fault(
                    fewer, "shows that the column mixes dates with other values. Mend it, or use --nominal."
                )
            return pd.to_datetime(cells).array
        self._check_labels()
        return nominal_column(cells)

    def _check_labels(self) -> None:
        with_unit = np.array([has_unit(value) for value in self.values], dtype=bool)
        if with_unit.any() and (with_unit | ~self.is_text).all():
            raise self.fault(with_unit, "is a number with a sign or unit. Save it as a plain number, or use --nominal.")
        folded = pd.Index([unicodedata.normalize("NFKC", label_text(v)).casefold().rstrip(".") for v in self.values])
        if folded.has_duplicates and folded.nunique() <= _FEW_LABELS:
            first = self.values[(folded == folded[folded.duplicated().argmax()]).argmax()]
            raise self.fault(
                folded.duplicated(),
                f"differs from {shown(first)} only in letter case or spelling. Mend it, or keep both with --nominal.",
            )


def typed_columns(
    columns: Sequence[Column], nominal: Collection[str], decimal: str | None, usual: str
) -> dict[str, Any]:
    """Type each column. `usual` holds the decimal marks to expect if the table shows none."""
    numeric = {column for column in columns if column.name not in nominal and column.is_numeric}
    marks = set().union(*(column.decimal_marks for column in numeric)) or set(usual)
    return {
        column.name: column.numbers(decimal or column.decimal_marks or marks)
        if column in numeric
        else column.labels(forced=column.name in nominal)
        for column in columns
    }
