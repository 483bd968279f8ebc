"""A `ColumnMap` from what each attribute becomes."""

from collections.abc import Mapping, Sequence

from wekabridge.data.attribute import Attribute
from wekabridge.data.header import Header
from wekabridge.errors import LearnerError
from wekabridge.models.columns import Column
from wekabridge.models.transform import ColumnMap, Transform
from wekabridge.utils.text import quoted

NewColumn = tuple[Attribute, Column]


def with_new_columns(before: Header, changes: Mapping[int, Sequence[NewColumn]]) -> list[Transform]:
    """Each attribute in `changes` gives way to any number of new ones. The others are copied."""
    attributes: dict[str, Attribute] = {}
    columns: list[Column] = []
    class_index = -1
    for at, old in enumerate(before.attributes):
        for attribute, column in changes[at] if at in changes else [(old, Column(at))]:
            if attribute.name in attributes:
                raise LearnerError(f"A filter would make two attributes named {quoted(attribute.name)}. Rename one.")
            class_index = len(columns) if at == before.class_index else class_index
            attributes[attribute.name] = attribute
            columns.append(column)
    return [ColumnMap(Header(before.relation, tuple(attributes.values()), class_index), tuple(columns))]


def kept_columns(before: Header, after: Header) -> list[Transform]:
    """For a filter that only drops and reorders. The names show what it did, where its saved positions may not."""
    positions = {attribute.name: at for at, attribute in enumerate(before.attributes)}
    return [ColumnMap(after, tuple(Column(positions[attribute.name]) for attribute in after.attributes))]


def numeric_predictors(header: Header) -> list[int]:
    """Their positions. To a filter, a date is a number."""
    attributes = enumerate(header.attributes)
    return [at for at, attribute in attributes if at != header.class_index and attribute.kind in ("numeric", "date")]
