"""What a jar's class files say about themselves, read as the Java Virtual Machine Specification lays them out."""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_STATIC, _TRANSIENT = 0x08, 0x80
_PUT_STATIC, _TABLE_SWITCH, _LOOKUP_SWITCH, _WIDENED, _INCREMENT = 179, 170, 171, 196, 132
_OPERAND_BYTES = {
    **dict.fromkeys([16, 18, *range(21, 26), *range(54, 59), 169, 188], 1),
    **dict.fromkeys([17, 19, 20, 132, *range(153, 169), *range(178, 185), 187, 189, 192, 193, 198, 199], 2),
    **{197: 3, 185: 4, 186: 4, 200: 4, 201: 4},
}
_TEXT, _FIELD, _METHODS, _WIDE = 1, 9, (10, 11), (5, 6)
_CONSTANT_LAYOUTS = {3: "4s", 4: "4s", 5: "8s", 6: "8s", 7: "H", 8: "H", 15: "3s", 16: "H", 19: "H", 20: "H"}


@dataclass(frozen=True)
class ClassFile:
    name: str
    saved_fields: list[str]
    """The fields that serialisation writes."""
    static_fields: dict[str, str]
    """Each with its type."""
    static_writes: set[str]
    """The static fields, as `class.field`, that it assigns after it has been loaded."""
    calls: set[str]
    """The methods that it may call, as `class.method`."""


def class_files(jar: Path, pattern: str) -> Iterator[ClassFile]:
    """The classes whose names match."""
    with zipfile.ZipFile(jar) as archive:
        for entry in archive.namelist():
            if entry.endswith(".class") and re.match(pattern, entry.removesuffix(".class").replace("/", ".")):
                yield _parsed(io.BytesIO(archive.read(entry)))


def _parsed(stream: io.BytesIO) -> ClassFile:
    def take(layout: str) -> tuple[Any, ...]:
        return struct.unpack(f">{layout}", stream.read(struct.calcsize(f">{layout}")))

    constants: dict[int, tuple[Any, ...]] = {}
    index, count = 1, take("8xH")[0]
    while index < count:
        (tag,) = take("B")
        layout = f"{take('H')[0]}s" if tag == _TEXT else _CONSTANT_LAYOUTS.get(tag, "HH")
        constants[index] = (tag, *take(layout))
        index += 2 if tag in _WIDE else 1

    def text(index: int) -> str:
        """A text, the name of a class or a member, or `class.member`."""
        tag, first, *rest = constants[index]
        if tag == _TEXT:
            return first.decode(errors="replace").replace("/", ".")
        return f"{text(first)}.{text(rest[0])}" if tag in (_FIELD, *_METHODS) else text(first)

    def members() -> list[tuple[int, str, str, bytes]]:
        found = []
        for _ in range(take("H")[0]):
            flags, name, kind, count = take("4H")
            parts = {text(take("H")[0]): stream.read(take("I")[0]) for _ in range(count)}
            found.append((flags, text(name), text(kind), parts.get("Code", b"")))
        return found

    _, name, _, interfaces = take("4H")
    take(f"{interfaces}H")
    fields, methods = members(), members()
    bodies = [code for _, method, _, code in methods if code and method not in ("<clinit>", "main")]
    return ClassFile(
        text(name),
        [field for flags, field, _, _ in fields if not flags & (_STATIC | _TRANSIENT)],
        {field: kind for flags, field, kind, _ in fields if flags & _STATIC},
        {text(index) for body in bodies for index in _static_writes(body)},
        {text(i) for i, (tag, *_) in constants.items() if tag in _METHODS},
    )


def _static_writes(attribute: bytes) -> Iterator[int]:
    """The constant that each putstatic instruction of a method names."""
    code, at = attribute[8 : 8 + int.from_bytes(attribute[4:8])], 0
    while at < len(code):
        operation, at = code[at], at + 1
        if operation == _PUT_STATIC:
            yield int.from_bytes(code[at : at + 2])
        if operation in (_TABLE_SWITCH, _LOOKUP_SWITCH):
            at += -at % 4
            first, last = struct.unpack(">ii", code[at + 4 : at + 12].ljust(8))
            at += 12 + 4 * (last - first + 1) if operation == _TABLE_SWITCH else 8 + 8 * first
        elif operation == _WIDENED:
            at += 5 if code[at] == _INCREMENT else 3
        else:
            at += _OPERAND_BYTES.get(operation, 0)
