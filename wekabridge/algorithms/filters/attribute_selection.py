"""The AttributeSelection filter."""

from wekabridge.algorithms.algorithm import Filter, NotModelled
from wekabridge.algorithms.filters.columns import kept_columns
from wekabridge.data.header import Header
from wekabridge.legacy.serialised import JavaObject
from wekabridge.models.transform import Transform


def transforms_of_selection(selection: JavaObject, before: Header, after: Header) -> list[Transform]:
    if selection.m_transformer is not None:
        raise NotModelled(f"{selection.m_transformer.short_name} runs only in Java.")
    return [] if before.attributes == after.attributes else kept_columns(before, after)


def read(saved: JavaObject, before: Header, after: Header) -> list[Transform]:
    return transforms_of_selection(saved.m_trainSelector, before, after)


ALGORITHM = Filter("weka.filters.supervised.attribute.AttributeSelection", "Keeps selected attributes", read=read)
