"""Cutting a numeric mark into named grades."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd

from wekabridge.data.arff.cells import parse_number
from wekabridge.data.tables.numbers import named_numbers
from wekabridge.errors import DataError, UsageError
from wekabridge.utils.text import quoted

PAPER_GRADES = {"excellent": 90, "very-good": 75, "good": 60, "fair": 40, "fail": 0}
"""Ramaswami's grades, each with its lowest percentage."""


def graded(marks: pd.Series, grades: Mapping[str, float] | float | str) -> tuple[pd.Categorical, dict[str, float]]:
    """Return each mark's grade, and each grade's lowest mark. The grades run from the highest to the lowest."""
    full = None if isinstance(grades, Mapping) else parse_number(str(grades))
    if full is None:
        bounds = named_numbers(grades, "`grades`")  # type: ignore[arg-type]
    elif 0 < full < math.inf:
        bounds = [(name, round(share * full / 100, 10)) for name, share in PAPER_GRADES.items()]
    else:
        raise UsageError(f"`grades` takes the full mark, such as 20, not {full:g}.")
    names, lowest = zip(*sorted(bounds, key=lambda pair: -pair[1]), strict=True)
    if len(names) < 2 or len(set(names)) < len(names) or len(set(lowest)) < len(lowest):
        raise UsageError("`grades` needs two or more grades, each with its own name and mark, as in fail=0,pass=10.")
    if not pd.api.types.is_numeric_dtype(marks.dtype):
        raise DataError(f"`grades` cuts the class, but {quoted(marks.name)} is not numeric. Pick it with `class_name`.")
    values = marks.to_numpy(dtype=float)
    outside = np.flatnonzero((values < lowest[-1]) | (values > (full or math.inf)))
    if len(outside):
        raise DataError(
            f"{quoted(marks.name)} is {values[outside[0]]:g} in row {outside[0] + 1}, which no grade covers. "
            "Mend the mark, or change `grades`."
        )
    codes = (values[:, None] < np.array(lowest)).sum(axis=1)
    labels = pd.Categorical.from_codes(np.where(np.isnan(values), -1, codes), names)
    return labels, dict(zip(names, lowest, strict=True))
