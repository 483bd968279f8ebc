"""RandomTree's generator, which WEKA seeds from the ARFF text of one row. Renaming a label changes the tree."""

import math
import re
from functools import lru_cache

import numpy as np

from wekabridge.algorithms.kernels.compiler import lean
from wekabridge.algorithms.kernels.row_order import draw
from wekabridge.data.arff.dates import DatePattern
from wekabridge.data.attribute import Attribute
from wekabridge.data.encoded import Encoded
from wekabridge.evaluation.java_random import JavaRandom, java_int
from wekabridge.utils.rounding import trimmed

_ESCAPES = str.maketrans({"\n": "\\n", "\r": "\\r", "\t": "\\t", "\x1e": "\\u001E"} | {c: "\\" + c for c in "\\'\"%"})
_IS_SHORT = re.compile(r"-?[0-9]+\.[0-9]{1,6}")
"""Such a number needs no rounding."""


def seeded_state(data: Encoded, rows: np.ndarray, seed: int) -> int:
    row = rows[draw(np.array([JavaRandom(seed).state]), len(rows))]
    cells = data.row(row)
    if data.sparse_rows is not None and data.sparse_rows[row]:
        filled = np.flatnonzero(cells).tolist()
        line = "{" + ",".join(f"{at} {_text(data.attributes[at], float(cells[at]))}" for at in filled) + "}"
    else:
        line = ",".join(map(_text, data.attributes, cells.tolist()))
    return JavaRandom(seed + java_int(_hash(np.frombuffer(line.encode("utf-16-le"), "<u2")))).state


@lean
def _hash(units: np.ndarray) -> int:
    code = 0
    for position in range(len(units)):
        code = (31 * code + units[position]) & 0xFFFFFFFF
    return code


def _text(attribute: Attribute, cell: float) -> str:
    if math.isnan(cell):
        return "?"
    if attribute.kind == "numeric":
        if _IS_SHORT.fullmatch(text := repr(cell)):
            return text.removesuffix(".0")
        return trimmed(cell, 6).replace("Infinity", "\u221e")
    text = DatePattern(attribute.date_pattern).format(cell) if attribute.date_pattern else attribute.labels[int(cell)]
    return _quoted(text)


@lru_cache(4096)
def _quoted(text: str) -> str:
    escaped = text.translate(_ESCAPES)
    return f"'{escaped}'" if escaped != text or text in ("", "?") or re.search("[{}, ]", text) else text
