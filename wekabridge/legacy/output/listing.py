"""Prediction listings, as plain text or CSV, from any release."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, compress, takewhile

import numpy as np

from wekabridge.errors import DataError
from wekabridge.evaluation.predictions import Predictions
from wekabridge.legacy.output.run import Listing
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
_NUMBER = re.compile(r"\*?(?:\d++(?:[.,]\d++)?+(?:E-\d++)?+|\?|NaN)", re.I)
_NUMBERS = re.compile(rf"{_NUMBER.pattern}(?: {_NUMBER.pattern})*+", re.I)


@dataclass
class ListingReader:
    """Takes the lines under a listing's header, one by one."""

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
        """That of the header, or nothing."""
        found = re.search(r'actual"? *([,;\t]) *"?predicted', self.header, re.I)
        return found[1] if found else ""

    @cached_property
    def _room(self) -> slice:
        """The cells of a delimited row that may hold its probabilities."""
        # The header leaves an empty name above each further probability, unless its trailing tabs are lost.
        names = _cells(self.header, self._delimiter)[5:]
        count = next((at for at, name in enumerate(names, 1) if _NAME.match(name)), len(names) + 1)
        return slice(4, None if self.has_distribution and not names else 4 + count)

    def add(self, text: str, line: int) -> None:
        start = _DELIMITED_START.match(text)  # 3.6 has commas in a plain header
        parts = self._delimited(text) if start and start[1] == self._delimiter else self._plain(text)
        if parts is None:
            raise DataError(f"{quoted(text)} is not a whole prediction. Restore the line or remove it.", line=line)
        number, actual, actual_name, predicted, predicted_name, numbers = parts
        self.rows.append(
            (
                number,
                self._position(actual, actual_name, line),
                self._position(predicted, predicted_name, line),
                numbers,
            )
        )
        self.lines.append(line)

    def _plain(self, text: str) -> tuple[int, str, str, str, str, str] | None:
        if not (match := _PLAIN_ROW.fullmatch(text[:100_000])):
            return None
        # A label that ends in a number runs into the figures, of which there is one, or one run of them.
        words, name = match[6].split(), match[5]
        if not self.has_distribution or "probability" not in self.header:
            name, words = name and " ".join([name, *words[:-1]]), words[-1:]
        numbers = words[0].replace(",", " ") if self.has_distribution and len(words) == 1 else " ".join(words)
        return (int(match[1]), match[2], match[3], match[4], name, numbers) if _NUMBERS.fullmatch(numbers) else None

    def _delimited(self, text: str) -> tuple[int, str, str, str, str, str] | None:
        cells = _cells(text, self._delimiter)
        if len(cells) < 5:
            return None
        actual, predicted = _CLASS.fullmatch(cells[1]), _CLASS.fullmatch(cells[2])
        numbers = list(takewhile(_NUMBER.fullmatch, cells[self._room]))
        if not (actual and predicted and numbers):
            return None
        return int(cells[0]), actual[1], actual[2], predicted[1], predicted[2], " ".join(numbers)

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
        """Finish it. `labels` are the classes, if the file names them all elsewhere."""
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
        decimals = most_decimals(" ".join(texts))
        probabilities = given if self.has_distribution else None
        if not self.has_distribution and size == 2 and (winning[predicted >= 0] >= 0.5).all():
            other = np.where(predicted < 0, 0, np.round(1 - winning, decimals))
            probabilities = np.where(predicted[:, None] == np.arange(2), given, other[:, None])
        labels = labels or tuple(self.names.get(position, f"class {position + 1}") for position in range(size))
        made = Predictions.of_rows(labels, actual, predicted, probabilities)
        fold = np.append(0, np.cumsum(np.diff(numbers) <= 0))
        return Listing(replace(made, fold=fold), np.where(predicted < 0, np.nan, winning), decimals, self.lines)


def most_decimals(numbers: str) -> int:
    """The most places after a point among numbers with spaces between them, or WEKA's default if none has any."""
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
