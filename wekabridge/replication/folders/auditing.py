"""Finding, pairing and judging all the runs in some files and folders."""

import logging
import threading
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from wekabridge.errors import DataError, LearnerError, UsageError
from wekabridge.experiment.cluster import check_reachable, open_cluster
from wekabridge.experiment.predicting import Limits, Progress
from wekabridge.experiment.runner import Runner
from wekabridge.experiment.store import is_store, open_store
from wekabridge.jvm.release import find_release
from wekabridge.legacy.output.run import Run
from wekabridge.replication.audit import Audit, Replication, Skipped
from wekabridge.replication.clues import Clues, Request
from wekabridge.replication.folders import records
from wekabridge.replication.folders.inventory import Inventory
from wekabridge.replication.folders.output_files import (
    DEFAULT_SECONDS,
    EXPERIMENT_SECONDS,
    OutputFile,
    PairedRun,
    judge_file,
)
from wekabridge.replication.folders.pairing import pairings
from wekabridge.replication.folders.scripts import ScriptLink, link_scripts
from wekabridge.replication.outputs.judging import not_run
from wekabridge.replication.study import check_out, write_study

_DEPTH_BESIDE = 1
"""An output that is named without data has its own folder searched, and the folders in that."""
_MOST_CLUES = 3
_log = logging.getLogger("wekabridge")


def audit_files(
    roots: Sequence[Path], request: Request, limits: Limits, scheduler: str | None, progress: Progress
) -> Audit:
    """Judge all runs in these files and folders. The data and the test set of the request must be paths."""
    inputs = [*roots, *request.data, *filter(None, [request.test])]
    _check(inputs, request, scheduler)
    outputs, skipped = _find_outputs(roots, request, progress)
    if limits.timeout is None:
        outputs = [_with_default_time(output, roots) for output in outputs]
        limits = replace(limits, timeout=DEFAULT_SECONDS)
    # Whole experiments take longest, so they come last, when the other verdicts are already stored.
    queue = sorted(outputs, key=lambda output: output.is_experiment)
    with open_store(request.out) as store, open_cluster(scheduler) as cluster:
        auditor = _Auditor(Runner(limits, store, progress, cluster))
        found = dict(zip(queue, auditor.runner.each(queue, len(queue), auditor.verdicts), strict=True))
        runs = [done for output in outputs for done in found[output]]
        used = {path for done in runs for path in (done.data, done.test)}
        skipped = [entry for entry in skipped if entry.file not in used] + auditor.failed
        audit = Audit(runs, inputs, sorted(skipped, key=lambda entry: entry.file))
        audit.is_of_one_output = len(roots) == 1 and [output.path for output in outputs] == list(roots)
        if store:
            audit.study = write_study(audit, store.folder)
            if reused := sum(done.is_reused for done in runs):
                _log.info("Reused %d of %d verdicts from %s.", reused, len(runs), store.folder)
    return audit


def _with_default_time(output: OutputFile, roots: Sequence[Path]) -> OutputFile:
    if output.is_experiment and output.path not in roots:
        return replace(output, seconds=EXPERIMENT_SECONDS, skips_slow_runs=True)
    return replace(output, seconds=DEFAULT_SECONDS)


def _check(inputs: Sequence[Path], request: Request, scheduler: str | None) -> None:
    out = request.out
    for path in inputs:
        if not (path.is_file() or path.is_dir()):
            raise DataError("is neither a file nor a folder. Check the path.", path)
        if out and path.resolve().is_relative_to(out.resolve()):
            raise UsageError(f"{path} is an input, and is never changed. Give `out` a new folder.")
    if out and out.is_dir() and not is_store(out) and any(path.name != ".lock" for path in out.iterdir()):
        raise DataError("holds other files, which are never changed. Give `out` a new folder.", out)
    if out:
        check_out(out, inputs)
    release = find_release(request.weka, request.jars)
    if scheduler:
        check_reachable([release])


def _find_outputs(
    roots: Sequence[Path], request: Request, progress: Progress
) -> tuple[list[OutputFile], list[Skipped]]:
    folders = [root if root.is_dir() else root.parent for root in [*roots, *request.data]]
    inventory = Inventory(request.reading, request.out, progress, folders)
    for root in roots:
        inventory.add(root)
    if len(roots) == 1 and roots[0].is_file() and not (inventory.outputs or inventory.scripts):
        reason = inventory.skipped[0].reason if inventory.skipped else "It is data, not WEKA's output or a script."
        raise DataError(reason[:1].lower() + reason[1:], roots[0])
    outputs, scripts = set(inventory.outputs), {script.path for script in inventory.scripts}
    skipped = inventory.skipped + [Skipped(path, "It is data that no run was paired with.") for path in inventory.data]

    # What lies beside a named file may be its data, its script or its output, and is otherwise of no concern.
    for root in roots:
        if root in scripts:
            inventory.add(root.parent)
        elif root in outputs and not request.data:
            inventory.add(root.parent, depth=_DEPTH_BESIDE)
    inventory.skipped = []
    for root in [*request.data, *filter(None, [request.test])]:
        inventory.add(root, is_data=True)
    skipped += [entry for entry in inventory.skipped if entry not in skipped]
    if request.test and not inventory.data_at(request.test):
        raise DataError("cannot be read as a test set. Give a file of data.", request.test)

    links, unlinked = link_scripts(inventory)
    skipped += [entry for entry in unlinked if entry.file in scripts]
    found = [
        OutputFile(path, [_paired(run, path, links.get(run), request, inventory) for run in runs])
        for path, runs in inventory.outputs.items()
        if path in outputs or any(run in links and links[run].script in scripts for run in runs)
    ]
    return found, skipped


def _paired(run: Run, output: Path, link: ScriptLink | None, request: Request, inventory: Inventory) -> PairedRun:
    files, named = list(inventory.data.values()), list(filter(None, map(inventory.data_at, request.data)))
    test = inventory.data_at(request.test) if request.test else None
    if link is None:
        if not (run.setup.scheme or request.scheme or run.setup.relation):
            obstacle = "The file does not name its scheme, and no script was found that does. Give `scheme`."
            return PairedRun(run, [], request, obstacle=obstacle)
        return PairedRun(run, pairings(run, output, files, named, test), request)

    run = link.completed(run)
    found = [replace(pairing, test=test or pairing.test) for pairing in link.pairings(run, inventory.data)]
    if not found:
        found = pairings(run, output, files if link.is_data_unknown else named, named, test)
    if request.seed is None:
        request = replace(request, seed=link.seed)
    return PairedRun(run, found, request, link.script, link.lack_of_data)


@dataclass(eq=False)
class _Auditor:
    """Judges outputs, and passes what each has shown of its release and seed on to the next."""

    runner: Runner
    failed: list[Skipped] = field(default_factory=list)
    """The outputs that met a programming error. They get no verdict, and the others go on."""
    _replicated: dict[Path, list[Replication]] = field(default_factory=lambda: defaultdict(list))
    """By their folder."""
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def verdicts(self, output: OutputFile, progress: Progress) -> list[Replication]:
        store, timeout, folder = self.runner.store, self.runner.limits.timeout, output.path.parent
        progress(output.path.name, 0)
        stem = records.stem_of(output) if store else ""
        stored = records.load(store, stem, output, timeout) if store else {}
        found = list(stored.values())
        if len(stored) < len(output.runs):
            found = self._judged(replace(output, clues=self._clues(folder), stored=stored), progress)
            if store and found:
                records.save(store, stem, output, found, timeout)
        with self._lock:
            self._replicated[folder] += [done for done in found if done.verdict == "replicated"]
        return found

    def _judged(self, output: OutputFile, progress: Progress) -> list[Replication]:
        try:
            sent = output.with_contents() if self.runner.cluster else output
            found = self.runner.call(judge_file, sent, progress=progress)
        except (DataError, LearnerError) as error:
            return [replace(not_run(paired.run, str(error)), file=output.path) for paired in output.runs]
        if isinstance(found, Skipped):
            self.failed.append(found)
            return []
        return found

    def _clues(self, folder: Path) -> Clues:
        """Return the commonest releases and seeds of the output's own folder, or else of all."""
        with self._lock:
            runs = self._replicated[folder] or [done for found in self._replicated.values() for done in found]
            releases = Counter(done.weka_version for done in reversed(runs) if done.weka_version)
            seeds = Counter(done.seed for done in reversed(runs) if done.seed is not None)
        clues = Clues.likely("other outputs", "release", [release for release, _ in releases.most_common(_MOST_CLUES)])
        return clues + Clues.likely("other outputs", "seed", [seed for seed, _ in seeds.most_common(_MOST_CLUES)])
