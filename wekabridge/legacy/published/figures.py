"""A figure in a cell, with its percent sign, its spread and its mark."""

import re
import unicodedata
from dataclasses import dataclass

_NUMBER = r"(?:\d{1,12}(?:[.,]\d{1,20})?|[.,]\d{1,20})(?:[eE][-+]?\d{1,2})?"
_PLUS_MINUS = r"(?:±|\+/?-)"
_FIGURE = re.compile(
    rf"(?P<before>%)? ?(?P<number>-?{_NUMBER}) ?(?P<percent>%)? ?"
    rf"(?:{_PLUS_MINUS} ?(?P<spread>{_NUMBER}) ?(?P<after>%)?"
    rf"|[(\[] ?{_PLUS_MINUS}? ?(?P<bracketed>{_NUMBER}) ?(?P<inside>%)? ?[)\]])?"
    r" ?(?P<mark>[v*])?[ *†‡•◦∘°↑↓]*"
)
_BLANK = re.compile(r"[-\u2013\u2014?/ ]*|n/?a|nan", re.I)
_LONGEST = 80


@dataclass(frozen=True)
class PrintedFigure:
    number: str
    """With a decimal point, whichever mark the table has."""
    is_percent: bool = False
    spread: str | None = None
    mark: str | None = None
    share: str | None = None
    """The percentage in brackets after a count, as in "144 (96%)"."""


def tidy(text: str) -> str:
    """Return the text on one line, with plain spaces, digits and minus signs."""
    text = unicodedata.normalize("NFKC", re.sub("[\u200b\ufeff\xad]", "", text))
    return " ".join(text.replace("\u2212", "-").replace("\u2217", "*").split())


def figure_in(cell: str) -> PrintedFigure | None:
    match = _FIGURE.fullmatch(cell) if len(cell) <= _LONGEST else None
    if not match:
        return None
    number, spread = _with_point(match["number"]), match["spread"] or match["bracketed"]
    if match["inside"] and not match["percent"] and number.isdigit():
        return PrintedFigure(number, share=_with_point(spread))
    is_percent = any(match[sign] for sign in ("before", "percent", "after"))
    return PrintedFigure(number, is_percent, spread and _with_point(spread), match["mark"])


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


def _with_point(number: str) -> str:
    return re.sub(r"^(-?)\.", r"\g<1>0.", number.replace(",", "."))
