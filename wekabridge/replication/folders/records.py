"""The verdicts of one output as they are stored, so that an interrupted audit resumes."""

import hashlib
import json
import re
from dataclasses import asdict
from pathlib import Path
from typing import Any

from wekabridge.experiment.store import Store
from wekabridge.jvm.own_jars import own_jars
from wekabridge.replication.folders.audit import AuditedRun
from wekabridge.replication.folders.dockets import Case, Docket, out_of_time
from wekabridge.replication.matching import Difference
from wekabridge.replication.replicate import Spread
from wekabridge.utils.provenance import digest, library_versions

VERSION = 1
_PLAIN = ("verdict", "weka_version", "seed", "tries", "causes", "compared", "inferred", "notes", "distinct_tries")


def stem_of(docket: Docket) -> str:
    """The name of an output's record. It changes with the output, its script, the data that fits and the options."""
    inputs = [VERSION, library_versions()["wekabridge"], digest(docket.file), [_inputs(case) for case in docket.cases]]
    key = hashlib.sha256(json.dumps(inputs, sort_keys=True, default=str).encode()).hexdigest()[:24]
    return re.sub(r"[^A-Za-z0-9]+", "-", f"verdicts {docket.file.name[:50]} {key}")


def _inputs(case: Case) -> list[Any]:
    files = [
        [
            pairing.is_named,
            pairing.relation,
            pairing.class_name,
            *((file.path.name, file.sha256) for file in (pairing.data, pairing.test) if file),
        ]
        for pairing in case.pairings
    ]
    jar = digest(case.given["weka"]) if case.given.get("weka") else None
    own = [found.sha256 for found in own_jars(case.given.get("jars"))]
    return [case.run.stated_setup, case.given, case.reading, jar, own, files]


def save(store: Store, stem: str, docket: Docket, found: list[AuditedRun], timeout: float | None) -> None:
    """A verdict that a missing jar or a lack of memory may have caused is not kept, so that it is tried again."""
    is_stopped = [done.causes == [out_of_time(timeout)] for done in found]
    runs = []
    for case, done, has_stopped in zip(docket.cases, found, is_stopped, strict=True):
        lacks_release = done.verdict != "replicated" and any("was not tried:" in note for note in done.notes)
        is_final = has_stopped or not (done.verdict == "not-run" or lacks_release)
        runs.append(_record(case, done) | {"stopped_after": timeout if has_stopped else None} if is_final else None)
    if any(runs):
        store.save_record(stem, json.loads(json.dumps(runs, default=str)))


def _record(case: Case, done: AuditedRun) -> dict[str, Any]:
    """The files are kept as the position of their pairing, since the folder may move."""
    paths = [(pairing.data.path, pairing.test and pairing.test.path) for pairing in case.pairings]
    return {name: getattr(done, name) for name in _PLAIN} | {
        "pairing": paths.index((done.data or Path(), done.test)),
        "differences": [asdict(difference) for difference in done.differences],
        "spread": done.spread and asdict(done.spread),
        "repeat": done.repeat and {key: None if key in ("data", "test") else it for key, it in done.repeat.items()},
    }


def load(store: Store, stem: str, docket: Docket, timeout: float | None) -> dict[int, AuditedRun]:
    """The verdicts that still hold, by their position. One that ran out of time holds until there is more time."""
    found = {}
    for position, (case, record) in enumerate(zip(docket.cases, store.record(stem) or [], strict=False)):
        if record is None or record["stopped_after"] not in (None, timeout):
            continue
        pairing, repeat = case.pairings[record["pairing"]], record["repeat"]
        files: dict[str, Any] = {"data": pairing.data.path, "test": pairing.test and pairing.test.path}
        found[position] = AuditedRun(
            case.run,
            **{name: record[name] for name in _PLAIN},
            differences=[Difference(**difference) for difference in record["differences"]],
            spread=record["spread"] and Spread(**record["spread"]),
            repeat=repeat and {key: files.get(key, value) for key, value in repeat.items()},
            file=docket.file,
            script=case.script,
            is_reused=True,
            **files,
        )
    return found
