"""Java's serialisation format, read as plain data. No class is loaded, and no code of the file's runs.

The grammar is that of the Java Object Serialization Specification, chapter 6.
"""

import struct
from collections.abc import Generator
from dataclasses import dataclass, field
from types import GeneratorType
from typing import Any, NamedTuple

import numpy as np

from wekabridge.errors import DataError
from wekabridge.legacy.packed_trees import CHILDREN, DOUBLES, LAST_FIELDS, NODE_CLASS, PackedForest
from wekabridge.utils.files import JAVA_OBJECT
from wekabridge.utils.text import quoted

MAX_BYTES = 2**30
MAX_DEPTH = 4000
MAX_OBJECTS = 20_000_000
MAX_ANCESTORS = 100

_NULL, REFERENCE, _CLASS_DESCRIPTION, _OBJECT, _STRING, _ARRAY, _CLASS, _BLOCK = range(0x70, 0x78)
_END_OF_BLOCKS, _RESET, _LONG_BLOCK, _EXCEPTION, _LONG_STRING, _, _ENUM = range(0x78, 0x7F)
FIRST_HANDLE = 0x7E0000
_WRITES_ITSELF, _EXTERNAL = 0x01, 0x04
_PRIMITIVES = {"B": "b", "C": "H", "D": "d", "F": "f", "I": "i", "J": "q", "S": "h", "Z": "?"}
_BOXES = {f"java.lang.{name}" for name in ("Boolean", "Byte", "Double", "Float", "Integer", "Long", "Short")}
_TREE_FIELD = "m_Tree"
_INSIDE_A_TREE = object()
"""Stands for the objects of a `PackedTree`, to which WEKA never refers from outside."""
_INTEGER = struct.Struct(">I").unpack_from

Nested = Generator[Any, Any, Any]
"""A recursive function for `run_nested`. It yields each inner call, and is sent the result of that call."""


class NoSuchField(AttributeError):
    """An object is not laid out as its reader expects."""


class StoredFields(NamedTuple):
    """What one class of an object's lineage stores, in this order."""

    primitives: struct.Struct
    primitive_names: list[str]
    object_names: list[str]
    writes_itself: bool
    """Whether data follows that the class wrote with its own code."""


@dataclass(eq=False)
class JavaClass:
    name: str
    lineage: tuple[str, ...] = ()
    """Its own name, then those of the classes that it extends."""
    layout: list[StoredFields] = field(default_factory=list)
    """Of each class in the lineage that stores anything, eldest first."""
    cell: np.dtype | None = None
    """The type of the cells, if this is an array of primitives."""


class JavaObject:
    """An object whose fields are attributes.

    Texts, boxed numbers and enums are Python values, and arrays are lists or NumPy arrays.
    """

    __slots__ = ("fields", "kind", "written")

    def __init__(self, kind: JavaClass) -> None:
        self.kind = kind
        self.fields: dict[str, Any] = {}
        self.written: Any = ()
        """What its class wrote besides its fields, such as the items of a collection."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self.fields[name]
        except KeyError:
            raise NoSuchField(f"{self.short_name} has no field {name}") from None

    def __repr__(self) -> str:
        return f"<{self.kind.name}: {' '.join(self.fields)}>"

    def get(self, name: str, otherwise: Any = None) -> Any:
        """Return a field that only some releases have."""
        return self.fields.get(name, otherwise)

    @property
    def class_name(self) -> str:
        return self.kind.name

    @property
    def short_name(self) -> str:
        return self.kind.name.rpartition(".")[2]

    def is_a(self, class_name: str) -> bool:
        return class_name in self.kind.lineage


def items_of(collection: Any) -> list[Any]:
    """Return the items of an array, of one of Java's lists or sets, or of WEKA's own FastVector."""
    if not isinstance(collection, JavaObject):
        return [] if collection is None else list(collection)
    for array, size in (("m_Objects", "m_Size"), ("elementData", "elementCount")):
        if array in collection.fields:
            return collection.fields[array][: collection.fields[size]]
    return [item for item in collection.written if not isinstance(item, bytes)]


def pairs_of(mapping: JavaObject) -> list[tuple[Any, Any]]:
    """Return the keys and values of one of Java's maps, in the order in which it stored them."""
    items = items_of(mapping)
    return list(zip(items[::2], items[1::2], strict=True))


def read_objects(content: bytes, most: int) -> list[Any]:
    """Return the first `most` objects of a stream. The root of a forest's tree may be a `PackedTree`."""
    if not content.startswith(JAVA_OBJECT):
        raise DataError("is not a file that WEKA serialised. Save a model from the Explorer, or with -d.")
    if len(content) > MAX_BYTES:
        raise _past_limit(f"{MAX_BYTES // 2**20} MiB")
    return read_stream(ForestStream(content), most)


def read_stream(stream: "Stream", most: int) -> list[Any]:
    content = stream.content
    found: list[Any] = []
    try:
        while len(found) < most and stream.at < len(content):
            found.append(stream.read(0))
    except DataError:
        raise
    except RecursionError:  # a whole stream needs recursion only for the ancestors of a class
        raise _past_limit(f"{MAX_ANCESTORS} ancestors of a class") from None
    except (IndexError, struct.error, ValueError, AttributeError, TypeError, KeyError):
        where = f"is cut off or damaged near byte {min(stream.at, len(content)):,} of {len(content):,}"
        raise DataError(f"{where}, so it was not loaded. Copy it again, as a binary file.") from None
    return found


def _aborted(error: JavaObject) -> DataError:
    """Return the error for a save that failed. Java writes its exception into the file, in place of the rest."""
    cause, remedy = error.get("detailMessage") or error.short_name, "Mend that, and save it again."
    if error.short_name == "NotSerializableException":
        cause, remedy = (
            f"the class {quoted(cause, 200)} is not Serializable",
            "Make it so, or its field transient. Then save it again.",
        )
    return DataError(f"is not whole, since Java aborted the save: {cause}. {remedy}")


def _past_limit(limit: str) -> DataError:
    return DataError(f"passes the limit of {limit}, so it was not loaded. Use a smaller model.")


def run_nested(step: Any) -> Any:
    """Return the result of a `Nested` call, or any other value as it is.

    The waiting calls are kept in a list, since a model may nest deeper than Python's recursion limit allows.
    """
    waiting: list[Nested] = []
    while True:
        if type(step) is GeneratorType:
            waiting.append(step)
            step = None
        elif not waiting:
            return step
        try:
            step = waiting[-1].send(step)
        except StopIteration as finished:
            waiting.pop()
            step = finished.value


class Stream:
    def __init__(self, content: bytes) -> None:
        self.content, self.at = content, len(JAVA_OBJECT)
        self.handles: list[Any] = []
        """The items to which a later one may refer, in the order of the stream."""

    def read(self, depth: int) -> Any:
        """Return the next item, which lies inside `depth` others."""
        item = self._begin(depth)
        return run_nested(item) if type(item) is GeneratorType else item

    def _begin(self, depth: int) -> Any:
        """Return the next item or, if it can hold other objects, the `Nested` call that reads it."""
        code = self.content[self.at]
        self.at += 1
        if code == _NULL:
            return None
        if code == REFERENCE:
            handle = _INTEGER(self.content, self.at)[0] - FIRST_HANDLE
            self.at += 4
            if handle < 0:
                raise ValueError("no such handle")
            return self.handles[handle]
        if depth > MAX_DEPTH or len(self.handles) > MAX_OBJECTS:
            raise _past_limit(f"{MAX_DEPTH:,} levels of nesting or {MAX_OBJECTS:,} objects")
        if code == _ARRAY:
            return self._array(depth + 1)
        if code == _OBJECT:
            return self._object(depth + 1)
        return self._other_item(code, depth + 1)

    def _array(self, depth: int) -> Any:
        cell = self.read(depth).cell
        (length,) = _INTEGER(self.content, self.at)
        self.at += 4
        if cell is not None:
            cells = np.frombuffer(self.content, cell, length, self.at)
            self.at += cells.nbytes
            self.handles.append(cells)
            return cells
        if length > len(self.content) - self.at:
            raise ValueError("an array is longer than the file")
        return self._array_of_objects(length, depth)

    def _array_of_objects(self, length: int, depth: int) -> Nested:
        items: list[Any] = []
        self.handles.append(items)
        for _ in range(length):
            items.append((yield self._begin(depth)))
        return items

    def _object(self, depth: int) -> Nested:
        item, handle = JavaObject(self.read(depth)), len(self.handles)
        self.handles.append(item)
        fields = item.fields
        for primitives, primitive_names, object_names, writes_itself in item.kind.layout:
            fields.update(zip(primitive_names, primitives.unpack_from(self.content, self.at), strict=False))
            self.at += primitives.size
            for name in object_names:
                value = self._begin_tree(depth) if name == _TREE_FIELD else self._begin(depth)
                if type(value) is GeneratorType:  # most fields are whole already, and a yield takes time
                    value = yield value
                fields[name] = value
            if writes_itself:
                item.written = [*item.written, *(yield self._until_end_of_blocks(depth))]
        if item.kind.name in _BOXES:
            self.handles[handle] = fields["value"]
        return self.handles[handle]

    def _begin_tree(self, depth: int) -> Any:
        return self._begin(depth)

    def _until_end_of_blocks(self, depth: int) -> Nested:
        items = []
        while self.content[self.at] != _END_OF_BLOCKS:
            items.append((yield self._begin(depth)))
        self.at += 1
        return items

    def _other_item(self, code: int, depth: int) -> Any:
        if code in (_BLOCK, _LONG_BLOCK):
            return self._bytes(self._number(1 if code == _BLOCK else 4))
        if code == _CLASS_DESCRIPTION:
            return self._class(depth)
        if code == _RESET:
            self.handles.clear()
            return self.read(depth)
        if code == _EXCEPTION:
            self.handles.clear()
            raise _aborted(self.read(depth))
        if code in (_STRING, _LONG_STRING):
            self.handles.append(self._text(2 if code == _STRING else 8))
            return self.handles[-1]
        if code not in (_CLASS, _ENUM):
            raise ValueError("an unknown code")
        kind, handle = self.read(depth), len(self.handles)
        self.handles.append(kind)
        if code == _ENUM:
            self.handles[handle] = self.read(depth)
        return self.handles[handle]

    def _class(self, depth: int) -> JavaClass:
        kind = JavaClass(self._text(2))
        self.handles.append(kind)
        flags = self._bytes(9)[-1]
        codes, primitive_names, object_names = ">", [], []
        for _ in range(self._number(2)):
            code, name = chr(self._number(1)), self._text(2)
            if code in "L[":
                object_names.append(name)
                self.read(depth)  # the name of its type
            else:
                codes += _PRIMITIVES[code]
                primitive_names.append(name)
        run_nested(self._until_end_of_blocks(depth))
        parent = self.read(depth) or JavaClass("")
        if len(parent.lineage) > MAX_ANCESTORS:
            raise _past_limit(f"{MAX_ANCESTORS} ancestors of a class")
        kind.lineage = (kind.name, *parent.lineage)
        kind.layout = [] if flags & _EXTERNAL else list(parent.layout)
        writes_itself = bool(flags & (_WRITES_ITSELF | _EXTERNAL))
        if primitive_names or object_names or writes_itself:
            kind.layout.append(StoredFields(struct.Struct(codes), primitive_names, object_names, writes_itself))
        if len(kind.name) == 2 and kind.name[0] == "[":
            kind.cell = np.dtype(">" + _PRIMITIVES[kind.name[1]])
        return kind

    def _bytes(self, count: int) -> bytes:
        if count > len(self.content) - self.at:
            raise ValueError("cut off")
        self.at += count
        return self.content[self.at - count : self.at]

    def _number(self, size: int) -> int:
        return int.from_bytes(self._bytes(size))

    def _text(self, size: int) -> str:
        """Read Java's modified UTF-8, which has two bytes for a zero, and three for each half of a surrogate pair."""
        raw = self._bytes(self._number(size))
        if raw.isascii():
            return raw.decode("ascii")
        halves = raw.replace(b"\xc0\x80", b"\0").decode("utf-8", "surrogatepass")
        return halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


class ForestStream(Stream):
    """Reads the trees of a random forest as arrays, once the classes of their nodes are known."""

    def __init__(self, content: bytes) -> None:
        super().__init__(content)
        self._described: dict[str, tuple[int, JavaClass]] = {}
        self._forest: PackedForest | None = None

    def _class(self, depth: int) -> JavaClass:
        position, kind = len(self.handles), super()._class(depth)
        if kind.name in (NODE_CLASS, DOUBLES, CHILDREN):
            self._described.setdefault(kind.name, (position, kind))
        return kind

    def _begin_tree(self, depth: int) -> Any:
        forest = self._packed_forest()
        found = forest.tree_at(self.at) if forest else None
        if found is None:
            return self._begin(depth)
        tree, self.at, objects = found
        self.handles += [tree, *[_INSIDE_A_TREE] * (objects - 1)]
        return tree

    def _packed_forest(self) -> PackedForest | None:
        # A reset of the stream takes the classes' handles away.
        known = {name: at for name, (at, kind) in self._described.items() if self.handles[at : at + 1] == [kind]}
        if len(known) < 3:
            return None
        if self._forest is None:
            match self._described[NODE_CLASS][1].layout:
                case [(primitives, primitive_names, names, False)] if names[-2:] == LAST_FIELDS:
                    handles = {name: FIRST_HANDLE + at for name, at in known.items()}
                    self._forest = PackedForest(self.content, self.at, handles, primitives, primitive_names, names[:-2])
        return self._forest
