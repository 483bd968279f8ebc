"""The claims file: a table's understanding as one plain row for each figure, which a user can correct."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, get_args

from wekabridge.errors import DataError
from wekabridge.evaluation.claims import Claim, Origin
from wekabridge.evaluation.measures import MEASURES
from wekabridge.legacy.published.figures import figure_in
from wekabridge.legacy.published.learner_names import schemes_of
from wekabridge.legacy.published.table import DERIVED_MEASURES, Entry, PublishedTable, Scale, Unread, with_scales
from wekabridge.utils.text import join_names, quoted, suggestion

VERSION = 1
"""It stands in the column `format_version`. A file that lacks it, as one typed by hand may, is of version 1."""
COLUMNS = (
    *("data", "learner", "measure", "claimed", "scheme", "class", "scale", "spread", "mark", "condition"),
    *("mode", "folds", "percent", "repeats", "seed", "mean_of_folds", "results", "filters"),
)
_ALL_COLUMNS = (*COLUMNS, "format_version")
_BETWEEN = " | "
_MODES = ("folds", "split", "train", "test")


def record_of(entry: Entry) -> dict[str, Any]:
    """Return an entry's values under `COLUMNS`. None is unknown."""
    origin = entry.claim.origin
    values = [entry.data, entry.learner, entry.measure, entry.claim.text, entry.schemes, entry.class_label]
    spread = entry.spread.text if entry.spread else None
    protocol = [origin.mode, origin.folds, origin.percent, origin.repeats, origin.seed, origin.is_mean_of_folds]
    rest = [entry.scale, spread, entry.mark, entry.condition, *protocol, origin.results, origin.filters]
    return dict(zip(COLUMNS, [*values, *rest], strict=True))


def claims_text(table: PublishedTable) -> str:
    from wekabridge.data.tables.delimited import text_field

    entries = [*table.entries, *table.unfinished]
    rows = [_ALL_COLUMNS, *([*map(_text, record_of(entry).values()), str(VERSION)] for entry in entries)]
    return "".join(",".join(map(text_field, row)) + "\n" for row in rows)


def _text(value: object) -> str:
    if isinstance(value, tuple):
        return _BETWEEN.join(value)
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:g}"
    return "" if value is None else str(value)


def claims_header_row(grid: Sequence[Sequence[str]]) -> int | None:
    """Return the position of the header, if the grid is a claims file."""
    return next((row for row, cells in enumerate(grid[:10]) if _is_header(cells)), None)


def _is_header(cells: Sequence[str]) -> bool:
    """Return whether a row is the header of a claims file, even of one that has lost a needed column."""
    names = set(map(_column_name, cells))
    return "claimed" in names and not names.isdisjoint(("learner", "measure"))


def _column_name(cell: str) -> str:
    return cell.lower().replace(" ", "_")


def read_claims(grid: tuple[tuple[str, ...], ...], lines: Sequence[int | None], header: int) -> PublishedTable:
    names = [_column_name(cell) for cell in grid[header]]
    if twice := [name for name in _ALL_COLUMNS if names.count(name) > 1]:
        raise DataError(f"two columns are named {quoted(twice[0])}. Keep one of them.", line=lines[header])
    unread = [
        Unread(name, f"A claims file has no such column. {suggestion(name, COLUMNS)}".strip(), header, column)
        for column, name in enumerate(names)
        if name and name not in _ALL_COLUMNS
    ]
    entries, unfinished = [], []
    for row in range(header + 1, len(grid)):
        fields = dict.fromkeys(_ALL_COLUMNS, "") | dict(zip(names, grid[row], strict=True))
        if grid[row] == grid[header]:
            continue
        try:
            entry = _entry(fields, row, names.index("claimed"), lines[row])
        except DataError as error:
            raise error.at(None, lines[row]) from None
        if not (entry.measure and entry.learner):
            lacking = "learner" if entry.measure else "measure"
            unread.append(Unread(entry.claim.text, f"Its {lacking} is not filled in.", row, entry.column))
            unfinished.append(entry)
            continue
        if not entry.schemes:
            unread.append(Unread(entry.learner, "This learner is not known. Fill in its scheme.", row, entry.column))
        entries.append(entry)
    return PublishedTable(grid, tuple(with_scales(entries)), tuple(unread), unfinished=tuple(unfinished))


def _entry(fields: dict[str, str], row: int, column: int, line: int | None) -> Entry:
    if _whole(fields, "format_version", 1) not in (None, VERSION):
        raise DataError(f"is a claims file in format version {fields['format_version']}. Upgrade wekabridge.")
    figure = figure_in(fields["claimed"])
    if figure is None:
        raise DataError(f"claimed is {quoted(fields['claimed'])}, which is no figure. Type it as the table prints it.")
    learner, data = fields["learner"] or fields["scheme"], fields["data"] or None
    schemes = _several(fields["scheme"]) or schemes_of(learner)
    measure = _one_of(fields, "measure", [*MEASURES, *DERIVED_MEASURES]) or ""
    folds, percent = _whole(fields, "folds", 2), _number(fields, "percent")
    if percent is not None and not 0 < percent < 100:
        raise DataError(f"percent is {percent:g}. Give the share of the training rows, between 0 and 100.")
    origin = Origin(
        learner=schemes[0] if schemes else None,
        data=data,
        mode=_one_of(fields, "mode", _MODES) or _implied_mode(folds, percent),
        folds=folds,
        percent=percent,
        seed=_whole(fields, "seed", -(2**31)),
        repeats=_whole(fields, "repeats", 1),
        is_mean_of_folds={"yes": True, "no": False}.get(_one_of(fields, "mean_of_folds", ("yes", "no"))),
        results=_whole(fields, "results", 1),
        filters=_several(fields["filters"]),
    )
    spread = fields["spread"].replace(",", ".") if _number(fields, "spread") is not None else figure.spread
    return Entry(
        replace(Claim.as_shown(f"{measure} of {learner}", figure.number, line), origin=origin),
        row,
        column,
        data,
        learner,
        schemes,
        measure,
        class_label=fields["class"] or None,
        scale="percent" if figure.is_percent else _one_of(fields, "scale", get_args(Scale)),
        spread=Claim.as_shown("spread", spread, line) if spread else None,
        mark=_one_of(fields, "mark", ("v", "*")) or figure.mark,
        condition=fields["condition"] or None,
    )


def _implied_mode(folds: int | None, percent: float | None) -> str | None:
    if folds:
        return "folds"
    return "split" if percent else None


def _several(text: str) -> tuple[str, ...]:
    return tuple(part.strip() for part in text.split(_BETWEEN) if part.strip())


def _one_of(fields: dict[str, str], name: str, choices: Sequence[str]) -> Any:
    text = fields[name].lower()
    if text and text not in choices:
        remedy = suggestion(text, choices, f"Use one of {join_names(choices, len(choices))}.")
        raise DataError(f"there is no {name} {quoted(fields[name])}. {remedy}")
    return text or None


def _number(fields: dict[str, str], name: str) -> float | None:
    if not fields[name]:
        return None
    figure = figure_in(fields[name])
    if figure is None or not math.isfinite(float(figure.number)):
        raise DataError(f"{name} is {quoted(fields[name])}, which is no number. Correct it, or leave it empty.")
    return float(figure.number)


def _whole(fields: dict[str, str], name: str, least: int) -> int | None:
    value = _number(fields, name)
    if value is not None and (value % 1 or value < least):
        raise DataError(
            f"{name} is {quoted(fields[name])}. Give a whole number of at least {least}, or leave it empty."
        )
    return None if value is None else int(value)
