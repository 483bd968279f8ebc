"""A published table again, in HTML and LaTeX, with each cell's verdict and the causes as notes."""

from dataclasses import dataclass, field
from pathlib import Path

from wekabridge.experiment.store import open_store
from wekabridge.replication.tables.chance_of_cause import as_printed
from wekabridge.replication.tables.out import LATEX_NAME, PAGE_NAME
from wekabridge.replication.tables.verdicts import TableAudit
from wekabridge.report.audit_page import folder_remover
from wekabridge.report.flags import with_flags
from wekabridge.report.pages import rendered
from wekabridge.report.table_files import Table, latex_text
from wekabridge.utils.files import FilePath, write_text
from wekabridge.utils.provenance import library_versions

_VERDICTS = {
    "replicated": ("R", "Real WEKA gives it, under a protocol that explains the table."),
    "plausible": ("P", "It is within what other seeds give, or equal perhaps by chance."),
    "not-run": ("N", "It could not be run, which says nothing against it."),
    "differs": ("D", "No run gave it. Other data or other options are enough for that."),
    "impossible": ("X", "No count of the rows gives it, or it contradicts other figures."),
}
"""A letter and a meaning for each. A cell with two figures shows the later of their verdicts."""
_LATEX_HEADING = "% Written by `wekabridge replicate`, which replaces this file. Edit a copy.\n"


@dataclass
class _Cell:
    text: str
    verdict: str | None = None
    found: str | None = None
    notes: list[int] = field(default_factory=list)

    def mark(self, verdict: str, notes: list[int]) -> None:
        self.verdict = max(verdict, self.verdict or verdict, key=list(_VERDICTS).index)
        self.notes += [number for number in notes if number not in self.notes]

    @property
    def marked(self) -> str:
        if self.verdict is None:
            return self.text
        return f"{self.text} ({', '.join([_VERDICTS[self.verdict][0], *map(str, self.notes)])})"


def write_marked_table(audit: TableAudit, out: FilePath) -> Path:
    """Write both files, and return the page. Its own texts hold no absolute path."""
    plain = folder_remover([audit.file, *(claim.file for claim in audit.claims if claim.file)])
    rows, causes = _marked(audit)
    causes = [plain(with_flags(cause)) for cause in causes]
    remarks = [plain(with_flags(remark)) for remark in _remarks(audit)]
    protocol = plain(f"Protocol: {audit.protocol_text}." if audit.protocol else "No protocol was established.")
    title = plain(audit.file.name)
    verdicts = [cell.verdict for row in rows for cell in row]
    page = rendered(
        "table_audit.html",
        title=title,
        protocol=protocol,
        caption=audit.table.caption,
        counts={verdict: verdicts.count(verdict) for verdict in _VERDICTS if verdict in verdicts},
        meanings={verdict: meaning for verdict, (_, meaning) in _VERDICTS.items()},
        rows=rows,
        causes=causes,
        remarks=remarks,
        study=audit.study and audit.study.name,
        version=library_versions()["wekabridge"],
    )
    with open_store(out):
        write_text(Path(out) / PAGE_NAME, page)
        write_text(
            Path(out) / LATEX_NAME, _latex(f"{(audit.table.caption or title).rstrip('.')}. {protocol}", rows, causes)
        )
    return Path(out) / PAGE_NAME


def _marked(audit: TableAudit) -> tuple[list[list[_Cell]], list[str]]:
    """The cells, and the causes that they refer to by number. Cells with the same cause share its number."""
    rows = [[_Cell(text) for text in row] for row in audit.table.grid]
    numbers: dict[str, int] = {}

    def numbered(causes: list[str]) -> list[int]:
        return [numbers.setdefault(cause, len(numbers) + 1) for cause in causes]

    for claim in sorted(audit.claims, key=lambda claim: (claim.entry.row, claim.entry.column)):
        cell = rows[claim.entry.row][claim.entry.column]
        cell.mark(claim.verdict, numbered(claim.causes))
        if claim.found is not None and claim.verdict != "replicated":
            cell.found = as_printed(claim, claim.found)
    for misprint in audit.misprints:
        rows[misprint.row][misprint.column].mark("impossible", numbered([misprint.reason]))
    return rows, list(numbers)


def _remarks(audit: TableAudit) -> list[str]:
    renamed = [claim for claim in audit.claims if claim.scheme not in (None, claim.learner)]
    taken = dict.fromkeys(f"{claim.learner} as {claim.scheme}" for claim in renamed)
    remarks = [f"The learners were run so: {'; '.join(taken)}."] * bool(taken)
    if audit.protocol and audit.chance is not None:
        remarks.append(f"The probability of so good a match by chance is about {audit.chance:.1g}.")
    remarks += [*audit.table.notes, *audit.notes]
    remarks += [f"Not understood: {unread.text}. {unread.reason}" for unread in audit.table.not_understood]
    return remarks + [f"Not tried: {text.rstrip('.')}." for text in audit.not_tried]


def _latex(caption: str, rows: list[list[_Cell]], causes: list[str]) -> str:
    key = ", ".join(f"{letter} is {verdict}" for verdict, (letter, _) in _VERDICTS.items())
    titles, *body = ([cell.marked for cell in row] for row in rows)
    table = Table(f"{caption} {key}. Numbers refer to the causes.", titles, body).to_latex()
    items = [rf"\item {{}}{latex_text(cause)}" for cause in causes]
    notes = "\n".join([r"\begin{enumerate}", *items, r"\end{enumerate}", ""]) if items else ""
    return _LATEX_HEADING + table + notes
