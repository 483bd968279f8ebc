"""From `Encoded` to ARFF text."""

import math
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.arff.tokens import quote
from wekabridge.data.encoded import Encoded
from wekabridge.data.header import Attribute, number_text


def header_lines(relation: str, attributes: tuple[Attribute, ...], *, weights: bool = True) -> Iterator[str]:
    yield f"@relation {quote(relation)}"
    yield ""
    for attribute in attributes:
        yield from _declaration(attribute, weights)
    yield ""
    yield "@data"


def _declaration(attribute: Attribute, weights: bool) -> Iterator[str]:
    kind: str = attribute.kind
    if attribute.kind == "nominal":
        kind = "{" + ",".join(map(quote, attribute.labels)) + "}"
    elif attribute.date_pattern is not None:
        kind = f"date {quote(attribute.date_pattern)}"
    weight = f" {{{number_text(attribute.weight)}}}" if weights and attribute.weight != 1 else ""
    yield f"@attribute {quote(attribute.name)} {kind}{weight}"
    if attribute.children:
        for child in attribute.children:
            yield from ("  " + line for line in _declaration(child, weights))
        yield f"@end {quote(attribute.name)}"


def row_lines(data: Encoded, spell_number: Callable[[float], str] = number_text) -> Iterator[str]:
    spellers = [_speller(a, data.pools.get(index, []), spell_number) for index, a in enumerate(data.attributes)]

    def spell(index: int, cell: float) -> str:
        return "?" if math.isnan(cell) else spellers[index](cell)

    for row, weight in enumerate(data.weights.tolist()):
        if data.sparse_rows is None:
            line = ",".join(map(spell, range(len(spellers)), data.values[row].tolist()))
        else:
            span = slice(*data.values.indptr[row : row + 2])
            cells = dict(zip(data.values.indices[span].tolist(), data.values.data[span].tolist(), strict=True))
            if data.sparse_rows[row]:
                # Texts are always written, since an omitted one would be read as missing.
                kept = sorted({i for i, cell in cells.items() if cell != 0 or np.signbit(cell)} | set(data.pools))
                line = "{" + ",".join(f"{index} {spell(index, cells.get(index, 0.0))}" for index in kept) + "}"
            else:
                line = ",".join(spell(index, cells.get(index, 0.0)) for index in range(len(spellers)))
        yield line if weight == 1 else f"{line},{{{number_text(weight)}}}"


def _speller(attribute: Attribute, pool: list[Any], spell_number: Callable[[float], str]) -> Callable[[float], str]:
    if attribute.kind == "numeric":
        return spell_number
    if attribute.date_pattern is not None:
        pattern = DatePattern(attribute.date_pattern)
        return lambda cell: quote(pattern.format(cell))
    if attribute.children:
        tokens = [quote("\n".join(row_lines(bag))) for bag in pool]
    else:
        tokens = [quote(text) for text in attribute.labels or pool]
    return lambda cell: tokens[int(cell)]
