"""What `out` holds beside the verdicts: the names of its files, and the study that repeats the runs."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from wekabridge.errors import DataError
from wekabridge.experiment.study_file import RESAMPLING_KEYS, VERSION, relative_path
from wekabridge.legacy.output.printed_costs import is_visibly_rounded, printed_cost
from wekabridge.replication.audit import Audit, Replication
from wekabridge.utils.files import FilePath, check_not_an_input, path_of, write_text

STUDY_NAME, PAGE_NAME, LATEX_NAME = "study.toml", "audit.html", "audit.tex"
HEADING = "Written by `wekabridge replicate`, which replaces this file. Edit a copy."
_SIGNATURES = (b"Written by `wekabridge replicate`", b"Made by wekabridge ")


def check_out(out: Path, inputs: Iterable[object]) -> None:
    """Refuse, before any work, a folder in which an input or a file of the user's own would be replaced."""
    paths = list(filter(None, map(path_of, inputs)))
    for name in (PAGE_NAME, LATEX_NAME, STUDY_NAME):
        path = out / name
        check_not_an_input(path, *paths)
        if path.exists() and not (path.is_file() and any(mark in path.read_bytes() for mark in _SIGNATURES)):
            raise DataError("was not written by `replicate`, and would be replaced. Choose another `out`.", path)


def runs_for_study(audit: Audit) -> list[Replication]:
    """Return the saved runs that replicated, or all runs of a table, as far as `compare` can repeat them."""
    wanted = [run for run in audit if audit.table or run.verdict == "replicated"]
    return [run for run in wanted if run.repeat and run.data]


def write_study(audit: Audit, out: Path) -> Path | None:
    """Write the study, and return its path, or None if no run belongs in one."""
    tables: dict[str, dict[str, Any]] = {}
    jars: dict[str, None] = {}
    for run in runs_for_study(audit):
        table = _data_table(_keywords(run), out)
        learners = table.pop("learners")
        jars |= dict.fromkeys(_relative(jar, out) for jar in table.pop("jars", ()))
        # Runs that differ only in their learner share a table.
        shared = tables.setdefault(repr(table), table | {"learners": []})
        shared["learners"] += [learner for learner in learners if learner not in shared["learners"]]
    path = out / STUDY_NAME
    if not tables:
        path.unlink(missing_ok=True)  # that of an earlier audit, whose verdicts no longer hold
        return None
    title = f"The runs of {audit.roots[0].name}" if audit.table else "The runs that replicated"
    document: dict[str, Any] = {"version": VERSION, "title": title}
    if jars:
        document["jars"] = list(jars)
    document["data"] = list(tables.values())
    write_text(path, f"# {HEADING}\n" + tomli_w.dumps(document).encode(errors="replace").decode())
    return path


def split_arguments(arguments: Mapping[str, Any]) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the keywords of `compare` as the keys of a study's data table, and those of its resampling."""
    names = {"data": "path", "class_name": "class"}
    keys = {names.get(key, key): value for key, value in arguments.items() if value is not None}
    resampling = {key: keys.pop(key) for key in RESAMPLING_KEYS if key in keys}
    return keys, resampling


def _keywords(replication: Replication) -> dict[str, Any]:
    keywords, run = dict(replication.repeat or {}), replication.run
    if run and (cost := printed_cost(run)) is not None and not is_visibly_rounded(run):
        keywords["cost"] = cost.tolist()
    return keywords


def _data_table(arguments: Mapping[str, Any], out: Path) -> dict[str, Any]:
    table, resampling = split_arguments(arguments)
    for key in ("path", "test", "weka"):
        if key in table and (path := path_of(table[key])) and os.path.isfile(path):
            table[key] = _relative(path, out)
    if resampling:
        table["resampling"] = resampling
    return table


def _relative(path: FilePath, out: Path) -> str:
    return relative_path(Path(path).parent.resolve() / Path(path).name, out.resolve())
