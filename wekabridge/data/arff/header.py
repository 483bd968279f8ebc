"""Reading an ARFF header."""

import re
from dataclasses import dataclass, replace

from wekabridge.data.arff.cells import parse_weight
from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.arff.tokens import check_line_length, tokenize, unquote
from wekabridge.data.header import DEFAULT_DATE_PATTERN, Attribute
from wekabridge.data.read_options import find_column
from wekabridge.errors import DataError
from wekabridge.utils.text import quoted

MAX_ATTRIBUTES = 500_000
MAX_NESTING = 16

_KEEL_KEYWORDS = ("@input", "@inputs", "@output", "@outputs")
_DATA_KEYWORD = re.compile(rb"@data", re.I)


@dataclass(frozen=True)
class ArffHeader:
    relation: str
    attributes: tuple[Attribute, ...]
    end: int
    """The offset at which the rows start: the line feed after @data, unless a row shares that line."""
    class_index: int = -1
    """The attribute that KEEL's @outputs line names, or else the last."""
    is_keel: bool = False


def read_header(content: bytes, like_weka: bool) -> ArffHeader:
    relation = None
    # The attributes of the file, then those of each relational attribute that is still open.
    levels: list[dict[str, Attribute]] = [{}]
    start = number = count = 0
    class_index, is_keel = -1, False
    while start < len(content):
        end = content.find(b"\n", start)
        end = len(content) if end < 0 else end
        number += 1
        try:
            check_line_length(end - start)
            tokens = tokenize(content[start:end].decode(), like_weka)
            line_start, start = start, end + 1
            if not tokens:
                continue
            keyword = tokens[0].lower()
            if relation is None:
                relation = _relation(tokens)
            elif keyword == "@attribute":
                count += 1
                _declare(levels, _attribute(tokens[1:], like_weka), count)
            elif keyword == "@end" and len(levels) > 1:
                _close(levels)
            elif keyword in _KEEL_KEYWORDS:
                is_keel = True
                if keyword.startswith("@output"):
                    class_index = _output_index(tokens[1:], list(levels[0]))
            elif keyword == "@data":
                _check_complete(levels)
                if len(tokens) > 1:
                    end = next(_DATA_KEYWORD.finditer(content, line_start)).end()
                return ArffHeader(relation, tuple(levels[0].values()), end, class_index, is_keel)
            else:
                raise DataError(f"expected @attribute or @data, found {quoted(tokens[0])}. Put @data before the rows.")
        except DataError as error:
            raise error.at(None, number) from None
    missing = "@relation" if relation is None else "@data"
    raise DataError(f"the file ends before {missing}. Check that it is a whole ARFF file.", line=max(number, 1))


def _relation(tokens: list[str]) -> str:
    if tokens[0].lower() != "@relation":
        raise DataError(f"expected @relation, found {quoted(tokens[0])}. Start with @relation, and comments with %.")
    if len(tokens) != 2:
        raise DataError("@relation takes one name. Put it in quotes if it has spaces.")
    return unquote(tokens[1])


def check_attribute_count(count: int) -> None:
    if count > MAX_ATTRIBUTES:
        raise DataError(f"there are more attributes than the limit of {MAX_ATTRIBUTES:,}. Select fewer.")


def _declare(levels: list[dict[str, Attribute]], attribute: Attribute, count: int) -> None:
    check_attribute_count(count)
    if attribute.name in levels[-1]:
        raise DataError(f"attribute {quoted(attribute.name)} is declared twice. Rename one.")
    levels[-1][attribute.name] = attribute
    if attribute.kind == "relational":
        if len(levels) > MAX_NESTING:
            raise DataError(f"relational attributes nest deeper than the limit of {MAX_NESTING}. Flatten them.")
        levels.append({})


def _close(levels: list[dict[str, Attribute]]) -> None:
    children = tuple(levels.pop().values())
    name = next(reversed(levels[-1]))
    if not children:
        raise DataError(f"relational attribute {quoted(name)} is empty. Declare its attributes before @end.")
    levels[-1][name] = replace(levels[-1][name], children=children)


def _output_index(tokens: list[str], names: list[str]) -> int:
    """Return the position of the class. Of several outputs it is the last, as it would be without the line."""
    return names.index(find_column(unquote(tokens[-1]), names)) if tokens else -1


def _check_complete(levels: list[dict[str, Attribute]]) -> None:
    if len(levels) > 1:
        raise DataError(f"relational attribute {quoted(next(reversed(levels[-2])))} is not closed. Add its @end line.")
    if not levels[0]:
        raise DataError("no attribute is declared. Add an @attribute line for each column.")


def _attribute(tokens: list[str], like_weka: bool) -> Attribute:
    if len(tokens) < 2 or tokens[0] in ("{", "}"):
        raise DataError("@attribute needs a name and a type, as in: @attribute age numeric")
    name, kind, rest = unquote(tokens[0]), unquote(tokens[1]).lower(), tokens[2:]
    if tokens[1] == "{":
        if "}" not in rest:
            raise DataError(f"the labels of {quoted(name)} have no closing brace. Add }} on the same line.")
        close = rest.index("}")
        attribute, rest = Attribute(name, "nominal", _labels(name, rest[:close])), rest[close + 1 :]
    elif kind.partition("[")[0] in ("numeric", "real", "integer"):
        # What follows is a range such as [1,10], which WEKA does not enforce. KEEL may put no space before it.
        attribute = Attribute(name)
        rest = rest[rest.index("{") :] if "{" in rest else []
    elif kind == "date":
        pattern = unquote(rest.pop(0)) if rest and rest[0] != "{" else DEFAULT_DATE_PATTERN
        DatePattern(pattern)  # refuses a bad pattern
        attribute = Attribute(name, "date", date_pattern=pattern)
    elif kind in ("string", "relational"):
        attribute = Attribute(name, "string" if kind == "string" else "relational")
    else:
        raise DataError(
            f"{quoted(tokens[1])} is not a type. Use numeric, string, date, relational or {{labels}}, "
            "and put a name with spaces in quotes."
        )
    if rest[:1] == ["{"]:
        return replace(attribute, weight=parse_weight(rest))
    if rest and attribute.kind != "string" and not like_weka:
        raise DataError(f"found {quoted(rest[0])} after the type of {quoted(name)}. Quote a value that has spaces.")
    return attribute


def _labels(name: str, tokens: list[str]) -> tuple[str, ...]:
    labels: dict[str, None] = {}
    for token in tokens:
        if token == "{":
            raise DataError(f"the labels of {quoted(name)} hold a brace. Put that label in quotes.")
        label = unquote(token)
        if label in labels:
            raise DataError(f"{quoted(name)} declares {quoted(label)} twice. Remove one, or quote labels with spaces.")
        labels[label] = None
    return tuple(labels)
