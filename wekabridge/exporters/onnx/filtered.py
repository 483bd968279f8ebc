"""The shape `Filtered` in ONNX. Columns of one kind are computed together, so a wide table makes a small graph."""

from collections.abc import Callable
from typing import Any

import numpy as np

from wekabridge.exporters.exporter import entry_for
from wekabridge.exporters.onnx.arithmetic import Answers, by_kind, count_below, entries, filled
from wekabridge.exporters.onnx.graph import Tensor
from wekabridge.models.columns import Binned, Column, Imputed, Matched, Recoded, Scaled
from wekabridge.models.filtered import Filtered
from wekabridge.models.transform import ColumnMap


def filtered(model: Filtered, cells: Tensor, answers: Answers) -> Tensor:
    for transform in model.transforms:
        cells = entry_for(transform, TRANSFORMS, "ONNX")(transform, cells)
    return answers(model.model, cells)


def _column_map(transform: ColumnMap, cells: Tensor) -> Tensor:
    def compute(columns: list[Column]) -> Tensor:
        return entry_for(columns[0], _COLUMNS, "ONNX")(columns, cells.columns([column.source for column in columns]))

    return by_kind(transform.columns, compute)


def _imputed(columns: list[Imputed], cells: Tensor) -> Tensor:
    return filled(cells, [float(column.value) for column in columns])


def _scaled(columns: list[Scaled], cells: Tensor) -> Tensor:
    shift, divisor, factor, offset = np.array([(c.shift, c.divisor, c.factor, c.offset) for c in columns], float).T
    return (cells - shift) / divisor * factor + offset


def _binned(columns: list[Binned], cells: Tensor) -> Tensor:
    return cells.is_missing().choose(np.nan, count_below(cells, [column.cuts for column in columns]).doubles())


def _recoded(columns: list[Recoded], cells: Tensor) -> Tensor:
    return entries(filled(cells + 1.0).integers(), [np.append(np.nan, column.table) for column in columns])


def _matched(columns: list[Matched], cells: Tensor) -> Tensor:
    cells = (cells.equals(0.0) & (cells.op("Reciprocal") < 0.0)).choose(Matched.BELOW_ZERO, cells)
    places = count_below(cells, [column.highs for column in columns])
    lows = entries(places, [np.append(column.lows, np.nan) for column in columns])
    return (lows <= cells).choose(places.doubles(), np.nan)


_COLUMNS: dict[type, Callable[[Any, Tensor], Tensor]] = {
    Column: lambda columns, cells: cells,
    Imputed: _imputed,
    Scaled: _scaled,
    Binned: _binned,
    Recoded: _recoded,
    Matched: _matched,
}

TRANSFORMS: dict[type, Callable[[Any, Tensor], Tensor]] = {ColumnMap: _column_map}
"""`WordCounts` is absent, since no standard operator splits a text at any of several characters."""
