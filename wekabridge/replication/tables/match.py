"""`Match`: how far one protocol gives a table's figures, and whether that is beyond chance."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field, replace

from wekabridge.legacy.published.table import Entry
from wekabridge.replication.chance import ACCEPTED_RISK
from wekabridge.replication.tables.chance_of_protocol import HITS, chance_of_hits, figure_chance, measure_family
from wekabridge.replication.tables.protocol import Protocol
from wekabridge.replication.tables.values import Value

_RISK_OF_A_PREDICTION = 0.05
"""For the first protocol, which was not searched for, if it gives every figure."""


@dataclass(frozen=True)
class FigureFinding:
    """What became of one figure under a protocol."""

    entry: Entry
    scheme: str
    protocol: Protocol
    test_rows: int
    value: Value | None
    """None if no run was needed to see that these test rows cannot give the figure."""

    @property
    def is_equal(self) -> bool:
        return self.value is not None and self.value.is_equal

    @property
    def run(self) -> Hashable:
        return run_of(self.entry)


def run_of(entry: Entry) -> Hashable:
    """Equal for the figures that one evaluation prints."""
    return entry.data, entry.schemes, entry.condition, replace(entry.claim.origin, learner=None)


def grouped(findings: Iterable[FigureFinding], key: Callable[[FigureFinding], Hashable]) -> list[list[FigureFinding]]:
    groups = defaultdict(list)
    for finding in findings:
        groups[key(finding)].append(finding)
    return list(groups.values())


def run_counts(findings: Iterable[FigureFinding]) -> tuple[int, int]:
    """How many runs have an equal figure, and how many have none."""
    is_hit = [any(finding.is_equal for finding in run) for run in grouped(findings, lambda finding: finding.run)]
    return sum(is_hit), len(is_hit) - sum(is_hit)


def is_mostly_equal(findings: Iterable[FigureFinding]) -> bool:
    hits, misses = run_counts(findings)
    return hits > misses


@dataclass(eq=False)
class Match:
    protocol: Protocol
    tries: int
    """How many protocols had been tried, this one included."""
    findings: dict[Entry, FigureFinding] = field(default_factory=dict)
    failures: dict[Entry, str] = field(default_factory=dict)
    improves: "Match | None" = None
    """The same protocol under the first release, if this is under another."""

    @property
    def equal_count(self) -> int:
        return sum(finding.is_equal for finding in self.findings.values())

    @property
    def is_whole(self) -> bool:
        return self.equal_count == len(self.findings)

    @property
    def chance(self) -> float:
        """Of so good a match in this many tries. A search that matches in part may have met a like seed by luck."""
        is_near = self.tries > 1 and not self.is_whole
        units: dict[Hashable, tuple[float, bool]] = {}
        for run in grouped(self.findings.values(), lambda finding: finding.run):
            has_hits = any(measure_family(finding.entry) == HITS for finding in run)
            for family in grouped(run, lambda finding: measure_family(finding.entry)):
                first = family[0]
                # The same figure for the same run, under another heading, is no new evidence.
                key = (first.entry.data, first.scheme, first.protocol, first.entry.measure, first.entry.claim.value)
                chance = min(_chance_of(finding, is_near, has_hits) for finding in family)
                units[key] = (chance, all(finding.is_equal for finding in family))
        hits = sum(is_hit for _, is_hit in units.values())
        own = min(1.0, self.tries * chance_of_hits((chance for chance, _ in units.values()), hits))
        return min(own, self.improves.chance) if self.improves else own

    @property
    def is_beyond_chance(self) -> bool:
        if self.improves and self.improves.is_beyond_chance:
            return True
        return self.chance <= (_RISK_OF_A_PREDICTION if self.tries == 1 and self.is_whole else ACCEPTED_RISK)

    def explains_any(self) -> bool:
        """Whether most of its runs are equal, or else it explains a part of the table."""
        return is_mostly_equal(self.findings.values()) or bool(self.explained())

    def explained(self) -> set[Entry]:
        """The figures of the whole table if most of its runs are equal, or else of those parts in which most are."""
        if not self.is_beyond_chance:
            return set()
        if is_mostly_equal(self.findings.values()):
            return set(self.findings)
        parts = grouped(self.findings.values(), lambda finding: (finding.entry.data, finding.entry.condition))
        return {finding.entry for part in parts if len(part) > 1 and is_mostly_equal(part) for finding in part}


def _chance_of(finding: FigureFinding, is_near: bool, has_hits: bool) -> float:
    """ZeroR's figure follows from the class counts, so it says nothing of a protocol."""
    if finding.scheme.split()[0].endswith("ZeroR"):
        return 1.0
    repeats = finding.protocol.resampling.repeats
    chance = figure_chance(finding.entry, finding.test_rows, repeats, is_near=is_near, has_hits=has_hits)
    choices = (finding.entry.schemes.index(finding.scheme) + 1) * (finding.value.readings if finding.value else 1)
    return min(1.0, chance * choices)
