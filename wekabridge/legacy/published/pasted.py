"""A table that is plain text, as when it is pasted from a PDF: only spaces divide its cells, and labels may wrap."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache

from wekabridge.legacy.published.figures import figure_in, is_blank, tidy
from wekabridge.legacy.published.labels import heading_of, label_of
from wekabridge.legacy.published.learner_names import naming_of
from wekabridge.legacy.published.printed import PrintedTable, printed_table
from wekabridge.legacy.published.table import Unread

CAPTION = re.compile(r"\W*+tab(?:le|la|el|ela|leau)?\.? ?(?:\d+|[IVX]+)\b", re.I)
_WORD = re.compile(r"\S+(?: %(?!\S))?(?: ?(?:±|\+/-) ?\S+(?: %)?| \([\d.,]+ ?%?\))?(?: [v*](?!\S))?")
_RULE = re.compile(r"[-=_+| ]*")
_MOST_HEADER_LINES = 3
_MOST_WORDS_IN_LABEL = 5
_LONGEST_LINE = 1000


@dataclass
class _Line:
    number: int
    text: str
    words: list[str]
    figures: int
    """How many of its last words are figures."""


def pasted_tables(text: str) -> list[PrintedTable]:
    """Return the tables in a text. A caption, or several lines with no figures, ends a table."""
    raw = enumerate((line[:_LONGEST_LINE] for line in text.split("\n")), 1)
    lines = [_line(number, line) for number, line in raw if not _RULE.fullmatch(line)]
    blocks: list[list[int]] = []
    for position, line in enumerate(lines):
        if line.figures:
            between = lines[blocks[-1][-1] + 1 : position] if blocks else []
            if not blocks or len(between) > 2 or any(CAPTION.match(other.text) for other in between):
                blocks.append([])
            blocks[-1].append(position)
    starts = [0, *(block[-1] + 1 for block in blocks)]
    return [
        _table(lines[start : block[0]], lines[block[0] : block[-1] + 1], lines[block[-1] + 1 : block[-1] + 2])
        for start, block in zip(starts, blocks, strict=False)
    ]


def _line(number: int, text: str) -> _Line:
    words = _WORD.findall(tidy(text))
    count = 0
    while count < len(words) and (figure_in(words[-1 - count]) or is_blank(words[-1 - count])):
        count += 1
    is_row = any(map(figure_in, words[len(words) - count :])) and not CAPTION.match(text)
    return _Line(number, text.strip(), words, count if is_row else 0)


def _table(before: list[_Line], body: list[_Line], after: list[_Line]) -> PrintedTable:
    counts = Counter(line.figures for line in body if line.figures)
    width = max(counts, key=lambda count: (counts[count], count))
    header: list[tuple[int, list[str]]] = []
    while before and len(header) < _MOST_HEADER_LINES and (cells := _header_cells(before[-1], width)):
        header.insert(0, (before[-1].number, cells))
        before = before[:-1]
    rows, unread = _rows([*body, *(line for line in after if _continues(body[-1].words[:-width], line))], width)
    captions = [position for position, line in enumerate(before) if CAPTION.match(line.text)]
    caption = before[captions[-1] :][:3] if captions else before[-1:]
    if before and not header and width > 1:
        unread.append(Unread(tidy(before[-1].text), f"This line cannot be divided among the {width} columns."))
        caption = caption[:-1]
    table = printed_table([*header, *rows], " ".join(line.text for line in caption))
    return replace(table, unread=tuple(unread))


def _rows(body: list[_Line], width: int) -> tuple[list[tuple[int, list[str]]], list[Unread]]:
    rows: list[tuple[int, list[str]]] = []
    unread, begun = [], ""
    for position, line in enumerate(body):
        if line.figures >= width:
            rows.append((line.number, [" ".join([begun, *line.words[:-width]]), *line.words[-width:]]))
            begun = ""
        elif line.figures:
            unread.append(Unread(tidy(line.text), f"This row has {line.figures} figures for {width} columns."))
        elif rows and _continues(rows[-1][1][0].split(), line):
            rows[-1][1][0] += " " + line.text
        elif position + 1 < len(body) and _begins(line, body[position + 1].words[:-width]):
            begun = line.text
        else:
            rows.append((line.number, _header_cells(line, width) or [line.text]))
    return rows, unread


def _continues(label: list[str], line: _Line) -> bool:
    """Return whether the line is the end of the label before it, which wrapped."""
    is_bracketed = line.text.startswith("(") and line.text.endswith(")")
    are_both_whole = _is_known(line.text) and _is_known(" ".join(label))
    return is_bracketed or (not are_both_whole and _is_known(" ".join([*label, line.text])))


def _begins(line: _Line, label: list[str]) -> bool:
    """Return whether the line is the start of the label after it, which wrapped."""
    return not label or _is_known(" ".join([line.text, *label]))


@lru_cache(maxsize=4096)
def _is_known(text: str) -> bool:
    label = label_of(text)
    if label.learner:
        naming = naming_of(label.learner)
        return len(label.kinds) == 1 and bool(naming.schemes) and not naming.rest
    return bool(heading_of(text)) or (len(label.kinds) == 1 and not label.rest and label.is_claim)


def _header_cells(line: _Line, width: int) -> list[str] | None:
    """Return the line's cells, if it has one for each column of figures, or one for each equal group of them."""
    if CAPTION.match(line.text) or len(line.words) > _MOST_WORDS_IN_LABEL * (width + 1):
        return None
    for cells in (re.split(r"\s{2,}|\t", line.text), _known_phrases(line.words)):
        if len(cells) == width + 1:
            return cells
        corner, labels = (cells[0], cells[1:]) if heading_of(cells[0]) else ("", cells)
        are_known = all(map(_is_known, labels))
        if labels and width % len(labels) == 0 and (are_known or len(labels) == width > 1):
            return [corner, *(label for label in labels for _ in range(width // len(labels)))]
    return None


def _known_phrases(words: list[str]) -> list[str]:
    """Join the words that make one known label, such as "Naive Bayes". Brackets belong to the label before them."""
    parts = re.findall(r"[^\s(]+(?: ?\([^()]*\))*|\([^()]*\)", " ".join(words))
    best: dict[int, list[str]] = {len(parts): []}
    for start in reversed(range(len(parts))):
        ends = range(start + 1, min(start + _MOST_WORDS_IN_LABEL, len(parts)) + 1)
        fitting = [end for end in ends if end == start + 1 or _is_one_label(parts[start:end])]
        readings = [[" ".join(parts[start:end]), *best[end]] for end in fitting]
        best[start] = min(readings, key=lambda phrases: (sum(not _is_known(text) for text in phrases), len(phrases)))
    return best[0]


def _is_one_label(parts: list[str]) -> bool:
    is_two = any(_is_known(" ".join(parts[:n])) and _is_known(" ".join(parts[n:])) for n in range(1, len(parts)))
    return _is_known(" ".join(parts)) and not is_two
