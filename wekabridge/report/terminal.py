"""Rendering a document as text for a terminal. Users' text is never read as markup or as control codes."""

import io
import re
import shutil
import textwrap
from collections.abc import Sequence
from itertools import zip_longest
from typing import Any

import rich.table
from rich import box
from rich.cells import cell_len
from rich.console import Console

from wekabridge.report.document import (
    BlankLine,
    Block,
    Document,
    Heading,
    Paragraph,
    Preformatted,
    Table,
    for_command_line,
)

_USUAL_WIDTH = 100
_NARROWEST_TEXT_COLUMN = 18
_LITERAL: dict[str, Any] = {"markup": False, "highlight": False, "emoji": False}
_STYLES = {None: None, "dim": "dim", "good": "green", "doubtful": "yellow", "bad": "red"}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: object) -> str:
    """Return the text with its control characters escaped, except for tabs and line breaks."""
    return _CONTROL.sub(lambda match: repr(match[0])[1:-1], str(text))


def console(*, stderr: bool = False) -> Console:
    width = shutil.get_terminal_size((_USUAL_WIDTH, 24)).columns
    return Console(stderr=stderr, width=width, **_LITERAL)


def show(document: Document) -> None:
    """Print a document as the output of a command."""
    for block in for_command_line(document):
        _print(block, console())


def to_text(document: Document) -> str:
    """Return a document as a terminal without colours shows it."""
    text = io.StringIO()
    for block in document:
        _print(block, Console(file=text, width=_USUAL_WIDTH, color_system=None, force_jupyter=False, **_LITERAL))
    return "\n".join(line.rstrip() for line in text.getvalue().split("\n")).strip("\n")


def _print(block: Block, screen: Console) -> None:
    """Print one block. A table may widen `screen`, so each block needs a new one."""
    match block:
        case Heading():
            screen.print(_wrapped(block.text, screen.width), style="bold", soft_wrap=True)
        case Paragraph():
            screen.print(_wrapped(block.text, screen.width), style=_STYLES[block.tone], soft_wrap=True)
        case Preformatted():
            screen.print(printable(block.text), soft_wrap=True)
        case BlankLine():
            screen.print()
        case Table():
            _print_table(block, screen)


def _wrapped(text: str, width: int) -> str:
    lines = printable(text).split("\n")
    return "\n".join(textwrap.fill(line, width, break_on_hyphens=False, break_long_words=False) for line in lines)


def _print_table(table: Table, screen: Console) -> None:
    """Print a table whose text wraps to fit. A figure is never cut, even if the table then outgrows the terminal."""
    columns = [list(map(printable, column)) for column in zip_longest(table.titles, *table.rows, fillvalue="")]
    text_columns, figure_columns = columns[: table.text_columns], columns[table.text_columns :]
    columns = [*text_columns, _as_one_column(figure_columns)] if figure_columns else text_columns
    drawn = rich.table.Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0))
    needed_width = 0
    for position, column in enumerate(columns):
        is_text = position < table.text_columns
        widest = max(map(cell_len, column))
        needed_width += 2 + (min(widest, _NARROWEST_TEXT_COLUMN) if is_text else widest)
        drawn.add_column(column[0], overflow="fold", no_wrap=not is_text)
    for row in zip(*(column[1:] for column in columns), strict=True):
        drawn.add_row(*row)
    screen.width = max(screen.width, needed_width)
    screen.print(drawn)


def _as_one_column(columns: Sequence[Sequence[str]]) -> list[str]:
    """Join columns of figures. Rich is slow on many cells: `compare --details` on 100 classes would take 70% longer."""
    return ["  ".join(row) for row in zip(*map(_aligned_right, columns), strict=True)]


def _aligned_right(column: Sequence[str]) -> list[str]:
    cells = [cell.replace("\n", " ").replace("\t", " ") for cell in column]
    widths = list(map(cell_len, cells))
    widest = max(widths)
    return [" " * (widest - width) + cell for cell, width in zip(cells, widths, strict=True)]
