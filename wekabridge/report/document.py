"""A document: what is said of a result, as a sequence of plain blocks that know nothing of where they are shown.

`terminal.py` and `pages.py` render documents, and `table_files.py` and `workbook.py` their tables. A block holds users'
text as it is, and each renderer escapes it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from wekabridge.report.flags import with_flags
from wekabridge.utils.text import counted

_MAX_LINES = 80
_MAX_COLUMNS = 16
_MAX_LINE_LENGTH = 1000
_MAX_CELL_LENGTH = 300


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Paragraph:
    """Text that is wrapped to fit."""

    text: str
    tone: Literal["dim", "good", "doubtful", "bad"] | None = None
    on_command_line: str | None = None
    """What a command says instead, where more differs than the names of options."""


@dataclass(frozen=True)
class Preformatted:
    """Text that keeps its lines, such as code, a tree or a sentence with a path to copy."""

    text: str


@dataclass(frozen=True)
class BlankLine:
    pass


@dataclass(frozen=True)
class Table:
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1
    """So many columns at the left hold text, and the others figures."""
    caption: str = ""
    """What lets the table be read alone, in a file or in a study's report."""
    best: frozenset[tuple[int, int]] = frozenset()
    """The row and column of each figure that a study's report stresses."""
    has_messages: bool = False
    """Whether its cells may name options, as a paragraph may."""


Block = Heading | Paragraph | Preformatted | BlankLine | Table
Document = Iterable[Block]


def for_command_line(document: Document) -> Iterator[Block]:
    """Yield the blocks with options named by their flags, where a document has Python's keywords."""
    for block in document:
        match block:
            case Paragraph():
                yield Paragraph(with_flags(block.on_command_line or block.text), block.tone)
            case Heading() | Preformatted():
                yield replace(block, text=with_flags(block.text))
            case Table(has_messages=True):
                yield replace(block, rows=[list(map(with_flags, row)) for row in block.rows])
            case _:
                yield block


def abridged(document: Document) -> list[Block]:
    """Return about two screens of a document.

    A long block loses its end. Many blocks lose their middle, since verdicts stand last.
    """
    parts = list(map(_abridged_block, document))
    if sum(map(_height, parts)) > 2 * _MAX_LINES:
        start = _count_fitting(parts, 3 * _MAX_LINES // 2)
        end = len(parts) - _count_fitting(parts[start:][::-1], _MAX_LINES // 4)
        parts[start:end] = [[_omission(sum(map(_height, parts[start:end])), "line")]]
    return [block for part in parts for block in part]


def cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "..."


def _abridged_block(block: Block) -> list[Block]:
    """Return the start of a block, followed by notes of what is left out."""
    if isinstance(block, BlankLine):
        return [block]
    kept: Block
    if isinstance(block, Table):
        titles, *rows = (
            [cut(cell, _MAX_CELL_LENGTH) for cell in row[:_MAX_COLUMNS]]
            for row in [block.titles, *block.rows[:_MAX_LINES]]
        )
        kept = replace(block, titles=titles, rows=rows)
        left_out = {"row": len(block.rows) - _MAX_LINES, "column": len(block.titles) - _MAX_COLUMNS}
    else:
        lines = block.text.split("\n")
        kept = replace(block, text="\n".join(cut(line, _MAX_LINE_LENGTH) for line in lines[:_MAX_LINES]))
        left_out = {"line": len(lines) - _MAX_LINES}
    return [kept, *(_omission(count, unit) for unit, count in left_out.items() if count > 0)]


def _height(blocks: Document) -> int:
    lines = 0
    for block in blocks:
        if isinstance(block, Table):
            lines += len(block.rows) + 2
        elif isinstance(block, BlankLine):
            lines += 1
        else:
            lines += block.text.count("\n") + 1
    return lines


def _count_fitting(parts: Sequence[Document], lines: int) -> int:
    """Return how many of the first parts fit into so many lines."""
    for count, part in enumerate(parts):
        lines -= _height(part)
        if lines < 0:
            return count
    return len(parts)


def _omission(count: int, unit: str) -> Paragraph:
    return Paragraph(f"... and {counted(count, f'more {unit}')}", "dim")
