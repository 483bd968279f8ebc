"""Keeping text in CSV from running as a formula when a spreadsheet opens it."""

import re
from typing import Any

import pandas as pd

# A sign counts only before something that can call a function or a program: `-1` and `+` are ordinary labels.
_FORMULA = re.compile(r"'*(?:\s*[=@]|\s*[+-](?=.*[A-Za-z])|\s*[+-].*[-+*/^&(])", re.DOTALL)


def inert(cell: Any) -> Any:
    """Put an apostrophe before text that a spreadsheet would evaluate."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def original(text: str) -> str:
    """Remove the apostrophe that `inert` adds."""
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def inert_csv(frame: pd.DataFrame) -> str:
    return frame.astype(object).map(inert).rename(columns=inert).to_csv(index=False, lineterminator="\n")
