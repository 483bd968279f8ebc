"""What `out` holds for a table: the names of its files, and the study file that repeats it."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from wekabridge.errors import DataError
from wekabridge.evaluation.splits import Resampling
from wekabridge.experiment.store import open_store
from wekabridge.jvm.runnable import FILTER
from wekabridge.replication.folders.study import STUDY_NAME, write_runs
from wekabridge.replication.saved_scheme import accepted
from wekabridge.replication.tables.protocol import Protocol
from wekabridge.replication.tables.trials import Trials
from wekabridge.replication.tables.verdicts import JudgedClaim, TableAudit
from wekabridge.utils.files import FilePath, check_not_an_input, path_of

PAGE_NAME, LATEX_NAME = "audit.html", "audit.tex"
_SIGNATURES = (b"Written by `wekabridge replicate`", b"Made by wekabridge ")


def check_out(out: FilePath, inputs: Iterable[object]) -> None:
    """Refuse, before any work, a folder in which an input or a file of the user's own would be replaced."""
    paths = list(filter(None, map(path_of, inputs)))
    for name in (PAGE_NAME, LATEX_NAME, STUDY_NAME):
        path = Path(out) / name
        check_not_an_input(path, *paths)
        if path.exists() and not (path.is_file() and any(mark in path.read_bytes() for mark in _SIGNATURES)):
            raise DataError("was not written by `replicate`, and would be replaced. Choose another `out`.", path)
    with open_store(out, paths):
        pass


def write_table_study(audit: TableAudit, trials: Trials | None, out: FilePath) -> Path | None:
    """The study runs each figure's learner as it was re-run. Return None if none was, on data from a file."""
    runs = [
        _run(claim, claim.scheme, claim.protocol, trials)
        for claim in audit.claims
        if trials and claim.found is not None and claim.scheme and claim.protocol and claim.file
    ]
    with open_store(out):
        return write_runs(runs, Path(out), f"The runs of {audit.file.name}")


def _run(claim: JudgedClaim, scheme: str, protocol: Protocol, trials: Trials) -> dict[str, Any]:
    """The keywords of `compare`. What a table names is written as it passed the guard."""
    named = [accepted(text, trials.release(trials.weka), FILTER).text for text in claim.entry.claim.origin.filters]
    jars = [trials.jars] if path_of(trials.jars) else trials.jars
    keys = {
        "data": claim.file,
        "learners": [f"weka:{trials.learner(scheme, protocol.weka).text}"],
        "filters": [*trials.filters, *named],
        "test": path_of(trials.test) if protocol.resampling.method == "test" else None,
        "weka": protocol.weka,
        "jars": jars,
        **trials.reading,
    }
    return {key: value for key, value in keys.items() if value} | _keys(protocol.resampling)


def _keys(resampling: Resampling) -> dict[str, Any]:
    keys: dict[str, dict[str, Any]] = {
        "folds": {"folds": resampling.folds},
        "split": {"split": resampling.percent, "split_order": resampling.order},
        "train": {"on_train": True},
        "test": {},
    }
    seeds = {"seed": resampling.seed, "repeats": resampling.repeats} if resampling.is_random else {}
    return keys[resampling.method] | seeds
