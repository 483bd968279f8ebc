"""`TableAudit`: the verdict on each figure of a published table, and the protocol that explains it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, get_args

from wekabridge.legacy.published.table import Entry, PublishedTable
from wekabridge.replication.tables.misprints import Misprint
from wekabridge.replication.tables.protocol import Protocol
from wekabridge.utils.display import Displayed, Plotted

Verdict = Literal["replicated", "plausible", "differs", "impossible", "not-run"]


@dataclass(eq=False)
class JudgedClaim(Displayed):
    """One figure and its verdict. Later checks change `verdict` and add to `causes`, each a whole sentence."""

    entry: Entry
    verdict: Verdict = "not-run"
    found: float | None = None
    """What WEKA gives under `protocol`, on the scale of the printed figure."""
    causes: list[str] = field(default_factory=list)
    scheme: str | None = None
    """The one of the entry's schemes that was taken."""
    protocol: Protocol | None = None
    """The table's protocol, with what the table states of this figure."""
    file: Path | None = None
    seed_range: tuple[float, float] | None = None
    """The lowest and the highest value that other seeds gave, if they were tried."""

    @property
    def data(self) -> str | None:
        return self.entry.data or (self.file.stem if self.file else None)

    @property
    def learner(self) -> str:
        return self.entry.learner

    @property
    def measure(self) -> str:
        return self.entry.measure

    @property
    def claimed(self) -> float:
        return self.entry.claim.value

    @property
    def distance(self) -> float | None:
        """How far the printed figure lies above what was found."""
        return None if self.found is None else self.claimed - self.found


@dataclass(eq=False)
class TableAudit(Plotted):
    file: Path
    table: PublishedTable
    claims: list[JudgedClaim]
    """One for each of the table's entries, in their order."""
    protocol: Protocol | None = None
    """The one that explains the table beyond chance, if any does. What a cell states overrules it there."""
    chance: float | None = None
    """How likely so good a match is by chance, in the tries that it took."""
    tries: int = 0
    not_tried: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    misprints: list[Misprint] = field(default_factory=list)
    """The impossible cells that are no claims: ranks, and the rates beside a typed matrix."""
    study: Path | None = None
    """The study file that repeats the table, if one was written."""

    def __getitem__(self, position: int) -> JudgedClaim:
        return self.claims[position]

    def __iter__(self) -> Iterator[JudgedClaim]:
        return iter(self.claims)

    def __len__(self) -> int:
        return len(self.claims)

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(claim.verdict for claim in self.claims)
        return {verdict: counts[verdict] for verdict in get_args(Verdict) if counts[verdict]}

    @property
    def protocol_text(self) -> str | None:
        """The protocol in words, or each of them if the table's cells state different ones."""
        used = dict.fromkeys(str(claim.protocol) for claim in self.claims if claim.protocol)
        return " | ".join(used) if self.protocol else None
