"""Which cells of a grid are labels, and which labels belong to each figure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from wekabridge.legacy.published.figures import figure_in, is_blank
from wekabridge.legacy.published.labels import heading_of, label_of

Grid = Sequence[Sequence[str]]
Axis = tuple[str, int]
"""A run of labels of one kind: a "row" of the header, a "column" of labels, or the titles of the "section"s."""

_DITTO = re.compile(r'(?:--(?= \d)|["\u201d\u3003]) ?(\d*)')
"""A mark that repeats the label above it, perhaps with another number."""
_PERCENT = re.compile(r"[(\[]?(?:in )?(?:%|percent)[)\]]?", re.I)
_MAY_BE_NUMBERS = ("options", "protocol", "nothing", "class")


@dataclass(frozen=True)
class Placed:
    """A label and its place."""

    text: str
    row: int
    column: int
    axis: Axis


@dataclass(frozen=True)
class Slot:
    """A cell that should hold a figure, with its labels, the farthest first."""

    row: int
    column: int
    labels: tuple[Placed, ...]


@dataclass(frozen=True)
class Layout:
    slots: list[Slot]
    headings: dict[Axis, str]
    titles: list[str]
    """The texts that stand alone above and below the table, and those in its corner."""


def layout_of(grid: Grid) -> Layout:
    body = _body_rows(grid)
    if not body:
        return Layout([], {}, [])
    titles = [row for row in range(len(grid)) if not body[0] <= row <= body[-1] and _is_title(grid[row])]
    header = [row for row in range(body[0]) if row not in titles]
    headings = {column: _heading(grid, header, column) for column in range(len(grid[0]))}
    label_columns = [column for column, heading in headings.items() if _holds_labels(grid, body, column, heading)]
    first = next((column for column in headings if column not in label_columns), 0)
    starts = [column for column in label_columns if column > first and headings.get(column + 1) == headings[first]]
    if starts:
        untitled = [[""] * len(cells) if row in titles else cells for row, cells in enumerate(grid)]
        return replace(_side_by_side(untitled, [0, *starts, len(headings)]), titles=[grid[row][0] for row in titles])
    label_columns = [column for column in label_columns if column < first or heading_of(headings[column])]
    slots = _slots(grid, header, body, label_columns, headings)
    corner = [grid[row][column] for row in header for column in label_columns if column < first]
    texts = [grid[row][0] for row in titles] + [text for text in corner if text and not heading_of(text)]
    return Layout(slots, {("column", column): headings[column] for column in label_columns}, list(dict.fromkeys(texts)))


def _slots(
    grid: Grid, header: list[int], body: list[int], label_columns: list[int], headings: dict[int, str]
) -> list[Slot]:
    """Return the cells of figures. Between their rows may stand the title of a section, or a new header."""
    columns = [column for column in headings if column not in label_columns]
    slots: list[Slot] = []
    section: list[Placed] = []
    beside: dict[int, Placed] = {}
    above = _labels_above(grid, header, columns)
    for row in range(body[0], body[-1] + 1):
        if row in body:
            beside = _labels_beside(grid, row, label_columns, headings, beside)
            slots += [Slot(row, column, (*section, *above[column], *beside.values())) for column in columns]
        elif _is_title(grid[row]):
            section = [Placed(grid[row][0], row, 0, ("section", 0))]
        elif sum(bool(label_of(grid[row][column]).kinds) for column in columns) * 2 >= len(columns):
            above = _labels_above(grid, [*header[:-1], row], columns)
        else:
            slots += [Slot(row, column, ()) for column in columns]
    return slots


def _side_by_side(grid: Grid, edges: list[int]) -> Layout:
    """Lay out tables that repeat their headings side by side. The text in the corner of each labels its figures."""
    slots = []
    headings: dict[Axis, str] = {}
    for left, right in pairwise(edges):
        part = layout_of([cells[left:right] for cells in grid])
        titles = [Placed(text, 0, left, ("title", 0)) for text in part.titles if not figure_in(text)]
        for slot in part.slots:
            labels = (replace(label, column=label.column + left) for label in slot.labels)
            slots.append(Slot(slot.row, slot.column + left, (*titles, *labels)))
        headings |= part.headings
    return Layout(slots, headings, [])


def _body_rows(grid: Grid) -> list[int]:
    rows = [row for row, cells in enumerate(grid) if any(map(figure_in, cells[1:]))]
    if len(rows) > 1 and heading_of(grid[rows[0]][0]) in _MAY_BE_NUMBERS and _are_whole(grid[rows[0]][1:]):
        return rows[1:]  # a header such as "Folds, 5, 10, 20"
    return rows


def _are_whole(cells: Sequence[str]) -> bool:
    """Return whether the figures are whole numbers, but for a mean or two among many."""
    are_whole = [figure.number.isdigit() for figure in map(figure_in, cells) if figure]
    return 3 * sum(are_whole) > 2 * len(are_whole)


def _is_title(cells: Sequence[str]) -> bool:
    return bool(cells[0]) and set(cells) <= {cells[0], ""}


def _heading(grid: Grid, header: Sequence[int], column: int) -> str:
    return next((grid[row][column] for row in reversed(header) if grid[row][column]), "")


def _holds_labels(grid: Grid, body: Sequence[int], column: int, heading: str) -> bool:
    cells = [grid[row][column] for row in body if not is_blank(grid[row][column])]
    is_mostly_text = 2 * sum(figure_in(cell) is None for cell in cells) > len(cells)
    if is_mostly_text:
        return column == 0 or not (label_of(heading).kinds and any(map(figure_in, cells)))
    counts_rows = column == 0 and cells == [str(number + 1) for number in range(len(cells))]
    return counts_rows or (heading_of(heading) in _MAY_BE_NUMBERS and _are_whole(cells))


def _labels_above(grid: Grid, header: Sequence[int], columns: Sequence[int]) -> dict[int, list[Placed]]:
    """Return each column's labels. In all rows of a header but the last, one also covers empty cells to its right."""
    above: dict[int, list[Placed]] = {column: [] for column in columns}
    for level, row in enumerate(header):
        if level and _are_units([grid[row][column] for column in columns]):
            for column, labels in above.items():
                if labels and not is_blank(grid[row][column]):
                    labels[-1] = replace(labels[-1], text=f"{labels[-1].text} (%)")
            continue
        label = None
        for column in columns:
            if text := grid[row][column]:
                text = f"{grid[row][0]} = {text}" if figure_in(text) else text
                label = Placed(text, row, column, ("row", level))
            elif row == header[-1]:
                label = None
            if label and label.text not in (other.text for other in above[column]):
                above[column].append(label)
    return above


def _are_units(cells: Sequence[str]) -> bool:
    """Return whether a row of the header only says which columns are percentages."""
    filled = [cell for cell in cells if not is_blank(cell)]
    return bool(filled) and all(map(_PERCENT.fullmatch, filled))


def _labels_beside(
    grid: Grid, row: int, label_columns: Sequence[int], headings: dict[int, str], earlier: dict[int, Placed]
) -> dict[int, Placed]:
    """Return the labels of a row. An empty cell takes the label above it, until a label to its left changes."""
    beside: dict[int, Placed] = {}
    has_changed = False
    for column in label_columns:
        text = grid[row][column]
        if (ditto := _DITTO.fullmatch(text)) and column in earlier:
            text = earlier[column].text
            if ditto[1]:
                text = text.rstrip("0123456789") + ditto[1]
        if not is_blank(text):
            is_number = heading_of(headings[column]) in ("options", "protocol") and figure_in(text.strip("()"))
            if is_number:
                text = f"{headings[column]} = {text}"
            beside[column] = Placed(text, row, column, ("column", column))
            has_changed |= column not in earlier or earlier[column].text != text
        elif not text and not has_changed and column in earlier and column != label_columns[-1]:
            beside[column] = earlier[column]
    return beside
