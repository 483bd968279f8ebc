"""`TableColumn`: the cells under one name of a typed-in table, before their kind is decided."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from wekabridge.data.tables.numbers import is_missing_mark, readings
from wekabridge.errors import DataError
from wekabridge.utils.text import quoted


class TableColumn:
    """All work is done on the distinct `values`. `codes` holds each row's position among them, or -1 if it is missing.

    Each value is a number, a mark such as `NA` that is missing among numbers, or a text. `point` and `comma` hold
    it as a number under either decimal mark, or NaN.
    """

    def __init__(self, name: str, cells: np.ndarray, lines: Sequence[int]) -> None:
        self.name, self.cells, self.lines = name, cells, lines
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

    def by_row(self, of_values: np.ndarray, missing: Any) -> np.ndarray:
        """Spread something known of each distinct value over the rows."""
        return np.append(of_values, np.array([missing]))[self.codes]

    def numbers(self, decimal: str) -> np.ndarray:
        """Return each value as a number under this decimal mark, or under the other if it allows only that."""
        first: np.ndarray = self.comma if decimal == "," else self.point
        second: np.ndarray = self.point if decimal == "," else self.comma
        return np.where(np.isnan(first), second, first)

    def fault(self, which: np.ndarray, message: str) -> DataError:
        """Return an error about the first of the values that `which` selects."""
        first = int(which.argmax())
        line = self.lines[int((self.codes == first).argmax())]
        return DataError(f"{quoted(self.values[first])} in column {quoted(self.name)} {message}", line=line)

    @property
    def is_numeric(self) -> bool:
        """Whether it holds numbers, perhaps with stray texts. A few codes beside a frequent text are labels."""
        numbers, texts = self.counts[self.is_number].sum(), self.counts[self.is_text].sum()
        if not texts:
            return bool(numbers) or not len(self.values)
        return numbers > texts and (texts <= 2 or texts < 0.15 * numbers or self.is_number.sum() > 10)

    @property
    def is_repetitive(self) -> bool:
        """Whether its values are used twice or more on average, as labels are and names are not."""
        return 0 < 2 * len(self.values) <= self.counts.sum()

    @property
    def decimal_marks(self) -> set[str]:
        """The decimal marks that its unambiguous numbers show."""
        others = {".": self.comma, ",": self.point}
        return {mark for mark, other in others.items() if (self.is_number & np.isnan(other)).any()}
