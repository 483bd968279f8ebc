"""Dates in Java's pattern language, in UTC and with English names."""

import re
from datetime import date, datetime, timedelta
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from wekabridge.errors import DataError
from wekabridge.utils.text import quoted

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_WEEKDAYS = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"]
_ZONES = {"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "NZST": 12}
_ZONES |= {"NZDT": 13, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_RANGES = {"H": (0, 23), "k": (1, 24), "K": (0, 11), "h": (1, 12), "m": (0, 59), "s": (0, 59), "S": (0, 999)}
_NAMES = {"M": _MONTHS, "E": _WEEKDAYS, "a": ["AM", "PM"], "G": ["AD"]}
_PART = re.compile(r"([A-Za-z])\1*+|''|'((?:[^']|'')++)'|([^A-Za-z'])")
_OFFSET = r"(?:GMT)?[+-]\d\d?(?::?\d\d)?"
_EPOCH = date(1970, 1, 1).toordinal()
_GREGORIAN_START = date(1582, 10, 15)
_DAY_MS = 86_400_000
_MAX_PATTERN = 200


class _PatternPart(NamedTuple):
    """A field such as `yyyy`, or literal text. The letter of any time zone is Z, and that of literal text is empty."""

    letter: str
    width: int
    literal: str


class DatePattern:
    """A pattern such as `yyyy-MM-dd HH:mm`. As in Java, dates before 15 October 1582 are Julian."""

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern
        self._parts, self._regex = _compiled(pattern)
        self._fields = [part for part in self._parts if part.letter]

    @property
    def has_zone(self) -> bool:
        """Whether each date says its own time zone."""
        return any(part.letter == "Z" for part in self._parts)

    def parse(self, text: str, *, ignore_rest: bool = False) -> float:
        """Return milliseconds since 1970."""
        match = self._regex.match(text)
        if match and text[match.end() :].strip() and not ignore_rest:
            raise DataError(
                f"the pattern {quoted(self.pattern)} leaves out the end of {quoted(text)}. "
                "Extend the pattern, or drop that part as WEKA does with `like_weka`."
            )
        try:
            if match:
                return float(self._milliseconds(match.groups()))
        except (ValueError, OverflowError):
            pass
        raise DataError(f"{quoted(text)} is not a date of the form {quoted(self.pattern)}. Mend it, or write ?.")

    def lacks_century(self, text: str) -> bool:
        """Return whether a date has two digits for a year that the pattern wants in full.

        Java reads 20 as the year 20.
        """
        match = self._regex.match(text)
        if not match:
            return False
        values = zip(self._fields, match.groups(), strict=True)
        return any(field.letter == "y" and field.width > 2 and len(value) <= 2 for field, value in values)

    def _milliseconds(self, texts: tuple[str, ...]) -> int:
        found = {
            field.letter: _value(field.letter, field.width, text)
            for field, text in zip(self._fields, texts, strict=True)
        }
        year = found.get("y", 1970)
        if "D" in found:
            if not 1 <= found["D"] <= _days(year + 1, 1, 1) - _days(year, 1, 1):
                raise ValueError
            days = _days(year, 1, 1) + found["D"] - 1
        else:
            days = _days(year, found.get("M", 1), found.get("d", 1))
        if "E" in found and "d" in found and (days + 3) % 7 + 1 != found["E"]:
            raise ValueError
        hour = found.get("h", found.get("K", 0)) % 12 + 12 * (found.get("a", 1) - 1)
        hour = found.get("H", found.get("k", hour)) % 24
        minutes = hour * 60 + found.get("m", 0) - found.get("Z", 0)
        return days * _DAY_MS + (minutes * 60 + found.get("s", 0)) * 1000 + found.get("S", 0)

    def format(self, milliseconds: float) -> str:
        days, rest = divmod(int(milliseconds), _DAY_MS)
        year, month, day = _calendar(days)
        time = datetime.min + timedelta(milliseconds=rest)
        values = {"y": year, "M": month, "d": day, "D": days - _days(year, 1, 1) + 1, "E": (days + 3) % 7 + 1}
        values |= {"H": time.hour, "k": time.hour or 24, "K": time.hour % 12, "h": time.hour % 12 or 12, "G": 1}
        values |= {"a": time.hour // 12 + 1, "m": time.minute, "s": time.second, "S": rest % 1000}
        texts = []
        for letter, width, literal in self._parts:
            if letter in ("", "Z"):
                texts.append(literal)
            elif _is_named(letter, width):
                name = _NAMES[letter][values[letter] - 1]
                texts.append(name if width > 3 else name[:3])
            elif (letter, width) == ("y", 2):
                texts.append(str(year % 100).zfill(2))
            else:
                texts.append(str(values[letter]).zfill(width))
        return "".join(texts)


def _is_named(letter: str, width: int) -> bool:
    return letter in _NAMES and (letter != "M" or width > 2)


@cache
def _compiled(pattern: str) -> tuple[list[_PatternPart], re.Pattern[str]]:
    parts = _parts_of(pattern)
    return parts, _regex_of(parts)


def _parts_of(pattern: str) -> list[_PatternPart]:
    matches = list(_PART.finditer(pattern[:_MAX_PATTERN]))
    if "".join(match[0] for match in matches) != pattern:
        raise DataError(f"{quoted(pattern)} is not a date pattern. Close its quote, and keep it short.")
    parts = []
    for match in matches:
        letter = (match[1] or "").replace("L", "M")
        if not letter:
            parts.append(_PatternPart("", 0, (match[2] or match[3] or "'").replace("''", "'")))
        elif letter in "zZX":
            parts.append(_PatternPart("Z", 1, {"z": "UTC", "Z": "+0000", "X": "Z"}[letter]))
        elif letter in "yMdDEaGHkKhmsS":
            parts.append(_PatternPart(letter, len(match[0]), ""))
        else:
            raise DataError(
                f"the date pattern {quoted(pattern)} has the letter {letter}, which is not supported. "
                "Use y for the year, M for the month and d for the day, and quote other text."
            )
    return parts


def _regex_of(parts: list[_PatternPart]) -> re.Pattern[str]:
    """Return the expression that reads a date, with a group for each field."""
    pieces = []
    for (letter, width, literal), following in pairwise([*parts, _PatternPart("", 0, "")]):
        if not letter:
            pieces.append(re.escape(literal))
        elif letter == "Z":
            pieces.append(rf"[ \t]*+({_OFFSET}|(?i:{'|'.join(_ZONES)}))")
        elif _is_named(letter, width):
            pieces.append(f"((?i:{'|'.join(_NAMES[letter] + [name[:3] for name in _NAMES[letter]])}))")
        else:
            # Only a number that touches the next one is limited to its width.
            touches = following.letter not in ("", "Z") and not _is_named(following.letter, following.width)
            pieces.append(rf"[ \t]*+(\d{{1,{width if touches else 18}}}+)")
    return re.compile("".join(pieces), re.ASCII)


def _value(letter: str, width: int, text: str) -> int:
    if letter == "Z":
        if text.upper() in _ZONES:
            return _ZONES[text.upper()] * 60
        offset = text.removeprefix("GMT").replace(":", "")
        hours, minutes = divmod(int(offset[1:]), 100) if len(offset) > 3 else (int(offset[1:]), 0)
        if hours > 23 or minutes > 59:
            raise ValueError
        return (hours * 60 + minutes) * (-1 if offset[0] == "-" else 1)
    if _is_named(letter, width):
        return [name[:3].lower() for name in _NAMES[letter]].index(text[:3].lower()) + 1
    value = int(text)
    if letter == "y" and width <= 2 and len(text) == 2:
        first = date.today().year - 80
        return first + (value - first) % 100
    low, high = _RANGES.get(letter, (1, 9999))
    if not low <= value <= high:
        raise ValueError
    return value
    """Return the days since 1970."""


def _days(year: int, month: int, day: int) -> int:
    """Days since 1970."""
    if (year, month, day) >= (1582, 10, 15):
        return date(year, month, day).toordinal() - _EPOCH
    if (year, month, day) > (1582, 10, 4):
        raise ValueError
    day_of_year = date(2001 if year % 4 else 2000, month, day).timetuple().tm_yday
    return (year - 1) * 365 + (year - 1) // 4 + day_of_year - 2 - _EPOCH
    """Return the year, month and day, as the inverse of `_days`."""


def _calendar(days: int) -> tuple[int, int, int]:
    """The inverse of `_days`."""
    if days + _EPOCH >= _GREGORIAN_START.toordinal():
        day = date.fromordinal(days + _EPOCH)
        return day.year, day.month, day.day
    cycles, rest = divmod(days + _EPOCH + 1, 1461)
    day = date(2001, 1, 1) + timedelta(rest)
    return cycles * 4 + day.year - 2000, day.month, day.day
