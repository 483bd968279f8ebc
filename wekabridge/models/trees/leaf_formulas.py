"""The linear models in the leaves of M5P and LMT, as plain values and as text."""

from typing import Any

import numpy as np

from wekabridge.models.filtered import Filtered
from wekabridge.models.linear import BoostedLines, Linear
from wekabridge.models.model import Model


def formulas_of(model: Model | None) -> list[dict[str, Any]]:
    """Return the formula of the number, or of each class's score. There are none if the model is not linear."""
    model = model.model if isinstance(model, Filtered) else model
    model = model.summed() if isinstance(model, BoostedLines) else model
    if not isinstance(model, Linear):
        return []
    formulas, attributes = [], model.header.attributes
    for column, name in enumerate(model.labels or [model.header.target.name]):
        weights = model.weights[:, column]
        used = {attributes[at].name: float(weights[at]) for at in np.flatnonzero(weights)}
        formulas.append({"for": name, "intercept": float(model.intercepts[column]), "weights": used})
    return formulas


def formulas_text(formulas: list[dict[str, Any]]) -> str:
    parts = []
    for formula in formulas:
        terms = (f" {'-' if w < 0 else '+'} {abs(w):.7g} * [{name}]" for name, w in formula["weights"].items())
        parts.append(f"{formula['for']} = {formula['intercept']:.7g}{''.join(terms)}")
    return parts[0] if len(parts) == 1 else "the softmax of " + "; ".join(parts)
