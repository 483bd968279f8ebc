"""Rendering a table as CSV and as LaTeX. Users' text is never read as a formula or as a command."""

import re
from collections.abc import Sequence

import pandas as pd

from wekabridge.data.spreadsheet import inert_csv
from wekabridge.report.document import Table

_LATEX_ESCAPES = str.maketrans(
    {
        **{character: "\\" + character for character in "&%$#_{}"},
        "[": "{[}",
        "]": "{]}",
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def to_csv(table: Table) -> str:
    return inert_csv(pd.DataFrame(list(table.rows), columns=list(table.titles)))


def to_latex(table: Table) -> str:
    alignments = ("l" * table.text_columns).ljust(len(table.titles), "r")
    lines = [
        r"\begin{table}",
        rf"\caption{{{latex_text(table.caption)}}}",
        r"\centering",
        rf"\begin{{tabular}}{{{alignments}}}",
        r"\hline",
        _latex_row(table.titles),
        r"\hline",
        *map(_latex_row, table.rows),
        r"\hline",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_row(cells: Sequence[str]) -> str:
    # The empty group keeps the line break before it from taking a leading * as its own.
    return "{}" + " & ".join(map(latex_text, cells)) + r" \\"


def latex_text(text: str) -> str:
    return re.sub(r"[\x00-\x1f]", " ", text.translate(_LATEX_ESCAPES))


TABLE_FORMATS = {"csv": to_csv, "tex": to_latex}
"""The files that each main table of a study is written as, by their endings."""
