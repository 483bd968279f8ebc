"""From one ARFF token to one float."""

import math
import re
from collections.abc import Callable
from typing import Any

from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.arff.tokens import unquote
from wekabridge.data.header import Attribute
from wekabridge.errors import DataError
from wekabridge.utils.text import join_names, quoted, suggestion

_DECIMAL = re.compile(r"([+-]?(?:\d++\.?\d*+|\.\d++)(?:e[+-]?\d++)?)[fd]?|([+-]?(?:nan|inf|infinity))", re.I | re.A)
_HEXADECIMAL = re.compile(r"([+-]?0x(?:[\da-f]++\.?[\da-f]*+|\.[\da-f]++)p[+-]?\d++)[fd]?", re.I | re.A)


def parse_number(text: str) -> float | None:
    """Read a number as Java spells it, or as Python spells inf and nan."""
    text = text.strip(" \t")
    if match := _DECIMAL.fullmatch(text):
        return float(match[1] or match[2])
    if match := _HEXADECIMAL.fullmatch(text):
        try:
            return float.fromhex(match[1])
        except OverflowError:
            return -math.inf if text[0] == "-" else math.inf
    return None


def parse_weight(tokens: list[str]) -> float:
    weight = parse_number(unquote(tokens[1])) if len(tokens) == 3 and tokens[2] == "}" else None
    if weight is None or not 0 <= weight < math.inf:
        raise DataError(
            f"{quoted(''.join(tokens))} is not a weight. End the line with a number from 0 up, as in {{2.5}}."
        )
    return weight


def cell_reader(
    attribute: Attribute, pool: list[Any], read_bag: Callable[[Attribute, str, bool], Any], like_weka: bool
) -> Callable[[str], float]:
    """Return a function from a token to its float. Texts and bags are added to `pool`."""
    positions = {label: float(position) for position, label in enumerate(attribute.labels)}
    pattern = DatePattern(attribute.date_pattern) if attribute.date_pattern is not None else None

    def read(token: str) -> float:
        if token == "?":
            return math.nan
        if token in ("{", "}"):
            raise DataError(
                f"found {token} where a value of {quoted(attribute.name)} belongs. Add it, or ? if missing."
            )
        text = unquote(token)
        if attribute.kind == "numeric":
            number = parse_number(text)
            if number is None:
                raise DataError(
                    f"{quoted(text)} is not a number, as {quoted(attribute.name)} needs. Write ? if missing."
                )
            return number
        if pattern:
            return pattern.parse(text, ignore_rest=like_weka)
        if attribute.kind == "relational":
            pool.append(read_bag(attribute, text, like_weka))
            return len(pool) - 1
        if text not in positions:
            if attribute.kind == "nominal":
                raise _undeclared(attribute, text)
            positions[text] = len(pool)
            pool.append(text)
        return positions[text]

    return read


def _undeclared(attribute: Attribute, text: str) -> DataError:
    remedy = suggestion(text, attribute.labels, "Declare it in the header, or write ? if missing.")
    return DataError(
        f"{quoted(text)} is not a declared value of {quoted(attribute.name)} ({join_names(attribute.labels)}). {remedy}"
    )
