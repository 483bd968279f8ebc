"""`Audit`: the verdict on each run in a set of files, and what was passed over."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from wekabridge.replication.folders.walking import Skipped
from wekabridge.replication.replicate import Replication
from wekabridge.utils.display import Plotted

VERDICTS = ("replicated", "inconclusive", "differs", "not-run")
"""From the best to the worst."""


@dataclass(frozen=True, eq=False)
class AuditedRun(Replication):
    """A replication, with the files that it is about."""

    file: Path = Path()
    data: Path | None = None
    test: Path | None = None
    script: Path | None = None
    """The script that says how the output was made."""
    is_reused: bool = False


class Audit(Plotted, list[AuditedRun]):
    """The runs in the order of their files."""

    def __init__(self, runs: Iterable[AuditedRun], skipped: Iterable[Skipped] = (), roots: Iterable[Path] = ()) -> None:
        super().__init__(runs)
        self.skipped = list(skipped)
        self.roots = list(roots)
        """The files and folders that were named."""
        self.study: Path | None = None
        """The study file that was written, if any run can be repeated by one."""
        self.is_of_one_output = False

    @property
    def counts(self) -> dict[str, int]:
        counts = Counter(str(run.verdict) for run in self)
        return {verdict: counts[verdict] for verdict in VERDICTS if counts[verdict]}
