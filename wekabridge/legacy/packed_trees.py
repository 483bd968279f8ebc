"""The trees of a serialised forest, read as arrays. An object for each node would take most of the time of loading.

Once the first tree has described its classes, each node is written in the same way: a fixed mark, its numbers, its
arrays of doubles, the array of its children, and after those children a reference to its owner. So all nodes are
found by their mark and measured at once. A tree whose bytes do not join up exactly is left to the general reader.
"""

import re
import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np

NODE_CLASS = "weka.classifiers.trees.RandomTree$Tree"
DOUBLES, CHILDREN = "[D", f"[L{NODE_CLASS};"
LAST_FIELDS = ["m_Successors", "this$0"]

_NULL, _REFERENCE = 0x70, 0x71
_KNOWN_OBJECT, _KNOWN_ARRAY = b"\x73\x71", 0x7571
"""The codes before the handle of a class that the stream has described."""
_MARK_BYTES, _ARRAY_START_BYTES, _REFERENCE_BYTES = 6, 10, 5


def _read_at(content: bytes, kind: str, places: np.ndarray) -> np.ndarray:
    """Return the number that starts at each of these bytes. A place past the end gives the last one."""
    dtype = np.dtype(">" + kind)
    everywhere: Any = np.ndarray(len(content) - dtype.itemsize + 1, dtype, content, strides=(1,))
    return everywhere[np.minimum(places, len(everywhere) - 1)].astype(dtype.newbyteorder("="))


@dataclass(frozen=True, eq=False)
class PackedTree:
    """The fields of one tree's nodes, level by level from the root."""

    content: bytes = field(repr=False)
    branches: np.ndarray
    primitives: dict[str, np.ndarray]
    arrays: dict[str, tuple[np.ndarray, np.ndarray]]
    """For each field of doubles, where each node's cells start, and how many they are."""

    def numbers(self, name: str) -> np.ndarray:
        return self.primitives[name]

    def lengths(self, name: str) -> np.ndarray:
        """Return the length of each node's array, or -1 if it has none."""
        return self.arrays[name][1]

    def cells(self, name: str, nodes: np.ndarray) -> np.ndarray:
        """Return the arrays of these nodes, one after the other."""
        starts, lengths = (column[nodes] for column in self.arrays[name])
        before = np.cumsum(lengths) - lengths
        return _read_at(self.content, "d", (starts - 8 * before).repeat(lengths) + 8 * np.arange(lengths.sum()))


class PackedForest:
    """All that looks like a node from `start` on, in the order of the stream, which is depth first."""

    def __init__(
        self,
        content: bytes,
        start: int,
        handles: dict[str, int],
        primitives: struct.Struct,
        primitive_names: list[str],
        array_names: list[str],
    ) -> None:
        self.content = content
        mark = re.compile(re.escape(_KNOWN_OBJECT + handles[NODE_CLASS].to_bytes(4)))
        self.starts = np.array([found.start() for found in mark.finditer(content, start)], np.int64)
        self.is_regular = np.ones(len(self.starts), bool)
        """Whether each node is written as expected."""
        self.ends = self.starts + _MARK_BYTES
        """Where each node's fields end, and its children begin."""
        self.primitives = {}
        for name, kind in zip(primitive_names, primitives.format[1:], strict=True):
            self.primitives[name] = _read_at(content, kind, self.ends)
            self.ends += struct.calcsize(">" + kind)
        self.arrays = {name: self._pass_array(handles[DOUBLES], 8) for name in array_names}
        _, children = self._pass_array(handles[CHILDREN], 0)
        self.branches = np.maximum(children, 0)
        # Backfitting can make a leaf of a node and leave its children in the file.
        self.is_regular &= (self.primitives.get("m_Attribute", -1) >= 0) == (self.branches > 0)
        self.objects = 1 + sum(lengths >= 0 for _, lengths in self.arrays.values()) + (children >= 0)
        self.last_descendant = _last_descendant(self.branches)

    def _pass_array(self, handle: int, cell_bytes: int) -> tuple[np.ndarray, np.ndarray]:
        """Move past one field of every node, and return where its cells start and how many they are."""
        at = self.ends
        is_array = (_read_at(self.content, "H", at) == _KNOWN_ARRAY) & (_read_at(self.content, "I", at + 2) == handle)
        self.is_regular &= is_array | (_read_at(self.content, "B", at) == _NULL)
        lengths = np.where(is_array, _read_at(self.content, "I", at + _MARK_BYTES).astype(np.int64), -1)
        self.ends = at + np.where(is_array, _ARRAY_START_BYTES + cell_bytes * lengths, 1)
        return at + _ARRAY_START_BYTES, lengths

    def tree_at(self, start: int) -> tuple[PackedTree, int, int] | None:
        """Return the tree whose root starts at this byte, the byte after it, and the number of its objects."""
        root = int(np.searchsorted(self.starts, start))
        if root == len(self.starts) or self.starts[root] != start or self.last_descendant[root] < 0:
            return None
        nodes = slice(root, self.last_descendant[root] + 1)
        # A leaf is followed by the reference to the owner for itself, and for each node whose last leaf it is.
        closed = np.bincount(self.last_descendant[nodes] - root)
        following = self.ends[nodes] + _REFERENCE_BYTES * closed
        closed_before = np.cumsum(closed) - closed
        references = (self.ends[nodes] - _REFERENCE_BYTES * closed_before).repeat(closed)
        references += _REFERENCE_BYTES * np.arange(len(references))
        if not (
            self.is_regular[nodes].all()
            and np.array_equal(following[:-1], self.starts[nodes][1:])
            and following[-1] <= len(self.content)
            and (_read_at(self.content, "B", references) == _REFERENCE).all()
            and np.ptp(_read_at(self.content, "I", references + 1)) == 0
        ):
            return None
        depths = np.arange(len(closed)) - closed_before
        order = root + np.argsort(depths, kind="stable")
        primitives = {name: column[order] for name, column in self.primitives.items()}
        arrays = {name: (starts[order], lengths[order]) for name, (starts, lengths) in self.arrays.items()}
        tree = PackedTree(self.content, self.branches[order], primitives, arrays)
        return tree, int(following[-1]), int(self.objects[nodes].sum())


def _last_descendant(branches: np.ndarray) -> np.ndarray:
    """Return the last node of each node's subtree, or -1 if that is not complete. Nodes are in depth-first order.

    The count of children that are still to come falls by one at most, so a subtree ends where that count is first
    one less than before its root.
    """
    count, positions = len(branches), np.arange(len(branches))
    steps = np.minimum(branches, count) - 1
    to_come = np.cumsum(steps)
    keys, wanted = np.sort(to_come * count + positions), to_come - steps - 1
    found = np.minimum(np.searchsorted(keys, wanted * count + positions), count - 1)
    last = keys[found] - wanted * count
    return np.where((last >= positions) & (last < count), last, -1)
