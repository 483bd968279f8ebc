"""A linear model's coefficients as a frame, with the scale on which each stands."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from wekabridge.data.header import Attribute, Header
from wekabridge.models.columns import Column, Imputed, Recoded, Scaled
from wekabridge.models.transform import ColumnMap, Transform

if TYPE_CHECKING:
    import pandas as pd


def coefficient_frame(
    header: Header, scores: Sequence[str], weights: np.ndarray, intercepts: np.ndarray
) -> "pd.DataFrame":
    import pandas as pd

    terms = [(at, attribute) for at, attribute in enumerate(header.attributes) if at != header.class_index]
    rows: list[tuple[str, str, float, str]] = []
    for position, score in enumerate(scores):
        rows.append((score, "(intercept)", intercepts[position], ""))
        rows += [(score, attribute.name, weights[at, position], _as_number(attribute)) for at, attribute in terms]
    return pd.DataFrame(rows, columns=["score", "term", "coefficient", "multiplies"])


def traced(frame: "pd.DataFrame", header: Header, transforms: Sequence[Transform]) -> "pd.DataFrame":
    """Return the frame of a model behind these transforms, with `multiplies` written in the attributes of `header`."""
    formulas = [_as_number(attribute) for attribute in header.attributes]
    for transform in transforms:
        pairs = list(enumerate(transform.header.attributes))
        if isinstance(transform, ColumnMap):
            columns = transform.columns
            formulas = [_formula(columns[at], formulas, header, attribute) for at, attribute in pairs]
        else:
            formulas = [f"filtered[{attribute.name}]" for _, attribute in pairs]
        header = transform.header
    by_name = {attribute.name: formula for attribute, formula in zip(header.attributes, formulas, strict=True)}
    return frame.assign(multiplies=frame["term"].map(by_name).where(frame["multiplies"] != "", ""))


def _as_number(attribute: Attribute) -> str:
    if attribute.kind != "nominal":
        return attribute.name
    if len(attribute.labels) == 2:
        return f"[{attribute.name} = {attribute.labels[1]}]"
    return f"position[{attribute.name}]"


def _formula(column: Column, formulas: list[str], before: Header, made: Attribute) -> str:
    """Return the formula of the attribute that a column makes, from the `formulas` of the attributes `before` it."""
    source, formula = before.attributes[column.source], formulas[column.source]
    if isinstance(column, Scaled):
        return _scaled_formula(column, formula)
    if isinstance(column, Recoded) and source.labels and np.isin(column.table, (0, 1)).all():
        labels = (label for label, value in zip(source.labels, column.table, strict=True) if value)
        return f"[{source.name} = {' or '.join(labels)}]"
    if type(column) in (Column, Imputed):
        return formula
    return _as_number(made) if made.kind == "nominal" else f"filtered[{made.name}]"


def _scaled_formula(column: Scaled, formula: str) -> str:
    if column.factor == 0:
        return repr(float(column.offset))
    if column.shift:
        formula = f"({formula} {'-' if column.shift > 0 else '+'} {abs(float(column.shift))!r})"
    if column.divisor != 1:
        formula += f" / {float(column.divisor)!r}"
    if column.factor != 1:
        formula += f" * {float(column.factor)!r}"
    return f"({formula} + {float(column.offset)!r})" if column.offset else formula
