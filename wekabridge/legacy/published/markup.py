"""The tables of HTML and Markdown."""

import re
from html.parser import HTMLParser

from wekabridge.legacy.published.latex import latex_text
from wekabridge.legacy.published.printed import PrintedTable, Spanning, printed_table, spread_out

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCKS = (*_HEADINGS, "p", "li", "div", "figcaption")
_UNSEEN = ("script", "style", "sup")
_LONGEST_CAPTION = 300


def markdown_tables(text: str) -> list[PrintedTable]:
    from markdown_it import MarkdownIt

    unindented = re.sub(r"(?m)^[ \t]+(?=\|)", "", text)
    return html_tables(MarkdownIt("commonmark").enable("table").render(unindented))


def html_tables(text: str) -> list[PrintedTable]:
    parser = _Tables()
    parser.feed(text)
    parser.close()
    parser.end_table()
    return parser.tables


class _Tables(HTMLParser):
    """Collects tables. One without a caption takes the heading and the short paragraph just before it."""

    def __init__(self) -> None:
        super().__init__()
        self.tables: list[PrintedTable] = []
        self.rows: list[list[Spanning]] = []
        self.span: tuple[int, int] | None = None
        self.texts: list[str] = []
        self.caption = self.heading = ""
        self.is_hidden = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "table":
            self.end_table()
        if tag in ("tr", "td", "th"):
            self._end_text()
            if tag == "tr" or not self.rows:
                self.rows.append([])
        if tag in ("td", "th"):
            self.span = (_span(dict(attrs).get("rowspan")), _span(dict(attrs).get("colspan")))
        if tag in ("br", *_BLOCKS):
            self.texts.append(" ")
        if tag in _HEADINGS:
            self.heading = ""
        self.is_hidden = tag in _UNSEEN

    def handle_endtag(self, tag: str) -> None:
        self.is_hidden = False
        if tag == "table":
            self.end_table()
        elif tag in _HEADINGS and not self.span:
            self._end_text()
            self.heading = self.caption
        elif tag in ("td", "th", "caption") or (tag in _BLOCKS and not self.span):
            self._end_text()

    def handle_data(self, data: str) -> None:
        if not self.is_hidden or data in ("*", "v"):
            self.texts.append(data)

    def _end_text(self) -> None:
        text = "".join(self.texts).strip()
        if self.span:
            self.rows[-1].append((latex_text(text) if text.count("$") > 1 else text, *self.span))
        elif text:
            self.caption = f"{self.heading} {text}".strip() if len(text) <= _LONGEST_CAPTION else ""
            self.heading = ""
        self.texts, self.span = [], None

    def end_table(self) -> None:
        self._end_text()
        if self.rows:
            self.tables.append(printed_table(((None, cells) for cells in spread_out(self.rows)), self.caption))
            self.rows, self.caption, self.heading = [], "", ""


def _span(text: str | None) -> int:
    return max(int(text), 1) if text and re.fullmatch(r"[0-9]{1,9}", text) else 1
