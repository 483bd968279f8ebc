"""Square matrices over the classes: WEKA cost files, and CSV with labels along both sides."""

import csv
import math
import re
from collections.abc import Sequence

import numpy as np

from wekabridge.data.arff.cells import parse_number
from wekabridge.errors import DataError, listed, shown
from wekabridge.files import FilePath, read_text

Lines = list[tuple[int, list[str]]]


def read_cost_matrix(path: FilePath, labels: Sequence[str]) -> np.ndarray:
    """Read a cost matrix with true classes in rows, and put it in the order of `labels`."""
    text = read_text(path)
    lines = [(n, line.partition("%")[0].split()) for n, line in enumerate(text.split("\n"), 1)]
    lines = [(number, words) for number, words in lines if words]
    try:
        if lines and len(lines[0][1]) in (2, 3) and all(parse_number(word) is not None for word in lines[0][1]):
            try:
                return _full_form(lines, len(labels)) if len(lines[0][1]) == 2 else _old_form(lines, len(labels))
            except DataError:
                if not _has_labels(text, labels):  # a table whose labels are numbers can look the same
                    raise
        found, matrix = labelled_matrix(text)
        return in_label_order(found, matrix, labels)
    except DataError as error:
        raise error.at(path) from None


def _has_labels(text: str, labels: Sequence[str]) -> bool:
    try:
        return set(labelled_matrix(text)[0]) == set(labels)
    except DataError:
        return False


def in_label_order(found: Sequence[str], matrix: np.ndarray, labels: Sequence[str]) -> np.ndarray:
    order = label_positions(found, labels, "the matrix has")
    return matrix[np.ix_(order, order)]


def label_positions(found: Sequence[str], labels: Sequence[str], subject: str) -> list[int]:
    """Where each of `labels` stands in `found`. Letter case counts only where it tells labels apart."""
    for spell in (str, lambda label: label.strip().casefold()):
        positions = {spell(label): position for position, label in enumerate(found)}
        if len(found) == len(positions) and sorted(positions) == sorted(map(spell, labels)):
            return [positions[spell(label)] for label in labels]
    raise DataError(f"{subject} the classes {listed(found)}, but the data has {listed(labels)}. Name each one once.")


def _numbers(words: Sequence[str], line: int) -> list[float]:
    numbers = []
    for word in words:
        number = parse_number(word)
        if number is None and re.fullmatch(r"-?\d{1,3},\d{3}", word) and not word.startswith("0"):
            raise DataError(
                f"{shown(word)} may have a decimal comma or a thousands mark. Use a point, or none.", line=line
            )
        number = parse_number(word.replace(",", ".")) if number is None else number
        if number is None or not math.isfinite(number):
            raise DataError(f"{shown(word)} is not a number. Give every cell a plain number.", line=line)
        numbers.append(number)
    return numbers


def _full_form(lines: Lines, size: int) -> np.ndarray:
    (first, shape), *rows = lines
    if _numbers(shape, first) != [size, size]:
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
    return np.array([_numbers(words, number) for number, words in rows])


def _old_form(lines: Lines, size: int) -> np.ndarray:
    """Lines of true index, predicted index and cost. Errors that are not listed cost 1."""
    matrix, seen = 1 - np.eye(size), set()
    for number, words in lines:
        *cell, cost = _numbers(words, number)
        if len(cell) != 2 or not set(cell) <= set(range(size)) or tuple(cell) in seen or cost <= 0:
            raise DataError(
                f"expected two class numbers below {size} and a cost above 0. "
                f"For a full matrix, start the file with the line '{size} {size}'.",
                line=number,
            )
        seen.add(tuple(cell))
        matrix[int(cell[0]), int(cell[1])] = cost
    return matrix


def labelled_matrix(text: str) -> tuple[list[str], np.ndarray]:
    """Read CSV in which one row and the first column name the same classes. Titles above it are skipped."""
    for delimiter in ",;\t|":
        try:
            cells = [
                [cell.strip() for cell in row]
                for row in csv.reader(text.split("\n"), delimiter=delimiter, skipinitialspace=True)
            ]
        except csv.Error:
            continue
        lines = [(number, _without_trailing_blanks(row)) for number, row in enumerate(cells, 1) if any(row)]
        for start, (_, header) in enumerate(lines[:20]):
            rows = lines[start + 1 :]
            labels = header[-len(rows) :]
            if len(rows) > 1 and len(header) - len(rows) in (0, 1) and len(header) + 1 >= len(rows[0][1]) > 2:
                return labels, _labelled_rows(labels, rows)
    raise DataError(
        "this is not a square matrix. Give CSV with the class names in the first row and the first column, "
        "or a WEKA cost file that starts with its size, as in '2 2'."
    )


def _without_trailing_blanks(row: list[str]) -> list[str]:
    return row[: max(position for position, cell in enumerate(row) if cell) + 1]


def _labelled_rows(labels: list[str], rows: Lines) -> np.ndarray:
    for number, row in rows:
        if len(row) != len(labels) + 1:
            raise DataError(f"expected a class name and {len(labels)} numbers. Fill in every cell.", line=number)
    try:
        order = label_positions([row[0] for _, row in rows], labels, "")
    except DataError:
        names = listed(row[0] for _, row in rows)
        raise DataError(
            f"the rows are {names}, but the columns {listed(labels)}. Name the classes on both sides.", line=rows[0][0]
        ) from None
    return np.array([_numbers(row[1:], number) for number, row in rows])[order]
