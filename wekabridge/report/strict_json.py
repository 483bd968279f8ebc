"""The one JSON document of a command."""

import json
import math
from typing import Any

import numpy as np

from wekabridge.report.flags import with_flags

_MESSAGES = ("error", "note", "notes", "causes", "remarks", "remedy", "reason")


def to_json(document: Any) -> str:
    """Strict JSON, with null for what is undefined."""
    return _indented(_jsonable(document), "\n")


def _indented(value: Any, margin: str) -> str:
    """As `json.dumps` with `indent=2`, which is several times slower, since it then goes without its encoder in C."""
    if not (value and isinstance(value, dict | list)):
        return json.dumps(value)
    inner = margin + "  "
    if {dict, list}.isdisjoint(map(type, value.values() if isinstance(value, dict) else value)):
        text = json.dumps(value, separators=("," + inner, ": "))
        return f"{text[0]}{inner}{text[1:-1]}{margin}{text[-1]}"
    if isinstance(value, list):
        return f"[{inner}{(',' + inner).join(_indented(item, inner) for item in value)}{margin}]"
    # A key that is no text becomes one, as in any other dictionary.
    pairs = (json.dumps({key: 0})[1:-2] + _indented(item, inner) for key, item in value.items())
    return f"{{{inner}{(',' + inner).join(pairs)}{margin}}}"


def _jsonable(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _jsonable(_as_message(item) if key in _MESSAGES else item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_message(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_message(item) for item in value]
    return with_flags(value) if isinstance(value, str) else value
