"""XRFF, which is ARFF spelled as XML, with a mark on the class. Its values are judged by the reader of ARFF."""

from collections.abc import Iterator
from typing import Any

from wekabridge.data.arff.reader import translated_dataset
from wekabridge.data.arff.tokens import quote
from wekabridge.data.dataset import Dataset
from wekabridge.data.read_options import ReadOptions
from wekabridge.data.xml_tree import parse_xml
from wekabridge.errors import DataError
from wekabridge.utils.files import Source, read_text
from wekabridge.utils.text import quoted

_BLANKS = "".join(map(chr, range(33)))
"""WEKA trims these from every label and value."""
_KINDS = ("numeric", "nominal", "string", "date", "relational")


def read(path: Source, options: ReadOptions) -> Dataset:
    root = parse_xml(read_text(path, options.encoding))
    attributes, rows = root.findall("header/attributes/attribute"), root.find("body/instances")
    if root.tag != "dataset" or not attributes or rows is None:
        raise DataError("lacks the attributes or the instances of an XRFF dataset. Save it again from WEKA.")
    lines = [(root.line, f"@relation {quote(root.get('name', ''))}"), *_declarations(attributes), (root.line, "@data")]
    lines += _rows(rows, attributes)
    data = translated_dataset(lines, options.like_weka)
    marked = [attribute.get("name", "") for attribute in attributes if attribute.get("class") == "yes"]
    return data.with_class(marked[-1]) if marked else data


def _text(element: Any) -> str:
    return (element.text or "").strip(_BLANKS)


def _declarations(attributes: list[Any]) -> Iterator[tuple[int, str]]:
    for attribute in attributes:
        name, kind = quote(attribute.get("name", "")), attribute.get("type", "")
        if kind not in _KINDS:
            raise DataError(f"{quoted(kind)} is not a type. Use one of {', '.join(_KINDS)}.", line=attribute.line)
        if kind == "nominal":
            kind = "{" + ",".join(quote(_text(label)) for label in attribute.findall("labels/label")) + "}"
        elif kind == "date" and attribute.get("format"):
            kind = f"date {quote(attribute.get('format'))}"
        weight = attribute.find("metadata/property[@name='weight']")
        yield attribute.line, f"@attribute {name} {kind}" + ("" if weight is None else f" {{{quote(_text(weight))}}}")
        if kind == "relational":
            yield from _declarations(attribute.findall("attributes/attribute"))
            yield attribute.line, f"@end {name}"


def _rows(rows: Any, attributes: list[Any]) -> Iterator[tuple[int, str]]:
    for row in rows.findall("instance"):
        values = row.findall("value")
        if row.get("type") == "sparse":
            placed = sorted(((_position(value, len(attributes)), value) for value in values), key=lambda pair: pair[0])
            text = "{" + ",".join(f"{index} {_token(value, attributes[index])}" for index, value in placed) + "}"
        elif len(values) == len(attributes):
            text = ",".join(map(_token, values, attributes))
        else:
            message = f"expected {len(attributes)} values, found {len(values)}."
            raise DataError(f'{message} Write a missing one as <value missing="yes"/>.', line=row.line)
        yield row.line, text + (f",{{{quote(row.get('weight'))}}}" if row.get("weight") else "")


def _position(value: Any, count: int) -> int:
    index = value.get("index", "").strip()
    if not (index.isdecimal() and len(index) < 10 and 1 <= int(index) <= count):
        raise DataError(f"{quoted(index)} is not an index. Give each value one from 1 to {count}.", line=value.line)
    return int(index) - 1


def _token(value: Any, attribute: Any) -> str:
    if value.get("missing") == "yes":
        return "?"
    if attribute.get("type") != "relational":
        return quote(_text(value))
    children = attribute.findall("attributes/attribute")
    return quote("\n".join(text for rows in value.findall("instances") for _, text in _rows(rows, children)))
