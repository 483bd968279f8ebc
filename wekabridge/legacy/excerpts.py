"""Cutting one object out of a serialised stream, so that Java need never open the windows and listeners around it."""

from dataclasses import dataclass, field
from typing import Any

from wekabridge.errors import DataError
from wekabridge.legacy.serialised import (
    FIRST_HANDLE,
    MAX_DEPTH,
    REFERENCE,
    JavaObject,
    Nested,
    Stream,
    read_stream,
    run_nested,
)
from wekabridge.utils.files import JAVA_OBJECT

MAX_BYTES = 2**26


@dataclass(eq=False, slots=True)
class _Span:
    """The bytes of one item of the stream."""

    start: int
    end: int = 0
    parts: list["_Span | None"] = field(default_factory=list)
    """The items inside it. None stands where it gets its own handle."""
    original: "_Span | None" = None
    """Set if it only refers to an earlier item."""


class _Handles(list[Any]):
    """The handles of a stream, which also note the span of each."""

    def __init__(self, open_spans: list[_Span]) -> None:
        self.open_spans = open_spans
        self.spans: list[_Span] = []

    def append(self, item: Any) -> None:
        del self.spans[len(self) :]  # after a reset
        super().append(item)
        self.spans.append(self.open_spans[-1])
        self.open_spans[-1].parts.append(None)


class Excerpts(Stream):
    """The first objects of a stream, and each object inside them as a stream of its own."""

    def __init__(self, content: bytes, most: int) -> None:
        if len(content) > MAX_BYTES:
            raise DataError(f"passes the limit of {MAX_BYTES // 2**20} MiB for a set-up. Save it as XML.")
        super().__init__(content)
        self._open = [_Span(0)]
        self.handles = self._table = _Handles(self._open)
        self._spans: dict[JavaObject, _Span] = {}
        self.objects = read_stream(self, most)

    def _begin(self, depth: int) -> Nested:
        span = _Span(self.at)
        self._open[-1].parts.append(span)
        self._open.append(span)
        item = yield super()._begin(depth)
        self._open.pop()
        span.end = self.at
        if self.content[span.start] == REFERENCE:
            span.original = self._table.spans[int.from_bytes(self.content[span.start + 1 : span.end]) - FIRST_HANDLE]
        elif isinstance(item, JavaObject):
            self._spans[item] = span
        return item

    def stream_of(self, item: JavaObject) -> bytes:
        """Return a stream with one object and all that it refers to, whose handles are numbered anew."""
        written = bytearray(JAVA_OBJECT)
        handles: dict[_Span, int] = {}

        def copy(span: _Span, depth: int) -> Nested:
            if depth > MAX_DEPTH:
                raise DataError("nests too deeply for a set-up. Save it as XML.")
            span = span.original or span
            if span in handles:
                written.extend(bytes([REFERENCE]) + (FIRST_HANDLE + handles[span]).to_bytes(4))
                return
            position = span.start
            for part in span.parts:
                if part is None:
                    handles[span] = len(handles)
                else:
                    written.extend(self.content[position : part.start])
                    yield copy(part, depth + 1)
                    position = part.end
            written.extend(self.content[position : span.end])

        run_nested(copy(self._spans[item], 0))
        return bytes(written)
