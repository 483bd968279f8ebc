"""The study file that repeats all that replicated."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from wekabridge.legacy.output.printed_costs import is_visibly_rounded, printed_cost
from wekabridge.replication.folders.audit import Audit, AuditedRun
from wekabridge.studies.paths import relative_path
from wekabridge.studies.study_file import VERSION
from wekabridge.utils.files import FilePath, write_text

STUDY_NAME = "study.toml"
_HEADING = "# Written by `wekabridge replicate`, which replaces this file. Edit a copy.\n"
_RESAMPLING_KEYS = ("folds", "split", "split_order", "on_train", "seed", "repeats")


def is_in_study(done: AuditedRun) -> bool:
    """A study holds what `compare` can repeat."""
    return done.verdict == "replicated" and done.repeat is not None


def write_study(audit: Audit, out: Path) -> Path | None:
    """Return None if no run belongs in a study."""
    return write_runs(map(_keywords, filter(is_in_study, audit)), out, "The runs that replicated")


def write_runs(runs: Iterable[Mapping[str, Any]], out: Path, title: str) -> Path | None:
    """Each run is the keywords of `compare`. Runs that differ only in their learner share a table."""
    tables: dict[str, dict[str, Any]] = {}
    jars: dict[str, None] = {}
    for run in runs:
        table = _table(run, out)
        learners = table.pop("learners")
        jars |= dict.fromkeys(_relative(jar, out) for jar in table.pop("jars", ()))
        shared = tables.setdefault(repr(table), table | {"learners": []})
        shared["learners"] += [learner for learner in learners if learner not in shared["learners"]]
    path = out / STUDY_NAME
    if not tables:
        if path.is_file():
            path.unlink()  # of an earlier audit, whose verdicts no longer hold
        return None
    document: dict[str, Any] = {"version": VERSION, "title": title}
    document |= ({"jars": list(jars)} if jars else {}) | {"data": list(tables.values())}
    write_text(path, _HEADING + tomli_w.dumps(document).encode(errors="replace").decode())
    return path


def is_study_replaceable(out: Path) -> bool:
    path = out / STUDY_NAME
    return not path.exists() or (path.is_file() and path.read_bytes().startswith(_HEADING.encode()))


def _keywords(done: AuditedRun) -> dict[str, Any]:
    cost = printed_cost(done.run)
    costs = {} if cost is None or is_visibly_rounded(done.run) else {"cost": cost.tolist()}
    return {**(done.repeat or {}), **costs}


def _table(run: Mapping[str, Any], out: Path) -> dict[str, Any]:
    keys = {key: value for key, value in run.items() if value is not None}
    resampling = {key: keys.pop(key) for key in _RESAMPLING_KEYS if key in keys}
    table = {"path": _relative(keys.pop("data"), out)}
    table |= {"class" if key == "class_name" else key: value for key, value in keys.items()}
    for key in ("test", "weka"):
        if key in table and os.path.isfile(table[key]):
            table[key] = _relative(table[key], out)
    return table | ({"resampling": resampling} if resampling else {})


def _relative(path: FilePath, out: Path) -> str:
    return relative_path(Path(path).parent.resolve() / Path(path).name, out.resolve())
