"""Listings of predicted numbers, as plain text or CSV."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from wekabridge.errors import DataError
from wekabridge.evaluation.predictions import Predictions
from wekabridge.legacy.output.listing import most_decimals
from wekabridge.legacy.output.run import Listing
from wekabridge.legacy.output.sections import NUMBER
from wekabridge.utils.text import quoted

ROW_START = re.compile(r'"?\d+"?[\s,;]+"?(?:-?\d|\?)')
_DELIMITED_START = re.compile(r'"?\d+"? *([,;])')
_NUMBER = re.compile(NUMBER)


@dataclass
class NumberListingReader:
    """Takes the lines under a listing's header, one by one."""

    header: str
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def add(self, text: str, line: int) -> None:
        delimiter = _DELIMITED_START.match(text)
        cells = [cell.strip('" ') for cell in text.split(delimiter[1] if delimiter else None)[:4]]
        if len(cells) < 4 or not all(map(_NUMBER.fullmatch, cells[:3])):
            raise DataError(f"{quoted(text)} is not a whole prediction. Restore the line or remove it.", line=line)
        self.rows.append([cell.replace(",", ".") for cell in cells[:3]])
        self.lines.append(line)

    def listing(self, labels: tuple[str, ...] | None) -> Listing:
        values = np.array([[np.nan if cell in "?\ufffd" else float(cell) for cell in row] for row in self.rows])
        decimals = most_decimals(" ".join(map(" ".join, self.rows)))
        fold = np.append(0, np.cumsum(np.diff(values[:, 0]) <= 0))
        made = replace(Predictions.of_rows((), values[:, 1], values[:, 2]), fold=fold)
        return Listing(made, values[:, 2], decimals, self.lines)
