"""Judging the runs of one output file, each on the data that may be its own. This is the step that a cluster runs."""

import tempfile
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from wekabridge.errors import WekabridgeError, shortages_named
from wekabridge.experiment.predicting import Limits, Progress, part_of, silent
from wekabridge.experiment.runner import Runner
from wekabridge.jvm.guard import UnsafeScheme
from wekabridge.jvm.release import REFERENCE_VERSIONS
from wekabridge.legacy.output.run import Run
from wekabridge.replication.audit import Replication, Skipped
from wekabridge.replication.clues import Clues, Request
from wekabridge.replication.folders.data_summary import DataSummary, parts_of
from wekabridge.replication.folders.pairing import Pairing, lack_of_data
from wekabridge.replication.outputs.judging import judge_run, not_run
from wekabridge.replication.outputs.readings import Sources
from wekabridge.replication.recipes import SEEDS
from wekabridge.replication.trials import Budget, OutOfTime, Trials
from wekabridge.replication.verdicts import VERDICTS
from wekabridge.utils.files import read_bytes

DEFAULT_SECONDS = 900.0
"""For one run, with all its tries. Unless the user sets a `timeout`, no run of a file starts after this time either."""
EXPERIMENT_SECONDS = 20.0
"""For all the schemes of an Experimenter file that was found in a folder, unless the user sets a `timeout`."""
_WHOLE_SEARCH = len(SEEDS) * len(REFERENCE_VERSIONS)


@dataclass(frozen=True, eq=False)
class PairedRun:
    """One saved run, with the data that may be its own."""

    run: Run
    pairings: list[Pairing]
    request: Request
    """With the seed of its script, if the user gave none."""
    script: Path | None = None
    obstacle: str | None = None
    """Why it has no pairings, if there is more to say than that no data fits."""


@dataclass(frozen=True, eq=False)
class OutputFile:
    path: Path
    runs: list[PairedRun]
    clues: Clues = field(default_factory=Clues)
    """The releases and seeds that other files have shown."""
    contents: Mapping[Path, Mapping[str, bytes]] = field(default_factory=dict)
    """The files of each data set by name, for a worker that cannot reach them."""
    stored: Mapping[int, Replication] = field(default_factory=dict)
    """The verdicts of an earlier audit, by the position of their run."""
    seconds: float | None = None
    """No further run is started after this time."""
    skips_slow_runs: bool = False
    """Whether a run is also left out if the time that it once took is more than what is left."""

    @property
    def is_experiment(self) -> bool:
        return self.runs[0].run.kind == "experiment"

    @property
    def data_files(self) -> list[DataSummary]:
        pairings = [pairing for paired in self.runs for pairing in paired.pairings]
        return list(dict.fromkeys(file for pairing in pairings for file in (pairing.data, pairing.test) if file))

    def with_contents(self) -> "OutputFile":
        return replace(self, contents={file.path: _contents(file) for file in self.data_files})


def out_of_time(seconds: float | None) -> str:
    return f"Stopped after {seconds:g} seconds. Raise `timeout` to let it finish."


def judge_file(output: OutputFile, limits: Limits, progress: Progress = silent) -> list[Replication] | Skipped:
    """Return the verdicts in the order of the file, or `Skipped` after a programming error.

    That is returned and not raised, since a cluster would take it for its own failure and end the audit.
    """
    try:
        with shortages_named():
            return _verdicts(output, limits, progress)
    except WekabridgeError:
        raise
    except Exception as error:
        return Skipped.after_bug(output.path, error)


def _verdicts(output: OutputFile, limits: Limits, progress: Progress) -> list[Replication]:
    """Judge each run that has no stored verdict. An experiment's cheapest schemes are judged first."""
    found: dict[int, Replication] = {}
    queue = sorted(enumerate(output.runs), key=lambda entry: entry[1].run.seconds or 0)
    earlier_tries: Counter[Hashable] = Counter()
    with _readable(output) as places:
        judge = _FileJudge(output, places, replace(limits, timeout=output.seconds or limits.timeout))
        for position, paired in queue:
            setup, part = paired.run.stated_setup, part_of(progress, len(found), len(queue))
            found[position] = output.stored.get(position) or judge.verdict(paired, earlier_tries[setup], part)
            earlier_tries[setup] += found[position].distinct_tries
    return [found[position] for position in sorted(found)]


def _duration(seconds: float) -> str:
    if seconds >= 120:
        return f"{seconds / 60:.0f} minutes"
    return f"{seconds:.0f} seconds" if seconds >= 2 else f"{max(seconds, 0.1):.1f} seconds"


def _contents(file: DataSummary) -> dict[str, bytes]:
    """Return the files of a data set, unpacked and under names that the readers know."""
    return {path.name.removesuffix(".gz") + file.suffix: read_bytes(path) for path in parts_of(file.path)}


@contextmanager
def _readable(output: OutputFile) -> Iterator[dict[Path, Path]]:
    """Yield where each data file can be read: in its own place, or as a temporary copy."""
    with tempfile.TemporaryDirectory(prefix="wekabridge-") as folder:
        places = {}
        for number, file in enumerate(output.data_files):
            contents = output.contents.get(file.path) or (_contents(file) if file.suffix else {})
            copies = [Path(folder, str(number), name) for name in contents]
            for copy in copies:
                copy.parent.mkdir(exist_ok=True)
                copy.write_bytes(contents[copy.name])
            places[file.path] = copies[0] if copies else file.path
        yield places


class _FileJudge:
    def __init__(self, output: OutputFile, places: dict[Path, Path], limits: Limits) -> None:
        self.output, self.places, self.limits = output, places, limits
        self._budget = Budget(output.seconds)
        self._sources: dict[Hashable, Sources] = {}

    def verdict(self, paired: PairedRun, earlier_tries: int, progress: Progress) -> Replication:
        """Try one pairing after another until the run replicates. Each try on any of them is a chance to match."""
        run, name = paired.run, self.output.path.name
        obstacle = self._lack_of_time(run) if paired.pairings else paired.obstacle or lack_of_data(run)
        if obstacle:
            return replace(not_run(run, obstacle), file=self.output.path, script=paired.script)

        runner = Runner(self.limits, progress=lambda label, share: progress(f"{name}: {label}", share))
        budget, found, tries = Budget(self.limits.timeout), [], 0
        for pairing in paired.pairings:
            try:
                with shortages_named():
                    done = self._on(paired, pairing, Trials(runner, budget, paired.request.jars), earlier_tries + tries)
            except OutOfTime:
                return self._placed(not_run(run, out_of_time(self.limits.timeout)), paired, pairing)
            except UnsafeScheme as error:
                return self._placed(not_run(run, f"Refused: {error}"), paired, pairing)
            except (WekabridgeError, OSError) as error:
                done = not_run(run, str(error))
            tries += done.distinct_tries
            found.append(self._placed(done, paired, pairing))
            if done.verdict == "replicated":
                break
        best = min(found, key=lambda done: VERDICTS.index(done.verdict))  # of equals, the one whose data fits best
        return replace(best, distinct_tries=tries)

    def _lack_of_time(self, run: Run) -> str | None:
        """Return why a run is not started, if the file's time is spent or would not suffice for it."""
        seconds, left = self._budget.seconds, self._budget.seconds_left
        if left is None:
            return None
        if self.output.skips_slow_runs and (run.seconds or 0) > left:
            took = f", and this scheme took {_duration(run.seconds)} by the file's own record" if run.seconds else ""
            return (
                f"An experiment in a folder gets {seconds:g} seconds in all{took}. "
                f"Replicate {self.output.path.name} alone, or set `timeout`."
            )
        if left < 0:
            return f"This file has had its {seconds:g} seconds. Set `timeout` to give each run a time of its own."
        return None

    def _on(self, paired: PairedRun, pairing: Pairing, trials: Trials, earlier_tries: int) -> Replication:
        """Judge a run on one pairing.

        A match that another file led to must stand up to a whole search, or else the run is judged as if alone. So is
        a partial run, since its few figures let the number of tries decide, which must not depend on other files.
        """
        run, sources = paired.run, self._sources_of(pairing, paired.request)
        request = replace(paired.request, test=sources.test)
        if pairing.relation:
            run = replace(run, setup=replace(run.setup, relation=pairing.relation))
        if self.output.clues.items and not run.partial:
            done = judge_run(run, request, sources, trials, earlier_tries + _WHOLE_SEARCH, self.output.clues)
            if done.verdict != "inconclusive":
                return done
        return judge_run(run, request, sources, trials, earlier_tries)

    def _sources_of(self, pairing: Pairing, request: Request) -> Sources:
        data, test = self.places[pairing.data.path], pairing.test and self.places[pairing.test.path]
        reading = dict(request.reading)
        if pairing.class_name:
            reading.setdefault("class_name", pairing.class_name)
        key = data, test, repr(reading)
        if key not in self._sources:
            self._sources = {key: Sources(data, test, reading)}  # one at a time, to bound memory
        return self._sources[key]

    def _placed(self, done: Replication, paired: PairedRun, pairing: Pairing) -> Replication:
        """Return the verdict in terms of the user's own files, in place of any temporary copies."""
        causes, notes, repeat = list(done.causes), list(done.notes), done.repeat
        for key, file in (("data", pairing.data), ("test", pairing.test)):
            if file is None:
                continue
            copy = str(self.places[file.path])
            causes = [text.replace(copy, str(file.path)) for text in causes]
            notes = [text.replace(copy, str(file.path)) for text in notes]
            if repeat and file.suffix:
                repeat = None
                notes.append(f"No command repeats it, since the name {file.path.name} does not end in {file.suffix}.")
            elif repeat and key in repeat:
                repeat = repeat | {key: file.path}
        if done.verdict == "differs" and not pairing.is_named:
            causes.insert(0, f"{pairing.data.path.name} has the run's shape but not its name, so it may be other data.")
        return replace(
            done,
            run=paired.run,
            causes=causes,
            notes=notes,
            repeat=repeat,
            nearest_arguments=None,
            file=self.output.path,
            script=paired.script,
            data=pairing.data.path,
            test=pairing.test.path if pairing.test else None,
        )
