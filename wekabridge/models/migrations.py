"""The fields of a part in an earlier version of the model format, as today's classes take them."""

from typing import Any

import numpy as np


def from_version_1(part: str, fields: dict[str, Any]) -> dict[str, Any]:
    if part == "Matched":
        values = fields.pop("values")
        return fields | {"lows": values - 5e-7, "highs": values + 5e-7}
    if part == "Linear":
        added = fields.pop("if_missing")  # only a line through one attribute added a number other than 0
        return fields | {"score_if_missing": float(fields["intercepts"][0] + added) if added else None}
    if part == "Kernel":
        factors = fields.pop("weights").T
        return fields | {"terms": np.indices(factors.shape)[1], "factors": factors}
    if part == "Ensemble" and fields["rule"] == "scores":
        return fields | _rounds(fields["weights"])
    return fields


def _rounds(spread: np.ndarray) -> dict[str, Any]:
    """Each member had a row, which spread its number over the classes, already centred and times (K - 1) / K."""
    size = spread.shape[1]
    weights = spread.max(axis=1) * (size / (size - 1)) ** 2
    return {"weights": weights, "round_size": 1 if (spread[:, 0] > 0).all() else size}
