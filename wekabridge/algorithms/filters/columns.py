"""What the filters share: WEKA's ranges of attributes, such as `first-3,7,last`, and maps to their new columns."""

from collections.abc import Mapping, Sequence

from wekabridge.data.header import Attribute, Header
from wekabridge.errors import LearnerError, UsageError
from wekabridge.models.columns import Column
from wekabridge.models.transform import ColumnMap, Transform
from wekabridge.utils.text import quoted

NewColumn = tuple[Attribute, Column]


def with_new_columns(before: Header, changes: Mapping[int, Sequence[NewColumn]]) -> list[Transform]:
    """Return the map that replaces each attribute in `changes` by any number of new ones. The others are copied."""
    attributes: dict[str, Attribute] = {}
    columns: list[Column] = []
    class_index = -1
    for at, old in enumerate(before.attributes):
        for attribute, column in changes.get(at, [(old, Column(at))]):
            if attribute.name in attributes:
                raise LearnerError(f"A filter would make two attributes named {quoted(attribute.name)}. Rename one.")
            if at == before.class_index:
                class_index = len(columns)
            attributes[attribute.name] = attribute
            columns.append(column)
    return [ColumnMap(Header(before.relation, tuple(attributes.values()), class_index), tuple(columns))]


def kept_columns(before: Header, after: Header) -> list[Transform]:
    """Return the map of a filter that only drops and reorders.

    The names show what it did, where its saved positions may not.
    """
    positions = {attribute.name: at for at, attribute in enumerate(before.attributes)}
    return [ColumnMap(after, tuple(Column(positions[attribute.name]) for attribute in after.attributes))]


def numeric_predictors(header: Header) -> list[int]:
    """Return the positions of the numeric attributes other than the class. To a filter, a date is a number."""
    attributes = enumerate(header.attributes)
    return [at for at, attribute in attributes if at != header.class_index and attribute.kind in ("numeric", "date")]


def attributes_in(ranges: str, count: int, is_inverted: bool = False) -> list[int]:
    """Return the positions from 0 of the named attributes among `count`, or of all the others, in ascending order."""
    named = set(named_in(ranges, count))
    return [at for at in range(count) if (at in named) != is_inverted]


def named_in(ranges: str, count: int) -> list[int]:
    """Return the positions from 0 of the named attributes of `count`, in the order and as often as they are named."""

    def position(word: str) -> int:
        word = {"first": "1", "last": str(count)}.get(word.lower(), word)
        if not (word.isascii() and word.isdecimal() and len(word) < 10 and 1 <= int(word) <= count):
            raise UsageError(
                f"{quoted(ranges)} is no range of the {count} attributes. Count them from 1, as in first-3,5,last."
            )
        return int(word) - 1

    if not ranges:
        return []
    named: list[int] = []
    for part in ranges.removesuffix(",").split(","):
        ends = [position(word) for word in part.strip().split("-", 1)]
        named += range(min(ends), max(ends) + 1)
    return named


def range_flags(ranges: str, is_inverted: bool) -> str:
    """Return the options that choose these attributes, as a user would type them."""
    return f"-V -R {ranges}" if is_inverted else f"-R {ranges}"
