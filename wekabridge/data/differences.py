"""How two readings of the same data differ."""

import numpy as np
import pandas as pd

from wekabridge.data.columns import column_texts, is_sparse
from wekabridge.data.dataset import Dataset
from wekabridge.utils.text import join_names, quoted


def changed_values(first: Dataset, second: Dataset) -> list[str]:
    """Return the differences in names, rows, weights and cells: the first one in each column.

    A cell is compared as text.
    """
    ours, theirs = list(first.frame.columns), list(second.frame.columns)
    if ours != theirs:
        odd = [name for name in ours if name not in theirs] or ours
        return [f"the column {quoted(odd[0])} is read under another name, or not at all"]
    if len(first) != len(second):
        return [f"{len(first)} rows are read as {len(second)}"]
    found = [] if np.array_equal(first.weights, second.weights) else ["the row weights differ"]
    for name in ours:
        a, b = first.frame[name], second.frame[name]
        if _are_equal_numbers(a, b):
            continue
        pairs = list(zip(column_texts(a), column_texts(b), strict=True))
        rows = [row for row, (x, y) in enumerate(pairs) if x != y and {x, y} != {"0", "-0"}]
        if rows:
            x, y = ("missing" if text is None else quoted(text) for text in pairs[rows[0]])
            more = f" (and {len(rows) - 1} more rows differ)" if len(rows) > 1 else ""
            found.append(f"{x} in row {rows[0] + 1} of {quoted(name)} is read as {y}{more}")
    return found


def _are_equal_numbers(first: pd.Series, second: pd.Series) -> bool:
    are_numbers = all(is_sparse(column.dtype) or column.dtype == float for column in (first, second))
    return are_numbers and np.array_equal(first.to_numpy(), second.to_numpy(), equal_nan=True)


def changed_header(first: Dataset, second: Dataset) -> list[str]:
    """Return what the second header lacks or says otherwise, for the attributes that both have."""
    others = {attribute.name: attribute for attribute in second.attributes}
    pairs = [(a, others[a.name]) for a in first.attributes if a.name in others]
    changes = {
        "the type": [a.name for a, b in pairs if a.kind != b.kind],
        "the declared label order or unused labels": [
            a.name for a, b in pairs if a.kind == b.kind and a.labels != b.labels
        ],
        "the date pattern": [a.name for a, b in pairs if a.kind == b.kind and a.date_pattern != b.date_pattern],
    }
    found = [f"{what} of {join_names(names, 4)}" for what, names in changes.items() if names]
    if first.relation != second.relation:
        found.append(f"the relation name {quoted(first.relation)}")
    return found
