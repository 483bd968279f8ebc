"""The tables of the Experimenter's tester, with their Key."""

import re
from dataclasses import replace

from wekabridge.legacy.published.figures import tidy
from wekabridge.legacy.published.printed import PrintedTable, printed_table
from wekabridge.legacy.published.table import Unread

_HEADER = re.compile(r"^[ \t|]*+Dataset[ \t|&]++\(\d+\).*", re.M)
_COLUMN = re.compile(r"\(\d+\)(?:(?!\(\d+\)).)*")
_ROW = re.compile(r"(.*?) ?(\( ?\d+\)) ((?:[-\d]|NaN).*)")
_CELL = re.compile(r"(?:-?\d+(?:[.,]\d+)?|NaN)(?: ?\( ?(?:[\d.,]+|NaN|Inf\w*)\)| ?± ?[\d.,]+)?(?: [v*])?")
_KEY = re.compile(r"(\(\d+\)) (\S.*)")
_KEY_TITLE = re.compile(r"Key:|\\caption.*\(Key\).*")
_ANALYSING = re.compile(r"Analysing:\s+(\w+)")
_PLAIN = {r"$\circ$": "v", r"$\bullet$": "*", r"$\pm$": "±", r"\textbackslash": "\\", r"\_": "_", r"\%": "%"}
"""What the tester's LaTeX has for the signs of its plain text."""
_LONGEST_LINE = 5000


def tester_tables(text: str) -> list[PrintedTable]:
    """Return the tables in plain text and in LaTeX. One with no "Analysing" line has the measure of the last."""
    headers = [header for header in _HEADER.finditer(text) if "&" not in header[0] or "(Key)" in text]
    starts = [0, *(header.end() for header in headers)]
    ends = [*(header.start() for header in headers[1:]), len(text)]
    tables, measure = [], ""
    for header, before, end in zip(headers, starts, ends, strict=False):
        if analysed := _ANALYSING.findall(text, before, header.start()):
            measure = analysed[-1]
        lines = [line[:_LONGEST_LINE] for line in text[header.start() : end].split("\n")]
        first_line = text.count("\n", 0, header.start()) + 1
        tables.append(_table(list(map(_plain, lines)), first_line, measure))
    return [table for table in tables if len(table.grid) > 1]


def is_part_of_tester_table(table: PrintedTable) -> bool:
    """Return whether another format's reader found here a table of the tester."""
    return bool(_HEADER.match(" ".join(table.grid[0])))


def _plain(line: str) -> str:
    """Return a line without the signs that divide its cells. In LaTeX, a row's name keeps the & that ends it."""
    if line.rstrip().endswith("\\\\"):
        line = line.rstrip().removesuffix("\\\\")
        for latex, plain in _PLAIN.items():
            line = line.replace(latex, plain)
        name, _, rest = line.partition("&")
        divider = "" if name.startswith("(") else " & "
        line = name + divider + rest.replace("&", " ")
    return tidy(line.replace("|", " "))


def _table(lines: list[str], first_line: int, measure: str) -> PrintedTable:
    key_start = next((position for position, line in enumerate(lines) if _KEY_TITLE.fullmatch(line)), len(lines))
    meanings = {match[1]: match[2] for line in reversed(lines[key_start:]) if (match := _KEY.fullmatch(line))}
    names, key = [], {}
    for name in _COLUMN.findall(lines[0]):
        mark = name.split()[0]
        names.append(f"{mark} {meanings[mark].split()[0]}" if mark in meanings else name.strip())
        key[names[-1]] = meanings.get(mark, names[-1])
    rows, unread = [], []
    for number, line in enumerate(lines[1:key_start], first_line + 1):
        if line.startswith(("(v/", "\\end")):
            break
        name, count, figures = _row(line)
        cells = _CELL.findall(figures)
        if len(cells) == len(names):
            rows.append((number, [name, count, *cells]))
        elif cells:
            unread.append(Unread(line, f"This row has {len(cells)} figures for {len(names)} columns."))
    are_rows_learners = all(re.match(r"[a-z]+\.[A-Z]", cells[0]) for _, cells in rows)
    has_counts = any(cells[1] for _, cells in rows)
    header = ["Scheme" if are_rows_learners else "Dataset", "Results" if has_counts else "", *names]
    table = printed_table([(first_line, header), *rows], measure)
    return replace(table, key=key, unread=tuple(unread), is_mean_of_folds=True)


def _row(line: str) -> tuple[str, str, str]:
    """Return a row's name, its count of results, and its figures."""
    if match := _ROW.fullmatch(line):
        return match[1], match[2].replace(" ", ""), match[3]
    name, _, figures = line.partition(" & ")
    return name, "", figures
