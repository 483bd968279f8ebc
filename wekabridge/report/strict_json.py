"""Writing the JSON of a command."""

import json
import math
from typing import Any

import numpy as np

from wekabridge.report.flags import with_flags

_MESSAGE_KEYS = ("error", "note", "notes", "causes", "remarks", "remedy", "reason")


def to_json(content: object) -> str:
    """Return strict JSON, with null for what is undefined. Its messages name options by their flags."""
    return json.dumps(_jsonable(content), indent=2)


def _jsonable(value: Any) -> Any:
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf" and np.isfinite(value).all():
        return value.tolist()
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, dict):
        return {key: _jsonable(_as_message(item) if key in _MESSAGE_KEYS else item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _as_message(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_as_message(item) for item in value]
    return with_flags(value) if isinstance(value, str) else value
