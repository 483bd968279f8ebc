"""What arithmetic shows in the cells that make no claim of their own: ranks, and the rates beside a typed matrix."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from wekabridge.evaluation.attainable import Span
from wekabridge.evaluation.claims import Claim
from wekabridge.evaluation.confusion import Confusion, accuracy, class_rates, ratio
from wekabridge.evaluation.consistency import misranked
from wekabridge.legacy.published.figures import figure_in
from wekabridge.replication.audit import Misprint
from wekabridge.utils.rounding import fixed

Grid = Sequence[Sequence[str]]

_RANK = re.compile(r"(?<![a-z])rank(ing|s)?(?![a-z])", re.I)
_MEAN = re.compile(r"mean|av(era)?g|friedman|sum|total|overall", re.I)
_RATES = {"sensitivity": "sensitivity", "recall": "sensitivity", "specificity": "specificity", "precision": "precision"}
_HEADER_ROWS = 3
_MOST_RANKS = 500


def misprints_in(grid: Grid) -> list[Misprint]:
    """Return one for each cell that cannot be right."""
    turned = list(zip(*grid, strict=True))
    in_rows = [Misprint(m.column, m.row, m.reason, m.ranked and (m.ranked[1], m.ranked[0])) for m in _of_ranks(turned)]
    found = [*_of_ranks(grid), *in_rows, *_of_matrices(grid)]
    return list({(misprint.row, misprint.column): misprint for misprint in reversed(found)}.values())[::-1]


def _claim(cell: str) -> Claim | None:
    figure = figure_in(cell)
    return Claim.as_shown(cell, figure.number) if figure else None


def _of_ranks(grid: Grid) -> Iterator[Misprint]:
    for top, titles in enumerate(grid[:_HEADER_ROWS]):
        for column, title in enumerate(titles):
            if _RANK.search(title) and not _MEAN.search(title):
                rows = [row for row in range(top + 1, len(grid)) if grid[row][column].isdigit()]
                if 2 < len(rows) <= _MOST_RANKS and sum(grid[row][column] == "1" for row in rows) == 1:
                    yield from _of_rank_column(grid, rows, column, _ranked_columns(grid, rows, top, column))


def _ranked_columns(grid: Grid, rows: list[int], top: int, column: int) -> list[int]:
    """Return the columns of figures that the title of the ranks names, or else all of them."""

    def words(place: int) -> set[str]:
        return set(re.findall(r"[^\W\d_]{3,}", " ".join(row[place] for row in grid[: top + 1]).lower()))

    columns = [place for place, title in enumerate(grid[top]) if not _RANK.search(title)]
    columns = [place for place in columns if all(_claim(grid[row][place]) for row in rows)]
    return [place for place in columns if words(place) & words(column)] or columns


def _of_rank_column(grid: Grid, rows: list[int], column: int, ranked: list[int]) -> Iterator[Misprint]:
    """Yield ranks that are out of order. If several columns may have been ranked, they may follow a blend of them."""
    if len(ranked) != 1:
        return
    claims = [claim for row in rows if (claim := _claim(grid[row][ranked[0]]))]
    ranks = [int(grid[row][column]) for row in rows]
    pairs = misranked([claim.value for claim in claims], ranks)
    if len(pairs) >= len(rows):  # so little order that these are ranks of something else
        return
    for first, second in pairs:
        ranked_as = f"{claims[first].text} has rank {ranks[first]}, and {claims[second].text} has rank {ranks[second]}"
        for row in (rows[first], rows[second]):
            yield Misprint(row, column, f"The ranks do not follow the figures: {ranked_as}.", (row, ranked[0]))


def _of_matrices(grid: Grid) -> Iterator[Misprint]:
    """Check each matrix: a square of counts after the labels, under a header whose next titles are rates."""
    for top, titles in enumerate(grid):
        rates = [column for column, title in enumerate(titles) if title.lower() in _RATES]
        size = rates[0] - 1 if rates else 0
        block = [row[1 : size + 1] for row in grid[top + 1 : top + 1 + size]]
        if size < 2 or len(block) < size or not all(re.fullmatch("[0-9]{1,12}", c) for row in block for c in row):
            continue
        labels = tuple(row[0] for row in grid[top + 1 : top + 1 + size])
        if all(_is_same_class(label, title) for label, title in zip(labels, titles[1:], strict=False)):
            counts = np.array(block, dtype=float)
            # The true classes may lie along either side.
            yield from min((list(_of_matrix(grid, top, Confusion(labels, c))) for c in (counts, counts.T)), key=len)


def _is_same_class(label: str, title: str) -> bool:
    """Return whether they name one class, as "a = good" and "a" do."""
    return bool({part.strip() for part in label.lower().split("=")} & {title.lower(), *title.lower().split()})


def _of_matrix(grid: Grid, top: int, confusion: Confusion) -> Iterator[Misprint]:
    size, rates = len(confusion.labels), class_rates(confusion)
    cells = [
        (top + 1 + position, column, _RATES[title.lower()], position)
        for column, title in enumerate(grid[top])
        for position in range(size)
        if title.lower() in _RATES
    ]
    for row in range(top + 1 + size, len(grid)):
        title = grid[row][0].lower()
        if title in _RATES:
            cells += [(row, 1 + position, _RATES[title], position) for position in range(size)]
        elif title == "accuracy":
            places = [column for column, cell in enumerate(grid[row]) if _claim(cell)]
            if len(places) == 1 and not _may_show(grid[row][places[0]], accuracy(confusion)):
                yield Misprint(row, places[0], f"The matrix gives an accuracy of {fixed(accuracy(confusion), 4)}.")
        else:
            break
    for row, column, name, position in cells:
        if not _may_show(grid[row][column], value := rates[name][position]):
            reason = f"The matrix gives {confusion.labels[position]} a {name} of {fixed(value, 4)}."
            yield Misprint(row, column, reason + _other_share(grid[row][column], confusion, position))


def _may_show(cell: str, value: float) -> bool:
    claim = _claim(cell)
    return claim is None or np.isnan(value) or any(Span.of(claim, s).meets(Span(value, value)) for s in (1, 100))


def _other_share(cell: str, confusion: Confusion, position: int) -> str:
    shares = ratio(confusion.counts[position], confusion.counts[position].sum())
    others = [label for label, share in zip(confusion.labels, shares, strict=True) if share and _may_show(cell, share)]
    return f" {cell} is the share of its rows that were predicted as {others[0]}." if len(others) == 1 else ""
