"""Finding, pairing and judging all the runs in some files and folders."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from wekabridge.errors import DataError, LearnerError, UsageError
from wekabridge.experiment.cluster import check_reachable, open_cluster
from wekabridge.experiment.predicting import Limits, Progress
from wekabridge.experiment.runner import Runner
from wekabridge.experiment.store import is_store, open_store
from wekabridge.jvm.release import find_release
from wekabridge.legacy.output.run import Run
from wekabridge.replication.folders import records
from wekabridge.replication.folders.audit import Audit, AuditedRun
from wekabridge.replication.folders.data_summary import DataSummary
from wekabridge.replication.folders.dockets import DEFAULT_SECONDS, EXPERIMENT_SECONDS, Case, Docket, judge_docket
from wekabridge.replication.folders.inventory import Inventory
from wekabridge.replication.folders.pairing import pairings
from wekabridge.replication.folders.study import STUDY_NAME, is_study_replaceable, write_study
from wekabridge.replication.folders.ties import Tie, ties_of
from wekabridge.replication.folders.walking import Skipped
from wekabridge.replication.plan import Hints

_DEPTH_BESIDE = 1
"""An output that is named without data has its own folder searched, and the folders in that."""
_HINTS = 3
_log = logging.getLogger("wekabridge")


@dataclass(frozen=True)
class Request:
    roots: Sequence[Path]
    data: Sequence[Path]
    test: Path | None
    given: dict[str, Any]
    """Those fields of `Given` that the user set."""
    reading: dict[str, Any]
    out: Path | None


def audit_files(request: Request, limits: Limits, scheduler: str | None, progress: Progress) -> Audit:
    _check(request, scheduler)
    dockets, skipped = _dockets(request, progress)
    if limits.timeout is None:
        dockets = [_with_default_time(docket, request) for docket in dockets]
        limits = replace(limits, timeout=DEFAULT_SECONDS)
    # Whole experiments take longest, so they come last, when the other verdicts are already stored.
    queue = sorted(dockets, key=lambda docket: docket.is_experiment)
    with open_store(request.out) as store, open_cluster(scheduler) as cluster:
        session = _Session(Runner(limits, store, progress, cluster))
        found = dict(zip(queue, session.runner.each(queue, len(queue), session.verdicts), strict=True))
        runs = [done for docket in dockets for done in found[docket]]
        used = {path for done in runs for path in (done.data, done.test)}
        skipped = sorted((entry for entry in skipped if entry.file not in used), key=lambda entry: entry.file)
        audit = Audit(runs, skipped, [*request.roots, *request.data, *filter(None, [request.test])])
        audit.is_of_one_output = [docket.file for docket in dockets] == list(request.roots) and len(dockets) == 1
        if store:
            audit.study = write_study(audit, store.folder)
            if reused := sum(done.is_reused for done in runs):
                _log.info("Reused %d of %d verdicts from %s.", reused, len(runs), store.folder)
    return audit


def _with_default_time(docket: Docket, request: Request) -> Docket:
    if docket.is_experiment and docket.file not in request.roots:
        return replace(docket, seconds=EXPERIMENT_SECONDS, is_rationed=True)
    return replace(docket, seconds=DEFAULT_SECONDS)


def _check(request: Request, scheduler: str | None) -> None:
    for path in [*request.roots, *request.data, *filter(None, [request.test])]:
        if not (path.is_file() or path.is_dir()):
            raise DataError("is neither a file nor a folder. Check the path.", path)
        if request.out and path.resolve().is_relative_to(request.out.resolve()):
            raise UsageError(f"{path} is an input, and is never changed. Give `out` a new folder.")
    out = request.out
    if out and out.is_dir() and not is_store(out) and any(path.name != ".lock" for path in out.iterdir()):
        raise DataError("holds other files, which are never changed. Give `out` a new folder.", out)
    if out and not is_study_replaceable(out):
        raise DataError(f"holds a {STUDY_NAME} of your own, which is never replaced. Choose another `out`.", out)
    release = find_release(request.given.get("weka"), request.given.get("jars"))
    if scheduler:
        check_reachable([release])


def _dockets(request: Request, progress: Progress) -> tuple[list[Docket], list[Skipped]]:
    folders = [root if root.is_dir() else root.parent for root in [*request.roots, *request.data]]
    inventory = Inventory(request.reading, request.out, progress, folders)
    for root in request.roots:
        inventory.add(root)
    if len(request.roots) == 1 and request.roots[0].is_file() and not (inventory.outputs or inventory.scripts):
        reason = inventory.skipped[0].reason if inventory.skipped else "It is data, not WEKA's output or a script."
        raise DataError(reason[:1].lower() + reason[1:], request.roots[0])
    outputs, scripts = list(inventory.outputs), {script.path for script in inventory.scripts}
    skipped = inventory.skipped + [Skipped(path, "It is data that no run was paired with.") for path in inventory.data]
    # What lies beside a named file may be its data, its script or its output, and is otherwise of no concern.
    for root in request.roots:
        if root in scripts:
            inventory.add(root.parent)
        elif root in outputs and not request.data:
            inventory.add(root.parent, depth=_DEPTH_BESIDE)
    inventory.skipped = []
    for root in [*request.data, *filter(None, [request.test])]:
        inventory.add(root, is_data=True)
    skipped += [entry for entry in inventory.skipped if entry not in skipped]
    ties, untied = ties_of(inventory)
    skipped += [entry for entry in untied if entry.file in scripts]
    pairer = _Pairer(request, inventory, ties)
    dockets = [
        Docket(path, [pairer.case(run, path) for run in runs])
        for path, runs in inventory.outputs.items()
        if path in outputs or any(run in ties and ties[run].script in scripts for run in runs)
    ]
    return dockets, skipped


class _Pairer:
    def __init__(self, request: Request, inventory: Inventory, ties: dict[Run, Tie]) -> None:
        self.request, self.files, self.ties = request, inventory.data, ties
        self.named: list[DataSummary] = list(filter(None, map(inventory.data_at, request.data)))
        self.test = inventory.data_at(request.test) if request.test else None
        if request.test and not self.test:
            raise DataError("cannot be read as a test set. Give a file of data.", request.test)

    def case(self, run: Run, output: Path) -> Case:
        given, reading, tie = self.request.given, self.request.reading, self.ties.get(run)
        if tie is None:
            if not (run.setup.scheme or given.get("scheme") or run.setup.relation):
                obstacle = "The file does not name its scheme, and no script was found that does. Give `scheme`."
                return Case(run, [], given, reading, obstacle=obstacle)
            return Case(run, pairings(run, output, list(self.files.values()), self.named, self.test), given, reading)
        run = tie.completed(run)
        found = [replace(pairing, test=self.test or pairing.test) for pairing in tie.pairings(run, self.files)]
        candidates = list(self.files.values()) if tie.is_data_unknown else self.named
        found = found or pairings(run, output, candidates, self.named, self.test)
        return Case(run, found, tie.given | given, reading, tie.script, tie.lack_of_data)


@dataclass(eq=False)
class _Session:
    """Judges outputs, and passes what each has shown of its release and seed on to the next."""

    runner: Runner
    _shown: dict[Path, list[AuditedRun]] = field(default_factory=lambda: defaultdict(list))
    """The runs that replicated, by their folder."""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def verdicts(self, docket: Docket, progress: Progress) -> list[AuditedRun]:
        store, timeout = self.runner.store, self.runner.limits.timeout
        progress(docket.file.name, 0)
        stem = records.stem_of(docket) if store else ""
        known = records.load(store, stem, docket, timeout) if store else {}
        found = list(known.values())
        if len(known) < len(docket.cases):
            found = self._judged(replace(docket, hints=self._hints(docket.file.parent), known=known), progress)
            if store:
                records.save(store, stem, docket, found, timeout)
        with self._lock:
            self._shown[docket.file.parent] += [done for done in found if done.verdict == "replicated"]
        return found

    def _judged(self, docket: Docket, progress: Progress) -> list[AuditedRun]:
        try:
            return self.runner.call(judge_docket, docket.packed() if self.runner.cluster else docket, progress=progress)
        except (DataError, LearnerError) as error:
            return [AuditedRun(case.run, "not-run", causes=[str(error)], file=docket.file) for case in docket.cases]

    def _hints(self, folder: Path) -> Hints:
        """The commonest first, from the output's own folder, or else from all."""
        with self._lock:
            shown = self._shown[folder] or [done for found in self._shown.values() for done in found]
            releases = Counter(done.weka_version for done in reversed(shown) if done.weka_version)
            seeds = Counter(done.seed for done in reversed(shown) if done.seed is not None)
        return Hints(
            tuple(release for release, _ in releases.most_common(_HINTS)),
            tuple(seed for seed, _ in seeds.most_common(_HINTS)),
        )
