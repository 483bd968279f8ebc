"""Square matrices over the classes, from WEKA cost files or labelled CSV, and `Costs`, a user's choice of one."""

import csv
import math
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from wekabridge.data.arff.cells import parse_number
from wekabridge.data.tables.numbers import named_numbers, readings
from wekabridge.errors import DataError, UsageError
from wekabridge.evaluation.costs import DEFAULT_FACTOR, DEFAULT_SCALE, cost_from_ranks
from wekabridge.utils.files import FilePath, located, read_text
from wekabridge.utils.text import join_names, quoted

Lines = list[tuple[int, list[str]]]

_TOTALS = ("total", "totals", "sum", "all")
_DECORATION = re.compile(r"|[-:= ]{3,}|```\w*")
"""An empty row, or the rule and the fence of a Markdown table."""


def read_cost_matrix(path: FilePath, labels: Sequence[str]) -> np.ndarray:
    """Read a cost matrix with true classes in rows, and put it in the order of `labels`."""
    text = read_text(path)
    lines = [(n, line.partition("%")[0].split()) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(number, words) for number, words in lines if words]
    with located(path):
        if lines and len(lines[0][1]) in (2, 3) and all(parse_number(word) is not None for word in lines[0][1]):
            try:
                return _full_form(lines, len(labels)) if len(lines[0][1]) == 2 else _old_form(lines, len(labels))
            except DataError:
                if not _has_labels(text, labels):  # a table whose labels are numbers can look the same
                    raise
        found, matrix = labelled_matrix(text)
        return in_label_order(found, matrix, labels)


def _has_labels(text: str, labels: Sequence[str]) -> bool:
    try:
        return set(labelled_matrix(text)[0]) == set(labels)
    except DataError:
        return False


def in_label_order(found: Sequence[str], matrix: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    order = label_positions(found, labels, "the matrix has")
    return matrix[np.ix_(order, order)]


def label_positions(found: Sequence[str], labels: Sequence[str], subject: str) -> list[int]:
    """Return where each of `labels` stands in `found`. Letter case counts only where it tells labels apart."""
    for spell in (str, lambda label: label.strip().casefold()):
        positions = {spell(label): position for position, label in enumerate(found)}
        if len(found) == len(positions) and sorted(positions) == sorted(map(spell, labels)):
            return [positions[spell(label)] for label in labels]
    raise DataError(
        f"{subject} the classes {join_names(found)}, but the data has {join_names(labels)}. Name each one once."
    )


def _numbers(lines: Lines, usual_mark: str = "") -> list[list[float]]:
    """Return the cells as numbers. One such as 1.200 goes by the decimal mark of the others, or else the usual one."""
    cells = [(line, word) for line, words in lines for word in words]
    read = {word: readings(word) for _, word in cells}
    marks = {"." if math.isnan(comma) else "," for point, comma in read.values() if math.isnan(point + comma)}
    for line, word in cells:
        if not any(map(math.isfinite, read[word])):
            raise DataError(f"{quoted(word)} is not a number. Give every cell a plain number.", line=line)
    for line, word in cells:
        point, comma = read[word]
        is_settled = len(marks) == 1 or (not marks and bool(usual_mark) and usual_mark in word)
        if abs(point - comma) > 0 and not is_settled:
            raise DataError(
                f"{quoted(word)} may have a decimal mark or a thousands mark. "
                "Leave out the thousands mark, or add a 0 to the decimals.",
                line=line,
            )

    def number(word: str) -> float:
        point, comma = read[word]
        preferred, other = (comma, point) if marks == {","} else (point, comma)
        return preferred if math.isfinite(preferred) else other

    return [[number(word) for word in words] for _, words in lines]


def _full_form(lines: Lines, size: int) -> np.ndarray:
    (first, shape), *rows = lines
    if list(map(parse_number, shape)) != [size, size]:
        raise DataError(
            f"the matrix is {' x '.join(shape)}, but there are {size} classes. Make it {size} x {size}.", line=first
        )
    for number, words in rows:
        if len(words) != size:
            raise DataError(f"expected {size} costs, found {len(words)}. Give one for each class.", line=number)
    if len(rows) != size:
        raise DataError(
            f"expected {size} rows of costs, found {len(rows)}. Give one for each class.", line=lines[-1][0]
        )
    return np.array(_numbers(rows, "."))


def _old_form(lines: Lines, size: int) -> np.ndarray:
    """Read lines of true index, predicted index and cost. Errors that are not listed cost 1."""
    matrix, seen = 1 - np.eye(size), set()
    for (number, _), (*cell, cost) in zip(lines, _numbers(lines, "."), strict=True):
        if len(cell) != 2 or not set(cell) <= set(range(size)) or tuple(cell) in seen or cost <= 0:
            raise DataError(
                f"expected two class numbers below {size} and a cost above 0. "
                f"For a full matrix, start the file with the line '{size} {size}'.",
                line=number,
            )
        seen.add(tuple(cell))
        matrix[int(cell[0]), int(cell[1])] = cost
    return matrix


def labelled_matrix(text: str, *, may_have_totals: bool = False) -> tuple[list[str], np.ndarray]:
    """Read CSV in which one row and the first column name the same classes. Titles above it are skipped.

    Totals may stand in the last row, the last column or both. They are checked and left out.
    """
    for delimiter in ",;\t|":
        lines = _trimmed_lines(text, delimiter)
        for start, (line, header) in enumerate(lines[:20]):
            rows = lines[start + 1 :]
            size, width = _extent(header, rows, may_have_totals)
            if not (size > 1 and len(header) - width in (0, 1) and len(header) + 1 >= _width(rows) > 2):
                continue
            if len(header) > width and re.match(r"\W*pred", header[0], re.I):
                raise DataError(
                    "its corner says that the rows are the predicted classes. Put the true classes in rows.", line=line
                )
            labels = header[-width:][:size]
            try:
                return labels, _labelled_rows(labels, width, rows, "." if delimiter == "," else "")
            except DataError:
                has_total_row = size < len(rows)
                if not (has_total_row and header[-1] == rows[-1][1][0] == "ALL"):
                    raise
                return labelled_matrix(text)  # it holds no sums, so it is the class of that name, as in leukaemia
    raise DataError(
        "this is not a square matrix. Give CSV with the class names in the first row and the first column, "
        "or a WEKA cost file that starts with its size, as in '2 2'."
    )


def _trimmed_lines(text: str, delimiter: str) -> Lines:
    """Return the cells of each line without decoration and empty margins, or nothing if this is no such CSV."""
    try:
        reader = csv.reader(text.split("\n"), delimiter=delimiter, skipinitialspace=True)
        cells = [[cell.strip() for cell in row] for row in reader]
    except csv.Error:
        return []
    lines = [(number, row) for number, row in enumerate(cells, 1) if not _DECORATION.fullmatch("".join(row))]
    margin = min((_filled(row)[0] for _, row in lines[-2:]), default=0)
    return [(number, row[margin : _filled(row)[-1] + 1]) for number, row in lines]


def _extent(header: list[str], rows: Lines, may_have_totals: bool) -> tuple[int, int]:
    """Return the number of classes, and that of the columns of numbers, which is one more with a column of totals."""
    size = len(rows)
    if not (may_have_totals and len(rows) > 1 and len(header) > 2):
        return size, size
    if len(rows) > 2 and rows[-1][1][0].lower() in _TOTALS:
        size -= 1
    # Beside one other class, ALL is a class too.
    is_class = header[-1] in (row[0] for _, row in rows[:size])
    if header[-1].lower() in _TOTALS and not is_class:
        return size, size + 1
    return size, size


def _width(rows: Lines) -> int:
    return max(len(row) for _, row in rows[:2])


def _filled(row: list[str]) -> list[int]:
    return [position for position, cell in enumerate(row) if cell]


def _labelled_rows(labels: list[str], width: int, rows: Lines, usual_mark: str) -> np.ndarray:
    """Return the matrix, with its rows in the order of its columns.

    A row or a column beyond those of the labels holds totals.
    """
    size = len(labels)
    for number, row in rows:
        if len(row) != width + 1:
            raise DataError(f"expected a class name and {width} numbers. Fill in every cell.", line=number)
    try:
        order = label_positions([row[0] for _, row in rows[:size]], labels, "")
    except DataError:
        names = join_names(row[0] for _, row in rows[:size])
        raise DataError(
            f"the rows are {names}, but the columns {join_names(labels)}. Name the classes on both sides.",
            line=rows[0][0],
        ) from None
    cells = np.array(_numbers([(number, row[1:]) for number, row in rows], usual_mark))
    matrix = cells[:size, :size]
    if not (np.allclose(cells[size:, :size], matrix.sum(0)) and np.allclose(cells[:size, size:].T, matrix.sum(1))):
        raise DataError("its totals are not the sums of its counts. Check them against the source.", line=rows[-1][0])
    return matrix[order]


@dataclass(frozen=True, eq=False)
class Costs:
    cost: Any = None
    """A file, a labelled frame, or an array in declared label order. True classes are in rows."""
    ranks: Mapping[str, float] | str | None = None
    cost_scale: float = DEFAULT_SCALE
    cost_factor: float = DEFAULT_FACTOR

    def __post_init__(self) -> None:
        if self.cost is not None and self.ranks is not None:
            raise UsageError("Give either `cost` or `ranks`, not both.")
        if self.ranks is None and (self.cost_scale, self.cost_factor) != (DEFAULT_SCALE, DEFAULT_FACTOR):
            raise UsageError("`cost_scale` and `cost_factor` shape the matrix of `ranks`. Add `ranks`, or drop them.")

    def class_ranks(self, labels: Sequence[str]) -> np.ndarray | None:
        if self.ranks is None:
            return None
        pairs = named_numbers(self.ranks, "`ranks`")
        order = label_positions([name for name, _ in pairs], labels, "`ranks` names")
        return np.array([rank for _, rank in pairs])[order]

    def matrix(self, labels: Sequence[str]) -> np.ndarray | None:
        if (ranks := self.class_ranks(labels)) is not None:
            return cost_from_ranks(ranks.tolist(), self.cost_scale, self.cost_factor)
        if self.cost is None:
            return None
        if isinstance(self.cost, str | os.PathLike):
            return read_cost_matrix(self.cost, labels)
        labelled = hasattr(self.cost, "columns")
        try:
            matrix = np.array(self.cost.loc[self.cost.columns] if labelled else self.cost, dtype=float)
        except (KeyError, ValueError, TypeError):
            matrix = np.empty(0)
        if matrix.shape != (len(labels), len(labels)) or not np.isfinite(matrix).all():
            raise DataError(f"the cost matrix must hold {len(labels)} x {len(labels)} numbers, a row for each class.")
        return in_label_order(list(map(str, self.cost.columns)), matrix, labels) if labelled else matrix
