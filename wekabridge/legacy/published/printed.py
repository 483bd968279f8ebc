"""`PrintedTable`: the cells of a table in any format, before anything is understood."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from wekabridge.errors import DataError
from wekabridge.legacy.published.figures import tidy
from wekabridge.legacy.published.table import Unread

MAX_CELLS = 100_000

Spanning = tuple[str, int, int]
"""A cell's text, and how many rows and columns it covers."""


@dataclass(frozen=True)
class PrintedTable:
    grid: tuple[tuple[str, ...], ...]
    lines: tuple[int | None, ...]
    """The line of each row in its file, where the format has lines."""
    caption: str = ""
    key: Mapping[str, str] = field(default_factory=dict)
    """What a shortened label stands for."""
    unread: tuple[Unread, ...] = ()
    is_mean_of_folds: bool | None = None


def check_cells(count: int) -> None:
    if count > MAX_CELLS:
        raise DataError(f"has a table of more than the limit of {MAX_CELLS:,} cells. Give only the table of results.")


def printed_table(rows: Iterable[tuple[int | None, Sequence[str]]], caption: str = "") -> PrintedTable:
    """Return a rectangle of tidy cells, without empty rows and columns."""
    filled = [(line, cells) for line, cells in rows if any(cell.strip() for cell in cells)]
    width = max((len(cells) for _, cells in filled), default=0)
    check_cells(width * len(filled))
    padded = [[*map(tidy, cells), *[""] * (width - len(cells))] for _, cells in filled]
    columns = [column for column in zip(*padded, strict=True) if any(column)]
    return PrintedTable(tuple(zip(*columns, strict=True)), tuple(line for line, _ in filled), tidy(caption))


def spread_out(rows: Sequence[Sequence[Spanning]]) -> list[list[str]]:
    """Put each cell's text in all the places that it covers. Later rows leave those places out, as in HTML."""
    places: list[dict[int, str]] = [{} for _ in rows]
    count = 0
    for row, cells in enumerate(rows):
        column = 0
        for text, height, width in cells:
            while column in places[row]:
                column += 1
            covered = places[row : row + height]
            count += len(covered) * width
            check_cells(count)
            for below in covered:
                below.update(dict.fromkeys(range(column, column + width), text))
    return [[cells.get(column, "") for column in range(max(cells, default=-1) + 1)] for cells in places]
