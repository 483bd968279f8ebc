"""Rendering a document as HTML, for a notebook or as a page. Users' text is always escaped.

A page may also hold the blocks that are defined here, which a terminal cannot show.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from wekabridge.report.document import Block, Document
from wekabridge.report.terminal import printable
from wekabridge.utils.provenance import library_versions

if TYPE_CHECKING:
    from wekabridge.replication.verdicts import Verdict

PAGE_MARK = b'<meta name="generator" content="wekabridge">'
"""What every page holds, so that it can be told from a user's file."""


@dataclass(frozen=True)
class Section:
    """The heading of a part of a page."""

    text: str


@dataclass(frozen=True)
class VerdictHeading:
    """A heading with a verdict, to which a cell can link."""

    text: str
    verdict: str
    anchor: str


@dataclass(frozen=True)
class VerdictCounts:
    """A lead sentence, and below it a card for each verdict."""

    text: str
    cards: Sequence[tuple[str, int, str]]
    """Each has a verdict, its count and its meaning."""


@dataclass(frozen=True)
class MarkedCell:
    text: str
    verdict: "Verdict | None" = None
    """What gives the cell its colour."""
    details: Sequence[str] = ()
    """Lines in small print below the text."""
    notes: Sequence[int] = ()
    """Numbers of the page's `Footnotes`."""
    link: str | None = None
    """The anchor of a heading."""


@dataclass(frozen=True)
class MarkedTable:
    """A table with verdicts and links. One without titles is a copy of a printed table, and keeps its shape."""

    rows: Sequence[Sequence[MarkedCell]]
    titles: Sequence[str] = ()


@dataclass(frozen=True)
class Footnotes:
    """Notes, numbered from 1."""

    texts: Sequence[str]


@dataclass(frozen=True)
class Picture:
    address: str
    description: str


PageBlock = Block | Section | VerdictHeading | VerdictCounts | MarkedTable | Footnotes | Picture


def to_html(document: Document) -> str:
    """Return a document as a piece of HTML that needs no style sheet."""
    return rendered("blocks.html", printable, blocks=document)


def to_page(
    title: str, blocks: Iterable[PageBlock], *, caveat: str = "", reword: Callable[[str], str] | None = None
) -> str:
    """Return a self-contained page. `caveat` follows its signature, and `reword` changes each text that it shows."""

    def shown(value: object) -> str:
        return printable(reword(str(value)) if reword else value)

    version = library_versions()["wekabridge"]
    return rendered("page.html", shown, title=title, blocks=blocks, caveat=caveat, version=version)


def rendered(template: str, finalize: Callable[[Any], str] | None = None, /, **values: Any) -> str:
    """Fill in a template. `finalize` is applied to each value that it shows, before that is escaped."""
    environment = Environment(
        loader=PackageLoader("wekabridge.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=finalize,
    )
    environment.filters["kind"] = lambda block: type(block).__name__
    return environment.get_template(template).render(**values)
