"""Judging the runs of one output, each on the data that may be its own. This is the step that a cluster runs."""

import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from pathlib import Path
from typing import Any

from wekabridge.errors import WekabridgeError, shortages_named
from wekabridge.experiment.predicting import Limits, Progress, part_of, silent
from wekabridge.jvm.guard import UnsafeScheme
from wekabridge.jvm.release import REFERENCE_VERSIONS
from wekabridge.legacy.output.run import Run
from wekabridge.replication.folders.audit import VERDICTS, AuditedRun
from wekabridge.replication.folders.data_summary import DataSummary, parts_of
from wekabridge.replication.folders.pairing import Pairing, lack_of_data
from wekabridge.replication.plan import Given, Hints
from wekabridge.replication.readings import Sources
from wekabridge.replication.replicate import Replication, replicate_run
from wekabridge.replication.search import SEEDS
from wekabridge.utils.files import read_bytes

DEFAULT_SECONDS = 900.0
"""For one run, with all its tries. Unless the user sets a `timeout`, no run of a file starts after this time either."""
EXPERIMENT_SECONDS = 20.0
"""For all the schemes of an Experimenter file that was found in a folder, unless the user sets a `timeout`."""
_WHOLE_SEARCH = len(SEEDS) * len(REFERENCE_VERSIONS)


@dataclass(frozen=True, eq=False)
class Case:
    """One saved run, with all that is known of it."""

    run: Run
    pairings: list[Pairing]
    given: dict[str, Any]
    """The fields of `Given`, other than its sources."""
    reading: dict[str, Any]
    script: Path | None = None
    obstacle: str | None = None
    """Why it has no pairings, if a script says what its data is."""


@dataclass(frozen=True, eq=False)
class Docket:
    """The cases of one output."""

    file: Path
    cases: list[Case]
    hints: Hints = field(default_factory=Hints)
    contents: Mapping[Path, Mapping[str, bytes]] = field(default_factory=dict)
    """The files of each data set by name, for a worker that cannot reach them."""
    known: Mapping[int, AuditedRun] = field(default_factory=dict)
    """The stored verdicts, by the position of their case."""
    seconds: float | None = None
    """No further run is started after this time."""
    is_rationed: bool = False
    """Whether a run is also left out if the time that it once took is more than what is left."""

    @property
    def is_experiment(self) -> bool:
        return self.cases[0].run.kind == "experiment"

    @property
    def data_files(self) -> list[DataSummary]:
        pairings = [pairing for case in self.cases for pairing in case.pairings]
        return list(dict.fromkeys(file for pairing in pairings for file in (pairing.data, pairing.test) if file))

    def packed(self) -> "Docket":
        return replace(self, contents={file.path: _contents(file) for file in self.data_files})


class _OutOfTime(Exception):
    """It is no `WekabridgeError`, since a search would take that for the failure of one try and go on."""


def audited(done: Replication, **files: Any) -> AuditedRun:
    return AuditedRun(**{part.name: getattr(done, part.name) for part in fields(Replication)}, **files)


def out_of_time(seconds: float | None) -> str:
    return f"Stopped after {seconds:g} seconds. Raise `timeout` to let it finish."


def judge_docket(docket: Docket, limits: Limits, progress: Progress = silent) -> list[AuditedRun]:
    """An experiment's cheapest schemes are judged first. The verdicts are in the order of the file."""
    found: dict[int, AuditedRun] = {}
    queue = sorted(enumerate(docket.cases), key=lambda entry: entry[1].run.seconds or 0)
    limits = replace(limits, timeout=docket.seconds or limits.timeout)
    earlier_tries: Counter[tuple[object, ...]] = Counter()
    with _reachable(docket) as places:
        judge = _Judge(docket, places, limits)
        for position, case in queue:
            setup = case.run.stated_setup
            part = part_of(progress, len(found), len(queue))
            found[position] = docket.known.get(position) or judge.best(case, earlier_tries[setup], part)
            earlier_tries[setup] += found[position].distinct_tries
    return [found[position] for position in sorted(found)]


def _duration(seconds: float) -> str:
    return f"{seconds / 60:.0f} minutes" if seconds >= 120 else f"{max(seconds, 0.1):.{int(seconds < 2)}f} seconds"


def _contents(file: DataSummary) -> dict[str, bytes]:
    """Unpacked, and under names that the readers know."""
    return {path.name.removesuffix(".gz") + file.suffix: read_bytes(path) for path in parts_of(file.path)}


@contextmanager
def _reachable(docket: Docket) -> Iterator[dict[Path, Path]]:
    """Where each data file can be read: in its own place, or as a temporary copy."""
    with tempfile.TemporaryDirectory(prefix="wekabridge-") as folder:
        places = {}
        for number, file in enumerate(docket.data_files):
            contents = docket.contents.get(file.path) or (_contents(file) if file.suffix else {})
            copies = [Path(folder, str(number), name) for name in contents]
            for copy in copies:
                copy.parent.mkdir(exist_ok=True)
                copy.write_bytes(contents[copy.name])
            places[file.path] = copies[0] if copies else file.path
        yield places


@dataclass(eq=False)
class _Judge:
    docket: Docket
    places: dict[Path, Path]
    limits: Limits
    _start: float = field(default_factory=lambda: time.monotonic())
    _sources: dict[tuple[Any, ...], Sources] = field(default_factory=dict)

    def _lack_of_time(self, run: Run) -> str | None:
        """Why a run is not started, if the file's time is spent or would not suffice for it."""
        seconds = self.docket.seconds
        if seconds is None:
            return None
        left = seconds - (time.monotonic() - self._start)
        if self.docket.is_rationed and (run.seconds or 0) > left:
            took = f", and this scheme took {_duration(run.seconds)} by the file's own record" if run.seconds else ""
            return (
                f"An experiment in a folder gets {seconds:g} seconds in all{took}. "
                f"Replicate {self.docket.file.name} alone, or set `timeout`."
            )
        if left < 0:
            return f"This file has had its {seconds:g} seconds. Set `timeout` to give each run a time of its own."
        return None

    def best(self, case: Case, earlier_tries: int, progress: Progress) -> AuditedRun:
        """Try one pairing after another until the run replicates. Each try on any of them is a chance to match."""
        obstacle = self._lack_of_time(case.run) if case.pairings else case.obstacle or lack_of_data(case.run)
        if obstacle:
            return AuditedRun(case.run, "not-run", causes=[obstacle], file=self.docket.file, script=case.script)
        deadline = time.monotonic() + (self.limits.timeout or DEFAULT_SECONDS)

        def watch(label: str, share: float) -> None:
            if time.monotonic() > deadline:
                raise _OutOfTime
            progress(f"{self.docket.file.name}: {label}", share)

        found, tries = [], 0
        for pairing in case.pairings:
            try:
                with shortages_named():
                    done = self._on(case, pairing, earlier_tries + tries, watch)
                if done.verdict != "replicated" and time.monotonic() > deadline:
                    raise _OutOfTime  # a search that was cut short has not shown that the run differs
            except (_OutOfTime, UnsafeScheme) as error:
                cause = out_of_time(self.limits.timeout) if isinstance(error, _OutOfTime) else f"Refused: {error}"
                return self._placed(Replication(case.run, "not-run", causes=[cause]), case, pairing)
            except Exception as error:  # whatever one file provokes, the others go on
                cause = str(error) if isinstance(error, WekabridgeError) else f"{type(error).__name__}: {error}"
                done = Replication(case.run, "not-run", causes=[cause])
            tries += done.distinct_tries
            found.append(self._placed(done, case, pairing))
            if done.verdict == "replicated":
                break
        best = min(found, key=lambda done: VERDICTS.index(done.verdict))  # of equals, the one whose data fits best
        return replace(best, distinct_tries=tries)

    def _on(self, case: Case, pairing: Pairing, earlier_tries: int, progress: Progress) -> Replication:
        """A match that a neighbour led to must stand up to a whole search. If not, the run is judged as if alone."""
        data, test = self.places[pairing.data.path], pairing.test and self.places[pairing.test.path]
        reading = ({"class_name": pairing.class_name} if pairing.class_name else {}) | case.reading
        run = case.run
        if pairing.relation:
            run = replace(run, setup=replace(run.setup, relation=pairing.relation))
        key = data, test, repr(reading)
        if key not in self._sources:
            self._sources = {key: Sources(data, test, reading)}  # one at a time, to bound memory
        given, hints = Given(self._sources[key], **case.given), self.docket.hints
        if hints.releases or hints.seeds:
            hints = replace(hints, earlier_tries=earlier_tries + _WHOLE_SEARCH)
            done = replicate_run(run, given, self.limits, hints, progress)
            if done.verdict != "inconclusive":
                return done
        return replicate_run(run, given, self.limits, Hints(earlier_tries=earlier_tries), progress)

    def _placed(self, done: Replication, case: Case, pairing: Pairing) -> AuditedRun:
        """In terms of the user's own files, and without the data, so that a large folder fits in memory."""
        files = {"data": pairing.data} | ({"test": pairing.test} if pairing.test else {})
        causes, notes, repeat = list(done.causes), list(done.notes), done.repeat
        for key, file in files.items():
            copy = str(self.places[file.path])
            causes, notes = ([text.replace(copy, str(file.path)) for text in texts] for texts in (causes, notes))
            if repeat and file.suffix:
                repeat = None
                notes.append(f"No command repeats it, since the name {file.path.name} does not end in {file.suffix}.")
            elif repeat and key in repeat:
                repeat = repeat | {key: file.path}
        if done.verdict == "differs" and not pairing.is_named:
            causes.insert(0, f"{pairing.data.path.name} has the run's shape but not its name, so it may be other data.")
        done = replace(done, run=case.run, causes=causes, notes=notes, repeat=repeat, plan=None, recipe=None)
        return audited(done, file=self.docket.file, script=case.script, **{k: file.path for k, file in files.items()})
