"""Any model as versioned JSON, field by field. docs/formats.md describes the format."""

import base64
import json
import math
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from typing import Any, ClassVar

import numpy as np

from wekabridge.data.header import Attribute, Header
from wekabridge.errors import DataError
from wekabridge.utils.files import MAX_UNPACKED_BYTES, FilePath, located, read_text, write_text

FORMAT, VERSION = "wekabridge-model", 2
TREE_FORMAT = "wekabridge-tree"
"""The other format, in which `trees/description.py` stores the classic trees."""
_DAMAGE = (ValueError, TypeError, LookupError, AttributeError, OverflowError, RecursionError, zlib.error)
_LISTED_CELLS = 200
"""A larger array is packed, since parsing its numbers as text would take most of the time of loading."""


class Part:
    """A dataclass that can be stored: a model, or a piece of one. Its class name is its name in the file."""

    kinds: ClassVar[dict[str, type]] = {"Header": Header, "Attribute": Attribute}

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith("wekabridge.models."):
            Part.kinds[cls.__name__] = cls


def write_model(model: Part, path: FilePath, overwrite: bool) -> None:
    headers: dict[Header, int] = {}
    stored = _stored(model, headers)
    document = {"format": FORMAT, "version": VERSION, "headers": [_fields(h, {}) for h in headers], "model": stored}
    write_text(path, json.dumps(document, allow_nan=False), overwrite=overwrite)


@contextmanager
def stored_document(path: FilePath) -> Iterator[dict[str, Any]]:
    """Yield the JSON in a model's file. Any sign of damage while it is in use is raised as `DataError`."""
    expected = "model as wekabridge saves it"
    with located(path):
        try:
            document = json.loads(read_text(path))
            if document["format"] == TREE_FORMAT:
                expected = "tree as `Tree.save` writes it"
            elif document["format"] != FORMAT:
                raise ValueError("another format")
            yield document
        except DataError:
            raise
        except _DAMAGE as error:
            raise DataError(f"is not a whole {expected} ({error}). Save it again.") from None


def restored_model(document: dict[str, Any]) -> Any:
    """Return the model in a document of `FORMAT`. The shapes that it names must have been imported."""
    if document["version"] not in (1, VERSION):
        raise DataError(f"is a model in format version {document['version']}. Upgrade wekabridge.")
    return _Restorer(document["headers"], document["version"]).restored(document["model"])


def _fields(part: Any, headers: dict[Header, int]) -> dict[str, Any]:
    names = [field.name for field in fields(part) if field.metadata.get("is_stored", True)]
    values = {name: _stored(getattr(part, name), headers) for name in names}
    return {"part": type(part).__name__, **values}


def _stored(value: Any, headers: dict[Header, int]) -> Any:
    if isinstance(value, Header):  # the trees of a forest share one
        return {"header": headers.setdefault(value, len(headers))}
    if isinstance(value, Part | Attribute):
        return _fields(value, headers)
    if isinstance(value, np.ndarray):
        return _stored_array(value)
    if isinstance(value, tuple | list):
        return [_stored(item, headers) for item in value]
    value = value.item() if isinstance(value, np.generic) else value
    return {"number": repr(value)} if isinstance(value, float) and not math.isfinite(value) else value


def _stored_array(array: np.ndarray) -> dict[str, Any]:
    if array.dtype.names:
        return {"columns": {name: _stored_array(array[name]) for name in array.dtype.names}}
    array = np.ascontiguousarray(array, array.dtype.newbyteorder("<"))
    facts = {"array": array.dtype.str, "shape": array.shape}
    if array.size <= _LISTED_CELLS and np.isfinite(array).all():
        return facts | {"cells": array.ravel().tolist()}
    return facts | {"zlib": base64.b64encode(zlib.compress(array.tobytes(), 1)).decode("ascii")}


class _Restorer:
    def __init__(self, headers: list[Any], version: int) -> None:
        self.bytes_left, self.version = MAX_UNPACKED_BYTES, version
        self.headers = [self.restored(header) for header in headers]

    def restored(self, value: Any) -> Any:
        if isinstance(value, list):
            return tuple(map(self.restored, value))
        if not isinstance(value, dict):
            return value
        if "part" in value:
            arguments = {name: self.restored(item) for name, item in value.items() if name != "part"}
            if self.version == 1:
                arguments = _from_version_1(value["part"], arguments)
            return Part.kinds[value["part"]](**arguments)
        if "header" in value:
            return self.headers[value["header"]]
        return float(value["number"]) if "number" in value else self._array(value)

    def _array(self, stored: dict[str, Any]) -> np.ndarray:
        if "columns" in stored:
            columns = {name: self._array(column) for name, column in stored["columns"].items()}
            table = np.empty(min(map(len, columns.values())), [(name, cells.dtype) for name, cells in columns.items()])
            for name, cells in columns.items():
                table[name] = cells
            return table
        dtype = np.dtype(stored["array"])
        if dtype.kind not in "biuf":
            raise ValueError("an array holds no numbers")
        if "cells" in stored:
            return np.array(stored["cells"], dtype).reshape(stored["shape"])
        size = math.prod(stored["shape"]) * dtype.itemsize
        self.bytes_left -= abs(size)
        if self.bytes_left < 0:
            raise DataError(f"unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**20} MiB. Use a smaller one.")
        content = zlib.decompressobj().decompress(base64.b64decode(stored["zlib"]), max(size, 1))
        return np.frombuffer(content, dtype).reshape(stored["shape"])


def _from_version_1(part: str, stored: dict[str, Any]) -> dict[str, Any]:
    """Return the fields of a part in version 1 of the format, as its class takes them."""
    if part == "Matched":
        values = stored.pop("values")
        return stored | {"lows": values - 5e-7, "highs": values + 5e-7}
    if part == "Linear":
        added = stored.pop("if_missing")  # only a line through one attribute added a number other than 0
        return stored | {"score_if_missing": float(stored["intercepts"][0] + added) if added else None}
    if part == "Kernel":
        factors = stored.pop("weights").T
        return stored | {"terms": np.indices(factors.shape)[1], "factors": factors}
    if part == "Ensemble" and stored["rule"] == "scores":
        return stored | _rounds_from_version_1(stored["weights"])
    return stored


def _rounds_from_version_1(spread: np.ndarray) -> dict[str, Any]:
    """Return LogitBoost's `weights` and `round_size`.

    Version 1 has a row for each member, which spreads its number over the classes, centred and times (K - 1) / K.
    """
    size = spread.shape[1]
    weights = spread.max(axis=1) * (size / (size - 1)) ** 2
    return {"weights": weights, "round_size": 1 if (spread[:, 0] > 0).all() else size}
