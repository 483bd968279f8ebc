"""The parts of an evaluation in text: summary lines, the class table and the confusion matrix."""

import re

import numpy as np

from wekabridge.errors import DataError
from wekabridge.legacy.output.figures import COLUMNS, SUMMARY, second_title
from wekabridge.legacy.output.run import Figure, Key
from wekabridge.utils.text import quoted

Lines = list[tuple[int, str]]

NUMBER = r"(?:-?\d++(?:[.,]\d++)?(?:E-?\d++)?|-?Infinity|NaN|\?|\ufffd)"
TABLE_HEADER = re.compile(r"TP Rate\W+FP Rate\b", re.I)
MATRIX_HEADER = re.compile(r"((?:[a-z]{1,3}[\s&]++){2,}+)<-+\s*classified as", re.I)
# The letter s is optional because WEKA's own primer, which people copy from, lacks it.
_TITLES = {re.sub(r"\W|s\b", "", title.lower()): title for title in SUMMARY}
_TITLE = "|".join(r"\s+".join(map(re.escape, title.removesuffix("s").split())) + "s?" for title in SUMMARY)
_SUMMARY_LINE = re.compile(rf"({_TITLE})(?![a-z])[\s:=]*+(.*)", re.I)
_SUMMARY_VALUES = re.compile(rf"({NUMBER})\s*+(?:%|bits)?(?:\s*+({NUMBER})\s*+(?:%|bits/instance))?(?:\s++[^\d\s].*)?")
_MATRIX_ROW = re.compile(r"([\d.,\s&]++)\|?\s*+([a-z]{1,3})\s*+=\s?(.*)", re.I)


def _figure(text: str, line: int) -> Figure:
    return Figure(text.replace(",", "."), line)


def summary_figures(text: str, line: int) -> dict[Key, Figure]:
    """Return the one or two figures on a line of a summary, or none if it is no such line."""
    match = _SUMMARY_LINE.match(text)
    if not match or not re.match(rf"{NUMBER}|\S*\d", match[2]):
        return {}
    title, values = _TITLES[re.sub(r"\W|s\b", "", match[1].lower())], _SUMMARY_VALUES.fullmatch(match[2])
    if not values:
        raise DataError(f"{quoted(match[2])} is not how WEKA prints {title}. Restore the line.", line=line)
    if second_title(title).endswith("%") and not values[2] and re.match(rf"{NUMBER}\s*%", match[2]):
        return {(second_title(title), None): _figure(values[1], line)}  # the count was not copied
    titles = zip((title, second_title(title)), values.groups(), strict=True)
    return {(name, None): _figure(value, line) for name, value in titles if value}


def class_table(header: str, lines: Lines) -> tuple[dict[Key, Figure], list[str], int]:
    """Read the rows under a table's header. Return the figures, the labels, and how many lines that took."""
    titles = sorted(
        (title for title in COLUMNS if title.lower() in header.lower()), key=lambda t: header.lower().index(t.lower())
    )
    cells = r"[\s&]+".join([f"({NUMBER})"] * len(titles))
    row, average = re.compile(rf"{cells}[\s&]+(.*)"), re.compile(rf"Weighted Avg\.?[\s&]*{cells}(.*)", re.I)
    figures: dict[Key, Figure] = {}
    labels: list[str] = []
    for taken, (line, text) in enumerate(lines):
        is_average = bool(match := average.fullmatch(text))
        if not (match := match or row.fullmatch(text)):
            return figures, labels, taken
        # More averages than columns: the table was edited, and the figures no longer stand under their titles.
        if not (is_average and re.search(r"\d", match.groups()[-1])):
            label = None if is_average else len(labels)
            figures |= {
                (title, label): _figure(cell, line) for title, cell in zip(titles, match.groups(), strict=False)
            }
        if is_average:
            return figures, labels, taken + 1
        labels.append(_label(match.groups()[-1], text))
    return figures, labels, len(lines)


def confusion_matrix(header: str, lines: Lines) -> tuple[np.ndarray | None, list[str], int]:
    """Read the rows under a matrix's header. Return the counts (None if rows are lacking), labels and lines taken."""
    letters = re.findall(r"[a-z]+", header.lower())
    counts, labels = [], []
    for letter, (line, text) in zip(letters, lines, strict=False):
        if not (match := _MATRIX_ROW.fullmatch(text)):
            break
        cells = match[1].replace("&", " ").replace(",", ".").split()
        if len(cells) != len(letters) or match[2].lower() != letter or not all(re.fullmatch(NUMBER, c) for c in cells):
            raise DataError(f"expected row {letter} of the matrix, with {len(letters)} counts. Restore it.", line=line)
        counts.append([float(cell) for cell in cells])
        labels.append(_label(match[3], text))
    return np.array(counts) if len(counts) == len(letters) else None, labels, len(counts)


def _label(label: str, row: str) -> str:
    """Return a label without the two backslashes that end a row which was turned into LaTeX."""
    return label.removesuffix("\\\\").strip() if "&" in row else label
