"""The tables of LaTeX."""

import re

from wekabridge.legacy.published.printed import PrintedTable, Spanning, printed_table, spread_out

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_OPTIONAL = r"(?:\[[^\]\n]*+\])?"
_ENVIRONMENTS = r"(?:tabular[*xy]?|longtable)"
TABULAR = re.compile(rf"\\begin\{{{_ENVIRONMENTS}\}}")
_EDGE = re.compile(rf"\\(begin|end)\{{{_ENVIRONMENTS}\}}")
_ARGUMENTS = re.compile(rf"(?:\s*+{_OPTIONAL}\s*+{_GROUP})")
_COMMENT = re.compile(r"(?<!\\)%.*")
_CAPTION = re.compile(rf"\\caption\*?{_OPTIONAL}\s*+({_GROUP})")
_RULE = re.compile(
    rf"\\(?:hline|(?:top|mid|bottom)rule|addlinespace|end(?:first)?head|end(?:last)?foot){_OPTIONAL}"
    rf"|\\(?:cline|cmidrule|hhline|rowcolor|cellcolor|color|textcolor|label|cite\w*|footnote|noalign|rotatebox)"
    rf"{_OPTIONAL}(?:\(\w*\))?{_GROUP}"
)
_TOKEN = re.compile(rf"\\\\\*?{_OPTIONAL}|\\tabularnewline|{_EDGE.pattern}|\\.|[{{}}&]")
_MULTICOLUMN = re.compile(rf"\\multicolumn\s*+\{{\s*+(\d{{1,6}})\s*+\}}\s*+{_GROUP}")
_MULTIROW = re.compile(rf"\\multirow{_OPTIONAL}\s*+\{{(-?\d{{1,6}})\}}{_OPTIONAL}\s*+(?:{_GROUP}|\*){_OPTIONAL}")


def latex_tables(text: str) -> list[PrintedTable]:
    text = _COMMENT.sub("", text)
    tables, depth, start = [], 0, 0
    for edge in _EDGE.finditer(text):
        if edge[1] == "begin":
            depth += 1
            if depth == 1:
                start = _after_arguments(text, edge)
        elif depth:
            depth -= 1
            if not depth:
                tables.append(_table(text, start, edge.start()))
    return tables


def latex_text(source: str) -> str:
    """Return a cell or a caption as it is seen in print."""
    from pylatexenc.latex2text import LatexNodes2Text

    for edge in reversed(list(_EDGE.finditer(source))):
        source = source[: edge.start()] + source[_after_arguments(source, edge) if edge[1] == "begin" else edge.end() :]
    source = re.sub(r"\\(?:makecell|shortstack|thead|texttt|textsf|mbox)\b" + _OPTIONAL, "", _RULE.sub("", source))
    source = re.sub(r"(?<!\\)%", r"\\%", source).replace("\\\\", " ")
    if re.search(r"[\\${}~]", source):
        source = LatexNodes2Text().latex_to_text(source)
    return re.sub(r"\^(?=[*v†‡])", "", source)


def _after_arguments(text: str, edge: re.Match[str]) -> int:
    """Return where a table's body starts. tabular*, tabularx and tabulary take a width before their columns."""
    position = edge.end()
    for _ in range(2 if edge[0][-2] in "*xy" else 1):
        if argument := _ARGUMENTS.match(text, position):
            position = argument.end()
    return position


def _table(text: str, start: int, end: int) -> PrintedTable:
    rows = _rows(_CAPTION.sub("", text[start:end]))
    spans = [[_cell(source) for source in cells] for cells in rows]
    grid = spread_out([[(content, 1, width) for content, _, width in cells] for cells in spans])
    heights = [[height for _, height, width in cells for _ in range(width)] for cells in spans]
    for row, row_heights in enumerate(heights):
        for column, height in enumerate(row_heights):
            covered = grid[row : row + height] if height > 0 else grid[max(row + height + 1, 0) : row]
            for cells in covered:
                if column < len(cells) and not cells[column].strip():
                    cells[column] = grid[row][column]
    return printed_table(((None, cells) for cells in grid), _caption(text, start, end))


def _caption(text: str, start: int, end: int) -> str:
    opened = max(text.rfind(r"\begin{table", 0, start), text.rfind(r"\begin{subtable", 0, start))
    closed = re.compile(r"\\end\{(?:sub)?table").search(text, max(opened, 0))
    if opened >= 0 and closed and closed.start() >= end:
        start, end = opened, closed.start()
    captions = _CAPTION.findall(text, start, end)
    return latex_text(captions[0]) if len(captions) == 1 else ""


def _rows(body: str) -> list[list[str]]:
    rows: list[list[str]] = [[]]
    depth = start = 0
    for token in _TOKEN.finditer(body):
        ends_row = token[0].startswith(("\\\\", r"\tabularnewline"))
        if token[0] == "{" or token[1] == "begin":
            depth += 1
        elif token[0] == "}" or token[1] == "end":
            depth -= 1
        elif depth <= 0 and (ends_row or token[0] == "&"):
            rows[-1].append(body[start : token.start()])
            if ends_row:
                rows.append([])
            start = token.end()
    rows[-1].append(body[start:])
    return rows


def _cell(source: str) -> Spanning:
    columns, rows = _MULTICOLUMN.search(source), _MULTIROW.search(source)
    text = latex_text(_MULTIROW.sub("", _MULTICOLUMN.sub("", source)))
    return text, int(rows[1]) if rows else 1, max(int(columns[1]), 1) if columns else 1
