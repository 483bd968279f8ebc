"""Options of the form `a=0,b=0.1`."""

import re
from collections.abc import Mapping

from wekabridge.data.arff.cells import parse_number
from wekabridge.errors import UsageError
from wekabridge.utils.text import quoted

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
