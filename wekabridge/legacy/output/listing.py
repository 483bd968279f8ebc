"""Listings of predicted classes and numbers, as plain text or CSV, from any release."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress, takewhile
from typing import NamedTuple

import numpy as np

from wekabridge.errors import DataError
from wekabridge.evaluation.predictions import Predictions
from wekabridge.legacy.output.run import Listing
from wekabridge.legacy.output.sections import NUMBER
from wekabridge.utils.text import quoted

MAX_CLASSES = 5000
_DEFAULT_DECIMALS = 3

HEADER = re.compile(r"\W*inst ?#\W+actual\W+predicted\W+error\b(.*)", re.I)
ROW_START = re.compile(r'"?\d+"?[\s,;]+["\']?(?:\d+:|\?)')
_DELIMITED_START = re.compile(r'"?\d+"? *([,;\t])')
_PLAIN_ROW = re.compile(
    r"(\d+)\s+(?:(\d+):(.*?)|\?)\s+(?:(\d+):(.*?)|\?)(?:\s+\+)?((?:\s++(?:[\d.,*?]++|NaN))++)(?:\s+\(.*)?"
)
_NAME = re.compile(r"(?!Unnamed: \d+$).")
"""pandas fills in the names that a header leaves empty."""
_CLASS = re.compile(r"(\d+):(.*)|\?", re.DOTALL)
_PROBABILITY = re.compile(r"\*?(?:\d++(?:[.,]\d++)?+(?:E-\d++)?+|\?|NaN)", re.I)
_PROBABILITIES = re.compile(rf"{_PROBABILITY.pattern}(?: {_PROBABILITY.pattern})*+", re.I)

NUMBER_ROW_START = re.compile(r'"?\d+"?[\s,;]+"?(?:-?\d|\?)')
_DELIMITED_NUMBERS_START = re.compile(r'"?\d+"? *([,;])')
_NUMBER = re.compile(NUMBER)


class _ListedRow(NamedTuple):
    """The texts of one row. A class is listed by its number and its label, which are None if it is missing."""

    number: int
    actual: str | None
    actual_label: str | None
    predicted: str | None
    predicted_label: str | None
    probabilities: str


@dataclass
class ListingReader:
    """Takes the lines under the header of a listing of classes, one by one."""

    header: str
    rows: list[tuple[int, int, int, str]] = field(default_factory=list)
    """Each row's number, its true and its predicted class, and its probabilities with spaces between them."""
    lines: list[int] = field(default_factory=list)
    names: dict[int, str] = field(default_factory=dict)

    @cached_property
    def has_distribution(self) -> bool:
        return "distribution" in self.header.lower()

    @cached_property
    def _delimiter(self) -> str:
        """The header's delimiter, or an empty text."""
        found = re.search(r'actual"? *([,;\t]) *"?predicted', self.header, re.I)
        return found[1] if found else ""

    @cached_property
    def _probability_cells(self) -> slice:
        """The cells of a delimited row that may hold its probabilities."""
        # The header leaves an empty name above each further probability, unless its trailing tabs are lost.
        names = _cells(self.header, self._delimiter)[5:]
        count = next((at for at, name in enumerate(names, 1) if _NAME.match(name)), len(names) + 1)
        return slice(4, None if self.has_distribution and not names else 4 + count)

    def add(self, text: str, line: int) -> None:
        start = _DELIMITED_START.match(text)  # 3.6 has commas in a plain header
        row = self._delimited(text) if start and start[1] == self._delimiter else self._plain(text)
        if row is None:
            raise _broken_row(text, line)
        actual = self._position(row.actual, row.actual_label, line)
        predicted = self._position(row.predicted, row.predicted_label, line)
        self.rows.append((row.number, actual, predicted, row.probabilities))
        self.lines.append(line)

    def _plain(self, text: str) -> _ListedRow | None:
        if not (match := _PLAIN_ROW.fullmatch(text[:100_000])):
            return None
        # A label that ends in a number runs into the figures, of which there is one, or one run of them.
        words, name = match[6].split(), match[5]
        if not self.has_distribution or "probability" not in self.header:
            name, words = name and " ".join([name, *words[:-1]]), words[-1:]
        numbers = words[0].replace(",", " ") if self.has_distribution and len(words) == 1 else " ".join(words)
        if not _PROBABILITIES.fullmatch(numbers):
            return None
        return _ListedRow(int(match[1]), match[2], match[3], match[4], name, numbers)

    def _delimited(self, text: str) -> _ListedRow | None:
        cells = _cells(text, self._delimiter)
        if len(cells) < 5:
            return None
        actual, predicted = _CLASS.fullmatch(cells[1]), _CLASS.fullmatch(cells[2])
        numbers = list(takewhile(_PROBABILITY.fullmatch, cells[self._probability_cells]))
        if not (actual and predicted and numbers):
            return None
        return _ListedRow(int(cells[0]), actual[1], actual[2], predicted[1], predicted[2], " ".join(numbers))

    def _position(self, number: str | None, name: str | None, line: int) -> int:
        if number is None or name is None or name == "?":
            return -1
        if not 0 < int(number[:9]) <= MAX_CLASSES:
            raise DataError(f"class number {number[:20]} is not from 1 to {MAX_CLASSES}. Mend it.", line=line)
        if self.names.setdefault(int(number) - 1, name) != name:
            first = quoted(self.names[int(number) - 1])
            raise DataError(
                f"class {number} is {quoted(name)} here but {first} above. Keep one run in a listing.", line=line
            )
        return int(number) - 1

    def listing(self, labels: tuple[str, ...] | None) -> Listing:
        """Return the whole listing. `labels` are the classes, if the file names them all elsewhere."""
        numbers, actual, predicted = (np.array([row[part] for row in self.rows], dtype=int) for part in range(3))
        texts = [row[3].replace("*", "").replace(",", ".").replace("?", "nan") for row in self.rows]
        widths = np.array([text.count(" ") + 1 for text in texts])
        size = len(labels) if labels else max(int(widths.max()), max(self.names, default=0) + 1, 2)
        given = np.full((len(texts), size if self.has_distribution else 1), np.nan)
        fits = (widths == given.shape[1]) & (np.maximum(actual, predicted) < size)
        cells = chain.from_iterable(map(str.split, compress(texts, fits)))
        given[fits] = np.fromiter(map(float, cells), float).reshape(-1, given.shape[1])
        given[predicted < 0] = 0
        is_valid = ((given >= 0) & (given <= 1)).all(axis=1)
        if not is_valid.all():
            line = self.lines[is_valid.argmin()]
            raise DataError(f"the probabilities do not fit {size} classes. Restore the line.", line=line)
        winning = given[np.arange(len(given)), predicted if self.has_distribution else 0]
        decimals = _most_decimals(" ".join(texts))
        probabilities = given if self.has_distribution else None
        if not self.has_distribution and size == 2 and (winning[predicted >= 0] >= 0.5).all():
            other = np.where(predicted < 0, 0, np.round(1 - winning, decimals))
            probabilities = np.where(predicted[:, None] == np.arange(2), given, other[:, None])
        labels = labels or tuple(self.names.get(position, f"class {position + 1}") for position in range(size))
        made = Predictions.of_rows(labels, actual, predicted, probabilities)
        fold = _folds(numbers)
        return Listing(replace(made, fold=fold), np.where(predicted < 0, np.nan, winning), decimals, self.lines)


@dataclass
class NumberListingReader:
    """Takes the lines under the header of a listing of numbers, one by one."""

    header: str
    rows: list[list[str]] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)

    def add(self, text: str, line: int) -> None:
        delimiter = _DELIMITED_NUMBERS_START.match(text)
        cells = [cell.strip('" ') for cell in text.split(delimiter[1] if delimiter else None)[:4]]
        if len(cells) < 4 or not all(map(_NUMBER.fullmatch, cells[:3])):
            raise _broken_row(text, line)
        self.rows.append([cell.replace(",", ".") for cell in cells[:3]])
        self.lines.append(line)

    def listing(self, labels: tuple[str, ...] | None) -> Listing:
        values = np.array([[np.nan if cell in "?\ufffd" else float(cell) for cell in row] for row in self.rows])
        decimals = _most_decimals(" ".join(map(" ".join, self.rows)))
        fold = _folds(values[:, 0])
        made = replace(Predictions.of_rows((), values[:, 1], values[:, 2]), fold=fold)
        return Listing(made, values[:, 2], decimals, self.lines)


def _broken_row(text: str, line: int) -> DataError:
    return DataError(f"{quoted(text)} is not a whole prediction. Restore the line or remove it.", line=line)


def _folds(row_numbers: np.ndarray) -> np.ndarray:
    """Return the fold of each listed row. WEKA numbers the rows anew in each fold."""
    return np.append(0, np.cumsum(np.diff(row_numbers) <= 0))


def _most_decimals(numbers: str) -> int:
    """Return the most decimals among numbers with spaces between them, or WEKA's default if none has any."""
    most = start = 0
    while longer := re.compile(rf"\.([^ ]{{{most + 1},}})").search(numbers, start):
        most, start = len(longer[1]), longer.end()
    return most or _DEFAULT_DECIMALS


def _cells(text: str, delimiter: str) -> list[str]:
    if "'" not in text and '"' not in text:
        return list(map(str.strip, text.split(delimiter)))
    pattern = rf"""(?:^|{delimiter}) *+('(?:[^'\\]|\\.)*+'|"(?:[^"]|"")*+"|[^{delimiter}]*+)"""
    return [_unquoted(cell) for cell in re.findall(pattern, text)]


def _unquoted(cell: str) -> str:
    if len(cell) > 1 and cell[0] == cell[-1] == "'":
        return re.sub(r"\\(.)", r"\1", cell[1:-1])
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell.strip()
