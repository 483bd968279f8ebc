"""WEKA's way to name attributes by their positions, as in `first-3,7,last`."""

from wekabridge.errors import UsageError
from wekabridge.utils.text import quoted


def attributes_in(ranges: str, count: int, is_inverted: bool = False) -> list[int]:
    """The positions from 0 of the named attributes among `count`, or of all the others, in ascending order."""
    named = set(named_in(ranges, count))
    return [at for at in range(count) if (at in named) != is_inverted]


def named_in(ranges: str, count: int) -> list[int]:
    """The positions from 0 of the named attributes among `count`, in the order and as often as they are named."""

    def position(word: str) -> int:
        word = {"first": "1", "last": str(count)}.get(word.lower(), word)
        if not (word.isascii() and word.isdecimal() and len(word) < 10 and 1 <= int(word) <= count):
            raise UsageError(
                f"{quoted(ranges)} is no range of the {count} attributes. Count them from 1, as in first-3,5,last."
            )
        return int(word) - 1

    named: list[int] = []
    for part in ranges.removesuffix(",").split(",") if ranges else ():
        ends = [position(word) for word in part.strip().split("-", 1)]
        named += range(min(ends), max(ends) + 1)
    return named
