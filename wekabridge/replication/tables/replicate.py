"""`replicate` on a published table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from wekabridge.errors import UsageError
from wekabridge.evaluation.claims import Origin
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.runner import Runner
from wekabridge.jvm.own_jars import Jars
from wekabridge.legacy.published.table import PublishedTable
from wekabridge.replication.tables.data_files import paired
from wekabridge.replication.tables.judging import judge_claims
from wekabridge.replication.tables.last_checks import add_causes
from wekabridge.replication.tables.out import check_out, write_table_study
from wekabridge.replication.tables.search import ProtocolSearch
from wekabridge.replication.tables.trials import DEFAULT_BUDGET, Cache, Trials
from wekabridge.replication.tables.verdicts import JudgedClaim, TableAudit
from wekabridge.utils.text import quoted


@dataclass(frozen=True)
class TableRequest:
    """What the user gives beside the table."""

    data: Sequence[Any] = ()
    test: Any = None
    filters: Sequence[str] = ()
    folds: int | None = None
    split: float | None = None
    seed: int | None = None
    weka: str | None = None
    jars: Jars = None
    budget: float = DEFAULT_BUDGET
    out: Path | None = None
    reading: dict[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not 0 < self.budget < 1e6:
            raise UsageError(f"`budget` is a number of seconds from above 0 to a million, not {self.budget:g}.")
        Resampling.choose(self.folds, self.split, self.test is not None, seed=self.seed or 1)

    @property
    def stated(self) -> Origin:
        mode = "folds" if self.folds else "split" if self.split else None if self.test is None else "test"
        return Origin(mode=mode, folds=self.folds, percent=self.split, seed=self.seed)


def replicate_table(
    file: Path, table: PublishedTable, request: TableRequest, runner: Runner, cache: Cache | None = None
) -> TableAudit:
    audit = TableAudit(file, table, [JudgedClaim(entry) for entry in table.entries])
    sources, lacks = paired(list(dict.fromkeys(entry.data for entry in table.entries)), request.data, request.reading)
    trials = Trials(
        runner, sources, request.test, request.filters, request.reading, request.weka, request.jars, request.budget,
        cache or Cache(),
    )  # fmt: skip
    if request.out is not None:
        check_out(request.out, [file, request.test, *request.data, *sources.values()])
    trials.release(request.weka)  # an unknown release is refused before any work
    runnable = []
    for claim in audit.claims:
        source = sources.get(claim.entry.data)
        claim.file = Path(source) if isinstance(source, str) else None
        if claim.entry.data in lacks:
            claim.causes.append(lacks[claim.entry.data])
        elif not claim.entry.schemes:
            claim.causes.append(f"The learner {quoted(claim.learner)} is not known. Give its scheme in a claims file.")
        else:
            runnable.append(claim)
    if runnable:
        _search_and_judge(audit, runnable, trials, request.stated)
    add_causes(audit, trials)
    if request.out is not None:
        audit.study = write_table_study(audit, trials, request.out)
    return audit


def _search_and_judge(audit: TableAudit, claims: list[JudgedClaim], trials: Trials, given: Origin) -> None:
    search = ProtocolSearch([claim.entry for claim in claims], trials, given)
    match = search.best_match()
    judge_claims(claims, search, match)
    audit.tries, audit.not_tried = search.tries, search.not_tried
    audit.chance = match.chance if match.equal_count else None
    if explained := [claim for claim in claims if claim.verdict == "replicated"]:
        audit.tries = (match.improves or match).tries
        is_uniform = len({claim.protocol for claim in explained}) == 1
        audit.protocol = explained[0].protocol if is_uniform else match.protocol
    for label, source in trials.sources.items():
        if label and isinstance(source, str):
            audit.notes.append(f"{quoted(label)} was taken to be {source}.")
    used = {(claim.scheme, claim.protocol.weka) for claim in claims if claim.scheme and claim.protocol}
    for scheme, weka in sorted(used, key=str):
        audit.notes += [f"{scheme}: {note}." for note in trials.notes_on(scheme, weka)]
