"""Which classes each pinned release has, and with which fields. It answers without fetching any of them.

`scripts/index_releases.py` writes `release_index.txt`. Each line is a class, then `FINGERPRINT:FIRST-LAST` for each run
of releases in which it saves the same fields.
"""

import re
import zlib
from collections.abc import Iterable
from functools import cache
from pathlib import Path

INDEX = Path(__file__).with_suffix(".txt")

# Java's serialisation describes a class by 0x72, its name, 8 bytes of version, its flags and its number of fields.
_CLASS_DESCRIPTION = re.compile(rb"r\x00(.)(?=weka\.)", re.DOTALL)


def fingerprint(fields: Iterable[str]) -> str:
    return f"{zlib.crc32(' '.join(sorted(fields)).encode()) % 2**20:05x}"


@cache
def _index() -> tuple[list[str], dict[str, list[str]]]:
    versions, *lines = (line.split() for line in INDEX.read_text("ascii").splitlines())
    return versions, {f"weka.{name}": runs for name, *runs in lines}


def indexed_classes() -> list[str]:
    return [name for name in _index()[1] if "$" not in name]


def releases_with(class_name: str, fields: Iterable[str] | None = None) -> list[str]:
    """Return the releases, oldest first, that have this class, and in which it saves these fields if any are given."""
    versions, classes = _index()
    found = []
    for run in classes.get(class_name, ()):
        mark, first, last = re.split("[:-]", run)
        if fields is None or mark == fingerprint(fields):
            found += versions[int(first) : int(last) + 1]
    return found


def possible_writers(model: bytes) -> list[str]:
    """Return the pinned releases that could have saved a model, oldest first. There are none if another release did."""
    versions, classes = _index()
    for name, fields in described_classes(model).items():
        if name in classes:
            fitting = releases_with(name, fields)
            versions = [version for version in versions if version in fitting]
    return versions


def described_classes(model: bytes) -> dict[str, list[str]]:
    """Return WEKA's classes in a serialised stream, each with its fields."""
    found = {}
    for match in _CLASS_DESCRIPTION.finditer(model):
        name, position = _text(model, match.start() + 1)
        count = int.from_bytes(model[position + 9 : position + 11])
        position += 11
        fields = []
        for _ in range(min(count, 200)):
            is_object = model[position : position + 1] in b"L["
            field, position = _text(model, position + 1)
            fields.append(field)
            if is_object:  # its type follows, as a text or as a reference to an earlier one
                position = _text(model, position + 1)[1] if model[position : position + 1] == b"t" else position + 5
        found[name] = fields
    return found


def _text(content: bytes, position: int) -> tuple[str, int]:
    end = position + 2 + int.from_bytes(content[position : position + 2])
    return content[position + 2 : end].decode(errors="replace"), end
