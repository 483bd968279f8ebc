"""What a .model file holds: WEKA's object and, usually, the header of its training data."""

import gzip
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from wekabridge.data.attribute import Attribute, Kind
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Header
from wekabridge.errors import DataError, shown
from wekabridge.files import FilePath
from wekabridge.legacy.serialised import JavaObject, items_of, read_objects

_KINDS: tuple[Kind, ...] = ("numeric", "nominal", "string", "date", "relational")
_INSTANCES, _ATTRIBUTE = "weka.core.Instances", "weka.core.Attribute"
_SEARCHED_OBJECTS = 20_000
_LONGEST_LABEL = 2**24
_MOST_CELLS = 2**27
_STAND_INS = {"m_calibrator", "m_calibrationDataHeader", "m_logistic", "m_numericData", "m_numericDataHeader"}
"""Fields that lead to data which a learner made for itself, under a name that does not say so."""
_REMEDY = "Give the data that it was trained on."

LAYOUT_FAULTS = (AttributeError, TypeError, ValueError, LookupError, ArithmeticError, RecursionError)
"""What reading fields raises if the objects are not those that WEKA writes."""


class HeaderLacking(DataError):
    """A model was saved with no header, and no data was given."""

    def at(self, path: FilePath | None, line: int | None = None) -> "HeaderLacking":
        return HeaderLacking(self.message, self.path or path)


@dataclass(frozen=True)
class SavedModel:
    item: JavaObject
    header: Header
    is_header_given: bool = False
    """Whether the header is that of the user's data, since the file has none."""


def read_saved_model(content: bytes, given: Header | None = None) -> SavedModel:
    """`given` is the header of the training data, for a model that keeps none. It is checked as far as possible."""
    item, *rest = read_objects(content, 2) or [None]
    if not isinstance(item, JavaObject) or item.class_name.startswith(("java.", "weka.core.")):
        raise DataError("holds no model, so it was not loaded. Save one with the Explorer's 'Save model', or with -d.")
    if item.class_name.startswith("weka.clusterers."):
        raise DataError(f"holds the clusterer {item.short_name}. Only the model of a classifier can be loaded.")
    try:
        headers = [header_of(other) for other in rest if isinstance(other, JavaObject) and other.is_a(_INSTANCES)]
        kept, attributes = (headers[0], {}) if headers else _kept_header(item)
    except LAYOUT_FAULTS as error:
        raise DataError(f"has a damaged header ({error}). Copy it again, as a binary file.") from None
    if kept and given and _without_weights(kept) != _without_weights(given):
        raise DataError("was trained on other attributes than the data has. Give its own data, or none.")
    if kept:
        return SavedModel(item, kept)
    if given is None:
        raise HeaderLacking("does not describe its attributes. Give its training data too, as `data`.")
    for position, attribute in attributes.items():
        if [(a.name, a.labels) for a in given.attributes[position : position + 1]] != [attribute]:
            raise DataError(f"has {shown(attribute[0])} as attribute {position + 1}, but the data does not. {_REMEDY}")
    return SavedModel(item, given, is_header_given=True)


def _without_weights(header: Header) -> list[Attribute]:
    """WEKA 3.6 reads no weights of attributes."""
    return [replace(attribute, weight=1.0) for attribute in header.attributes]


def header_of(instances: JavaObject) -> Header:
    """The header of one of WEKA's data sets."""
    attributes = tuple(map(attribute_of, items_of(instances.m_Attributes)))
    if not -1 <= instances.m_ClassIndex < len(attributes):
        raise ValueError("its class is no attribute")
    return Header(str(instances.m_RelationName), attributes, instances.m_ClassIndex)


def rows_of(instances: JavaObject) -> Encoded:
    """The rows of one of WEKA's data sets, all as dense ones."""
    header, rows = header_of(instances), items_of(instances.m_Instances)
    if len(rows) * len(header.attributes) > _MOST_CELLS:
        raise DataError(f"keeps training rows of more than the limit of {_MOST_CELLS:,} cells. Use `engine` java.")
    values = np.zeros((len(rows), len(header.attributes)))
    for cells, row in zip(values, rows, strict=True):
        # A sparse row lists its positions, and a binary sparse one nothing else.
        cells[row.get("m_Indices", slice(None))] = 1 if row.m_AttValues is None else row.m_AttValues
    weights = np.array([row.m_Weight for row in rows], float)
    return Encoded(header.relation, header.attributes, values, weights, header.class_index)


def attribute_of(item: JavaObject) -> Attribute:
    kind, details = _KINDS[item.m_Type], item.get("m_AttributeInfo") or item
    return Attribute(
        _text(item.m_Name),
        kind,
        tuple(map(_text, items_of(details.m_Values))) if kind == "nominal" else (),
        _text(details.m_DateFormat.pattern) if kind == "date" else None,
        float(item.get("m_Weight", 1.0)),
        header_of(details.m_Header).attributes if kind == "relational" else (),
        _time_zone(details.m_DateFormat) if kind == "date" else "UTC",
    )


def _time_zone(date_format: JavaObject) -> str:
    """The zone in which WEKA read these dates, unless each date says its own."""
    zone = date_format.calendar.zone
    if re.search("[zZX]", re.sub("'[^']*'", "", date_format.pattern)):
        return "UTC"
    if zone.get("transitions") is not None or zone.get("useDaylight"):
        return _text(zone.ID)
    hours, minutes = divmod(abs(zone.rawOffset) // 60_000, 60)
    return f"GMT{'-' if zone.rawOffset < 0 else '+'}{hours:02}:{minutes:02}" if zone.rawOffset else "UTC"


def _text(value: Any) -> str:
    """WEKA keeps a long label as a small stream of its own."""
    if isinstance(value, JavaObject):
        content = value.m_storedObjectArray.tobytes()
        if value.m_isCompressed:
            try:
                content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(_LONGEST_LABEL)
            except (OSError, EOFError) as error:
                raise ValueError(str(error)) from None
        (value,) = read_objects(content, 1)
    if not isinstance(value, str):
        raise TypeError("a name is no text")
    return value


def _kept_header(model: JavaObject) -> tuple[Header | None, dict[int, tuple[str, tuple[str, ...]]]]:
    """The header of the training data, where the model keeps one. Otherwise the single attributes that it keeps."""
    headers: list[tuple[str, JavaObject]] = []
    attributes = {}
    for item in islice(objects_in(model), _SEARCHED_OBJECTS):
        if item.get("m_NumericClassData") is not None:
            headers.append((item.m_NumericClassData.m_RelationName, item))
        elif item.is_a(_INSTANCES) and item.m_ClassIndex >= 0:
            headers.append((item.m_RelationName, item))
        elif item.is_a(_ATTRIBUTE) and item.m_Index >= 0:
            attribute = attribute_of(item)
            attributes[item.m_Index] = attribute.name, attribute.labels
    # Each filter inside a model adds its name to the relation's, so the shortest name is that of the input.
    if not headers:
        return None, attributes
    _, keeper = min(headers, key=lambda entry: len(entry[0]))
    return header_of(keeper) if keeper.is_a(_INSTANCES) else _before_boosting(keeper), attributes


def _before_boosting(booster: JavaObject) -> Header:
    """LogitBoost keeps its class apart from its data, where a number stands in for it."""
    header = header_of(booster.m_NumericClassData)
    attributes = list(header.attributes)
    attributes[header.class_index] = attribute_of(booster.m_ClassAttribute)
    return replace(header, attributes=tuple(attributes))


def objects_in(root: JavaObject) -> Iterator[JavaObject]:
    """Each object that `root` leads to, nearest first, without going into data sets or `_STAND_INS`."""
    seen, waiting = set(), deque[Any]([root])
    while waiting:
        item = waiting.popleft()
        if not isinstance(item, JavaObject | list) or id(item) in seen:
            continue
        seen.add(id(item))
        if isinstance(item, list):
            waiting += item
            continue
        yield item
        if not item.is_a(_INSTANCES):
            waiting += [*(value for name, value in item.fields.items() if name not in _STAND_INS), *item.written]
