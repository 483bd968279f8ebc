"""An audit of many outputs, for the terminal and as JSON."""

import os
from collections import defaultdict
from pathlib import Path
from typing import Any

from wekabridge.experiment.filters import unfiltered_name
from wekabridge.replication.audit import Audit, Replication
from wekabridge.report.flags import with_flags
from wekabridge.report.replication import replication_document, show_replications
from wekabridge.report.saved import run_heading
from wekabridge.report.terminal import say, show_table

_MAX_CAUSE = 240


def audit_document(audit: Audit) -> dict[str, Any]:
    runs = []
    for done, details in zip(audit, replication_document(audit)["runs"], strict=True):
        paths = {name: getattr(done, name) for name in ("file", "data", "test", "script")}
        runs.append({name: path and str(path) for name, path in paths.items()} | details)
    return {"runs": runs, "skipped": [{"file": str(entry.file), "reason": entry.reason} for entry in audit.skipped]}


def short_name(path: Path, audit: Audit) -> str:
    """A path from the folder in which it was found, which says nothing of the machine."""
    folders = [Path(os.path.abspath(root if root.is_dir() else root.parent)) for root in audit.roots]
    place = Path(os.path.abspath(path))
    for position, folder in enumerate(folders):
        if place.is_relative_to(folder):
            is_first = folder == folders[0] or not audit.roots[position].is_dir()
            return place.relative_to(folder if is_first else folder.parent).as_posix()
    return path.name


def run_name(done: Replication, audit: Audit) -> str:
    if done.run.kind == "experiment":
        return f"{short_name(done.file, audit)}, {unfiltered_name(done.run.setup.relation or '')[:40]}"
    has_several = sum(other.file == done.file for other in audit) > 1
    return short_name(done.file, audit) + f", line {done.run.line}" * has_several


def cause_of(done: Replication) -> str:
    """One or two sentences: how a run replicated, or why it did not."""
    where = f"WEKA {done.weka_version}" + ("" if done.seed is None else f", seed {done.seed}")
    if done.verdict == "replicated":
        caution = [note for note in done.notes if "by chance" in note]
        return " ".join([f"{where}, on {done.data.name}." if done.data else f"{where}.", *caution])
    causes = done.causes[:2] or [f"{difference}." for difference in done.differences[:1]]
    return with_flags(" ".join(causes))


def summary(audit: Audit) -> str:
    if not audit:
        return "No saved run was found."
    files = len({done.file for done in audit})
    counts = ", ".join(f"{count} {verdict}" for verdict, count in audit.counts.items())
    return (
        f"{len(audit)} {'run' if len(audit) == 1 else 'runs'} in {files} {'file' if files == 1 else 'files'}: {counts}."
    )


def skipped_by_reason(audit: Audit) -> dict[str, list[str]]:
    names = defaultdict(list)
    for entry in audit.skipped:
        names[with_flags(entry.reason)].append(short_name(entry.file, audit))
    return names


def show_audit(audit: Audit, *, is_data_named: bool = False) -> None:
    if skipped := skipped_by_reason(audit):
        say("Skipped", style="bold")
        for reason, names in skipped.items():
            say(f"{', '.join(names)}: {reason}")
        say()
    if audit.is_of_one_output:
        found = dict.fromkeys(path for done in audit for path in (done.data, done.test, done.script) if path)
        if found and not is_data_named:
            say(f"Paired with {', '.join(map(str, found))}.")
        show_replications(audit)
        return
    if audit:
        rows = [
            [f"{run_name(done, audit)}\n  {learner_of(done)}", done.verdict, _cut(cause_of(done))] for done in audit
        ]
        show_table(["Run", "Verdict", "Cause"], rows, text_columns=3)
        say()
    say(summary(audit), style="bold")


def learner_of(done: Replication) -> str:
    """The run's heading without its options and its relation."""
    parts = run_heading(done.run).split("; ")
    name = parts[0].split()[0].rpartition(".")[2] if done.run.setup.scheme else parts[0]
    return f"{name}; {parts[-1]}" if done.run.mode and done.run.task != "association" else name


def _cut(text: str) -> str:
    return text if len(text) <= _MAX_CAUSE else text[:_MAX_CAUSE] + "..."
