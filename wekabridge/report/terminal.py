"""What all terminal output shares. Users' text is never read as markup or as control codes."""

import io
import re
import shutil
import textwrap
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table

from wekabridge.report.flags import with_flags
from wekabridge.report.transcript import Block, Grid, Text, recorded_blocks

_USUAL_WIDTH = 100
_LITERAL: dict[str, Any] = {"markup": False, "highlight": False, "emoji": False}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: object) -> str:
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], str(text))


def console(*, stderr: bool = False) -> Console:
    width = shutil.get_terminal_size((_USUAL_WIDTH, 24)).columns
    return Console(stderr=stderr, width=width, **_LITERAL)


def say(text: str = "", *, style: str | None = None, wrap: bool = True) -> None:
    _show(Text(plain(with_flags(text)), style, wrap))


def show_table(titles: Sequence[str], rows: Iterable[Sequence[object]], *, text_columns: int = 1) -> None:
    _show(Grid(list(map(plain, titles)), [list(map(plain, row)) for row in rows], text_columns))


def _show(block: Block) -> None:
    if (blocks := recorded_blocks.get()) is None:
        _print(block, console())
    else:
        blocks.append(block)


def printed_text(blocks: Iterable[Block]) -> str:
    """The blocks as a terminal without colours shows them."""
    text = io.StringIO()
    for block in blocks:
        _print(block, Console(file=text, width=_USUAL_WIDTH, color_system=None, force_jupyter=False, **_LITERAL))
    return "\n".join(line.rstrip() for line in text.getvalue().split("\n")).strip("\n")


def _print(block: Block, screen: Console) -> None:
    if isinstance(block, Grid):
        _print_grid(block, screen)
        return
    lines = block.text.split("\n")
    if block.is_prose:
        lines = [textwrap.fill(line, screen.width, break_on_hyphens=False, break_long_words=False) for line in lines]
    screen.print("\n".join(lines), style=block.style, soft_wrap=True)


def _print_grid(grid: Grid, screen: Console) -> None:
    """Text wraps to fit. A figure is never cut, even if the table then outgrows the terminal."""
    text_columns = grid.text_columns
    columns = [list(column) for column in zip_longest(grid.titles, *grid.rows, fillvalue="")]
    if figures := columns[text_columns:]:
        # Rich gets them as one column, since it would take seconds over the cells of a matrix of many classes.
        columns[text_columns:] = [list(map("  ".join, zip(*map(_aligned_right, figures), strict=True)))]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    needed = 0
    for position, column in enumerate(columns):
        is_text = position < text_columns
        widest = max(map(cell_len, column))
        needed += 2 + (min(widest, 18) if is_text else widest)
        table.add_column(column[0], overflow="fold", no_wrap=not is_text)
    for row in zip(*(column[1:] for column in columns), strict=True):
        table.add_row(*row)
    screen.width = max(screen.width, needed)
    screen.print(table)


def _aligned_right(column: list[str]) -> list[str]:
    cells = [cell.replace("\n", " ").replace("\t", " ") for cell in column]
    widths = list(map(cell_len, cells))
    widest = max(widths)
    return [" " * (widest - width) + cell for cell, width in zip(cells, widths, strict=True)]
