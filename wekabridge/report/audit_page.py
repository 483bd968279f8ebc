"""An audit as one HTML page to send on. It holds no absolute path."""

import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from wekabridge.experiment.store import open_store
from wekabridge.replication.folders.audit import Audit, AuditedRun
from wekabridge.replication.folders.study import is_in_study
from wekabridge.report.audit import cause_of, learner_of, run_name, short_name, skipped_by_reason, summary
from wekabridge.report.flags import command_line, with_flags
from wekabridge.report.pages import rendered
from wekabridge.report.saved import run_heading
from wekabridge.report.scores import figure, title_of
from wekabridge.utils.files import FilePath, write_text
from wekabridge.utils.provenance import library_versions

PAGE_NAME = "audit.html"
_MAX_DIFFERENCES = 30
_ABSOLUTE_FOLDER = re.compile(r"""(?<![^\s'"(=])(?:[A-Za-z]:[\\/]|\\\\|/(?=[^\s\d/]))(?:[^\s\\/]++[\\/]++)++""")


def folder_remover(roots: Iterable[Path]) -> Callable[[Any], Any]:
    """A function that takes these folders, and any other absolute one, out of a text."""
    folders = {os.path.abspath(root if root.is_dir() else root.parent) + os.sep for root in roots}
    known = sorted(folders - {os.sep}, key=len, reverse=True)

    def without_folders(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        for folder in known:
            value = value.replace(folder, "")
        return _ABSOLUTE_FOLDER.sub("", value).encode(errors="replace").decode()

    return without_folders


def write_audit(audit: Audit, out: FilePath) -> Path:
    page = rendered(
        "audit.html",
        folder_remover(audit.roots),
        title=_title(audit),
        summary=summary(audit),
        counts=audit.counts,
        runs=[_entry(done, audit) for done in audit],
        skipped=skipped_by_reason(audit),
        study=audit.study and audit.study.name,
        in_study=sum(map(is_in_study, audit)),
        version=library_versions()["wekabridge"],
    )
    with open_store(out):
        write_text(Path(out) / PAGE_NAME, page)
    return Path(out) / PAGE_NAME


def _title(audit: Audit) -> str:
    """The name of the one output, or of the first folder."""
    if not audit.roots:
        return "saved runs"
    first = Path(os.path.abspath(audit.roots[0]))
    return first.name if first.is_dir() or len({done.file for done in audit}) < 2 else first.parent.name


def _entry(done: AuditedRun, audit: Audit) -> dict[str, Any]:
    paths = {"Data": done.data, "Test set": done.test, "Script": done.script}
    facts = {title: short_name(path, audit) for title, path in paths.items() if path}
    if done.weka_version:
        seed = "" if done.seed is None else f" with seed {done.seed}"
        facts["Re-run"] = f"WEKA {done.weka_version}{seed}, after {done.tries} {'try' if done.tries == 1 else 'tries'}"
    facts |= {"Compared": ", ".join(done.compared), "Inferred": with_flags("; ".join(done.inferred))}
    if spread := done.spread:
        saved, low, high = (figure(spread.measure, value) for value in (spread.saved, spread.lowest, spread.highest))
        facts[title_of(spread.measure)] = f"{saved} in the file, and {low} to {high} over {spread.seeds} seeds"
    repeat = done.repeat and {
        key: short_name(Path(value), audit) if key in ("data", "test") else value for key, value in done.repeat.items()
    }
    return {
        "name": run_name(done, audit),
        "learner": learner_of(done),
        "heading": run_heading(done.run),
        "verdict": done.verdict,
        "cause": cause_of(done),
        "facts": {title: text for title, text in facts.items() if text},
        "remarks": [with_flags(text) for text in [*done.causes, *done.notes]],
        "differences": done.differences[:_MAX_DIFFERENCES],
        "more": max(len(done.differences) - _MAX_DIFFERENCES, 0),
        "command": repeat and command_line("compare", **repeat),
    }
