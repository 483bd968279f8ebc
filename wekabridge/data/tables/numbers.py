"""Numbers as people type them: with either decimal mark, with thousands marks, and in options such as `a=0,b=0.1`."""

import math
import re
from collections.abc import Collection, Mapping
from typing import Any

from wekabridge.data.arff.cells import parse_number
from wekabridge.errors import UsageError
from wekabridge.utils.text import quoted

MISSING_MARKS = frozenset(["na", "n/a", "n.a.", "nan", "null", "#n/a", "<na>", "#null!", "missing", "-", "--", "."])
"""In a column of numbers, in any letter case. Among labels they are labels, as in WEKA."""

_PLAIN = re.compile(r"[+-]?(?:(?:\d++\.?\d*+|\.\d++)(?:e[+-]?\d++)?|inf|infinity)", re.I | re.A)
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}(?:[, ']\d{3})++(?:\.\d*+)?", re.A)
_WITH_UNIT = re.compile(r"[-+(]?[$€£¥₹]?\s?[-+]?\d[\d.,' ]*+[%$€£]?[-)]?")
_MONTHS = re.compile(r"(?:0?[1-9]|1[0-2])\.(?:19|20)\d\d|(?:19|20)\d\d\.(?:0[1-9]|1[0-2])", re.A)
_TWO_PAIRS = re.compile(r"\d\d\.\d\d", re.A)
_TYPOGRAPHY = str.maketrans("\u2212\u00a0\u202f\u2009\u2019", "-   '")
_SWAP = str.maketrans(",.", ".,")


def is_missing_mark(cell: Any) -> bool:
    return isinstance(cell, str) and (cell.lower() in MISSING_MARKS or cell == "None")


def has_unit(cell: Any) -> bool:
    """Return whether a text that is no number is one with a currency, a percent sign, brackets or a final minus."""
    text = cell.translate(_TYPOGRAPHY) if isinstance(cell, str) else ""
    return bool(_WITH_UNIT.fullmatch(text)) and (text.endswith("-") or any(sign in text for sign in "$€£¥₹%("))


def are_dotted_dates(cells: Collection[Any]) -> bool:
    """Return whether the distinct numbers of a column are all like 03.2020 or 2020.03, or like 08.30 and 24.12."""
    if len(cells) < 2 or not all(isinstance(cell, str) for cell in cells):
        return False
    if all(map(_MONTHS.fullmatch, cells)):
        return True
    return all(map(_TWO_PAIRS.fullmatch, cells)) and any(cell[0] == "0" for cell in cells)


def readings(cell: Any) -> tuple[float, float]:
    """Return a cell's value if the decimal mark is a point, and if it is a comma. NaN where it is no number."""
    if not isinstance(cell, str):
        return (cell, cell) if isinstance(cell, int | float) else (math.nan, math.nan)
    if _PLAIN.fullmatch(cell):
        if "." not in cell:
            return float(cell), float(cell)
        if cell[-4:-3] != ".":
            return float(cell), math.nan
    text = cell.translate(_TYPOGRAPHY)
    return _with_point(text), _with_point(text.translate(_SWAP))


def _with_point(text: str) -> float:
    if _THOUSANDS.fullmatch(text):
        return float(re.sub(r"[, ']", "", text))
    return float(text) if _PLAIN.fullmatch(text) else math.nan


# A name may itself hold commas or equals signs, as in `<=50K=0,>50K=1`.
_PAIR = re.compile(r"\s*(.+?)\s*=\s*([-+]?[\d.]+(?:[eE][-+]?\d+)?)\s*(?:[,;]\s*(?=\S)|[,;]?\s*$)")


def named_numbers(given: Mapping[str, float] | str, option: str) -> list[tuple[str, float]]:
    if not isinstance(given, str):
        return [(str(name), float(number)) for name, number in given.items()]
    pairs: list[tuple[str, float]] = []
    position = 0
    while position < len(given) or not pairs:
        match = _PAIR.match(given, position)
        number = parse_number(match[2]) if match else None
        if not match or number is None or re.match(r"\d+,", match[1]):
            raise UsageError(
                f"{option} cannot read {quoted(given[position:])}. Write name=number,name=number, with points."
            )
        pairs.append((match[1], number))
        position = match.end()
    return pairs
