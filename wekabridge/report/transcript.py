"""What `say` and `show_table` were given, kept as blocks for a repr, a notebook or a page."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace

_MAX_LINES, _MAX_COLUMNS, _MAX_CHARACTERS = 80, 16, 1000
_MAX_CELL = 300


@dataclass(frozen=True)
class Text:
    text: str
    style: str | None = None
    is_prose: bool = True
    """Prose is wrapped. Other text, such as code or a tree, keeps its lines."""


@dataclass(frozen=True)
class Grid:
    titles: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int
    """So many columns at the left hold text, and the others figures."""


Block = Text | Grid
recorded_blocks: ContextVar[list[Block] | None] = ContextVar("recorded_blocks", default=None)
"""Where blocks go in place of the terminal."""


@contextmanager
def recording() -> Iterator[list[Block]]:
    blocks: list[Block] = []
    token = recorded_blocks.set(blocks)
    try:
        yield blocks
    finally:
        recorded_blocks.reset(token)


def abridged(blocks: Sequence[Block]) -> list[Block]:
    """About two screens of it. A long block loses its end, and many blocks their middle, since verdicts stand last."""
    parts = [_short_grid(block) if isinstance(block, Grid) else _short_text(block) for block in blocks]
    if sum(map(_height, parts)) > 2 * _MAX_LINES:
        start = _fitting(parts, 3 * _MAX_LINES // 2)
        end = len(parts) - _fitting(parts[start:][::-1], _MAX_LINES // 4)
        parts[start:end] = [[_omission(sum(map(_height, parts[start:end])), "line")]]
    return [block for part in parts for block in part]


def _height(blocks: Sequence[Block]) -> int:
    return sum(len(block.rows) + 2 if isinstance(block, Grid) else block.text.count("\n") + 1 for block in blocks)


def _fitting(parts: Sequence[Sequence[Block]], lines: int) -> int:
    """How many of the first parts fit into so many lines."""
    for count, part in enumerate(parts):
        if (lines := lines - _height(part)) < 0:
            return count
    return len(parts)


def _short_text(block: Text) -> list[Block]:
    lines = block.text.split("\n")
    kept = replace(block, text="\n".join(_cut(line, _MAX_CHARACTERS) for line in lines[:_MAX_LINES]))
    return [kept, _omission(len(lines) - _MAX_LINES, "line")] if len(lines) > _MAX_LINES else [kept]


def _short_grid(grid: Grid) -> list[Block]:
    titles, *rows = (
        [_cut(cell, _MAX_CELL) for cell in row[:_MAX_COLUMNS]] for row in [grid.titles, *grid.rows[:_MAX_LINES]]
    )
    left_out = {"row": len(grid.rows) - _MAX_LINES, "column": len(grid.titles) - _MAX_COLUMNS}
    return [Grid(titles, rows, grid.text_columns), *(_omission(n, unit) for unit, n in left_out.items() if n > 0)]


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "..."


def _omission(count: int, unit: str) -> Text:
    return Text(f"... and {count} more {unit}{'s' * (count != 1)}", "dim")
